"""`cqs.session`."""

from typing import Annotated, Literal

from msgspec import structs
from pydantic import Field

from cqs_lsp.api.activity import DEFAULT_SESSION, MAX_TEXT_LENGTH, Activity
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Arguments
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.notes import notes_on
from cqs_lsp.api.targets import find_path
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.notes.sessions import MAX_RECENT, Session, SessionError, SessionFile, newest_first
from cqs_lsp.resolve.naming import is_outlined

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
_SUGGESTING_FILES = 3
_QUERY_LENGTH = 500


class SessionArguments(Arguments):
    action: Literal["set", "get", "recent", "suggest"] = "get"
    id: Text = Field(DEFAULT_SESSION, description="Editors and searches fill the default session.")
    task: Text | None = Field(None, description="What is being worked on.")
    files: list[Text] = Field([], description="Files to add to the recent ones, newest first.")
    message: Text | None = Field(None, description="A message to add to the recent ones.")
    query: Text | None = Field(None, description="A query to add to the recent ones.")
    metadata: dict[Text, Text | None] = Field({}, description="Keys to set; null removes one.")
    limit: int = Field(10, ge=1, le=MAX_RECENT)


def session(analysis: Analysis, arguments: SessionArguments) -> Json:
    if not analysis.workspace.roots:
        raise UserError("a session needs an open folder")
    analysis.service(Activity).save()
    stored = SessionFile(analysis.workspace.roots[0], arguments.id)
    try:
        if arguments.action == "set":
            context = stored.change(lambda current: _set(analysis, current, arguments))
        else:
            context = stored.read()
    except (SessionError, OSError, UnicodeError) as error:
        raise UserError(str(error)) from None
    result = {"id": arguments.id} | structs.asdict(context)
    del result["version"]
    if arguments.action == "recent":
        result |= {key: result[key][: arguments.limit] for key in ("files", "queries", "messages")}
    if arguments.action == "suggest":
        result["suggestions"] = _suggestions(analysis, context, arguments.limit)
    return result


def _set(analysis: Analysis, context: Session, given: SessionArguments) -> None:
    paths = {spelled: find_path(analysis, spelled) for spelled in given.files}
    if missing := [spelled for spelled, path in paths.items() if path is None]:
        raise UserError(f"files: {missing[0]} is not a file of this project")
    files = [analysis.workspace.relative(path) for path in paths.values() if path]
    context.task = context.task if given.task is None else given.task
    context.files = newest_first(files, context.files)
    context.queries = newest_first(list(filter(None, [given.query])), context.queries)
    context.messages = [*filter(None, [given.message]), *context.messages][:MAX_RECENT]
    merged = {**context.metadata, **given.metadata}
    context.metadata = {key: value for key, value in merged.items() if value is not None}


def _suggestions(analysis: Analysis, context: Session, limit: int) -> Json:
    """What the task or the last query finds; then what the recent files define."""
    paths = filter(None, (find_path(analysis, file) for file in context.files[:_SUGGESTING_FILES]))
    units = list(filter(None, map(analysis.resolver.unit, paths)))
    defined = [
        symbol
        for unit in units
        for symbol in map(unit.symbol, range(1, len(unit.definitions)))
        if is_outlined(symbol) and symbol.definition.kind in FUNCTION_KINDS | TYPE_KINDS
    ]
    topic = next(filter(str.strip, [context.task, *context.queries, *context.messages]), "")

    def found(scope: str) -> list[Json]:
        asked = {"query": topic[:_QUERY_LENGTH], "scope": scope, "limit": limit, "remember": False}
        return run_command(analysis, "cqs.search", asked)["results"] if topic else []

    symbols = [*found("code"), *(item(analysis, symbol) for symbol in defined[:limit])]
    symbols = list({(s["uri"], s["container"], s["name"]): s for s in symbols}.values())[:limit]
    by_uri = {note["uri"]: note for note in run_command(analysis, "cqs.notes", {})["notes"]}
    notes = notes_on(analysis, [*defined, *(unit.symbol(0) for unit in units)])
    notes += [by_uri[hit["uri"]] for hit in found("notes") if hit["uri"] in by_uri]
    callers = [f"what calls {s['name']}" for s in symbols if s["kind"] in FUNCTION_KINDS][:3]
    return {
        "searches": newest_first(list(filter(None, [context.task, *callers])), context.queries)[
            :limit
        ],
        "symbols": [{k: v for k, v in symbol.items() if k != "code"} for symbol in symbols],
        "notes": list({note["uri"]: note for note in notes}.values())[:limit],
    }
