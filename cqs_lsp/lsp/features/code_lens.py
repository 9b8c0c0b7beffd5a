"""Reference and test counts above definitions, where the `codeLens` setting asks for them."""

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, name_location
from cqs_lsp.api.targets import unit_at
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.lsp.features.reports import COMMAND
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.references import reference_sites
from cqs_lsp.text.paths import path_of_uri

_COUNTED_KINDS = (FUNCTION_KINDS | TYPE_KINDS | {"property"}) - {"test"}


def register(server: Server) -> None:
    options = types.CodeLensOptions(resolve_provider=True)

    @server.answers(types.TEXT_DOCUMENT_CODE_LENS, options, is_navigation=False)
    def lenses(analysis: Analysis, params: types.CodeLensParams) -> list[Json]:
        uri = params.text_document.uri
        unit = analysis.workspace.settings.code_lens and analysis.resolver.unit(path_of_uri(uri))
        if not unit:
            return []
        from cqs_lsp.api.graphs import Graphs

        file = analysis.derived(Graphs).codebase.file(unit)
        return [
            {"range": name_location(analysis, symbol)["range"], "data": uri}
            for symbol in map(unit.symbol, file.parents)
            if symbol.is_shared
            and symbol.definition.kind in _COUNTED_KINDS
            and symbol.index not in file.tests
        ]

    @server.answers(types.CODE_LENS_RESOLVE, is_navigation=False)
    def resolve(analysis: Analysis, lens: types.CodeLens) -> Json:
        from cqs_lsp.api.impact import count_tests

        start, end = (
            {"line": p.line, "character": p.character} for p in (lens.range.start, lens.range.end)
        )
        uri = str(lens.data)
        found = unit_at(analysis, uri, start["line"], start["character"])
        for symbol in found[0].symbols_at(found[1])[:1] if found else ():
            sites = reference_sites(analysis.resolver, [symbol], False, analysis.checkpoint)
            counts = (len(sites), "reference"), (count_tests(analysis, symbol), "test")
            title = " · ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts)
            argument = {"report": "impact", "textDocument": {"uri": uri}, "position": start}
            return {
                "range": {"start": start, "end": end},
                "command": {"title": title, "command": COMMAND, "arguments": [argument]},
            }
        raise JsonRpcContentModified()
