"""`cqs.trace`: how one definition can come to run another."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Arguments, Target
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.graph_service import GraphService
from cqs_lsp.api.graphs import Graphs, unread_files
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.targets import find_target
from cqs_lsp.resolve.units import Symbol

End = Annotated[
    Target, BeforeValidator(lambda given: {"symbol": given} if isinstance(given, str) else given)
]


class TraceArguments(Arguments):
    start: End = Field(alias="from", description="Where the paths start: a target or a symbol.")
    end: End = Field(alias="to", description="Where they end: a target or a symbol.")
    limit: int = Field(3, ge=1, le=20, description="The most paths.")


def trace(analysis: Analysis, arguments: TraceArguments) -> Json:
    """Likeliest first. Each later path avoids the first step of those before it."""
    ends = _found(analysis, "from", arguments.start), _found(analysis, "to", arguments.end)
    network = analysis.service(GraphService).current().network
    codebase, graph = analysis.derived(Graphs).codebase, network.graph
    starts, goals = (
        [graph.vertex(s) for s in codebase.within(codebase.node_of(end))] for end in ends
    )
    paths: list[Json] = []
    avoided = network.entries & False
    while len(paths) < arguments.limit:
        routes = network.towards(goals, avoided)
        start = next(iter(routes.likeliest(starts)), None)
        if start is None:
            break
        steps = [
            item(analysis, graph.symbol(v, analysis.resolver)) | {"edge": k}
            for v, k in routes.chain(start)
        ]
        certainty = "possible" if routes.is_guess[start] else "resolved"
        if steps not in [path["steps"] for path in paths]:
            paths.append({"steps": steps, "certainty": certainty})
        if len(steps) == 1:
            break
        avoided[routes.edge[start]] = True
    return {"paths": paths, "warnings": unread_files(analysis)}


def _found(analysis: Analysis, field: str, target: Target) -> Symbol:
    try:
        return find_target(analysis, target)
    except UserError as error:
        raise UserError(f"{field}: {str(error).removeprefix('symbol: ')}") from None
