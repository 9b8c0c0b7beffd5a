"""Lowers conditions, and works out what they tell of the types of variables and properties."""

from typing import NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.ecmascript.annotations import PRIMITIVES
from cqs_lsp.languages.ecmascript.jsdoc import JsdocLowering

Narrowed = dict[str, Expr]
_PATHS = frozenset({"identifier", "member_expression"})
_LITERALS = frozenset({"string", "number", "true", "false"})
_EQUALITIES = frozenset({"===", "==", "!==", "!="})
_COMPARISONS = frozenset({"<", "<=", ">", ">="})
LONGEST_PATH = 80
_MAX_NARROWINGS = 40


class Outcome(NamedTuple):
    value: Expr
    if_true: Narrowed
    if_false: Narrowed


class ConditionLowering(JsdocLowering):
    def condition(self, node: Node | None, expected: Expr = 0) -> Outcome:
        """Visits a node once."""
        if node is None:
            return Outcome(0, {}, {})
        kind = node.type
        if kind == "binary_expression":
            return self._binary(node, expected)
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            if not self.doc(node):
                return self.condition(self.first_child(node), expected)
        elif kind == "unary_expression" and self.source[node.start_byte] == ord("!"):
            _, if_true, if_false = self.condition(node.child_by_field_name("argument"))
            return Outcome(self.constant("Boolean"), if_false, if_true)
        value = self.visit_expecting(node, expected)
        if kind == "call_expression" and self.operator(value) == x.CALL:
            return self._guarded(node, value)
        if kind == "member_expression" and value > 0 and self.uses[value] == x.MEMBER:
            subject, key = self.uses[value + x.USE_RECEIVER], self.uses[value + x.USE_NAME]
            told = self._outcome(
                self.first_child(node), x.SELECT, subject, key, self.literal_of("true")
            )
            return Outcome(value, told.if_true, told.if_false)
        return Outcome(value, {}, {})

    def on_binary_expression(self, node: Node) -> Expr:
        return self._binary(node, self.expected_of(node)).value

    def on_ternary_expression(self, node: Node) -> Expr:
        expected = self.expected_of(node)
        _, if_true, if_false = self.condition(node.child_by_field_name("condition"))
        chosen = self.branch(node.child_by_field_name("consequence"), if_true, expected)
        otherwise = self.branch(node.child_by_field_name("alternative"), if_false, expected)
        return self.union([chosen.value, otherwise.value])

    def branch(self, node: Node | None, narrowed: Narrowed, expected: Expr = 0) -> Outcome:
        outer, self.narrowed = self.narrowed, {**self.narrowed, **narrowed}
        outcome = self.condition(node, expected)
        self.narrowed = {path: type_ for path, type_ in outer.items() if path in self.narrowed}
        return outcome

    def both(self, earlier: Narrowed, later: Narrowed) -> Narrowed:
        """What two tests of the same values tell together."""
        together = earlier | later
        for path in earlier.keys() & later.keys():
            operator, count = self.expressions[-later[path] : 2 - later[path]]
            if operator in (x.NARROW, x.SELECT):
                test = self.expressions[3 - later[path] : 2 - later[path] + count]
                together[path] = self.expression(operator, earlier[path], *test)
        return together

    def _binary(self, node: Node, expected: Expr) -> Outcome:
        parts = node.children
        if len(parts) != 3:
            parts = [part for part in parts if not part.is_extra]
        if len(parts) != 3:
            self.visit_children(node)
            return Outcome(0, {}, {})
        left, operator, right = parts[0], parts[1].type, parts[2]
        if operator == "&&":
            first = self.condition(left)
            second = self.branch(right, first.if_true, expected)
            return Outcome(second.value, first.if_true | second.if_true, {})
        if operator in ("||", "??"):
            first = self.condition(left, expected)
            second = self.branch(right, first.if_false, expected)
            either = {
                path: self.union([type_, second.if_true[path]])
                for path, type_ in first.if_true.items()
                if path in second.if_true
            }
            value = self.union([first.value, second.value])
            return Outcome(value, either, first.if_false | second.if_false)
        if operator in _EQUALITIES:
            value, equal, unequal = self.compared(left, self.discriminant(left), right)
            return Outcome(value, *((equal, unequal) if operator[0] == "=" else (unequal, equal)))
        subject, other = self.visit(left), self.visit(right)
        if operator == "instanceof":
            return self._outcome(left, x.NARROW, subject, self.instance(other))
        if operator == "in" and left.type == "string":
            return self._outcome(right, x.SELECT, other, self.intern(self.text(left)[1:-1]), 0)
        builtin = (
            "Boolean" if operator in _COMPARISONS else "String" if operator == "+" else "Number"
        )
        return Outcome(self.constant(builtin), {}, {})

    def discriminant(self, node: Node) -> Expr:
        """Visits what a comparison or a `switch` examines; for `typeof x` that is x."""
        return self.visit(_typeof_operand(node) or node)

    def compared(self, node: Node, value: Expr, other: Node | None) -> Outcome:
        """What follows from a visited discriminant being equal to another node, or not."""
        constant = self.visit(other)
        if other is not None and other.type == "string" and (operand := _typeof_operand(node)):
            name = self.text(other)[1:-1]
            if builtin := PRIMITIVES.get(name) or ("Function" if name == "function" else ""):
                return self._outcome(operand, x.NARROW, value, self.constant(builtin))
        elif other is not None and node.type == "member_expression" and value > 0:
            if other.type in _LITERALS or other.type == "member_expression":
                constant = self.literal(other) if other.type in _LITERALS else constant
                subject, key = self.uses[value + x.USE_RECEIVER], self.uses[value + x.USE_NAME]
                return self._outcome(self.first_child(node), x.SELECT, subject, key, constant)
        return Outcome(self.constant("Boolean"), {}, {})

    def _guarded(self, node: Node, call: Expr) -> Outcome:
        """A type guard is taken to be about its first argument, or else its receiver."""
        callee, count = self.expressions[2 - call], self.expressions[1 - call] - 1
        holder = node.child_by_field_name("arguments" if count else "function")
        if holder is None or not holder.named_child_count or not (count or callee > 0):
            return Outcome(call, {}, {})
        subject = self.expressions[3 - call] if count else self.uses[callee + x.USE_RECEIVER]
        tested = self.unwrapped(call, "TypeGuard", keeps_others=False)
        _, if_true, if_false = self._outcome(self.first_child(holder), x.NARROW, subject, tested)
        return Outcome(call, if_true, if_false)

    def _outcome(self, node: Node | None, operator: int, subject: Expr, *test: int) -> Outcome:
        value = self.constant("Boolean")
        if (
            node is None
            or node.type not in _PATHS
            or node.end_byte - node.start_byte > LONGEST_PATH
        ):
            return Outcome(value, {}, {})
        path = self.text(node)
        if_true = {path: self.expression(operator, subject, 1, *test)}
        if self._times_narrowed(subject) == _MAX_NARROWINGS:
            return Outcome(value, if_true, {})
        return Outcome(value, if_true, {path: self.expression(operator, subject, 0, *test)})

    def _times_narrowed(self, value: Expr) -> int:
        times = 0
        while times < _MAX_NARROWINGS and self.operator(value) in (x.NARROW, x.SELECT):
            times, value = times + 1, self.expressions[2 - value]
        return times

    def assume(self, narrowed: Narrowed) -> None:
        """For the rest of the block. Each branch copies what is known, so the oldest is dropped."""
        self.narrowed |= narrowed
        while len(self.narrowed) > _MAX_NARROWINGS:
            del self.narrowed[next(iter(self.narrowed))]


def _typeof_operand(node: Node) -> Node | None:
    is_typeof = node.type == "unary_expression" and node.children[0].type == "typeof"
    return node.child_by_field_name("argument") if is_typeof else None
