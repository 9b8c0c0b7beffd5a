"""Divides a file into nodes."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.keys import is_shared
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.languages.conventions import Declared, conventions_for
from cqs_lsp.resolve.units import Symbol, Unit

RUNNING_KINDS = (FUNCTION_KINDS | {"property", "macro"}) - {"lambda"}
DATA_KINDS = frozenset({"variable", "constant", "field", "variant"})
_NAMED_NODE_KINDS = RUNNING_KINDS | TYPE_KINDS | {"extension", "alias"}


class FileNodes:
    """Nodes go by their indexes among the unit's definitions; 0 is the file."""

    def __init__(self, unit: Unit, relative_path: str) -> None:
        assert unit.file.language is not None
        self.unit = unit
        self.path = relative_path
        self.conventions = conventions_for(unit.file.language.name)
        self.is_test_file = self.conventions.is_test_file(relative_path)
        self.is_found_by_path = self.conventions.framework_files.search(relative_path) is not None

    @cached_property
    def parents(self) -> dict[int, int]:
        """Each node but the file, outermost first, and the node around it."""
        return self._division[0]

    @cached_property
    def _division(self) -> tuple[dict[int, int], array[int], array[int]]:
        """Also the offsets at which the innermost node changes, and that node between them."""
        definitions, scopes = self.unit.definitions, self.unit.scopes
        spans = sorted(
            (d.start, -d.end, index)
            for index, d in enumerate(definitions)
            if (d.kind in DATA_KINDS and is_shared(d, scopes[d.scope]))
            or (d.kind in _NAMED_NODE_KINDS and (d.name or d.kind == "test"))
        )
        bounds, owners, parents = array("i"), array("i", [0]), dict[int, int]()
        open_nodes = [(1 << 31, 0)]  # ends and indexes
        for start, negated_end, index in spans:
            while open_nodes[-1][0] <= start:
                bounds.append(open_nodes.pop()[0])
                owners.append(open_nodes[-1][1])
            end, parent = open_nodes[-1]
            parents[index] = parent
            # What a function assigns to a field or a global is that function's own work.
            if definitions[index].kind not in DATA_KINDS or (
                definitions[parent].kind not in RUNNING_KINDS
            ):
                open_nodes.append((min(end, -negated_end), index))
                bounds.append(start)
                owners.append(index)
        while len(open_nodes) > 1:
            bounds.append(open_nodes.pop()[0])
            owners.append(open_nodes[-1][1])
        return parents, bounds, owners

    def owner_at(self, offset: int) -> int:
        _, bounds, owners = self._division
        return owners[bisect_right(bounds, offset)]

    def stretches(self, size: int) -> Iterator[tuple[int, int, int]]:
        """The whole source, as each owner with a start and an end."""
        _, bounds, owners = self._division
        return zip(owners, [0, *bounds], [*bounds, size], strict=True)

    def owned_uses(self, wanted: set[int]) -> Iterator[tuple[int, Expr]]:
        """The owner and row of each use of some names, given by their indexes."""
        uses, (_, bounds, owners) = self.unit.uses, self._division
        names = uses[x.USE_WIDTH + x.USE_NAME :: x.USE_WIDTH]
        for row, name in zip(self.unit.rows(), names, strict=True):
            if name in wanted:
                yield owners[bisect_right(bounds, uses[row + x.USE_AT])], row

    def rows_within(self, start: int, end: int) -> list[Expr]:
        offsets = self.unit.uses[x.USE_WIDTH + x.USE_AT :: x.USE_WIDTH]
        return [r for r, at in zip(self.unit.rows(), offsets, strict=True) if start <= at < end]

    def caller_at(self, offset: int) -> Symbol:
        """The function that runs the code at an offset; outside any, the node that holds it."""
        definitions, innermost = self.unit.definitions, self.owner_at(offset)
        index = innermost
        # A decorator stands within what it decorates, but the code around that runs it.
        while index and (
            definitions[index].kind not in RUNNING_KINDS or offset < definitions[index].at
        ):
            index = self.parents[index]
        return self.unit.symbol(index or innermost)

    def declared(self, index: int) -> Declared:
        return Declared(self.path, self.unit.facts, self.unit.definitions[index])

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for index, parent in self.parents.items():
            children.setdefault(parent, []).append(index)
        return children

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """By scope."""
        members: dict[int, list[int]] = {}
        for index in self.parents:
            members.setdefault(self.unit.definitions[index].scope, []).append(index)
        return members

    @cached_property
    def assigned(self) -> dict[Expr, int]:
        """The definition, local or not, that each use is the whole value of."""
        return {d.value: index for index, d in enumerate(self.unit.definitions) if d.value > 0}

    @cached_property
    def tests(self) -> set[int]:
        definitions, is_test = self.unit.definitions, self.conventions.is_test
        functions = (index for index in self.parents if definitions[index].kind in RUNNING_KINDS)
        return {index for index in functions if is_test(self.declared(index))}

    @cached_property
    def naming_only(self) -> set[Expr]:
        """Uses that, if they mean a type, cannot lead to its being constructed."""
        unit, rows, offset = self.unit, set(), 1
        expressions, uses = unit.expressions, unit.uses
        while offset < len(expressions):
            if expressions[offset] == x.INSTANCE:
                rows.add(expressions[offset + 2])
            offset += 2 + expressions[offset + 1]
        receivers = uses[x.USE_RECEIVER :: x.USE_WIDTH]
        calls = uses[x.USE_CALL :: x.USE_WIDTH]
        rows.update(r for r, call in zip(receivers, calls, strict=True) if r > 0 and not call)
        for name in self.conventions.inspectors:
            for row in unit.rows_named(name):
                for argument in unit.operands(call)[1:] if (call := uses[row + x.USE_CALL]) else ():
                    is_tuple = unit.operator(argument) == x.TUPLE
                    rows.update(unit.operands(argument) if is_tuple else [argument])
        return rows
