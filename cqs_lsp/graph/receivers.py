"""Rules out tests that reach a method only by dispatch, and never make an object that has it."""

from collections.abc import Sequence

import numpy as np

from cqs_lsp.graph.digraph import Flags
from cqs_lsp.graph.routes import Network, distinct
from cqs_lsp.graph.sheets import KINDS

_DISPATCHED = [KINDS.index(kind) for kind in ("override", "name", "string", "computed")]


class Receivers:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._is_made_unseen = network.graph.flags("made unseen")
        members, instances = network.graph.marked("needs")
        self._needs = np.full(network.size, -1, np.int64)  # a member -> its type's junction
        self._needs[members] = np.where(self._is_made_unseen[instances], -1, instances)
        self._dispatches = np.isin(network.kinds, _DISPATCHED) & (self._needs[network.heads] >= 0)

    def could_run(self, goals: Sequence[int]) -> Flags | None:
        """For each vertex, whether it passes this test; None if all do."""
        network = self.network
        plainly = network.reaching(goals, self._dispatches)
        junctions = distinct(self._needs[network.heads[self._dispatches & plainly[network.heads]]])
        making = network.reaching(junctions, until=self._is_made_unseen)
        return None if (making & self._is_made_unseen).any() else plainly | making
