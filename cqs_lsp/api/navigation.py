"""From a word to places: definitions, references, implementations and type hierarchy."""

from collections.abc import Iterable, Iterator

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, location, name_location
from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.resolve.definitions import Meaning, definitions_of
from cqs_lsp.resolve.references import Site, reference_sites, whole_groups
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Function, Instance, Meta, Tuple, Type, Union, Variable
from cqs_lsp.resolve.units import Symbol, Unit


def definition(analysis: Analysis, meaning: Meaning) -> list[Json]:
    return _locations(analysis, definitions_of(analysis.resolver, meaning))


def declaration(analysis: Analysis, meaning: Meaning) -> list[Json]:
    """Prototypes and stubs where there are any; otherwise the definition."""
    declared = [s for s in whole_groups(analysis.resolver, meaning.symbols) if s.is_declaration]
    return _locations(analysis, declared) or definition(analysis, meaning)


def type_definition(analysis: Analysis, unit: Unit, meaning: Meaning) -> list[Json]:
    """The type of a value, or of a function's result. For `list[Item]`, that is `Item`."""
    resolver = analysis.resolver
    symbols = _types_in(resolver, type_at(resolver, unit, meaning))
    return definition(analysis, Meaning(symbols, "resolved"))


def type_at(resolver: Resolver, unit: Unit, meaning: Meaning) -> Type:
    uses = [use for use in unit.uses_at(meaning.start) if use.at == meaning.start]
    defined = [s for s in meaning.symbols if s.place == (unit.path, meaning.start)]
    if uses and not defined:
        return resolver.type_of(unit, uses[0].row)
    return Union(tuple(map(resolver.inference.of_symbol, defined or meaning.symbols)))


def _types_in(resolver: Resolver, type_: Type, is_result: bool = False) -> list[Symbol]:
    match type_:
        case Instance(symbol) | Variable(symbol) if not symbol.unit.is_prelude:
            return [symbol]
        case Instance(_, parts) | Union(parts) | Tuple(parts):
            return [symbol for part in parts for symbol in _types_in(resolver, part, is_result)]
        case Meta(inner):
            return _types_in(resolver, inner, is_result)
        case Function(overloads) if not is_result:
            return _types_in(resolver, Union(tuple(map(resolver.calls.returned, overloads))), True)
    return []


def implementation(analysis: Analysis, meaning: Meaning) -> list[Json]:
    """Subtypes or overrides; where there are none, the definition."""
    overrides = analysis.resolver.overrides
    found: list[Symbol] = []
    for symbol in meaning.symbols:
        is_type = symbol.definition.kind in TYPE_KINDS
        found += overrides.descendants(symbol) if is_type else overrides.overriders(symbol)
    return definition(analysis, Meaning(found, "resolved") if found else meaning)


def references(analysis: Analysis, meaning: Meaning, with_declarations: bool) -> Iterator[Json]:
    return (location(analysis, *site) for site in _sites(analysis, meaning, with_declarations))


def highlights(analysis: Analysis, unit: Unit, meaning: Meaning) -> list[Json]:
    """The references in one file, each with whether it writes."""
    uses = unit.uses
    written = {uses[row + x.USE_AT] for row in unit.rows() if uses[row + x.USE_TRAITS] & x.WRITE}
    written |= {d.at for d in unit.definitions if d.kind not in FUNCTION_KINDS | TYPE_KINDS}
    return [
        {"range": unit.lines.range(start, end, analysis.encoding), "writes": start in written}
        for _, start, end in _sites(analysis, meaning, True, unit)
    ]


def _sites(
    analysis: Analysis, meaning: Meaning, with_declarations: bool, within: Unit | None = None
) -> list[Site]:
    if not meaning.symbols or (meaning.certainty == "possible" and len(meaning.symbols) > 1):
        return []
    resolver, checkpoint = analysis.resolver, analysis.checkpoint
    return reference_sites(resolver, meaning.symbols, with_declarations, checkpoint, within)


def _locations(analysis: Analysis, symbols: Iterable[Symbol]) -> list[Json]:
    return [name_location(analysis, symbol) for symbol in symbols if not symbol.unit.is_prelude]
