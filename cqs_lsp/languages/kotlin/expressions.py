"""Lowers Kotlin's literals, operators and `this`, and finds what conditions show about types."""

from typing import NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, OTHER, VALUE
from cqs_lsp.languages.kotlin.chains import BINARY, ChainLowering
from cqs_lsp.languages.kotlin.types import child_of

Casts = dict[str, Expr]  # `x`, `a.b` or `this` -> a type that it has

_METHODS = {
    "+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo",
    "++": "inc", "--": "dec",
}  # fmt: skip
_SIGNS = {"+": "unaryPlus", "-": "unaryMinus"}
_PATHS = frozenset({"simple_identifier", "navigation_expression", "this_expression"})


class Outcomes(NamedTuple):
    if_true: Casts
    if_false: Casts


NO_CASTS = Outcomes({}, {})


class Receiver(NamedTuple):
    label: str
    this: Expr
    named_by: Expr = 0  # for a lambda: the use of the function that it is passed to


class ExpressionLowering(ChainLowering):
    literals = {
        "boolean_literal": "boolean", "null_literal": "", "character_literal": "char",
        "integer_literal": "int", "hex_literal": "int", "bin_literal": "int",
        "long_literal": "long", "unsigned_literal": "UInt",
    }  # fmt: skip
    ignored = ("line_comment", "multiline_comment", "shebang_line")
    transparent = ("nullable_type", "parenthesized_type", "parenthesized_user_type")
    contextual = frozenset({"lambda_literal", "anonymous_function", "parenthesized_expression"})

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receivers = [Receiver("", 0)]  # each function and type around, innermost last
        self.unspelled: dict[str, Expr] = {}  # `it` and `field`, where they are not declared
        self.mentioned: set[Expr] = set()  # holds those of them that were used
        self._outcomes: dict[int, Outcomes] = {}
        self._negated: set[int] = set()

    def named_value(self, name: Node, space: int) -> Expr:
        if self.unspelled or name.type == "interpolated_identifier":
            text = self.text(name)
            if text == "this":
                return self.receivers[-1].this
            value = self.unspelled.get(text) or self.use(name, space)
            self.mentioned.add(value)
        else:
            value = self.use(name, space)
        if self.narrowed and not space & CALLABLE:
            return self.smart_cast(value, name.start_byte, name.end_byte)
        return value

    def on_real_literal(self, node: Node) -> Expr:
        return self.constant("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    def on_string_literal(self, node: Node) -> Expr:
        if self.source.find(b"$", node.start_byte, node.end_byte) >= 0:
            self.visit_children(node)
        return self.constant("String")

    def on_parenthesized_expression(self, node: Node) -> Expr:
        expected, value = self.expected_of(node), 0
        for child in self.children(node):
            value = self.visit_expecting(child, expected)
            if child.id in self._outcomes:
                self._outcomes[node.id] = self._outcomes.pop(child.id)
        return value

    # `this` and labels

    def on_this_expression(self, node: Node) -> Expr:
        if label := child_of(node, "type_identifier"):
            return self.labelled(label).this
        return self.smart_cast(self.receivers[-1].this, node.start_byte, node.end_byte)

    def on_super_expression(self, node: Node) -> Expr:
        label, base = child_of(node, "type_identifier"), child_of(node, "user_type")
        owner = self.enclosing("class")
        own = self.labelled(label).this if label else owner and self.expression(x.SELF, owner.owner)
        return self.visit(base) or self.expression(x.SUPER, own or 0)

    def labelled(self, label: Node) -> Receiver:
        """Records a use of a label, which may be the name of a type or of a function."""
        name = self.text(label)
        receiver = next((r for r in reversed(self.receivers) if r.label == name), Receiver("", 0))
        if receiver.named_by > 0:
            row = self.uses[receiver.named_by : receiver.named_by + x.USE_WIDTH]
            row[x.USE_AT] = label.start_byte
            self.uses += row
        elif name:
            self.use(label, OTHER)
        return receiver

    def on_label(self, node: Node) -> None:
        name, at = self.text(node).rstrip("@"), node.start_byte
        self.define_at(name, "label", at, at, node.end_byte, space=OTHER, visible_from=at)

    # Conditions

    def test(self, node: Node | None) -> Outcomes:
        """Visits a condition."""
        if node is None:
            return NO_CASTS
        self.operand(node)
        outcomes = self._outcomes.pop(node.id, NO_CASTS)
        if node.id in self._negated:
            return Outcomes(outcomes.if_false, outcomes.if_true)
        return outcomes

    def assume(self, casts: Casts) -> None:
        """Holds until the caller restores `narrowed` and `scope`."""
        if casts:
            self.narrowed = {**self.narrowed, **casts}
            if "this" in casts:
                self.enter("block")
                self.open(casts["this"])

    def casts(self, subject: Node, type_: Expr) -> Casts:
        return {self.text(subject): type_} if subject.type in _PATHS else {}

    def on_check_expression(self, node: Node) -> Expr:
        left, operator, right = _sides(node)
        value, other = self.operand(left), self.operand(right)
        if operator.type in ("in", "!in"):
            self.operator(other, "contains", operator.start_byte, value)
        elif operator.type == "is":
            self._outcomes[node.id] = Outcomes(self.casts(left, other), {})
        else:
            self._outcomes[node.id] = Outcomes({}, self.casts(left, other))
        return self.constant("boolean")

    def on_conjunction_expression(self, node: Node) -> Expr:
        left, _, right = _sides(node)
        outer, side = (self.narrowed, self.scope), node.type == "disjunction_expression"
        first = self.test(left)[side]
        self.assume(first)
        both = {**first, **self.test(right)[side]}
        self.narrowed, self.scope = outer
        self._outcomes[node.id] = Outcomes({}, both) if side else Outcomes(both, {})
        return self.constant("boolean")

    on_disjunction_expression = on_conjunction_expression

    def on_as_expression(self, node: Node) -> Expr:
        left, operator, right = _sides(node)
        self.operand(left)
        type_ = self.operand(right)
        if operator.type == "as":
            self.assume(self.casts(left, type_))
        return type_

    # Operators

    def on_prefix_expression(self, node: Node) -> Expr:
        *before, operand = [child for child in node.children if not child.is_extra]
        sign = before[0].type if before else ""
        for part in before:
            self.visit(part)
        if sign != "!":
            value = self.operand(operand)
            return value if operand.type in BINARY else self._unary(value, sign, node.start_byte)
        if operand.type in BINARY:  # the grammar reads `!a && b` as `!(a && b)`
            first = operand
            while first.type in ("conjunction_expression", "disjunction_expression"):
                first = first.children[0]
            self._negated.add(first.id)
            self._outcomes[node.id] = self.test(operand)
        else:
            self.operator(self.operand(operand), "not", node.start_byte)
            self._outcomes[node.id] = Outcomes(*self._outcomes.pop(operand.id, NO_CASTS)[::-1])
        return self.constant("boolean")

    def on_postfix_expression(self, node: Node) -> Expr:
        sign = node.children[-1]
        return self._unary(self.visit(node.children[0]), sign.type, sign.start_byte)

    def _unary(self, value: Expr, sign: str, at: int) -> Expr:
        if sign in ("++", "--"):
            self.add_role(value, x.WRITE)
        if method := _SIGNS.get(sign) or _METHODS.get(sign):
            self.operator(value, method, at)
        return value

    def on_additive_expression(self, node: Node) -> Expr:
        left, operator, right = _sides(node)
        method, at = _METHODS.get(operator.type, "plus"), operator.start_byte
        method = "rangeUntil" if self.source.startswith(b"..<", at) else method
        value = self.operand(left)
        return self.operator(value, method, at, self.operand(right))

    on_multiplicative_expression = on_range_expression = on_additive_expression

    def on_comparison_expression(self, node: Node) -> Expr:
        left, operator, right = _sides(node)
        if operator.type == ">" and left.type == node.type and left.children[1].type == "<":
            return self.generic_call(left.children[0], left.children[-1], right)
        self.operator(self.operand(left), "compareTo", operator.start_byte, self.operand(right))
        return self.constant("boolean")

    def on_equality_expression(self, node: Node) -> Expr:
        for side in node.named_children:
            self.operand(side)
        return self.constant("boolean")

    def on_elvis_expression(self, node: Node) -> Expr:
        left, _, right = _sides(node)
        value, outer = self.operand(left), self.narrowed
        other = self.operand(right)
        self.narrowed = outer
        if left.type == "as_expression" and right.type == "jump_expression":
            self.assume(self.casts(left.children[0], value))
        return self.expression(x.FIRST, value, other)

    def on_infix_expression(self, node: Node) -> Expr:
        left, name, right = _sides(node)
        call = self.call(self.member(self.operand(left), name, CALLABLE | VALUE), 0)
        if right.type in self.contextual:
            value = self.argument(right, call, 0)
        else:
            value = self.operand(right)
        self.expressions[3 - call] = value
        return call

    def on_assignment(self, node: Node) -> None:
        target, operator, assigned = _sides(node)
        *holder, last = self.children(target) or [target]
        if last.type == "indexing_suffix" and holder:
            receiver = self.chain(holder[0], holder[1:])
            if operator.type != "=":
                self.operator(receiver, "get", last.start_byte, *[0] * last.named_child_count)
            self.subscript(receiver, last, "set", self.visit(assigned))
            return
        first, row = holder[0] if holder else last, len(self.uses)
        value = self.chain(first, [*holder[1:], last] if holder else ())
        given = self.visit_expecting(assigned, value)
        self.add_role(value if value >= row else 0, x.WRITE)
        if method := _METHODS.get(operator.type[:-1]):
            self.operator(value, method, operator.start_byte, given)
            self.operator(value, f"{method}Assign", operator.start_byte, given)
        elif self.narrowed:
            self.forget(self.text(target))

    def forget(self, path: str) -> None:
        if path in self.narrowed:
            self.narrowed = {key: type_ for key, type_ in self.narrowed.items() if key != path}


def _sides(node: Node) -> tuple[Node, Node, Node]:
    """The operands of a binary expression, with the operator between them."""
    parts = node.children
    if len(parts) != 3:
        parts = [part for part in parts if not part.is_extra] or [node]
    return parts[0], parts[min(1, len(parts) - 1)], parts[-1]
