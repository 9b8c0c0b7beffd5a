"""Runs all analysis on one thread: questions and changes in order, background work between."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import Cancelled, Interrupted, NotYet, Superseded, UserError

QUIET_SECONDS = 0.03  # after a job, before background work: the next often follows at once
IDLE_SECONDS = 0.5
TURN_SECONDS = 0.01  # how long a job runs before it lets waiting ones in
FIRST_JOBS = 10  # those that an editor sends as it starts
MAX_NESTED_JOBS = 4
_STACK_BYTES = 256 << 20  # inference recurses as deep as the code that it reads
log = logging.getLogger(__name__)


class Job(NamedTuple):
    run: Callable[[Analysis], Any]
    future: Future[Any] | None  # None for a change, which has no answer
    asked: float = inf


class Scheduler:
    """A long job lets waiting ones run at its checkpoints, and starts over if they change files."""

    def __init__(self, analysis: Analysis, on_progress: Callable[[], None]) -> None:
        self._analysis = analysis
        self._on_progress = on_progress
        self._waiting: deque[Job] = deque()
        self._parked: list[Job] = []  # until background work is done
        self._running: list[Job] = []
        self._turn_ends = 0.0
        self._wake = threading.Event()
        self._is_stopping = False
        self._next_refresh = self._last_job = 0.0
        self._jobs = 0
        analysis.on_checkpoint = self._checkpoint
        usual = threading.stack_size(_STACK_BYTES)
        self._thread = threading.Thread(target=self._serve, name="analysis", daemon=True)
        self._thread.start()
        threading.stack_size(usual)

    def ask[T](self, question: Callable[[Analysis], T]) -> Future[T]:
        """Cancelling the future stops the work at its next checkpoint."""
        if self._is_stopping:
            raise UserError("it has been closed")
        future: Future[T] = Future()
        self._waiting.append(Job(question, future, monotonic()))
        self._wake.set()
        return future

    def tell(self, change: Callable[[Analysis], None]) -> None:
        self._waiting.append(Job(change, None))
        self._wake.set()

    def stop(self, patience: float | None = 2) -> None:
        self._is_stopping = True
        self._wake.set()
        self._thread.join(patience)

    def _serve(self) -> None:
        pause = IDLE_SECONDS
        while not self._is_stopping:
            if self._waiting:
                self._run(self._waiting.popleft())
                self._after_job()
                pause = QUIET_SECONDS
            elif self._wake.wait(pause):
                self._wake.clear()
            else:
                pause = self._work_in_background()
        for job in (*self._waiting, *self._parked):
            if job.future:
                job.future.cancel()
        self._analysis.close()

    def _after_job(self) -> None:
        if self._analysis.is_served:
            self._analysis.shed()
        self._jobs, self._last_job, self._next_refresh = self._jobs + 1, monotonic(), 0
        disk = self._analysis.workspace.disk
        if self._jobs % FIRST_JOBS == 0 and disk.wants_watcher:  # there may be no pause
            disk.watch()

    def _run(self, job: Job) -> None:
        if job.future and job.future.cancelled():
            return
        self._running.append(job)
        self._turn_ends = monotonic() + TURN_SECONDS
        try:
            if job.future is None:
                job.run(self._analysis)
            else:
                result = self._analysis.answer(job.run, job.asked)
                with suppress(InvalidStateError):  # cancelled meanwhile
                    job.future.set_result(result)
        except Superseded:
            self._waiting.appendleft(job)
        except NotYet:
            self._parked.append(job)
        except Cancelled:
            if job.future:
                job.future.cancel()
        except Exception as error:
            if job.future is None:
                log.exception("a change could not be applied")
            else:
                with suppress(InvalidStateError):
                    job.future.set_exception(error)
        finally:
            self._running.pop()

    def _checkpoint(self, others_may_run: bool) -> None:
        future = self._running[-1].future if self._running else None
        if self._is_stopping or (future and future.cancelled()):
            raise Cancelled
        if monotonic() < self._turn_ends:
            return
        self._on_progress()
        if others_may_run and len(self._running) < MAX_NESTED_JOBS:
            while self._waiting:
                self._run(self._waiting.popleft())
        self._turn_ends = monotonic() + TURN_SECONDS

    def _work_in_background(self) -> float:
        analysis, disk = self._analysis, self._analysis.workspace.disk
        self._turn_ends = monotonic() + TURN_SECONDS
        try:
            # Starting a watcher takes as long as several looks at every file.
            is_settled = self._jobs >= FIRST_JOBS or monotonic() > self._last_job + IDLE_SECONDS
            if is_settled and monotonic() >= self._next_refresh:
                if disk.unconfirmed:
                    disk.distrust_watcher()
                analysis.refresh()
                if disk.wants_watcher:
                    disk.watch()
                    analysis.refresh()
                # Unwatched, looking costs too much to do unasked.
                self._next_refresh = monotonic() + (IDLE_SECONDS if disk.is_watched else 30)
            pause = analysis.step()
        except Interrupted:
            return 0
        except Exception as error:
            log.exception("background work failed")
            for job in self._parked:
                if job.future:
                    with suppress(InvalidStateError):
                        job.future.set_exception(error)
            self._parked = []
            return 10 * IDLE_SECONDS
        self._on_progress()
        if pause is None:
            self._waiting += self._parked
            self._parked = []
        return IDLE_SECONDS if pause is None else min(pause, IDLE_SECONDS)
