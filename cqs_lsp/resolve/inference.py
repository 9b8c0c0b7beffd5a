"""Evaluates expressions and definitions to types."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import DECLARATION, FUNCTION_KINDS, HIDDEN, TYPE_KINDS, VARIADIC
from cqs_lsp.resolve import narrowing, patterns
from cqs_lsp.resolve.memo import forget
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    UNKNOWN,
    VAGUE,
    Binding,
    Function,
    Hit,
    Instance,
    Meta,
    Module,
    Namespace,
    Outside,
    Signature,
    Super,
    Tuple,
    Type,
    Union,
    Variable,
    is_known,
    non_null,
    options_of,
    pointee_of,
    substitute,
    union,
    variables_in,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_MAX_INDIRECTIONS = 4


class Inference:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._symbols: dict[Symbol, Type] = {}

    def forget(self, symbols: Iterable[Symbol]) -> None:
        forget(self._symbols, symbols)

    def of_expression(self, unit: Unit, expr: Expr) -> Type:
        if not expr:
            return UNKNOWN
        return unit.types.get(expr) or self._memo.get(
            unit.types, expr, NOTHING, self._of_use if expr > 0 else self._evaluate, unit, expr
        )

    def _of_use(self, unit: Unit, use: Expr) -> Type:
        binding = self._resolver.bind(unit, use)
        if unit.uses[use] == x.INJECTED and binding.hits:
            return union(self._resolver.calls.returned(hit) for hit in binding.hits)
        if len(binding.hits) > 1 and unit.uses[use] == x.NAME:
            return self.of_hits(self.reaching(binding.hits, unit, use))
        if not binding.hits and unit.language.fallback_member:
            binding = self._resolver.members.fallback(unit.use(use)) or binding
        return self.of_binding(binding)

    def of_binding(self, binding: Binding) -> Type:
        if binding.value is not None:
            return binding.value
        type_ = self.of_hits(binding.hits)
        return union((type_, UNKNOWN)) if binding.is_partial else type_

    def reaching(self, hits: Sequence[Hit], unit: Unit, use: Expr) -> Sequence[Hit]:
        """Of a variable's assignments, those whose value a use in the same function may see."""
        at, scope = unit.uses[use + x.USE_AT], unit.uses[use + x.USE_SCOPE]
        home = hits[0].symbol.definition.scope
        while scope > home and unit.scopes[scope].kind == "block":
            scope = unit.scopes[scope].parent
        if scope != home or any(hit.symbol.unit is not unit or hit.receiver for hit in hits):
            return hits
        if hits[0].symbol.definition.flags & DECLARATION:
            return hits  # overloads
        reaching = []
        for hit in reversed(hits):
            definition = hit.symbol.definition
            if definition.kind in FUNCTION_KINDS and definition.decorators:
                return hits  # overloads
            if definition.end <= at:
                reaching.append(hit)
                if not definition.block_end or at < definition.block_end:
                    break
        if not reaching:
            return hits
        declared = [h for h in hits if h.symbol.definition.type and h.symbol.definition.end <= at]
        if all(is_known(self.of_symbol(hit.symbol)) for hit in reaching):
            return reaching[::-1]
        return declared or reaching[::-1]

    def of_hits(self, hits: Sequence[Hit]) -> Type:
        if len(hits) == 1:
            return self._of_hit(hits[0])
        receivers = groupby(hits, key=lambda hit: id(hit.receiver))
        return union([self._of_group(list(group)) for _, group in receivers])

    def _of_group(self, hits: list[Hit]) -> Type:
        functions = [hit for hit in hits if hit.symbol.definition.kind in FUNCTION_KINDS]
        if functions:
            return Function(tuple(functions))
        typed = (hit for hit in hits if hit.symbol.definition.type)
        declared = [hit for hit in typed if hit.symbol.definition.kind != "alias"]
        if declared and is_known(type_ := self._of_hit(declared[-1])):
            return type_
        return union([self._of_hit(hit) for hit in hits])

    def _of_hit(self, hit: Hit) -> Type:
        if hit.symbol.definition.kind in FUNCTION_KINDS:
            return Function((hit,))
        type_ = self.of_symbol(hit.symbol)
        if not hit.receiver:
            return type_
        type_ = substitute(type_, hit.generics, hit.receiver)
        if type(type_) is Instance and hit.symbol.unit.language.descriptor_method:
            return self._described(hit, type_)
        return type_

    def _described(self, field: Hit, held: Instance) -> Type:
        """Of a descriptor's typed overloads, the one for a class comes first by convention."""
        unit = field.symbol.unit
        if held.symbol.unit.is_prelude or field.symbol.definition.flags & HIDDEN:
            return held
        request = Request(unit, unit.language.descriptor_method)
        getters = self._resolver.members.find(held, request).hits
        typed = [hit for hit in getters if hit.symbol.definition.type]
        overloads = [hit for hit in typed if hit.symbol.is_declaration] or typed
        if not overloads or field.symbol.definition.kind != "field":
            return held
        return self._resolver.calls.returned(overloads[0 if type(field.receiver) is Meta else -1])

    def of_symbol(self, symbol: Symbol) -> Type:
        """What a definition's name evaluates to."""
        return self._symbols.get(symbol) or self._memo.get(
            self._symbols, symbol, NOTHING, self._of_symbol, symbol
        )

    def _of_symbol(self, symbol: Symbol) -> Type:
        unit, definition = symbol.unit, symbol.definition
        hierarchy, kind = self._resolver.hierarchy, definition.kind
        if kind in TYPE_KINDS:
            instance = Instance(hierarchy.canonical(symbol))
            return instance if kind == "object" else Meta(instance)
        if kind in FUNCTION_KINDS:
            return Function((Hit(symbol),))
        match kind:
            case "module" if not definition.value:
                return Module(unit.path, definition.body)
            case "namespace" if (name := unit.scopes[definition.body].namespace) is not None:
                return Namespace(name)
            case "namespace":
                return Module(unit.path, definition.body)
            case "alias":
                aliased = self.of_expression(unit, definition.type)
                return Meta(aliased, hierarchy.type_parameters(symbol))
            case "variant" if definition.body >= 0 and not definition.type:
                return Meta(Instance(symbol))
            case "type_parameter":
                return Meta(Variable(symbol))
            case "import":
                return self.of_binding(self._resolver.scopes.imported(symbol))
        if definition.flags & VARIADIC:
            return self.of_expression(unit, definition.value)
        return self.declared_or_inferred(symbol)

    def declared_or_inferred(self, symbol: Symbol) -> Type:
        """A variable's type, or a function's result."""
        unit, definition = symbol.unit, symbol.definition
        declared = self.of_expression(unit, definition.type)
        if declared is UNKNOWN and unit.language.inherits_annotations:
            declared = self._resolver.members.inherited_type(symbol)
        if declared is UNKNOWN:
            unit.inferred.add(symbol)
            return self.of_expression(unit, definition.value)
        return declared

    def builtins(self, user: Unit, name: str) -> list[Symbol]:
        """The preludes' definitions of a name, unless the project is the standard library."""
        resolver = self._resolver
        home = user.language.builtin_namespace(name, resolver.workspace.project)
        own = resolver.modules.namespace_symbols(user.family, home, name) if home else []
        return own or [s for unit in resolver.preludes(user) for s in unit.symbols_in(0, name)]

    def builtin(self, user: Unit, name: str, arguments: tuple[Type, ...] = ()) -> Type:
        for symbol in self.builtins(user, name):
            if symbol.definition.kind in TYPE_KINDS or symbol.definition.kind == "alias":
                return self.instance_of(self.of_symbol(symbol), arguments)
        return Outside(name, is_instance=True)

    def instance_of(self, named: Type, arguments: tuple[Type, ...] = ()) -> Type:
        """The type that a name stands for where a type is expected."""
        match named:
            case Meta(Instance(symbol, ()) as instance, ()):
                return Instance(symbol, arguments) if arguments else instance
            case Meta(inner, parameters):
                parameters = parameters or tuple(dict.fromkeys(variables_in(inner)))
                return substitute(inner, dict(zip(parameters, arguments, strict=False)))
            case Outside(name):
                return Outside(name, is_instance=True) if name else VAGUE
            case Union(options) | Tuple(options):
                return union([self.instance_of(option, arguments) for option in options])
            case Instance(symbol) if symbol.definition.kind == "object":
                return named
            case Namespace():
                return named
        return NOTHING if named is NOTHING else UNKNOWN

    def _evaluate(self, unit: Unit, expr: Expr) -> Type:
        resolver, operator = self._resolver, unit.expressions[-expr]
        if operator == x.CALL:
            return resolver.calls.result(unit, expr)
        operands = unit.operands(expr)
        first = operands[0] if operands else 0
        match operator:
            case x.INSTANCE:
                named = self.of_expression(unit, first)
                return self.instance_of(named, self._type_arguments(unit, named, operands[1:]))
            case x.BUILTIN:
                return self.builtin(unit, unit.names[first], self._each(unit, operands[1:]))
            case x.SELF:
                return resolver.hierarchy.self_type(unit.symbol(first))
            case x.DEFINED:
                return self.of_symbol(unit.symbol(first))
            case x.NOTHING:
                return NOTHING
            case x.UNION:
                return union(self._each(unit, operands))
            case x.FIRST:
                types = (self.of_expression(unit, option) for option in operands)
                return next(filter(is_known, types), UNKNOWN)
            case x.TUPLE:
                return Tuple(self._each(unit, operands))
            case x.ITEM:
                return self._item(unit, *operands)
            case x.NAMED:
                return self.of_expression(unit, operands[1])
            case x.APPLY:
                return self._applied(
                    self.of_expression(unit, first), self._each(unit, operands[1:])
                )
            case x.META:
                inner = self.of_expression(unit, first)
                return Meta(inner) if is_known(inner) else inner
            case x.SIGNATURE:
                return Signature(self.of_expression(unit, first), self._each(unit, operands[1:]))
            case x.SUPER:
                own = self.of_expression(unit, first)
                if isinstance(own, Meta) and isinstance(own.type, Instance):
                    return Meta(Super(own.type))
                return Super(own) if isinstance(own, Instance) else UNKNOWN
            case x.NON_NULL:
                return non_null(self.of_expression(unit, first))
            case x.NULLABLE:
                held = non_null(self.of_expression(unit, first))
                if isinstance(held, Instance) and held.symbol.definition.kind in ("struct", "enum"):
                    return self.builtin(unit, unit.language.nullable_type, (held,))
                return held
            case x.MATCHED:
                return patterns.matched(resolver, unit, *operands)
            case x.WHOLE:
                return patterns.whole(self.of_expression(unit, first))
            case x.POINTEE:
                pointer = self.of_expression(unit, first)
                return next(patterns.pointees(resolver, pointer, unit), pointer)
            case x.NARROW:
                subject, tested = self._each(unit, (first, operands[2]))
                return narrowing.by_type(resolver, unit, subject, bool(operands[1]), tested)
            case x.UNWRAP:
                wrapper = self.builtin(unit, unit.names[operands[1]])
                subject = self.of_expression(unit, first)
                return narrowing.unwrapped(resolver, subject, wrapper, bool(operands[2]))
            case x.SELECT:
                subject, name = self.of_expression(unit, first), unit.names[operands[2]]
                value = self.of_expression(unit, operands[3]) if operands[3] else None
                return narrowing.by_member(resolver, unit, subject, bool(operands[1]), name, value)
            case x.EXTENDING:
                function, extended = self._each(unit, operands)
                assert isinstance(function, Signature)
                return Signature(function.result, function.parameters, extended)
            case x.EXTENDED:
                return self._extended(unit, *operands)
            case x.ALSO:
                return narrowing.also(resolver, *self._each(unit, operands))
            case x.COMMON:
                return narrowing.common(resolver, self._each(unit, operands))
            case x.DEREFERENCE:
                return self._dereferenced(unit, self.of_expression(unit, first), *operands[1:])
            case x.NAMESPACE:
                return Namespace(unit.names[first])
            case x.EXPECTED:
                return resolver.calls.expected(unit, *operands)
            case x.PARAMETER | x.RESULT:
                index = operands[1] if operator == x.PARAMETER else None
                return self._of_callable(self.of_expression(unit, first), index)
        return UNKNOWN

    def _each(self, unit: Unit, exprs: Sequence[Expr]) -> tuple[Type, ...]:
        return tuple([self.of_expression(unit, expr) for expr in exprs])

    def _type_arguments(self, unit: Unit, named: Type, exprs: Sequence[Expr]) -> tuple[Type, ...]:
        """In the order of the parameters. One that is left out before a named one stays open."""
        if not exprs or unit.operator(exprs[-1]) != x.NAMED:
            return self._each(unit, exprs)
        if not isinstance(named, Meta) or not isinstance(named.type, Instance):
            return ()
        parameters = self._resolver.hierarchy.type_parameters(named.type.symbol)
        given: dict[str, Type] = {}
        for position, expr in enumerate(exprs):
            if unit.operator(expr) == x.NAMED:
                given[unit.names[unit.operands(expr)[0]]] = self.of_expression(unit, expr)
            elif position < len(parameters):
                given[parameters[position].name] = self.of_expression(unit, expr)
        return tuple(given.get(p.name, Variable(p)) for p in parameters)

    def _dereferenced(self, unit: Unit, type_: Type, method: int, repeats: int) -> Type:
        """A type that has no such method stands for itself: a macro may have hidden its `*`."""
        resolver = self._resolver
        if isinstance(type_, Union):
            return union(
                [self._dereferenced(unit, each, method, repeats) for each in type_.options]
            )
        for _ in range(_MAX_INDIRECTIONS if repeats else 1):
            if not isinstance(type_, Instance):
                return VAGUE if isinstance(type_, Outside) else type_
            if pointed := pointee_of(type_):
                return pointed
            hits = resolver.members.find(type_, Request(unit, unit.names[method])).hits
            if not hits:
                return UNKNOWN if resolver.hierarchy.lineage(type_.symbol).others else type_
            type_ = resolver.calls.returned(hits[0])
        return type_

    def _item(self, unit: Unit, source: Expr, index: int, otherwise: Expr) -> Type:
        items = []
        for option in options_of(self.of_expression(unit, source)):
            if isinstance(option, Instance):  # it may derive from a tuple
                hierarchy = self._resolver.hierarchy
                bases = [o for o in hierarchy.lineage(option.symbol).others if type(o) is Tuple]
                option = substitute(bases[0], hierarchy.generics(option)) if bases else option
            if isinstance(option, Tuple) and -len(option.items) <= index < len(option.items):
                items.append(option.items[index])
            else:
                items.append(self.of_expression(unit, otherwise))
        return union(items)

    def _extended(self, unit: Unit, function: Expr, otherwise: Expr | None = None) -> Type:
        """What `this` is in a lambda; NOTHING if the lambda is known to leave it alone."""
        expected = self.of_expression(unit, function)
        for option in options_of(expected):
            if isinstance(option, Signature) and option.receiver:
                return option.receiver
        if otherwise is not None:
            return self.of_expression(unit, otherwise)
        return (
            VAGUE if isinstance(expected, Outside) else UNKNOWN if expected is UNKNOWN else NOTHING
        )

    def _applied(self, generic: Type, arguments: tuple[Type, ...]) -> Type:
        if isinstance(generic, Meta):
            return Meta(self.instance_of(generic, arguments))
        if isinstance(generic, Function):
            parameters, overloads = self._resolver.hierarchy.type_parameters, []
            for hit in generic.overloads:
                given = dict(zip(parameters(hit.symbol), arguments, strict=False))
                overloads.append(Hit(hit.symbol, hit.receiver, {**(hit.generics or {}), **given}))
            return Function(tuple(overloads))
        return generic

    def _of_callable(self, callable_: Type, index: int | None) -> Type:
        """A parameter's type, or with no index the result's."""
        types: list[Type] = []
        for option in options_of(callable_):
            if isinstance(option, Outside):
                types.append(VAGUE)
            elif signature := self._resolver.calls.signature(option):
                if index is None:
                    types.append(signature.result)
                elif index < len(signature.parameters):
                    types.append(signature.parameters[index])
        return union(types) if types else UNKNOWN
