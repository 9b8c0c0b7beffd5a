"""Which files a root holds, and which of them changed since the last look."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from cqs_lsp.text.paths import basename, is_within, parent
from cqs_lsp.workspace.walk import Walk

MAX_FILES = 200_000
_IGNORE_FILES = (".gitignore", ".ignore")
_ENTRIES_PER_CHECKPOINT = 2000
_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000
_STAMPED = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")
UNSURE = 0
"""The stamp of something changed so lately that another change could leave its times the same."""


def stamp_of(status: os.stat_result) -> int:
    tick = _CLOCK_TICK_NS if status.st_mtime_ns % 1_000_000_000 else _COARSE_CLOCK_TICK_NS
    if abs(time.time_ns() - status.st_ctime_ns) < tick:
        return UNSURE
    return hash(_STAMPED(status))


class Listing:
    def __init__(self, root: str, include: Sequence[str], exclude: Sequence[str]) -> None:
        self.root = root
        self.files: dict[str, int] = {}  # path -> stamp
        self.folders: dict[str, int] = {}
        self.rules: dict[str, int | None] = {}  # ignore files that are not among `files`
        self.truncated = False
        self.walk = Walk(root, include, exclude)

    def scan(self, suspects: Iterable[str] | None, checkpoint: Callable[[], None]) -> set[str]:
        """Looks at some paths again, or at all. Returns the files that came, went or changed."""
        files, folders = self.files, self.folders
        if suspects is None:
            changed, stale = set(_restamped(files)), set(_restamped(folders))
        else:
            suspects = set(suspects)
            changed = suspects & files.keys()
            stale = {parent(p) for p in suspects - changed} | suspects
            stale &= folders.keys()
        rules = {path: _stamp(path) for path in self.walk.outer_rules()}
        if rules != self.rules or UNSURE in rules.values() or not folders:
            stale = {self.root, *folders}
        if stale or any(map(_is_ignore_file, changed)):
            changed |= self._relist(stale | self._ruled_by(changed), checkpoint)
        self.rules = rules
        for path in changed & files.keys():
            if (stamp := _stamp(path, stat.S_ISREG)) is None:
                del files[path]
            else:
                files[path] = stamp
        return changed

    def gaps(self) -> Iterator[tuple[str, str]]:
        """The paths that may belong among the files but do not, and why."""
        if self.truncated:
            yield self.root, f"it holds more than {MAX_FILES:,} entries; the rest are left out"
        for path in filter(os.path.lexists, self.walk.undecided):
            yield path, "its name is not UTF-8, so it is unclear whether it is ignored"

    def _ruled_by(self, changed: Iterable[str]) -> set[str]:
        ruling = [parent(path) for path in changed if _is_ignore_file(path)]
        return {f for f in self.folders if any(is_within(f, top) for top in ruling)}

    def _relist(self, stale: set[str], checkpoint: Callable[[], None]) -> set[str]:
        files, folders = self._walk(stale, checkpoint)
        if not (ruled := self._ruled_by(files.keys() - self.files.keys())) <= stale:
            stale |= ruled
            files, folders = self._walk(stale, checkpoint)
        gone: set[str] = set()
        for folder in sorted(self.folders):  # parents come first
            above = parent(folder)
            if above in gone or (folder not in folders and (above in stale or folder == self.root)):
                gone.add(folder)
                del self.folders[folder]
        emptied = stale | gone
        removed = {p for p in self.files if p not in files and parent(p) in emptied}
        for path in removed:
            del self.files[path]
        self.folders |= {f: s for f, s in folders.items() if f in stale or f not in self.folders}
        added = {path: stamp for path, stamp in files.items() if path not in self.files}
        self.files |= added
        return removed | added.keys()

    def _walk(
        self, stale: set[str], checkpoint: Callable[[], None]
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Lists the stale folders and any new ones, from the root so that every rule applies."""
        leading = set()
        for folder in stale:
            while folder not in leading and is_within(folder, self.root):
                leading.add(folder)
                folder = parent(folder)
        settled = self.folders.keys() - leading
        files: dict[str, int] = {}
        folders: dict[str, int] = {}
        worktrees = []
        self.truncated = False
        for count, (path, included) in enumerate(self.walk.entries(settled)):
            if count % _ENTRIES_PER_CHECKPOINT == 0:
                checkpoint()
            if count > MAX_FILES:
                self.truncated = True
                break
            try:
                status = os.lstat(path)
            except OSError:
                continue
            if stat.S_ISDIR(status.st_mode):
                if not included:
                    folders[path] = stamp_of(status)
            elif path.endswith("/.git"):
                worktrees += [parent(path)] if _is_worktree(path) else []
            elif stat.S_ISREG(status.st_mode):
                files[path] = stamp_of(status)
                while included and (path := parent(path)) not in folders and path:
                    folders[path] = _stamp(path) or UNSURE
        for worktree in set(worktrees) - {self.root}:
            files = {p: s for p, s in files.items() if not is_within(p, worktree)}
            folders = {p: s for p, s in folders.items() if not is_within(p, worktree)}
        return files, folders


def _restamped(stamps: dict[str, int]) -> Iterator[str]:
    """A stamp that was sure once needs no look at the clock again."""
    for path, old in stamps.items():
        try:
            if old == UNSURE or hash(_STAMPED(os.lstat(path))) != old:
                yield path
        except OSError:
            yield path


def _stamp(path: str, is_right_kind: Callable[[int], bool] = bool) -> int | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return stamp_of(status) if is_right_kind(status.st_mode) else None


def _is_ignore_file(path: str) -> bool:
    return basename(path) in _IGNORE_FILES


def _is_worktree(git_file: str) -> bool:
    """Another checkout of this repository, as opposed to a submodule."""
    try:
        return b"/worktrees/" in Path(git_file).read_bytes()
    except OSError:
        return False
