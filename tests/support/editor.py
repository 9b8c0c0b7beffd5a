"""pytest-lsp's client on a real server process, speaking plain JSON."""

import asyncio
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from lsprotocol.converters import get_converter
from pytest_lsp import ClientServerConfig, client_capabilities

SERVER = [sys.executable, "-m", "cqs_lsp"]
_converter = get_converter()


class Editor:
    def __init__(self, client, project):
        self.client = client
        self.project = project
        self.capabilities = None  # the server's
        self._versions = {}

    async def request(self, method, params):
        typed = _converter.structure(params, types.METHOD_TO_TYPES[method][2])
        reply = await asyncio.wait_for(self.client.protocol.send_request_async(method, typed), 120)
        return _plain(_converter.unstructure(reply))

    def notify(self, method, params):
        typed = _converter.structure(params, types.METHOD_TO_TYPES[method][2])
        self.client.protocol.notify(method, typed)

    async def command(self, name, **arguments):
        params = {"command": name, "arguments": [arguments]}
        return await self.request("workspace/executeCommand", params)

    async def definition(self, label):
        """The labels of the markers that a marker leads to."""
        found = await self.request("textDocument/definition", self.project.at(label))
        return self.project.labels(found or [])

    async def references(self, label, declaration=False):
        params = self.project.at(label) | {"context": {"includeDeclaration": declaration}}
        return self.project.labels(await self.request("textDocument/references", params) or [])

    def open(self, path, text=None, language=""):
        text = (self.project.root / path).read_bytes().decode() if text is None else text
        self._versions[path] = 1
        document = {"uri": self.project.uri(path), "languageId": language, "version": 1}
        self.notify("textDocument/didOpen", {"textDocument": document | {"text": text}})

    def change(self, path, text, start=None, end=None):
        """Replaces from `start` to `end`, each a line and a column; without them, everything."""
        change = {"text": text}
        if start:
            ends = [dict(zip(("line", "character"), p, strict=True)) for p in (start, end or start)]
            change["range"] = {"start": ends[0], "end": ends[1]}
        self._versions[path] += 1
        document = {"uri": self.project.uri(path), "version": self._versions[path]}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )

    def close(self, path):
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.project.uri(path)}})


@asynccontextmanager
async def editor_on(project, like="visual-studio-code", encoding=None, options=None, root=None):
    client = await ClientServerConfig(server_command=SERVER).start()
    capabilities = client_capabilities(like) if like else types.ClientCapabilities()
    if encoding:
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    folder = types.WorkspaceFolder(uri=(root or project.root).as_uri(), name=project.root.name)
    editor = Editor(client, project)
    try:
        result = await client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities,
                workspace_folders=[folder],
                initialization_options=options,
            )
        )
        editor.capabilities = result.capabilities
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()


def _plain(value):
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value
