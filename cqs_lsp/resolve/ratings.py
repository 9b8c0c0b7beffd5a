"""Rates how well one declaration suits a use, so that levels can be compared."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import (
    CALLABLE,
    FUNCTION_KINDS,
    INACTIVE,
    OVERRIDE,
    PRIVATE,
    TYPE,
)
from cqs_lsp.resolve.overloads import EXACT, IMPOSSIBLE, PERHAPS, UNLIKELY, UNTOLD
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    Function,
    Hit,
    Instance,
    Meta,
    Outside,
    Signature,
    Type,
)
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

MISCOUNTED = IMPOSSIBLE - 1  # the arguments are too many or too few
OUT_OF_REACH = IMPOSSIBLE - 2


class Rating(NamedTuple):
    worst: int  # the fit of the receiver or of an argument
    total: int = 0
    tightness: int = 0  # less for each parameter that is left to its default

    @property
    def order(self) -> tuple[int, int, int]:
        return min(self.worst, PERHAPS + 1), self.total, self.tightness


class Rater:
    """For one request. `invoke` finds the operator that runs when a value is called."""

    def __init__(
        self, resolver: Resolver, request: Request, invoke: Callable[[Type], Type | None]
    ) -> None:
        self._resolver, self._request, self._invoke = resolver, request, invoke
        self.is_call = bool(request.call and request.traits & CALLABLE)

    def rate(self, hit: Hit) -> tuple[Rating | None, Type | None]:
        """None if it cannot be meant. With it, what the use stands for if not the hit itself."""
        resolver, request, definition = self._resolver, self._request, hit.symbol.definition
        is_private = definition.flags & PRIVATE and hit.symbol.unit is not request.unit
        if is_private or definition.flags & INACTIVE:
            return Rating(OUT_OF_REACH), None
        if not self.is_call:
            if request.traits & TYPE or not definition.space & TYPE:
                return Rating(EXACT), None
            named = resolver.inference.of_symbol(hit.symbol)
            return Rating(EXACT), self.companion(named)
        if definition.kind in FUNCTION_KINDS:
            return self._rate_function(hit), None
        callee = resolver.inference.of_hits([hit])
        if definition.space & CALLABLE:  # a record's component
            return Rating(EXACT), Signature(callee, ())
        rating = self._rate_value(callee)
        if rating and rating.worst > PERHAPS:
            return rating, None
        invoked = self._invoke(self.companion(callee) or callee)
        return (Rating(UNTOLD, UNTOLD), invoked) if invoked else (rating, None)

    def companion(self, named: Type) -> Type | None:
        if isinstance(named, Meta) and isinstance(named.type, Instance):
            return self._resolver.hierarchy.companion(named.type.symbol)
        return None

    def _rate_function(self, hit: Hit) -> Rating:
        resolver, unit, call = self._resolver, self._request.unit, self._request.call
        pairing, callee = resolver.calls.pair(hit, unit, call), unit.expressions[2 - call]
        if unit.operator(callee) == x.APPLY and hit.symbol.definition.kind != "constructor":
            given = len(unit.operands(callee)) - 1
            if (
                given != len(hit.symbol.definition.type_parameters)
                and not hit.symbol.unit.is_prelude
            ):
                return Rating(MISCOUNTED)
        if not pairing.fits and not any(
            resolver.calls.pair(Hit(other, hit.receiver), unit, call).fits
            for other in self._giving_defaults(hit.symbol)
        ):
            return Rating(MISCOUNTED)
        fits = resolver.overloads.fits(hit, unit, call)
        return Rating(min(fits, default=EXACT), sum(fits), -pairing.slack)

    def _giving_defaults(self, function: Symbol) -> Sequence[Symbol]:
        """An override has the default values of what it overrides."""
        is_override = function.definition.flags & OVERRIDE
        return self._resolver.overrides.overridden(function) if is_override else ()

    def _rate_value(self, callee: Type) -> Rating | None:
        match callee:
            case Meta(Instance(symbol)):
                constructors = self._resolver.calls.functions_of(callee)
                if symbol.unit.is_prelude:
                    return Rating(UNTOLD)
                if constructors:
                    return max(map(self._rate_function, constructors), key=lambda r: r.order)
                count = len(self._request.unit.operands(self._request.call)) - 1
                if symbol.definition.kind == "interface":  # it takes a lambda, if anything
                    return Rating(PERHAPS if count == 1 else MISCOUNTED)
                return Rating(MISCOUNTED if count else EXACT)
            case Signature() | Function() | Meta():
                return Rating(EXACT)
            case Instance(symbol):
                others = self._resolver.hierarchy.lineage(symbol).others
                if any(isinstance(other, Signature) for other in others):
                    return Rating(EXACT)
                return Rating(MISCOUNTED) if others else None
            case Outside(name) if name:
                return Rating(MISCOUNTED)
        return None if callee is NOTHING else Rating(UNLIKELY)
