"""Spawned, low-priority worker processes that die with their parent."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from types import ModuleType
from typing import Any

MAX_WORKERS = 8


class Workers:
    """Starts at the first `submit`, and again after a crash or `stop`.

    The futures that were open when a worker crashed raise `BrokenExecutor`.
    """

    def __init__(self, most: int = MAX_WORKERS, niceness: int = 10) -> None:
        self.count = min(os.process_cpu_count() or 1, most)
        self.can_start = True  # false once the system has refused us processes or semaphores
        self._niceness = niceness
        self._executor: Executor | None = None

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        try:
            return self._submit(function, *arguments)
        except OSError:
            self.can_start = False
            raise

    def _submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._executor is None:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # Or a worker would import, say, a `signal.py` from the repository that we run in.
            os.environ["PYTHONSAFEPATH"] = "1"
            spawn = get_context("spawn")  # a fork of a threaded server hangs
            self._executor = ProcessPoolExecutor(self.count, spawn, _start, (self._niceness,))
        # A worker starts here, and would first run the script that uses us as a library.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            return self._executor.submit(function, *arguments)
        except BrokenExecutor:
            self.stop()
            return self._submit(function, *arguments)
        finally:
            sys.modules["__main__"] = script

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor = None


def _start(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what an interrupt means
    os.dup2(2, 1)  # stdout may be a protocol's channel
    if hasattr(os, "nice"):
        os.nice(niceness)
    gc.set_threshold(100_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(1)
