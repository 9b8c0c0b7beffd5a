"""Joins the drawings of all files into numbered vertices and the edges between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.graph.computed import ComputedName
from cqs_lsp.graph.sheets import KINDS, Drawing, Mark, Pattern, named_junction, pattern_junction
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol

type Numbers = NDArray[np.int64]  # NumPy would widen any narrower index at each use
type Flags = NDArray[np.bool_]
_WIDTHS: dict[Mark, int] = {"needs": 2, "heir": 2, "registry": 2, "fills": 2, "entry": 3}


class Digraph:
    """The nodes come first, file by file, and then the junctions that any of them can reach."""

    def __init__(self, drawings: Mapping[str, Drawing], names: Callable[[str], str]) -> None:
        """`names` gives all that a family defines, between line ends."""
        self.paths = sorted(drawings)
        self.drawings = [drawings[path] for path in self.paths]
        self._starts = [0, *accumulate(len(drawing.nodes) // 4 for drawing in self.drawings)]
        self.first_junction = self._starts[-1]
        patterns = {pattern for drawing in self.drawings for pattern in drawing.patterns}
        self._parts = [*self.drawings, _fitting(patterns, names)]
        self._number_vertices()
        self.tails, self.heads = self._gather([part.edges for part in self._parts], 2)
        self.kinds = np.frombuffer(b"".join(part.kinds for part in self._parts), np.uint8)
        self._add_entries()
        self._add_registered()
        self._prune()

    def vertex(self, node: Symbol) -> int:
        file = bisect_left(self.paths, node.unit.path)
        return self._starts[file] + bisect_left(self._indexes(file), node.index)

    def symbol(self, vertex: int, resolver: Resolver) -> Symbol:
        file = bisect_right(self._starts, vertex) - 1
        unit = resolver.unit(self.paths[file])
        assert unit is not None
        return unit.symbol(self._indexes(file)[vertex - self._starts[file]])

    def marked(self, mark: Mark) -> Numbers:
        """A row for each place in the mark. Those that name a dropped junction are left out."""
        rows = self._gather(
            [part.marks.get(mark, b"") for part in self._parts], _WIDTHS.get(mark, 1)
        )
        kept: Numbers = rows[:, (rows >= 0).all(axis=0)]
        return kept

    def flags(self, mark: Mark) -> Flags:
        flags = np.zeros(self.size, np.bool_)
        flags[self.marked(mark)[0]] = True
        return flags

    def _indexes(self, file: int) -> memoryview:
        return memoryview(self.drawings[file].nodes).cast("i")

    def _number_vertices(self) -> None:
        hashes = np.frombuffer(b"".join(part.vertices for part in self._parts), np.uint64)
        self._offsets = np.cumsum([0, *(len(part.vertices) // 8 for part in self._parts[:-1])])
        distinct, places = np.unique(hashes, return_inverse=True)
        shifts = np.repeat((self._offsets - self._starts)[:-1], np.diff(self._starts))
        nodes = np.arange(self.first_junction)
        numbers = np.full(len(distinct), -1)
        numbers[places[nodes + shifts]] = nodes
        self.size = len(distinct)
        numbers[numbers < 0] = np.arange(self.first_junction, self.size)
        self._numbers: Numbers = numbers[places]  # of each part's vertices in turn

    def _gather(self, arrays: Sequence[bytes], width: int) -> Numbers:
        """One array of each part, as columns of vertices."""
        offsets = np.repeat(self._offsets, [len(one) // 4 for one in arrays])
        ends: Numbers = self._numbers[np.frombuffer(b"".join(arrays), np.int32) + offsets]
        return ends.reshape(-1, width).T

    def _extend(self, tails: Numbers, heads: Numbers, kinds: NDArray[np.integer] | int) -> None:
        self.tails, self.heads = np.append(self.tails, tails), np.append(self.heads, heads)
        self.kinds = np.append(self.kinds, np.full(len(tails), kinds, np.uint8))

    def _add_entries(self) -> None:
        """Where tests ask for an entry by its key, those that do not are unlikely to run it."""
        tables, functions, keys = self.marked("entry")
        is_keyed = self._spread(self.tails, self.heads)[keys] if len(keys) else np.zeros(0, bool)
        kinds = np.where(is_keyed, KINDS.index("entry"), KINDS.index("reference"))
        self._extend(tables, functions, kinds)

    def _add_registered(self) -> None:
        """Whatever uses a registry may run what it holds, unless it only fills it."""
        contents = np.full(self.size, -1)
        registries, held = self.marked("registry")
        contents[registries] = held
        uses = np.flatnonzero(contents[self.heads] >= 0)
        fillers, filled = self.marked("fills")
        pairs = self.tails[uses] * self.size + self.heads[uses]
        uses = uses[~np.isin(pairs, fillers * self.size + filled)]
        self._extend(self.tails[uses], contents[self.heads[uses]], KINDS.index("registration"))

    def _prune(self) -> None:
        """Most words of strings are nobody's name, and most names are never spelled."""
        is_kept = self._spread(self.tails, self.heads) & self._spread(self.heads, self.tails)
        renumbered = np.where(is_kept, np.cumsum(is_kept) - 1, -1)
        edges = is_kept[self.tails] & is_kept[self.heads]
        self.tails, self.heads = renumbered[self.tails[edges]], renumbered[self.heads[edges]]
        self.kinds, self._numbers = self.kinds[edges], renumbered[self._numbers]
        self.size = int(np.count_nonzero(is_kept))

    def _spread(self, tails: Numbers, heads: Numbers) -> Flags:
        return spread(np.arange(self.size) < self.first_junction, tails, heads)


def spread(reached: Flags, tails: Numbers, heads: Numbers) -> Flags:
    """Sets the flag of all that the flagged vertices lead to."""
    while (taken := reached[tails]).any():
        reached[heads[taken]] = True
        left = ~reached[heads]
        tails, heads = tails[left], heads[left]
    return reached


def _fitting(patterns: Iterable[Pattern], names: Callable[[str], str]) -> Drawing:
    """Edges from each computed name to the names that fit it."""
    ends = [
        vertex
        for pattern in patterns
        for name in _names_fitting(pattern, names(pattern.family))
        for vertex in (
            pattern_junction(pattern),
            named_junction("computed", pattern.family, pattern.is_in_test, name),
        )
    ]
    return Drawing(
        vertices=np.array(ends, np.uint64).tobytes(),
        edges=np.arange(len(ends), dtype=np.int32).tobytes(),
        kinds=bytes([KINDS.index("junction")]) * (len(ends) // 2),
    )


def _names_fitting(pattern: Pattern, lines: str) -> Iterator[str]:
    computed = ComputedName(0, pattern.prefix, pattern.suffix, False)
    piece, end = max(f"\n{pattern.prefix}", f"{pattern.suffix}\n", key=len), 0
    while (at := lines.find(piece, end)) >= 0:
        start, end = lines.rfind("\n", 0, at + 1) + 1, lines.find("\n", at + 1)
        if computed.fits(lines[start:end]):
            yield lines[start:end]
