"""Hashes all that code elsewhere can learn from a definition."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.identities import Identities
from cqs_lsp.graph.sheets import hashed, of_word
from cqs_lsp.resolve.memo import forget
from cqs_lsp.resolve.types import Type
from cqs_lsp.resolve.units import Symbol, Unit

_FOUND_WITHOUT_A_NAME = FUNCTION_KINDS | {"type_parameter"}
"""A type can hold one of these, so that its users never look it up."""


class Signatures:
    def __init__(self, codebase: Codebase, identities: Identities) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._identities = identities
        self._known: dict[Symbol, int] = {}

    def of(self, symbol: Symbol) -> int:
        stand_in = self._identities.of(symbol)
        return self._resolver.memo.get(self._known, symbol, stand_in, self._of, symbol)

    def forget(self, unit: Unit) -> None:
        forget(self._known, unit.symbols.values())

    def of_scope(self, unit: Unit, index: int) -> int:
        """Of the names that it takes from elsewhere."""
        return self._hash(tuple(self._borrowed(unit, index)), {})

    def _of(self, symbol: Symbol) -> int:
        resolver, unit, d = self._resolver, symbol.unit, symbol.definition
        seen: list[object] = [self._identities.of(symbol), d.kind, d.space, d.flags, bool(d.type)]
        seen += symbol.scope.namespace, (symbol.owner or symbol).definition.kind
        if d.kind == "import":
            imported = resolver.scopes.imported(symbol)
            seen += [self._identities.of(hit.symbol) for hit in imported.hits]
            seen.append(imported.value)
        elif d.kind in FUNCTION_KINDS or d.kind == "macro":
            seen.append(resolver.inference.declared_or_inferred(symbol))
        else:
            seen.append(resolver.inference.of_symbol(symbol))
        if d.kind in TYPE_KINDS:
            seen += resolver.hierarchy.lineage(symbol), resolver.type_of(unit, d.value)
        if d.kind == "macro":  # its users expand it
            seen.append(self._codebase.source(unit)[d.start : d.end])
        declared = (d.type, d.receiver, *d.bases, *d.type_parameters)
        seen += [resolver.type_of(unit, expr) for expr in declared if expr]
        for parameter in (unit.definitions[index] for index in d.parameters):
            seen += parameter.name, parameter.flags, resolver.type_of(unit, parameter.type)
        if d.body >= 0 and d.kind not in FUNCTION_KINDS:
            seen += self._borrowed(unit, d.body)
        if d.kind == "extension" and d.name == unit.language.global_imports:
            seen += [resolver.type_of(unit, expr) for expr, _ in unit.scopes[d.body].opens]
            aliases = (i for i, alias in enumerate(unit.definitions) if alias.scope == d.body)
            seen += [self.of(unit.symbol(index)) for index in aliases]
        return self._hash(tuple(seen), {})

    def _borrowed(self, unit: Unit, index: int) -> Iterator[Type | None]:
        scope = unit.scopes[index]
        yield from (self._resolver.type_of(unit, expr) for expr in scope.reexports)
        yield None
        if unit.language.header_suffixes:  # elsewhere a file keeps these to itself
            yield from (self._resolver.type_of(unit, expr) for expr, _ in scope.opens)

    def _hash(self, thing: object, met: dict[int, int]) -> int:
        """`met` is by address. Types share their parts, and could be exponential as trees."""
        if isinstance(thing, Symbol):
            is_held = thing.definition.kind in _FOUND_WITHOUT_A_NAME and not thing.unit.is_prelude
            return self.of(thing) if is_held else self._identities.of(thing)
        if isinstance(thing, str):
            return of_word(thing)
        if isinstance(thing, Struct):
            if id(thing) not in met:
                met[id(thing)] = of_word(type(thing).__name__) ^ self._hash(astuple(thing), met)
            return met[id(thing)]
        if isinstance(thing, dict):
            thing = tuple(thing.items())
        if isinstance(thing, tuple):
            return hashed(*[part and self._hash(part, met) for part in thing])
        return thing if isinstance(thing, int) else hashed(thing)
