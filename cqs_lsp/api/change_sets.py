"""Says which definitions a target, a revision or a diff changes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.graphs import Graphs
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.versions import other_version
from cqs_lsp.graph.changes import Key, changed_nodes, key_of, version_of
from cqs_lsp.graph.nodes import DATA_KINDS
from cqs_lsp.resolve.references import find_references
from cqs_lsp.resolve.units import Symbol


class Orphan(NamedTuple):
    """Code that used a definition which is gone."""

    used: Json
    is_certain: bool


@dataclass
class ChangeSet:
    items: list[Json] = field(default_factory=list)  # each with its `change`
    symbols: dict[Symbol, None] = field(default_factory=dict)  # those that the workspace has
    nodes: list[Symbol] = field(default_factory=list)  # the same, with all that is part of them
    orphans: dict[Symbol, Orphan] = field(default_factory=dict)
    still_used: list[Json] = field(default_factory=list)  # deleted, though unchanged code uses it
    other_files: list[str] = field(default_factory=list)  # changed, and in no language of ours

    def add(self, analysis: Analysis, symbol: Symbol, change: str) -> None:
        codebase = analysis.derived(Graphs).codebase
        if symbol not in self.symbols:
            self.items.append(item(analysis, symbol) | {"change": change})
            self.symbols[symbol] = None
            self.nodes += codebase.within(codebase.node_of(symbol))


def add_differences(
    changes: ChangeSet, analysis: Analysis, sources: Mapping[str, bytes | None], is_past: bool
) -> None:
    """`sources` are the files' other versions: earlier ones, or ones that a diff would make."""
    if not sources:
        return
    codebase = analysis.derived(Graphs).codebase
    with other_version(analysis, sources) as other:
        elsewhere = other.derived(Graphs).codebase
        gone: list[Symbol] = []
        for path in sorted(sources):
            analysis.checkpoint()
            unit, other_unit = analysis.resolver.unit(path), other.resolver.unit(path)
            if unit is None and other_unit is None:
                changes.other_files.append(analysis.workspace.relative(path))
                continue
            ours = version_of(codebase, unit)
            theirs = version_of(elsewhere, None if sources[path] is None else other_unit)
            for symbol in changed_nodes(codebase, ours, theirs):
                changes.add(analysis, symbol, "modified")
            for symbol in _only_in(ours.symbols, theirs.symbols):
                changes.add(analysis, symbol, "added" if is_past else "deleted")
                gone += [symbol] * (not is_past)
            for symbol in _only_in(theirs.symbols, ours.symbols):
                described = item(other, symbol) | {"change": "deleted" if is_past else "added"}
                changes.items.append(described)
                gone += [symbol] * is_past
        touched = set(changes.symbols)
        for symbol in gone:
            if is_past:
                _add_orphans(changes, analysis, other, symbol, touched)
            elif any(sure and s not in touched for s, sure in _users(analysis, symbol).items()):
                changes.still_used.append(item(analysis, symbol))


def _only_in(ours: dict[Key, list[Symbol]], theirs: dict[Key, list[Symbol]]) -> Iterator[Symbol]:
    """The outermost; of a whole file, what stands at its top."""
    for key, symbols in ours.items():
        if key and key not in theirs and (len(key) == 1 or key[:-1] in theirs):
            yield from symbols


def _add_orphans(
    changes: ChangeSet, analysis: Analysis, past: Analysis, gone: Symbol, touched: set[Symbol]
) -> None:
    codebase, earlier = analysis.derived(Graphs).codebase, past.derived(Graphs).codebase
    described, is_used = item(past, gone), False
    for user, is_certain in _users(past, gone).items():
        key = key_of(earlier.file(user.unit), user.index)
        if (unit := analysis.resolver.unit(user.unit.path)) is None:
            continue
        file = codebase.file(unit)
        for symbol in unit.symbols_named(user.name) if user.index else [unit.symbol(0)]:
            if codebase.is_node(symbol) and key_of(file, symbol.index) == key:
                if symbol not in touched:
                    is_used |= is_certain and _is_dangling(analysis, symbol, gone.name)
                    for node in [symbol] if symbol.index else codebase.within(symbol):
                        changes.orphans.setdefault(node, Orphan(described, is_certain))
    changes.still_used += [described] * is_used


def _is_dangling(analysis: Analysis, user: Symbol, name: str) -> bool:
    """Otherwise the definition has moved, or an inherited one has taken its place."""
    unit, (start, end) = user.unit, (user.definition.start, user.definition.end)
    rows = (row for row in unit.rows_named(name) if start <= unit.use(row).at < end)
    return any(not analysis.resolver.bind(unit, row).hits for row in rows)


def _users(analysis: Analysis, symbol: Symbol) -> dict[Symbol, bool]:
    """The nodes that use a symbol, each with whether that is certain."""
    graphs, resolver = analysis.derived(Graphs), analysis.resolver
    codebase, users = graphs.codebase, dict[Symbol, bool]()
    found = [(r.use, r.certainty) for r in find_references(resolver, [symbol], analysis.checkpoint)]
    if symbol.definition.kind not in DATA_KINDS:
        found += [(call.use, call.certainty) for call in graphs.calls.incoming(symbol)]
    for use, certainty in found:
        user = use.unit.symbol(codebase.file(use.unit).owner_at(use.at))
        users[user] = users.get(user, False) or certainty == "resolved"
    if symbol.owner is not None and graphs.hooks.is_hook(symbol) != "no":
        users.setdefault(symbol.owner, False)
    return users
