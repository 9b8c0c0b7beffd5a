"""Looks a name up on a class, in a language where that is an object with members of its own."""

from typing import TYPE_CHECKING

from cqs_lsp.facts.records import TYPE
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import Binding, Instance, Super, Type

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


def on_class(
    resolver: Resolver, inner: Instance | Super, receiver: Type, request: Request
) -> Binding:
    """Each ancestor's own members come before those of the modules that it extends."""
    members, hierarchy = resolver.members, resolver.hierarchy
    own = members.declared(inner, receiver, request)
    if request.traits & TYPE:
        return own
    owner = hierarchy.type_of_member(own.symbols[0]) if own.symbols else None
    instance = inner.instance if isinstance(inner, Super) else inner
    for ancestor in hierarchy.lineage(instance.symbol).ancestors:
        if ancestor.symbol is owner:
            return own
        for part in hierarchy.parts(ancestor.symbol):
            resolver.note(part)
            for expr in reversed(part.unit.scopes[part.definition.body].reexports):
                module = resolver.type_of(part.unit, expr)
                if (found := members.declared(module, module, request)).symbols:
                    return found
    class_ = resolver.inference.builtin(request.unit, request.unit.language.class_type)
    found = members.declared(class_, class_, request)
    return found if found.hits and not own.hits else own
