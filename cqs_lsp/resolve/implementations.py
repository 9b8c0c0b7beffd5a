"""Which of a type's extension blocks a use means, where each may implement another trait."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import DECLARATION, FORWARDING, TYPE
from cqs_lsp.resolve.overloads import UNLIKELY
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import Hit, Instance, Meta, Outside
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


def choose(resolver: Resolver, hits: list[Hit], on: Instance, request: Request) -> list[Hit]:
    """Narrows namesakes by each test in turn, unless it would leave none."""
    unit, call = request.unit, request.call
    around = set(unit.owners(request.scope))

    def block(hit: Hit) -> Symbol:
        return hit.symbol.owner or hit.symbol

    tests: list[Callable[[Hit], bool]] = [
        lambda h: (
            resolver.overloads.fit(resolver.hierarchy.self_type(block(h)), on, unit) > UNLIKELY
        ),
        lambda h: not call or resolver.calls.pair(h, unit, call).fits,
        lambda h: not block(h).definition.bases,
        lambda h: not call and block(h) in around,
        lambda h: _is_in_scope(resolver, h.symbol, request),
    ]
    for test in tests:
        if len(hits) > 1:
            hits = list(filter(test, hits)) or hits
    return (call and len(hits) > 1 and resolver.overloads.choose(hits, unit, call)) or hits


def reachable(resolver: Resolver, hits: list[Hit], request: Request) -> list[Hit]:
    """Drops the project's methods on an outside type that has, or may have, its own namesakes."""
    if not hits or not request.unit.language.distinct_extensions or request.traits & x.IMPLICIT:
        return hits
    return [
        hit
        for hit in hits
        if not _is_grafted(hit)
        or (
            not hit.symbol.definition.flags & (FORWARDING | DECLARATION)
            and _is_in_scope(resolver, hit.symbol, request)
        )
    ]


def _is_grafted(hit: Hit) -> bool:
    definition = hit.symbol.definition
    if hit.symbol.unit.is_prelude or definition.kind != "method":
        return False
    on = hit.receiver.type if isinstance(hit.receiver, Meta) else hit.receiver
    is_builtin = isinstance(on, Instance) and on.symbol.unit.is_prelude
    return is_builtin or isinstance(on, Outside) or bool(definition.receiver)


def _is_in_scope(resolver: Resolver, member: Symbol, request: Request) -> bool:
    """Whether the file names the member's trait, or a glob brings it. True for outside traits."""
    trait, unit = member.owner, request.unit
    if trait is not None and trait.definition.kind == "extension":
        base = next(iter(resolver.hierarchy.bases(trait)), None)
        trait = base.symbol if isinstance(base, Instance) else None
    if trait is None or trait.unit.is_prelude or trait.unit is unit or trait.name in unit.names:
        return True
    by_name = Request(unit, trait.name, TYPE, request.at, request.scope)
    return trait in resolver.scopes.find(by_name).symbols
