"""What search needs of a note's front matter, which the index holds only as text."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from cqs_lsp.api.items import Json
from cqs_lsp.search.corpus import Corpus, Mask
from cqs_lsp.workspace.cached_facts import read_source

NOTE_KINDS = ("lesson", "insight", "summary")


def note_fields(path: str) -> Json:
    """Empty for a malformed note, which is still found by its words."""
    from cqs_lsp.notes.note import MalformedNote, Note  # YAML is slow to import

    try:
        header = Note.parse(read_source(path).source.decode()).header
    except MalformedNote:
        return {}
    fields = header.model_dump(exclude={"version", "title"})
    return fields | {"name": header.title, "id": Path(path).stem}


def notes_with(corpus: Corpus, field: str, values: Collection[str]) -> Mask:
    found = np.zeros(corpus.size, bool)
    for block in np.flatnonzero(corpus.live & corpus.of_kinds(["note"] if values else [])).tolist():
        found[block] = note_fields(corpus.place(block).path).get(field) in values
    return found


def unsearched_notes(corpus: Corpus) -> list[str]:
    from cqs_lsp.notes.notebook import NOTES_FOLDER, Notebook

    return [
        f"notes in {root} are ignored; add '{NOTES_FOLDER}/*' to `include` to search them"
        for catalog, _ in corpus.versions
        for root in catalog.roots
        if not all(
            catalog.workspace.is_listed(p.as_posix()) for p in Notebook(root).paths().values()
        )
    ]
