"""Tells which paths may have changed, so that a request need not look at every file."""

import logging
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from time import monotonic

from cqs_lsp.text.paths import canonical

_MARKER_WAIT_SECONDS = 0.25
log = logging.getLogger(__name__)


class Watcher:
    """Watches each listed folder by itself, so none is spent on ignored ones."""

    def __init__(self, folders: Iterable[str]) -> None:
        from watchfiles._rust_notify import RustNotify

        self.folders = frozenset(folders)
        self._scratch = tempfile.TemporaryDirectory(prefix="cqs-lsp-")
        self._markers = canonical(self._scratch.name)
        self._count = 0
        self.has_answered = False
        self._notify = RustNotify([self._markers, *self.folders], False, False, 0, False, False)

    @classmethod
    def start(cls, folders: Iterable[str]) -> Watcher | None:
        try:
            return cls(folders)
        except (OSError, RuntimeError, ValueError) as error:
            log.info("no file watcher, so each request checks the disk: %s", error)
            return None

    def changes(self) -> set[str] | None:
        """Every path touched before this call, or None if the watcher cannot be sure of that.

        Events arrive in order, so once a marker file of ours shows up, all earlier ones have.
        """
        self._count += 1
        marker = Path(self._markers, str(self._count))
        touched: set[str] = set()
        deadline = monotonic() + _MARKER_WAIT_SECONDS
        try:
            marker.mkdir()
            marker.rmdir()
            while marker.as_posix() not in touched:
                if monotonic() > deadline:
                    return None
                events = self._notify.watch(0, 0, 10, None)
                if isinstance(events, set):
                    touched.update(path.replace(os.sep, "/") for _, path in events)
        except OSError, RuntimeError:
            return None
        self.has_answered = True
        return {path for path in touched if not path.startswith(self._markers)}

    def close(self) -> None:
        self._notify.close()
        self._scratch.cleanup()
