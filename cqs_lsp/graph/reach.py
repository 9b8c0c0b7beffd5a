"""All that can reach some changed nodes."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from cqs_lsp.graph.affinity import weighted_words
from cqs_lsp.graph.digraph import Numbers
from cqs_lsp.graph.receivers import Receivers
from cqs_lsp.graph.routes import UNREACHED, Routes
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol

NEAR_CALLERS = 12
WEIGHT_A_STEP = 0.6


class Reach:
    """Lists hold vertices, likeliest first."""

    def __init__(
        self,
        receivers: Receivers,
        resolver: Resolver,
        changed: Collection[Symbol],
        orphans: Collection[Symbol] = (),
        is_exhaustive: bool = False,
    ) -> None:
        """`orphans` used something that is gone: they are one step from the change."""
        self.network = network = receivers.network
        self._resolver = resolver
        self.changed = list(dict.fromkeys(map(network.graph.vertex, changed)))
        self._orphans = sorted({*map(network.graph.vertex, orphans)} - {*self.changed})
        self._chains: dict[Routes, dict[int, list[int]]] = {}
        goals = [*self.changed, *self._orphans]
        self._routes = self._test_routes = routes = network.towards(goals, network.entries)
        entries = np.flatnonzero(network.entries)
        entries = entries[routes.cost[network.heads[entries]] != UNREACHED]
        is_missed = routes.cost[network.tails[entries]] == UNREACHED
        if (is_missed | (routes.depth[network.heads[entries]] == 0)).any():
            self._routes = network.towards(goals)
            if is_exhaustive or not routes.likeliest(network.tests):
                self._test_routes = self._routes
        self._is_listed = self._test_routes.cost[network.tests] != UNREACHED
        if not is_exhaustive and (could_run := receivers.could_run(goals)) is not None:
            if (likely := self._is_listed & could_run[network.tests]).any():
                self._is_listed = likely

    def symbol(self, vertex: int) -> Symbol:
        return self.network.graph.symbol(vertex, self._resolver)

    @cached_property
    def tests(self) -> list[int]:
        """A short chain counts, and so does sharing words with the change and its callers."""
        network, routes = self.network, self._test_routes
        costs = routes.cost[network.tests]
        reached = np.flatnonzero(self._is_listed)
        near = routes.likeliest(np.flatnonzero(~network.is_test), NEAR_CALLERS)
        weights = {self.symbol(v): WEIGHT_A_STEP ** int(routes.depth[v]) for v in near}
        affinities = network.affinities(weighted_words(weights))
        scores = (1 + affinities[reached]) / (costs[reached] + 0.01)
        ranked: list[int] = network.tests[reached][np.argsort(-scores, kind="stable")].tolist()
        return ranked

    @property
    def unlikely_tests(self) -> int:
        """How many more have a chain, but lack the table's key or the object that it needs."""
        return int((self._routes.cost[self.network.tests] != UNREACHED).sum()) - len(self.tests)

    def callers(self, depth: int | None) -> list[int]:
        """All but tests."""
        return self._routes.likeliest(self._callers(depth))

    def count_callers(self, depth: int | None) -> int:
        return len(self._callers(depth))

    def _callers(self, depth: int | None) -> Numbers:
        is_caller = ~self.network.is_test
        is_caller &= self._routes.cost[: len(is_caller)] != UNREACHED
        is_caller[self.changed] = False
        if depth is not None:
            steps = self._routes.depth + np.isin(self._routes.goal, self._orphans)
            is_caller &= steps[: len(is_caller)] <= depth
        return np.flatnonzero(is_caller)

    @cached_property
    def untested(self) -> list[int]:
        """The functions among the changed and affected that no test reaches."""
        network = self.network
        is_untested = network.is_product_function & ~network.is_tested[: network.first_junction]
        return self._routes.likeliest(np.flatnonzero(is_untested))

    def chain(self, vertex: int) -> list[int]:
        """From the vertex itself to a changed node or an orphan."""
        routes = self._routes_of(vertex)
        steps, known = [], self._chains.setdefault(routes, {-1: []})  # chains share their ends
        while vertex not in known:
            steps.append(vertex)
            vertex = routes.step(vertex)[0]
        chain = known[vertex]
        for step in reversed(steps):
            chain = known[step] = [step, *chain]
        return chain

    @property
    def are_all_tests_guesses(self) -> bool:
        return bool(self._test_routes.is_guess[self.network.tests[self._is_listed]].all())

    def is_guess(self, vertex: int) -> bool:
        return bool(self._routes_of(vertex).is_guess[vertex])

    def _routes_of(self, vertex: int) -> Routes:
        return self._test_routes if self.network.is_test[vertex] else self._routes
