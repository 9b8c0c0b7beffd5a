"""Joins the disk and the editor's buffers into one set of files."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from cqs_lsp.languages.registry import Entry, entry_for_editor_id, entry_for_path
from cqs_lsp.store.blobs import Store
from cqs_lsp.text.paths import (
    as_text,
    basename,
    canonical,
    is_within,
    parent,
    path_of_uri,
    uri_of_path,
)
from cqs_lsp.workspace.cached_facts import BINARY, FactsCache, digest_of, read_source
from cqs_lsp.workspace.configuration import SETTINGS_FILES, Configuration
from cqs_lsp.workspace.disk import Disk
from cqs_lsp.workspace.files import Buffer, File
from cqs_lsp.workspace.index import Index
from cqs_lsp.workspace.project import ProjectLayout

if TYPE_CHECKING:
    from cqs_lsp.workspace.settings import Settings


class Snapshot(NamedTuple):
    roots: list[str]
    files: list[tuple[str, Entry | None, str, bytes | None, str]]  # the fields of each `File`


class Workspace:
    def __init__(self, store: Store, checkpoint: Callable[[], None]) -> None:
        self.store = store
        self.revision = 0  # grows whenever a file comes, goes or changes
        self.sole_edit: tuple[File, File] | None = None  # if that alone made this revision
        self.files: dict[str, File] = {}
        self.index = Index(FactsCache(store, is_wary=True), checkpoint)
        self.buffers = self.index.buffers
        self._checkpoint = checkpoint
        self._touched: set[str] = set()  # paths whose `File` may be out of date
        self.disk = Disk([], [], [], store)
        self._disk_rules: object = None
        self.configure([], {})

    @classmethod
    def of_snapshot(cls, store: Store, snapshot: Snapshot) -> Self:
        """It is never refreshed. Raises if the cache has lost its files."""
        workspace = cls(store, lambda: None)
        workspace.roots += snapshot.roots
        for path, language, digest, buffer, skipped in snapshot.files:
            file = workspace.files[path] = File(path, language, digest)
            file.buffer, file.skipped = buffer, skipped
        files = [file for file in workspace.files.values() if file.language and not file.skipped]
        workspace.index.add(files)
        if any(file.summary is None and file.buffer is None for file in files):
            raise LookupError("the cache lacks some files")
        workspace.index.complete()
        return workspace

    def snapshot(self) -> Snapshot:
        """Once all files are indexed, this gives another process the same ones."""
        files = [(p, f.language, f.digest, f.buffer, f.skipped) for p, f in self.files.items()]
        return Snapshot(self.roots, files)

    def configure(self, roots: Sequence[str], overrides: Mapping[str, Any]) -> None:
        """`roots` are spelled as the client spells them; the first one's settings apply."""
        self._spellings = {canonical(root): root for root in roots}
        self._uris: dict[str, str] = {}
        self._overrides = overrides
        self.roots = list(self._spellings)
        self.configuration = Configuration(next(iter(self.roots), None), overrides)
        self.problems = self.configuration.problems
        rules = self.roots, self.configuration.include, self.configuration.exclude
        if rules != self._disk_rules:
            self.disk.close()
            self.disk, self._disk_rules = Disk(*rules, self.store), rules
            self._touched |= self.files.keys()
            self.project = ProjectLayout(self.roots, self.files, self.source)
        self.revision, self.sole_edit = self.revision + 1, None

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    # Changes

    def set_buffer(self, uri: str, source: bytes, language_id: str = "") -> str:
        """Returns the buffer's path."""
        path = path_of_uri(uri)
        if path in self.buffers:
            self.buffers[path].source = source
        else:
            language = entry_for_path(path) or entry_for_editor_id(language_id)
            self.buffers[path] = Buffer(uri, language, source)
        self._touched.add(path)
        return path

    def close_buffer(self, uri: str) -> None:
        path = path_of_uri(uri)
        self.buffers.pop(path, None)
        self._touched.add(path)

    def refresh(self, asked: float = inf) -> None:
        """Brings every file up to date with the disk and the buffers."""
        on_disk = self.disk.changes(self._checkpoint, asked)
        for path in self.index.outdated:
            self.disk.digests.pop(path, None)
        on_disk |= self.index.outdated
        self.index.outdated = set()
        self._touched |= on_disk
        if self.files and self.roots and any(map(self._is_settings_file, on_disk)):
            rules = self._disk_rules
            self.configure(list(self._spellings.values()), self._overrides)
            if rules != self._disk_rules:
                return self.refresh()
        touched, self._touched = self._touched, set()
        self._update(sorted(touched))

    def rescan(self) -> None:
        """Makes the next refresh walk and read everything again."""
        self.disk.forget()
        self._touched |= self.files.keys()

    def _is_settings_file(self, path: str) -> bool:
        return basename(path) in SETTINGS_FILES and parent(path) == self.roots[0]

    def _update(self, paths: Iterable[str]) -> None:
        added, removed, moved = [], [], False
        for path in paths:
            old = self.files.get(path)
            new = self._current(path, old)
            if new is old:
                continue
            moved |= old is None or new is None or path in self.project.manifests
            if old is not None:
                self.index.remove(self.files.pop(path))
                removed.append(old)
            if new is not None:
                self.files[path] = new
                added.append(new)
        if added or removed:
            self.sole_edit = (removed[0], added[0]) if len(added) == 1 and not moved else None
            self.index.add(added)
            self.revision += 1
        if moved:
            self.project = ProjectLayout(self.roots, self.files, self.source)

    def _current(self, path: str, old: File | None) -> File | None:
        buffer = self.buffers.get(path)
        if buffer is not None:
            if old is not None and old.buffer is buffer.source:
                return old
            new = File(path, buffer.language, digest_of(buffer.source))
            if old is not None and (old.digest, old.language) == (new.digest, new.language):
                new = old
            new.buffer = buffer.source
            return new
        if path not in self.disk:
            return None
        new = File(path, entry_for_path(path), self.disk.digests.get(path, ""))
        if old is not None and old.digest and not old.skipped:
            new.digest = new.digest or digest_of(read_source(path).source)
            if (old.digest, old.language) == (new.digest, new.language):
                old.buffer = None
                return old
        return new

    def save(self) -> None:
        """Lets the next process skip walking and reading what has not changed."""
        unsure = self._touched | self.index.outdated
        self.disk.save(
            self.disk.digests
            | {
                path: file.digest
                for path, file in self.files.items()
                if file.digest and file.buffer is None and not file.skipped and path not in unsure
            }
        )

    def close(self) -> None:
        self.index.close()
        self.save()
        self.disk.close()
        self.store.trim()
        self.store.close()

    # Reading

    def source(self, file: File) -> bytes:
        """Empty for a file that is binary, too large or unreadable; `file.skipped` says which."""
        content = self.index.content(file)
        if file.language is None:
            file.skipped = content.skipped
        return content.source

    def digest(self, file: File) -> str:
        if not file.digest:
            self.source(file)
        return file.digest

    def is_listed(self, path: str) -> bool:
        """False for an open buffer that is new, ignored or outside: never cache or search those."""
        return path in self.disk

    def has_unsaved_text(self) -> bool:
        """Or ignored text, in any buffer of a language of ours."""
        return any(
            not self.is_listed(path) or read_source(path).source != buffer.source
            for path, buffer in self.buffers.items()
            if buffer.language
        )

    def skipped(self) -> list[tuple[str, str]]:
        gaps = [gap for listing in self.disk.listings for gap in listing.gaps()]
        gaps += self.project.malformed.items()
        return gaps + sorted(
            (path, file.skipped)
            for path, file in self.files.items()
            if file.skipped and (file.language or file.skipped != BINARY)
        )

    def root_of(self, path: str) -> str | None:
        return max((root for root in self.roots if is_within(path, root)), key=len, default=None)

    def relative(self, path: str) -> str:
        """For showing and matching: each byte that is not UTF-8 becomes `?`."""
        root = self.root_of(path)
        return as_text(path if root is None else path[len(root) :].lstrip("/"))

    def uri(self, path: str) -> str:
        """As the client would spell it."""
        if path in self.buffers:
            return self.buffers[path].uri
        if path not in self._uris:
            root = self.root_of(path)
            spelled = path if root is None else self._spellings[root] + path[len(root) :]
            self._uris[path] = uri_of_path(spelled) if os.path.isabs(path) else path
        return self._uris[path]
