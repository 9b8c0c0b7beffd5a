"""Edges from making an object, or handing one out, to what may then be called on it."""

from cqs_lsp.facts import expressions as x
from cqs_lsp.graph.digraph import Digraph
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.links import LinkKind
from cqs_lsp.graph.nodes import RUNNING_KINDS
from cqs_lsp.resolve.types import Instance, Module, Outside, options_of
from cqs_lsp.resolve.units import Symbol, Use


class Instances:
    def __init__(self, graph: Digraph, hooks: Hooks) -> None:
        self._graph = graph
        self._codebase = graph.codebase
        self._hooks = hooks
        self._surfaces: dict[Symbol, int] = {}

    def of(self, type_: Symbol) -> int:
        """The junction that leads to a type, its hooks and its ancestors'."""
        graph, codebase = self._graph, self._codebase
        if type_ not in graph.instances:
            junction = graph.instances[type_] = graph.junction()
            graph.add(junction, graph.vertex(type_), "instance")
            for member in codebase.members(type_):
                if not codebase.is_test(member) and (
                    self._hooks.is_likely_hook(member) or self._stands_in(member)
                ):
                    graph.add(junction, graph.vertex(member), "hook")
            for ancestor in sorted(codebase.ancestors(type_), key=lambda symbol: symbol.place):
                if ancestor is not type_ and codebase.is_node(ancestor):
                    graph.add(junction, self.of(ancestor), "instance")
        return graph.instances[type_]

    def _stands_in(self, member: Symbol) -> bool:
        """Whether the product may call this member of a type that the tests define."""
        file = self._codebase.file(member.unit)
        if not file.is_test_file or member.definition.kind == "constructor":
            return False
        overridden = self._codebase.resolver.overrides.overridden
        return file.conventions.is_duck_typed or bool(overridden(member))

    def add_construction(self, tail: int, type_: Symbol, kind: LinkKind) -> None:
        self._graph.add(tail, self.of(type_), kind)
        for hit in self._codebase.resolver.members.constructors(Instance(type_)):
            if self._codebase.is_node(hit.symbol):
                self._graph.link(tail, hit.symbol, kind)

    def add_handed_out(self, tail: int, callee: Use) -> None:
        """An outside constructor keeps its arguments, and may call any of their public methods."""
        unit, resolver = callee.unit, self._codebase.resolver
        arguments = unit.operands(callee.call)[1:]
        if not arguments or not isinstance(resolver.bind(unit, callee.row).value, Outside):
            return
        for argument in arguments:
            if argument > 0 or unit.operator(argument) in (x.NAMED, x.CALL):
                for given in options_of(resolver.type_of(unit, argument)):
                    if isinstance(given, Instance) and not given.is_self:
                        holders = list(self._codebase.ancestors(given.symbol))
                    elif isinstance(given, Module):
                        holders = [u.symbol(0) for u in resolver.modules.units(given, unit)]
                    else:
                        continue
                    for holder in sorted(
                        filter(self._codebase.is_node, holders), key=lambda s: s.place
                    ):
                        self._graph.add(tail, self._surface(holder), "instance")

    def _surface(self, holder: Symbol) -> int:
        if holder not in self._surfaces:
            junction = self._surfaces[holder] = self._graph.junction()
            file = self._codebase.file(holder.unit)
            for index in file.members.get(holder.definition.body, ()):
                declared = file.declared(index)
                if declared.definition.kind in RUNNING_KINDS - {"constructor"}:
                    if (
                        file.conventions.visibility(declared) == "public"
                        and index not in file.tests
                    ):
                        self._graph.add(junction, self._graph.bases[file.unit] + index, "hook")
        return self._surfaces[holder]
