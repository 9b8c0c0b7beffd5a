"""Incoming and outgoing calls."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lsprotocol import types

from cqs_lsp.api import targets
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, item
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.lsp.conversions import hierarchy_item, word_at
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.units import Symbol, Use

if TYPE_CHECKING:
    from cqs_lsp.graph.calls import Calls

_CALLED_KINDS = FUNCTION_KINDS | TYPE_KINDS | {"property", "macro"}


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(analysis: Analysis, params: types.CallHierarchyPrepareParams) -> list[Json] | None:
        word = word_at(analysis, params)
        if word is None or word[1].certainty == "outside":
            return None
        leaders = dict.fromkeys(map(analysis.resolver.groups.leader, word[1].symbols))
        return [_item(analysis, symbol) for symbol in leaders if _is_callable(symbol)] or None

    @server.answers(types.CALL_HIERARCHY_INCOMING_CALLS)
    def incoming(analysis: Analysis, params: types.CallHierarchyIncomingCallsParams) -> list[Json]:
        symbol = _symbol(analysis, params.item)
        calls = _calls(analysis).incoming(symbol) if symbol else ()
        return _grouped(analysis, "from", ((c.caller, c.use, c.certainty) for c in calls))

    @server.answers(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing(analysis: Analysis, params: types.CallHierarchyOutgoingCallsParams) -> list[Json]:
        symbol = _symbol(analysis, params.item)
        calls = _calls(analysis).outgoing(symbol) if symbol else ()
        return _grouped(analysis, "to", ((c.callee, c.use, c.certainty) for c in calls))


def _calls(analysis: Analysis) -> Calls:
    from cqs_lsp.api.graphs import Graphs

    return analysis.derived(Graphs).calls


def _is_callable(symbol: Symbol) -> bool:
    """A shared variable may hold a function."""
    return symbol.definition.kind in _CALLED_KINDS or (symbol.is_shared and symbol.index > 0)


def _item(analysis: Analysis, symbol: Symbol) -> Json:
    return hierarchy_item(item(analysis, symbol))


def _symbol(analysis: Analysis, given: types.CallHierarchyItem) -> Symbol | None:
    """An edit may have moved it since the item was made, so the name counts before the place."""
    start = given.selection_range.start
    found = targets.unit_at(analysis, given.uri, start.line, start.character)
    if found is None:
        return None
    unit, offset = found
    wanted = given.name, given.detail or ""
    named = [
        symbol
        for symbol in (unit.symbol(0), *unit.symbols_named(given.name), *unit.symbols_named(""))
        for described in [_item(analysis, symbol)]
        if (described["name"], described["detail"]) == wanted or symbol.definition.at == offset > 0
    ]
    return min(named, key=lambda symbol: abs(symbol.definition.at - offset), default=None)


def _grouped(analysis: Analysis, key: str, calls: Iterable[tuple[Symbol, Use, str]]) -> list[Json]:
    """Those that are certain come first."""
    uses: dict[Symbol, dict[int, Use]] = {}
    for symbol, use, _ in sorted(calls, key=lambda call: call[2] != "resolved"):
        uses.setdefault(symbol, {})[use.at] = use
    return [
        {
            key: _item(analysis, symbol),
            "fromRanges": [
                use.unit.lines.range(at, use.end, analysis.encoding)
                for at, use in sorted(by_offset.items())
            ],
        }
        for symbol, by_offset in uses.items()
    ]
