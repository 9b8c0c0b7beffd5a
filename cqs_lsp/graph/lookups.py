"""Edges that go through strings: computed names, generated code, keys of tables and routes."""

from collections import Counter
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import PROVIDER, TYPE_KINDS
from cqs_lsp.graph.computed import computed_names
from cqs_lsp.graph.digraph import Digraph
from cqs_lsp.graph.instances import Instances
from cqs_lsp.graph.nodes import DATA_KINDS, FileNodes
from cqs_lsp.graph.strings import Key, decorator_keys, key_before, spelled_in
from cqs_lsp.resolve.units import Symbol, Unit, Use

FEWEST_ENTRIES = 4
"""A smaller map of functions is more likely a record of options than a table to look in."""


class Entry(NamedTuple):
    table: int
    key: tuple[str, str]  # with its family
    function: Symbol


class Lookups:
    """All keys must be noted before any file's strings are added."""

    def __init__(self, graph: Digraph, instances: Instances, names: dict[str, set[str]]) -> None:
        self._graph = graph
        self._codebase = graph.codebase
        self._instances = instances
        self._names = names
        self._keys: dict[tuple[str, str], int] = {}  # by family and word: a junction
        self._product_keys: dict[tuple[str, str], int] = {}
        self._named: dict[tuple[str, bool, str], int] = {}
        self._key_ends: dict[Unit, set[int]] = {}
        self._table_keys: set[tuple[str, str]] = set()
        self._providers: set[tuple[str, str]] = set()
        self._entries: list[Entry] = []
        self._tested_keys: set[tuple[str, str]] = set()

    def note_reference(self, tail: int, use: Use, function: Symbol) -> bool:
        """Returns whether it is a table's entry, whose edge `add_entries` will add."""
        key = key_before(self._codebase.source(use.unit), use.at)
        if key is None:
            return False
        self._note_key(use.unit, key, function)
        is_entry = key.is_in_map and self._graph.symbol(tail).definition.kind in DATA_KINDS
        if is_entry:
            self._entries.append(Entry(tail, (use.unit.family, key.word), function))
            self._table_keys.add((use.unit.family, key.word))
        return is_entry

    def note_decorated(self, symbol: Symbol) -> None:
        definition = symbol.definition
        if symbol.is_shared:
            for key in decorator_keys(self._codebase.source(symbol.unit), definition):
                self._note_key(symbol.unit, key, symbol)
            if definition.flags & PROVIDER:  # as in `usefixtures("name")`
                self._providers.add((symbol.unit.family, symbol.name))

    def _note_key(self, unit: Unit, key: Key, symbol: Symbol) -> None:
        self._key_ends.setdefault(unit, set()).add(key.end)
        # The product's strings do not lead into the tests.
        for keys in (self._keys, self._product_keys)[
            : 1 if self._codebase.file(unit).is_test_file else 2
        ]:
            if (unit.family, key.word) not in keys:
                keys[unit.family, key.word] = self._graph.junction()
            self._add_target(keys[unit.family, key.word], symbol)

    def add_strings(self, file: FileNodes) -> None:
        graph, unit, family = self._graph, file.unit, file.unit.family
        base, names = graph.bases[unit], self._names[family]
        keys = self._keys if file.is_test_file else self._product_keys
        prelude, source = self._codebase.resolver.prelude(unit), self._codebase.source(unit)
        for owner, spelled in spelled_in(file, source, self._key_ends.get(unit, ())).items():
            asked = [
                w for w in spelled.words if file.is_test_file and (family, w) in self._providers
            ]
            for name in sorted({*(spelled.names & names), *asked}):
                if prelude is None or name not in prelude.named:
                    graph.add(base + owner, self._anything_named(file, name), "string")
            words = [word for word in spelled.words if (family, word) in keys]
            words += [
                w for w in spelled.inputs if (family, w) in self._table_keys and (family, w) in keys
            ]
            for word in words:
                graph.add(base + owner, keys[family, word], "string")
                self._tested_keys.update([(family, word)] * file.is_test_file)
        for computed in computed_names(self._codebase, file):
            fitting = [computed.prefix] if computed.is_whole else filter(computed.fits, names)
            for name in sorted(fitting):
                for target in self._codebase.named(family, name):
                    if self._codebase.may_guess(file, target):
                        graph.add(base + computed.owner, graph.vertex(target), "computed")
        for row in unit.rows() if file.is_test_file else ():
            if unit.uses[row] == x.INJECTED and not self._codebase.resolver.bind(unit, row).hits:
                use = unit.use(row)  # a fixture may be registered under another name
                if junction := keys.get((family, use.name)):
                    graph.add(base + file.owner_at(use.at), junction, "fixture")

    def add_entries(self) -> None:
        """Where tests ask for an entry by its key, those that do not are unlikely to run it."""
        sizes = Counter(entry.table for entry in self._entries)
        for table, key, function in self._entries:
            is_keyed = sizes[table] >= FEWEST_ENTRIES and key in self._tested_keys
            self._graph.link(table, function, "entry" if is_keyed else "reference")

    def _anything_named(self, file: FileNodes, name: str) -> int:
        key, codebase = (file.unit.family, file.is_test_file, name), self._codebase
        if key not in self._named:
            junction = self._named[key] = self._graph.junction()
            for symbol in codebase.named(file.unit.family, name):
                is_field = symbol.definition.kind in DATA_KINDS and symbol.owner is not None
                if not is_field and codebase.may_guess(file, symbol):
                    self._add_target(junction, symbol)
        return self._named[key]

    def _add_target(self, junction: int, symbol: Symbol) -> None:
        if symbol.definition.kind in TYPE_KINDS:
            self._instances.add_construction(junction, symbol, "string")
        else:
            self._graph.link(junction, symbol, "string")
