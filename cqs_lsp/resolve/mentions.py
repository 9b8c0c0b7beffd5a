"""Finds the units that may use a symbol, under its own name or any alias."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cqs_lsp.resolve.accessors import foreign_mentions, foreign_names
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import basename, parent

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


def mentions(
    resolver: Resolver, symbols: Sequence[Symbol], within: Unit | None = None
) -> Iterator[tuple[Unit, str]]:
    """Each unit, with a name by which it may use the symbols."""
    targets = set(symbols)
    names = list(dict.fromkeys(name for symbol in symbols for name in _spellings(symbol)))
    if within is not None:
        imports = (s for name in within.named for s in within.symbols_named(name))
        names += [s.name for s in imports if _leads_to(resolver, s, targets)]
        yield from ((within, name) for name in dict.fromkeys(names))
    elif not any(map(_is_reachable, symbols)):
        homes = dict.fromkeys(symbol.unit for symbol in symbols)
        yield from ((unit, name) for unit in homes for name in names)
    else:
        index, family = resolver.workspace.index, symbols[0].unit.family
        for name in names:  # grows as aliases turn up
            files = sorted(index.mentioning(family, name), key=lambda file: file.path)
            for unit in resolver.units_of(files):
                yield unit, name
                for alias in aliases(resolver, unit, name, targets):
                    if alias.name not in names:
                        names.append(alias.name)
        yield from foreign_mentions(resolver, symbols[0])


def aliases(resolver: Resolver, unit: Unit, name: str, targets: set[Symbol]) -> list[Symbol]:
    """The imports and exports by which a unit gives the targets, known as `name`, another name."""
    renaming = unit.renaming_imports
    return [
        s
        for s in (*renaming.get(name, ()), *renaming.get("", ()))
        if _leads_to(resolver, s, targets)
    ]


def _leads_to(resolver: Resolver, symbol: Symbol, targets: set[Symbol]) -> bool:
    is_import = symbol.definition.kind == "import"
    return is_import and not targets.isdisjoint(resolver.scopes.imported(symbol).symbols)


def used_names(symbol: Symbol) -> set[str]:
    """Each word that a use of it may spell, aliases apart."""
    short = symbol.name.removesuffix(symbol.unit.language.omitted_suffix)
    return {symbol.name, short, *foreign_names(symbol)}


def _spellings(symbol: Symbol) -> list[str]:
    if symbol.index == 0:  # a file goes by its own name or its folder's
        return [basename(symbol.unit.path).partition(".")[0], basename(parent(symbol.unit.path))]
    owner = symbol.owner
    is_constructor = symbol.definition.kind == "constructor"
    names = [symbol.name, owner.name] if owner and is_constructor else [symbol.name]
    return [*names, names[-1].removesuffix(symbol.unit.language.omitted_suffix) or names[-1]]


def _is_reachable(symbol: Symbol) -> bool:
    """From other files. A parameter is, where arguments have names."""
    kind = symbol.definition.kind
    if kind == "parameter":
        return symbol.unit.language.named_arguments
    return kind != "import" and symbol.scope.kind not in ("function", "block")
