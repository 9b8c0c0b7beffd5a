"""Edges from a test to what its runner calls before and after it."""

from collections.abc import Iterator
from functools import cached_property

from cqs_lsp.facts.records import PROVIDER, TYPE_KINDS
from cqs_lsp.graph.draft import Draft
from cqs_lsp.graph.nodes import RUNNING_KINDS
from cqs_lsp.graph.sheets import junction
from cqs_lsp.resolve.types import Instance
from cqs_lsp.resolve.units import Symbol, Unit


class SetUps:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._codebase, self._file = draft.codebase, draft.file
        self._resolver = draft.codebase.resolver
        self._suites: set[int] = set()

    def add_node(self, node: Symbol) -> None:
        draft, file, owner = self._draft, self._file, node.scope.owner
        if node.index in file.tests:
            self._add_test(node)
        if owner >= 0 and node.definition.kind in RUNNING_KINDS and self._is_set_up(node):
            draft.add(junction("set-ups", draft.own[owner]), draft.vertex(node), "set-up")
        if file.is_test_file and node.definition.kind == "class" and node.is_shared:
            for ancestor in self._codebase.bases(node):
                draft.mark("heir", draft.vertex(ancestor), draft.vertex(node))

    def _add_test(self, test: Symbol) -> None:
        draft, unit = self._draft, test.unit
        around = test  # `beforeEach` and the like belong to the suites and the file around it
        while around.definition.kind == "test":
            around = unit.symbol(self._file.parents[around.index])
            draft.add(draft.vertex(test), draft.vertex(around), "set-up")
        suite = junction("suite", draft.vertex(next(unit.owners(test.definition.scope))))
        draft.add(draft.vertex(test), suite, "junction")
        if suite not in self._suites:
            self._suites.add(suite)
            for holder in self._holders(test):
                draft.add(suite, junction("set-ups", draft.vertex(holder)), "junction")

    def _holders(self, test: Symbol) -> Iterator[Symbol]:
        """The types and files whose set-ups apply."""
        codebase = self._codebase
        for owner in test.unit.owners(test.definition.scope):
            is_type = owner.definition.kind in TYPE_KINDS
            if is_type and isinstance(own := self._resolver.hierarchy.self_type(owner), Instance):
                yield from sorted(codebase.kin(own.symbol), key=lambda type_: type_.place)
        yield from (unit.symbol(0) for unit in (test.unit, *self._shared))

    def _is_set_up(self, function: Symbol) -> bool:
        file, definition = self._file, function.definition
        if file.conventions.is_set_up(file.declared(function.index)):
            return True
        if definition.flags & PROVIDER:
            # Shared fixtures get this one in place of their own neighbour of that name.
            for unit in self._shared:
                self._resolver.note((unit.path, function.name))
            if any(unit.symbols_in(0, function.name) for unit in self._shared):
                return True
        return definition.kind == "constructor"

    @cached_property
    def _shared(self) -> list[Unit]:
        unit, project = self._file.unit, self._codebase.workspace.project
        paths = (
            *unit.language.provider_files(unit.path, project),
            *unit.language.module_files(unit.path, project),
        )
        return [other for other in map(self._resolver.unit, paths) if other and other is not unit]
