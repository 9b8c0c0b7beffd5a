"""For each node of one file, what it may run or read."""

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import DECLARATION, TYPE_KINDS
from cqs_lsp.graph.affinity import words_of_tests
from cqs_lsp.graph.draft import Draft
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.instances import Instances
from cqs_lsp.graph.links import Link, LinkKind, Links
from cqs_lsp.graph.lookups import Lookups
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS
from cqs_lsp.graph.registries import Registries
from cqs_lsp.graph.set_ups import SetUps
from cqs_lsp.graph.sheets import Drawing, junction
from cqs_lsp.resolve.units import Symbol, Unit


class Dependencies:
    def __init__(self, draft: Draft, links: Links, hooks: Hooks, registries: Registries) -> None:
        self._draft = draft
        self._codebase, self._file = draft.codebase, draft.file
        self._links = links
        self._hooks = hooks
        self._registries = registries
        self._instances = Instances(draft, hooks)
        self._lookups = Lookups(draft, self._instances)
        self._set_ups = SetUps(draft)

    def draw(self) -> Drawing:
        draft, file = self._draft, self._file
        self._add_uses()
        draft.mark("made unseen", draft.own[0])
        for index in file.parents:
            node = file.unit.symbol(index)
            self._add_structure(node)
            self._add_names(node)
            self._instances.add_node(node)
            self._set_ups.add_node(node)
        self._lookups.finish()
        return draft.drawing(words_of_tests(self._codebase, file))

    def _add_uses(self) -> None:
        draft, file, unit = self._draft, self._file, self._file.unit
        uses, names, is_duck_typed = unit.uses, unit.names, file.conventions.is_duck_typed
        for owner, row in file.owned_uses(set(range(len(names)))):
            tail, name = draft.own[owner], names[uses[row + x.USE_NAME]]
            if not (uses[row + x.USE_TRAITS] & x.IMPORT or _is_plain_local(unit, row)):
                self._add_use(owner, row, name)
            if call := uses[row + x.USE_CALL]:
                if is_duck_typed and name[:1].isupper():
                    self._instances.add_handed_out(tail, unit.use(row))
                if not owner and len(unit.operands(call)) > 1:
                    for holder in self._holders(row):
                        draft.add(holder, tail, "registration")

    def _add_use(self, owner: int, row: int, name: str) -> None:
        draft, file, unit, links = self._draft, self._file, self._file.unit, self._links
        tail, found = draft.own[owner], links.of(unit, row)
        if links.is_open(unit, row):
            draft.add(tail, draft.wanted("member", name), "name")
        elif unit.uses[row] == x.MEMBER:
            found += [Link(member, "override") for member in links.in_relatives(unit, row)]
        for target, kind in found:
            if kind in ("override", "type") and self._codebase.file(target.unit).is_test_file:
                if kind == "type" and target.definition.kind in TYPE_KINDS:
                    kind = "instance"  # a framework may make it
                elif not file.is_test_file:
                    continue  # see `Instances.add_node`
            if kind == "reference" and target.definition.kind != "constructor":
                if self._lookups.note_reference(owner, unit.use(row), target):
                    continue
            if kind != "import":
                self._link(tail, target, kind)

    def _link(self, tail: int, target: Symbol, kind: LinkKind) -> None:
        if kind == "instance":
            self._draft.add(tail, self._instances.of(target), kind)
        else:
            self._draft.link(tail, target, kind)

    def _add_structure(self, node: Symbol) -> None:
        draft, file, unit = self._draft, self._file, node.unit
        definition, parent, vertex = node.definition, file.parents[node.index], draft.vertex(node)
        if node.index in file.tests:
            draft.mark("test", vertex)
            return
        is_running = definition.kind in RUNNING_KINDS and not definition.flags & DECLARATION
        if is_running and not file.is_test_file:
            draft.mark("product function", vertex)
        if definition.decorators:
            self._add_registration(node)
            self._lookups.note_decorated(node)
        scope, around = node.scope, unit.definitions[parent]
        is_in_literal = scope.kind == "class" and scope.owner not in file.parents
        is_local_type = definition.kind in TYPE_KINDS and around.kind in RUNNING_KINDS
        if around.kind in DATA_KINDS or is_in_literal or is_local_type:
            draft.add(draft.own[parent], vertex, "part")

    def _add_names(self, node: Symbol) -> None:
        """The edges by which its name alone leads to it."""
        if self._codebase.is_guessable(node):
            if node.owner is not None or node.definition.receiver:
                for named in self._draft.provided("member", node.name):
                    self._draft.add(named, self._draft.vertex(node), "name")
            self._lookups.add_named(node)

    def _add_registration(self, node: Symbol) -> None:
        parent, registrars = self._file.parents[node.index], self._hooks.registrars(node)
        holders = [holder for row in registrars if row for holder in self._holders(row)]
        if registrars and node.unit.definitions[parent].kind in RUNNING_KINDS:
            holders = [self._draft.own[parent]]
        for holder in holders:
            self._link(holder, node, "registration")
            if node.definition.kind in TYPE_KINDS:
                self._link(holder, node, "instance")

    def _holders(self, callee: int) -> list[int]:
        """The vertices from which a call's arguments can be reached afterwards."""
        draft, holders = self._draft, []
        for registry, filler in self._registries.of_call(self._file.unit, callee):
            holder = draft.vertex(registry)
            if filler is not None:
                draft.mark("fills", draft.vertex(filler), holder)
            if registry.definition.kind in DATA_KINDS:
                draft.mark("registry", holder, holder := junction("contents", holder))
            holders.append(holder)
        return holders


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
