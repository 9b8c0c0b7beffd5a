"""The eight tools, and the workspace command that each call of one means."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mcp import types

from cqs_lsp.api.commands import arguments_of
from cqs_lsp.api.items import Json

DEFAULT_TOKENS = 4000
MAX_TOKENS = 200_000
_FOR_EDITORS = ("textDocument", "position", "maxBytes")
_BUDGET = {
    "type": "integer",
    "minimum": 1,
    "maximum": MAX_TOKENS,
    "default": DEFAULT_TOKENS,
    "description": "About how many tokens the answer may take. It says what was cut.",
}


class Tool(NamedTuple):
    description: str
    command: str
    other: tuple[str, str] | None = None  # an argument that, if given, means this other command
    writes: bool = False

    def command_for(self, arguments: Mapping[str, Any]) -> str:
        return self.other[1] if self.other and self.other[0] in arguments else self.command


TOOLS = {
    "search": Tool(
        "Find code, docs or notes by meaning or keywords when you do not know the name; returns "
        "whole definitions. Give `query`, or `symbol` alone for the code most like that symbol.",
        "cqs.search",
        ("symbol", "cqs.similar"),
    ),
    "grep": Tool(
        "Find the lines that match a regular expression or literal in any text file, each with "
        "its enclosing symbol.",
        "cqs.grep",
    ),
    "read": Tool(
        "Read a definition (`symbol`) or lines of a file (`path`). With `query` instead, list the "
        "definitions whose name matches; an empty `query` with `paths` outlines those files.",
        "cqs.read",
        ("query", "cqs.symbols"),
    ),
    "related": Tool(
        "Follow resolved links from `symbol`: its references, callers, callees, implementations, "
        "imports or importers. With `from` and `to` instead, show the call paths between two.",
        "cqs.related",
        ("to", "cqs.trace"),
    ),
    "impact": Tool(
        "What a change can break: callers, the tests to run and a risk level. For a `symbol`, the "
        "changes since `base`, a `diff`, or with none of them the uncommitted changes.",
        "cqs.impact",
    ),
    "dead_code": Tool(
        "List the definitions that no entry point or test reaches, with confidence and reason.",
        "cqs.deadCode",
    ),
    "notes": Tool(
        "List, add, update or remove the team's lessons, insights and summaries, which are files "
        "in the repository. To find one by meaning, use `search` with scope `notes`.",
        "cqs.notes",
        writes=True,
    ),
    "session": Tool(
        "Keep the current task, recent files and messages under a session id; `suggest` proposes "
        "searches, symbols and notes from them.",
        "cqs.session",
        writes=True,
    ),
}


def described(name: str) -> types.Tool:
    tool = TOOLS[name]
    commands = [*(tool.other or ())[1:], tool.command]
    schemas = [arguments_of(command).model_json_schema() for command in commands]
    properties = {
        key: _compact(value)
        for schema in schemas
        for key, value in schema["properties"].items()
        if key not in _FOR_EDITORS
    }
    required = [] if tool.other else schemas[0].get("required", [])
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema={
            "type": "object",
            "properties": properties | {"maxTokens": _BUDGET},
            "required": required,
            "additionalProperties": False,
        },
        annotations=types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False),
    )


def _compact(schema: Json) -> Json:
    """Every token of a schema is spent again in each of an agent's turns."""
    options = [option for option in schema.get("anyOf", [{}]) if option.get("type") != "null"]
    whole = options[0] | schema
    if "$ref" in whole:  # a target, which an agent gives as a symbol
        whole["type"] = "string"
    if "items" in whole:
        whole["items"] = _compact(whole["items"])
    kept = ("type", "enum", "items", "default", "description")
    return {key: whole[key] for key in kept if whole.get(key) not in (None, False, "", [], {})}
