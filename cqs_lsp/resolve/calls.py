"""What a call runs, what it returns, and what it expects of its arguments."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    DECLARATION,
    HIDDEN,
    KEYWORD_ONLY,
    OPTIONAL,
    RECEIVER,
    STATIC,
    VARIADIC,
)
from cqs_lsp.resolve.asked import BY_ROLE
from cqs_lsp.resolve.associated import with_associated
from cqs_lsp.resolve.patterns import pointees
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    OUTSIDE,
    UNBOUND,
    UNKNOWN,
    VAGUE,
    Binding,
    Function,
    Generics,
    Hit,
    Instance,
    Meta,
    Module,
    Namespace,
    Outside,
    Signature,
    Tuple,
    Type,
    Union,
    Variable,
    is_known,
    options_of,
    substitute,
    union,
    variables_in,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_MAX_UNIFY_DEPTH = 6


class Pairing(NamedTuple):
    parameters: list[Symbol | None]  # for each argument
    fits: bool  # by number and names
    slack: int  # parameters left to their defaults, and one more for a variadic


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def targets(self, unit: Unit, call: Expr) -> list[Hit]:
        """The functions and constructors that a CALL runs, as far as its callee is known."""
        callee = self._resolver.type_of(unit, unit.expressions[2 - call])
        return [hit for option in options_of(callee) for hit in self._chosen(option, unit, call)]

    def _chosen(self, callee: Type, unit: Unit, call: Expr) -> list[Hit]:
        candidates = self.functions_of(callee)
        if len(candidates) < 2:
            return candidates
        return self._resolver.overloads.choose(candidates, unit, call) or candidates

    def functions_of(self, callee: Type) -> list[Hit]:
        match callee:
            case Function(overloads):
                return list(overloads)
            case Meta(Instance() as instance):
                return self._resolver.members.constructors(instance)
            case Instance(symbol) if name := symbol.unit.language.call_method:
                return list(self._resolver.members.find(callee, Request(symbol.unit, name)).hits)
        return []

    def result(self, unit: Unit, call: Expr) -> Type:
        if unit.language.header_suffixes and (type_ := self._resolver.macros.result(unit, call)):
            return type_
        callee = self._resolver.type_of(unit, unit.expressions[2 - call])
        if type(callee) is not Union:
            return self._result(callee, unit, call)
        return union([self._result(option, unit, call) for option in callee.options])

    def _result(self, callee: Type, unit: Unit, call: Expr) -> Type:
        if unit.language.reads_by_calling and type(callee) is not Function:
            return VAGUE if isinstance(callee, Outside) and not callee.is_instance else callee
        if isinstance(callee, Meta):
            return self._constructed(callee, unit, call)
        if not unit.language.values_are_callable and not isinstance(callee, Function | Signature):
            return VAGUE if isinstance(callee, Outside) and not callee.is_instance else callee
        if isinstance(callee, Outside):
            return VAGUE
        if hits := self._chosen(callee, unit, call):
            hit = next((hit for hit in hits if hit.symbol.definition.type), hits[0])
            result = self._result_of(hit, unit, call)
            if result is UNKNOWN and not unit.language.overloads:
                # An implementation's loose signature may fit best, while an overload says more.
                for other in self.functions_of(callee):
                    if other.symbol.is_declaration and self.pair(other, unit, call).fits:
                        if not _is_untold(told := self._result_of(other, unit, call)):
                            return told
            return result
        if signature := self.signature(callee):
            found: dict[Symbol, Type] = {}
            if callee is signature and _is_generic(signature.result):  # as a variant's is
                for wanted, given in zip(
                    signature.parameters, unit.operands(call)[1:], strict=False
                ):
                    self.unify(wanted, self._resolver.type_of(unit, given), found)
            return substitute(signature.result, found)
        return NOTHING if callee is NOTHING else UNKNOWN

    def _result_of(self, hit: Hit, unit: Unit, call: Expr) -> Type:
        result = self._resolver.inference.declared_or_inferred(hit.symbol)
        generics = hit.generics
        if _is_generic(result):
            generics = self._with_bounds(hit, self._inferred(hit, unit, call))
        return substitute(result, generics, hit.receiver)

    def _constructed(self, callee: Meta, unit: Unit, call: Expr) -> Type:
        made = callee.type
        if isinstance(made, Instance) and not made.arguments and unit.expressions[1 - call] > 1:
            if parameters := self._resolver.hierarchy.type_parameters(made.symbol):
                for hit in self._chosen(callee, unit, call)[:1]:
                    found = self._inferred(hit, unit, call)
                    return Instance(made.symbol, tuple(found.get(p, UNKNOWN) for p in parameters))
        return made

    def returned(self, hit: Hit) -> Type:
        result = self._resolver.inference.declared_or_inferred(hit.symbol)
        return substitute(result, hit.generics, hit.receiver)

    def expected(self, unit: Unit, call: Expr, index: int, context: Expr = 0) -> Type:
        """The type of the parameter that an argument fills."""
        resolver = self._resolver
        types: list[Type] = []
        for callee in options_of(resolver.type_of(unit, unit.expressions[2 - call])):
            if hits := self._chosen(callee, unit, call):
                hit = hits[0]
                if parameter := self.pair(hit, unit, call).parameters[index]:
                    generics = self._inferred(hit, unit, call, before=index)
                    if context and _is_generic(self.parameter_type(parameter)):
                        generics = self._in_context(hit, generics, resolver.type_of(unit, context))
                    types.append(substitute(self.parameter_type(parameter), generics, hit.receiver))
            elif isinstance(callee, Outside):
                types.append(VAGUE)
            elif isinstance(callee, Meta) and unit.language.single_method_interfaces:
                types.append(callee.type)  # an interface, made of a lambda
            elif (signature := self.signature(callee)) and index < len(signature.parameters):
                types.append(signature.parameters[index])
        return union(types) if types else UNKNOWN

    def parameter_named(self, call: Expr, request: Request) -> Binding:
        resolver, unit = self._resolver, request.unit
        hits: list[Hit] = []
        callee = resolver.type_of(unit, unit.expressions[2 - call])
        for option in options_of(callee):
            functions = self._chosen(option, unit, call)
            named = [
                p for hit in functions for p in hit.symbol.parameters if p.name == request.name
            ]
            hits += [Hit(p) for p in named if not p.definition.flags & VARIADIC]
            if not functions and isinstance(option, Meta):  # a record, built from its fields
                hits += resolver.members.find(option.type, request).hits
            elif functions and not named:
                hits += self._declared_keyword(option, functions[0], request)
        return Binding(tuple(hits)) if hits else OUTSIDE if is_known(callee) else UNBOUND

    def _declared_keyword(self, callee: Type, function: Hit, request: Request) -> list[Hit]:
        """The typed field that a keyword sets: of the class made, or of a record of keywords."""
        holders = [callee.type] if isinstance(callee, Meta) else []
        for rest in function.symbol.parameters[-1:]:
            if rest.definition.flags & VARIADIC:
                holders.insert(0, self._resolver.inference.of_symbol(rest))
        for holder in holders:
            hits = self._resolver.members.find(holder, request).hits
            if any((d := hit.symbol.definition).kind == "field" and d.type for hit in hits):
                return [hit for hit in hits if not hit.symbol.definition.flags & HIDDEN]
        return []

    # Parameters

    def parameters(self, hit: Hit) -> list[Symbol]:
        """Those that the arguments fill."""
        parameters = hit.symbol.parameters
        if parameters and parameters[0].definition.flags & RECEIVER:
            if parameters[0].definition.flags & ANONYMOUS and hit.receiver:
                return parameters[1:]
            if hit.symbol.definition.receiver and isinstance(hit.receiver, Instance):
                home = self._resolver.hierarchy.type_of_member(hit.symbol)
                if hit.receiver.symbol is home and hit.symbol.unit.language.class_scope != "hidden":
                    return parameters  # an extension, called by its plain name in its own class
            if hit.receiver and not isinstance(hit.receiver, Meta | Module | Namespace):
                return parameters[1:]
        return parameters

    def parameter_type(self, parameter: Symbol) -> Type:
        return self._resolver.type_of(parameter.unit, parameter.definition.type)

    def pair(self, hit: Hit, unit: Unit, call: Expr) -> Pairing:
        parameters = self.parameters(hit)
        waiting = [p for p in parameters if not p.definition.flags & KEYWORD_ONLY]
        paired: list[Symbol | None] = []
        fits, spread = True, False
        for argument in unit.operands(call)[1:]:
            operator, parameter = unit.operator(argument), None
            name = unit.names[unit.expressions[2 - argument]] if operator == x.NAMED else None
            if name == "":  # a lambda after the parentheses
                parameter = waiting.pop() if waiting and waiting[-1] is parameters[-1] else None
            elif name:
                rest = [
                    p for p in parameters if ~p.definition.flags & (VARIADIC | KEYWORD_ONLY) == 0
                ]
                parameter = next(
                    (p for p in parameters if p.name == name), rest[0] if rest else None
                )
                waiting = [p for p in waiting if p is not parameter]
            elif operator == x.SPREAD:
                spread = True
            elif waiting:
                parameter = waiting[0] if waiting[0].definition.flags & VARIADIC else waiting.pop(0)
            fits &= parameter is not None or operator == x.SPREAD
            paired.append(parameter)
        unfilled = [p.definition.flags for p in parameters if p not in paired]
        fits &= spread or all(flags & (OPTIONAL | VARIADIC) for flags in unfilled)
        is_variadic = any(p and p.definition.flags & VARIADIC for p in paired)
        return Pairing(paired, fits, len(unfilled) + is_variadic)

    def signature(self, callable_: Type) -> Signature | None:
        if isinstance(callable_, Signature):
            return callable_
        hits = self.functions_of(callable_)
        if isinstance(callable_, Instance) and not hits:
            hierarchy = self._resolver.hierarchy
            for other in hierarchy.lineage(callable_.symbol).others:
                if isinstance(other, Signature | Function):
                    return self.signature(substitute(other, hierarchy.generics(callable_)))
            hits = self.single_method(callable_)
        if isinstance(callable_, Meta):
            return Signature(callable_.type, ())
        if not hits:
            return None
        hit = hits[0]
        types = [self.parameter_type(parameter) for parameter in self.parameters(hit)]
        filled = tuple(substitute(type_, hit.generics, hit.receiver) for type_ in types)
        return Signature(self.returned(hit), filled)

    def single_method(self, instance: Instance) -> list[Hit]:
        """The abstract method that a lambda would stand for."""
        hierarchy = self._resolver.hierarchy
        if not instance.symbol.unit.language.single_method_interfaces:
            return []
        self._resolver.note((instance.symbol, BY_ROLE))
        for ancestor in hierarchy.lineage(instance.symbol).ancestors:
            unit, body = ancestor.symbol.unit, ancestor.symbol.definition.body
            if ancestor.symbol.definition.kind != "interface":
                break
            abstract = [
                index
                for index, definition in enumerate(unit.definitions)
                if definition.scope == body
                and definition.kind == "method"
                and definition.flags & (DECLARATION | STATIC) == DECLARATION
            ]
            if abstract:
                generics = hierarchy.generics(
                    hierarchy.as_ancestor(instance, ancestor.symbol) or ancestor
                )
                return [Hit(unit.symbol(abstract[0]), instance, generics)] * (len(abstract) == 1)
        return []

    # Type arguments

    def _inferred(self, hit: Hit, unit: Unit, call: Expr, before: int | None = None) -> Generics:
        """Lambdas count last, and only those `before` the argument whose type is being asked."""
        known = {k: v for k, v in (hit.generics or {}).items() if v != Variable(k)}
        found: dict[Symbol, Type] = {}
        for own in hit.symbol.parameters[:1]:  # as in `self: Option<Result<T, E>>`
            if own.definition.flags & RECEIVER and isinstance(hit.receiver, Instance):
                if own.unit.operator(own.definition.type) == x.INSTANCE:
                    self.unify(self.parameter_type(own), hit.receiver, found)
        arguments = unit.operands(call)[1:]
        pairs = list(enumerate(zip(self.pair(hit, unit, call).parameters, arguments, strict=True)))
        for index, (parameter, argument) in sorted(pairs, key=lambda p: _is_literal(unit, p[1][1])):
            if (
                before is not None
                and index >= before
                and (index == before or _is_literal(unit, argument))
            ):
                continue
            if parameter and _is_generic(wanted := self.parameter_type(parameter)):
                self.unify(wanted, self._resolver.type_of(unit, argument), found)
        found = {**(hit.generics or {}), **found, **{k: v for k, v in known.items() if is_known(v)}}
        if unit.language.associated_types:
            return with_associated(self._resolver, hit.symbol, found)
        return found

    def _in_context(self, hit: Hit, generics: Generics, wanted: Type) -> Generics:
        """What the arguments leave open follows from the type that the result should have."""
        resolver, function = self._resolver, hit.symbol
        result = resolver.type_of(function.unit, function.definition.type)
        if function.definition.kind == "constructor" and function.owner:
            result = resolver.hierarchy.self_type(function.owner)
        found: dict[Symbol, Type] = {}
        self.unify(result, wanted, found)
        return found | {k: v for k, v in generics.items() if k not in found or v != Variable(k)}

    def _with_bounds(self, hit: Hit, generics: Generics) -> Generics:
        """A type parameter that no argument settles is its bound, as in `<S extends T>`."""
        hierarchy = self._resolver.hierarchy
        for parameter in hierarchy.type_parameters(hit.symbol):
            found = generics.get(parameter, Variable(parameter))
            is_open = parameter not in generics or (
                type(found) is Variable and hierarchy.bound(found) is None
            )
            if is_open and (bound := hierarchy.bound(Variable(parameter))):
                generics = {**generics, parameter: substitute(bound, generics)}
        return generics

    def unify(
        self,
        wanted: Type,
        given: Type,
        found: dict[Symbol, Type],
        exact: bool = False,
        depth: int = 0,
    ) -> None:
        """Adds to `found` what the type variables in `wanted` must be for `given` to fit."""
        if not is_known(given) or depth > _MAX_UNIFY_DEPTH:
            return
        pairs: Sequence[tuple[Type, Type]] = ()
        match wanted, given:
            case Variable(symbol), _:
                found.setdefault(symbol, given)
            case Union(options), _:  # a bare variable would swallow everything, so it goes last
                pairs = [(o, given) for o in sorted(options, key=lambda o: type(o) is Variable)]
            case _, Union(options):
                pairs = [(wanted, option) for option in options]
            case Meta(inner), Meta(other):
                pairs = [(inner, other)]
            case Meta(inner), Outside(name):
                pairs = [(inner, Outside(name, is_instance=True) if name else VAGUE)]
            case Tuple(items), Tuple(others):
                pairs = list(zip(items, others, strict=False))
            case Instance(symbol, arguments), Instance() if (
                seen := given if exact else self._resolver.hierarchy.as_ancestor(given, symbol)
            ):
                pairs = list(zip(arguments, seen.arguments, strict=False))
            case Instance(symbol), Instance() | Variable() if symbol.unit.language.pointee_member:
                pairs = [(wanted, other) for other in self._stood_for(given, symbol.unit)]
            case Instance(symbol), Tuple(items):
                name = symbol.unit.language.tuple_type
                pairs = [
                    (wanted, self._resolver.inference.builtin(symbol.unit, name, (union(items),)))
                ]
            case _, Outside():
                pairs = [(Variable(symbol), VAGUE) for symbol in variables_in(wanted)]
            case _, Function() | Signature() | Meta():
                pairs = self._signature_pairs(wanted, given)
        for inner, other in pairs:
            self.unify(inner, other, found, depth=depth + 1)

    def _stood_for(self, given: Type, user: Unit) -> Sequence[Type]:
        """A variable's bound, or what a pointer leads to."""
        if isinstance(given, Variable):
            return list(filter(None, [self._resolver.hierarchy.bound(given)]))
        return list(islice(pointees(self._resolver, given, user), 1))

    def _signature_pairs(self, wanted: Type, given: Type) -> list[tuple[Type, Type]]:
        if (ours := self.signature(wanted)) and (theirs := self.signature(given)):
            parameters = zip(ours.parameters, theirs.parameters, strict=False)
            receivers = (ours.receiver or UNKNOWN, theirs.receiver or UNKNOWN)
            return [(ours.result, theirs.result), *parameters, receivers]
        return []


def _is_untold(type_: Type) -> bool:
    return type_ is UNKNOWN or type(type_) is Variable


def _is_generic(type_: Type) -> bool:
    return isinstance(type_, Function) or next(variables_in(type_), None) is not None


def _is_literal(unit: Unit, argument: Expr) -> bool:
    """A lambda or an object literal: its own type may depend on what is expected of it."""
    if unit.operator(argument) == x.NAMED:
        argument = unit.expressions[3 - argument]
    return unit.operator(argument) == x.DEFINED
