"""Lowers Go's variables, constants and the statements that bind names."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import OTHER, Kind
from cqs_lsp.languages.go.expressions import ExpressionLowering


class StatementLowering(ExpressionLowering):
    blocks = (
        "block", "if_statement", "for_statement", "expression_switch_statement",
        "expression_case", "default_case", "communication_case",
    )  # fmt: skip

    def body(self, node: Node, function: int) -> None:
        self.signature(node, function)
        self.statements(node)
        self.leave()

    def statements(self, node: Node) -> None:
        """A function's body shares a scope with its parameters, so that `:=` reuses them."""
        self.visit_children(node.child_by_field_name("body"))
        for child in node.children if node.has_error else ():
            if child.is_error:
                self.visit(child)

    def on_func_literal(self, node: Node) -> Expr:
        index = self.define(None, "lambda", node)
        self.body(node, index)
        return self.expression(x.DEFINED, index)

    def specs(self, node: Node) -> list[tuple[Node, Node]]:
        """Each part of a declaration, with the node that deleting that part would remove."""
        specs = self.children(node)
        if len(specs) == 1 and specs[0].type == "var_spec_list":
            return [(spec, spec) for spec in self.children(specs[0])]
        is_grouped = node.children[-1].type == ")"
        return [(spec, spec if is_grouped else node) for spec in specs]

    def on_var_declaration(self, node: Node) -> None:
        kind: Kind = "constant" if node.type == "const_declaration" else "variable"
        type_ = 0
        values: list[Expr] = []
        for spec, whole in self.specs(node):
            names = [name for name in spec.children_by_field_name("name") if name.is_named]
            sources = self.children(spec.child_by_field_name("value"))
            if not names:
                self.visit(spec)
                continue
            if sources or kind == "variable":  # a bare constant repeats the one before it
                type_ = self.visit_field(spec, "type")
                if not type_ and self._named_function(names, sources, whole):
                    continue
                values = self._values(sources, len(names))
            for position, name in enumerate(names):
                value = values[position] if position < len(values) else 0
                self._bind(name, kind, whole, value, type_)

    on_const_declaration = on_var_declaration

    def on_short_var_declaration(self, node: Node) -> None:
        targets = self.children(node.child_by_field_name("left"))
        right = node.child_by_field_name("right")
        sources = [right] if right and right.type != "expression_list" else self.children(right)
        if not self._named_function(targets, sources, node):
            self._assign(node, targets, self._values(sources, len(targets)))

    on_receive_statement = on_short_var_declaration

    def on_assignment_statement(self, node: Node) -> None:
        for target in self.children(node.child_by_field_name("left")):
            self.add_role(self.visit(target), x.WRITE)
        self.visit_field(node, "right")

    def on_inc_statement(self, node: Node) -> None:
        self.add_role(self.last_value(node), x.WRITE)

    on_dec_statement = on_inc_statement

    def on_range_clause(self, node: Node) -> None:
        ranged = self.visit_field(node, "right")
        targets = self.children(node.child_by_field_name("left"))[:2]
        yield_ = self.expression(x.PARAMETER, ranged, 0)
        values = [
            self.expression(
                x.FIRST,
                self.expression(x.PARAMETER, yield_, position),
                self.implicit_member(ranged, part, node.start_byte),
            )
            for position, part in enumerate(("_first", "_second")[: len(targets)])
        ]
        self._assign(node, targets, values)

    def on_type_switch_statement(self, node: Node) -> None:
        self.enter("block")
        self.visit_field(node, "initializer")
        subject = node.child_by_field_name("value")
        value, names = self.visit(subject), self.children(node.child_by_field_name("alias"))
        home, outer = self.enter("block"), self.switched
        for name in names:
            self.declare(
                name, "variable", name, value=value, visible_from=(subject or name).end_byte
            )
        for case in self.children(node):
            if case.type in ("type_case", "default_case"):
                types = [self.visit(t) for t in case.children_by_field_name("type") if t.is_named]
                if names and len(types) == 1:
                    self.switched = {**outer, self.text(names[0]): (home, types[0])}
                if (last := case.children[-1]).type == "statement_list":
                    self.block(last)
                self.switched = outer
        self.leave()
        self.leave()

    def on_labeled_statement(self, node: Node) -> None:
        label, *statements = self.children(node)
        scope = self.scope
        while self.scopes[scope].kind == "block":
            scope = self.scopes[scope].parent
        self.define(label, "label", space=OTHER, scope=scope)
        for statement in statements:
            self.visit(statement)

    def on_label_name(self, node: Node) -> None:
        self.use(node, OTHER)

    def _values(self, sources: Sequence[Node], count: int) -> list[Expr]:
        values = [self.visit(source) for source in sources]
        if len(values) != 1 or count < 2:
            return values + [0] * (count - len(values))
        if sources[0].type in ("call_expression", "type_conversion_expression"):
            return [self.expression(x.ITEM, values[0], i, values[0]) for i in range(count)]
        return values + [self.constant("bool")] * (count - 1)

    def _assign(self, node: Node, targets: Sequence[Node], values: Sequence[Expr]) -> None:
        declares = node.child_count > 1 and node.children[1].type == ":="
        for target, value in zip(targets, values, strict=False):
            name = self.text(target)
            if declares and target.type == "identifier" and (self.scope, name) not in self.declared:
                if name != "_":
                    self._bind(target, "variable", node, value)
            else:
                self.add_role(self.visit(target), x.WRITE)

    def _bind(self, name: Node, kind: Kind, whole: Node, value: Expr, type_: Expr = 0) -> int:
        is_local = self.scopes[self.scope].kind in ("function", "block")
        visible_from = whole.end_byte if is_local else 0
        return self.declare(name, kind, whole, value=value, type=type_, visible_from=visible_from)

    def _named_function(self, names: Sequence[Node], sources: Sequence[Node], whole: Node) -> bool:
        """Makes `f := func() {}` one function."""
        if len(names) != 1 or len(sources) != 1 or sources[0].type != "func_literal":
            return False
        self.body(sources[0], self._bind(names[0], "function", whole, 0))
        return True
