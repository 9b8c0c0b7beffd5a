"""Requests that go from a position to places."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from cqs_lsp.api import navigation
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json
from cqs_lsp.lsp import report_files
from cqs_lsp.lsp.conversions import word_at
from cqs_lsp.lsp.protocol import Encoded
from cqs_lsp.lsp.server import Answer, Server
from cqs_lsp.resolve.definitions import Meaning


def register(server: Server) -> None:
    server.answers(types.TEXT_DOCUMENT_DECLARATION)(_places(navigation.declaration))
    server.answers(types.TEXT_DOCUMENT_IMPLEMENTATION)(_places(navigation.implementation))

    @server.answers(types.TEXT_DOCUMENT_DEFINITION)
    def definition(analysis: Analysis, params: types.DefinitionParams) -> Any:
        if params.text_document.uri.endswith(report_files.SUFFIX):
            return report_files.follow(analysis, params.text_document.uri, params.position.line)
        return _places(navigation.definition)(analysis, params)

    @server.answers(types.TEXT_DOCUMENT_TYPE_DEFINITION)
    def type_definition(analysis: Analysis, params: types.TypeDefinitionParams) -> list[Json]:
        word = word_at(analysis, params)
        return navigation.type_definition(analysis, *word) if word else []

    @server.answers(types.TEXT_DOCUMENT_REFERENCES)
    def references(analysis: Analysis, params: types.ReferenceParams) -> Encoded:
        word, with_declarations = word_at(analysis, params), params.context.include_declaration
        found = navigation.references(analysis, word[1], with_declarations) if word else ()
        return Encoded.array(found, analysis.checkpoint)

    @server.answers(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlights(analysis: Analysis, params: types.DocumentHighlightParams) -> list[Json]:
        word, kinds = word_at(analysis, params), types.DocumentHighlightKind
        return [
            {"range": found["range"], "kind": kinds.Write if found["writes"] else kinds.Read}
            for found in (navigation.highlights(analysis, *word) if word else ())
        ]


def _places(find: Callable[[Analysis, Meaning], list[Json]]) -> Answer:
    def answer(analysis: Analysis, params: Any) -> list[Json]:
        word = word_at(analysis, params)
        return find(analysis, word[1]) if word else []

    return answer
