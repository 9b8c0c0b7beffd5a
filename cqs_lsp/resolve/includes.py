"""Names in languages whose files include each other as text.

A file sees what it includes, however indirectly. One repository may build many programs, so two
definitions of one name are the same thing only where includes or linkage connect them.
"""

from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import EXPORTED, INACTIVE, OTHER, TYPE_KINDS
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import UNBOUND, Binding, Instance, Module, Namespace
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import parent

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_LINKED_KINDS = ("function", "method", "variable", "constant", "field")


class Includes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._closures: dict[str, dict[str, Unit]] = {}
        self._always_included: dict[str, int] = {}  # how many, at the start of each closure
        self._visible: dict[tuple[str, str], dict[str, list[Symbol]]] = {}
        self._opening: dict[str, list[Unit]] = {}

    def closure(self, unit: Unit) -> dict[str, Unit]:
        """The file and all that it includes, by path."""
        if unit.path not in self._closures:
            found = {unit.path: unit}
            self._follow(found, unless=x.INACTIVE_USE)
            self._always_included[unit.path] = len(found)
            self._follow(found, unless=0)
            self._closures[unit.path] = found
        return self._closures[unit.path]

    def _follow(self, found: dict[str, Unit], unless: int) -> None:
        resolver, waiting = self._resolver, list(found.values())
        for current in waiting:
            for use in current.scopes[0].reexports:
                module = resolver.bind(current, use).value
                if isinstance(module, Module) and module.path not in found:
                    if not current.uses[use + x.USE_TRAITS] & unless:
                        if included := resolver.unit(module.path):
                            found[module.path] = included
                            waiting.append(included)

    def find(self, namespace: str, request: Request) -> Binding | None:
        """What the file and its includes put in a namespace, `using` directives included."""
        resolver = self._resolver
        symbols = self._in_closure(request.unit, request.name).get(namespace)
        if symbols and (found := resolver.scopes.settle(_meant(symbols, request), request)):
            return found
        request.visited += (Namespace(namespace),)
        for unit, expr in self._directives(namespace, request):
            opened = resolver.type_of(unit, expr)
            if isinstance(opened, Namespace) and opened not in request.visited:
                if found := self.find(opened.name, request):
                    return found
        return None

    def _in_closure(self, user: Unit, name: str) -> dict[str, list[Symbol]]:
        self._resolver.note(name)
        key = user.path, name
        if key not in self._visible:
            by_namespace = self._visible[key] = {}
            for place, unit in enumerate(self.closure(user).values()):
                if by_namespace and place == self._always_included[user.path]:
                    break  # the rest serve other platforms, and would repeat it
                for symbol in unit.symbols_named(name) if name in unit.named else ():
                    namespace = symbol.scope.namespace
                    if namespace is not None and symbol.definition.kind != "extension":
                        by_namespace.setdefault(namespace, []).append(symbol)
        return self._visible[key]

    def _directives(self, namespace: str, request: Request) -> list[tuple[Unit, Expr]]:
        user = request.unit
        if user.path not in self._opening:
            self._opening[user.path] = [u for u in self.closure(user).values() if u.directives]
        return [
            (unit, expr)
            for unit in self._opening[user.path]
            for expr, visible_from in unit.directives.get(namespace, ())
            if unit.path != user.path or visible_from <= request.at
        ]

    def undeclared(self, request: Request) -> Binding | None:
        """A plain name that no scope around it holds."""
        return self._by_arguments(request) or self.elsewhere(request)

    def _by_arguments(self, request: Request) -> Binding | None:
        """A function in the namespace of one of its arguments' types."""
        resolver, unit = self._resolver, request.unit
        if not request.call or not set(self._in_closure(unit, request.name)) - {""}:
            return None
        for argument in unit.operands(request.call)[1:]:
            type_ = resolver.type_of(unit, argument)
            for part in (type_, *type_.arguments) if isinstance(type_, Instance) else ():
                if isinstance(part, Instance) and not part.symbol.unit.is_prelude:
                    inner = _namespaces_around(part.symbol.unit, part.symbol.definition.scope)[0]
                    if found := self.find(inner, request):
                        return found
        return None

    def elsewhere(self, request: Request, namespace: str | None = None) -> Binding | None:
        """What no include declares: a header leans on its includer, and a build adds more."""
        resolver, user = self._resolver, request.unit
        if user.is_prelude or request.rejected:
            return None
        around = _namespaces_around(user, request.scope) if namespace is None else [namespace]
        for name in around:
            symbols = resolver.modules.namespace_symbols(user.family, name, request.name)
            symbols = [s for s in symbols if s.definition.space & request.traits]
            likely = [symbol for symbol in symbols if self._reaches(symbol, user)]
            if found := resolver.scopes.settle(_meant(likely, request), request):
                return found
            if any(_is_header(symbol.unit) for symbol in symbols):
                return UNBOUND
        return None

    def _reaches(self, symbol: Symbol, user: Unit) -> bool:
        definition = symbol.definition
        if definition.kind in _LINKED_KINDS and definition.flags & EXPORTED:
            return True
        if _is_header(symbol.unit):  # a stray macro or typedef often stands in for the system's
            return _is_header(user) or definition.kind not in ("macro", "alias")
        return _is_header(user) and user.path in self.closure(symbol.unit)

    # Groups

    def namesakes(self, symbol: Symbol, name: str) -> list[Symbol] | None:
        """Those in its namespace, even if defined from outside it as `space::name`."""
        resolver, namespace = self._resolver, self._namespace_of(symbol)
        if namespace is None:
            return None
        if not namespace:
            return resolver.modules.namespace_symbols(symbol.unit.family, namespace, name)
        named = resolver.defined(symbol.unit.family, definition_key(name), name)
        return [other for other in named if self._namespace_of(other) == namespace]

    def _namespace_of(self, symbol: Symbol) -> str | None:
        owner = symbol.owner
        if owner is None or owner.definition.kind != "extension":
            return symbol.scope.namespace
        extended = self._resolver.hierarchy.self_type(owner)
        return extended.name if isinstance(extended, Namespace) else None

    def are_connected(self, symbol: Symbol, other: Symbol, namesakes: list[Symbol]) -> bool:
        if symbol.unit is other.unit or self._namespace_of(symbol) is None:
            return True
        kind = symbol.definition.kind
        if symbol.definition.flags & other.definition.flags & EXPORTED:
            if kind == "namespace" or any(_looks_outward(s, namesakes) for s in (symbol, other)):
                return True
            if kind in _LINKED_KINDS:  # one body for each platform
                if any(s.is_declaration and _is_header(s.unit) for s in namesakes):
                    return True
            elif _is_header(symbol.unit) and _is_header(other.unit):  # or one header for each
                if kind == "macro" or parent(symbol.unit.path) == parent(other.unit.path):
                    return True
        return any(
            b.unit.path in self.closure(a.unit) for a, b in [(symbol, other), (other, symbol)]
        )


def _is_header(unit: Unit) -> bool:
    return unit.path.endswith(unit.language.header_suffixes)


def _looks_outward(symbol: Symbol, namesakes: list[Symbol]) -> bool:
    """A declaration, unless it only announces what its own source file goes on to define."""
    own = (s for s in namesakes if s.unit is symbol.unit and not _is_header(s.unit))
    return symbol.is_declaration and all(s.is_declaration for s in own)


def _namespaces_around(unit: Unit, index: int) -> list[str]:
    names = []
    while index >= 0:
        scope = unit.scopes[index]
        if scope.namespace is not None:
            names.append(scope.namespace)
        index = scope.parent
    return names


def _meant(symbols: list[Symbol], request: Request) -> list[Symbol]:
    """A tag yields to any other definition of its name, and a type's declaration to its body."""
    if len(symbols) < 2:
        return symbols
    symbols = [s for s in symbols if s.definition.space & request.traits]
    types = [s for s in symbols if s.definition.kind in TYPE_KINDS]
    others = [s for s in symbols if s not in types]
    if types and all(s.definition.flags & INACTIVE for s in others):
        others = []
    if others and not (types and request.traits & OTHER):
        return others[:1] if others[0].definition.kind == "namespace" else others
    return [s for s in types if not s.is_declaration] or types
