"""Edges that go through strings: computed names, generated code, keys of tables and routes."""

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import PROVIDER, TYPE_KINDS
from cqs_lsp.graph.computed import computed_names
from cqs_lsp.graph.draft import Draft
from cqs_lsp.graph.instances import Instances
from cqs_lsp.graph.nodes import DATA_KINDS
from cqs_lsp.graph.sheets import Pattern, pattern_junction
from cqs_lsp.graph.strings import Key, decorator_keys, key_before, spelled_in
from cqs_lsp.resolve.units import Symbol, Use

FEWEST_ENTRIES = 4
"""A smaller map of functions is more likely a record of options than a table to look in."""


class Lookups:
    def __init__(self, draft: Draft, instances: Instances) -> None:
        self._draft = draft
        self._codebase, self._file = draft.codebase, draft.file
        self._instances = instances
        self._source = draft.codebase.source(draft.file.unit)
        self._key_ends: set[int] = set()
        self._tables: dict[int, list[tuple[str, Symbol]]] = {}

    def note_reference(self, owner: int, use: Use, function: Symbol) -> bool:
        """Returns whether it is a table's entry, whose edge `finish` will add."""
        key = key_before(self._source, use.at)
        if key is None:
            return False
        self._note_key(key, function)
        is_entry = key.is_in_map and use.unit.definitions[owner].kind in DATA_KINDS
        if is_entry:
            self._tables.setdefault(owner, []).append((key.word, function))
        return is_entry

    def note_decorated(self, node: Symbol) -> None:
        if node.is_shared:
            for key in decorator_keys(self._source, node.definition):
                self._note_key(key, node)
            if node.definition.flags & PROVIDER:  # as in `usefixtures("name")`
                self._alias("key", "spelled", node.name, only_for_tests=True)

    def add_named(self, node: Symbol) -> None:
        draft, name = self._draft, node.name
        for named in draft.provided("computed", name):
            draft.add(named, draft.vertex(node), "computed")
        prelude = self._codebase.resolver.prelude(node.unit)
        is_field = node.definition.kind in DATA_KINDS and node.owner is not None
        if not is_field and (prelude is None or name not in prelude.named):
            for named in draft.provided("spelled", name):
                self._add_target(named, node)

    def finish(self) -> None:
        """Once all keys have been noted."""
        self._add_strings()
        self._add_computed()
        self._add_entries()

    def _note_key(self, key: Key, symbol: Symbol) -> None:
        self._key_ends.add(key.end)
        for keyed in self._draft.provided("key", key.word):
            self._add_target(keyed, symbol)

    def _alias(self, role: str, meant: str, word: str, only_for_tests: bool = False) -> None:
        draft = self._draft
        pairs = zip(draft.provided(role, word), draft.provided(meant, word), strict=True)
        for tail, head in list(pairs)[: 1 if only_for_tests else None]:
            draft.add(tail, head, "junction")

    def _add_strings(self) -> None:
        draft, file, unit = self._draft, self._file, self._file.unit
        for owner, spelled in spelled_in(file, self._source, self._key_ends).items():
            for role, words in zip(("spelled", "key", "input"), spelled, strict=True):
                for word in sorted(words):
                    draft.add(draft.own[owner], draft.wanted(role, word), "string")
        for row in unit.rows() if file.is_test_file else ():
            if unit.uses[row] == x.INJECTED and not self._codebase.resolver.bind(unit, row).hits:
                use = unit.use(row)  # a fixture may be registered under another name
                tail = draft.own[file.owner_at(use.at)]
                draft.add(tail, draft.wanted("key", use.name), "fixture")

    def _add_computed(self) -> None:
        draft, file = self._draft, self._file
        for owner, prefix, suffix, is_whole in computed_names(self._codebase, file):
            if is_whole:
                head = draft.wanted("computed", prefix)
            else:
                pattern = Pattern(file.unit.family, file.is_test_file, prefix, suffix)
                draft.patterns[pattern] = None
                head = pattern_junction(pattern)
            draft.add(draft.own[owner], head, "junction")

    def _add_entries(self) -> None:
        draft = self._draft
        for owner, entries in self._tables.items():
            for word, function in entries:
                self._alias("input", "key", word)
                if len(entries) < FEWEST_ENTRIES:
                    draft.link(draft.own[owner], function, "reference")
                    continue
                for head in draft.group(function):
                    draft.mark("entry", draft.own[owner], head, draft.provided("key", word)[0])

    def _add_target(self, tail: int, symbol: Symbol) -> None:
        if symbol.definition.kind in TYPE_KINDS:
            self._instances.add_construction(tail, symbol, "string")
        else:
            self._draft.link(tail, symbol, "string")
