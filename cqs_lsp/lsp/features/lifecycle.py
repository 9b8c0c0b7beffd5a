"""Start-up, roots and settings."""

import asyncio
import os
from functools import partial
from typing import Any, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.lsp.server import Server
from cqs_lsp.text.lines import Encoding
from cqs_lsp.text.paths import spelled_path
from cqs_lsp.workspace.configuration import editor_settings

EDITOR_CHECK_SECONDS = 2


class Lifecycle:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._roots: list[str] = []
        self._options: dict[str, Any] = {}
        self._section: dict[str, Any] = {}
        self._reported: list[str] = []
        self._is_initialized = False

    def initialize(self, params: types.InitializeParams) -> None:
        server = self._server
        uris = [folder.uri for folder in params.workspace_folders or ()]
        self._roots = _paths(uris or filter(None, [server.workspace.root_uri]))
        self._options = editor_settings(params.initialization_options)
        chosen = server.workspace.position_encoding
        encoding = cast(Encoding, getattr(chosen, "value", chosen))
        server.scheduler.tell(lambda analysis: setattr(analysis, "encoding", encoding))
        self._configure()
        server.scheduler.ask(lambda _: None)  # starts the walk while the handshake ends
        if params.process_id and _is_running(params.process_id):  # not if it is in another sandbox
            self._follow_editor(params.process_id)

    async def initialized(self) -> None:
        self._is_initialized = True
        await self.change_configuration(None)

    async def change_configuration(self, pushed: Any) -> None:
        if isinstance(pushed, dict) and "cqs" in pushed:
            section = pushed["cqs"]
        elif self._server.supports("workspace.configuration"):
            params = types.ConfigurationParams(items=[types.ConfigurationItem(section="cqs")])
            try:
                section = next(iter(await self._server.workspace_configuration_async(params)), None)
            except JsonRpcException, TypeError:
                return
        else:
            return
        if editor_settings(section) != self._section:
            self._section = editor_settings(section)
            self._configure()

    def change_folders(self, event: types.WorkspaceFoldersChangeEvent) -> None:
        removed = _paths(folder.uri for folder in event.removed)
        kept = [root for root in self._roots if root not in removed]
        self._roots = kept + _paths(folder.uri for folder in event.added)
        self._configure()

    def report_problems(self, analysis: Analysis) -> None:
        problems = analysis.workspace.problems
        if self._is_initialized and problems != self._reported:
            for problem in problems:
                if problem not in self._reported:
                    self._server.soon(partial(self._server.warn, f"cqs-lsp: {problem}"))
            self._reported = problems

    def _configure(self) -> None:
        roots, overrides = self._roots, self._options | self._section
        self._server.scheduler.tell(lambda analysis: analysis.workspace.configure(roots, overrides))

    def _follow_editor(self, process_id: int) -> None:
        if not _is_running(process_id):
            self._server.finish()
        asyncio.get_running_loop().call_later(EDITOR_CHECK_SECONDS, self._follow_editor, process_id)


def register(server: Server) -> None:
    lifecycle = Lifecycle(server)
    server.listeners.append(lifecycle.report_problems)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        lifecycle.initialize(params)

    @server.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        await lifecycle.initialized()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def configuration(params: types.DidChangeConfigurationParams) -> None:
        await lifecycle.change_configuration(params.settings)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        lifecycle.change_folders(params.event)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files(_: types.DidChangeWatchedFilesParams) -> None:
        # The client may see what our watcher cannot, as on a network share.
        server.scheduler.tell(lambda analysis: analysis.workspace.disk.distrust_watcher())


def _paths(uris: Any) -> list[str]:
    return [path.rstrip("/") or "/" for path in map(spelled_path, uris) if path]


def _is_running(process_id: int) -> bool:
    if os.name == "nt":  # there, `kill` kills; the end of input tells us instead
        return False
    try:
        os.kill(process_id, 0)
    except PermissionError:
        return True
    except OSError, OverflowError:
        return False
    return True
