"""Works out a rename's edits."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import ANONYMOUS, HIDDEN, PROVIDER, TYPE_KINDS
from cqs_lsp.rename import Refusal
from cqs_lsp.rename.collisions import check_collisions, check_spelling
from cqs_lsp.rename.doubts import general_doubts, spelled_in_strings
from cqs_lsp.rename.subjects import subjects_of
from cqs_lsp.resolve.definitions import Meaning
from cqs_lsp.resolve.references import Reference, Site, find_references
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol, Unit, Use
from cqs_lsp.text.paths import basename, parent


class Edit(NamedTuple):
    site: Site
    text: str
    is_certain: bool


class Plan(NamedTuple):
    edits: list[Edit]
    doubts: list[str]  # about the rename as a whole
    moves: list[tuple[str, str]]  # files that must bear the new name


class Rename:
    """Making one checks that the word can be renamed at all."""

    def __init__(
        self, resolver: Resolver, unit: Unit, meaning: Meaning, checkpoint: Callable[[], None]
    ) -> None:
        self._resolver, self._checkpoint = resolver, checkpoint
        self.old = resolver.workspace.source(unit.file)[meaning.start : meaning.end].decode()
        if not meaning.symbols:
            raise Refusal("there is nothing here that the project defines")
        if meaning.certainty == "possible":
            raise Refusal(
                f"it is uncertain which '{self.old}' this is; rename it at its definition"
            )
        symbol = meaning.symbols[0]
        if symbol.definition.kind == "constructor" and symbol.owner and symbol.name != self.old:
            if symbol.owner.name == self.old:  # the word names the type
                symbol = symbol.owner
                meaning = meaning._replace(symbols=[symbol])
        is_import = symbol.definition.kind == "import"
        if is_import and not any(symbol in named for named in unit.renaming_imports.values()):
            raise Refusal(f"'{self.old}' is defined outside the project")
        # An alias changes alone; what it stands for keeps its name.
        self._is_alias = is_import or symbol.name != self.old
        if self._is_alias and symbol.definition.flags & PROVIDER:
            raise Refusal(f"'{self.old}' is another name for the fixture '{symbol.name}'")
        if self._is_alias:
            self._subjects = list(resolver.groups.of(symbol))
        else:
            found = (s for one in meaning.symbols for s in subjects_of(resolver, one, checkpoint))
            self._subjects = list(dict.fromkeys(found))

    def plan(self, new: str) -> Plan:
        resolver, first = self._resolver, self._subjects[0]
        if new == self.old:
            return Plan([], [], [])
        check_spelling(first, new)
        references = [r for r in self._references() if self._is_spelled_by(r.use)]
        if any(r.use.traits & x.IMPLICIT and self._runs_unspelled(r) for r in references):
            raise Refusal(f"the language calls '{self.old}' by its name")
        uses = [r.use for r in references if r.certainty == "resolved"]
        definitions = self._definitions(uses)
        if not definitions:
            raise Refusal(f"'{self.old}' is not a name that the project chose")
        check_collisions(resolver, definitions, uses, self.old, new)
        sites = {_site(r.use): False for r in references if not r.use.traits & x.IMPLICIT}
        if not self._is_alias and (first.is_shared or self._takes_named_arguments()):
            sites |= dict.fromkeys(self._strings(), False)
        sites |= {_site(use): True for use in uses if not use.traits & x.IMPLICIT}
        sites |= {Site(s.unit, s.definition.at, s.definition.name_end): True for s in definitions}
        edits = [
            self._edit(site, new, {*uses, *definitions}, is_certain)
            for site, is_certain in sorted(
                sites.items(), key=lambda e: (e[0].unit.path, e[0].start)
            )
        ]
        if self._is_alias:
            return Plan(edits, [], [])
        doubts = general_doubts(resolver, self._subjects, self._checkpoint)
        return Plan(edits, doubts, list(self._moves(new)))

    def _references(self) -> Iterator[Reference]:
        resolver = self._resolver
        yield from find_references(resolver, self._subjects, self._checkpoint)
        if self._takes_named_arguments():
            files = resolver.workspace.index.mentioning(self._subjects[0].unit.family, self.old)
            for unit in resolver.units_of(files):
                for use in map(unit.use, unit.rows_named(self.old)):
                    if use.form == x.KEYWORD and not resolver.bind(unit, use.row).hits:
                        yield Reference(use, "possible")  # its callee may pass it on to ours

    def _is_spelled_by(self, use: Use) -> bool:
        suffix = use.unit.language.omitted_suffix if use.traits & x.ABBREVIATED else ""
        return self.old in (use.name, use.name + suffix)

    def _takes_named_arguments(self) -> bool:
        first = self._subjects[0]
        return first.definition.kind == "parameter" and first.unit.language.named_arguments

    def _runs_unspelled(self, reference: Reference) -> bool:
        is_method = self._subjects[0].definition.kind == "method"
        use = reference.use
        if use.traits & x.SHORTHAND:  # its name is also a key that cannot be spelled apart
            return True
        is_fixed = use.form == x.MEMBER and use.unit.operator(use.receiver) != x.SUPER
        return is_method and reference.certainty == "resolved" and is_fixed

    def _strings(self) -> Iterator[Site]:
        return spelled_in_strings(self._resolver, self._subjects[0], self._checkpoint)

    def _definitions(self, uses: list[Use]) -> list[Symbol]:
        """Those spelled with the old name: the subjects, and the imports of them."""
        imported, subjects = self._resolver.scopes.imported, set(self._subjects)
        units = dict.fromkeys([*(use.unit for use in uses), *(s.unit for s in self._subjects)])
        return [
            symbol
            for unit in units
            for symbol in unit.symbols_named(self.old)
            if not symbol.definition.flags & ANONYMOUS
            and (
                symbol in subjects
                or (symbol.definition.kind == "import" and subjects & set(imported(symbol).symbols))
            )
        ]

    def _edit(self, site: Site, new: str, renamed: set[Use | Symbol], is_certain: bool) -> Edit:
        text = self._replacement(site, new, renamed)
        if ": " in text:
            site = site._replace(end=site.end + len(site.unit.language.shorthand_mark))
        return Edit(site, text, is_certain)

    def _replacement(self, site: Site, new: str, renamed: set[Use | Symbol]) -> str:
        """In `{x}`, one word is a key and a value; if only one is renamed, both get spelled."""
        uses = site.unit.uses_at(site.start)
        if any(use.traits & x.ABBREVIATED and use.name != self.old for use in uses):
            return new.removesuffix(site.unit.language.omitted_suffix) or new
        if not any(use.traits & x.SHORTHAND for use in uses):
            return new
        symbols = site.unit.symbols_at(site.start)
        members = [s for s in symbols if s.owner or s.definition.flags & HIDDEN]
        is_marked = bool(site.unit.language.shorthand_mark)
        read = [u for u in uses if (u.traits & x.SHORTHAND if is_marked else u.form == x.NAME)]
        keys = [u for u in uses if u not in read] + members
        values = read + [s for s in symbols if s not in members]
        key, value = (self.old if renamed.isdisjoint(part) else new for part in (keys, values))
        if key == value == self.old:  # an uncertain use, which only a key can be
            key = new
        return new if key == value else f"{key}: {value}"

    def _moves(self, new: str) -> Iterator[tuple[str, str]]:
        for symbol in self._subjects:
            path = symbol.unit.path
            stem, dot, extension = basename(path).partition(".")
            is_top_type = symbol.definition.kind in TYPE_KINDS and symbol.owner is None
            if symbol.unit.language.types_name_files and is_top_type and stem == self.old:
                moved = f"{parent(path)}/{new}{dot}{extension}"
                if moved in self._resolver.workspace.files:
                    raise Refusal(f"{basename(moved)} exists already")
                yield path, moved


def _site(use: Use) -> Site:
    return Site(use.unit, use.at, use.end)
