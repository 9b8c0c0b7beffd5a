"""Fades dead code in open files, and offers to delete it."""

from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from lsprotocol import types

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.targets import unit_at
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.naming import display_name

if TYPE_CHECKING:
    from cqs_lsp.graph.dead import Dead

QUIET_SECONDS = 1.5
CODE = "dead-code"


class Hints:
    """Runs on the analysis thread, once nothing has been typed or opened for a while."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._state: object = None
        self._due: float | None = None
        self._shown_state: object = None
        self._shown: dict[str, list[Json]] = {}  # by URI

    def observe(self, analysis: Analysis) -> None:
        if (state := _state(analysis)) != self._state or analysis.workspace.index.pending:
            self._state, self._due = state, monotonic() + QUIET_SECONDS
        elif self._due is not None and monotonic() >= self._due:
            self._due = None
            if self._server.supports("text_document.publish_diagnostics") is not None:
                self._server.scheduler.ask(partial(self._publish, state))

    def _publish(self, state: object, analysis: Analysis) -> None:
        workspace = analysis.workspace
        if state != _state(analysis):  # an edit came between, and will have its own turn
            return
        current: dict[str, list[Json]] = {}
        for path, buffer in list(workspace.buffers.items()):
            if workspace.settings.dead_code_hints and (unit := analysis.resolver.unit(path)):
                from cqs_lsp.api.dead_hints import hints

                if found := [_diagnostic(analysis, dead) for dead in hints(analysis, unit)]:
                    current[buffer.uri] = found
        for uri in current.keys() | self._shown.keys():
            self._server.soon(
                partial(self._send, {"uri": uri, "diagnostics": current.get(uri, [])})
            )
        self._shown, self._shown_state = current, state

    def _send(self, params: Json) -> None:
        typed = self._server.protocol._converter.structure(params, types.PublishDiagnosticsParams)
        self._server.text_document_publish_diagnostics(typed)

    def actions(self, analysis: Analysis, params: types.CodeActionParams) -> list[Json]:
        context, start = params.context, params.range.start
        if context.only and not {"", "quickfix"}.intersection(context.only):
            return []
        is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
        is_shown = self._shown_state == _state(analysis) and params.text_document.uri in self._shown
        # A menu of all actions must not wait for the index.
        is_asked = not is_automatic and (context.only or not analysis.workspace.index.pending)
        found = unit_at(analysis, params.text_document.uri, start.line, start.character)
        if not (is_shown or is_asked):
            return []
        if found is None or not analysis.workspace.settings.dead_code_hints:
            return []
        from cqs_lsp.api.dead_hints import deletion, hints

        actions = []
        for dead in hints(analysis, found[0]):
            hint = _diagnostic(analysis, dead)
            first, last = hint["range"]["start"]["line"], hint["range"]["end"]["line"]
            if first <= params.range.end.line and start.line <= last:
                if planned := deletion(analysis, dead):
                    others, edit = planned
                    title = f"Delete '{display_name(dead.symbol)}'"
                    title += f" and the dead code that uses it ({others})" * (others > 0)
                    fix = {"title": title, "kind": "quickfix", "edit": edit, "diagnostics": [hint]}
                    actions.append(fix | {"isPreferred": dead.confidence == "high"})
        return actions


def _state(analysis: Analysis) -> object:
    return analysis.workspace.revision, frozenset(analysis.workspace.buffers)


def _diagnostic(analysis: Analysis, dead: Dead) -> Json:
    described = item(analysis, dead.symbol)
    return {
        "range": described["range"],
        "severity": types.DiagnosticSeverity.Hint.value,
        "tags": [types.DiagnosticTag.Unnecessary.value],
        "source": "cqs",
        "code": CODE,
        "message": f"'{described['name']}' is dead ({dead.confidence} confidence). {dead.reason}.",
    }


def register(server: Server) -> None:
    hints = Hints(server)
    server.listeners.append(hints.observe)
    server.code_actions.append(hints.actions)
