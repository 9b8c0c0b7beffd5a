"""Rename, as an LSP WorkspaceEdit."""

from itertools import groupby
from typing import NamedTuple

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.rename import Refusal
from cqs_lsp.rename.plan import Edit, Plan, Rename
from cqs_lsp.resolve.definitions import Meaning
from cqs_lsp.resolve.naming import place_of
from cqs_lsp.resolve.units import Unit

MAX_LISTED = 20
_UNCERTAIN, _DOUBTED = "uncertain", "doubted"


class ClientCan(NamedTuple):
    confirm: bool  # show edits that need confirmation
    move_files: bool


def prepare_rename(analysis: Analysis, unit: Unit, meaning: Meaning) -> Json:
    try:
        rename = Rename(analysis.resolver, unit, meaning, analysis.checkpoint)
    except Refusal as refusal:
        raise UserError(f"Cannot rename: {refusal}") from None
    word = unit.lines.range(meaning.start, meaning.end, analysis.encoding)
    return {"range": word, "placeholder": rename.old}


def rename(analysis: Analysis, unit: Unit, meaning: Meaning, new: str, can: ClientCan) -> Json:
    try:
        plan = Rename(analysis.resolver, unit, meaning, analysis.checkpoint).plan(new)
        _check_client(analysis, plan, can)
    except Refusal as refusal:
        raise UserError(f"Cannot rename: {refusal}") from None
    uri = analysis.workspace.uri
    by_file = {
        uri(unit.path): [_text_edit(analysis, edit, plan) for edit in edits]
        for unit, edits in groupby(plan.edits, lambda edit: edit.site.unit)
    }
    if not plan.moves and not plan.doubts and all(edit.is_certain for edit in plan.edits):
        return {"changes": by_file}
    changes: list[Json] = [
        {"textDocument": {"uri": file, "version": None}, "edits": edits}
        for file, edits in by_file.items()
    ]
    changes += [{"kind": "rename", "oldUri": uri(a), "newUri": uri(b)} for a, b in plan.moves]
    labels = {
        _UNCERTAIN: "May be something else of the same name",
        _DOUBTED: "; ".join(plan.doubts),
    }
    used = {edit.get("annotationId") for edits in by_file.values() for edit in edits}
    annotations = {
        k: {"label": v, "needsConfirmation": True} for k, v in labels.items() if k in used
    }
    return {"documentChanges": changes} | (
        {"changeAnnotations": annotations} if annotations else {}
    )


def _check_client(analysis: Analysis, plan: Plan, can: ClientCan) -> None:
    if plan.moves and not can.move_files:
        raise Refusal("its file must be renamed too, which this editor cannot do")
    uncertain = [edit.site for edit in plan.edits if not edit.is_certain]
    if can.confirm or not (uncertain or plan.doubts):
        return
    places = [place_of(analysis.resolver, unit, at) for unit, at, _ in uncertain[:MAX_LISTED]]
    more = f" and {len(uncertain) - MAX_LISTED} more" if len(uncertain) > MAX_LISTED else ""
    listed = [f"these uses are uncertain: {', '.join(places)}{more}"] if uncertain else []
    raise Refusal("; ".join(plan.doubts + listed))


def _text_edit(analysis: Analysis, edit: Edit, plan: Plan) -> Json:
    unit, start, end = edit.site
    text_edit = {"range": unit.lines.range(start, end, analysis.encoding), "newText": edit.text}
    if edit.is_certain and not plan.doubts:
        return text_edit
    return text_edit | {"annotationId": _DOUBTED if edit.is_certain else _UNCERTAIN}
