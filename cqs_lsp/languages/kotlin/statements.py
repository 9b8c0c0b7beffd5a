"""Lowers Kotlin's branches, loops and local variables. Most of them have a value."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import VALUE, Kind
from cqs_lsp.languages.kotlin.expressions import NO_CASTS, Casts, ExpressionLowering
from cqs_lsp.languages.kotlin.types import child_of

VARIABLES = ("variable_declaration", "multi_variable_declaration")
# The standard functions that return only if their condition holds, and those that never return.
_ASSERTIONS = (b"require(", b"check(", b"assertTrue(")
_FAILURES = (b"error(", b"fail(", b"TODO(", b"exitProcess(")


class StatementLowering(ExpressionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.expected_result = 0  # of the function being lowered

    def on_statements(self, node: Node) -> Expr:
        value = 0
        for statement in node.named_children:
            if not statement.is_extra or statement.is_error:
                value = self.visit(statement)
                if self.source.startswith(_ASSERTIONS, statement.start_byte):
                    self._assume_argument(statement)
        return value

    def _assume_argument(self, call: Node) -> None:
        suffix = child_of(call, "call_suffix")
        arguments = suffix and child_of(suffix, "value_arguments")
        first = arguments and child_of(arguments, "value_argument")
        for condition in self.children(first):
            self.assume(self._outcomes.pop(condition.id, NO_CASTS).if_true)

    def branch(self, node: Node | None, casts: Casts | None = None) -> Expr:
        """Visits code in a scope of its own. What it finds out about types ends with it."""
        outer = self.narrowed, self.scope, self.unspelled
        if node is None:
            return self.constant("")
        if node.type == "statements" or self.source.startswith(b"{", node.start_byte):
            self.enter("block")
        self.assume(casts or {})
        value = self.visit(node)
        self.narrowed, self.scope, self.unspelled = outer
        return value

    def on_control_structure_body(self, node: Node) -> Expr:
        return self.last_value(node)

    def _leaves(self, node: Node | None) -> bool:
        while node is not None and node.type in ("control_structure_body", "statements"):
            node = next(reversed(self.children(node)), None)
        return node is not None and (
            node.type == "jump_expression" or self.source.startswith(_FAILURES, node.start_byte)
        )

    def on_if_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        if_true, if_false = self.test(field("condition"))
        first, second = field("consequence"), field("alternative")
        values = self.branch(first, if_true), self.branch(second, if_false)
        if if_false and self._leaves(first):
            self.assume(if_false)
        elif if_true and self._leaves(second):
            self.assume(if_true)
        return self.expression(x.COMMON, *values)

    def on_when_expression(self, node: Node) -> Expr:
        outer, values = (self.narrowed, self.scope), []
        subject: Node | None = None
        value = 0
        for part in node.named_children:
            if part.type == "when_subject":
                *declared, subject = self.children(part) or [part]
                value = self.visit(subject)
                if declared and declared[-1].type == "variable_declaration":
                    self.enter("block")
                    self.variables(declared[-1], value, part)
                    subject = declared[-1].named_children[0]
            elif part.type == "when_entry":
                values.append(self._when_entry(part, subject, value))
            else:
                self.visit(part)
        self.narrowed, self.scope = outer
        return self.expression(x.COMMON, *values)

    def _when_entry(self, entry: Node, subject: Node | None, value: Expr) -> Expr:
        outer, result = (self.narrowed, self.scope), 0
        casts: Casts = {}
        otherwise: Casts = {}
        for index, part in enumerate(self.children(entry)):
            if part.type != "when_condition":
                result = self.branch(part, casts)
                continue
            is_guard = index > 0 and self.source.endswith(b" if ", 0, part.start_byte)
            test = part.named_children[0]
            if subject is None or is_guard:
                self.assume(casts if is_guard else {})
                casts, otherwise = self.test(test)
            elif test.type == "type_test":
                casts = self.casts(subject, self.last_value(test))
                if self.source.startswith(b"!", test.start_byte):
                    casts, otherwise = {}, casts
            elif test.type == "range_test":
                self.operator(self.last_value(test), "contains", test.start_byte, value)
            else:
                self.visit(test)
            if index and not is_guard:  # one of several
                casts = {}
        self.narrowed, self.scope = outer
        self.assume(otherwise)
        return result

    def on_try_expression(self, node: Node) -> Expr:
        values = [self.branch(part) for part in self.children(node)]
        return self.expression(x.COMMON, *values)

    def on_catch_block(self, node: Node) -> Expr:
        self.enter("block")
        self.visit(child_of(node, "annotation"))
        if name := child_of(node, "simple_identifier"):
            self.local(name, "variable", name, type=self.type_in(node))
        return self.visit(child_of(node, "statements"))

    def on_finally_block(self, node: Node) -> Expr:
        self.branch(child_of(node, "statements"))
        return self.constant("")

    def on_jump_expression(self, node: Node) -> Expr:
        is_return = node.children[0].type == "return"
        for part in self.children(node):
            if part.type == "label":
                self.labelled(part)
            else:
                self.visit_expecting(part, is_return and self.expected_result)
        return self.constant("")

    def on_for_statement(self, node: Node) -> None:
        outer, declared = self.scope, None
        for part in self.children(node):
            if part.type in VARIABLES:
                declared = part
            elif declared is not None:
                at = part.start_byte
                iterator = self.operator(self.visit(part), "iterator", at)
                self.operator(iterator, "hasNext", at)
                item = self.operator(iterator, "next", at)
                self.enter("block")
                self.variables(declared, item, declared)
                declared = None
            else:
                self.branch(part)
        self.scope = outer

    def on_while_statement(self, node: Node) -> None:
        casts: Casts = {}
        for part in self.children(node):
            if part.type == "control_structure_body":
                self.branch(part, casts)
            else:
                casts = self.test(part).if_true

    def on_do_while_statement(self, node: Node) -> None:
        """The condition sees the body's variables."""
        outer = self.narrowed, self.scope
        self.enter("block")
        self.visit_children(node)
        self.narrowed, self.scope = outer

    # Variables

    def local(self, name: Node | None, kind: Kind, whole: Node, **fields: int) -> int:
        index = self.define(name, kind, whole, space=VALUE, **fields)
        spelled = self.definitions[index].name
        self.forget(spelled)
        if spelled in self.unspelled:
            self.unspelled = {key: v for key, v in self.unspelled.items() if key != spelled}
        return index

    def variables(self, declared: Node, value: Expr, whole: Node, type_: Expr = 0) -> None:
        """Declares one variable, or those that take a value apart."""
        if declared.type == "variable_declaration":
            name, type_ = child_of(declared, "simple_identifier"), type_ or self.type_in(declared)
            if self.text(name) != "_":
                seen = whole.end_byte
                self.local(name, "variable", whole, type=type_, value=value, visible_from=seen)
            return
        for position, part in enumerate(self.children(declared), 1):
            component = self.operator(value, f"component{position}", part.start_byte)
            if part.type == "variable_declaration" and self.text(part) != "_":
                self.variables(part, component, part)
                self.definitions[-1].visible_from = whole.end_byte
