"""Rules out tests that reach a method only by dispatch, and never make an object that has it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.facts.records import STATIC
from cqs_lsp.graph.digraph import KINDS
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.routes import Network

_DISPATCHED = [KINDS.index(kind) for kind in ("override", "name", "string", "computed")]


class Receivers:
    def __init__(self, network: Network, hooks: Hooks) -> None:
        self.network = network
        graph, codebase = network.graph, network.graph.codebase
        self._needs = np.full(network.size, -1, np.int32)  # a member -> its type's junction
        self._is_made_unseen = np.zeros(network.size, np.bool_)  # on import, or by a framework
        self._is_made_unseen[list(graph.bases.values())] = True
        for type_, junction in graph.instances.items():
            codebase.checkpoint()
            is_registered = hooks.registrars(type_) or any(
                map(hooks.registrars, codebase.members(type_))
            )
            lineage = codebase.resolver.hierarchy.lineage(type_)
            has_outside_base = lineage.others or any(
                base.symbol.unit.is_prelude and base.symbol.name != type_.unit.language.root_type
                for base in lineage.ancestors
            )
            if is_registered or has_outside_base or type_.definition.kind != "class":
                self._is_made_unseen[junction] = True
            else:
                members = (m for m in codebase.members(type_) if not m.definition.flags & STATIC)
                self._needs[[graph.vertex(member) for member in members]] = junction
        self._dispatches = np.isin(network.kinds, _DISPATCHED) & (self._needs[network.heads] >= 0)

    def could_run(self, goals: Sequence[int]) -> NDArray[np.bool_] | None:
        """For each vertex, whether it passes this test; None if all do."""
        network = self.network
        plainly = network.reaching(goals, self._dispatches)
        junctions = np.unique(self._needs[network.heads[self._dispatches & plainly[network.heads]]])
        making = network.reaching(junctions, until=self._is_made_unseen)
        return None if (making & self._is_made_unseen).any() else plainly | making
