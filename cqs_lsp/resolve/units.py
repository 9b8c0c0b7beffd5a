"""A file's facts, with the indexes and memos that resolving needs."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.keys import is_shared
from cqs_lsp.facts.records import ANONYMOUS, DECLARATION, Definition, Facts, Scope
from cqs_lsp.languages.language import Language
from cqs_lsp.text.lines import LineMap
from cqs_lsp.workspace.files import File

if TYPE_CHECKING:
    from cqs_lsp.resolve.types import Binding, Type

_LONGEST_NAME_BYTES = 300
_NOWHERE: Mapping[int, list[int]] = {}


class Use(NamedTuple):
    """A row of `Facts.uses`, spelled out. Hot paths read the row itself."""

    unit: Unit
    row: Expr
    form: int
    name: str
    at: int
    scope: int
    receiver: Expr
    call: Expr
    traits: int

    @property
    def end(self) -> int:
        return self.at if self.traits & x.IMPLICIT else self.at + len(self.name.encode())


class Unit:
    def __init__(self, file: File, facts: Facts, language: Language, family: str) -> None:
        self.path = file.path
        self.language = language
        self.family = family
        self.is_prelude = False
        self.expanding: tuple[Symbol, ...] = ()  # the macros whose expansion this copy serves
        self.symbols: dict[int, Symbol] = {}
        self.inferred: set[Symbol] = set()  # whose type or result was taken from their code
        self.bindings: dict[Expr, Binding] = {}
        self.types: dict[Expr, Type] = {}
        self._load(file, facts)

    def _load(self, file: File, facts: Facts) -> None:
        self.file = file
        self.facts = facts
        self.names = facts.names
        self.definitions = facts.definitions
        self.scopes = facts.scopes
        self.uses = memoryview(facts.uses).cast("i")
        self.expressions = memoryview(facts.expressions).cast("i")
        self.lines = LineMap(facts.line_starts, facts.wide_lines)
        self.named = {d.name: index for index, d in enumerate(facts.definitions)}
        """Each name that is defined -> its last definition."""
        self._namesakes = memoryview(facts.namesakes).cast("i")
        self._by_scope: dict[str, dict[int, list[int]]] = {}

    def replace(self, file: File, facts: Facts, moved: Mapping[int, int]) -> None:
        """Takes an edited version, keeping the symbols whose new indexes `moved` gives."""
        self.symbols = {moved[i]: symbol for i, symbol in self.symbols.items() if i in moved}
        for index, symbol in self.symbols.items():
            symbol.index, symbol.definition = index, facts.definitions[index]
        self.forget()
        self._unload()
        self._load(file, facts)

    def forget(self) -> None:
        """What its uses and expressions mean. Only while the memo is idle."""
        self.bindings.clear()
        self.types.clear()

    def sleep(self, reload: Callable[[File], Facts]) -> None:
        """Lets go of its facts until they are needed. Its symbols stay good."""
        self._unload()
        self._reload = reload
        self.__class__ = SleepingUnit  # so that a waking one pays nothing for this

    def _unload(self) -> None:
        for name in _LOADED & vars(self).keys():
            delattr(self, name)

    def __repr__(self) -> str:
        return f"<Unit {self.path}>"

    def symbol(self, index: int) -> Symbol:
        symbol = self.symbols.get(index)
        if symbol is None:
            symbol = self.symbols[index] = Symbol(self, index)
        return symbol

    def by_scope(self, name: str) -> Mapping[int, list[int]]:
        """The definitions of a name, in order, for each scope that has any."""
        found = self._by_scope.get(name)
        if found is None:
            if name not in self.named:
                return _NOWHERE
            found, index = {}, self.named[name]
            while index >= 0:
                found.setdefault(self.definitions[index].scope, []).append(index)
                index = self._namesakes[index]
            found = self._by_scope[name] = {s: found[s][::-1] for s in reversed(found)}
        return found

    def symbols_in(self, scope: int, name: str) -> list[Symbol]:
        return [self.symbol(index) for index in self.by_scope(name).get(scope, ())]

    def symbols_named(self, name: str) -> list[Symbol]:
        return [self.symbol(i) for indexes in self.by_scope(name).values() for i in indexes]

    def constructors(self, scope: int) -> list[Symbol]:
        return [self.symbol(index) for index in self._constructors.get(scope, ())]

    def use(self, row: Expr) -> Use:
        form, name, at, scope, receiver, call, traits = self.uses[row : row + x.USE_WIDTH]
        return Use(self, row, form, self.names[name], at, scope, receiver, call, traits)

    def rows(self) -> range:
        """Every use."""
        return range(x.USE_WIDTH, len(self.uses), x.USE_WIDTH)

    def rows_named(self, name: str) -> Iterator[Expr]:
        if name in self.names:
            wanted = self.names.index(name).to_bytes(4, sys.byteorder)
            column, found = self._name_column, 0
            while (found := column.find(wanted, found + 1)) >= 0:
                if found % 4 == 0:
                    yield found // 4 * x.USE_WIDTH

    def operands(self, expr: Expr) -> memoryview:
        return self.expressions[2 - expr : 2 - expr + self.expressions[1 - expr]]

    def operator(self, expr: Expr) -> int:
        return self.expressions[-expr] if expr < 0 else 0

    def uses_at(self, offset: int) -> list[Use]:
        """The spelled uses that touch an offset: those that start nearest before it."""
        column = self._offset_column
        for at in range(offset, max(offset - _LONGEST_NAME_BYTES, -1), -1):
            if at in self._offsets:
                found, uses = 0, []
                for _ in range(column.count(at)):
                    found = column.index(at, found) + 1
                    uses.append(self.use(found * x.USE_WIDTH))
                if uses := [use for use in uses if not use.traits & x.IMPLICIT]:
                    return [use for use in uses if offset <= use.end]
        return []

    def symbols_at(self, offset: int) -> list[Symbol]:
        """The definitions whose names touch an offset."""
        earliest = offset - _LONGEST_NAME_BYTES
        return [
            self.symbol(index)
            for index, definition in enumerate(self.definitions)
            if earliest <= definition.at <= offset <= definition.name_end
            and not definition.flags & ANONYMOUS
        ]

    def owners(self, scope: int) -> Iterator[Symbol]:
        """The definitions that enclose a scope, innermost first; the file comes last."""
        while scope >= 0:
            if self.scopes[scope].owner >= 0:
                yield self.symbol(self.scopes[scope].owner)
            scope = self.scopes[scope].parent

    @cached_property
    def renaming_imports(self) -> dict[str, list[Symbol]]:
        """Those that give a thing another name, by the name it had; by "" where that is unclear."""
        found: dict[str, list[Symbol]] = {}
        for index, definition in enumerate(self.definitions):
            if definition.kind == "import":
                use = definition.value
                original = self.names[self.uses[use + x.USE_NAME]] if use > 0 else ""
                if original != definition.name:
                    is_named = use > 0 and self.uses[use] != x.MODULE
                    found.setdefault(original if is_named else "", []).append(self.symbol(index))
        return found

    @cached_property
    def directives(self) -> dict[str, list[tuple[Expr, int]]]:
        """What its scopes open, for each namespace in which they open anything."""
        found: dict[str, list[tuple[Expr, int]]] = {}
        for scope in self.scopes:
            if scope.opens and scope.namespace is not None:
                found.setdefault(scope.namespace, []).extend(scope.opens)
        return found

    @cached_property
    def deriving(self) -> list[Symbol]:
        """The types and extension blocks that have bases."""
        return [self.symbol(i) for i, definition in enumerate(self.definitions) if definition.bases]

    @cached_property
    def _constructors(self) -> dict[int, list[int]]:
        by_scope: dict[int, list[int]] = {}
        for index, definition in enumerate(self.definitions):
            if definition.kind == "constructor":
                by_scope.setdefault(definition.scope, []).append(index)
        return by_scope

    @cached_property
    def _name_column(self) -> bytes:
        return self.uses[x.USE_NAME :: x.USE_WIDTH].tobytes()

    @cached_property
    def _offset_column(self) -> list[int]:
        return self.uses[x.USE_WIDTH + x.USE_AT :: x.USE_WIDTH].tolist()

    @cached_property
    def _offsets(self) -> set[int]:
        return set(self._offset_column)


class SleepingUnit(Unit):
    def __getattr__(self, name: str) -> object:
        if name not in _LOADED:
            raise AttributeError(name)
        self._load(self.file, self._reload(self.file))
        self.__class__ = Unit  # type: ignore[assignment]
        return getattr(self, name)


_LOADED = frozenset(
    {"facts", "names", "definitions", "scopes", "uses", "expressions"}
    | {"named", "_namesakes", "_by_scope"}
    | {name for name, member in vars(Unit).items() if isinstance(member, cached_property)}
)


class Symbol:
    """Compared by identity, and good for as long as its resolver."""

    __slots__ = ("definition", "index", "unit")

    def __init__(self, unit: Unit, index: int) -> None:
        self.unit = unit
        self.index = index
        self.definition: Definition = unit.definitions[index]

    def __repr__(self) -> str:
        line = self.unit.lines.line(self.definition.at) + 1
        return f"<{self.definition.kind} {self.name} {self.unit.path}:{line}>"

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def scope(self) -> Scope:
        return self.unit.scopes[self.definition.scope]

    @property
    def owner(self) -> Symbol | None:
        """The type or extension block that it is a member of."""
        scope = self.scope
        return self.unit.symbol(scope.owner) if scope.kind == "class" else None

    @property
    def is_shared(self) -> bool:
        return is_shared(self.definition, self.scope)

    @property
    def is_declaration(self) -> bool:
        unit = self.unit
        return bool(self.definition.flags & DECLARATION) or unit.path.endswith(
            unit.language.declaration_suffixes
        )

    @property
    def parameters(self) -> list[Symbol]:
        return [self.unit.symbol(index) for index in self.definition.parameters]

    @property
    def place(self) -> tuple[str, int]:
        """A sort key that does not depend on the order of questions."""
        return self.unit.path, self.definition.at
