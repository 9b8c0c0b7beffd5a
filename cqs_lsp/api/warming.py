"""Loads facts and class lineages while nobody asks, so that a first question is a look-up."""

import gc
import sys
from collections.abc import Iterator
from time import monotonic

from cqs_lsp.api.analysis import Analysis, Service, collect_garbage
from cqs_lsp.facts.records import Facts
from cqs_lsp.resolve.resolver import MOST_USES, Resolver

MAX_WARMED_USES = MOST_USES * 9 // 10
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
        collect_garbage()  # earlier resolvers
        workspace = resolver.workspace
        paths = [path for path, file in workspace.files.items() if file.summary]
        for path in {workspace.files[path].language: path for path in paths}.values():
            if unit := resolver.unit(path):
                resolver.preludes(unit)
                yield
        for path in () if workspace.index.is_huge else paths:
            if resolver.loaded_uses > MAX_WARMED_USES:
                return
            file = workspace.files.get(path)
            if file and file.facts is None and (facts := workspace.index.facts(file)):
                _share_names(facts)
            resolver.unit(path)
            yield
        for unit in filter(None, list(resolver.units.values())):
            yield
            for symbol in unit.deriving:
                resolver.hierarchy.lineage(symbol)
        gc.freeze()  # or each full collection would stall a question to look through all this


def _share_names(facts: Facts) -> None:
    facts.names[:] = map(sys.intern, facts.names)
    for definition in facts.definitions:
        definition.name = sys.intern(definition.name)
