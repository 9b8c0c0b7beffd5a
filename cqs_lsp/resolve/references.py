"""Finds the uses of a symbol: the files that hold its name, confirmed by resolving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import ANONYMOUS
from cqs_lsp.resolve.definitions import bound_symbols, could_mean
from cqs_lsp.resolve.mentions import aliases, mentions
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Certainty
from cqs_lsp.resolve.units import Symbol, Unit, Use


class Reference(NamedTuple):
    use: Use
    certainty: Certainty  # resolved, or possible: the name is the same and the receiver unknown


class Site(NamedTuple):
    unit: Unit
    start: int
    end: int


def whole_groups(resolver: Resolver, symbols: Iterable[Symbol]) -> list[Symbol]:
    return list(dict.fromkeys(s for symbol in symbols for s in resolver.groups.of(symbol)))


def find_references(
    resolver: Resolver,
    symbols: Sequence[Symbol],
    checkpoint: Callable[[], None],
    within: Unit | None = None,
) -> Iterator[Reference]:
    """Every use that is, or could be, one of the symbols: implicit ones and aliases included."""
    targets, first = set(symbols), symbols[0]
    is_constructor = first.definition.kind == "constructor"
    for unit, name in mentions(resolver, symbols, within):
        checkpoint()
        for row in unit.rows_named(name):
            binding = resolver.bind(unit, row)
            bound = bound_symbols(resolver, unit, row) if is_constructor else binding.symbols
            if binding.via in targets or not targets.isdisjoint(bound):
                yield Reference(unit.use(row), "resolved")
            elif binding.is_partial or (not binding.hits and binding.certainty == "unknown"):
                use = unit.use(row)
                if use.form in (x.MEMBER, x.NAME) and could_mean(use, first):
                    yield Reference(use, "possible")


def plausible(resolver: Resolver, symbol: Symbol) -> Callable[[Reference], bool]:
    """Tells the possible uses that are worth showing: nothing else is as likely to be meant."""
    group = set(resolver.groups.of(symbol))
    rivals: list[Symbol] | None = None

    def is_plausible(reference: Reference) -> bool:
        nonlocal rivals
        use = reference.use
        if reference.certainty == "resolved":
            return True
        binding = resolver.bind(use.unit, use.row)
        if binding.certainty != "unknown" or resolver.prelude_naming(use.unit, use.name):
            return False
        if rivals is None:
            named = resolver.defined(symbol.unit.family, definition_key(symbol.name), symbol.name)
            rivals = [other for other in named if other not in group]
        return not any(could_mean(use, rival) for rival in rivals)

    return is_plausible


def reference_sites(
    resolver: Resolver,
    symbols: Sequence[Symbol],
    with_declarations: bool,
    checkpoint: Callable[[], None],
    within: Unit | None = None,
) -> list[Site]:
    """What "find references" shows. A variable's later assignments count as uses."""
    symbols = [other for symbol in symbols for other in resolver.groups.named_together(symbol)]
    group = whole_groups(resolver, symbols)
    is_plausible = plausible(resolver, group[0])
    unlisted = x.IMPLICIT if within else x.IMPLICIT | x.DOCUMENTED
    sites, imports = set(), set()
    for use, _ in filter(is_plausible, find_references(resolver, group, checkpoint, within)):
        if not use.traits & unlisted:
            sites.add(Site(use.unit, use.at, use.end))
        if use.traits & x.IMPORT:
            imports.add((use.unit, use.name))
    for unit, name in imports:
        for alias in aliases(resolver, unit, name, set(group)):
            if not alias.definition.flags & ANONYMOUS:
                sites.add(Site(unit, alias.definition.at, alias.definition.name_end))
    principal = {s for one in symbols for s in resolver.groups.principal(resolver.groups.of(one))}
    for symbol in group:
        definition = symbol.definition
        if not definition.flags & ANONYMOUS and within in (None, symbol.unit):
            site = Site(symbol.unit, definition.at, definition.name_end)
            is_assignment = definition.kind in ("variable", "field", "constant")
            if with_declarations or (
                is_assignment and not symbol.is_declaration and symbol not in principal
            ):
                sites.add(site)
            else:
                sites.discard(site)
    return sorted(sites, key=lambda site: (site.unit.path, site.start))
