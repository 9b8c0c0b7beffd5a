"""Keeps an analysis running on some folders, for callers that are not an editor."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.scheduler import Scheduler
from cqs_lsp.text.lines import Encoding
from cqs_lsp.text.paths import canonical


class Host:
    def __init__(
        self,
        folders: Sequence[str | os.PathLike[str]],
        encoding: Encoding,
        *,
        is_lasting: bool,
        settings: Mapping[str, Any] | None = None,
        on_progress: Callable[[Analysis], None] = lambda _: None,
    ) -> None:
        """A lasting host leaves to the background what a brief one must do before it answers."""
        for folder in folders:
            if not os.path.isdir(folder):
                raise UserError(f"{folder} is not a folder")
        self.roots = list(map(canonical, folders))
        analysis = Analysis(encoding)
        analysis.is_served = is_lasting
        self._scheduler = Scheduler(analysis, lambda: on_progress(analysis))
        self._scheduler.tell(lambda _: analysis.workspace.configure(self.roots, settings or {}))

    def submit[T](self, question: Callable[[Analysis], T]) -> Future[T]:
        return self._scheduler.ask(question)

    def ask[T](self, question: Callable[[Analysis], T]) -> T:
        future = self.submit(question)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C, nobody waits for it

    def run(self, command: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return self.ask(lambda analysis: run_command(analysis, command, dict(arguments)))

    def close(self) -> None:
        self._scheduler.stop(patience=None)
