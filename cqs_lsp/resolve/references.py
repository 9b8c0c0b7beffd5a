"""Finds the uses of a symbol: the files that hold its name, confirmed by resolving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import ANONYMOUS
from cqs_lsp.resolve.definitions import bound_symbols, could_mean
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Certainty
from cqs_lsp.resolve.units import Symbol, Unit, Use
from cqs_lsp.text.paths import basename, parent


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
    targets = set(symbols)
    names = list(dict.fromkeys(name for symbol in symbols for name in _spellings(symbol)))
    homes = None if any(map(_is_reachable, symbols)) else {symbol.unit for symbol in symbols}
    if within is not None:
        homes = {within}
        imports = (s for name in within.named for s in within.symbols_named(name) if _is_import(s))
        imported = resolver.scopes.imported
        names += {s.name for s in imports if targets.intersection(imported(s).symbols)} - set(names)
    first = symbols[0]
    for name in names:  # grows as aliases turn up
        if homes is None:
            files = resolver.workspace.index.mentioning(first.unit.family, name)
            units: Iterable[Unit] = resolver.units_of(sorted(files, key=lambda file: file.path))
        else:
            units = homes
        for unit in units:
            checkpoint()
            found = False
            for row in unit.rows_named(name):
                binding = resolver.bind(unit, row)
                if binding.via in targets or not targets.isdisjoint(
                    bound_symbols(resolver, unit, row)
                    if unit.uses[row + x.USE_TRAITS] & x.CONSTRUCT and _has_constructor(symbols)
                    else [hit.symbol for hit in binding.hits]
                ):
                    found = True
                    yield Reference(unit.use(row), "resolved")
                elif binding.is_partial or (not binding.hits and binding.certainty == "unknown"):
                    use = unit.use(row)
                    if use.form in (x.MEMBER, x.NAME) and could_mean(use, first):
                        yield Reference(use, "possible")
            if found:
                names += sorted({s.name for s in _aliases(resolver, unit, targets)} - set(names))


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
        prelude = resolver.prelude(use.unit)
        if binding.certainty != "unknown" or (prelude and use.name in prelude.named):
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
    group = whole_groups(resolver, symbols)
    is_plausible = plausible(resolver, group[0])
    sites = {
        Site(reference.use.unit, reference.use.at, reference.use.end)
        for reference in find_references(resolver, group, checkpoint, within)
        if not reference.use.traits & x.IMPLICIT and is_plausible(reference)
    }
    for unit in {site.unit for site in sites}:
        for alias in _aliases(resolver, unit, set(group)):
            if not alias.definition.flags & ANONYMOUS:
                sites.add(Site(unit, alias.definition.at, alias.definition.name_end))
    principal = resolver.groups.principal(group)
    for symbol in group:
        definition = symbol.definition
        if not definition.flags & ANONYMOUS and within in (None, symbol.unit):
            site = Site(symbol.unit, definition.at, definition.name_end)
            is_assignment = definition.kind in ("variable", "field", "constant")
            if with_declarations or (is_assignment and symbol not in principal):
                sites.add(site)
            else:
                sites.discard(site)
    return sorted(sites, key=lambda site: (site.unit.path, site.start))


def _spellings(symbol: Symbol) -> list[str]:
    if symbol.index == 0:  # a file goes by its own name or its folder's
        return [basename(symbol.unit.path).partition(".")[0], basename(parent(symbol.unit.path))]
    owner = symbol.owner
    is_constructor = owner is not None and symbol.definition.kind == "constructor"
    return [symbol.name, owner.name] if owner and is_constructor else [symbol.name]


def _has_constructor(symbols: Sequence[Symbol]) -> bool:
    return symbols[0].definition.kind == "constructor"


def _is_reachable(symbol: Symbol) -> bool:
    """From other files: a parameter is, by name."""
    if symbol.definition.kind == "parameter":
        return symbol.unit.language.named_arguments
    return symbol.is_shared or (
        symbol.scope.kind not in ("function", "block") and not _is_import(symbol)
    )


def _is_import(symbol: Symbol) -> bool:
    return symbol.definition.kind == "import"


def _aliases(resolver: Resolver, unit: Unit, targets: set[Symbol]) -> list[Symbol]:
    """The imports and exports by which a unit gives the targets another name."""
    imported = resolver.scopes.imported
    return [s for s in unit.renaming_imports if not targets.isdisjoint(imported(s).symbols)]
