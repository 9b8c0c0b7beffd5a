"""Lowers Java's statements, local variables and patterns."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import OTHER, VALUE, Definition
from cqs_lsp.languages.java.expressions import ExpressionLowering


class StatementLowering(ExpressionLowering):
    blocks = ("block", "for_statement", "catch_clause")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.expected_result = 0  # of the function being lowered
        self.returns: list[Expr] = []
        self._yields: list[Expr] = []
        self._case_scope = 0  # where the labels of the innermost switch are looked up

    def local(self, name: Node | None, whole: Node, type_: Expr) -> Definition | None:
        if name is None or name.type != "identifier" or name.is_missing:
            return None
        at = name.start_byte
        definition = Definition(
            self.text(name), "variable", self.scope, at, whole.start_byte, whole.end_byte, VALUE
        )
        definition.type, definition.visible_from = type_, at
        self.definitions.append(definition)
        return definition

    def _initialised(self, node: Node, whole: Node, type_: Expr) -> Expr:
        """A variable with a name, and perhaps dimensions and a value."""
        field = node.child_by_field_name
        type_ = self.array_of(type_, field("dimensions"))
        definition = self.local(field("name"), whole, type_)
        value = self.visit_expecting(field("value"), type_)
        if definition is not None and not type_:
            definition.value = value
        return type_ or value

    def on_local_variable_declaration(self, node: Node) -> None:
        type_, children = 0, node.named_children
        for child in children:
            if child.type == "variable_declarator":
                is_alone = child is children[-1] and children[-2].type != child.type
                self._initialised(child, node if is_alone else child, type_)
            else:
                type_ = self.visit(child) or type_

    def on_enhanced_for_statement(self, node: Node) -> None:
        field = node.child_by_field_name
        self._modifiers_of(node)
        type_ = self.array_of(self.visit(field("type")), field("dimensions"))
        name, iterated = field("name"), field("value")
        at = (iterated or node).start_byte
        iterator = self.implicit_call(self.visit(iterated), "iterator", at)
        self.enter("block")
        if (definition := self.local(name, name or node, type_)) and not type_:
            definition.value = self.implicit_call(iterator, "next", at)
        self.visit(field("body"))
        self.leave()

    def _modifiers_of(self, node: Node) -> None:
        if node.named_child_count and (first := node.named_children[0]).type == "modifiers":
            self.visit(first)

    def on_try_with_resources_statement(self, node: Node) -> None:
        self.enter("block")
        for child in node.named_children:
            self.visit(child)
            if child.type == "block":  # the resources end with the body
                break
        self.leave()
        for child in node.named_children:
            if child.type in ("catch_clause", "finally_clause"):
                self.visit(child)

    def on_resource(self, node: Node) -> None:
        if node.child_by_field_name("name") is None:
            value = self.last_value(node)
        else:
            self._modifiers_of(node)
            value = self._initialised(node, node, self.visit_field(node, "type"))
        self.implicit_call(value, "close", node.start_byte)

    def on_catch_formal_parameter(self, node: Node) -> None:
        self._modifiers_of(node)
        caught = [c for c in node.named_children if c.type == "catch_type"]
        types = [self.visit(type_) for listed in caught for type_ in self.children(listed)]
        self.local(node.child_by_field_name("name"), node, self.expression(x.COMMON, *types))

    def on_return_statement(self, node: Node) -> None:
        for child in self.children(node):
            self.returns.append(self.visit_expecting(child, self.expected_result))

    def on_labeled_statement(self, node: Node) -> None:
        name, *statements = node.named_children
        self.enter("block")
        self.define(name, "label", space=OTHER)
        for statement in statements:
            self.visit(statement)
        self.leave()

    def on_break_statement(self, node: Node) -> None:
        for name in self.children(node):
            self.use(name, OTHER)

    on_continue_statement = on_break_statement

    # Patterns

    def on_if_statement(self, node: Node) -> None:
        """A pattern's variable lives in the branch; after `if (!(x instanceof T t))` it stays."""
        field = node.child_by_field_name
        condition, outer = field("condition"), self.scope
        if condition is not None:
            start, end = condition.start_byte, condition.end_byte
            test = self.source.find(b"instanceof", start, end)
            if test >= 0 and self.source.find(b"!(", start, end) < 0:
                self.enter("block")
        self.visit(condition)
        self.visit(field("consequence"))
        self.scope = outer
        self.visit(field("alternative"))

    def on_instanceof_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        self.visit(field("left"))
        name = field("name")
        self.local(name, name or node, self.visit(field("right")))
        self.visit(field("pattern"))
        return self.constant("boolean")

    def on_type_pattern(self, node: Node) -> None:
        *types, name = node.named_children or [node]
        values = [self.visit(type_) for type_ in types]
        self.local(name, node, values[-1] if values else 0)

    on_record_pattern_component = on_type_pattern

    def on_record_pattern(self, node: Node) -> None:
        name, body = node.named_children[0], node.named_children[-1]
        record = self.visit(name) if name.type == "generic_type" else self.type_name(name)
        record = self.expression(x.META, record) if record < 0 else record
        construction = 0
        for position, component in enumerate(components := self.children(body)):
            first = len(self.definitions)
            self.visit(component)
            if len(self.definitions) == first + 1 and not self.definitions[first].type:  # `var`
                construction = construction or self.expression(
                    x.CALL, record, *[0] * len(components)
                )
                self.definitions[first].value = self.expression(x.EXPECTED, construction, position)

    def on_switch_expression(self, node: Node) -> Expr:
        outer = self._case_scope, self._yields
        subject = self.visit_field(node, "condition")
        self._yields = values = []
        self.enter("block")
        self._case_scope = self.enter("block")
        self.open(subject)  # an enum's constants are bare names in labels
        self.leave()
        for branch in self.children(node.child_by_field_name("body")):
            if branch.type != "switch_rule":
                self.visit(branch)
                continue
            self.enter("block")
            for part in branch.named_children:
                if part.type == "expression_statement":
                    values.append(self.last_value(part))
                else:
                    self.visit(part)
            self.leave()
        self.leave()
        self._case_scope, self._yields = outer
        return self.expression(x.FIRST, *values) if values else 0

    def on_switch_label(self, node: Node) -> None:
        for child in node.named_children:
            use = self.visit(child)
            if use > 0 and child.type == "identifier":
                self.uses[use + x.USE_SCOPE] = self._case_scope

    def on_yield_statement(self, node: Node) -> None:
        self._yields.append(self.last_value(node))
