"""Finds modules, and the members of modules and namespaces."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.keys import in_namespace, namespace_key, namespace_member_key
from cqs_lsp.facts.records import EXPORTED, FILE_LOCAL, NESTED_ONLY, OTHER, TYPE, UNLISTED
from cqs_lsp.resolve.asked import WHOLE_FILE
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    OUTSIDE,
    UNBOUND,
    UNFINISHED,
    Binding,
    Hit,
    Module,
    Namespace,
    Outside,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Modules:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._units: dict[tuple[str, str], list[Unit]] = {}
        self._namespaces: dict[tuple[str, str, str], list[Symbol]] = {}

    def named(self, parent: Expr, request: Request) -> Binding:
        """The module that a MODULE use names."""
        unit, project = request.unit, self._resolver.workspace.project
        if not parent:
            path = unit.language.resolve_module(request.name, unit.path, project)
            return self._binding(path, unit) if path else Binding(value=Outside(request.name))
        match self._resolver.type_of(unit, parent):
            case Module(above):
                self._resolver.note((above, request.name))
                path = unit.language.submodule(above, request.name, project)
                return self._binding(path, unit) if path else OUTSIDE  # generated, or compiled
            case Outside(name):
                return Binding(value=Outside(f"{name}.{request.name}"))
        return UNBOUND

    def _binding(self, path: str, user: Unit) -> Binding:
        files = user.language.module_files(path, self._resolver.workspace.project)
        first = self._resolver.unit(files[0]) if files else None
        return Binding((Hit(first.symbol(0)),) if first else (), Module(path))

    def units(self, module: Module, user: Unit) -> list[Unit]:
        self._resolver.note((module.path, WHOLE_FILE))
        key = module.path, user.family
        if module.scope:
            return list(filter(None, [self._resolver.unit(module.path)]))
        if key not in self._units:
            paths = user.language.module_files(module.path, self._resolver.workspace.project)
            units = list(filter(None, map(self._resolver.unit, paths)))
            own = next((unit.definitions[0] for unit in units if unit.path == module.path), None)
            self._units[key] = [
                unit
                for unit in units
                for file in unit.definitions[:1]
                if (file.name == own.name if own else not file.flags & FILE_LOCAL)
            ]
        return self._units[key]

    def member_of_file(self, path: str, request: Request) -> Binding:
        return self.member(Module(path), request)

    def member(self, module: Module, request: Request) -> Binding:
        if module in request.visited:
            return UNBOUND
        resolver = self._resolver
        resolver.note((module.path, request.name))
        units = self.units(module, request.unit)
        symbols = [
            symbol
            for unit in units
            if request.name in unit.named
            for symbol in unit.symbols_in(module.scope, request.name)
            if self._is_member(symbol, request)
        ]
        if found := resolver.scopes.settle(symbols, request):
            return found
        missing = UNFINISHED if symbols else UNBOUND
        outer = request.visited
        request.visited += (module,)
        for unit, expr in self._reexports(units, module.scope):
            was_wildcard, request.is_wildcard = request.is_wildcard, True
            binding = resolver.members.find(resolver.type_of(unit, expr), request)
            request.is_wildcard = was_wildcard
            if binding.hits or binding.certainty == "resolved":
                request.visited = outer
                return binding
            if binding.certainty == "outside":
                missing = binding
        project = resolver.workspace.project
        if not module.scope and (
            path := request.unit.language.submodule(module.path, request.name, project)
        ):
            return self._binding(path, request.unit)
        if not module.scope and request.traits & OTHER and units:
            missing = resolver.scopes.macro_for(units[0], request) or missing
        return missing  # and the module stays visited: it would fail again

    def _is_member(self, symbol: Symbol, request: Request) -> bool:
        flags, home = symbol.definition.flags, symbol.unit
        if flags & UNLISTED and request.is_wildcard:
            return False
        if home.language.exports_are_explicit:
            return bool(flags & EXPORTED)
        if flags & NESTED_ONLY:
            module = home.definitions[symbol.scope.owner]
            if home is request.unit:
                return module.start <= request.at <= module.end
            project = self._resolver.workspace.project
            return home.language.is_inside(request.unit.path, home.path, project)
        return not (flags & FILE_LOCAL and symbol.definition.kind == "import")

    @staticmethod
    def _reexports(units: list[Unit], scope: int) -> Iterator[tuple[Unit, Expr]]:
        for unit in units:
            for expr in reversed(unit.scopes[scope].reexports):
                yield unit, expr

    # Namespaces

    def in_namespace(self, namespace: str, request: Request) -> Binding | None:
        resolver, name, family = self._resolver, request.name, request.unit.family
        if request.unit.language.header_suffixes:
            return resolver.includes.find(namespace, request)
        symbols = self.namespace_symbols(family, namespace, name)
        if symbols and (found := resolver.scopes.settle(symbols, request)):
            return found
        inner = f"{namespace}.{name}" if namespace else name
        if request.traits & TYPE and resolver.workspace.index.defining(
            family, namespace_key(inner), name, any_one=True
        ):
            return Binding(value=Namespace(inner))
        return None

    def namespace_symbols(self, family: str, namespace: str, name: str) -> list[Symbol]:
        self._resolver.note(name)
        key = family, namespace, name
        if key not in self._namespaces:
            defined = self._resolver.defined(family, namespace_member_key(namespace, name), name)
            self._namespaces[key] = [
                symbol
                for symbol in defined
                if symbol.scope.namespace == namespace
                and in_namespace(symbol.definition, symbol.scope)
            ]
        return self._namespaces[key]

    def outside_member(self, dotted: str, request: Request) -> Binding:
        """A member of a module, namespace or type that the project does not define."""
        is_standard = dotted.partition(".")[0] in request.unit.language.standard_modules
        found = self._resolver.scopes.builtin(request) if is_standard else None
        return found or Binding(value=Outside(f"{dotted}.{request.name}"))
