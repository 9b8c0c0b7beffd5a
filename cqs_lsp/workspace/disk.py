"""The files on disk under every root, remembered between runs and watched within one."""

import marshal
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from math import inf
from time import monotonic

from cqs_lsp.store.blobs import Store
from cqs_lsp.workspace.cached_facts import digest_of
from cqs_lsp.workspace.listing import UNSURE, Listing
from cqs_lsp.workspace.walk import ALWAYS_IGNORED, SECRETS
from cqs_lsp.workspace.watcher import Watcher


class Disk:
    def __init__(
        self, roots: Sequence[str], include: Sequence[str], exclude: Sequence[str], store: Store
    ) -> None:
        self.listings = [Listing(root, include, exclude) for root in roots]
        self.digests: dict[str, str] = {}  # of files that have not changed since they were read
        self._rules = include, exclude, ALWAYS_IGNORED, SECRETS, sys.version
        self._store = store
        self._watcher: Watcher | None = None
        self._unwatchable: frozenset[str] | None = None
        self._unreported: set[str] = set()
        self._must_sweep = True
        self._looked = -inf
        # watchfiles can drop an event that arrives while it hands over others, so after a
        # burst of them a full look is due.
        self.unconfirmed = False
        self._saved: dict[str, bytes] = {}
        for listing in self.listings:
            if saved := store.get("listing", self._key(listing)):
                listing.files, listing.folders, listing.rules, digests = marshal.loads(saved)
                self.digests |= digests
                self._unreported |= listing.files.keys()
                self._saved[listing.root] = saved

    @property
    def is_remembered(self) -> bool:
        return len(self._saved) == len(self.listings)

    def __contains__(self, path: str) -> bool:
        return any(path in listing.files for listing in self.listings)

    def changes(self, checkpoint: Callable[[], None], asked: float = inf) -> set[str]:
        """The files that came, went or may have changed from the last call to the time `asked`."""
        if asked < self._looked and not self._must_sweep:
            return set()
        self._looked = monotonic()
        suspects = self._watcher.changes() if self._watcher else None
        if suspects is None and self._watcher:
            if self._watcher.has_answered:  # it lost one event, and the next may well last
                self._unwatchable = None
            self._stop_watching()
        sweep, self._must_sweep = self._must_sweep or suspects is None, True
        for listing in self.listings:
            changed = listing.scan(None if sweep else suspects, checkpoint)
            self._unreported |= changed
            for path in changed:
                self.digests.pop(path, None)
        if (sweep or suspects) and self._watcher and not self._watches_all(suspects or set()):
            self._stop_watching()
        self._must_sweep = False
        self.unconfirmed = bool(suspects) or (self.unconfirmed and not sweep)
        changed, self._unreported = self._unreported, set()
        return changed

    def forget(self) -> None:
        self._must_sweep = True
        self.digests.clear()
        for listing in self.listings:
            listing.folders = dict.fromkeys(listing.folders, UNSURE)

    def distrust_watcher(self) -> None:
        self._must_sweep = True

    @property
    def wants_watcher(self) -> bool:
        return self._watcher is None and self._unwatchable != self._folders()

    @property
    def is_watched(self) -> bool:
        return self._watcher is not None

    def watch(self) -> None:
        folders = self._folders()
        self._watcher = Watcher.start(folders)
        self._unwatchable = folders  # whatever stops this watcher would stop the next
        self._must_sweep = True

    def save(self, digests: Mapping[str, str]) -> None:
        """`digests` are of the files as the last `changes` saw them."""
        for listing in self.listings:
            known = {
                p: digests[p] for p, s in listing.files.items() if s != UNSURE and p in digests
            }
            saved = marshal.dumps((listing.files, listing.folders, listing.rules, known), 2)
            if saved != self._saved.get(listing.root) and not any(listing.gaps()):
                self._store.put("listing", self._key(listing), saved)
                self._saved[listing.root] = saved

    def close(self) -> None:
        self._stop_watching()

    def _watches_all(self, suspects: set[str]) -> bool:
        assert self._watcher is not None
        # A watched folder that is named in an event may have been replaced, watch and all.
        if suspects.isdisjoint(self._watcher.folders) and self._folders() <= self._watcher.folders:
            return True
        self._unwatchable = None
        return False

    def _folders(self) -> frozenset[str]:
        return frozenset().union(*(listing.folders for listing in self.listings))

    def _stop_watching(self) -> None:
        if self._watcher is not None:
            self._watcher.close()
            self._watcher = None

    def _key(self, listing: Listing) -> str:
        return digest_of(os.fsencode(repr((listing.root, self._rules))))
