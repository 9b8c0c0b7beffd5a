"""Records the files and queries that the user touches, in the default session."""

import logging
from time import monotonic

from cqs_lsp.api.analysis import Analysis, Service
from cqs_lsp.notes.sessions import Session, SessionError, SessionFile, newest_first

DEFAULT_SESSION = "default"
MAX_TEXT_LENGTH = 10_000
SAVE_SECONDS = 2
log = logging.getLogger(__name__)


class Activity(Service):
    """Saves between requests, so that typing never waits for the disk."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self.is_kept = True
        self._files: list[str] = []
        self._queries: list[str] = []
        self._next_save = monotonic() + SAVE_SECONDS

    def touched(self, path: str) -> None:
        self._files = newest_first([path], self._files)

    def searched(self, query: str) -> None:
        self._queries = _with_queries([query[:MAX_TEXT_LENGTH]], self._queries)

    def step(self) -> None:
        if monotonic() >= self._next_save:
            self.save()

    def close(self) -> None:
        self.save()

    def save(self) -> None:
        workspace = self.analysis.workspace
        files = [workspace.relative(path) for path in self._files if workspace.is_listed(path)]
        queries, self._files, self._queries = self._queries, [], []

        def record(session: Session) -> None:
            session.files = newest_first(files, session.files)
            session.queries = _with_queries(queries, session.queries)

        if self.is_kept and workspace.roots and (files or queries):
            self._next_save = monotonic() + SAVE_SECONDS
            try:
                SessionFile(workspace.roots[0], DEFAULT_SESSION).change(record)
            except (SessionError, OSError, UnicodeError) as error:
                log.info("recent activity was not saved: %s", error)


def _with_queries(latest: list[str], earlier: list[str]) -> list[str]:
    """A picker searches at each keystroke; only the query that it ends on is worth keeping."""
    is_typed_on = bool(latest and earlier) and latest[-1].startswith(earlier[0])
    return newest_first(latest, earlier[is_typed_on:])
