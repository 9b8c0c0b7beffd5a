"""`cqs.notes`, and the notes that concern a symbol."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Arguments
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.notes.note import INSIGHT_CATEGORIES, MalformedNote, Note, NoteKind
from cqs_lsp.notes.notebook import NOTES_FOLDER, Notebook, NoteError
from cqs_lsp.resolve.naming import qualified_name
from cqs_lsp.resolve.units import Symbol

Line = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\r\n]*$")]


class NotesArguments(Arguments):
    action: Literal["add", "list", "update", "remove"] = "list"
    id: str | None = Field(None, description="The note to update, remove or list.")
    kind: NoteKind | None = Field(None, description="By default a lesson, or an insight.")
    title: Line | None = None
    body: str | None = Field(None, description="Markdown.")
    problem: str | None = Field(None, description="Of a lesson; it becomes a section of the body.")
    solution: str | None = Field(None, description="Of a lesson; it becomes a section of the body.")
    category: Line | None = Field(
        None, description=f"Of an insight: {', '.join(INSIGHT_CATEGORIES)}. Otherwise free."
    )
    symbols: list[Line] | None = Field(None, description="`Class.method` or `path:Class.method`.")
    files: list[Line] | None = Field(None, description="Paths relative to the project.")
    tags: list[Line] | None = None


def notes(analysis: Analysis, arguments: NotesArguments) -> Json:
    if arguments.action == "list":
        return _listed(analysis, arguments)
    if not analysis.workspace.roots:
        raise UserError("notes need an open folder")
    try:
        return {"notes": [_changed(analysis, arguments)], "problems": []}
    except (NoteError, MalformedNote) as error:
        raise UserError(str(error)) from None
    except OSError as error:
        raise UserError(f"the note was not saved: {error}") from None


def notes_on(analysis: Analysis, symbols: Iterable[Symbol]) -> list[Json]:
    """Those that name one of the symbols, or its file."""
    workspace, found = analysis.workspace, []
    named = [(workspace.relative(s.unit.path), f".{qualified_name(s)}") for s in symbols]
    for root in workspace.roots:
        for name, note in Notebook(root).all()[0].items():
            if any(_concerns(note, path, dotted) for path, dotted in named):
                found.append(_described(analysis, root, name, note))
    return found


def _concerns(note: Note, path: str, dotted: str) -> bool:
    targets = (spelled.replace("::", ".").rpartition(":") for spelled in note.header.symbols)
    return path in (file.removeprefix("./") for file in note.header.files) or any(
        dotted.endswith(f".{name}") and file in ("", path) for file, _, name in targets
    )


def _listed(analysis: Analysis, wanted: NotesArguments) -> Json:
    listed, problems = [], []
    for root in analysis.workspace.roots:
        readable, faults = Notebook(root).all()
        problems += [{"path": _path(name), "reason": why} for name, why in faults.items()]
        listed += [_described(analysis, root, name, note) for name, note in readable.items()]
    for key in ("id", "kind", "category"):
        if value := getattr(wanted, key):
            listed = [note for note in listed if note[key] == value]
    for key in ("symbols", "files", "tags"):
        if values := getattr(wanted, key):
            listed = [note for note in listed if set(values) & set(note[key])]
    return {"notes": listed, "problems": problems}


def _changed(analysis: Analysis, arguments: NotesArguments) -> Json:
    roots = analysis.workspace.roots
    keys = {"kind", "title", "category", "symbols", "files", "tags"}
    fields: dict[str, Any] = arguments.model_dump(include=keys, exclude_none=True)
    sections = {"": arguments.body, "## Problem\n\n": arguments.problem}
    sections["## Solution\n\n"] = arguments.solution
    parts = [heading + text.strip() for heading, text in sections.items() if text is not None]
    body = "\n\n".join(parts) if parts else None
    if arguments.action == "add":
        if arguments.title is None:
            raise UserError("title: a new note needs one")
        is_insight = arguments.category in INSIGHT_CATEGORIES
        fields = {"kind": "insight" if is_insight else "lesson"} | fields
        if fields["kind"] == "insight" and arguments.category and not is_insight:
            raise UserError(f"category: an insight is one of {', '.join(INSIGHT_CATEGORIES)}")
        return _described(analysis, roots[0], *Notebook(roots[0]).add(fields, body or ""))
    if (name := arguments.id) is None:
        raise UserError(f"id: say which note to {arguments.action}")
    root = next((root for root in roots if name in Notebook(root).paths()), roots[0])
    if arguments.action == "remove":
        return _described(analysis, root, name, Notebook(root).remove(name))
    if arguments.problem is not None or arguments.solution is not None:
        raise UserError("body: give the whole new text, so that no other section is lost")
    return _described(analysis, root, name, Notebook(root).update(name, fields, body))


def _described(analysis: Analysis, root: str, name: str, note: Note) -> Json:
    return note.header.model_dump(exclude={"version"}) | {
        "id": name,
        "path": _path(name),
        "uri": analysis.workspace.uri(f"{root}/{_path(name)}"),
        "body": note.body.strip(),
    }


def _path(name: str) -> str:
    return f"{NOTES_FOLDER}/{name}.md"
