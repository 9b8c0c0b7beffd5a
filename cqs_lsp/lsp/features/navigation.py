"""Requests that go from a position to places."""

from typing import Any

from lsprotocol import types

from cqs_lsp.api import navigation, targets
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.definitions import Meaning


def meaning(analysis: Analysis, params: Any) -> Meaning:
    """Of the word at a request's position."""
    position = params.position
    return targets.meaning(analysis, params.text_document.uri, position.line, position.character)


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DEFINITION)
    def definition(analysis: Analysis, params: types.DefinitionParams) -> list[Json]:
        return navigation.definition(analysis, meaning(analysis, params))

    @server.answers(types.TEXT_DOCUMENT_REFERENCES)
    def references(analysis: Analysis, params: types.ReferenceParams) -> list[Json]:
        meant = meaning(analysis, params)
        return navigation.references(analysis, meant, params.context.include_declaration)
