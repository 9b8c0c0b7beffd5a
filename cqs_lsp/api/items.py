"""Describes symbols and places as the interface's items and locations."""

from typing import Any

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.resolve.naming import container_of, display_name, place_of
from cqs_lsp.resolve.units import Symbol, Unit

Json = dict[str, Any]


def location(analysis: Analysis, unit: Unit, start: int, end: int) -> Json:
    return {
        "uri": analysis.workspace.uri(unit.path),
        "range": unit.lines.range(start, end, analysis.encoding),
    }


def name_location(analysis: Analysis, symbol: Symbol) -> Json:
    return location(analysis, symbol.unit, symbol.definition.at, symbol.definition.name_end)


def item(analysis: Analysis, symbol: Symbol) -> Json:
    definition, lines = symbol.definition, symbol.unit.lines
    start, end = min(definition.start, definition.at), max(definition.end, definition.name_end)
    return {
        "name": display_name(symbol),
        "kind": definition.kind,
        "container": container_of(symbol),
        "uri": analysis.workspace.uri(symbol.unit.path),
        "range": lines.range(start, end, analysis.encoding),
        "selectionRange": lines.range(definition.at, definition.name_end, analysis.encoding),
    }


def place(analysis: Analysis, symbol: Symbol) -> str:
    return place_of(analysis.resolver, symbol.unit, symbol.definition.at)
