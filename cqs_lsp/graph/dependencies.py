"""The whole project's graph: for each node, what it may run or read."""

from array import array
from bisect import bisect_right
from typing import NamedTuple, get_args

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import DECLARATION, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.computed import computed_names
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.links import LinkKind, Links
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS, FileNodes
from cqs_lsp.resolve.units import Symbol, Unit

KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
_CODES = {kind: code for code, kind in enumerate(KINDS)}


class Edges(NamedTuple):
    sources: "array[int]"
    targets: "array[int]"
    kinds: "array[int]"  # indexes into KINDS


class Dependencies:
    """Vertices are numbers: first each file's definitions, then *junctions*.

    A junction stands for "an instance of this type" or "any member of this name", and keeps the
    number of edges linear in the size of the code.
    """

    def __init__(self, codebase: Codebase, links: Links, hooks: Hooks) -> None:
        self.codebase = codebase
        self._links = links
        self._hooks = hooks
        self.files = list(codebase.files())
        codebase.find_all_mixing()
        self._starts = [0]
        for file in self.files:
            self._starts.append(self._starts[-1] + len(file.unit.definitions))
        self._bases = {
            file.unit: base for file, base in zip(self.files, self._starts, strict=False)
        }
        self.first_junction = self.size = self._starts[-1]
        self.edges = Edges(array("i"), array("i"), array("b"))
        self.tests = [self._bases[f.unit] + index for f in self.files for index in sorted(f.tests)]
        self.product_functions = [
            self._bases[file.unit] + index
            for file in self.files
            if not file.is_test_file
            for index in file.parents
            if file.unit.definitions[index].kind in RUNNING_KINDS
            and not file.unit.definitions[index].flags & DECLARATION
        ]
        self.instances: dict[Symbol, int] = {}
        self._by_name: dict[tuple[str, str], int] = {}
        self._groups: dict[Symbol, list[int]] = {}
        self._pending: dict[tuple[int, int], LinkKind] = {}
        self._names: dict[str, set[str]] = {}
        for file in self.files:
            names = self._names.setdefault(file.unit.family, set())
            names.update(file.unit.definitions[index].name for index in file.parents)
        for file in self.files:
            codebase.checkpoint()
            self._add_uses(file)
            self._add_structure(file)
            self._add_computed(file)
            self._flush()
        del self._groups, self._names

    def vertex(self, symbol: Symbol) -> int:
        return self._bases[symbol.unit] + symbol.index

    def symbol(self, vertex: int) -> Symbol:
        position = bisect_right(self._starts, vertex) - 1
        return self.files[position].unit.symbol(vertex - self._starts[position])

    # Edges

    def _add(self, source: int, target: int, kind: LinkKind) -> None:
        earlier = self._pending.get((source, target))
        if source != target and (earlier is None or _CODES[kind] < _CODES[earlier]):
            self._pending[source, target] = kind

    def _link(self, source: int, target: Symbol, kind: LinkKind) -> None:
        if kind == "instance":
            return self._add(source, self._instance(target), kind)
        if target not in self._groups:
            is_data = target.definition.kind in DATA_KINDS
            group = [target] if is_data else self.codebase.group(target)
            self._groups[target] = [self.vertex(s) for s in group if s.unit in self._bases]
        for vertex in self._groups[target]:
            self._add(source, vertex, kind)

    def _flush(self) -> None:
        self.edges.sources.extend([source for source, _ in self._pending])
        self.edges.targets.extend([target for _, target in self._pending])
        self.edges.kinds.extend([_CODES[kind] for kind in self._pending.values()])
        self._pending.clear()

    def _add_uses(self, file: FileNodes) -> None:
        unit, links = file.unit, self._links
        base, names, uses = self._bases[unit], self._names[unit.family], unit.uses
        wanted = {index for index, name in enumerate(unit.names) if name in names}
        aliases = {s.name for symbols in unit.renaming_imports.values() for s in symbols}
        wanted.update(index for index, name in enumerate(unit.names) if name in aliases)
        for owner, row in file.owned_uses(wanted):
            if uses[row + x.USE_TRAITS] & x.IMPORT or _is_plain_local(unit, row):
                continue
            source, name = base + owner, unit.names[uses[row + x.USE_NAME]]
            for target, kind in links.of(unit, row):
                if kind != "import":
                    self._link(source, target, kind)
            if links.is_open(unit, row):
                self._add(source, self._any_member(unit.family, name), "name")
            else:
                for member in links.in_relatives(unit, row):
                    self._link(source, member, "override")
        for row in file.rows_within(0, 1 << 31) if 0 in file.owners_within(0, 1 << 30) else ():
            call = uses[row + x.USE_CALL]
            if call and not file.owner_at(uses[row + x.USE_AT]) and len(unit.operands(call)) > 1:
                for registry in self._hooks.registries(unit, row):
                    self._add(self.vertex(registry), base, "registration")

    def _add_structure(self, file: FileNodes) -> None:
        unit, base = file.unit, self._bases[file.unit]
        for index, parent in file.parents.items():
            definition, around = unit.definitions[index], unit.definitions[parent]
            if index in file.tests:
                for set_up in self._hooks.set_ups(unit.symbol(index)):
                    self._add(base + index, self.vertex(set_up), "set-up")
                continue
            if definition.decorators:
                self._add_registration(file, unit.symbol(index))
            scope = unit.scopes[definition.scope]
            is_in_literal = scope.kind == "class" and scope.owner not in file.parents
            is_local_type = definition.kind in TYPE_KINDS and around.kind in RUNNING_KINDS
            if around.kind in DATA_KINDS or is_in_literal or is_local_type:
                self._add(base + parent, base + index, "part")
            if definition.kind == "constructor" and not unit.language.inherits_constructors:
                self._add_implied_by_constructor(unit.symbol(index))

    def _add_registration(self, file: FileNodes, symbol: Symbol) -> None:
        unit, parent = file.unit, file.parents[symbol.index]
        registrars = self._hooks.registrars(symbol)
        registries = [r for row in registrars if row for r in self._hooks.registries(unit, row)]
        if registrars and unit.definitions[parent].kind in RUNNING_KINDS:
            registries = [unit.symbol(parent)]
        for registry in registries:
            self._link(self.vertex(registry), symbol, "registration")
            if symbol.definition.kind in TYPE_KINDS:
                self._link(self.vertex(registry), symbol, "instance")

    def _add_implied_by_constructor(self, constructor: Symbol) -> None:
        """Field initialisers, and the base's constructor that needs no arguments."""
        codebase, source = self.codebase, self.vertex(constructor)
        if (type_ := codebase.type_of(constructor)) is None:
            return
        for ancestor in codebase.ancestors(type_):
            for member in codebase.members(ancestor):
                definition = member.definition
                if (
                    definition.kind == "constructor"
                    and ancestor is not type_
                    and not definition.parameters
                ):
                    self._add(source, self.vertex(member), "constructor")
                elif definition.kind == "field" and definition.value < 0 and ancestor is type_:
                    self._add(source, self.vertex(member), "part")

    def _add_computed(self, file: FileNodes) -> None:
        family = file.unit.family
        for computed in computed_names(self.codebase, file):
            names = (
                [computed.prefix]
                if computed.is_whole
                else sorted(filter(computed.fits, self._names[family]))
            )
            for name in names:
                for target in self.codebase.named(family, name):
                    self._add(
                        self._bases[file.unit] + computed.owner, self.vertex(target), "computed"
                    )

    # Junctions

    def _junction(self) -> int:
        self.size += 1
        return self.size - 1

    def _any_member(self, family: str, name: str) -> int:
        if (family, name) not in self._by_name:
            junction = self._by_name[family, name] = self._junction()
            for symbol in self.codebase.named(family, name):
                if symbol.owner is not None or symbol.definition.receiver:
                    self._add(junction, self.vertex(symbol), "name")
        return self._by_name[family, name]

    def _instance(self, type_: Symbol) -> int:
        if type_ not in self.instances:
            junction = self.instances[type_] = self._junction()
            self._add(junction, self.vertex(type_), "instance")
            for member in self.codebase.members(type_):
                if self._hooks.is_hook(member) != "no" and not self.codebase.is_test(member):
                    self._add(junction, self.vertex(member), "hook")
            for ancestor in self.codebase.ancestors(type_):
                if ancestor is not type_ and self.codebase.is_node(ancestor):
                    self._add(junction, self._instance(ancestor), "instance")
        return self.instances[type_]


def _is_plain_local(unit: Unit, row: int) -> bool:
    """Tells most uses of local variables without binding them."""
    uses = unit.uses
    if uses[row] != x.NAME or uses[row + x.USE_CALL]:
        return False
    scope = uses[row + x.USE_SCOPE]
    indexes = unit.by_scope(unit.names[uses[row + x.USE_NAME]]).get(scope)
    if not indexes or unit.scopes[scope].kind != "function":
        return False
    first = unit.definitions[indexes[0]]
    return first.kind in ("variable", "parameter") and first.visible_from <= uses[row + x.USE_AT]
