"""Finds modules that are used as values, after which any of their members may be."""

from collections.abc import Iterator

from cqs_lsp.facts import expressions as x
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.resolve.types import Module
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import basename, parent


def escaping_modules(codebase: Codebase, homes: set[Unit]) -> Iterator[tuple[Symbol, list[Unit]]]:
    """Each with the node that hands it on. `homes` are the files whose members matter."""
    resolver = codebase.resolver
    for family in sorted(
        {unit.family for unit in homes if codebase.file(unit).conventions.is_duck_typed}
    ):
        paths = [unit.path for unit in homes if unit.family == family]
        stems = {basename(path).partition(".")[0] for path in paths}
        stems |= {basename(parent(path)) for path in paths}
        for file in codebase.mentioning(family, stems, in_paths=True):
            for row in _bare_modules(file, stems):
                module = resolver.type_of(file.unit, row)
                if isinstance(module, Module):
                    owner = file.owner_at(file.unit.uses[row + x.USE_AT])
                    yield file.unit.symbol(owner), resolver.modules.units(module, file.unit)


def _bare_modules(file: FileNodes, stems: set[str]) -> Iterator[int]:
    """Uses that may be of a module, and that are neither imports nor before a dot."""
    unit, uses = file.unit, file.unit.uses
    names = {
        d.name
        for d in unit.definitions
        if d.kind == "import" and d.value > 0
        if uses[d.value] == x.MODULE or unit.use(d.value).name in stems
    }
    rows = [row for name in names for row in unit.rows_named(name) if uses[row] == x.NAME]
    rows += [n * x.USE_WIDTH for n, form in enumerate(uses[:: x.USE_WIDTH]) if form == x.MODULE]
    receivers = set(uses[x.USE_RECEIVER :: x.USE_WIDTH]) if rows else set()
    bound = {definition.value for definition in unit.definitions if definition.kind == "import"}
    for use in map(unit.use, set(rows) - receivers):
        # An import that a function evaluates and gives no name is a value, as in a lazy route.
        is_value = use.row not in bound and unit.scopes[use.scope].kind in ("function", "block")
        if not use.traits & x.IMPORT or is_value:
            yield use.row
