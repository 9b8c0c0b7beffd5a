"""Keeps a workspace's segments current, and remembers them between runs.

A changed file goes into a new, small segment, and its old blocks stop being *live*. Small and
half-dead segments are rebuilt together now and then.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from dataclasses import dataclass

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from cqs_lsp.search.indexer import Text, index_files, segments_of
from cqs_lsp.search.segment import Segment, segment_version
from cqs_lsp.search.zones import Zone, zone_of
from cqs_lsp.store.blobs import Store
from cqs_lsp.workspace.cached_facts import BINARY, digest_of, read_source
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.workers import Workers
from cqs_lsp.workspace.workspace import Workspace

FILES_WORTH_WORKERS = 120
MAX_BATCH_FILES = 600
MAX_SMALL_SEGMENTS = 8
MAX_CRASHES = 3
_SMALL_FILES, _SMALL_BLOCKS = 50, 1000
_decoder = msgpack.Decoder(Segment)


@dataclass(eq=False)
class Shelf:
    """A segment as one workspace sees it."""

    segment: Segment
    key: str  # in the cache; empty if it holds unsaved text
    live: NDArray[np.bool_]  # for each file

    @property
    def is_small(self) -> bool:
        return len(self.live) < _SMALL_FILES and len(self.segment.blocks) < _SMALL_BLOCKS


def _manifest_key(roots: Sequence[str]) -> str:
    return digest_of(os.fsencode(repr(list(roots))))


def was_indexed(store: Store, root: str) -> bool:
    return store.get("segments", _manifest_key([root])) is not None


class Catalog:
    def __init__(self, workspace: Workspace, checkpoint: Callable[[], None]) -> None:
        self.workspace = workspace
        self.roots = workspace.roots
        self.shelves: list[Shelf] = []
        self.version = 0  # grows whenever the live blocks change
        self.pending: dict[str, Zone] = {}  # paths that no segment holds as they are now
        self.problem = ""
        self._checkpoint = checkpoint
        self._revision = -1
        self._files: dict[str, File] = {}
        self._holders: dict[str, tuple[Shelf, int]] = {}
        self._workers = Workers()
        self._running: dict[Future[list[bytes]], list[str]] = {}
        self._crashes = 0
        self._manifest = workspace.store.get("segments", _manifest_key(self.roots)) or b""
        version, *keys = self._manifest.decode().split() or [""]
        for key in keys if version == segment_version() else ():
            if blob := workspace.store.get("segment", key):
                self._shelve(_decoder.decode(blob), key)

    def sync(self) -> None:
        """Notes which files came, went or changed."""
        workspace = self.workspace
        if self._revision == workspace.revision:
            return
        for path in (self._files.keys() or self._holders.keys()) - workspace.files.keys():
            self._forget(path)
        for path, file in workspace.files.items():
            self._checkpoint()
            if file.buffer is not None and not workspace.is_listed(path):
                self._forget(path)
            elif self._files.get(path) is not file:
                self._files[path] = file
                self._check(file)
        self._revision = workspace.revision
        self._drop_dead_segments()

    def step(self) -> bool:
        """Indexes some pending files, or tidies. Returns whether there is more to do."""
        self.sync()
        for future in [future for future in self._running if future.done()]:
            self._collect(future, self._running.pop(future))
        if len(self._running) >= 2 * self._workers.count:
            return True
        busy = self.workspace.index.outdated.union(*self._running.values())
        due = sorted(self.pending.keys() - busy, key=lambda path: (self.pending[path], path))
        due = due or ([] if busy else self._untidy())
        unsaved = [path for path in due if not self.is_saved(path)]
        if unsaved:
            self._index_here(unsaved[:1], keep=False)
        elif len(due) >= FILES_WORTH_WORKERS or (due and self._running) or self._crashes:
            self._submit(due)
        elif due:
            self._index_here(due, keep=True)
        if not (due or self._running):
            self._crashes = 0
            self.close()
        return bool(due or self._running)

    @property
    def waits_for_workers(self) -> bool:
        return bool(self._running)

    def text(self, path: str) -> Text:
        workspace = self.workspace
        file = workspace.files[path]
        content, facts = workspace.index.content(file), workspace.index.passing_facts(file)
        return Text(file, workspace.relative(path), content.source, facts, content.skipped)

    def is_saved(self, path: str) -> bool:
        """Only what is on disk may enter the cache."""
        buffer = self.workspace.files[path].buffer
        return buffer is None or buffer == read_source(path).source

    def close(self) -> None:
        self._workers.stop()
        self._running = {}
        keys = [shelf.key for shelf in self.shelves if shelf.key]
        manifest = " ".join([segment_version(), *keys]).encode()
        if manifest != self._manifest:
            self._manifest = manifest
            self.workspace.store.put("segments", _manifest_key(self.roots), manifest)

    def _forget(self, path: str) -> None:
        self._files.pop(path, None)
        self.pending.pop(path, None)
        if holder := self._holders.pop(path, None):
            holder[0].live[holder[1]] = False
            self.version += 1

    def _check(self, file: File) -> None:
        is_held = False
        if file.path in self._holders:
            shelf, number = self._holders[file.path]
            digest = self.workspace.digest(file)
            is_held = shelf.live[number] = shelf.segment.digests[number] == digest
            skipped = shelf.segment.skipped.get(number, BINARY)
            if is_held and file.language is None and skipped != BINARY:
                file.skipped = skipped
        if is_held:
            self.pending.pop(file.path, None)
        else:
            self.pending[file.path] = zone_of(self.workspace.relative(file.path))
        self.version += 1

    def _shelve(self, segment: Segment, key: str) -> None:
        shelf = Shelf(segment, key, np.zeros(len(segment.paths), bool))
        self.shelves.append(shelf)
        for number, path in enumerate(segment.paths):
            if holder := self._holders.get(path):
                holder[0].live[holder[1]] = False
            self._holders[path] = shelf, number

    def _accept(self, segment: Segment, blob: bytes | None) -> None:
        key = digest_of(blob) if blob else ""
        if blob:
            self.workspace.store.put("segment", key, blob)
        self._shelve(segment, key)
        for path, digest in zip(segment.paths, segment.digests, strict=True):
            if file := self._files.get(path):
                if file.digest and file.digest != digest and file.buffer is None:
                    self.workspace.index.outdated.add(path)
                file.digest = file.digest or digest
                self._check(file)
        self._drop_dead_segments()

    def _drop_dead_segments(self) -> None:
        for shelf in [shelf for shelf in self.shelves if not shelf.live.any()]:
            self.shelves.remove(shelf)
            self.version += 1
            for path in shelf.segment.paths:
                if path in self._holders and self._holders[path][0] is shelf:
                    del self._holders[path]

    def _untidy(self) -> list[str]:
        kept = [shelf for shelf in self.shelves if shelf.key]
        small = [shelf for shelf in kept if shelf.is_small]
        wasteful = [s for s in kept if not s.is_small and 2 * s.live.sum() < len(s.live)]
        return [
            shelf.segment.paths[number]
            for shelf in wasteful + (small if len(small) > MAX_SMALL_SEGMENTS else [])
            for number in np.flatnonzero(shelf.live)
        ]

    def _index_here(self, paths: list[str], keep: bool) -> None:
        def texts() -> Iterator[Text]:
            for path in paths:
                self._checkpoint()
                yield self.text(path)

        for segment in segments_of(texts()):
            self._accept(segment, msgpack.encode(segment) if keep else None)

    def _submit(self, due: list[str]) -> None:
        size = min(max(len(self._files) // 30, FILES_WORTH_WORKERS // 2), MAX_BATCH_FILES)
        room = 2 * self._workers.count - len(self._running)
        for first in range(0, len(due), size)[:room]:
            paths = due[first : first + size]
            files = [(path, self.workspace.relative(path)) for path in paths]
            future = self._workers.submit(index_files, self.workspace.store.folder, files)
            self._running[future] = paths

    def _collect(self, future: Future[list[bytes]], paths: list[str]) -> None:
        try:
            blobs = future.result()
        except BrokenExecutor, CancelledError, MemoryError:
            self._crashes += 1
            if self._crashes > MAX_CRASHES * 2 * self._workers.count:
                self.problem = "some files are not searched, because indexing them crashed"
                for path in paths:
                    self.pending.pop(path, None)
            return
        for blob in blobs:
            self._accept(_decoder.decode(blob), blob)
