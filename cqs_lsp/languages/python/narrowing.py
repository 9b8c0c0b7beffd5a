"""What a condition tells of the names and attributes in it."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.python.annotations import AnnotationLowering

# Type guards are told by their names: to ask every call in a condition would cost too much.
_TEST = re.compile(rb"(?<![a-z])is\w+\(|type\(")


class NarrowingLowering(AnnotationLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.values: dict[int, Expr] = {}  # by node, of what may be part of a condition

    def narrowing(self, condition: Node | None, holds: bool) -> dict[str, Expr]:
        """Where a condition that has been visited holds, or where it does not."""
        if not condition or not _TEST.search(self.source, condition.start_byte, condition.end_byte):
            return {}
        children = self.children(condition)
        match condition.type:
            case "not_operator" | "parenthesized_expression" if children:
                return self.narrowing(children[0], holds != (condition.type == "not_operator"))
            case "boolean_operator":
                if (self.text(condition.child_by_field_name("operator")) == "and") == holds:
                    return self.narrowing(children[0], holds) | self.narrowing(children[-1], holds)
            case "call" if condition.id in self.values:
                return self._by_call(self.values[condition.id], children, holds)
            case "comparison_operator" if len(children) == 2 and condition.id in self.values:
                left, right = children
                operator = self.source[left.end_byte : right.start_byte].strip()
                if operator in ((b"is", b"==", b"in") if holds else (b"is not", b"!=", b"not in")):
                    return {self.text(left)[5:-1]: self.instance(self.values[condition.id])}
        return {}

    def _by_call(self, call: Expr, parts: list[Node], holds: bool) -> dict[str, Expr]:
        name, nodes = self.text(parts[0]), self.children(parts[-1])
        if not nodes or parts[-1].type != "argument_list":
            return {}
        subject = nodes[0].named_children[0] if nodes[0].type == "named_expression" else nodes[0]
        value = self.expressions[3 - call]
        if name not in ("isinstance", "issubclass"):
            tested = self.expression(x.UNWRAP, call, self.intern("TypeGuard"), 0)
        elif len(nodes) == 2:
            tested = self.instance(self.expressions[4 - call])
        else:
            return {}
        if name == "issubclass":
            return {self.text(subject): self.expression(x.META, tested)} if holds else {}
        return {self.text(subject): self.expression(x.NARROW, value, holds, tested)}

    def on_comparison_operator(self, node: Node) -> Expr:
        last = self.last_value(node)
        if self.source.startswith(b"type(", node.start_byte):
            self.values[node.id] = last
        return self.constant("bool")

    on_not_operator = on_comparison_operator
