"""Makes sheets in worker processes, for the files as they were at one moment."""

import gc
import pickle
from concurrent import futures
from concurrent.futures import Future
from functools import lru_cache
from pathlib import Path

from cqs_lsp.graph.drawer import Drawer
from cqs_lsp.graph.sheets import Sheet
from cqs_lsp.graph.updates import Update
from cqs_lsp.store.blobs import Store
from cqs_lsp.workspace.workers import Workers
from cqs_lsp.workspace.workspace import Workspace

MOST_WORKERS = 4  # each loads much of what the others do
_BATCH_EFFORT = 60_000
_WAIT_SECONDS = 0.02


class Crew:
    def __init__(self, update: Update, workspace: Workspace) -> None:
        self._update = update
        self._folder = workspace.store.folder
        self._snapshot = pickle.dumps(workspace.snapshot())
        self._workers = Workers(most=MOST_WORKERS)
        self._running: dict[Future[list[Sheet]], list[str]] = {}

    def drive(self, is_awaited: bool) -> None:
        """Takes in what is done and hands out more: to one worker, unless someone waits.

        Raises whatever stopped a worker.
        """
        if is_awaited and self._running:
            futures.wait(self._running, _WAIT_SECONDS, futures.FIRST_COMPLETED)
        done = [future for future in self._running if future.done()]
        for future in done:
            for path, sheet in zip(self._running.pop(future), future.result(), strict=True):
                self._update.accept(path, sheet)
        room = (2 * self._workers.count if is_awaited else 1) - len(self._running)
        # Neighbours use the same files, so they go together.
        waiting = sorted(self._update.wave.difference(*self._running.values())) if room > 0 else []
        while waiting and room > 0:
            batch, size = [], 0
            while waiting and size < _BATCH_EFFORT // (2 if is_awaited else 1):
                batch.append(waiting.pop())
                size += self._update.effort(batch[-1])
            self._running[self._workers.submit(_draw, self._folder, self._snapshot, batch)] = batch
            room -= 1

    def stop(self) -> None:
        self._workers.stop()


def _draw(folder: Path, snapshot: bytes, paths: list[str]) -> list[Sheet]:
    return list(map(_drawer(folder, snapshot).sheet, paths))


@lru_cache(1)
def _drawer(folder: Path, snapshot: bytes) -> Drawer:
    gc.disable()  # what a drawer does not free at once lives as long as it does
    return Drawer(Workspace.of_snapshot(Store(folder), pickle.loads(snapshot)))
