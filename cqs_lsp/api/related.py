"""`cqs.related`: what is one or more steps from a symbol, by one relation."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Target
from cqs_lsp.api.graphs import Graphs, unread_files
from cqs_lsp.api.items import Json, item, location
from cqs_lsp.api.targets import find_target
from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.imports import importers_of, imports_of
from cqs_lsp.resolve.references import find_references, plausible
from cqs_lsp.resolve.types import Certainty
from cqs_lsp.resolve.units import Symbol, Unit, Use

Relation = Literal["references", "callers", "callees", "implementations", "imports", "importedBy"]


class RelatedArguments(Target):
    relation: Relation = Field(description="How the results relate to the target.")
    depth: int = Field(1, ge=1, description="How many steps of the relation to follow.")
    limit: int = Field(0, ge=0, description="The most results; 0 for all.")


class Site(NamedTuple):
    unit: Unit
    start: int
    end: int
    kind: str


class Step(NamedTuple):
    symbol: Symbol
    site: Site | None
    certainty: Certainty = "resolved"


def related(analysis: Analysis, arguments: RelatedArguments) -> Json:
    start = find_target(analysis, arguments)
    if arguments.relation in ("imports", "importedBy"):
        start = start.unit.symbol(0)
    is_by_use = arguments.relation == "references"
    results: dict[object, Json] = {}
    frontier, seen = {start: True}, {start}  # with whether each is certain
    for depth in range(1, arguments.depth + 1):
        following: dict[Symbol, bool] = {}
        for source, is_source_certain in frontier.items():
            for symbol, site, certainty in _STEPS[arguments.relation](analysis, source):
                is_certain = is_source_certain and certainty == "resolved"
                key = site[:2] if site and is_by_use else symbol
                if key not in results:
                    results[key] = item(analysis, symbol) | {"depth": depth, "sites": []}
                if results[key]["depth"] == depth:
                    _add(analysis, results[key], site, is_certain, is_by_use)
                if symbol not in seen and (symbol.index or not start.index):
                    following[symbol] = is_certain or following.get(symbol, False)
        seen.update(following)
        if not (frontier := following):
            break
    ordered = sorted(results.values(), key=_order)
    return {
        "results": ordered[: arguments.limit or None],
        "total": len(ordered),
        "warnings": unread_files(analysis),
    }


def _add(
    analysis: Analysis, result: Json, site: Site | None, is_certain: bool, is_use: bool
) -> None:
    if is_certain or "certainty" not in result:
        result["certainty"] = "resolved" if is_certain else "possible"
    if site is not None:
        place = location(analysis, *site[:3]) | {"kind": site.kind}
        if place not in result["sites"]:
            result["sites"].append(place)
        if is_use:
            result |= {"selectionRange": place["range"], "referenceKind": site.kind}


def _order(result: Json) -> tuple[object, ...]:
    start = result["selectionRange"]["start"]
    is_guess = result["certainty"] != "resolved"
    return result["depth"], is_guess, result["uri"], start["line"], start["character"]


def _site(use: Use, kind: str) -> Site:
    return Site(use.unit, use.at, use.end, kind)


def references(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    resolver, codebase = analysis.resolver, analysis.derived(Graphs).codebase
    group = resolver.groups.of(symbol)
    uses = filter(
        plausible(resolver, symbol), find_references(resolver, group, analysis.checkpoint)
    )
    found = [
        (_site(use, _kind_of_reference(use, symbol)), certainty)
        for use, certainty in uses
        if not use.traits & x.IMPLICIT and (use.unit.path, use.at) != symbol.place
    ]
    if symbol.definition.kind in ("variable", "field", "constant"):  # later assignments
        writes = (s for s in group if s is not symbol and not s.is_declaration)
        for write in writes:
            site = Site(write.unit, write.definition.at, write.definition.name_end, "write")
            found.insert(0, (site, "resolved"))
    for site, certainty in found:
        yield Step(codebase.file(site.unit).caller_at(site.start), site, certainty)


def _kind_of_reference(use: Use, symbol: Symbol) -> str:
    if use.traits & x.IMPORT or use.form == x.MODULE:
        return "import"
    if use.traits & x.WRITE or use.form == x.KEYWORD:
        return "write"
    if use.call:
        return "call"
    return "type" if symbol.definition.kind in TYPE_KINDS | {"alias", "type_parameter"} else "read"


def callers(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    for call in analysis.derived(Graphs).calls.incoming(symbol):
        yield Step(call.caller, _site(call.use, call.kind), call.certainty)


def callees(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    for call in analysis.derived(Graphs).calls.outgoing(symbol):
        yield Step(call.callee, _site(call.use, call.kind), call.certainty)


def _implementations(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    overrides = analysis.resolver.overrides
    is_type = symbol.definition.kind in TYPE_KINDS
    found = overrides.descendants(symbol) if is_type else overrides.overriders(symbol)
    leaders = map(analysis.resolver.groups.leader, found)
    return (Step(other, None) for other in leaders if not other.unit.is_prelude)


def _imports(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    found = imports_of(analysis.derived(Graphs).codebase, symbol.unit)
    return (Step(unit.symbol(0), _site(use, "import")) for unit, use in found)


def _imported_by(analysis: Analysis, symbol: Symbol) -> Iterator[Step]:
    found = importers_of(analysis.derived(Graphs).codebase, symbol.unit)
    return (Step(unit.symbol(0), _site(use, "import")) for unit, use in found)


_STEPS: dict[Relation, Callable[[Analysis, Symbol], Iterator[Step]]] = {
    "references": references,
    "callers": callers,
    "callees": callees,
    "implementations": _implementations,
    "imports": _imports,
    "importedBy": _imported_by,
}
