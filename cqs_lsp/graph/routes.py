"""The likeliest chain from every vertex to some chosen ones."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cqs_lsp.facts.records import DECLARATION
from cqs_lsp.graph.affinity import Affinity
from cqs_lsp.graph.digraph import KINDS, Digraph
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.nodes import RUNNING_KINDS

type Numbers = NDArray[np.int32]
UNREACHED = np.iinfo(np.int32).max
COSTS: dict[LinkKind, int] = {
    "call": 1, "constructor": 1, "property": 1, "fixture": 1, "read": 1, "instance": 1, "part": 1,
    "reference": 2, "registration": 2, "set-up": 2, "override": 3, "name": 3, "write": 4,
    "hook": 5, "computed": 5, "type": 6, "import": 6, "string": 3, "entry": 9,
}  # fmt: skip
"""Roughly, how unlikely it is that an edge is taken when its source runs."""
GUESSES: frozenset[LinkKind] = frozenset({"name", "computed", "hook", "string", "entry"})


class Routes:
    """For each vertex that reaches a goal: at what cost, in how many steps, and by which edge."""

    def __init__(self, network: Network) -> None:
        self._network = network
        size = network.size
        self.cost: Numbers = np.full(size, UNREACHED, np.int32)
        self.depth: Numbers = np.zeros(size, np.int32)  # junctions do not count
        self.edge: Numbers = np.full(size, -1, np.int32)
        self.goal: Numbers = np.full(size, -1, np.int32)
        self.is_guess: NDArray[np.bool_] = np.zeros(size, np.bool_)

    def likeliest(self, vertices: ArrayLike) -> list[int]:
        """Those of the vertices that reach a goal, cheapest first."""
        given = np.asarray(vertices, np.int32)
        reached = given[self.cost[given] != UNREACHED]
        order = np.lexsort((self.is_guess[reached], self.cost[reached]))
        found: list[int] = reached[order].tolist()
        return found

    def step(self, vertex: int) -> tuple[int, LinkKind | None]:
        """The next definition on the way, and the kind of edge to it; -1 and None at a goal."""
        network = self._network
        while (edge := self.edge[vertex]) >= 0:
            vertex = int(network.heads[edge])
            if vertex < network.first_junction:
                return vertex, KINDS[network.kinds[edge]]
        return -1, None

    def chain(self, vertex: int) -> Iterator[tuple[int, LinkKind | None]]:
        """Each definition on the way, with the kind of edge that leaves it."""
        while vertex >= 0:
            following, kind = self.step(vertex)
            yield vertex, kind
            vertex = following


class Network:
    """The edges, sorted by their heads so that a search can go backwards from goals."""

    def __init__(self, graph: Digraph) -> None:
        self.graph = graph
        self.size, self.first_junction = graph.size, graph.first_junction
        tails, heads = np.frombuffer(graph.tails, np.int32), np.frombuffer(graph.heads, np.int32)
        order = np.lexsort((tails, heads))
        self.tails, self.heads = tails[order], heads[order]
        self.kinds = np.frombuffer(graph.kinds, np.int8)[order]
        self.is_test = np.zeros(graph.first_junction, np.bool_)
        self.is_product_function = np.zeros(graph.first_junction, np.bool_)
        for file in graph.files:
            base, definitions = graph.bases[file.unit], file.unit.definitions
            self.is_test[[base + index for index in file.tests]] = True
            for index in () if file.is_test_file else file.parents:
                kind, flags = definitions[index].kind, definitions[index].flags
                self.is_product_function[base + index] = (
                    kind in RUNNING_KINDS and not flags & DECLARATION
                )
        self.is_product_function &= ~self.is_test
        self.tests: Numbers = np.flatnonzero(self.is_test).astype(np.int32)
        self.affinity = Affinity(graph.codebase, map(graph.symbol, self.tests.tolist()))
        self.entries = self.kinds == KINDS.index("entry")
        self._starts = np.searchsorted(self.heads, np.arange(self.size + 1)).astype(np.int32)
        self._costs = np.array([COSTS[kind] for kind in KINDS], np.int32)[self.kinds]
        self._is_guess = np.array([kind in GUESSES for kind in KINDS])[self.kinds]

    def towards(self, goals: Iterable[int], avoided: NDArray[np.bool_] | None = None) -> Routes:
        """Dijkstra's algorithm, taking all the vertices of one cost at once."""
        routes = Routes(self)
        cost = routes.cost
        first = np.fromiter(goals, np.int32)
        cost[first], routes.goal[first] = 0, first
        waiting: dict[int, list[Numbers]] = {0: [first]}
        while waiting:
            level = min(waiting)
            vertices = np.unique(np.concatenate(waiting.pop(level)))
            edges = self._edges_into(vertices[cost[vertices] == level])
            edges = edges if avoided is None else edges[~avoided[edges]]
            edges = edges[level + self._costs[edges] < cost[self.tails[edges]]]
            edges = edges[np.lexsort((self._is_guess[edges], self._costs[edges]))]
            tails, best = np.unique(self.tails[edges], return_index=True)
            edges = edges[best]
            heads, costs = self.heads[edges], level + self._costs[edges]
            cost[tails], routes.edge[tails] = costs, edges
            routes.depth[tails] = routes.depth[heads] + (tails < self.first_junction)
            routes.goal[tails] = routes.goal[heads]
            routes.is_guess[tails] = routes.is_guess[heads] | self._is_guess[edges]
            for reached in np.unique(costs).tolist():
                waiting.setdefault(reached, []).append(tails[costs == reached])
        return routes

    def reaching(
        self,
        goals: ArrayLike,
        avoided: NDArray[np.bool_] | None = None,
        until: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.bool_]:
        """For each vertex, whether it has a way to a goal. Gives up once one in `until` has."""
        reached, fresh = np.zeros(self.size, np.bool_), np.asarray(goals, np.int32)
        while len(fresh):
            reached[fresh] = True
            if until is not None and until[fresh].any():
                break
            edges = self._edges_into(fresh)
            tails = self.tails[edges if avoided is None else edges[~avoided[edges]]]
            fresh = np.unique(tails[~reached[tails]])
        return reached

    def reachable_from(self, starts: Numbers) -> NDArray[np.bool_]:
        reached = np.zeros(self.size, np.bool_)
        reached[starts] = True
        tails, heads = self.tails, self.heads
        while (taken := reached[tails]).any():
            reached[heads[taken]] = True
            left = ~reached[heads]
            tails, heads = tails[left], heads[left]
        return reached

    @cached_property
    def is_tested(self) -> NDArray[np.bool_]:
        return self.reachable_from(self.tests)

    def _edges_into(self, vertices: Numbers) -> Numbers:
        starts = self._starts[vertices]
        counts = self._starts[vertices + 1] - starts
        before = np.cumsum(counts) - counts
        edges: Numbers = np.repeat(starts - before, counts) + np.arange(
            counts.sum(), dtype=np.int32
        )
        return edges
