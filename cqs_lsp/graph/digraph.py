"""Numbered vertices, and the edges between them."""

from array import array
from bisect import bisect_right
from typing import get_args

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.nodes import DATA_KINDS
from cqs_lsp.resolve.units import Symbol

KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
_CODES = {kind: code for code, kind in enumerate(KINDS)}


class Digraph:
    """Vertices are first each file's definitions, then *junctions*.

    A junction stands for "an instance of this type" or "anything of this name", and keeps the
    number of edges linear in the size of the code.
    """

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.files = list(codebase.files())
        self._starts = [0]
        for file in self.files:
            self._starts.append(self._starts[-1] + len(file.unit.definitions))
        self.bases = {f.unit: base for f, base in zip(self.files, self._starts, strict=False)}
        self.first_junction = self.size = self._starts[-1]
        self.tails, self.heads = array("i"), array("i")
        self.kinds = array("b")  # indexes into KINDS
        self.instances: dict[Symbol, int] = {}  # each type's junction
        self._groups: dict[Symbol, list[int]] = {}
        self._pending: dict[tuple[int, int], int] = {}

    def vertex(self, symbol: Symbol) -> int:
        return self.bases[symbol.unit] + symbol.index

    def symbol(self, vertex: int) -> Symbol:
        position = bisect_right(self._starts, vertex) - 1
        return self.files[position].unit.symbol(vertex - self._starts[position])

    def junction(self) -> int:
        self.size += 1
        return self.size - 1

    def add(self, tail: int, head: int, kind: LinkKind) -> None:
        """Of one file's edges between two vertices, the plainest kind is kept."""
        if tail != head and _CODES[kind] < self._pending.get((tail, head), len(KINDS)):
            self._pending[tail, head] = _CODES[kind]

    def link(self, tail: int, target: Symbol, kind: LinkKind) -> None:
        """To a whole group, such as a prototype and its body."""
        if target not in self._groups:
            is_data = target.definition.kind in DATA_KINDS
            group = [target] if is_data else self.codebase.group(target)
            self._groups[target] = [self.vertex(s) for s in group if s.unit in self.bases]
        for head in self._groups[target]:
            self.add(tail, head, kind)

    def end_file(self) -> None:
        self.tails.extend([tail for tail, _ in self._pending])
        self.heads.extend([head for _, head in self._pending])
        self.kinds.extend(self._pending.values())
        self._pending.clear()
