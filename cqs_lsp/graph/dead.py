"""The definitions that no entry point reaches, each with a confidence and a reason."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.computed import computed_names, may_compute
from cqs_lsp.graph.doubts import CONFIDENCES, Confidence, Doubt, Doubts
from cqs_lsp.graph.escapes import escaping_modules
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.links import Links
from cqs_lsp.graph.liveness import Liveness
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.graph.public import PublicApi
from cqs_lsp.graph.roots import Roots
from cqs_lsp.graph.spellings import spellings
from cqs_lsp.resolve.naming import qualified_name
from cqs_lsp.resolve.units import Symbol, Use

_MOST_NAMED = 3


class Dead(NamedTuple):
    symbol: Symbol
    confidence: Confidence
    reason: str
    users: list[Symbol]  # the other dead definitions that use it
    imports: list[Use]


class DeadCode:
    """Of what is dead together, such as a class and its methods, only the outermost is found."""

    def __init__(
        self, codebase: Codebase, links: Links, hooks: Hooks, api: PublicApi, judges_public: bool
    ) -> None:
        self._codebase = codebase
        self._links = links
        self._api = api
        self._roots = Roots(codebase, hooks, api, judges_public)
        self._doubts = Doubts(codebase, hooks, api, self._roots)

    def find(self, files: Iterable[FileNodes]) -> list[Dead]:
        life = Liveness(self._codebase, self._links, self._roots, files)
        for step in (
            self._add_late_roots,
            self._add_relatives,
            self._add_spelled,
            self._add_escaped,
        ):
            if life.unreached:
                step(life, self._by_name(life))
                life.spread()
        life.settle()
        outermost = {node: self._outermost(life, node) for node in life.unreached}
        imports = life.imports()
        doubts = {node: self._doubt(node, imports) for node in dict.fromkeys(outermost.values())}
        confidences = self._graded(life, outermost, doubts)
        users: dict[Symbol, dict[Symbol, None]] = {node: {} for node in doubts}
        imported: dict[Symbol, list[Use]] = {node: [] for node in doubts}
        for node, top in outermost.items():
            users[top] |= {outermost[u]: None for u in life.users[node] if u in outermost}
            imported[top] += imports.get(node, ())
        return [
            Dead(
                node,
                confidences[node],
                _reason(node, list(users[node]), doubt),
                [user for user in users[node] if user is not node],
                imported[node],
            )
            for node, doubt in sorted(doubts.items(), key=lambda pair: pair[0].place)
        ]

    def _by_name(self, life: Liveness) -> dict[str, list[Symbol]]:
        named: dict[str, list[Symbol]] = {}
        for node in life.unreached:
            named.setdefault(node.name, []).append(node)
        return named

    def _add_late_roots(self, life: Liveness, named: dict[str, list[Symbol]]) -> None:
        for node in list(life.unreached):
            self._codebase.checkpoint()
            standing = self._roots.late_standing(node)
            if standing == "root":
                life.reach(node)
            elif standing == "held":
                life.follow(None, node)

    def _add_relatives(self, life: Liveness, named: dict[str, list[Symbol]]) -> None:
        """A node lives with the rest of its group, what it overrides, and its overrides."""
        codebase, overrides = self._codebase, self._codebase.resolver.overrides
        for node in list(life.unreached):
            codebase.checkpoint()
            relatives = [part for part in codebase.group(node) if part not in life.unreached]
            if node.owner is not None:
                relatives += [*overrides.overridden(node), *overrides.overriders(node)]
                relatives += self._links.joined_with(node)
            for relative in relatives:
                if relative is not node:
                    life.follow(life.guard(relative) if codebase.is_node(relative) else None, node)

    def _add_spelled(self, life: Liveness, named: dict[str, list[Symbol]]) -> None:
        codebase = self._codebase
        for name, owner in spellings(codebase, named):
            for node in named[name]:
                life.follow(owner and life.runner(owner), node)
        families = {node.unit.family for node in life.unreached}
        for file in codebase.reflecting(families, partial(may_compute, named)):
            for computed in computed_names(codebase, file):
                runner = life.runner(file.unit.symbol(computed.owner))
                for name in filter(computed.fits, named):
                    for node in named[name]:
                        if node.unit.family == file.unit.family:
                            life.follow(runner, node)

    def _add_escaped(self, life: Liveness, named: dict[str, list[Symbol]]) -> None:
        homes = {node.unit for node in life.unreached if not node.definition.scope}
        for owner, units in escaping_modules(self._codebase, homes):
            for node in self._api.offered(iter(units)):
                life.follow(life.runner(owner), node)

    def _outermost(self, life: Liveness, node: Symbol) -> Symbol:
        seen = {node}
        while (above := life.guard_above(node)) in life.unreached and above and above not in seen:
            seen.add(node := above)
        leader = self._codebase.resolver.groups.leader(node)
        return leader if leader in life.unreached else node

    def _doubt(self, node: Symbol, imports: dict[Symbol, list[Use]]) -> Doubt | None:
        self._codebase.checkpoint()
        doubt = self._doubts.about(node)
        if doubt is None and node in imports:
            file = self._codebase.file(imports[node][0].unit)
            is_offered = node in self._api.exports(file) and not self._roots.judges_public
            return Doubt("low" if is_offered else "medium", f"{file.path} imports or exports it")
        return doubt

    def _graded(
        self, life: Liveness, outermost: dict[Symbol, Symbol], doubts: dict[Symbol, Doubt | None]
    ) -> dict[Symbol, Confidence]:
        """What doubtful code uses is as doubtful, so all of one confidence can go together."""
        graded: dict[Symbol, Confidence] = {}
        for confidence in CONFIDENCES:
            tops = {
                node
                for node, doubt in doubts.items()
                if node not in graded and (doubt.confidence if doubt else "high") == confidence
            }
            while tops:
                graded |= dict.fromkeys(tops, confidence)
                for node in [node for node in life.unreached if outermost[node] in tops]:
                    life.reach(node)
                life.spread()
                tops = {
                    top for n, top in outermost.items() if n not in life.unreached
                } - graded.keys()
        return graded


def _reason(node: Symbol, users: list[Symbol], doubt: Doubt | None) -> str:
    others = sorted(qualified_name(user) for user in users if user is not node)
    reason = "Only it uses itself" if users else "Nothing uses it"
    if others:
        more = len(others) - _MOST_NAMED
        listed = ", ".join(others[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
        reason = f"Only dead code uses it ({listed})"
    return f"{reason}, but {doubt.reason}" if doubt else reason
