"""The resolver as the graph sees it: nodes, their holders, and members by name."""

import re
from collections.abc import Callable, Iterator, Set

from cqs_lsp.facts.keys import MIXING_KEY, definition_key
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.nodes import DATA_KINDS, FileNodes
from cqs_lsp.languages.conventions import Declared, conventions_for
from cqs_lsp.languages.registry import ENTRIES
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Instance
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import parent
from cqs_lsp.workspace.files import File

_MOST_SUBTYPE_SEARCHES = 60
_PATH_MARKS = re.compile(r"[\n./]")


class Codebase:
    def __init__(self, resolver: Resolver, checkpoint: Callable[[], None]) -> None:
        self.resolver = resolver
        self.workspace = resolver.workspace
        self.checkpoint = checkpoint
        self._files: dict[Unit, FileNodes] = {}
        self._last_read: tuple[Unit | None, bytes] = None, b""
        self._mixed: dict[Symbol, set[Symbol]] = {}
        self._subtype_searches = 0
        self._knows_all_mixing = False
        self._named: dict[tuple[str, str], list[Symbol]] = {}
        self._types: dict[tuple[Unit, int], Symbol | None] = {}
        self._ancestors: dict[Symbol, frozenset[Symbol]] = {}

    def file(self, unit: Unit) -> FileNodes:
        if unit not in self._files:
            self._files[unit] = FileNodes(unit, self.workspace.relative(unit.path))
        return self._files[unit]

    def files(self) -> Iterator[FileNodes]:
        for unit in self.resolver.all_units():
            self.checkpoint()
            yield self.file(unit)

    def mentioning(
        self, family: str, names: set[str], in_paths: bool = False, near: str = ""
    ) -> Iterator[FileNodes]:
        """The files that use any of some names, or with `in_paths` a specifier that holds one.

        Those nearest to a path come first. The caller may take names away as it goes.
        """
        found = self._files_using(family, names, in_paths, near)
        return map(self.file, self.resolver.units_of(found))

    def _files_using(
        self, family: str, names: set[str], in_paths: bool = False, near: str = ""
    ) -> Iterator[File]:
        self.workspace.index.complete()
        folder = parent(near) + "/"
        files = self.workspace.files.values()
        for file in sorted(
            files, key=lambda f: (f.path != near, not f.path.startswith(folder), f.path)
        ):
            if names and file.summary and file.language and file.language.family == family:
                self.checkpoint()
                words = file.summary.words
                if not names.isdisjoint(
                    _PATH_MARKS.split(words) if in_paths else words.split("\n")
                ):
                    yield file

    def reflecting(
        self, families: set[str], may_matter: Callable[[bytes], bool]
    ) -> Iterator[FileNodes]:
        """The files that look a member up by a string, of those whose source passes a test."""
        for entry in ENTRIES:
            conventions = conventions_for(entry.name) if entry.family in families else None
            if conventions and (reflection := conventions.reflection):
                words = set(conventions.reflection_words)
                files = (
                    self._files_using(entry.family, words)
                    if words
                    else [*self.workspace.files.values()]
                )
                for file in files:
                    source = self.workspace.source(file) if file.language == entry else b""
                    if reflection.search(source) and may_matter(source):
                        yield from map(self.file, self.resolver.units_of([file]))

    def source(self, unit: Unit) -> bytes:
        if self._last_read[0] is not unit:
            self._last_read = unit, self.workspace.source(unit.file)
        return self._last_read[1]

    def holder(self, node: Symbol) -> Symbol:
        """Of any node but a file."""
        unit, owner = node.unit, node.owner
        if node.definition.kind == "extension":
            extended = self.resolver.hierarchy.self_type(node)
            if isinstance(extended, Instance) and self.is_node(extended.symbol):
                return extended.symbol
        if owner is not None and self.is_node(owner):
            return owner
        return unit.symbol(self.file(unit).parents[node.index])

    def declared(self, symbol: Symbol) -> Declared:
        return self.file(symbol.unit).declared(symbol.index)

    def is_node(self, symbol: Symbol) -> bool:
        unit = symbol.unit
        return not unit.is_prelude and (not symbol.index or symbol.index in self.file(unit).parents)

    def is_test(self, symbol: Symbol) -> bool:
        return symbol.index in self.file(symbol.unit).tests

    def is_guessable(self, node: Symbol) -> bool:
        """Whether a name alone leads there. Tests, constructors and special methods run in other
        ways."""
        file = self.file(node.unit)
        if node.index in file.tests or node.definition.kind in ("constructor", "extension"):
            return False
        is_special = node.owner and file.conventions.is_special(file.declared(node.index))
        return node.is_shared and not is_special

    def node_of(self, symbol: Symbol) -> Symbol:
        """Itself, or for a local, a parameter or an import the node around it."""
        if self.is_node(symbol):
            return symbol
        return symbol.unit.symbol(self.file(symbol.unit).owner_at(symbol.definition.at))

    def group(self, symbol: Symbol) -> list[Symbol]:
        return [s for s in self.resolver.groups.of(symbol) if self.is_node(s)]

    def named(self, family: str, name: str) -> list[Symbol]:
        """The nodes of a name that are not local to a function."""
        key = family, name
        if key not in self._named:
            defined = self.resolver.each_defined(family, definition_key(name), name)
            self._named[key] = [
                s
                for s in defined
                if s.is_shared and s.definition.kind != "extension" and self.is_node(s)
            ]
        return self._named[key]

    def type_of(self, member: Symbol) -> Symbol | None:
        key = member.unit, member.definition.scope
        if key not in self._types:
            self._types[key] = self.resolver.hierarchy.type_of_member(member)
        return self._types[key]

    def ancestors(self, type_: Symbol) -> frozenset[Symbol]:
        """Itself included."""
        self.resolver.note(type_)
        if type_ not in self._ancestors:
            lineage = self.resolver.hierarchy.lineage(type_)
            self._ancestors[type_] = frozenset(ancestor.symbol for ancestor in lineage.ancestors)
        return self._ancestors[type_]

    def bases(self, type_: Symbol) -> list[Symbol]:
        """Its ancestors in the project, nearest first."""
        ancestors = self.resolver.hierarchy.lineage(type_).ancestors
        return [a.symbol for a in ancestors if a.symbol is not type_ and self.is_node(a.symbol)]

    def members(self, type_: Symbol) -> Iterator[Symbol]:
        """Its own, in all its parts."""
        for part in self.resolver.hierarchy.parts(type_):
            if not part.unit.is_prelude:
                indexes = self.file(part.unit).members.get(part.definition.body, ())
                yield from map(part.unit.symbol, indexes)

    def within(self, node: Symbol) -> list[Symbol]:
        """A node's group, with all that is nested in it or a member of it."""
        found = dict.fromkeys(self.group(node))
        if node.definition.kind in TYPE_KINDS:
            found |= dict.fromkeys(self.members(node))
        nested = list(found)
        for symbol in nested:
            for child in self.file(symbol.unit).children.get(symbol.index, ()):
                inner = symbol.unit.symbol(child)
                # `self.x = ...` stands in a method, but is no part of it.
                if symbol is node or inner.definition.kind not in DATA_KINDS or not inner.owner:
                    nested += [inner] * (inner not in found)
                    found[inner] = None
        if node.index and node.definition.kind not in TYPE_KINDS:
            return [s for s in nested if s.definition.kind not in DATA_KINDS or s.name == node.name]
        return nested

    def kin(self, type_: Symbol) -> frozenset[Symbol]:
        """The types whose code may run on its instances, or on those of its descendants."""
        return self.ancestors(type_) | self.mixed_with(type_)

    def mixed_with(self, type_: Symbol) -> Set[Symbol]:
        """The unrelated types with which it shares a descendant."""
        if type_ not in self._mixed and not self._knows_all_mixing:
            family = [type_]
            for member in family:
                self._subtype_searches += 1
                if self._subtype_searches > _MOST_SUBTYPE_SEARCHES:
                    self.find_all_mixing()
                    break
                family += [s for s in self.resolver.overrides.subtypes(member) if s not in family]
            else:
                joins = (self.ancestors(s) for s in family[1:] if len(s.definition.bases) > 1)
                self._mixed[type_] = set().union(*joins) - self.ancestors(type_)
        return self._mixed.get(type_, frozenset())

    def find_all_mixing(self) -> None:
        """Far cheaper than asking `mixed_with` about every type."""
        if self._knows_all_mixing:
            return
        mixed: dict[Symbol, set[Symbol]] = {}
        index = self.workspace.index
        index.complete()
        for unit in self.resolver.units_of(index.holding(MIXING_KEY)):
            self.checkpoint()
            for part in unit.deriving:
                if len(part.definition.bases) > 1 and part.definition.kind in TYPE_KINDS:
                    ancestors = self.ancestors(part)
                    for ancestor in ancestors:
                        mixed.setdefault(ancestor, set()).update(
                            ancestors - self.ancestors(ancestor)
                        )
        self._mixed, self._knows_all_mixing = mixed, True
