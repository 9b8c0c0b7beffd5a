"""Knows which files mention or define a name, and extracts the ones that a question needs first."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from time import monotonic

from cqs_lsp.facts.keys import summarise
from cqs_lsp.facts.records import Facts, Summary, use_count
from cqs_lsp.workspace.cached_facts import (
    Content,
    FactsCache,
    Indexed,
    Risky,
    digest_of,
    guarded,
    read_source,
)
from cqs_lsp.workspace.dispatcher import Dispatcher
from cqs_lsp.workspace.files import Buffer, File
from cqs_lsp.workspace.scanner import WORD, Scanner

FILES_WORTH_WORKERS = 150
_BYTES_WORTH_WORKERS = 400_000  # they take as long to start as this takes to index
_MANY_FILES = 5000
_STEP_SECONDS = 0.005
_NO_SUMMARY = Summary("\n", "")


class Outdated(Exception):
    """A file has changed under a question, which must start over."""


class Index:
    def __init__(self, cache: FactsCache, checkpoint: Callable[[], None]) -> None:
        self.hits = self.misses = 0
        self.loaded_uses = 0  # in the facts that were asked for and are still in memory
        self._loaded: dict[File, int] = {}  # earliest first
        self.buffers: dict[str, Buffer] = {}
        self.outdated: set[str] = set()  # paths found to differ from their `File`
        self._cache = cache
        self._checkpoint = checkpoint
        self._families: dict[str, dict[File, None]] = {}  # indexed files, as ordered sets
        self._definers: dict[str, dict[str, list[File]]] = {}  # family -> key -> files, when asked
        self._pending: dict[File, None] = {}
        self._dispatcher = Dispatcher(cache.store.folder, self._pending)
        self._scanner = Scanner(checkpoint)
        self._scanned: set[tuple[str, str]] = set()  # family and word that no pending file holds

    @property
    def pending(self) -> int:
        return len(self._pending)

    @property
    def indexed(self) -> int:
        return sum(map(len, self._families.values()))

    @property
    def is_huge(self) -> bool:
        """Then nothing more is loaded or built until it is asked for."""
        return self.indexed > _MANY_FILES

    def add(self, files: Sequence[File]) -> None:
        known = [(f, f.language.name) for f in files if f.language and f.digest]
        summaries = self._cache.summaries([(f.digest, language) for f, language in known])
        for (file, _), summary in zip(known, summaries, strict=True):
            if summary is not None:
                self._accept(file, Indexed(file.digest, summary, summary.skipped, cached=True))
        for file in files:
            if file.language and file.summary is None:
                self._pending[file] = None
                if file.buffer is None:
                    self._dispatcher.queued[file] = None
        self._scanned.clear()

    def remove(self, file: File) -> None:
        self.loaded_uses -= self._loaded.pop(file, 0)
        self._pending.pop(file, None)
        self._dispatcher.queued.pop(file, None)
        if file.language and file.summary:
            del self._families[file.language.family][file]
            if (definers := self._definers.get(file.language.family)) is not None:
                for key in file.summary.keys.split("\n"):
                    definers[key].remove(file)
                    if not definers[key]:
                        del definers[key]

    # Questions

    def mentioning(self, family: str, name: str) -> list[File]:
        self._index_holding(family, name)
        line = f"\n{name}\n"
        files = self._families.get(family, ())
        return [file for file in files if line in file.summary.words]  # type: ignore[union-attr]

    def defining(self, family: str, key: str, name: str, any_one: bool = False) -> list[File]:
        """The files that hold a key, by path. `name` is a word that each such file must spell."""
        definers = self._definers_of(family)
        if not (any_one and key in definers):
            self._index_holding(family, name)
        return sorted(definers.get(key, ()), key=lambda file: file.path)

    def holding(self, key: str) -> list[File]:
        """Of the files indexed so far, in any family, by path."""
        found = (self._definers_of(family).get(key, ()) for family in self._families)
        return sorted(chain.from_iterable(found), key=lambda file: file.path)

    def key_lines(self, family: str) -> str:
        """Each key of the files indexed so far, between line ends."""
        return "\n{}\n".format("\n".join(self._definers_of(family)))

    def all_keys(self) -> Iterable[tuple[str, str]]:
        """Every family and key."""
        self.complete()
        return [(family, key) for family in self._families for key in self._definers_of(family)]

    def passing_facts(self, file: File) -> Facts | None:
        """Without keeping them in memory: search passes over many files that nobody navigates."""
        kept = file.facts
        facts = self._facts(file)
        file.facts = kept if file.buffer is None else facts
        return facts

    def facts(self, file: File) -> Facts | None:
        facts = self._facts(file)
        if facts and file.buffer is None and file not in self._loaded:
            self._loaded[file] = use_count(facts)
            self.loaded_uses += self._loaded[file]
        return facts

    def _facts(self, file: File) -> Facts | None:
        if file.facts is None and file.language and not file.skipped:
            if file.summary is None:
                self._index_here(file)
            if file.facts is None and not file.skipped:
                file.facts = self._cache.facts(file.digest, file.language.name)
            if file.facts is None and not file.skipped:
                self._index_here(file, refill=True)
        return file.facts

    def content(self, file: File) -> Content:
        content = read_source(file.path) if file.buffer is None else Content(file.buffer)
        digest = digest_of(content.source)
        if file.digest and file.digest != digest:
            self.outdated.add(file.path)
        file.digest = file.digest or digest
        return content

    # Indexing

    def complete(self) -> None:
        self._index_now(list(self._pending))

    def step(self) -> None:
        """A few milliseconds of background work."""
        crew = self._dispatcher
        is_busy = len(crew.queued) >= FILES_WORTH_WORKERS or crew.running or crew.suspects
        if is_busy and crew.workers.can_start:
            self._drive_workers()
        else:
            deadline = monotonic() + _STEP_SECONDS
            while self._pending and monotonic() < deadline:
                file = next(iter(self._pending))
                self._index_here(file)
                file.facts = None if file.buffer is None else file.facts
        self._cache.flush()
        if not self._pending:
            self._dispatcher.workers.stop()

    @property
    def waits_for_workers(self) -> bool:
        return bool(self._dispatcher.running)

    def prepare(self) -> None:
        """Builds now what the first questions would otherwise wait for."""
        for family in self._families:
            self._definers_of(family)

    def unload(self, kept_uses: int) -> list[File]:
        """Lets go of the facts that were loaded first, and returns their files."""
        unloaded = []
        for file in list(self._loaded):
            if self.loaded_uses <= kept_uses:
                break
            self.loaded_uses -= self._loaded.pop(file)
            if file.buffer is None:
                file.facts = None
                unloaded.append(file)
        return unloaded

    def close(self) -> None:
        self._dispatcher.workers.stop()
        self._cache.flush()

    def _index_holding(self, family: str, name: str) -> None:
        if not self._pending or (family, name) in self._scanned:
            return
        files = [f for f in self._pending if f.language and f.language.family == family]
        if not name.startswith("<") and (word := WORD.search(name)):  # "<...>" is never spelled
            files = self._scanner.spelling(word[0], files)
        self._index_now(files)
        self._scanned.add((family, name))

    def _index_now(self, files: list[File]) -> None:
        """Workers take these from the front, and this thread from the back.

        It leaves a great many to them alone, unless they starve; a few, it does by itself.
        """
        dispatcher, is_bulk = self._dispatcher, len(files) >= FILES_WORTH_WORKERS
        is_shared = is_bulk or (len(files) > 8 and _size(files) > _BYTES_WORTH_WORKERS)
        if is_shared:
            dispatcher.put_first(files)
        left = deque(files)
        while left:
            self._checkpoint()
            if left[0] not in self._pending:
                left.popleft()
                continue
            if is_shared and dispatcher.workers.can_start and left[0].buffer is None:
                self._drive_workers(wait=(waits := is_bulk and not dispatcher.is_starved))
                if waits:
                    continue
                left.rotate()
            if (file := left.popleft()) in dispatcher.suspects:
                self._await_worker(file)
            if file in self._pending:
                self._index_here(file)
                file.facts = None if is_bulk and file.buffer is None else file.facts
        self._cache.flush()

    def _await_worker(self, file: File) -> None:
        while file in self._pending and self._dispatcher.workers.can_start:
            self._drive_workers(wait=True)
            self._checkpoint()

    def _index_here(self, file: File, refill: bool = False) -> None:
        assert file.language is not None
        content = self.content(file)
        if file.buffer is not None:
            indexed, file.facts = self._index_buffer(file, content.source)
        else:
            is_forced = refill or not self._dispatcher.workers.can_start
            try:
                indexed, file.facts = self._cache.index(
                    file.path, file.language.name, content, is_forced
                )
            except Risky:
                self._dispatcher.suspects.append(file)
                self._await_worker(file)
                return
        if file.summary is None:
            self._accept(file, indexed)

    def _index_buffer(self, file: File, source: bytes) -> tuple[Indexed, Facts | None]:
        """Unsaved and ignored text stays out of the cache."""
        from cqs_lsp.extract.incremental import IncrementalExtractor
        from cqs_lsp.languages.registry import load

        assert file.language is not None
        buffer = self.buffers.get(file.path)  # it may have closed since the last refresh
        extractor = (buffer and buffer.extractor) or IncrementalExtractor(load(file.language.name))
        if buffer:
            buffer.extractor = extractor
        facts = guarded(lambda: extractor.extract(source), file.path)
        if isinstance(facts, str):
            return Indexed(file.digest, None, facts), None
        return Indexed(file.digest, summarise(facts)), facts

    def _drive_workers(self, wait: bool = False) -> None:
        for file, indexed in self._dispatcher.drive(wait):
            if indexed is None:
                assert file.language is not None
                self.content(file)  # for its digest
                self._cache.mark_risky(file.digest, file.language.name)
                indexed = Indexed(file.digest, None, "it crashed a worker")
            elif file.digest and file.digest != indexed.digest:
                self.outdated.add(file.path)
            self._accept(file, indexed)

    def _accept(self, file: File, indexed: Indexed) -> None:
        assert file.language is not None
        file.digest, file.skipped, file.words = indexed.digest, indexed.skipped, None
        file.summary = indexed.summary or _NO_SUMMARY
        if file.buffer is None:
            self.hits += indexed.cached
            self.misses += not indexed.cached
        self._pending.pop(file, None)
        self._dispatcher.queued.pop(file, None)
        self._families.setdefault(file.language.family, {})[file] = None
        if (definers := self._definers.get(file.language.family)) is not None:
            _enter(definers, file)

    def _definers_of(self, family: str) -> dict[str, list[File]]:
        if family not in self._definers:
            definers = self._definers[family] = {}
            for file in self._families.get(family, ()):
                _enter(definers, file)
        return self._definers[family]


def _size(files: list[File]) -> int:
    with suppress(OSError):
        return sum(os.path.getsize(file.path) for file in files if file.buffer is None)
    return 0


def _enter(definers: dict[str, list[File]], file: File) -> None:
    assert file.summary is not None
    for key in file.summary.keys.split("\n"):
        definers.setdefault(key, []).append(file)
