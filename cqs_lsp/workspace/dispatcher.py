"""Hands files to workers in batches, and finds out which of them crashes one."""

from collections.abc import Container, Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from itertools import islice
from pathlib import Path
from time import monotonic

from cqs_lsp.workspace.cached_facts import Indexed, index_batch
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.workers import Workers

BATCH_FILES = 24
_URGENT_FILES = 3  # a batch of the few that a question waits for
_PATIENCE_SECONDS = 0.3
_WAIT_SECONDS = 0.02


class Dispatcher:
    def __init__(self, cache_folder: Path, pending: Container[File]) -> None:
        self.workers = Workers()
        self.queued: dict[File, None] = {}  # the pending files on disk that no worker has
        self.suspects: list[File] = []  # they were with a process when it crashed
        self.running: dict[Future[list[Indexed]], list[File]] = {}
        self._cache_folder = cache_folder
        self._pending = pending
        self._last_sign = 0.0
        self._urgent: set[File] = set()

    @property
    def is_starved(self) -> bool:
        """As low-priority workers are on a busy machine."""
        return not self.suspects and monotonic() > self._last_sign + _PATIENCE_SECONDS

    def put_first(self, files: list[File]) -> None:
        self.queued = {file: None for file in files if file in self.queued} | self.queued
        self._urgent = set(files) if len(files) < 10 * BATCH_FILES else set()
        self._last_sign = monotonic()

    def drive(self, wait: bool) -> Iterator[tuple[File, Indexed | None]]:
        """Each pending file that is done; None if it crashed a worker. Hands out more."""
        if wait and self.running:
            futures.wait(self.running, _WAIT_SECONDS, futures.FIRST_COMPLETED)
        for future in [future for future in self.running if future.done()]:
            results = self._results(future, self.running.pop(future))
            yield from ((file, indexed) for file, indexed in results if file in self._pending)
        self.suspects = [file for file in self.suspects if file in self._pending]
        if self.suspects:  # one at a time, to learn which of them it is
            if not self.running:
                self._submit(self.suspects[:1])
            return
        while self.queued and self.workers.can_start and len(self.running) < 3 * self.workers.count:
            is_urgent = next(iter(self.queued)) in self._urgent
            self._submit(list(islice(self.queued, _URGENT_FILES if is_urgent else BATCH_FILES)))

    def _submit(self, batch: list[File]) -> None:
        for file in batch:
            self.queued.pop(file, None)
        jobs = [(file.path, file.language.name) for file in batch if file.language]
        with suppress(OSError):  # `can_start` is then false, and the caller does the work
            self.running[self.workers.submit(index_batch, self._cache_folder, jobs)] = batch

    def _results(
        self, future: Future[list[Indexed]], batch: list[File]
    ) -> list[tuple[File, Indexed | None]]:
        self._last_sign = monotonic()
        try:
            return list(zip(batch, future.result(), strict=True))
        except BrokenExecutor, CancelledError, MemoryError:
            if batch == self.suspects[:1]:
                return [(batch[0], None)]
            self.suspects += batch
            return []
