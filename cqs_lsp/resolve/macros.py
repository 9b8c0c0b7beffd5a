"""The type of a macro's use: its body's, with the arguments in place of the parameters."""

from copy import copy
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import VALUE
from cqs_lsp.resolve.types import UNKNOWN, Type
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_MAX_DEPTH = 12


class Macros:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._expansions: list[Unit] = []  # kept alive: the memo knows tables by their address

    def result(self, unit: Unit, call: Expr) -> Type | None:
        """None unless the callee is a macro with parameters."""
        callee = unit.expressions[2 - call]
        hits = self._resolver.bind(unit, callee).hits if callee > 0 else ()
        macros = [hit.symbol for hit in hits if hit.symbol.definition.kind == "macro"]
        macros = [macro for macro in macros if not macro.definition.space & VALUE]
        if not macros or len(macros) < len(hits):
            return None
        for macro in macros:  # one for each branch of an `#if`
            if macro.definition.value and macro not in unit.expanding:
                if len(unit.expanding) < _MAX_DEPTH:
                    expansion = self.expand(macro, unit, call)
                    type_ = self._resolver.type_of(expansion, macro.definition.value)
                    if type_ is not UNKNOWN:
                        return type_
        return UNKNOWN

    def expand(self, macro: Symbol, user: Unit, call: Expr) -> Unit:
        """The macro's unit with memos of its own, where parameters have their arguments' types."""
        home, definition = macro.unit, macro.definition
        expansion = copy(home)
        expansion.symbol = home.symbol  # type: ignore[method-assign]
        expansion.types, expansion.bindings = {}, {}
        expansion.expanding = (*user.expanding, macro)
        for parameter, argument in zip(macro.parameters, user.operands(call)[1:], strict=False):
            for row in home.rows_named(parameter.name):
                if definition.start <= home.uses[row + x.USE_AT] < definition.end:
                    if home.uses[row] == x.NAME:
                        expansion.types[row] = self._resolver.type_of(user, argument)
        self._expansions.append(expansion)
        return expansion
