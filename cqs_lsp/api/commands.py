"""The workspace commands by name. A command's module loads when it is first run."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError

if TYPE_CHECKING:
    from cqs_lsp.api.arguments import Arguments

COMMANDS = {
    "cqs.status": "status:status",
    "cqs.reindex": "status:reindex",
    "cqs.search": "search:search",
    "cqs.similar": "search:similar",
    "cqs.grep": "grep:grep",
    "cqs.symbols": "symbols:symbols",
    "cqs.read": "read:read",
    "cqs.related": "related:related",
    "cqs.trace": "trace:trace",
    "cqs.impact": "impact:impact",
    "cqs.deadCode": "dead_code:dead_code",
    "cqs.notes": "notes:notes",
    "cqs.session": "session:session",
}
"""Each is `function(analysis, arguments)`, where the second's annotation is a pydantic model."""


def arguments_of(name: str) -> type[Arguments]:
    model: type[Arguments] = _function(name).__annotations__["arguments"]
    return model


def run_command(analysis: Analysis, name: str, arguments: object) -> dict[str, Any]:
    from pydantic import ValidationError

    function = _function(name)
    if not isinstance(arguments, dict):
        raise UserError(f"{name} takes one JSON object")
    try:
        checked = arguments_of(name).model_validate(arguments)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc'])) or 'arguments'}: {problem['msg']}"
            for problem in error.errors()
        )
        raise UserError("; ".join(problems)) from None
    return function(analysis, checked)


@cache
def _function(name: str) -> Callable[[Analysis, Any], dict[str, Any]]:
    if name not in COMMANDS:
        raise UserError(f"there is no command '{name}'")
    module, attribute = COMMANDS[name].split(":")
    function: Callable[[Analysis, Any], dict[str, Any]] = getattr(
        import_module(f"{__package__}.{module}"), attribute
    )
    return function
