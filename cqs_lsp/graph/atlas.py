"""The sheets of all files, and the graph that they make."""

import logging
import os
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from msgspec import msgpack

from cqs_lsp.graph.digraph import Digraph
from cqs_lsp.graph.receivers import Receivers
from cqs_lsp.graph.routes import Network
from cqs_lsp.graph.sheets import Sheet
from cqs_lsp.graph.updates import Update
from cqs_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from cqs_lsp.graph.crew import Crew
    from cqs_lsp.graph.drawer import Drawer

EFFORT_WORTH_WORKERS = 100_000
log = logging.getLogger(__name__)


class Atlas:
    def __init__(self, workspace: Workspace, key: str, checkpoint: Callable[[], None]) -> None:
        self.key = key
        self.drawn = 0  # sheets that this process had to make
        self._workspace = workspace
        self._checkpoint = checkpoint
        stored = workspace.store.get("sheets", key)
        by_path = msgpack.decode(stored, type=dict[bytes, Sheet]) if stored else {}
        self._sheets = {os.fsdecode(path): sheet for path, sheet in by_path.items()}
        self._revision = -1  # of the sheets
        self._receivers: Receivers | None = None
        self._update: Update | None = None
        self._drawer: Drawer | None = None
        self._crew: Crew | None = None
        self._may_use_workers = True
        self._is_of_disk = self._is_due = False

    @property
    def is_unfinished(self) -> bool:
        return self._receivers is None or self._update is not None

    def progress(self) -> tuple[int, int] | None:
        if self._update is None or self._crew is None:
            return None
        return len(self._update.made), len(self._update.made) + len(self._update.wave)

    def advance(self, is_awaited: bool) -> Receivers | None:
        """Does a little, and returns the graph once that is of the files as they are now.

        Workers finish an update though files change meanwhile, and the next goes on from there.
        """
        workspace = self._workspace
        if self._update and not self._crew and self._update.revision != workspace.revision:
            self._end_update()
        if self._update is None and self._revision != workspace.revision:
            self._start_update()
        if self._update and self._update.wave:
            self._draw(self._update, is_awaited)
        if self._update and not self._update.wave:
            self._commit(self._update)
        if self._revision != workspace.revision:
            return None
        self._receivers = self._receivers or self._join()
        return self._receivers

    def save(self) -> None:
        if self._is_due:
            by_path = {os.fsencode(path): sheet for path, sheet in self._sheets.items()}
            self._workspace.store.put("sheets", self.key, msgpack.encode(by_path))
            self._is_due = False

    def close(self) -> None:
        self._end_update()
        self.save()

    def _start_update(self) -> None:
        workspace = self._workspace
        workspace.index.complete()
        update = Update(self._sheets, workspace, self._checkpoint)
        # At a checkpoint, another question may have started one, or even finished it.
        if self._update is None and self._revision != update.revision:
            self._update, self._is_of_disk = update, not workspace.has_unsaved_text()

    def _draw(self, update: Update, is_awaited: bool) -> None:
        from cqs_lsp.graph.crew import Crew
        from cqs_lsp.graph.drawer import Drawer

        if self._crew is None and self._may_use_workers:
            is_long = sum(map(update.effort, update.wave)) >= EFFORT_WORTH_WORKERS
            if is_long or not is_awaited:
                self._crew, self._drawer = Crew(update, self._workspace), None
        if self._crew is not None:
            try:
                self._crew.drive(is_awaited)
            except Exception as error:  # if the fault is ours, it shows again in this process
                log.info("linking in workers failed: %r", error)
                self._may_use_workers = False
                self._end_update()
        elif is_awaited:
            self._drawer = self._drawer or Drawer(self._workspace)
            path = min(update.wave)
            update.accept(path, self._drawer.sheet(path))

    def _commit(self, update: Update) -> None:
        old, new = self._sheets, update.sheets
        is_same_files = old.keys() == new.keys()
        if not is_same_files or any(old[p].drawing != new[p].drawing for p in update.made):
            self._receivers = None
        if update.made or not is_same_files:
            self._is_due = self._is_of_disk  # unsaved and ignored text stays out of the cache
        self._sheets, self._revision = new, update.revision
        self.drawn += len(update.made)
        self._end_update()

    def _end_update(self) -> None:
        if self._crew is not None:
            self._crew.stop()
        self._update = self._drawer = self._crew = None

    def _join(self) -> Receivers:
        drawings = {path: sheet.drawing for path, sheet in self._sheets.items()}
        return Receivers(Network(Digraph(drawings, cache(self._workspace.index.key_lines))))
