"""prepareRename and rename."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.lsp.conversions import word_at
from cqs_lsp.lsp.server import Server

_EDITS = "workspace.workspace_edit"


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(analysis: Analysis, params: types.PrepareRenameParams) -> Json | None:
        from cqs_lsp.api.rename import prepare_rename

        word = word_at(analysis, params)
        with _refusals():
            return prepare_rename(analysis, *word) if word else None

    @server.answers(types.TEXT_DOCUMENT_RENAME)
    def rename(analysis: Analysis, params: types.RenameParams) -> Json | None:
        from cqs_lsp.api.rename import ClientCan, rename

        word, is_rich = word_at(analysis, params), server.supports(f"{_EDITS}.document_changes")
        operations = server.supports(f"{_EDITS}.resource_operations") or ()
        can = ClientCan(
            confirm=bool(
                is_rich and server.supports("text_document.rename.honors_change_annotations")
            ),
            move_files=bool(is_rich) and types.ResourceOperationKind.Rename in operations,
        )
        with _refusals():
            return rename(analysis, *word, params.new_name, can) if word else None


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
