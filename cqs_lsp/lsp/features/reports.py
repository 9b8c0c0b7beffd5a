"""Code actions that open a command's result as a report, for editors that discard results."""

from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.api.targets import find_target
from cqs_lsp.lsp import report_files
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.naming import qualified_name

COMMAND = "cqs.report"
ACTION_KIND = "source.cqs"


class Report(NamedTuple):
    title: str  # `{}` stands for the target
    command: str
    arguments: Json

    @property
    def has_target(self) -> bool:
        return "{}" in self.title


REPORTS = {
    "callers": Report("Callers of {}", "cqs.related", {"relation": "callers"}),
    "impact": Report("Impact of {}", "cqs.impact", {}),
    "similar": Report("Code similar to {}", "cqs.similar", {}),
    "changes": Report("Impact of the uncommitted changes", "cqs.impact", {}),
    "deadCode": Report("Dead code", "cqs.deadCode", {}),
    "status": Report("State of the index", "cqs.status", {}),
}


def register(server: Server) -> None:
    server.code_actions.append(_actions)

    async def open_report(*given: Any) -> Json:
        try:
            uri = await server.ask(lambda analysis: _write(analysis, given))
        except JsonRpcInvalidParams as error:
            server.warn(f"cqs-lsp: {error.message}")  # Helix only logs a command's error
            raise
        # Helix opens the document though it does not advertise that it can.
        server.window_show_document(types.ShowDocumentParams(uri=uri, take_focus=True))
        return {"uri": uri}

    server.command(COMMAND)(open_report)


def _is_wanted(context: types.CodeActionContext) -> bool:
    """These apply everywhere, so they must not light an editor's bulb."""
    if context.trigger_kind == types.CodeActionTriggerKind.Automatic:
        return False
    return not context.only or any(kind in ("", "source", ACTION_KIND) for kind in context.only)


def _actions(analysis: Analysis, params: types.CodeActionParams) -> list[Json]:
    if not _is_wanted(params.context):
        return []
    start = params.range.start
    target = {
        "textDocument": {"uri": params.text_document.uri},
        "position": {"line": start.line, "character": start.character},
    }
    try:
        subject = _subject(analysis, target)
    except UserError:
        subject = ""
    actions = []
    for name, report in REPORTS.items():
        if subject or not report.has_target:
            title = f"cqs: {report.title.format(subject)}"
            argument = {"report": name, **(target if report.has_target else {})}
            command = {"title": title, "command": COMMAND, "arguments": [argument]}
            actions.append({"title": title, "kind": ACTION_KIND, "command": command})
    return actions


def _subject(analysis: Analysis, arguments: Json) -> str:
    from cqs_lsp.api.arguments import Target  # loads pydantic, which a start does without

    fields = {key: arguments.get(key) for key in ("symbol", "textDocument", "position")}
    return qualified_name(find_target(analysis, Target.model_validate(fields)))


def _write(analysis: Analysis, given: tuple[Any, ...]) -> str:
    """`report` names the report; the other fields go to its command."""
    arguments = dict(given[0]) if len(given) == 1 and isinstance(given[0], dict) else {}
    report = REPORTS.get(str(arguments.pop("report", "")))
    if report is None:
        raise UserError(f"report: give one of {', '.join(REPORTS)}")
    result = run_command(analysis, report.command, arguments | report.arguments)
    title = report.title.format(_subject(analysis, arguments) if report.has_target else "")
    return report_files.write(analysis, title, report.command, result).as_uri()
