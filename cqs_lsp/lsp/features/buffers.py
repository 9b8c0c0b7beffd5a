"""Keeps the workspace's buffers in step with the editor's."""

from lsprotocol import types

from cqs_lsp.api.activity import Activity
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.lsp.server import Server
from cqs_lsp.text.document import apply_change
from cqs_lsp.text.lines import Position, Range
from cqs_lsp.text.paths import path_of_uri
from cqs_lsp.text.source import source_of_text


def register(server: Server) -> None:
    tell = server.scheduler.tell

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        source = source_of_text(opened.text)
        tell(lambda analysis: _set(analysis, opened.uri, source, opened.language_id))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        tell(lambda analysis: _change(analysis, params))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        tell(lambda analysis: analysis.workspace.close_buffer(params.text_document.uri))


def _change(analysis: Analysis, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if buffer := analysis.workspace.buffers.get(path_of_uri(uri)):
        source = buffer.source
        for change in params.content_changes:
            changed = getattr(change, "range", None)
            source = apply_change(
                source, changed and _range(changed), change.text, analysis.encoding
            )
        _set(analysis, uri, source)


def _set(analysis: Analysis, uri: str, source: bytes, language_id: str = "") -> None:
    path = analysis.workspace.set_buffer(uri, source, language_id)
    analysis.service(Activity).touched(path)


def _range(given: types.Range) -> Range:
    return {"start": _position(given.start), "end": _position(given.end)}


def _position(given: types.Position) -> Position:
    return {"line": given.line, "character": given.character}
