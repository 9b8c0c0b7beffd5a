"""Collects the facts of one file."""

import struct
from collections.abc import Sequence

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, Definition, Facts, Kind, Scope, ScopeKind
from cqs_lsp.text.lines import LineMap


def _packed(numbers: list[int]) -> bytes:
    return struct.Struct(f"{len(numbers)}i").pack(*numbers)


class FactsBuilder:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.names: dict[str, int] = {}
        self.definitions = [Definition("", "module", 0, 0, 0, len(source), ANY, ANONYMOUS, body=0)]
        self.scopes = [Scope("module", -1, 0)]
        self.scope = 0  # the current one
        self.uses = [0] * x.USE_WIDTH  # no use may have the offset 0, which means none
        self.expressions = [0]

    def facts(self) -> Facts:
        lines = LineMap.of(self.source)
        last: dict[str, int] = {}
        namesakes = []
        for index, definition in enumerate(self.definitions):
            namesakes.append(last.get(definition.name, -1))
            last[definition.name] = index
        return Facts(
            list(self.names),
            self.definitions,
            _packed(namesakes),
            self.scopes,
            _packed(self.uses),
            _packed(self.expressions),
            lines.starts.tobytes(),
            lines.wide,
        )

    # Scopes

    def enter(self, kind: ScopeKind, owner: int = -1, namespace: str | None = None) -> int:
        """Opens a scope, as the body of the definition `owner` if one is given."""
        self.scopes.append(Scope(kind, self.scope, owner, namespace))
        self.scope = len(self.scopes) - 1
        if owner >= 0:
            self.definitions[owner].body = self.scope
        return self.scope

    def leave(self) -> None:
        self.scope = self.scopes[self.scope].parent

    def open(self, opened: Expr, visible_from: int = 0) -> None:
        """Makes the members of a module, namespace, type or value plain names in this scope."""
        self.scopes[self.scope].opens += ((opened, visible_from),)

    def reexport(self, module: Expr) -> None:
        self.scopes[self.scope].reexports += (module,)

    def enclosing(self, *kinds: ScopeKind) -> Scope | None:
        """The innermost scope of one of these kinds, the current one included."""
        index = self.scope
        while index >= 0 and self.scopes[index].kind not in kinds:
            index = self.scopes[index].parent
        return self.scopes[index] if index >= 0 else None

    # Definitions and uses

    def define_at(self, name: str, kind: Kind, at: int, start: int, end: int, **fields: int) -> int:
        """Adds a definition to the current scope, or to `scope=`, and returns its index."""
        scope = fields.pop("scope", self.scope)
        self.definitions.append(Definition(name, kind, scope, at, start, end, **fields))  # type: ignore[arg-type]
        return len(self.definitions) - 1

    def use_at(self, form: int, name: str, at: int, receiver: Expr = 0, traits: int = ANY) -> Expr:
        uses, names = self.uses, self.names
        row = len(uses)
        uses += (form, names.setdefault(name, len(names)), at, self.scope, receiver, 0, traits)
        return row

    def add_role(self, use: Expr, role: int) -> None:
        if use > 0:
            self.uses[use + x.USE_TRAITS] |= role

    def intern(self, name: str) -> int:
        return self.names.setdefault(name, len(self.names))

    # Expressions

    def expression(self, operator: int, *operands: int) -> Expr:
        expressions = self.expressions
        offset = len(expressions)
        expressions += (operator, len(operands), *operands)
        return -offset

    def builtin(self, name: str, *arguments: Expr) -> Expr:
        return self.expression(x.BUILTIN, self.intern(name), *arguments)

    def instance(self, named: Expr, *arguments: Expr) -> Expr:
        return self.expression(x.INSTANCE, named, *arguments) if named else 0

    def union(self, options: Sequence[Expr]) -> Expr:
        return options[0] if len(options) == 1 else self.expression(x.UNION, *options)

    def namespace(self, dotted: str) -> Expr:
        return self.expression(x.NAMESPACE, self.intern(dotted))

    def call(self, callee: Expr, *arguments: Expr) -> Expr:
        expressions = self.expressions
        call = -len(expressions)
        expressions += (x.CALL, 1 + len(arguments), callee)
        expressions += arguments
        while callee < 0 and expressions[-callee] in (x.APPLY, x.INSTANCE, x.META):
            callee = expressions[2 - callee]
        if callee > 0:
            self.uses[callee + x.USE_CALL] = call
        return call

    def implicit_member(self, receiver: Expr, name: str, at: int) -> Expr:
        return self.use_at(x.MEMBER, name, at, receiver, ANY | x.IMPLICIT) if receiver else 0

    def implicit_call(self, receiver: Expr, name: str, at: int, *arguments: Expr) -> Expr:
        """A call that the language makes for the programmer, as for an operator or a loop."""
        return self.call(self.implicit_member(receiver, name, at), *arguments) if receiver else 0
