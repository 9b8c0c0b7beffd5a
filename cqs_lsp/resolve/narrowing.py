"""What is left of a type once a condition is known to hold, or to fail."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    UNKNOWN,
    Function,
    Instance,
    Meta,
    Outside,
    Signature,
    Tuple,
    Type,
    Union,
    is_known,
    name_of,
    options_of,
    union,
)
from cqs_lsp.resolve.units import Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


def by_type(resolver: Resolver, unit: Unit, subject: Type, holds: bool, tested: Type) -> Type:
    if not is_known(tested):
        return subject
    kept = [
        option
        for option in options_of(subject)
        if any(_is_a(resolver, unit, option, one) for one in options_of(tested)) == holds
    ]
    return union(kept) if kept else tested if holds else subject


def by_member(
    resolver: Resolver, unit: Unit, subject: Type, holds: bool, name: str, value: Type | None
) -> Type:
    """The options of a union that have a member, or whose member may equal a literal value."""
    literal = unit.language.literal_type
    if type(subject) is not Union or (value is not None and name_of(value) != literal):
        return subject

    def may_remain(option: Type) -> bool:
        binding = resolver.members.find(option, Request(unit, name))
        if not binding.hits:
            return option is UNKNOWN or not holds
        if value is None:
            return holds
        values = options_of(resolver.inference.of_binding(binding))
        if not holds:
            return values != (value,)
        return value in values or any(name_of(other) != literal for other in values)

    kept = list(filter(may_remain, subject.options))
    return union(kept) if kept else subject


def also(resolver: Resolver, value: Type, tested: Type) -> Type:
    """A value that has two types: the more derived, or else the members of both."""
    if not is_known(tested):
        return union((value, tested))
    as_ancestor = resolver.hierarchy.as_ancestor
    if isinstance(value, Outside) and value.name and isinstance(tested, Instance):
        return union((tested, value))
    if not isinstance(value, Instance) or value.symbol.unit.is_prelude:
        return tested
    if isinstance(tested, Instance):
        if as_ancestor(value, tested.symbol):
            return value
        if as_ancestor(tested, value.symbol):
            return tested
    return union((tested, value))


def common(resolver: Resolver, types: Sequence[Type]) -> Type:
    """The nearest type that all derive from; their union if they share none."""
    hierarchy, either = resolver.hierarchy, union(types)
    first, *others = options_of(either)
    instances = [other for other in others if isinstance(other, Instance)]
    if others and isinstance(first, Instance) and len(instances) == len(others):
        for ancestor in hierarchy.lineage(first.symbol).ancestors:
            if all(hierarchy.as_ancestor(other, ancestor.symbol) for other in instances):
                return hierarchy.as_ancestor(first, ancestor.symbol) or ancestor
    return either


def unwrapped(resolver: Resolver, subject: Type, wrapper: Type, keeps_others: bool) -> Type:
    """What each option holds if it is a `wrapper`, as a promise is for `await`."""

    def held(option: Type) -> Type:
        if isinstance(option, Instance) and isinstance(wrapper, Instance):
            if seen := resolver.hierarchy.as_ancestor(option, wrapper.symbol):
                return seen.arguments[0] if seen.arguments else UNKNOWN
        return option if keeps_others else UNKNOWN

    return union(map(held, options_of(subject)))


def _is_a(resolver: Resolver, unit: Unit, option: Type, tested: Type) -> bool:
    if isinstance(option, Instance) and isinstance(tested, Instance):
        return resolver.hierarchy.as_ancestor(option, tested.symbol) is not None
    if isinstance(option, Function | Signature | Meta):
        return isinstance(tested, Function | Signature) or (
            name_of(tested) == unit.language.function_type != ""
        )
    if isinstance(option, Tuple):
        return name_of(tested) == unit.language.tuple_type
    return option == tested
