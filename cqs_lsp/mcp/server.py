"""Serves the tools on standard input and output."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from cqs_lsp import __version__
from cqs_lsp.api.activity import Activity
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.host import Host
from cqs_lsp.api.items import Json
from cqs_lsp.api.rendering import render
from cqs_lsp.mcp.budget import fitted
from cqs_lsp.mcp.tools import DEFAULT_TOKENS, MAX_TOKENS, TOOLS, described
from cqs_lsp.text.paths import as_text, canonical, is_within, spelled_path

INSTRUCTIONS = (
    "Answers about this repository from a live index. A symbol is `Class.method`, "
    "`path:Class.method`, `path:line:column` or a path. Lines and columns count from 1."
)
_PATH_ARGUMENTS = ("path", "paths", "files", "projects", "symbol", "symbols", "from", "to")


def serve(folders: Sequence[str], read_only: bool) -> None:
    host = Host(folders, "utf-32", is_lasting=True)
    host.submit(lambda analysis: setattr(analysis.service(Activity), "is_kept", not read_only))
    names = [name for name, tool in TOOLS.items() if not (read_only and tool.writes)]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[described(name) for name in names])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in names:
            raise MCPError(types.INVALID_PARAMS, f"there is no tool '{params.name}'")
        given = {key: value for key, value in (params.arguments or {}).items() if value is not None}
        answer = host.submit(lambda analysis: _answer(analysis, params.name, dict(given)))
        try:
            text, is_error = await asyncio.wrap_future(answer), False
        except UserError as error:
            text, is_error = str(error), True
        return types.CallToolResult(
            content=[types.TextContent(text=as_text(text))], is_error=is_error
        )

    server: Server[Any] = Server(
        "cqs-lsp",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    try:
        asyncio.run(run())
    finally:
        host.close()


def _answer(analysis: Analysis, name: str, arguments: Json) -> str:
    roots = analysis.workspace.roots
    tokens = arguments.pop("maxTokens", DEFAULT_TOKENS)
    if type(tokens) is not int or not 1 <= tokens <= MAX_TOKENS:
        raise UserError(f"maxTokens: give a whole number from 1 to {MAX_TOKENS}")
    _confine(arguments, roots)
    command = TOOLS[name].command_for(arguments)
    if command == "cqs.read":
        arguments["maxTokens"] = tokens

    def shown_path(uri: str) -> str:
        path = spelled_path(uri) or uri
        return analysis.workspace.relative(path) if len(roots) == 1 else path

    return fitted(render(command, run_command(analysis, command, arguments), shown_path), tokens)


def _confine(arguments: Json, roots: Sequence[str]) -> None:
    for key in _PATH_ARGUMENTS:
        given = arguments.get(key)
        for spelled in given if isinstance(given, list) else [given]:
            if isinstance(spelled, str) and "\0" not in spelled:
                path = os.path.expanduser(spelled_path(spelled) or spelled)
                path = canonical(os.path.join(roots[0], path))
                if not any(is_within(path, root) for root in roots):
                    raise UserError(f"{key}: {spelled} is outside the served folders")
