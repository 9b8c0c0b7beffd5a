"""Gathers the code actions that the other features offer."""

from typing import Any

from lsprotocol import types

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_CODE_ACTION, is_navigation=False)
    def code_actions(analysis: Analysis, params: types.CodeActionParams) -> list[Any]:
        return [action for offer in server.code_actions for action in offer(analysis, params)]
