"""Dead code as an editor shows it: hints in a file, and the edit that deletes one."""

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.dead_code import all_dead, at_least, dead_in
from cqs_lsp.api.graphs import Graphs
from cqs_lsp.api.items import Json
from cqs_lsp.graph.dead import Dead
from cqs_lsp.graph.removal import Entangled, removal, with_users
from cqs_lsp.resolve.units import Unit

MOST_FILES_JUDGED = 500
"""In a larger workspace only open files are judged, which takes far less time and memory."""


def hints(analysis: Analysis, unit: Unit) -> list[Dead]:
    return [dead for dead in at_least(_found(analysis, unit), "medium") if dead.symbol.unit is unit]


def deletion(analysis: Analysis, dead: Dead) -> tuple[int, Json] | None:
    """How many other definitions must go too, and the workspace edit; None if it is not clean."""
    doomed = with_users([dead], {one.symbol: one for one in _found(analysis, dead.symbol.unit)})
    if len(at_least(doomed, "medium")) < len(doomed):
        return None
    try:
        edits = removal(analysis.derived(Graphs).codebase, doomed)
    except Entangled:
        return None
    changes = {
        analysis.workspace.uri(unit.path): [
            {"range": unit.lines.range(start, end, analysis.encoding), "newText": text.decode()}
            for start, end, text in in_unit
        ]
        for unit, in_unit in edits.items()
    }
    return len(doomed) - 1, {"changes": changes}


def _found(analysis: Analysis, unit: Unit) -> list[Dead]:
    workspace = analysis.workspace
    if not workspace.is_listed(unit.path):  # what uses a file from elsewhere is unknown to us
        return []
    if workspace.index.indexed + workspace.index.pending <= MOST_FILES_JUDGED:
        return all_dead(analysis)
    by_paths, paths = analysis.derived(_by_open_paths), frozenset([*workspace.buffers, unit.path])
    if paths not in by_paths:
        units = filter(None, map(analysis.resolver.unit, sorted(paths)))
        by_paths[paths] = dead_in(analysis, units, include_public=False)
    return by_paths[paths]


def _by_open_paths(_: Analysis) -> dict[frozenset[str], list[Dead]]:
    return {}
