"""The notes of one project, in `.cqs/notes`."""

import os
import re
import secrets
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from cqs_lsp.notes.durable import exclusive, write_whole
from cqs_lsp.notes.note import MalformedNote, Note
from cqs_lsp.text.paths import canonical
from cqs_lsp.text.source import source_of_file, source_of_text

NOTES_FOLDER = ".cqs/notes"
MAX_NOTE_BYTES = 1_000_000
_SLUG_LENGTH = 60


class NoteError(Exception):
    """What was asked cannot be done. The message says why."""


class Notebook:
    def __init__(self, root: str) -> None:
        self.folder = Path(root, NOTES_FOLDER)

    def paths(self) -> dict[str, Path]:
        """By id, which is the file's name without `.md`."""
        if self._is_linked():
            return {}
        paths = sorted(self.folder.glob("*.md"))
        return {path.stem: path for path in paths if path.is_file() and not path.is_symlink()}

    def all(self) -> tuple[dict[str, Note], dict[str, str]]:
        """The notes by id, and what is wrong with each that could not be read."""
        notes, problems = {}, {}
        for name, path in self.paths().items():
            try:
                notes[name] = _read(path)
            except (MalformedNote, OSError) as error:
                problems[name] = str(error)
        return notes, problems

    def add(self, fields: Mapping[str, Any], body: str) -> tuple[str, Note]:
        note = Note.new({**fields, "created": date.today()}, body)
        words = re.findall(r"[a-z0-9]+", note.header.title.lower())
        # The random part keeps two branches from choosing one name.
        name = f"{'-'.join(words)[:_SLUG_LENGTH].rstrip('-') or 'note'}-{secrets.token_hex(4)}"
        if self._is_linked():
            raise NoteError(f"{NOTES_FOLDER} is a link, and notes are never written through one")
        with exclusive(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            _write(self.folder / f"{name}.md", note)
        return name, note

    def update(self, name: str, fields: Mapping[str, Any], body: str | None) -> Note:
        with exclusive(self.folder):
            path = self._path(name)
            note = _read_to_change(path).changed({**fields, "updated": date.today()}, body)
            _write(path, note)
        return note

    def remove(self, name: str) -> Note:
        with exclusive(self.folder):
            path = self._path(name)
            note = _read_to_change(path)
            path.unlink()
        return note

    def _path(self, name: str) -> Path:
        if path := self.paths().get(name):
            return path
        raise NoteError(f"id: there is no note '{name}'")

    def _is_linked(self) -> bool:
        return canonical(self.folder) != self.folder.as_posix()


def _read(path: Path) -> Note:
    if os.path.getsize(path) > MAX_NOTE_BYTES:
        raise MalformedNote(f"it is larger than {MAX_NOTE_BYTES:,} bytes")
    return _parse(path.read_bytes())


@lru_cache(maxsize=4096)
def _parse(content: bytes) -> Note:
    return Note.parse(source_of_file(content).decode())


def _read_to_change(path: Path) -> Note:
    try:
        return _read(path)
    except MalformedNote as error:
        raise NoteError(f"{NOTES_FOLDER}/{path.name} is left as it is: {error}") from None


def _write(path: Path, note: Note) -> None:
    content = source_of_text(note.text())
    if len(content) > MAX_NOTE_BYTES:
        raise NoteError(f"a note may hold at most {MAX_NOTE_BYTES:,} bytes")
    write_whole(path, content)
