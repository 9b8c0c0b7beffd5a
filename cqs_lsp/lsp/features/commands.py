"""The workspace commands."""

from collections.abc import Awaitable, Callable
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from cqs_lsp.api.commands import COMMANDS, run_command
from cqs_lsp.lsp.server import Server


def register(server: Server) -> None:
    for name in COMMANDS:
        server.command(name)(_handler(server, name))


def _handler(server: Server, name: str) -> Callable[..., Awaitable[Any]]:
    async def handle(*given: Any) -> Any:
        if len(given) > 1:
            raise JsonRpcInvalidParams(f"arguments: {name} takes one JSON object")
        arguments = given[0] if given and given[0] not in (None, []) else {}  # Lua's {} is []
        return await server.ask(lambda analysis: run_command(analysis, name, arguments))

    return handle
