"""What runs without being named: hooks on instances, registered functions, a test's set-up."""

from collections.abc import Iterator
from typing import Literal

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import OVERRIDE, PROVIDER, STATIC, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS, FileNodes
from cqs_lsp.languages.conventions import head_use
from cqs_lsp.resolve.types import Instance, Tuple, name_of
from cqs_lsp.resolve.units import Symbol, Unit

Sureness = Literal["surely", "perhaps", "no"]


class Hooks:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._outside_bases: dict[Symbol, str] = {}
        self._super_uses: dict[tuple[Unit, str], list[int]] = {}
        self._set_ups: dict[tuple[Unit, int], list[Symbol]] = {}
        self._registries: dict[Symbol, list[Symbol]] = {}

    # Instances

    def is_hook(self, member: Symbol) -> Sureness:
        """We cannot see outside types, so without a mark an override of one is only a guess."""
        file, definition = self._codebase.file(member.unit), member.definition
        conventions, declared = file.conventions, file.declared(member.index)
        if member.owner is None or definition.kind == "constructor":
            return "no"
        if conventions.is_special(declared):
            return "surely"
        if definition.flags & OVERRIDE or self._calls_super(member):
            overridden = self._resolver.overrides.overridden(member)
            if not any(map(self._codebase.is_node, overridden)) or any(
                s.unit.is_prelude for s in overridden
            ):
                return "surely"
        if conventions.marks_overrides or conventions.visibility(declared) == "private":
            return "no"
        if member.unit.language.structural_interfaces:
            return "perhaps" if conventions.visibility(declared) == "public" else "no"
        is_static = definition.flags & STATIC and not conventions.is_duck_typed
        return "perhaps" if not is_static and self.outside_base_of(member) else "no"

    def is_likely_hook(self, member: Symbol) -> bool:
        """Less those that could only override what the prelude is known to lack."""
        sureness, type_ = self.is_hook(member), self._codebase.type_of(member)
        if sureness != "perhaps" or type_ is None or member.unit.language.structural_interfaces:
            return sureness != "no"
        prelude = self._resolver.prelude(member.unit)
        types = (type_, *self._codebase.mixed_with(type_))
        is_unseen = any(self._resolver.hierarchy.lineage(one).others for one in types)
        return is_unseen or (prelude is not None and member.name in prelude.named)

    def outside_base_of(self, member: Symbol) -> str:
        """The name of an outside type whose member this one could override."""
        codebase, owner = self._codebase, member.owner
        type_ = codebase.type_of(member)
        if owner is None or type_ is None or type_.unit.is_prelude:
            return owner.name if owner and owner.definition.bases else ""
        mixed = codebase.mixed_with
        return self.outside_base(type_) or max(map(self.outside_base, mixed(type_)), default="")

    def outside_base(self, type_: Symbol) -> str:
        if type_ not in self._outside_bases:
            lineage = self._resolver.hierarchy.lineage(type_)
            bases = [a for a in lineage.ancestors if a.symbol.unit.is_prelude] + [*lineage.others]
            inert = (
                ()
                if type_.unit.is_prelude
                else self._codebase.file(type_.unit).conventions.inert_bases
            )
            names = (
                name_of(base) or "an unknown type" for base in bases if type(base) is not Tuple
            )
            root = type_.unit.language.root_type
            self._outside_bases[type_] = next(
                (n for n in names if n not in inert and n != root), ""
            )
        return self._outside_bases[type_]

    def _calls_super(self, member: Symbol) -> bool:
        unit, definition = member.unit, member.definition
        if definition.kind not in RUNNING_KINDS:
            return False
        if (key := (unit, member.name)) not in self._super_uses:
            uses = map(unit.use, unit.rows_named(member.name))
            self._super_uses[key] = [u.at for u in uses if unit.operator(u.receiver) == x.SUPER]
        return any(definition.start < at < definition.end for at in self._super_uses[key])

    # Registration

    def registrars(self, symbol: Symbol) -> list[Expr]:
        """The uses that head those of its decorators which may keep it to call later."""
        unit, inert = symbol.unit, self._codebase.file(symbol.unit).conventions.inert_decorators
        heads = (head_use(unit.facts, decorator) for decorator in symbol.definition.decorators)
        return [row for row in heads if not row or unit.use(row).name not in inert]

    def registries(self, unit: Unit, callee: Expr) -> list[Symbol]:
        """Where a call may keep its arguments: its receiver, or what the function itself fills."""
        if receivers := self._stores(unit, unit.uses[callee + x.USE_RECEIVER]):
            return receivers
        called = self._resolver.bind(unit, callee).symbols
        return [store for function in called for store in self._filled_by(function)]

    def fills(self, function: Symbol, registry: Symbol) -> bool:
        """Of the functions that `registries` has met."""
        return registry in self._registries.get(function, ())

    def _filled_by(self, function: Symbol) -> list[Symbol]:
        if function not in self._registries:
            unit, definition = function.unit, function.definition
            is_running = definition.kind in RUNNING_KINDS
            rows = (
                self._codebase.file(unit).rows_within(definition.at, definition.end)
                if is_running
                else ()
            )
            uses = (
                use for use in map(unit.use, rows) if use.call and len(unit.operands(use.call)) > 1
            )
            stores = (store for use in uses for store in self._stores(unit, use.receiver))
            self._registries[function] = [s for s in stores if s.definition.kind in DATA_KINDS]
        return self._registries[function]

    def _stores(self, unit: Unit, receiver: Expr) -> list[Symbol]:
        while receiver > 0:
            symbols = filter(self._codebase.is_node, self._resolver.bind(unit, receiver).symbols)
            stores = [s for s in symbols if s.owner is None and s.definition.kind in _STORE_KINDS]
            if stores:
                return stores
            receiver = unit.uses[receiver + x.USE_RECEIVER]
        return []

    # Tests

    def set_ups(self, test: Symbol) -> Iterator[Symbol]:
        """What the runner calls before and after a test."""
        codebase, unit = self._codebase, test.unit
        file = codebase.file(unit)
        around = test  # `beforeEach` and the like belong to the suites and the file around it
        while around.definition.kind == "test":
            yield (around := unit.symbol(file.parents[around.index]))
        for owner in unit.owners(test.definition.scope):
            own = (
                self._resolver.hierarchy.self_type(owner)
                if owner.definition.kind in TYPE_KINDS
                else None
            )
            if isinstance(own, Instance):
                for type_ in codebase.ancestors(own.symbol) | codebase.mixed_with(own.symbol):
                    if not type_.unit.is_prelude:
                        yield from self._set_ups_in(
                            codebase.file(type_.unit), type_.definition.body
                        )
        yield from self._set_ups_in(file, 0)
        for shared in self._shared_files(file):
            yield from self._set_ups_in(shared, 0)

    def _set_ups_in(self, file: FileNodes, scope: int) -> list[Symbol]:
        key = file.unit, scope
        if key not in self._set_ups:
            symbols = map(file.unit.symbol, file.members.get(scope, ()))
            self._set_ups[key] = [
                symbol
                for symbol in symbols
                if symbol.definition.kind in RUNNING_KINDS
                and (
                    file.conventions.is_set_up(file.declared(symbol.index))
                    or symbol.definition.kind == "constructor"
                    or self._replaces_provider(file, symbol)
                )
            ]
        return self._set_ups[key]

    def _replaces_provider(self, file: FileNodes, symbol: Symbol) -> bool:
        """Shared fixtures get this one in place of their own neighbour of that name."""
        return bool(symbol.definition.flags & PROVIDER) and any(
            shared.unit.symbols_in(0, symbol.name) for shared in self._shared_files(file)
        )

    def _shared_files(self, file: FileNodes) -> list[FileNodes]:
        unit, project = file.unit, self._codebase.workspace.project
        paths = project.remember(
            ("shared with tests", unit.path),
            lambda: [
                *unit.language.provider_files(unit.path, project),
                *unit.language.module_files(unit.path, project),
            ],
        )
        units = filter(None, map(self._resolver.unit, paths))
        return [self._codebase.file(other) for other in units if other is not unit]


_STORE_KINDS = DATA_KINDS | TYPE_KINDS
