"""Edges from making an object, or handing one out, to what may then be called on it."""

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import STATIC, TYPE_KINDS
from cqs_lsp.graph.draft import Draft
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.nodes import RUNNING_KINDS
from cqs_lsp.graph.sheets import junction
from cqs_lsp.resolve.types import Instance, Module, Outside, options_of
from cqs_lsp.resolve.units import Symbol, Use


class Instances:
    def __init__(self, draft: Draft, hooks: Hooks) -> None:
        self._draft = draft
        self._codebase, self._file = draft.codebase, draft.file
        self._hooks = hooks

    def of(self, type_: Symbol) -> int:
        """The junction that leads to a type, its hooks and its ancestors'."""
        return junction("instance", self._draft.vertex(type_))

    def add_node(self, node: Symbol) -> None:
        draft, file, definition = self._draft, self._file, node.definition
        if definition.kind in TYPE_KINDS:
            self._add_type(node)
        if node.owner and (type_ := self._codebase.type_of(node)):
            self._add_member(node, type_)
            if not node.unit.language.inherits_constructors:
                self._add_implied_by_constructors(node, type_)
        is_callable = definition.kind in RUNNING_KINDS and definition.kind != "constructor"
        if is_callable and file.conventions.is_duck_typed and node.index not in file.tests:
            owner, declared = node.scope.owner, file.declared(node.index)
            if owner >= 0 and file.conventions.visibility(declared) == "public":
                draft.add(junction("surface", draft.own[owner]), draft.vertex(node), "hook")

    def _add_type(self, type_: Symbol) -> None:
        draft, codebase, instances = self._draft, self._codebase, self.of(type_)
        hierarchy = codebase.resolver.hierarchy
        draft.add(instances, draft.vertex(type_), "instance")
        draft.add(instances, self.of(hierarchy.canonical(type_)), "junction")
        for ancestor in codebase.bases(type_):
            draft.add(instances, self.of(ancestor), "instance")
        lineage = hierarchy.lineage(type_)
        has_outside_base = lineage.others or any(
            base.symbol.unit.is_prelude and base.symbol.name != type_.unit.language.root_type
            for base in lineage.ancestors
        )
        if has_outside_base or type_.definition.kind != "class" or self._hooks.registrars(type_):
            draft.mark("made unseen", instances)

    def _add_member(self, member: Symbol, type_: Symbol) -> None:
        draft, instances = self._draft, self.of(type_)
        if member.index not in self._file.tests and (
            self._stands_in(member) or self._hooks.is_likely_hook(member)
        ):
            draft.add(instances, draft.vertex(member), "hook")
        if member.definition.decorators and self._hooks.registrars(member):
            draft.mark("made unseen", instances)
        if not member.definition.flags & STATIC:
            draft.mark("needs", draft.vertex(member), instances)

    def _stands_in(self, member: Symbol) -> bool:
        """Whether the product may call this member of a type that the tests define."""
        if not self._file.is_test_file or member.definition.kind == "constructor":
            return False
        overridden = self._codebase.resolver.overrides.overridden
        return self._file.conventions.is_duck_typed or bool(overridden(member))

    def _add_implied_by_constructors(self, member: Symbol, type_: Symbol) -> None:
        """They run field initialisers, and each base's constructor that needs no arguments."""
        draft, definition = self._draft, member.definition
        vertex, fields = draft.vertex(member), junction("fields", draft.vertex(type_))
        if definition.kind == "field" and definition.value < 0:
            draft.add(fields, vertex, "part")
        elif definition.kind == "constructor":
            draft.add(vertex, fields, "junction")
            for ancestor in self._codebase.bases(type_):
                draft.add(vertex, junction("default", draft.vertex(ancestor)), "junction")
            if not definition.parameters:
                draft.add(junction("default", draft.vertex(type_)), vertex, "constructor")

    def add_construction(self, tail: int, type_: Symbol, kind: LinkKind) -> None:
        self._draft.add(tail, self.of(type_), kind)
        for hit in self._codebase.resolver.members.constructors(Instance(type_)):
            if self._codebase.is_node(hit.symbol):
                self._draft.link(tail, hit.symbol, kind)

    def add_handed_out(self, tail: int, callee: Use) -> None:
        """An outside constructor keeps its arguments, and may call any of their public methods."""
        unit, draft, resolver = callee.unit, self._draft, self._codebase.resolver
        arguments = unit.operands(callee.call)[1:]
        if not arguments or not isinstance(resolver.bind(unit, callee.row).value, Outside):
            return
        for argument in arguments:
            if argument > 0 or unit.operator(argument) in (x.NAMED, x.CALL):
                for given in options_of(resolver.type_of(unit, argument)):
                    if isinstance(given, Instance) and not given.is_self:
                        holders = [given.symbol, *self._codebase.bases(given.symbol)]
                    elif isinstance(given, Module):
                        holders = [u.symbol(0) for u in resolver.modules.units(given, unit)]
                    else:
                        continue
                    for holder in filter(self._codebase.is_node, holders):
                        draft.add(tail, junction("surface", draft.vertex(holder)), "instance")
