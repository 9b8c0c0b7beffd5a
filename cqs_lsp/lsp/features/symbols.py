"""Document and workspace symbols."""

from collections.abc import Iterator

from lsprotocol import types

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.outline import outline, workspace_symbols
from cqs_lsp.lsp.conversions import symbol_information, symbol_kind
from cqs_lsp.lsp.server import Server
from cqs_lsp.text.paths import path_of_uri

SEARCH_MARK = "?"
SEARCH_LIMIT = 30
_NESTS = "text_document.document_symbol.hierarchical_document_symbol_support"


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def document_symbols(analysis: Analysis, params: types.DocumentSymbolParams) -> list[Json]:
        unit = analysis.resolver.unit(path_of_uri(params.text_document.uri))
        items = outline(analysis, unit) if unit else []
        return list(map(_nested, items) if server.supports(_NESTS) else _flat(items))

    @server.answers(types.WORKSPACE_SYMBOL, is_navigation=False)
    def symbols(analysis: Analysis, params: types.WorkspaceSymbolParams) -> list[Json]:
        if not params.query.startswith(SEARCH_MARK):
            navigates = analysis.workspace.configuration.navigates
            symbols = workspace_symbols(analysis, params.query)
            shown = (item(analysis, s) for s in symbols if navigates(s.unit.language.name))
            return list(map(symbol_information, shown))
        if not (query := params.query.removeprefix(SEARCH_MARK).strip()):
            return []
        found = run_command(analysis, "cqs.search", {"query": query, "limit": SEARCH_LIMIT})
        return list(map(symbol_information, found["results"]))


def _nested(node: Json) -> Json:
    kept = {key: node[key] for key in ("name", "range", "selectionRange")}
    return kept | {"kind": symbol_kind(node["kind"]), "children": [*map(_nested, node["children"])]}


def _flat(items: list[Json]) -> Iterator[Json]:
    for node in items:
        yield symbol_information(node)
        yield from _flat(node["children"])
