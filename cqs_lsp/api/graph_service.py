"""Keeps the project's graph: from the cache at first, then up to date whenever it is needed.

This module loads in every server, so it imports nothing of the graph before the work starts.
"""

from time import monotonic
from typing import TYPE_CHECKING, Any

from cqs_lsp.api.analysis import Analysis, Service
from cqs_lsp.api.commands import arguments_of
from cqs_lsp.extract.version import code_version, extractor_version
from cqs_lsp.workspace.cached_facts import digest_of

if TYPE_CHECKING:
    from cqs_lsp.graph.atlas import Atlas
    from cqs_lsp.graph.receivers import Receivers

UNASKED_DELAY_SECONDS = 30  # before a first build; the editor and other servers are starting too


class GraphService(Service):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._atlas: Atlas | None = None
        self._starts = monotonic() + UNASKED_DELAY_SECONDS
        self._is_stored: bool | None = None

    @property
    def is_affordable(self) -> bool:
        """Whether to make the graph before anyone has asked for it."""
        index = self.analysis.workspace.index
        return index.indexed > 0 and not index.is_huge

    def current(self) -> Receivers:
        atlas = self._open()
        while (receivers := atlas.advance(is_awaited=True)) is None:
            self.analysis.checkpoint()
        return receivers

    def step(self) -> float | None:
        """Never asks for another step, since nobody who waits for the index is waiting for this."""
        analysis, atlas = self.analysis, self._atlas
        if atlas and not atlas.is_unfinished:
            atlas.save()
        elif analysis.is_served and self.is_affordable:
            if self._is_stored is None:
                self._is_stored = analysis.workspace.store.has("sheets", self._key())
            others = (service for service in analysis.services.values() if service is not self)
            is_quiet = monotonic() > self._starts and not any(s.progress() for s in others)
            if (self._is_stored or is_quiet) and self._open().advance(is_awaited=False):
                arguments_of("cqs.impact")  # importing it takes longer than answering it
        return None

    def status(self) -> dict[str, Any]:
        return {"linked": self._atlas.drawn if self._atlas else 0}

    def progress(self) -> tuple[str, int, int] | None:
        counts = self._atlas and self._atlas.progress()
        return ("Linking", *counts) if counts else None

    def close(self) -> None:
        if self._atlas is not None:
            self._atlas.close()

    def _open(self) -> Atlas:
        from cqs_lsp.graph.atlas import Atlas

        if self._atlas is None or self._atlas.key != self._key():
            self.close()
            self._atlas = Atlas(self.analysis.workspace, self._key(), self.analysis.checkpoint)
        return self._atlas

    def _key(self) -> str:
        versions = extractor_version(), code_version("resolve", "graph")
        return digest_of(repr((versions, self.analysis.workspace.roots)).encode())
