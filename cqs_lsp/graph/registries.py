"""Where a decorator or a top-level call may keep what it is given."""

from bisect import bisect_left
from operator import itemgetter

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS
from cqs_lsp.resolve.units import Symbol, Unit

_STORE_KINDS = DATA_KINDS | TYPE_KINDS
_OFFSET = itemgetter(0)


class Registries:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._fillings: dict[Unit, list[tuple[int, Symbol]]] = {}

    def of_call(self, unit: Unit, callee: Expr) -> list[tuple[Symbol, Symbol | None]]:
        """Its receiver, or else each variable that the function fills, with that function."""
        if receivers := self._stores(unit, unit.uses[callee + x.USE_RECEIVER]):
            return [(receiver, None) for receiver in receivers]
        called = self._resolver.bind(unit, callee).symbols
        return [(store, function) for function in called for store in self.filled_by(function)]

    def filled_by(self, function: Symbol) -> list[Symbol]:
        unit, definition = function.unit, function.definition
        if definition.kind not in RUNNING_KINDS:
            return []
        if unit not in self._fillings:
            columns = (x.USE_AT, x.USE_RECEIVER, x.USE_CALL)
            fillings = [
                (at, store)
                for at, receiver, call in zip(
                    *(unit.uses[column :: x.USE_WIDTH] for column in columns), strict=True
                )
                if call and receiver > 0 and unit.expressions[1 - call] > 1
                for store in self._stores(unit, receiver)
                if store.definition.kind in DATA_KINDS
            ]
            self._fillings[unit] = sorted(fillings, key=_OFFSET)
        fillings = self._fillings[unit]
        first, end = (
            bisect_left(fillings, at, key=_OFFSET) for at in (definition.at, definition.end)
        )
        return [store for _, store in fillings[first:end]]

    def _stores(self, unit: Unit, receiver: Expr) -> list[Symbol]:
        while receiver > 0:
            symbols = filter(self._codebase.is_node, self._resolver.bind(unit, receiver).symbols)
            stores = [s for s in symbols if s.owner is None and s.definition.kind in _STORE_KINDS]
            if stores:
                return stores
            receiver = unit.uses[receiver + x.USE_RECEIVER]
        return []
