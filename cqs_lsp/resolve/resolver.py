"""The resolver's front: one object for one revision of the workspace."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import STATIC, TYPE, VALUE, Facts, use_count
from cqs_lsp.languages.language import Language
from cqs_lsp.languages.registry import load
from cqs_lsp.resolve.asked import Asked
from cqs_lsp.resolve.calls import Calls
from cqs_lsp.resolve.groups import Groups
from cqs_lsp.resolve.hierarchy import Hierarchy
from cqs_lsp.resolve.includes import Includes
from cqs_lsp.resolve.inference import Inference
from cqs_lsp.resolve.macros import Macros
from cqs_lsp.resolve.members import Members
from cqs_lsp.resolve.memo import MAX_DEPTH, Memo
from cqs_lsp.resolve.modules import Modules
from cqs_lsp.resolve.overloads import Overloads
from cqs_lsp.resolve.overrides import Overrides
from cqs_lsp.resolve.receivers import Lookup
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.scopes import Scopes
from cqs_lsp.resolve.types import UNFINISHED, Binding, Instance, Type, name_of, non_null
from cqs_lsp.resolve.units import Symbol, Unit, Use
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.index import Outdated
from cqs_lsp.workspace.workspace import Workspace

MOST_USES = 1_000_000  # in memory: about 250 MB. Django has 750,000
MOST_USES_IF_HUGE = 400_000  # the indexes take the room, and no amount would be enough
_CALLS_A_LEVEL = 24


class Resolver:
    def __init__(self, workspace: Workspace, is_frugal: bool = False) -> None:
        """A frugal one puts units to sleep rather than hold the facts of very many files."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _CALLS_A_LEVEL))
        self.workspace = workspace
        self.revision = workspace.revision
        self.carried_edits = 0
        self.loaded_uses = 0  # in all its units, asleep or not
        self._is_frugal = is_frugal
        self._unforgotten: list[Unit] = []  # asleep, but the memo may be filling their tables
        self.memo = Memo()
        self.note: Callable[[Asked], None] = _unheard
        self.units: dict[str, Unit | None] = {}
        self._preludes: dict[str, list[Unit]] = {}
        self.scopes = Scopes(self)
        self.modules = Modules(self)
        self.includes = Includes(self)
        self.macros = Macros(self)
        self.members = Members(self)
        self.hierarchy = Hierarchy(self)
        self.inference = Inference(self)
        self.calls = Calls(self)
        self.overloads = Overloads(self)
        self.groups = Groups(self)
        self.overrides = Overrides(self)

    def bind(self, unit: Unit, use: Expr) -> Binding:
        """What a use means."""
        return unit.bindings.get(use) or self.memo.get(
            unit.bindings, use, UNFINISHED, self._bind, unit, use
        )

    def type_of(self, unit: Unit, expr: Expr) -> Type:
        return self.inference.of_expression(unit, expr)

    @contextmanager
    def noting(self, unit: Unit, note: Callable[[Asked], None]) -> Iterator[None]:
        """Reports what is looked up meanwhile. The unit's memos go first, as they would hide that,
        and afterwards, as they are most of its size."""
        self._forget(unit)
        self.note = note
        try:
            yield
            for binding in unit.bindings.values():  # a memo may have hidden the way to these
                for hit in binding.hits:
                    note(hit.symbol)
        finally:
            self.note = _unheard
            self._forget(unit)

    def _forget(self, unit: Unit) -> None:
        unit.forget()
        for part in self.inference, self.scopes, self.groups, self.overrides:
            part.forget(unit.symbols.values())

    def _bind(self, unit: Unit, use: Expr) -> Binding:
        form, name, at, scope, receiver, call, traits = unit.uses[use : use + x.USE_WIDTH]
        request = Request(unit, unit.names[name], traits, at, scope, call)
        if traits & x.ABBREVIATED:
            request.name += unit.language.omitted_suffix
            if (whole := self._look_up(form, receiver, request)).hits:
                return whole
            request.name = unit.names[name]
        binding = self._look_up(form, receiver, request)
        if traits & x.QUALIFIER and self._means_its_type(binding, unit.use(use + x.USE_WIDTH)):
            request.traits &= ~VALUE
            return self._look_up(form, receiver, request)
        return binding

    def _means_its_type(self, binding: Binding, member: Use) -> bool:
        """Whether in `Color.Red` the property `Color Color` stands before a static member."""
        symbol = binding.hits[0].symbol if binding.hits else None
        if symbol is None or symbol.definition.space & TYPE:
            return False
        type_ = non_null(self.type_of(symbol.unit, symbol.definition.type))
        if name_of(type_) != symbol.name:
            return False
        found = self.members.find(type_, Request(member.unit, member.name, member.traits)).hits
        if not found:  # an outside type; nothing is set from itself
            own = symbol.definition
            return symbol.unit is member.unit and own.start <= member.at < own.end
        first = found[0].symbol.definition
        return bool(first.flags & STATIC or first.space & TYPE) and not first.receiver

    def _look_up(self, form: int, receiver: Expr, request: Request) -> Binding:
        unit = request.unit
        if form == x.NAME:
            binding = self.scopes.find(request)
        elif form == x.MEMBER:
            holder = self.inference.of_expression(unit, receiver)
            if unit.language.implicit_receivers:
                return Lookup(self, request).member(holder)
            binding = self.members.find(holder, request)
            if request.traits & x.KEY and not binding.hits and type(holder) is Instance:
                binding = self.scopes.find(request)
        elif form == x.KEYWORD:
            return self.calls.parameter_named(receiver, request)
        elif form == x.MODULE:
            return self.modules.named(receiver, request)
        else:
            return self.scopes.provider(request)
        if request.rejected and not binding.hits and binding.certainty != "outside":
            return Binding(request.rejected)
        return binding

    # Units

    def unit(self, path: str) -> Unit | None:
        """None for a file that is missing, skipped or in no language of ours."""
        if path not in self.units:
            file = self.workspace.files.get(path)
            facts = file and self._facts(file)
            self.loaded_uses += use_count(facts) if facts else 0
            self.units[path] = (
                Unit(file, facts, load(file.language.name), file.language.family)
                if file and file.language and facts
                else None
            )
        return self.units[path]

    def _facts(self, file: File) -> Facts | None:
        index = self.workspace.index
        if self._is_frugal and index.loaded_uses > MOST_USES_IF_HUGE:
            most = MOST_USES_IF_HUGE if index.is_huge else MOST_USES
            for earliest in index.unload(most * 19 // 20) if index.loaded_uses > most else ():
                if (unit := self.units.get(earliest.path)) and unit.file is earliest:
                    unit.sleep(self._facts_again)
                    self._unforgotten.append(unit)
            while self._unforgotten and self.memo.is_idle:
                self._unforgotten.pop().forget()
        return index.facts(file)

    def _facts_again(self, file: File) -> Facts:
        facts = self._facts(file)
        if facts is None or file.path in self.workspace.index.outdated:
            raise Outdated(file.path)  # and the cache may have lost what it was
        return facts

    def units_of(self, files: Iterable[File]) -> Iterator[Unit]:
        return filter(None, (self.unit(file.path) for file in files))

    def all_units(self) -> Iterator[Unit]:
        self.workspace.index.complete()
        return self.units_of(sorted(self.workspace.files.values(), key=lambda file: file.path))

    def defined(self, family: str, key: str, name: str) -> list[Symbol]:
        """Every definition of a name in the files that hold a key; the caller filters them."""
        return list(self.each_defined(family, key, name))

    def each_defined(self, family: str, key: str, name: str) -> Iterator[Symbol]:
        """The same, each while its unit is still awake."""
        for unit in self.units_of(self.workspace.index.defining(family, key, name)):
            yield from unit.symbols_named(name)

    def prelude(self, user: Unit) -> Unit | None:
        return next(iter(self.preludes(user)), None)

    def preludes(self, user: Unit) -> list[Unit]:
        """Its language's own, then the one that this builds on."""
        return self._preludes_of(user.language, user)

    def prelude_naming(self, user: Unit, name: str) -> Unit | None:
        """The first prelude that defines a name, at its top or as a member."""
        return next((prelude for prelude in self.preludes(user) if name in prelude.named), None)

    def _preludes_of(self, language: Language, user: Unit) -> list[Unit]:
        if language.name not in self._preludes:
            units = []
            if language.prelude is not None:
                file = File(language.prelude.as_posix(), user.file.language)
                units.append(Unit(file, _prelude_facts(language), language, user.family))
                units[0].is_prelude = True
            if language.builds_on:
                units += self._preludes_of(load(language.builds_on), user)
            self._preludes[language.name] = units
        return self._preludes[language.name]


def _unheard(asked: Asked) -> None:
    pass


@cache
def _prelude_facts(language: Language) -> Facts:
    from cqs_lsp.extract.extractor import extract
    from cqs_lsp.text.source import source_of_file

    assert language.prelude is not None
    written_in = load(language.prelude_language) if language.prelude_language else language
    return extract(source_of_file(language.prelude.read_bytes()), written_in)
