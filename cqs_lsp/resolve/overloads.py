"""Chooses among functions of one name by how well a call's arguments fit them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import FUNCTION_KINDS, NEVER_NULL, OPTIONAL, PRIVATE, READ_ONLY, VARIADIC
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    UNKNOWN,
    VAGUE,
    Function,
    Hit,
    Instance,
    Meta,
    Outside,
    Signature,
    Tuple,
    Type,
    Union,
    Variable,
    name_of,
    pointee_of,
    substitute,
    variables_in,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

# How well an argument fits a parameter. Each step of inheritance or conversion costs one.
EXACT = 100
DERIVED = 90
CONVERTED = 60
GENERIC = 40
UNTOLD = 30  # too little is known to say
ROOT = 20
PERHAPS = 1  # one outside type may derive from another
UNLIKELY = 0
IMPOSSIBLE = -1000


class Overloads:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def choose(self, hits: Sequence[Hit], unit: Unit, call: Expr) -> list[Hit]:
        """The best fits, or nothing if none takes this many arguments."""
        calls = self._resolver.calls
        functions = [hit for hit in hits if hit.symbol.definition.kind in FUNCTION_KINDS]
        if not functions:
            return list(hits)
        fitting = [(hit, p) for hit in functions if (p := calls.pair(hit, unit, call)).fits]
        if len(fitting) > 1:
            fitting = [pair for pair in fitting if self._is_in_reach(pair[0], unit)] or fitting
        if len(fitting) < 2:
            others = [hit for hit in hits if hit.symbol.definition.kind not in FUNCTION_KINDS]
            return [hit for hit, _ in fitting] or others
        given = [self._resolver.type_of(unit, argument) for argument in unit.operands(call)[1:]]
        callee = unit.expressions[2 - call]
        is_on_constant = callee > 0 and bool(unit.uses[callee + x.USE_TRAITS] & x.ON_CONSTANT)
        scores = [
            (
                sum(
                    self._fit_parameter(hit, parameter, argument, unit)
                    for parameter, argument in zip(pairing.parameters, given, strict=True)
                    if parameter
                ),
                self._is_inferable(hit),
                -pairing.slack,
                bool(hit.symbol.definition.flags & READ_ONLY) == is_on_constant,
            )
            for hit, pairing in fitting
        ]
        best = max(scores)
        chosen = [hit for (hit, _), score in zip(fitting, scores, strict=True) if score == best]
        return self.without_overridden(chosen) if unit.language.overloads else chosen

    def _is_in_reach(self, hit: Hit, unit: Unit) -> bool:
        """A private member can be called only in the files that declare its type."""
        if not hit.symbol.definition.flags & PRIVATE or hit.symbol.unit is unit:
            return True
        hierarchy = self._resolver.hierarchy
        owner = hierarchy.type_of_member(hit.symbol)
        return owner is None or any(part.unit is unit for part in hierarchy.parts(owner))

    def _is_inferable(self, hit: Hit) -> bool:
        """Whether its parameters mention each of its type parameters."""
        wanted = set(self._resolver.hierarchy.type_parameters(hit.symbol))
        for parameter in hit.symbol.parameters if wanted else ():
            wanted -= set(variables_in(self._resolver.calls.parameter_type(parameter)))
        return not wanted

    def worst_fit(self, hit: Hit, unit: Unit, call: Expr) -> int:
        """That of the argument which suits its parameter least."""
        return min(self.fits(hit, unit, call), default=EXACT)

    def fits(self, hit: Hit, unit: Unit, call: Expr) -> list[int]:
        """Those of the arguments that find a parameter."""
        resolver = self._resolver
        parameters = resolver.calls.pair(hit, unit, call).parameters
        return [
            self._fit_parameter(hit, parameter, resolver.type_of(unit, argument), unit)
            for parameter, argument in zip(parameters, unit.operands(call)[1:], strict=True)
            if parameter
        ]

    def without_overridden(self, hits: Sequence[Hit]) -> list[Hit]:
        """Of methods with one signature, those of the type that comes first in the lineage."""
        if len(hits) < 2:
            return list(hits)
        first_type: dict[tuple[str, ...], Symbol | None] = {}
        kept = []
        for hit in hits:
            owner = self._resolver.hierarchy.type_of_member(hit.symbol)
            if first_type.setdefault(self.signature_key(hit), owner) is owner:
                kept.append(hit)
        return kept

    def signature_key(self, hit: Hit) -> tuple[str, ...]:
        """Equal for a prototype and its body, and for a method and its override."""
        calls = self._resolver.calls
        return tuple(
            _spelled(self._erased(substitute(calls.parameter_type(parameter), hit.generics)))
            + "..." * bool(parameter.definition.flags & VARIADIC)
            for parameter in hit.symbol.parameters
        )

    def _erased(self, type_: Type) -> Type:
        return (isinstance(type_, Variable) and self._resolver.hierarchy.bound(type_)) or type_

    def _fit_parameter(self, hit: Hit, parameter: Symbol, given: Type, unit: Unit) -> int:
        declared = self._resolver.calls.parameter_type(parameter)
        if given is NOTHING and parameter.definition.flags & NEVER_NULL:
            return UNTOLD if isinstance(declared, Variable) else UNLIKELY
        wanted = substitute(declared, hit.generics)
        fit = self.fit(wanted, given, unit)
        if fit <= PERHAPS and unit.language.conversion_method:
            fit = max([fit, *self._fit_converted(wanted, given, unit)])
        if fit <= PERHAPS and unit.language.constructors_convert:
            fit = max([fit, *self._fit_constructed(wanted, given, unit)])
        if parameter.definition.flags & VARIADIC and fit <= PERHAPS:  # given as one collection
            return max(fit, self.fit(self._resolver.inference.of_symbol(parameter), given, unit))
        return fit

    def _fit_constructed(self, wanted: Type, given: Type, unit: Unit) -> Iterator[int]:
        resolver = self._resolver
        for hit in resolver.members.constructors(wanted) if isinstance(wanted, Instance) else ():
            parameters = hit.symbol.parameters
            if parameters and all(other.definition.flags & OPTIONAL for other in parameters[1:]):
                taken = substitute(resolver.calls.parameter_type(parameters[0]), hit.generics)
                if (fit := self.fit(taken, given, unit)) > UNTOLD:
                    yield UNTOLD + fit // 10

    def _fit_converted(self, wanted: Type, given: Type, unit: Unit) -> Iterator[int]:
        """How well it fits through each conversion that either type declares."""
        resolver = self._resolver
        for holder in (wanted, given):
            if isinstance(holder, Instance):
                request = Request(unit, unit.language.conversion_method)
                for hit in resolver.members.find(holder, request).hits:
                    signature = resolver.calls.signature(Function((hit,)))
                    if signature and signature.parameters:
                        into = self.fit(signature.parameters[0], given, unit)
                        fit = min(into, self.fit(wanted, signature.result, unit))
                        if fit > UNTOLD:
                            yield CONVERTED if fit == EXACT else GENERIC + fit // 10

    def fit(self, wanted: Type, given: Type, unit: Unit, depth: int = 0) -> int:
        if given is NOTHING and not depth and _excludes_null(wanted, unit):
            return UNLIKELY
        if wanted is UNKNOWN or given in (UNKNOWN, NOTHING) or depth > 4:
            return UNTOLD
        hierarchy, language = self._resolver.hierarchy, unit.language
        if isinstance(given, Union):
            return max(self.fit(wanted, option, unit, depth + 1) for option in given.options)
        if isinstance(wanted, Union):
            return max(self.fit(option, given, unit, depth + 1) for option in wanted.options)
        if isinstance(wanted, Variable):
            bound = None if wanted == given else hierarchy.bound(wanted)
            fit = EXACT if bound is None else self.fit(bound, given, unit, depth + 1)
            return EXACT if wanted == given else min(fit, GENERIC + (bound is not None))
        if isinstance(given, Variable):
            root = Outside(language.root_type, is_instance=True)
            return self.fit(wanted, hierarchy.bound(given) or root, unit, depth + 1)
        if language.pointer_type and (theirs := pointee_of(given)):
            if (ours := pointee_of(wanted)) is None:
                return GENERIC + 1 if name_of(wanted) == "bool" else UNLIKELY
            fit = self.fit(ours, theirs, unit, depth + 1)
            is_converted = name_of(ours) in language.conversions.get(name_of(theirs), ())
            return CONVERTED if name_of(ours) == "void" else UNLIKELY if is_converted else fit
        wanted_name, given_name = name_of(wanted), name_of(given)
        if wanted_name and wanted_name == language.root_type:
            return EXACT if given_name == wanted_name else ROOT
        if isinstance(given, Function | Signature):
            return self._fit_function(wanted, given)
        if isinstance(wanted, Meta) and isinstance(given, Meta):
            return self.fit(wanted.type, given.type, unit, depth + 1)
        if isinstance(wanted, Tuple) and isinstance(given, Tuple):
            return EXACT if len(wanted.items) == len(given.items) else IMPOSSIBLE
        if wanted_name in (conversions := language.conversions.get(given_name, ())):
            return CONVERTED - conversions.index(wanted_name)
        if wanted_name in language.final_types and given_name not in ("", wanted_name):
            if not isinstance(given, Outside) or given.is_instance:
                return IMPOSSIBLE
        if isinstance(given, Instance):
            return self._fit_instance(wanted, given, unit, depth)
        is_ours = isinstance(wanted, Instance) and not wanted.symbol.unit.is_prelude
        if given == VAGUE or (isinstance(given, Outside) and not given.is_instance):
            return UNLIKELY if is_ours else UNTOLD
        if wanted_name and wanted_name == given_name:
            return EXACT
        if is_ours:
            return IMPOSSIBLE
        is_base = isinstance(wanted, Outside) or _kind(wanted) == "interface"
        return PERHAPS if is_base and isinstance(given, Outside) else UNLIKELY

    def _fit_instance(self, wanted: Type, given: Instance, unit: Unit, depth: int) -> int:
        hierarchy = self._resolver.hierarchy
        lineage = hierarchy.lineage(given.symbol)
        if isinstance(wanted, Instance) and (seen := hierarchy.as_ancestor(given, wanted.symbol)):
            pairs = zip(wanted.arguments, seen.arguments, strict=False)
            worst = min((self.fit(a, b, unit, depth + 1) for a, b in pairs), default=EXACT)
            steps = [ancestor.symbol for ancestor in lineage.ancestors].index(wanted.symbol)
            fit = max(DERIVED - steps, CONVERTED + 2) if steps else EXACT
            is_loose = worst < EXACT and not any(variables_in(wanted))
            return UNLIKELY if worst < UNLIKELY else fit - is_loose
        if name_of(wanted) and name_of(wanted) in map(name_of, lineage.others):
            return CONVERTED + 1
        if isinstance(wanted, Instance) and wanted.symbol.unit.language.structural_interfaces:
            if wanted.symbol.definition.kind in ("interface", "object"):
                return ROOT
        is_outside = not isinstance(wanted, Instance) or wanted.symbol.unit.is_prelude
        may_derive = UNKNOWN in lineage.others or (
            is_outside and (bool(lineage.others) or given.symbol.unit.is_prelude)
        )
        return UNLIKELY if may_derive else IMPOSSIBLE

    def _fit_function(self, wanted: Type, given: Function | Signature) -> int:
        """By the number of parameters alone: a lambda's types depend on the choice."""
        calls = self._resolver.calls
        if isinstance(wanted, Meta) or (signature := calls.signature(wanted)) is None:
            return UNTOLD if isinstance(wanted, Outside) else IMPOSSIBLE
        if isinstance(given, Signature):
            count = len(given.parameters)
        else:
            count = len(calls.parameters(given.overloads[0]))
        if count != len(signature.parameters):
            return CONVERTED
        if isinstance(given, Signature) and bool(given.receiver) != bool(signature.receiver):
            return CONVERTED
        if isinstance(wanted, Instance) and wanted.symbol.definition.kind == "interface":
            return DERIVED  # a function type is preferred
        return EXACT - (isinstance(given, Function) and self._differs_in_void(signature, given))

    def _differs_in_void(self, wanted: Signature, given: Function) -> bool:
        """Only a result that does not depend on the parameters' types can be asked for."""
        hit = given.overloads[0]
        definition, void = hit.symbol.definition, hit.symbol.unit.language.void_type
        if not void or (definition.parameters and not definition.type):
            return False
        result = self._resolver.calls.returned(hit)
        is_told = result not in (UNKNOWN, NOTHING, VAGUE)
        return is_told and (name_of(result) == void) != (name_of(wanted.result) == void)


def _excludes_null(wanted: Type, unit: Unit) -> bool:
    nullable = unit.language.nullable_type
    return bool(nullable) and _kind(wanted) in ("struct", "enum") and name_of(wanted) != nullable


def _kind(type_: Type) -> str:
    return type_.symbol.definition.kind if isinstance(type_, Instance) else ""


def _spelled(type_: Type) -> str:
    if isinstance(type_, Instance) and type_.arguments:
        return f"{type_.symbol.name}<{','.join(map(_spelled, type_.arguments))}>"
    if isinstance(type_, Signature):
        return f"({','.join(_spelled(parameter) or '?' for parameter in type_.parameters)})"
    return name_of(type_)
