"""Works out which sheets must be made again after files have changed."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.graph.offers import KEY_BITS, surroundings
from cqs_lsp.graph.sheets import Sheet
from cqs_lsp.languages.registry import load
from cqs_lsp.workspace.workspace import Workspace


class Update:
    """Takes sheets to one revision, in waves: the files that changed, then those that looked up
    what these now offer differently, and so on. No sheet is made twice.

    Until it is done, its sheets are of two revisions, and no start for another update.
    """

    def __init__(
        self, old: Mapping[str, Sheet], workspace: Workspace, checkpoint: Callable[[], None]
    ) -> None:
        self.revision = workspace.revision
        self.sheets = dict(old)
        self.made: set[str] = set()
        self.wave: set[str] = set()
        self._arrived: dict[str, Sheet] = {}
        files = {path: file for path, file in workspace.files.items() if file.language}
        self._files = files
        self._gone = old.keys() - files.keys()
        for path, file in files.items():
            checkpoint()
            assert file.language is not None
            sheet, language = old.get(path), load(file.language.name)
            if (
                sheet is None
                or sheet.digest != file.digest
                or not (
                    file.skipped
                    or sheet.surroundings
                    == surroundings(language, path, sheet.specifiers, workspace.project)
                )
            ):
                self.wave.add(path)
        if not self.wave:
            self._next_wave()

    def effort(self, path: str) -> int:
        """Of making a sheet. About 50,000 take a second."""
        summary = self._files[path].summary
        return len(summary.words) if summary else 0

    def accept(self, path: str, sheet: Sheet) -> None:
        self._arrived[path] = sheet
        self.made.add(path)
        self.wave.remove(path)
        if not self.wave:
            self._next_wave()

    def _next_wave(self) -> None:
        replaced = [self.sheets.pop(p) for p in (*self._gone, *self._arrived) if p in self.sheets]
        changed = np.setxor1d(_offers(replaced), _offers(self._arrived.values()))
        if len(changed):
            # Many files may offer one thing, such as a namespace.
            others = _offers(self.sheets.values())
            changed = np.setdiff1d(changed, others[_is_among(others, changed)])
        self.sheets |= self._arrived
        self._gone, self._arrived = set(), {}
        paths = list(self.sheets.keys() - self.made)
        if len(changed) and paths:
            asks = [self.sheets[path].asks for path in paths]
            is_asked = _is_among(np.frombuffer(b"".join(asks), np.uint32), changed >> KEY_BITS)
            ends = np.cumsum([len(keys) // 4 for keys in asks])
            askers = ends.searchsorted(np.flatnonzero(is_asked), side="right")
            self.wave = {paths[asker] for asker in set(askers.tolist())}


def _offers(sheets: Iterable[Sheet]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join(sheet.offers for sheet in sheets), np.uint64)


def _is_among(many: NDArray[np.unsignedinteger], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """`np.isin` would sort the many."""
    if not len(ordered):
        return np.zeros(len(many), np.bool_)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(many), mode="clip") == many
    return found
