"""The types of what patterns and smart pointers take out of a value."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    UNKNOWN,
    VAGUE,
    Instance,
    Outside,
    Type,
    Variable,
    substitute,
    variables_in,
)
from cqs_lsp.resolve.units import Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_MAX_POINTER_DEPTH = 6


def pointees(resolver: Resolver, pointer: Type, user: Unit) -> Iterator[Type]:
    """What a smart pointer leads to, step by step."""
    name = user.language.pointee_member
    for _ in range(_MAX_POINTER_DEPTH if name else 0):
        if not isinstance(pointer, Instance | Variable):
            return
        binding = resolver.members.declared(pointer, pointer, Request(user, name))
        if not binding.hits:
            return
        pointer = resolver.inference.instance_of(resolver.inference.of_binding(binding))
        yield pointer


def whole(type_: Type) -> Type:
    """A variant with fields is a type of its own only so that they can be looked up."""
    if isinstance(type_, Instance) and type_.symbol.definition.kind == "variant":
        return Instance(type_.symbol.owner or type_.symbol)
    return type_


def matched(resolver: Resolver, unit: Unit, part: Expr, shape: Expr, value: Expr) -> Type:
    """In `Some(x) = found`, the `T` of the shape `Option<T>` is what the value says."""
    type_ = resolver.type_of(unit, part)
    generic = whole(resolver.type_of(unit, shape))
    if not isinstance(generic, Instance) or not any(variables_in(type_)):
        return type_
    hierarchy, given = resolver.hierarchy, resolver.type_of(unit, value)
    for seen in chain([given], pointees(resolver, given, unit)):
        if isinstance(seen, Instance) and seen.symbol is generic.symbol:
            return substitute(type_, hierarchy.generics(seen))
    unsaid = VAGUE if isinstance(given, Outside) else UNKNOWN
    return substitute(type_, dict.fromkeys(hierarchy.type_parameters(generic.symbol), unsaid))
