"""Why a node that nothing reaches may be alive all the same."""

from typing import Literal, NamedTuple

from cqs_lsp.facts.records import INACTIVE, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS
from cqs_lsp.graph.public import PublicApi
from cqs_lsp.graph.roots import Roots
from cqs_lsp.graph.syntax import syntax_errors
from cqs_lsp.resolve.units import Symbol, Unit

Confidence = Literal["low", "medium", "high"]
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")


class Doubt(NamedTuple):
    confidence: Confidence
    reason: str


class Doubts:
    def __init__(self, codebase: Codebase, hooks: Hooks, api: PublicApi, roots: Roots) -> None:
        self._codebase = codebase
        self._hooks = hooks
        self._api = api
        self._roots = roots
        self._errors: dict[Unit, list[tuple[int, int]]] = {}
        files = codebase.workspace.files.values()
        self._unread = {file.language.family for file in files if file.language and file.skipped}

    def about(self, node: Symbol) -> Doubt | None:
        """The gravest."""
        kind = node.definition.kind
        doubt = self._about_type(node) if kind in TYPE_KINDS else None
        doubt = doubt or (self._about_member(node) if node.owner else None)
        if doubt and doubt.confidence == "low":
            return doubt
        if self._is_broken(node):
            return Doubt("low", "its syntax is not understood, so it may end sooner than it seems")
        if self._roots.judges_public and self._roots.is_api(node):
            also = f", and {doubt.reason}" if doubt and "is public" not in doubt.reason else ""
            return Doubt("medium", f"it is public API, which other projects may use{also}")
        if node.unit.family in self._unread:
            return Doubt("medium", "some source files could not be indexed")
        if kind == "macro" or node.definition.flags & INACTIVE:
            return Doubt("medium", "another build may need it")
        if kind in DATA_KINDS:
            return Doubt("medium", "its initialiser, its place or reflection may matter")
        if kind in RUNNING_KINDS and node.unit.language.overloads and self._is_overloaded(node):
            return Doubt("medium", "a call to another overload may mean this one")
        return doubt

    def _about_type(self, type_: Symbol) -> Doubt | None:
        codebase, file = self._codebase, self._codebase.file(type_.unit)
        if any(map(self._hooks.registrars, codebase.members(type_))):
            confidence: Confidence = "medium" if file.conventions.is_duck_typed else "low"
            return Doubt(confidence, "a framework may look for its annotated members")
        if not type_.definition.bases:
            return None
        registry = file.conventions.subtype_registry
        for ancestor in filter(codebase.is_node, codebase.ancestors(type_)) if registry else ():
            span = ancestor.definition.start, ancestor.definition.end
            if registry and registry.search(codebase.source(ancestor.unit), *span):
                return Doubt("low", f"{ancestor.name} may keep a list of its subtypes")
        if base := self._hooks.outside_base(type_):
            is_private = file.conventions.visibility(file.declared(type_.index)) == "private"
            return Doubt(
                "medium" if is_private else "low", f"a framework may look for subtypes of {base}"
            )
        return None

    def _about_member(self, member: Symbol) -> Doubt | None:
        file = self._codebase.file(member.unit)
        conventions = file.conventions
        visibility = conventions.visibility(file.declared(member.index))
        base = self._hooks.outside_base_of(member)
        if self._hooks.is_hook(member) == "perhaps":
            if base:
                return Doubt("low", f"it may override a member of {base}")
            is_asked_for = self._roots.judges_public and self._roots.is_api(member)
            return Doubt(
                "medium" if is_asked_for else "low", "it may implement an outside interface"
            )
        if visibility == "private":
            is_open = base and not conventions.marks_overrides and conventions.is_duck_typed
            return Doubt("medium", f"it may override a member of {base}") if is_open else None
        if visibility != "public":
            return None
        if conventions.is_duck_typed:
            prelude = self._codebase.resolver.prelude(member.unit)
            is_familiar = member.name in conventions.protocol_names or (
                prelude and member.name in prelude.named
            )
            is_api_near = member.unit.language.exports_are_explicit and self._api.exports(file)
            if is_familiar or (is_api_near and not self._roots.judges_public):
                return Doubt("low", "outside code may call it on an object that it is given")
        if conventions.is_duck_typed or conventions.reflection:
            return Doubt("medium", "it is public, so outside code or reflection may call it")
        return None

    def _is_broken(self, node: Symbol) -> bool:
        unit, definition = node.unit, node.definition
        if unit not in self._errors:
            self._errors[unit] = syntax_errors(self._codebase.source(unit), unit.language)
        return any(
            start <= definition.end and definition.start < end for start, end in self._errors[unit]
        )

    def _is_overloaded(self, function: Symbol) -> bool:
        groups = self._codebase.resolver.groups
        return len(groups.beside(function, function.name)) > len(groups.of(function))
