"""The places where a name may be declared, nearest first, in a language with implicit receivers.

A *level* is the declarations that compete as overloads; a nearer level hides a farther one only if
something in it fits.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from cqs_lsp.facts.records import FILE_LOCAL, STATIC, TYPE, VALUE
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import NOTHING, Binding, Hit, Instance, Meta, Namespace, Type
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Levels:
    """For one request. Each level is a binding to all that it holds under the name."""

    def __init__(self, resolver: Resolver, request: Request, spaces: int) -> None:
        self._resolver = resolver
        self._request = request
        self._spaces = spaces

    @cached_property
    def _scopes(self) -> list[int]:
        scopes, around, index = self._request.unit.scopes, [], self._request.scope
        while index > 0:
            around.append(index)
            index = scopes[index].parent
        return around

    def _level(self, symbols: list[Symbol]) -> Binding:
        return Binding(tuple([Hit(s) for s in symbols if s.definition.space & self._spaces]))

    def local(self) -> Iterator[Binding]:
        unit, name, at = self._request.unit, self._request.name, self._request.at
        by_scope = unit.by_scope(name)
        for index in self._scopes if by_scope else ():
            symbols = unit.symbols_in(index, name) if index in by_scope else []
            if symbols and unit.scopes[index].kind == "class":
                # A property that the header declares is a parameter there.
                end = unit.definitions[unit.scopes[index].owner].header_end
                symbols = [s for s in symbols if max(at, s.definition.at) < end]
            visible = [s for s in symbols if s.definition.visible_from <= at]
            variables = [s for s in visible if s.definition.space == VALUE]
            yield self._level([s for s in visible if s not in variables[:-1]])

    def receivers(self) -> Iterator[Type]:
        """What `this` could be: of each lambda, extension and type around, and their companions."""
        resolver, unit = self._resolver, self._request.unit
        hierarchy, is_static = resolver.hierarchy, False
        for scope in map(unit.scopes.__getitem__, self._scopes):
            # Types are found without inferring anything, since inference needs them.
            for expr, _ in reversed(scope.opens) if self._spaces != TYPE else ():
                if (opened := resolver.type_of(unit, expr)) is not NOTHING:
                    yield opened
            if scope.kind == "class":
                owner = unit.symbol(scope.owner)
                own = hierarchy.self_type(owner)
                is_unmade = is_static or self._request.at < owner.definition.header_end
                yield Meta(own) if is_unmade and owner.definition.kind != "object" else own
                is_static |= bool(owner.definition.flags & STATIC)
                if isinstance(own, Instance):
                    ancestors = hierarchy.lineage(own.symbol).ancestors
                    yield from filter(None, (hierarchy.companion(a.symbol) for a in ancestors))

    def members(self, receiver: Type, space: int) -> Binding:
        request = self._request
        plain = Request(request.unit, request.name, request.traits & ~self._spaces | space)
        return self._resolver.members.find(receiver, plain)

    def imported(self) -> Iterator[Binding]:
        """An import of something outside gives a level with no hits and an outside value."""
        imports = [
            (symbol, self._resolver.scopes.imported(symbol))
            for symbol in self._request.unit.symbols_in(0, self._request.name)
            if symbol.definition.kind == "import"
        ]
        hits = tuple(
            hit
            for _, binding in imports
            for hit in binding.hits
            if hit.symbol.definition.space & self._spaces
        )
        if hits:
            yield Binding(hits, via=next(symbol for symbol, binding in imports if binding.hits))
        for symbol, binding in imports:
            if not binding.symbols and binding.certainty == "outside":
                yield Binding((), binding.value, symbol)

    def shared(self) -> Iterator[Binding]:
        """The file's own package, then what it imports whole."""
        resolver, unit, name = self._resolver, self._request.unit, self._request.name
        if unit.is_prelude:
            return
        private = [s for s in unit.symbols_in(0, name) if s.definition.flags & FILE_LOCAL]
        package = resolver.modules.namespace_symbols
        yield self._level([*private, *package(unit.family, unit.scopes[0].namespace or "", name)])
        hits: list[Hit] = []
        for expr, _ in unit.scopes[0].opens:
            if isinstance(opened := resolver.type_of(unit, expr), Namespace):
                hits += self._level(package(unit.family, opened.name, name)).hits
            else:
                hits += self.members(opened, self._spaces).hits
        yield Binding(tuple(dict.fromkeys(hits) if all(not h.generics for h in hits) else hits))

    def standard(self) -> Iterator[Binding]:
        name = self._request.name
        for prelude in self._resolver.preludes(self._request.unit):
            yield self._level(prelude.symbols_in(0, name))
