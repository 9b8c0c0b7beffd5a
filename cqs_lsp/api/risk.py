"""How much care a change needs, and why. No level says that it is safe."""

from collections.abc import Iterator
from typing import Literal

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.change_sets import ChangeSet
from cqs_lsp.api.graphs import Graphs, listed
from cqs_lsp.api.items import Json
from cqs_lsp.graph.reach import Reach
from cqs_lsp.resolve.naming import qualified_name

Level = Literal["high", "medium", "unknown", "low"]
LEVELS: tuple[Level, ...] = ("high", "medium", "unknown", "low")
MANY_CALLERS, SEVERAL_CALLERS = 20, 5


def risk(analysis: Analysis, changes: ChangeSet, reach: Reach, warnings: list[str]) -> Json:
    found = [*_findings(analysis, changes, reach), *(("unknown", warning) for warning in warnings)]
    found.sort(key=lambda finding: LEVELS.index(finding[0]))
    return {"level": found[0][0], "reasons": [reason for _, reason in found]}


def _findings(analysis: Analysis, changes: ChangeSet, reach: Reach) -> Iterator[tuple[Level, str]]:
    graphs = analysis.derived(Graphs)
    if changes.other_files:
        yield "unknown", f"Changed, but not followed: {listed(changes.other_files)}"
    if not changes.items:
        yield "unknown", "No definition changed, so there was nothing to follow"
        return
    if changes.still_used:
        names = [".".join(filter(None, (i["container"], i["name"]))) for i in changes.still_used]
        yield "high", f"Deleted or renamed, but still used: {listed(names)}"
    direct = reach.count_callers(1)
    if direct:
        level: Level = "high" if direct >= MANY_CALLERS else "low"
        level = "medium" if SEVERAL_CALLERS <= direct < MANY_CALLERS else level
        yield level, f"{_count(direct, 'direct caller')}, {reach.count_callers(None)} in all"
    elif not reach.tests:
        yield "unknown", "No caller was found; outside code or reflection may still use it"
    changed = set(reach.changed)
    if bare := [qualified_name(reach.symbol(v)) for v in reach.untested if v in changed]:
        yield "high" if direct else "medium", f"No test was found to reach {listed(bare)}"
    elif not reach.tests:
        yield "medium", "No test was found to reach the change"
    if others := len(reach.untested) - len(bare):
        yield "medium", f"No test was found to reach {_count(others, 'affected function')}"
    if reach.tests:
        is_guess = reach.are_all_tests_guesses
        how = ", each through a guessed step" if is_guess else ""
        count = f"{len(reach.tests)} of {_count(len(reach.network.tests), 'test')}"
        yield "medium" if is_guess else "low", f"{count} can reach it{how}"
    if unlikely := reach.unlikely_tests:
        why = "lack the key or the object that their chain needs; 'exhaustive' lists them"
        yield "low", f"Left out: {_count(unlikely, 'test')} that {why}"
    if public := [qualified_name(s) for s in changes.symbols if graphs.api.is_public(s)]:
        yield "medium", f"Public API, which may have callers elsewhere: {listed(public)}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
