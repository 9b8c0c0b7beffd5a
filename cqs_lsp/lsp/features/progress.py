"""Reports indexing and other long work with `$/progress`."""

import asyncio
from itertools import count
from time import monotonic

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.lsp.server import Server

REPORT_SECONDS = 0.2


class ProgressReporter:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._latest: tuple[str, int, int] | None = None
        self._next_look = 0.0
        self._task: asyncio.Task[None] | None = None
        self._tokens = (f"cqs-{number}" for number in count())

    def observe(self, analysis: Analysis) -> None:
        if self._latest is not None or monotonic() >= self._next_look:
            self._next_look = monotonic() + REPORT_SECONDS
            was_idle, self._latest = self._latest is None, analysis.progress()
            if self._latest is not None and was_idle:
                self._server.soon(self._start)

    def _start(self) -> None:
        is_free = self._task is None or self._task.done()
        if is_free and self._server.supports("window.work_done_progress"):
            self._task = asyncio.ensure_future(self._report())

    async def _report(self) -> None:
        progress = self._server.work_done_progress
        while first := self._latest:
            token = next(self._tokens)
            try:
                await progress.create_async(token)
            except JsonRpcException:
                return
            progress.begin(token, types.WorkDoneProgressBegin(title=first[0], percentage=0))
            while (latest := self._latest) and latest[0] == first[0]:
                _, done, total = latest
                report = types.WorkDoneProgressReport(
                    message=f"{done}/{total}", percentage=min(100, 100 * done // max(total, 1))
                )
                progress.report(token, report)
                await asyncio.sleep(REPORT_SECONDS)
            progress.end(token, types.WorkDoneProgressEnd())
            progress.tokens.pop(token, None)


def register(server: Server) -> None:
    server.listeners.append(ProgressReporter(server).observe)
