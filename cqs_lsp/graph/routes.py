"""The likeliest chain from every vertex to some chosen ones."""

from collections.abc import Iterable, Iterator, Mapping
from math import log

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cqs_lsp.graph.affinity import TEST_BITS
from cqs_lsp.graph.digraph import Digraph, Numbers, spread
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.sheets import KINDS

UNREACHED = np.iinfo(np.int32).max
COSTS: dict[LinkKind, int] = {
    "call": 1, "constructor": 1, "property": 1, "fixture": 1, "read": 1, "instance": 1, "part": 1,
    "reference": 2, "registration": 2, "set-up": 2, "override": 3, "name": 3, "write": 4,
    "hook": 5, "computed": 5, "type": 6, "import": 6, "string": 3, "entry": 9,
    "junction": 0,
}  # fmt: skip
"""Roughly, how unlikely it is that an edge is taken when its source runs."""
GUESSES: frozenset[LinkKind] = frozenset({"name", "computed", "hook", "string", "entry"})
_RANKS = 2 * max(COSTS.values()) + 2


class Routes:
    """For each vertex that reaches a goal: at what cost, in how many steps, and by which edge."""

    def __init__(self, network: Network) -> None:
        self._network = network
        size = network.size
        self.cost: Numbers = np.full(size, UNREACHED, np.int64)
        self.depth: Numbers = np.zeros(size, np.int64)  # junctions do not count
        self.edge: Numbers = np.full(size, -1, np.int64)
        self.goal: Numbers = np.full(size, -1, np.int64)
        self.is_guess: NDArray[np.bool_] = np.zeros(size, np.bool_)

    def likeliest(self, vertices: ArrayLike, most: int | None = None) -> list[int]:
        """Those of the vertices that reach a goal, cheapest first."""
        given = np.asarray(vertices, np.int64)
        reached = given[self.cost[given] != UNREACHED]
        ranks: Numbers = self.cost[reached] * 2
        ranks += self.is_guess[reached]
        found: list[int] = reached[_order(ranks)[:most]].tolist()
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
        ends: Numbers = graph.heads * self.size
        ends += graph.tails
        ends *= len(KINDS)
        ends += graph.kinds
        ends.sort()
        ends = ends[_is_first(ends // len(KINDS))]  # the plainest between two vertices
        self.kinds = (ends % len(KINDS)).astype(np.int8)
        ends //= len(KINDS)
        self.tails: Numbers = ends % self.size
        self.heads: Numbers = ends // self.size
        self.is_test = graph.flags("test")[: self.first_junction]
        self.is_product_function = graph.flags("product function")[: self.first_junction]
        self.tests: Numbers = np.flatnonzero(self.is_test)
        self.is_tested = spread(graph.flags("test"), self.tails, self.heads)
        self._words = _words_of_tests(graph)
        pairs = graph.marked("heir")
        self._ancestors, self._heirs = pairs[:, _order(pairs[0])]
        self.entries = self.kinds == KINDS.index("entry")
        self._starts = np.searchsorted(self.heads, np.arange(self.size + 1))
        self._costs = np.array([COSTS[kind] for kind in KINDS], np.int64)[self.kinds]
        self._is_guess = np.array([kind in GUESSES for kind in KINDS])[self.kinds]
        self._ranks = (2 * self._costs + self._is_guess).astype(np.int8)

    def towards(self, goals: Iterable[int], avoided: NDArray[np.bool_] | None = None) -> Routes:
        """Dijkstra's algorithm, taking all the vertices of one cost at once."""
        routes = Routes(self)
        cost = routes.cost
        first = np.fromiter(goals, np.int64)
        cost[first], routes.goal[first] = 0, first
        waiting: dict[int, list[Numbers]] = {0: [first]}
        while waiting:
            level = min(waiting)
            vertices = distinct(np.concatenate(waiting.pop(level)))
            edges = self._edges_into(vertices[cost[vertices] == level])
            edges = edges if avoided is None else edges[~avoided[edges]]
            edges = edges[level + self._costs[edges] < cost[self.tails[edges]]]
            # Each tail takes its cheapest edge, and of those a certain one.
            ranks: Numbers = self.tails[edges] * _RANKS
            ranks += self._ranks[edges]
            edges = edges[_order(ranks)]
            edges = edges[_is_first(self.tails[edges])]
            tails = self.tails[edges]
            heads, costs = self.heads[edges], level + self._costs[edges]
            cost[tails], routes.edge[tails] = costs, edges
            routes.depth[tails] = routes.depth[heads] + (tails < self.first_junction)
            routes.goal[tails] = routes.goal[heads]
            routes.is_guess[tails] = routes.is_guess[heads] | self._is_guess[edges]
            for reached in distinct(costs).tolist():
                waiting.setdefault(reached, []).append(tails[costs == reached])
        return routes

    def reaching(
        self,
        goals: ArrayLike,
        avoided: NDArray[np.bool_] | None = None,
        until: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.bool_]:
        """For each vertex, whether it has a way to a goal. Gives up once one in `until` has."""
        reached, fresh = np.zeros(self.size, np.bool_), np.asarray(goals, np.int64)
        while len(fresh):
            reached[fresh] = True
            if until is not None and until[fresh].any():
                break
            edges = self._edges_into(fresh)
            tails = self.tails[edges if avoided is None else edges[~avoided[edges]]]
            fresh = distinct(tails[~reached[tails]])
        return reached

    def heirs(self, type_: int) -> list[int]:
        """The classes among the tests that derive from a type."""
        first, end = self._ancestors.searchsorted([type_, type_ + 1])
        found: list[int] = self._heirs[first:end].tolist()
        return found

    def affinities(self, weights: Mapping[int, float]) -> NDArray[np.float64]:
        """For each test: the weights of its words, the rarer the more."""
        scores = np.zeros(len(self.tests))
        for word, weight in sorted(weights.items()):
            first = word << TEST_BITS
            start, end = self._words.searchsorted(np.array([first, first + len(scores)], np.uint64))
            if start < end:
                scores[self._words[start:end] - first] += weight * log(len(scores) / (end - start))
        return scores

    def _edges_into(self, vertices: Numbers) -> Numbers:
        starts = self._starts[vertices]
        counts = self._starts[vertices + 1] - starts
        before = np.cumsum(counts) - counts
        edges: Numbers = np.repeat(starts - before, counts) + np.arange(counts.sum())
        return edges


def distinct(numbers: Numbers) -> Numbers:
    """In order. `np.unique` hashes them, which takes ten times as long."""
    ordered = np.sort(numbers)
    return ordered[_is_first(ordered)]


def _order(keys: Numbers) -> Numbers:
    """A stable `np.argsort`, by way of the vectorised `np.sort`."""
    count = max(len(keys), 1)
    places: Numbers = np.arange(len(keys))
    places += keys * count
    places.sort()
    return places % count


def _is_first(ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    is_first = np.ones(len(ordered), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first


def _words_of_tests(graph: Digraph) -> NDArray[np.uint64]:
    """In order, with the tests numbered across all files."""
    counts = [len(drawing.marks.get("test", b"")) // 4 for drawing in graph.drawings]
    earlier = np.cumsum([0, *counts], dtype=np.uint64)[:-1]
    words = [drawing.words for drawing in graph.drawings]
    shifts = np.repeat(earlier, np.array([len(one) // 8 for one in words], np.int64))
    return np.sort(np.frombuffer(b"".join(words), np.uint64) + shifts)
