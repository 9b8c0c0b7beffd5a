"""Ties sheets to each other: what one looked up, and what another has to be found.

Both go by *keys*. A key is as narrow as the lookup, so that a new field `name` in one class does
not outdate every file that spells that word.
"""

from array import array
from collections.abc import Iterable, Iterator

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import FILE_LOCAL, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.identities import Identities
from cqs_lsp.graph.nodes import DATA_KINDS
from cqs_lsp.graph.registries import Registries
from cqs_lsp.graph.sheets import hashed, of_word
from cqs_lsp.graph.signatures import Signatures
from cqs_lsp.languages.language import Language, Project
from cqs_lsp.resolve.asked import BY_ROLE, WHOLE_FILE, Asked
from cqs_lsp.resolve.mentions import used_names
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import basename, parent

KEY_BITS = 32
_MASK = (1 << KEY_BITS) - 1
_BELOW, _MIXED = hashed("below"), hashed("mixed")


class Offers:
    def __init__(self, codebase: Codebase, identities: Identities, registries: Registries) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._identity = identities.of
        self._registries = registries
        self._lineages: dict[Symbol, list[int]] = {}
        self._signatures = Signatures(codebase, identities)

    def offered(self, path: str, unit: Unit | None) -> bytes:
        found = [*self._of_path(path), *(self._of_unit(unit) if unit else ())]
        packed = {(key & _MASK) << KEY_BITS | value & _MASK for key, value in found}
        return array("Q", sorted(packed)).tobytes()

    def asked(self, unit: Unit, lookups: Iterable[Asked]) -> bytes:
        keys = {*map(of_word, unit.names), of_word(unit.language.global_imports)}
        for lookup in lookups:
            keys.update(self._keys_of_lookup(lookup))
        for symbol in _visible(unit):  # its namesakes and what it overrides, and who mixes it in
            if type_ := self._codebase.type_of(symbol):
                keys.update(self._inherited(type_, symbol.name))
                keys.update((self._identity(type_), self._identity(type_) ^ _MIXED))
            elif symbol.definition.kind != "import":
                keys.update((of_word(symbol.name), _in_folder(parent(unit.path), symbol.name)))
            if symbol.definition.kind in TYPE_KINDS:
                keys.add(self._identity(symbol) ^ _MIXED)
                keys.update(self._lineage(symbol))
        return array("I", sorted({key & _MASK for key in keys})).tobytes()

    def _keys_of_lookup(self, lookup: Asked) -> Iterable[int]:
        if isinstance(lookup, str):
            return [of_word(lookup)]
        if isinstance(lookup, Symbol):
            is_type = lookup.definition.kind in TYPE_KINDS
            return self._lineage(lookup) if is_type else [self._identity(lookup)]
        holder, name = lookup
        if isinstance(holder, Symbol):
            return [*self._inherited(holder, name), self._identity(holder) ^ of_word(name) ^ _BELOW]
        folders = parent(holder), holder, holder.rpartition(".")[0]
        return [of_word(holder), *(_in_folder(one, name) for one in folders if name != WHOLE_FILE)]

    def _inherited(self, type_: Symbol, name: str) -> list[int]:
        word = of_word(name)
        return [ancestor ^ word for ancestor in self._lineage(type_)]

    def _lineage(self, type_: Symbol) -> list[int]:
        if type_ not in self._lineages:
            self._lineages[type_] = sorted(map(self._identity, self._codebase.ancestors(type_)))
        return self._lineages[type_]

    def _of_path(self, path: str) -> Iterator[tuple[int, int]]:
        """It and the folders around it may be submodules."""
        yield of_word(path), 0
        root, name = self._codebase.workspace.root_of(path), basename(path).partition(".")[0]
        while root and len(path) > len(root):
            yield _in_folder(parent(path), name), of_word(path)
            path = parent(path)
            name = basename(path)

    def _of_unit(self, unit: Unit) -> Iterator[tuple[int, int]]:
        project, own = self._codebase.workspace.project, unit.definitions[0]
        language, path = unit.language, unit.path
        self._signatures.forget(unit)  # made for another file's sake, they would hide lookups
        placement = hashed(own.name, own.flags, *map(of_word, language.placement(path, project)))
        borrowed = [
            self._signatures.of_scope(unit, index)
            for index, scope in enumerate(unit.scopes)
            if not index or (scope.opens and scope.namespace is not None)
        ]
        siblings = map(of_word, language.module_files(path, project))
        exported = self._signatures.of(unit.symbol(0))
        yield of_word(path), hashed(placement, exported, borrowed, *siblings)
        if language.header_suffixes:  # what it includes decides whose namesakes are its own
            closure = self._resolver.includes.closure(unit)
            for included in closure:
                self._resolver.note((included, WHOLE_FILE))
            if not path.endswith(language.header_suffixes):
                placement = hashed(placement, *map(of_word, closure))
        for namespace in {scope.namespace for scope in unit.scopes}:
            while namespace:
                outer, _, name = namespace.rpartition(".")
                yield of_word(name), of_word(namespace)
                namespace = outer
        for symbol in _visible(unit):
            value = self._value(symbol) ^ placement
            yield from ((key, value) for key in self._keys_of_symbol(symbol))
            if len(symbol.definition.bases) > 1 and symbol.definition.kind in TYPE_KINDS:
                joined = [one for one in self._lineage(symbol) if one != self._identity(symbol)]
                yield from ((ancestor ^ _MIXED, hashed(joined)) for ancestor in joined)

    def _value(self, symbol: Symbol) -> int:
        resolver, definition = self._resolver, symbol.definition
        if definition.kind == "import":
            return self._signatures.of(symbol)
        related = [
            () if definition.kind in DATA_KINDS else resolver.groups.of(symbol),
            resolver.overrides.overridden(symbol),
            self._registries.filled_by(symbol),
        ]
        if definition.kind in TYPE_KINDS:
            related.append(resolver.hierarchy.parts(symbol))
        identities = [list(map(self._identity, symbols)) for symbols in related]
        return hashed(self._signatures.of(symbol), identities)

    def _keys_of_symbol(self, symbol: Symbol) -> Iterator[int]:
        codebase, definition, scope = self._codebase, symbol.definition, symbol.scope
        language, type_ = symbol.unit.language, self._codebase.type_of(symbol)
        words = list(map(of_word, used_names(symbol)))
        yield self._identity(symbol)
        if type_:
            relatives = codebase.kin(type_)
            for word in words:
                yield self._identity(type_) ^ word
                yield from (self._identity(relative) ^ word ^ _BELOW for relative in relatives)
            if definition.kind == "constructor" or type_.definition.kind == "interface":
                yield self._identity(type_) ^ of_word(BY_ROLE)
        elif scope.kind in ("function", "block"):
            return
        elif scope.kind == "module":
            yield _in_folder(parent(symbol.unit.path), symbol.name)
        if definition.kind == "import":
            is_own = scope.kind == "module" or definition.flags & FILE_LOCAL
            yield from () if is_own and not language.header_suffixes else words
        elif (
            not (type_ or scope.kind == "module")
            or scope.namespace is not None
            or definition.receiver
            or definition.kind == "macro"
            or (type_ and language.structural_interfaces)
        ):
            yield from words


def specifiers_in(unit: Unit) -> list[str]:
    columns = (
        unit.uses[column :: x.USE_WIDTH] for column in (x.USE_FORM, x.USE_NAME, x.USE_RECEIVER)
    )
    rows = zip(*columns, strict=True)
    return sorted(
        {unit.names[name] for form, name, outer in rows if form == x.MODULE and not outer}
    )


def surroundings(language: Language, path: str, specifiers: list[str], project: Project) -> int:
    """A hash of what the layout says about a file. That needs none of its facts."""

    def compute() -> int:
        answers = (
            [language.resolve_module(specifier, path, project) or "" for specifier in specifiers],
            language.module_files(path, project),
            language.provider_files(path, project),
            language.implicit_namespaces(path, project),
            language.placement(path, project),
        )
        return hashed([list(map(of_word, answer)) for answer in answers])

    return project.remember(("surroundings", path, *specifiers), compute)


def _visible(unit: Unit) -> Iterator[Symbol]:
    """The definitions that code in another file may find. A local type can escape as a value."""
    for index, definition in enumerate(unit.definitions):
        is_local = unit.scopes[definition.scope].kind in ("function", "block")
        if index and (not is_local or definition.kind in TYPE_KINDS):
            yield unit.symbol(index)


def _in_folder(folder: str, name: str) -> int:
    """By the folder's last name, since one package may have parts under several roots."""
    return hashed(of_word(basename(folder)), of_word(name))
