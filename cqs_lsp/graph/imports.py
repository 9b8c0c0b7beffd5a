"""Which files a file imports, and which import it."""

from collections.abc import Iterator

from cqs_lsp.facts import expressions as x
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.resolve.mentions import mentions
from cqs_lsp.resolve.types import Module
from cqs_lsp.resolve.units import Unit, Use


def imports_of(codebase: Codebase, unit: Unit) -> Iterator[tuple[Unit, Use]]:
    """The modules that it names, and the files that define what it takes from them.

    Files of one package or namespace need no import, so a plain name defined elsewhere counts too.
    """
    resolver, uses = codebase.resolver, unit.uses
    codebase.checkpoint()
    qualifiers = {uses[row + x.USE_RECEIVER] for row in unit.rows() if uses[row] == x.MODULE}
    for use in map(unit.use, unit.rows()):
        is_import = use.form == x.MODULE or use.traits & x.IMPORT
        if use.row in qualifiers or not (is_import or use.form == x.NAME):
            continue
        binding = resolver.bind(unit, use.row)
        others = [symbol.unit for symbol in binding.symbols]
        if is_import and isinstance(binding.value, Module):
            others = resolver.modules.units(binding.value, unit)
        elif not is_import:
            others = [s.unit for s in binding.symbols if not binding.via and s.owner is None]
        yield from ((other, use) for other in dict.fromkeys(others) if other is not unit)


def importers_of(codebase: Codebase, unit: Unit) -> Iterator[tuple[Unit, Use]]:
    resolver = codebase.resolver
    top = [s for s in map(unit.symbol, codebase.file(unit).parents) if s.is_shared and not s.owner]
    candidates = {other for s in top for other, _ in mentions(resolver, [s])}
    # A module's specifier may be a whole path, or an alias of one, so no word finds it.
    resolver.workspace.index.complete()
    stems = (unit.path.rpartition("/")[2].partition(".")[0], unit.path.split("/")[-2:][0])
    candidates.update(
        resolver.units_of(
            file
            for file in resolver.workspace.files.values()
            if file.summary and file.language and file.language.family == unit.family
            if any(stem in file.summary.words for stem in stems) or _is_beside(file.path, unit)
        )
    )
    for other in sorted(candidates - {unit}, key=lambda other: other.path):
        yield from ((other, use) for found, use in imports_of(codebase, other) if found is unit)


def _is_beside(path: str, unit: Unit) -> bool:
    """`from . import x` spells nothing of the package that it imports."""
    return path.startswith(unit.path.rpartition("/")[0] + "/")
