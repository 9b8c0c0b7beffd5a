"""All that can reach some changed nodes."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from cqs_lsp.graph.routes import Network
from cqs_lsp.resolve.units import Symbol


class Reach:
    """Lists hold vertices, likeliest first."""

    def __init__(
        self, network: Network, changed: Collection[Symbol], orphans: Collection[Symbol] = ()
    ) -> None:
        """`orphans` used something that is gone: they are one step from the change."""
        self.network = network
        self.changed = list(dict.fromkeys(map(network.graph.vertex, changed)))
        self._orphans = [v for v in map(network.graph.vertex, orphans) if v not in self.changed]
        self._routes = network.towards([*self.changed, *self._orphans])
        self._chains: dict[int, list[int]] = {}

    @cached_property
    def tests(self) -> list[int]:
        return self._routes.likeliest(self.network.tests)

    def callers(self, depth: int | None) -> list[int]:
        """All but tests."""
        is_caller = ~self.network.is_test
        is_caller[self.changed] = False
        if depth is not None:
            steps = self._routes.depth + np.isin(self._routes.goal, self._orphans)
            is_caller &= steps[: len(is_caller)] <= depth
        return self._routes.likeliest(np.flatnonzero(is_caller))

    @cached_property
    def untested(self) -> list[int]:
        """The functions among the changed and affected that no test reaches."""
        network = self.network
        is_untested = network.is_product_function & ~network.is_tested[: network.first_junction]
        return self._routes.likeliest(np.flatnonzero(is_untested))

    def chain(self, vertex: int) -> list[int]:
        """From the vertex itself to a changed node or an orphan."""
        steps, chains = [], self._chains
        while vertex >= 0 and vertex not in chains:
            steps.append(vertex)
            vertex = self._routes.step(vertex)[0]
        chain = chains.get(vertex, [])
        for step in reversed(steps):
            chain = chains[step] = [step, *chain]
        return chain

    def is_guess(self, vertex: int) -> bool:
        return bool(self._routes.is_guess[vertex])
