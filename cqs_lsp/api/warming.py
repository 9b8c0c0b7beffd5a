"""Loads facts and class lineages while nobody asks, so that a first question is a look-up."""

import gc
import sys
from collections.abc import Iterator
from time import monotonic

from cqs_lsp.api.analysis import Analysis, Service
from cqs_lsp.facts.records import Facts
from cqs_lsp.resolve.resolver import Resolver

MAX_NAME_BYTES = 4_000_000  # of all summaries: twice Django's, and about 300 MB once loaded
QUIET_SECONDS = 5  # after an edit, since the next one would undo the work
STEP_SECONDS = 0.002


class Warming(Service):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._resolver = analysis.resolver
        self._work = self._warm(self._resolver)
        self._starts = 0.0

    def step(self) -> float | None:
        if self._resolver is not self.analysis.resolver:
            self._resolver = self.analysis.resolver
            self._work, self._starts = self._warm(self._resolver), monotonic() + QUIET_SECONDS
        if not self.analysis.is_served or monotonic() < self._starts:
            return None
        deadline = monotonic() + STEP_SECONDS
        return next((0 for _ in self._work if monotonic() > deadline), None)

    @staticmethod
    def _warm(resolver: Resolver) -> Iterator[None]:
        gc.collect()  # earlier resolvers
        workspace = resolver.workspace
        sizes = {p: len(file.summary.words) for p, file in workspace.files.items() if file.summary}
        if sum(sizes.values()) > MAX_NAME_BYTES:
            return
        for path in sizes:
            file = workspace.files.get(path)
            if file and file.facts is None and (facts := workspace.index.facts(file)):
                _share_names(facts)
            yield
        for unit in filter(None, map(resolver.unit, sizes)):
            yield
            for symbol in unit.deriving:
                resolver.hierarchy.lineage(symbol)


def _share_names(facts: Facts) -> None:
    facts.names[:] = map(sys.intern, facts.names)
    for definition in facts.definitions:
        definition.name = sys.intern(definition.name)
