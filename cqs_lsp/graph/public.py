"""What code outside the project may use."""

import re
from collections.abc import Iterator

from cqs_lsp.facts.records import EXPORTED
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.resolve.types import Module
from cqs_lsp.resolve.units import Symbol, Unit

MAIN_NAMES = ("main", "Main")
_HOLDERS = ("import", "module", "namespace")
_ASIDE = re.compile(r"(?:^|/)_?(?:examples?|samples?|demos?|bench\w*|tools|scripts)/", re.I)
"""A main in one of these folders does not make the project an application."""


class PublicApi:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._libraries: dict[FileNodes, bool] = {}
        self._exports: dict[str, set[Symbol]] = {}
        self._mains: dict[str, bool] = {}

    def is_public(self, symbol: Symbol) -> bool:
        """Whether it can be named from outside, through all that surrounds it."""
        codebase = self._codebase
        if not symbol.index or not symbol.is_shared:
            return False
        file = codebase.file(symbol.unit)
        if file.is_test_file:
            return False
        is_visible = file.conventions.visibility(file.declared(symbol.index)) == "public"
        if symbol.owner is not None:
            type_ = codebase.type_of(symbol)
            is_ours = type_ is not None and codebase.is_node(type_)
            return is_visible and (
                self.is_public(type_) if type_ and is_ours else self.is_library(file)
            )
        if is_visible and self.is_library(file) and file.conventions.is_public_module(file.path):
            return True
        return symbol in self.exports(file)

    def is_library(self, file: FileNodes) -> bool:
        if file not in self._libraries:
            project = self._codebase.workspace.project
            said = not file.is_test_file and file.conventions.is_library(file.unit.path, project)
            self._libraries[file] = not self._has_main(file.unit.family) if said is None else said
        return self._libraries[file]

    def exports(self, file: FileNodes) -> set[Symbol]:
        """What the API files of this file's language offer, wherever it is defined."""
        family = file.unit.family
        if family not in self._exports:
            paths = file.conventions.api_files(self._codebase.workspace.project)
            self._exports[family] = set(self.offered(filter(None, map(self._resolver.unit, paths))))
        return self._exports[family]

    def offered(self, modules: Iterator[Unit]) -> Iterator[Symbol]:
        """The members of some modules, through imports and any number of re-exports."""
        resolver, codebase = self._resolver, self._codebase
        waiting = [(unit, 0) for unit in modules]
        seen = set(waiting)
        for unit, scope in waiting:
            inner = [resolver.type_of(unit, expr) for expr in unit.scopes[scope].reexports]
            for symbol in self._members(codebase.file(unit), scope):
                is_import = symbol.definition.kind == "import"
                found = resolver.scopes.imported(symbol).symbols if is_import else [symbol]
                yield from (s for one in found for s in codebase.group(one))
                if symbol.definition.flags & EXPORTED and symbol.definition.kind in _HOLDERS:
                    inner.append(resolver.inference.of_symbol(symbol))
            for module in inner:
                if isinstance(module, Module):
                    places = {(u, module.scope) for u in resolver.modules.units(module, unit)}
                    waiting += places - seen
                    seen |= places

    def _members(self, file: FileNodes, scope: int) -> Iterator[Symbol]:
        for index, definition in enumerate(file.unit.definitions):
            if index and definition.scope == scope:
                if file.conventions.visibility(file.declared(index)) == "public":
                    yield file.unit.symbol(index)

    def _has_main(self, family: str) -> bool:
        if family not in self._mains:
            codebase = self._codebase
            mains = (s for name in MAIN_NAMES for s in codebase.named(family, name))
            self._mains[family] = any(
                file.conventions.is_entry(file.declared(s.index))
                and not (file.is_test_file or _ASIDE.search(file.path))
                for s in mains
                for file in [codebase.file(s.unit)]
            )
        return self._mains[family]
