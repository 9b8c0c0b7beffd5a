"""Looks names up where `this` may be any of several receivers, and extensions obey scopes.

The order is Kotlin's: locals; for each receiver its members, then its extensions; the top level.
The first level at which the arguments fit wins. If none is sure to, the likeliest does.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import (
    ANY,
    CALLABLE,
    FUNCTION_KINDS,
    OTHER,
    STATIC,
    TYPE,
    VALUE,
)
from cqs_lsp.resolve.levels import Levels
from cqs_lsp.resolve.overloads import PERHAPS, UNLIKELY, UNTOLD
from cqs_lsp.resolve.ratings import OUT_OF_REACH, Rater, Rating
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    OPAQUE,
    UNBOUND,
    UNFINISHED,
    UNKNOWN,
    VAGUE,
    Binding,
    Function,
    Hit,
    Instance,
    Meta,
    Namespace,
    Outside,
    Signature,
    Super,
    Type,
    Union,
    Variable,
    merged,
    name_of,
    options_of,
)

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Lookup:
    """One request."""

    def __init__(self, resolver: Resolver, request: Request) -> None:
        self._resolver, self._request = resolver, request
        self._spaces = request.traits & ANY
        self._rater = Rater(resolver, request, self._invoke)
        if self._spaces == VALUE:
            self._spaces |= TYPE  # a type's name stands for its companion
        self._levels = Levels(resolver, request, self._spaces)
        self._likeliest: tuple[int, Binding] = OUT_OF_REACH - 1, UNBOUND
        self._may_be_outside = self._may_be_unknown = False

    def name(self) -> Binding:
        request, levels = self._request, self._levels
        if self._spaces == OTHER:
            return self._label()
        if found := self._first(levels.local()):
            return found
        for receiver in levels.receivers():
            for option in options_of(receiver):
                if found := self._on(option):
                    return found
        if found := self._first(chain(levels.imported(), levels.shared(), levels.standard())):
            return found
        if found := self._fallback():
            return found
        if request.traits & ANY == VALUE | TYPE and not request.unit.is_prelude:
            if package := self._resolver.modules.in_namespace("", request):
                return package
        if self._may_be_unknown:
            return UNBOUND
        return Binding(value=Outside(request.name), is_partial=bool(self._likeliest[1].hits))

    def member(self, receiver: Type) -> Binding:
        resolver, request = self._resolver, self._request
        if receiver is NOTHING:
            return UNFINISHED
        if isinstance(receiver, Union):
            return merged(Lookup(resolver, request).member(option) for option in receiver.options)
        if request.traits & x.IMPORT or self._spaces == TYPE:
            return resolver.members.find(receiver, request)
        if isinstance(receiver, Namespace):
            level = self._levels.members(receiver, self._spaces)
            return self._offer(level) or self._fallback() or level
        if found := self._on(receiver, is_spelled=True) or self._fallback():
            return found
        missing = self._levels.members(receiver, self._spaces)
        if self._may_be_unknown:
            return UNBOUND
        # It may be a library's extension, or need a smart cast that was not seen.
        is_unfit = missing.hits or self._likeliest[1].symbols
        is_doubtful = is_unfit or missing is UNBOUND or name_of(receiver) == "Object"
        return OPAQUE if is_doubtful else missing

    def _label(self) -> Binding:
        """Declared, or the name of a function or type around it."""
        unit, name = self._request.unit, self._request.name
        labels = [hit for level in self._levels.local() for hit in level.hits[-1:]]
        owners = [Hit(owner) for owner in unit.owners(self._request.scope) if owner.name == name]
        return Binding(tuple((labels or owners)[:1])) if labels or owners else OPAQUE

    def _fallback(self) -> Binding | None:
        worst, binding = self._likeliest
        is_credible = worst >= UNLIKELY or not self._may_be_outside
        return binding if binding.hits and is_credible else None

    # Levels

    def _first(self, levels: Iterator[Binding]) -> Binding | None:
        for level in levels:
            if level.via and not level.hits:
                return self._fallback() if self._likeliest[0] >= UNLIKELY else level
            if level.hits and (found := self._offer(level)):
                return found
        return None

    def _on(self, receiver: Type, is_spelled: bool = False) -> Binding | None:
        """The receiver's members, then its extensions."""
        levels, standard = self._levels, []
        self._may_be_outside |= self._has_outside_members(receiver)
        self._may_be_unknown |= receiver is UNKNOWN
        spaces = (self._spaces & ~VALUE, VALUE) if self._spaces & CALLABLE else (self._spaces,)
        for space in spaces if receiver is not UNKNOWN else ():
            level = levels.members(receiver, space)
            if isinstance(receiver, Meta):
                level = Binding(tuple(filter(_needs_no_instance, level.hits)), level.value)
            if level.hits and not level.symbols:
                standard.append(level)  # the prelude's are too loosely declared to hide anything
            elif level.hits and (found := self._offer(level)):
                return found
        if self._spaces != TYPE and not isinstance(receiver, Super):
            receiver = self._rater.companion(receiver) or receiver
            for level, is_near in self._extensions:
                if not level.hits and is_spelled and self._likeliest[0] < UNLIKELY:
                    self._may_be_outside, self._may_be_unknown = True, False
                elif found := self._offer_extensions(level, receiver, is_spelled, is_near):
                    return found
        return self._first(iter(standard))

    def _has_outside_members(self, receiver: Type) -> bool:
        own = receiver.type if isinstance(receiver, Meta) else receiver
        own = own.instance if isinstance(own, Super) else own
        if not isinstance(own, Instance):
            return own is not UNKNOWN
        lineage = self._resolver.hierarchy.lineage(own.symbol)
        return bool(lineage.others) or any(a.symbol.unit.is_prelude for a in lineage.ancestors)

    @cached_property
    def _extensions(self) -> list[tuple[Binding, bool]]:
        """Each level that has any, and whether this file declares or imports them by name."""
        levels = self._levels
        members = (levels.members(r, self._spaces & ~TYPE) for r in levels.receivers())
        near = [*levels.local(), *members, *levels.imported()]
        found = []
        for index, level in enumerate([*near, *levels.shared(), *levels.standard()]):
            hits = tuple(hit for hit in level.hits if self._extended(hit) is not None)
            if hits or (level.via and not level.hits):
                found.append((Binding(hits, None, level.via), index < len(near)))
        return found

    def _extended(self, hit: Hit) -> Type | None:
        """The type that it extends. A value of type `T.() -> R` is called like an extension."""
        symbol, definition = hit.symbol, hit.symbol.definition
        if definition.receiver:
            return self._resolver.type_of(symbol.unit, definition.receiver)
        if (
            self._rater.is_call
            and definition.space == VALUE
            and (definition.type or not symbol.is_shared)
        ):
            value = self._resolver.inference.of_hits([hit])
            return value.receiver if isinstance(value, Signature) else None
        return None

    def _offer_extensions(
        self, level: Binding, receiver: Type, is_spelled: bool, is_near: bool
    ) -> Binding | None:
        resolver, rated = self._resolver, []
        for hit in level.hits:
            extended = self._extended(hit) or UNKNOWN
            fit = resolver.overloads.fit(extended, receiver, self._request.unit)
            takes_any = isinstance(extended, Variable) or name_of(extended) == "Object"
            is_standard = hit.symbol.unit.is_prelude
            if receiver in (UNKNOWN, VAGUE) and not (takes_any and is_spelled):
                fit = UNLIKELY
            if fit <= PERHAPS:
                if fit < UNLIKELY or is_standard or not self._could_be(receiver, extended):
                    continue
                is_own = is_near or hit.symbol.unit is self._request.unit
                if is_spelled and not is_own and not isinstance(receiver, Instance):
                    self._may_be_unknown |= not self._is_standard_name()
                    continue
            if hit.symbol.definition.receiver:
                generics = dict(hit.generics or {})
                resolver.calls.unify(extended, receiver, generics)
                if receiver is UNKNOWN and isinstance(extended, Variable):
                    generics[extended.symbol] = UNKNOWN
                hit = Hit(hit.symbol, receiver, generics)
            if rating := self._rater.rate(hit)[0]:
                worst, total, tightness = rating
                rated.append((Rating(min(worst, fit), total + fit, tightness), hit, None))
        return self._choose(rated, level)

    def _is_standard_name(self) -> bool:
        return self._resolver.prelude_naming(self._request.unit, self._request.name) is not None

    def _could_be(self, receiver: Type, extended: Type) -> bool:
        """Whether only what is not known of outside types, or of type arguments, parts them."""
        if isinstance(receiver, Instance) and isinstance(extended, Instance):
            lineage = self._resolver.hierarchy.lineage(receiver.symbol)
            return bool(lineage.others) or any(
                a.symbol is extended.symbol for a in lineage.ancestors
            )
        return True

    # Choosing

    def _offer(self, level: Binding) -> Binding | None:
        hits = [hit for hit in level.hits if not hit.symbol.definition.receiver]
        if not self._rater.is_call and self._spaces & VALUE:
            hits = [hit for hit in hits if hit.symbol.definition.space & VALUE] or hits
        ratings = ((hit, *self._rater.rate(hit)) for hit in hits)
        return self._choose([(r, hit, value) for hit, r, value in ratings if r], level)

    def _choose(
        self, rated: Sequence[tuple[Rating, Hit, Type | None]], level: Binding
    ) -> Binding | None:
        """The best of a level, if it is sure to fit; otherwise it is kept for `_fallback`."""
        if not rated:
            return None
        best, _, value = max(rated, key=lambda one: one[0].order)
        hits = [hit for rating, hit, _ in rated if rating.order == best.order]
        if len(hits) > 1 and hits[0].symbol.definition.kind in FUNCTION_KINDS:
            hits = [hit for hit in hits if hit.symbol.definition.kind in FUNCTION_KINDS]
        binding = Binding(tuple(hits), value or level.value, level.via, level.is_partial)
        if not binding.symbols and best.worst <= UNTOLD and self._has_near_miss():
            return None
        if best.worst > PERHAPS:
            return binding
        if best.worst > self._likeliest[0]:
            self._likeliest = best.worst, binding
        return None

    def _has_near_miss(self) -> bool:
        """A member of the project's that may fit. A guess at the prelude's does not replace it."""
        worst, binding = self._likeliest
        return worst >= UNLIKELY and any(not s.definition.receiver for s in binding.symbols)

    def _invoke(self, callee: Type) -> Type | None:
        """The operator that runs when a value is called."""
        request = self._request
        name = request.unit.language.call_method
        if request.name == name or not isinstance(callee, Instance | Outside) or callee == VAGUE:
            return None
        call = Request(request.unit, name, CALLABLE, request.at, request.scope, request.call)
        hits = Lookup(self._resolver, call).member(callee).hits
        return Function(hits) if hits else None


def _needs_no_instance(hit: Hit) -> bool:
    definition = hit.symbol.definition
    is_static = definition.flags & STATIC or definition.space & TYPE
    return bool(is_static) or not isinstance(hit.receiver, Meta)
