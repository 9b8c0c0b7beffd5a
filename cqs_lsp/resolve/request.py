"""One lookup of one name."""

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY
from cqs_lsp.resolve.types import Hit, Type
from cqs_lsp.resolve.units import Unit


class Request:
    __slots__ = (
        "at",
        "call",
        "is_wildcard",
        "name",
        "rejected",
        "scope",
        "traits",
        "unit",
        "visited",
    )

    def __init__(
        self, unit: Unit, name: str, traits: int = ANY, at: int = 0, scope: int = 0, call: Expr = 0
    ) -> None:
        self.unit = unit
        self.name = name
        self.traits = traits
        self.at = at
        self.scope = scope
        self.call = call
        self.is_wildcard = False  # looking through an import of all of a module's names
        self.rejected: tuple[Hit, ...] = ()  # the first overloads that did not fit the call
        self.visited: tuple[Type, ...] = ()  # on the way here: re-exports and bounds may loop
