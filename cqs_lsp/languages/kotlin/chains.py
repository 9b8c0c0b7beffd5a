"""Lowers Kotlin's chains of member accesses, calls and subscripts."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, TYPE, VALUE
from cqs_lsp.languages.kotlin.types import TypeLowering, child_of

BINARY = frozenset(
    {
        "additive_expression", "multiplicative_expression", "range_expression", "infix_expression",
        "elvis_expression", "check_expression", "as_expression", "comparison_expression",
        "equality_expression", "conjunction_expression", "disjunction_expression",
    }
)  # fmt: skip
_CHAINS = frozenset({"call_expression", "navigation_expression", "indexing_expression"})
_WORD = re.compile(rb"\w+")
_CALLEE = CALLABLE | VALUE | TYPE


class ChainLowering(TypeLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.lambda_labels: dict[int, tuple[str, Expr]] = {}
        """A lambda's own label; or the name of the function that it is passed to, and its use."""
        self._stray: dict[int, Sequence[Node]] = {}  # an operand -> its suffixes

    def on_simple_identifier(self, node: Node) -> Expr:
        return self.named_value(node, VALUE)

    on_interpolated_identifier = on_simple_identifier

    def named_value(self, name: Node, space: int) -> Expr:
        raise NotImplementedError

    def smart_cast(self, value: Expr, start: int, end: int) -> Expr:
        """The value that a span of source spells, with what tests have shown of its type."""
        tested = self.narrowed.get(self.source[start:end].decode(errors="replace"))
        return self.expression(x.ALSO, value, tested) if tested else value

    def on_call_expression(self, node: Node) -> Expr:
        return self.chain(node, ())

    on_navigation_expression = on_indexing_expression = on_call_expression

    def operand(self, node: Node) -> Expr:
        if self._stray and node.id in self._stray:
            return self.chain(node, self._stray.pop(node.id))
        return self.visit(node)

    def chain(self, node: Node, following: Sequence[Node], space: int = VALUE) -> Expr:
        """`space` is that of the last name, if nothing follows it."""
        first, suffixes = _split(node)
        suffixes += following
        if first.type in BINARY or first.type == "prefix_expression":
            # The grammar reads `a to f<T>(x)` as `(a to f)<T>(x)`.
            self._stray[first.named_children[-1].id] = suffixes
            return self.visit(first)
        if first.type == "simple_identifier":
            value = self.named_value(first, _space_before(suffixes[0]) if suffixes else space)
        else:
            value = self.visit(first)
        return self._follow(value, suffixes, first.start_byte, space)

    def generic_call(self, callee: Node, type_: Node, rest: Node) -> Expr:
        """`f<T>(a).b`, which the grammar may read as `f < T > (a).b`."""
        named, (first, suffixes) = self.chain(callee, (), _CALLEE), _split(rest)
        given = self.instance(self.chain(type_, (), TYPE))
        applied = self.expression(x.APPLY, named, given)
        if first.type == "callable_reference":
            value = self.reference(applied, first.children[-1])
        elif first.type in ("parenthesized_expression", "lambda_literal"):
            value = self.call_with(applied, [first])
        else:
            value = self.visit(first)
        return self._follow(value, suffixes, callee.start_byte, VALUE)

    def _follow(self, value: Expr, suffixes: Sequence[Node], start: int, last_space: int) -> Expr:
        index = 0
        while index < len(suffixes):
            suffix, index = suffixes[index], index + 1
            following = suffixes[index : index + 1]
            if suffix.type == "navigation_suffix":
                space = _space_before(following[0]) if following else last_space
                value = self._navigation(value, suffix, space)
                if self.narrowed:
                    value = self.smart_cast(value, start, suffix.end_byte)
            elif suffix.type == "call_suffix":
                parts = suffix.named_children
                if following and _is_only_a_lambda(following[0]):  # read as a second call
                    parts, index = [*parts, *following[0].named_children], index + 1
                value = self.invocation(value, parts)
            elif suffix.type == "indexing_suffix":
                value = self.subscript(value, suffix, "get")
            else:
                self.visit(suffix)
        return value

    def _navigation(self, receiver: Expr, suffix: Node, space: int) -> Expr:
        name = suffix.child(suffix.child_count - 1)
        if self.source.startswith(b"::", suffix.start_byte):
            return self.reference(receiver, name)
        if name is None or name.type != "simple_identifier":
            self.visit(name)
            return 0
        return self.member(receiver, name, space)

    def subscript(self, receiver: Expr, suffix: Node, method: str, *more: Expr) -> Expr:
        indexes = map(self.visit, self.children(suffix))
        return self.operator(receiver, method, suffix.start_byte, *indexes, *more)

    def operator(self, receiver: Expr, method: str, at: int, *arguments: Expr) -> Expr:
        callee = self.use_at(x.MEMBER, method, at, receiver, CALLABLE | x.IMPLICIT)
        return self.call(callee, *arguments)

    def on_callable_reference(self, node: Node) -> Expr:
        holder, name = node.children[0], node.children[-1]
        if holder.type == "::":
            return self._as_function(self.use(name, _CALLEE))
        return self.reference(self.named_value(holder, VALUE | TYPE), name)

    def reference(self, holder: Expr, name: Node | None) -> Expr:
        """`holder::name`, where the holder is a type or a value."""
        holder = self.expression(x.FIRST, self.instance(holder), holder)
        if name is not None and name.type == "class":
            return self.builtin("KClass", holder)
        return self._as_function(self.member(holder, name, _CALLEE))

    def _as_function(self, use: Expr) -> Expr:
        result = self.expression(x.FIRST, self.expression(x.RESULT, use), use)
        return self.expression(x.SIGNATURE, result)

    # Calls

    def invocation(self, callee: Expr, parts: Sequence[Node]) -> Expr:
        """`parts` are type arguments, arguments in parentheses and a trailing lambda."""
        named, arguments = callee, []
        for part in parts:
            if part.type == "value_arguments":
                arguments += [a for a in part.named_children if not a.is_extra or a.is_error]
            elif part.type == "annotated_lambda":
                arguments.append(part)
            elif part.type != "type_arguments":
                self.visit(part)
            elif given := self.type_arguments(part):
                callee = self.expression(x.APPLY, callee, *given)
        if named > 0 and (name := _WORD.match(self.source, self.uses[named + x.USE_AT])):
            if name[0][:1].isupper():
                self.add_role(named, x.CONSTRUCT)
            for last in map(_last_part, arguments):
                if last.type == "lambda_literal":
                    self.lambda_labels[last.id] = name[0].decode(), named
        return self.call_with(callee, arguments)

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        if node.type not in ("value_argument", "annotated_lambda"):
            value = super().argument(node, call, index)
            is_trailing = node.type == "lambda_literal"
            return self.expression(x.NAMED, self.intern(""), value) if is_trailing else value
        *before, last = self.children(node) or [node]
        name = child_of(node, "simple_identifier") if before else None
        for part in before:
            if part.type != "simple_identifier":
                self.visit(part)
        if label := child_of(node, "label") if before else None:
            self.lambda_labels[last.id] = self.text(label).rstrip("@"), 0
        value = super().argument(last, call, index)
        if node.type == "annotated_lambda":
            return self.expression(x.NAMED, self.intern(""), value)
        return self.named_argument(name, value, call) if name and name != last else value

    def on_spread_expression(self, node: Node) -> Expr:
        return self.expression(x.SPREAD, self.last_value(node))

    def on_constructor_invocation(self, node: Node) -> Expr:
        type_, *rest = node.named_children
        named, arguments = self.type_name(type_)
        self.invocation(named, rest)
        return self.instance(named, *arguments)


def _split(node: Node) -> tuple[Node, list[Node]]:
    """What a chain starts from, and its suffixes."""
    suffixes: list[Node] = []
    while node.type in _CHAINS and len(parts := node.named_children) > 1:
        suffixes += [part for part in parts[:0:-1] if not part.is_extra or part.is_error]
        node = parts[0]
    return node, suffixes[::-1]


def _space_before(suffix: Node) -> int:
    if suffix.type == "call_suffix":
        return _CALLEE
    return VALUE | TYPE if suffix.type == "navigation_suffix" else VALUE


def _is_only_a_lambda(suffix: Node) -> bool:
    first = suffix.named_child(0) if suffix.named_child_count else None
    return suffix.type == "call_suffix" and first is not None and first.type == "annotated_lambda"


def _last_part(node: Node) -> Node:
    count = node.named_child_count
    return (count and node.named_child(count - 1)) or node
