"""Lowers blocks, loops, labels, lambdas and the bodies of functions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, VALUE, Definition
from cqs_lsp.languages.c.expressions import ExpressionLowering


class StatementLowering(ExpressionLowering):
    blocks = ("for_statement",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.is_local = False
        self._result: Expr = 0
        self._returns: list[Expr] = []
        self._labels = -1  # a scope of their own, since a label may bear any other name

    def on_compound_statement(self, node: Node) -> Expr:
        outer, self.is_local = self.is_local, True
        self.enter("block")
        self.mark(node.start_byte)
        value = 0
        for child in node.named_children:
            value = self.visit(child)
        self.leave()
        self.mark(node.end_byte)
        self.is_local = outer
        return value  # of a statement expression

    def on_if_statement(self, node: Node) -> None:
        condition = node.child_by_field_name("condition")
        first = condition and self.first_child(condition)
        if first is not None and first.type in ("declaration", "init_statement"):
            self.block(node)
        else:
            self.visit_children(node)

    on_while_statement = on_switch_statement = on_if_statement

    def on_for_range_loop(self, node: Node) -> None:
        field, at = node.child_by_field_name, node.start_byte
        self.enter("block")
        self.visit(field("initializer"))
        iterated = self.visit(field("right"))
        iterator = self.implicit_call(iterated, "begin", at)
        self.implicit_call(iterated, "end", at)
        element = self.expression(x.DEREFERENCE, iterator, self.intern("operator*"), 0)
        base = self.type_of(field("type"))
        name, type_, _ = self.declarator(field("declarator"), base)
        self.local(name, name, type_ if base else 0, element)
        self.note_constness(name, node)
        self.visit(field("body"))
        self.leave()

    def local(self, name: Node | None, whole: Node | None, type_: Expr, value: Expr) -> None:
        if name is None:
            return
        if name.type != "structured_binding_declarator":
            at = name.start_byte
            self.note_constness(name, whole)
            self.define(
                name, "variable", whole, space=VALUE, type=type_, value=value, visible_from=at
            )
            return
        for index, part in enumerate(self.children(name)):
            item = self.implicit_member(value, f"__{index}", part.start_byte)
            self.local(part, whole, 0, item)

    def on_catch_clause(self, node: Node) -> None:
        self.enter("block")
        self.parameters(node.child_by_field_name("parameters"))
        self.visit_field(node, "body")
        self.leave()

    def on_requires_expression(self, node: Node) -> None:
        self.enter("block")
        self.parameters(node.child_by_field_name("parameters"))
        self.visit_field(node, "requirements")
        self.leave()

    def on_return_statement(self, node: Node) -> None:
        for child in node.named_children:
            self._returns.append(self.visit_expecting(child, self._result))

    def on_labeled_statement(self, node: Node) -> None:
        label = node.child_by_field_name("label")
        if label is not None:
            self.define(label, "label", scope=self._label_scope())
        self.visit_children(node)

    def on_goto_statement(self, node: Node) -> None:
        outer, self.scope = self.scope, self._label_scope()
        self.use(node.child_by_field_name("label"), ANY)
        self.scope = outer

    def _label_scope(self) -> int:
        if self._labels < 0:
            self._labels = self.enter("block")
            self.leave()
        return self._labels

    def function_body(self, body: Node | None, definition: Definition) -> None:
        """Lowers it in the current scope. A result that is not declared is what it returns."""
        outer = self._result, self._returns, self._labels, self.is_local
        self._result, self._returns, self._labels, self.is_local = definition.type, [], -1, True
        if body is not None:
            self.mark(body.start_byte)
            self.visit_children(body)
        if not definition.type and self._returns:
            definition.value = self.expression(x.FIRST, *self._returns)
        self._result, self._returns, self._labels, self.is_local = outer

    def after_parameters(self, function: Node, definition: Definition) -> None:
        """Lowers a trailing result type, `noexcept(...)` and `requires`."""
        for part in function.named_children:
            if part.type == "trailing_return_type":
                definition.type = self.last_value(part)
            elif part.type in ("noexcept", "requires_clause", "throw_specifier"):
                self.visit(part)

    def on_lambda_expression(self, node: Node) -> Expr:
        field, index = node.child_by_field_name, self.define(None, "lambda", node)
        definition, captures = self.definitions[index], self.children(field("captures"))
        values = [self.visit(each.child_by_field_name("right") or each) for each in captures]
        self.enter("function", index)
        for capture, value in zip(captures, values, strict=True):
            self.local(capture.child_by_field_name("left"), capture, 0, value)
        self.template_parameters(field("template_parameters"))
        if declarator := field("declarator"):
            definition.parameters = self.parameters(declarator.child_by_field_name("parameters"))
            self.after_parameters(declarator, definition)
        self.function_body(field("body"), definition)
        self.leave()
        self.mark(node.end_byte)
        return self.expression(x.DEFINED, index)

    def template_parameters(self, listed: Node | None) -> tuple[Expr, ...]:
        indexes = []
        for node in self.children(listed):
            if node.type == "template_template_parameter_declaration":
                node = node.named_children[-1]
            if node.type.endswith("type_parameter_declaration"):
                name = node.child_by_field_name("name")
                if node.type != "optional_type_parameter_declaration":
                    name = self.first_child(node)
                self.type_of(node.child_by_field_name("default_type"))
                index = self.define(name, "type_parameter", node)
            else:  # a value, or a type that a concept constrains
                index = self.parameter(node, 0)
                self.visit_field(node, "default_value")
                self.definitions[index].kind, self.definitions[index].type = "type_parameter", 0
                self.definitions[index].space = ANY
            indexes.append(index)
        return tuple(self.expression(x.DEFINED, index) for index in indexes)
