"""`cqs.impact`: the callers and tests that a change can reach."""

from functools import cache
from typing import Self

from pydantic import Field, model_validator

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Target
from cqs_lsp.api.change_sets import ChangeSet, add_differences
from cqs_lsp.api.git import sources_at
from cqs_lsp.api.graph_service import GraphService
from cqs_lsp.api.graphs import Graphs, unread_files
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.notes import notes_on
from cqs_lsp.api.risk import risk
from cqs_lsp.api.targets import find_target
from cqs_lsp.graph.reach import Reach
from cqs_lsp.graph.runs import runs_of
from cqs_lsp.resolve.units import Symbol

LONGEST_WHOLE_LISTS = {"callers": 200, "tests": 2000, "untested": 200}
LIKELIEST = 100
"""How much of a longer list is given, unless `limit` says otherwise."""


class ImpactArguments(Target):
    base: str | None = Field(
        None, min_length=1, max_length=1000, description="A git revision: all changes since it."
    )
    diff: str | None = Field(None, description="A unified diff, already applied or not.")
    depth: int | None = Field(None, ge=1, description="The most steps to a caller; not to a test.")
    limit: int | None = Field(
        None,
        ge=0,
        description="The most callers and tests; 0 for all. By default long lists are cut.",
    )
    exhaustive: bool = Field(
        False, description="Also tests that lack the key or the object that their chain needs."
    )

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.has_target + (self.base is not None) + (self.diff is not None) > 1:
            raise ValueError("give only one of a target, 'base' and 'diff'")
        return self


def impact(analysis: Analysis, arguments: ImpactArguments) -> Json:
    changes = _changes(analysis, arguments)
    receivers = analysis.service(GraphService).current()
    network, codebase = receivers.network, analysis.derived(Graphs).codebase
    reach = Reach(
        receivers, analysis.resolver, changes.nodes, changes.orphans, arguments.exhaustive
    )
    orphans = {network.graph.vertex(s): orphan for s, orphan in changes.orphans.items()}

    @cache
    def described(vertex: int) -> Json:
        return item(analysis, reach.symbol(vertex))

    def affected(vertex: int) -> Json:
        chain = reach.chain(vertex)
        via, is_certain = list(map(described, chain)), not reach.is_guess(vertex)
        if orphan := orphans.get(chain[-1]):
            via.append(orphan.used)
            is_certain &= orphan.is_certain
        certainty = "resolved" if is_certain else "possible"
        return via[0] | {"depth": len(via) - 1, "certainty": certainty, "via": via}

    def test(vertex: int) -> Json:
        symbol = reach.symbol(vertex)
        runner = codebase.file(symbol.unit).conventions.runner
        words, *others = runs_of(codebase, network, symbol)
        ran_by = {"id": " ".join(words), "runner": runner, "arguments": words, "alsoRun": others}
        return affected(vertex) | ran_by | {"language": symbol.unit.language.name}

    whole = {
        "callers": reach.callers(arguments.depth),
        "tests": reach.tests,
        "untested": reach.untested,
    }
    shown = {name: _head(name, found, arguments.limit) for name, found in whole.items()}
    cuts = [
        f"These are the {len(shown[name])} likeliest of {len(found)} {name}; 'limit' 0 lists all."
        for name, found in whole.items()
        if len(shown[name]) < len(found)
    ]
    totals = {"unlikelyTests": reach.unlikely_tests, "suite": len(network.tests)}
    warnings = unread_files(analysis)
    return {
        "changed": changes.items,
        "callers": list(map(affected, shown["callers"])),
        "tests": list(map(test, shown["tests"])),
        "untested": list(map(described, shown["untested"])),
        "totals": {name: len(found) for name, found in whole.items()} | totals,
        "risk": risk(analysis, changes, reach, warnings),
        "notes": notes_on(analysis, [*changes.symbols, *map(reach.symbol, reach.callers(1))]),
        "warnings": warnings + cuts,
    }


def count_tests(analysis: Analysis, symbol: Symbol) -> int:
    receivers = analysis.service(GraphService).current()
    codebase = analysis.derived(Graphs).codebase
    return len(Reach(receivers, analysis.resolver, codebase.within(codebase.node_of(symbol))).tests)


def _changes(analysis: Analysis, arguments: ImpactArguments) -> ChangeSet:
    changes, workspace = ChangeSet(), analysis.workspace
    if arguments.has_target:
        changes.add(analysis, find_target(analysis, arguments), "target")
    elif arguments.diff is not None:
        from cqs_lsp.api.diffs import sides_of

        before, after = sides_of(workspace, arguments.diff)
        add_differences(changes, analysis, before, is_past=True)
        add_differences(changes, analysis, after, is_past=False)
    else:
        before = sources_at(workspace, arguments.base or "HEAD", analysis.checkpoint)
        add_differences(changes, analysis, before, is_past=True)
    return changes


def _head(name: str, found: list[int], limit: int | None) -> list[int]:
    if limit is None:
        return found if len(found) <= LONGEST_WHOLE_LISTS[name] else found[:LIKELIEST]
    return found[: limit or None]
