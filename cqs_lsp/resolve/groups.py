"""Which definitions are one thing to a programmer."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cqs_lsp.facts.keys import in_namespace
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ASSIGNED,
    FUNCTION_KINDS,
    INACTIVE,
    PARTIAL,
    STATIC,
    TYPE_KINDS,
)
from cqs_lsp.resolve.memo import forget
from cqs_lsp.resolve.types import Hit, Module
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Groups:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._groups: dict[Symbol, tuple[Symbol, ...]] = {}

    def of(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The symbol's group, itself included, in a fixed order."""
        return self._resolver.memo.get(self._groups, symbol, (symbol,), self._gather, symbol)

    def named_together(self, symbol: Symbol) -> list[Symbol]:
        """The symbol, and those of other name spaces that an import cannot tell from it."""
        if not symbol.unit.language.imports_all_spaces or symbol.owner or not symbol.is_shared:
            return [symbol]
        space, others = symbol.definition.space, self.beside(symbol, symbol.name)
        return [symbol, *(s for s in others if s.is_shared and not s.definition.space & space)]

    def forget(self, symbols: Iterable[Symbol]) -> None:
        forget(self._groups, symbols)

    def principal(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Those of a group that "go to definition" means: bodies, and a variable's first place."""
        bodies = [symbol for symbol in symbols if not symbol.is_declaration] or list(symbols)
        for weak in (ASSIGNED, INACTIVE):
            bodies = [symbol for symbol in bodies if not symbol.definition.flags & weak] or bodies
        kept: dict[object, Symbol] = {}
        for symbol in bodies:
            definition = symbol.definition
            is_repeatable = definition.kind in FUNCTION_KINDS or definition.kind in TYPE_KINDS
            alone = is_repeatable and not symbol.is_declaration
            kept.setdefault(symbol if alone else (symbol.unit, definition.scope), symbol)
        return list(kept.values())

    def leader(self, symbol: Symbol) -> Symbol:
        """One symbol that is the same for the whole group."""
        group = self.of(symbol)
        return symbol if len(group) == 1 else self.principal(group)[0]

    def _gather(self, symbol: Symbol) -> tuple[Symbol, ...]:
        if symbol.definition.flags & ANONYMOUS and not symbol.name:
            return (symbol,)
        namesakes = self.beside(symbol, symbol.name)
        if len(namesakes) < 2:
            return (symbol,)
        group = {other for other in namesakes if self._are_one(symbol, other)} | {symbol}
        if symbol.unit.language.header_suffixes:
            are_connected = self._resolver.includes.are_connected
            group = {other for other in group if are_connected(symbol, other, namesakes)}
        return tuple(sorted(group, key=lambda member: member.place))

    def beside(self, symbol: Symbol, name: str) -> list[Symbol]:
        """The definitions of a name in the symbol's scope, across every file that shares it."""
        resolver, unit, scope = self._resolver, symbol.unit, symbol.scope
        if unit.language.header_suffixes and (found := resolver.includes.namesakes(symbol, name)):
            return found
        if scope.namespace is not None and in_namespace(symbol.definition, scope):
            return resolver.modules.namespace_symbols(unit.family, scope.namespace, name)
        if scope.kind == "class" and (owner := resolver.hierarchy.type_of_member(symbol)):
            parts = resolver.hierarchy.parts(owner)
            return [s for part in parts for s in part.unit.symbols_in(part.definition.body, name)]
        if symbol.definition.scope == 0 and symbol.is_shared:
            units = resolver.modules.units(Module(unit.path), unit)
            return [s for other in units or [unit] for s in other.symbols_in(0, name)]
        return unit.symbols_in(symbol.definition.scope, name)

    def _are_one(self, symbol: Symbol, other: Symbol) -> bool:
        ours, theirs, language = symbol.definition, other.definition, symbol.unit.language
        if not ours.space & theirs.space or theirs.kind in ("extension", "import"):
            return False
        if language.has_globals and symbol.scope.namespace == "" and symbol.unit is not other.unit:
            return symbol.is_declaration or other.is_declaration or bool(ours.flags & PARTIAL)
        if language.distinct_extensions and ours.scope != theirs.scope:
            return False
        if language.redeclaration_shadows and ours.visible_from != theirs.visible_from:
            return False
        is_counted = language.arity_names_types or language.implicit_receivers
        if is_counted and len(ours.type_parameters) != len(theirs.type_parameters):
            return False
        if not (language.overloads and other.unit.language.overloads):
            return (ours.flags ^ theirs.flags) & STATIC == 0
        is_extension = bool(ours.receiver or theirs.receiver)
        if is_extension or (ours.kind in FUNCTION_KINDS and theirs.kind in FUNCTION_KINDS):
            key = self._resolver.overloads.signature_key
            return key(Hit(symbol)) == key(Hit(other))
        kinds = ours.kind, theirs.kind
        return FUNCTION_KINDS.isdisjoint(kinds) or "macro" in kinds
