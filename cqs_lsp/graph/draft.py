"""Collects the drawing of one file."""

from array import array
from itertools import chain

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.identities import Identities
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.nodes import DATA_KINDS, FileNodes
from cqs_lsp.graph.sheets import KINDS, Drawing, Mark, Pattern, named_junction
from cqs_lsp.resolve.units import Symbol

_CODES = {kind: code for code, kind in enumerate(KINDS)}


class Draft:
    def __init__(self, codebase: Codebase, identities: Identities, file: FileNodes) -> None:
        self.codebase = codebase
        self.file = file
        self.vertex = identities.of
        self.own = identities[file.unit]  # the vertices of its definitions, by index
        self.patterns: dict[Pattern, None] = {}
        self._edges: dict[tuple[int, int], int] = {}
        self._marks: dict[Mark, dict[tuple[int, ...], None]] = {}
        self._groups: dict[Symbol, list[int]] = {}

    def add(self, tail: int, head: int, kind: LinkKind) -> None:
        """Of the edges between two vertices, the plainest kind is kept."""
        if tail != head and _CODES[kind] < self._edges.get((tail, head), len(KINDS)):
            self._edges[tail, head] = _CODES[kind]

    def link(self, tail: int, target: Symbol, kind: LinkKind) -> None:
        for head in self.group(target):
            self.add(tail, head, kind)

    def group(self, target: Symbol) -> list[int]:
        """Such as a prototype and its body."""
        if target not in self._groups:
            self.codebase.resolver.note(target)
            is_data = target.definition.kind in DATA_KINDS
            group = [target] if is_data else self.codebase.group(target)
            self._groups[target] = list(map(self.vertex, group))
        return self._groups[target]

    def mark(self, mark: Mark, *vertices: int) -> None:
        self._marks.setdefault(mark, {})[vertices] = None

    def wanted(self, role: str, name: str) -> int:
        """The junction by which this file's code reaches a name."""
        return named_junction(role, self.file.unit.family, self.file.is_test_file, name)

    def provided(self, role: str, name: str) -> list[int]:
        """The junctions that lead to what this file has by a name."""
        seekers = [True] if self.file.is_test_file else [True, False]
        return [named_junction(role, self.file.unit.family, one, name) for one in seekers]

    def drawing(self, words: bytes) -> Drawing:
        nodes = [0, *sorted(self.file.parents)]
        ends = list(chain.from_iterable(self._edges))
        marks = {mark: list(chain.from_iterable(rows)) for mark, rows in self._marks.items()}
        vertices = dict.fromkeys(chain((self.own[index] for index in nodes), ends, *marks.values()))
        number = {vertex: place for place, vertex in enumerate(vertices)}.__getitem__
        return Drawing(
            array("i", nodes).tobytes(),
            array("Q", vertices).tobytes(),
            array("i", map(number, ends)).tobytes(),
            bytes(self._edges.values()),
            {mark: array("i", map(number, row)).tobytes() for mark, row in marks.items()},
            words,
            list(self.patterns),
        )
