"""`cqs.deadCode`: the definitions that no entry point reaches."""

from collections import Counter
from collections.abc import Iterable

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.filters import Filters
from cqs_lsp.api.git import sources_at
from cqs_lsp.api.graphs import Graphs, unread_files
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.versions import other_version
from cqs_lsp.graph.dead import Dead, DeadCode
from cqs_lsp.graph.doubts import CONFIDENCES, Confidence
from cqs_lsp.resolve.naming import qualified_name
from cqs_lsp.resolve.units import Unit
from cqs_lsp.search.zones import Zone, zone_of


class DeadCodeArguments(Filters):
    include_public: bool = Field(False, description="Report a library's unused public API too.")
    min_confidence: Confidence = Field("medium", description="Leave out what is less certain.")
    base: str | None = Field(
        None,
        min_length=1,
        max_length=1000,
        description="A git revision: only code that was not dead there.",
    )


def dead_code(analysis: Analysis, arguments: DeadCodeArguments) -> Json:
    workspace = analysis.workspace
    is_wanted = arguments.file_test(workspace)
    base = arguments.base
    before = sources_at(workspace, base, analysis.checkpoint) if base else None
    found = at_least(all_dead(analysis, arguments.include_public), arguments.min_confidence)
    if before is not None and found:
        found = _newly_dead(analysis, found, before, arguments)
    return {
        "results": [
            item(analysis, dead.symbol) | {"confidence": dead.confidence, "reason": dead.reason}
            for dead in found
            for path in [dead.symbol.unit.path]
            if is_wanted is None or is_wanted(path, workspace.relative(path))
        ],
        "warnings": unread_files(analysis),
    }


def all_dead(analysis: Analysis, include_public: bool = False) -> list[Dead]:
    return analysis.derived(_with_public if include_public else _without_public)


def dead_in(analysis: Analysis, units: Iterable[Unit] | None, include_public: bool) -> list[Dead]:
    """Where `units` are given, all other files count as alive. Vendored code always does."""
    graphs = analysis.derived(Graphs)
    codebase = graphs.codebase
    analysis.workspace.index.complete()
    finder = DeadCode(codebase, graphs.links, graphs.hooks, graphs.api, include_public)
    files = codebase.files() if units is None else map(codebase.file, units)
    return finder.find(file for file in files if zone_of(file.path) != Zone.BULK)


def at_least(found: list[Dead], confidence: Confidence) -> list[Dead]:
    return [
        dead for dead in found if dead.confidence in CONFIDENCES[CONFIDENCES.index(confidence) :]
    ]


def _with_public(analysis: Analysis) -> list[Dead]:
    return dead_in(analysis, None, True)


def _without_public(analysis: Analysis) -> list[Dead]:
    return dead_in(analysis, None, False)


def _newly_dead(
    analysis: Analysis, found: list[Dead], before: dict[str, bytes | None], asked: DeadCodeArguments
) -> list[Dead]:
    """Dead code that only moved, in its file or between changed files, is not new."""

    def identity(dead: Dead) -> tuple[str, str]:
        path = dead.symbol.unit.path
        return "" if path in before else path, qualified_name(dead.symbol)

    if not before:
        return []
    with other_version(analysis, before) as earlier:
        old = at_least(all_dead(earlier, asked.include_public), asked.min_confidence)
    known, places = Counter(map(identity, old)), {(d.symbol.unit.path, identity(d)) for d in old}
    fresh = []
    for dead in sorted(found, key=lambda d: (d.symbol.unit.path, identity(d)) not in places):
        known[identity(dead)] -= 1
        fresh += [dead] * (known[identity(dead)] < 0)
    return sorted(fresh, key=lambda dead: dead.symbol.place)
