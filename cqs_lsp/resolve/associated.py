"""What follows for a call's types once the traits of its type arguments are known."""

from typing import TYPE_CHECKING

from cqs_lsp.resolve.types import UNKNOWN, Generics, Instance, Type, Variable, options_of
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


def with_associated(resolver: Resolver, function: Symbol, generics: Generics) -> Generics:
    """Given `I`, adds `T` for `I: Iterator<Item = T>`, and the trait's own `Item` for `I::Item`."""
    hierarchy = resolver.hierarchy
    found: dict[Symbol, Type] = {}
    projected: dict[Symbol, Type] = {}
    for variable in dict.fromkeys([*hierarchy.type_parameters(function), *generics]):
        given = generics.get(variable, UNKNOWN)
        for trait in options_of(hierarchy.bound(Variable(variable)) or UNKNOWN):
            if isinstance(trait, Instance):
                resolver.calls.unify(trait, given, found)
                parameters = hierarchy.type_parameters(trait.symbol)
                own: dict[Symbol, Type] = {}
                open_trait = Instance(trait.symbol, tuple(map(Variable, parameters)))
                resolver.calls.unify(open_trait, given, own)
                for parameter in parameters:  # `A::Item` and `B::Item` are one variable
                    type_ = own.get(parameter, UNKNOWN)
                    if projected.setdefault(parameter, type_) != type_:
                        projected[parameter] = UNKNOWN
    return {**projected, **found, **generics}
