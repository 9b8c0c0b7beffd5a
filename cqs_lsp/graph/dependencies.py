"""The whole project's graph: for each node, what it may run or read."""

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.digraph import Digraph
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.instances import Instances
from cqs_lsp.graph.links import Link, LinkKind, Links
from cqs_lsp.graph.lookups import Lookups
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS, FileNodes
from cqs_lsp.resolve.mentions import used_names
from cqs_lsp.resolve.units import Symbol, Unit


def dependencies(codebase: Codebase, links: Links, hooks: Hooks) -> Digraph:
    graph = Digraph(codebase)
    codebase.find_all_mixing()
    _Builder(graph, links, hooks).build()
    return graph


class _Builder:
    def __init__(self, graph: Digraph, links: Links, hooks: Hooks) -> None:
        self._graph = graph
        self._codebase = graph.codebase
        self._links = links
        self._hooks = hooks
        self._by_name: dict[tuple[str, bool, str], int] = {}
        self._registered: dict[Symbol, int] = {}  # a registry -> the junction of what it holds
        self._names: dict[str, set[str]] = {}  # by family: all that a use of a node can spell
        for file in graph.files:
            unit, names = file.unit, self._names.setdefault(file.unit.family, set())
            names.update(*(used_names(unit.symbol(index)) for index in file.parents))
            names.update(s.name for aliases in unit.renaming_imports.values() for s in aliases)
        self._of_tests = {file.unit for file in graph.files if file.is_test_file}
        self._instances = Instances(graph, hooks)
        self._lookups = Lookups(graph, self._instances, self._names)

    def build(self) -> None:
        for steps in ((self._add_uses, self._add_structure), (self._lookups.add_strings,)):
            for file in self._graph.files:
                self._codebase.checkpoint()
                for add in steps:
                    add(file)
                self._graph.end_file()
        self._lookups.add_entries()
        self._add_registered()
        self._graph.end_file()

    def _link(self, tail: int, target: Symbol, kind: LinkKind) -> None:
        if kind == "instance":
            self._graph.add(tail, self._instances.of(target), kind)
        else:
            self._graph.link(tail, target, kind)

    def _add_uses(self, file: FileNodes) -> None:
        unit, links, graph = file.unit, self._links, self._graph
        base, names, uses = graph.bases[unit], self._names[unit.family], unit.uses
        wanted = {index for index, name in enumerate(unit.names) if name in names}
        for owner, row in file.owned_uses(wanted):
            if uses[row + x.USE_TRAITS] & x.IMPORT or _is_plain_local(unit, row):
                continue
            tail = base + owner
            found = links.of(unit, row)
            if links.is_open(unit, row):
                name = unit.names[uses[row + x.USE_NAME]]
                graph.add(tail, self._any_member(file, name), "name")
            else:
                found += [Link(member, "override") for member in links.in_relatives(unit, row)]
            for target, kind in found:
                if kind in ("override", "type") and target.unit in self._of_tests:
                    if kind == "type" and target.definition.kind in TYPE_KINDS:
                        kind = "instance"  # a framework may make it
                    elif not file.is_test_file:
                        continue  # see `Instances.of`
                if kind == "reference" and target.definition.kind != "constructor":
                    if self._lookups.note_reference(tail, unit.use(row), target):
                        continue
                if kind != "import":
                    self._link(tail, target, kind)
        types = {index for index, name in enumerate(unit.names) if name[:1].isupper()}
        for owner, row in file.owned_uses(types if file.conventions.is_duck_typed else set()):
            if uses[row + x.USE_CALL]:
                self._instances.add_handed_out(base + owner, unit.use(row))
        for owner, row in file.owned_uses(set(range(len(unit.names)))):
            if not owner and (call := uses[row + x.USE_CALL]) and len(unit.operands(call)) > 1:
                for registry in self._hooks.registries(unit, row):
                    graph.add(self._contents(registry), base, "registration")

    def _add_structure(self, file: FileNodes) -> None:
        unit, base = file.unit, self._graph.bases[file.unit]
        for index, parent in file.parents.items():
            definition, around = unit.definitions[index], unit.definitions[parent]
            if index in file.tests:
                for set_up in self._hooks.set_ups(unit.symbol(index)):
                    self._graph.add(base + index, self._graph.vertex(set_up), "set-up")
                continue
            if definition.decorators:
                self._add_registration(file, unit.symbol(index))
                self._lookups.note_decorated(unit.symbol(index))
            scope = unit.scopes[definition.scope]
            is_in_literal = scope.kind == "class" and scope.owner not in file.parents
            is_local_type = definition.kind in TYPE_KINDS and around.kind in RUNNING_KINDS
            if around.kind in DATA_KINDS or is_in_literal or is_local_type:
                self._graph.add(base + parent, base + index, "part")
            if definition.kind == "constructor" and not unit.language.inherits_constructors:
                self._add_implied_by_constructor(unit.symbol(index))

    def _add_registration(self, file: FileNodes, symbol: Symbol) -> None:
        unit, parent = file.unit, file.parents[symbol.index]
        registrars = self._hooks.registrars(symbol)
        registries = [r for row in registrars if row for r in self._hooks.registries(unit, row)]
        if registrars and unit.definitions[parent].kind in RUNNING_KINDS:
            registries = [unit.symbol(parent)]
        for registry in registries:
            self._link(self._contents(registry), symbol, "registration")
            if symbol.definition.kind in TYPE_KINDS:
                self._link(self._contents(registry), symbol, "instance")

    def _contents(self, registry: Symbol) -> int:
        if registry.definition.kind not in DATA_KINDS:
            return self._graph.vertex(registry)
        if registry not in self._registered:
            self._registered[registry] = self._graph.junction()
        return self._registered[registry]

    def _add_registered(self) -> None:
        """Whatever uses a registry may run what it holds, unless it only fills it."""
        graph = self._graph
        registries = {graph.vertex(registry): registry for registry in self._registered}
        for tail, head in zip(graph.tails, graph.heads, strict=True):
            if head in registries:
                user = graph.symbol(tail) if tail < graph.first_junction else None
                if user is None or not self._hooks.fills(user, registries[head]):
                    graph.add(tail, self._registered[registries[head]], "registration")

    def _add_implied_by_constructor(self, constructor: Symbol) -> None:
        """Field initialisers, and the base's constructor that needs no arguments."""
        codebase, source = self._codebase, self._graph.vertex(constructor)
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
                    self._graph.add(source, self._graph.vertex(member), "constructor")
                elif definition.kind == "field" and definition.value < 0 and ancestor is type_:
                    self._graph.add(source, self._graph.vertex(member), "part")

    def _any_member(self, file: FileNodes, name: str) -> int:
        key = file.unit.family, file.is_test_file, name
        if key not in self._by_name:
            junction = self._by_name[key] = self._graph.junction()
            for symbol in self._codebase.named(file.unit.family, name):
                is_member = symbol.owner is not None or symbol.definition.receiver
                if is_member and self._codebase.may_guess(file, symbol):
                    self._graph.add(junction, self._graph.vertex(symbol), "name")
        return self._by_name[key]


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
