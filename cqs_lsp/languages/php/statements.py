"""Lowers PHP's statements: which assignments and narrowed types reach where."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.php.expressions import ExpressionLowering, Narrowed

_JUMPS = frozenset({"return_statement", "continue_statement", "break_statement", "exit_statement"})
_BLOCKS = frozenset({"compound_statement", "colon_block"})
_DECLARATIONS = frozenset(
    {"function_definition", "class_declaration", "interface_declaration", "trait_declaration"}
    | {"enum_declaration", "const_declaration", "comment"}
)


class StatementLowering(ExpressionLowering):
    def statements(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if self.has_docblock and node.type not in _DECLARATIONS:
                self.hints = self.documented_types(self.docblock_of(node))
                self.narrowed.update({f"${name}": t for name, t in self.hints.items() if name})
                self.visit(node)
                self.hints = {}
            else:
                self.visit(node)

    def on_compound_statement(self, node: Node) -> None:
        self.statements(node.named_children)

    on_colon_block = on_compound_statement

    def branch(self, node: Node | None, narrowed: Narrowed) -> None:
        """Code that may not run."""
        if node is not None:
            outer, self.block_end = self.block_end, node.end_byte
            self.visit_narrowed(node, narrowed)
            self.block_end = outer

    def on_expression_statement(self, node: Node) -> None:
        for child in node.named_children:
            if self.source.startswith((b"assert(", b"\\assert("), child.start_byte):
                if child.type == "function_call_expression":
                    for argument in self.children(child.child_by_field_name("arguments")):
                        asserted = self.test(self.first_child(argument))[0]
                        self.narrowed.update(asserted)
                    continue
            self.visit(child)

    def on_if_statement(self, node: Node) -> None:
        if_true, if_false = self.test(node.child_by_field_name("condition"))
        body = node.child_by_field_name("body")
        self.branch(body, if_true)
        after = dict(if_false) if self._leaves(body) else {}
        all_left = self._leaves(body)
        for clause in node.children_by_field_name("alternative"):
            outer, self.narrowed = self.narrowed, self.narrowed | if_false
            if_true, if_not = self.test(clause.child_by_field_name("condition"))
            self.narrowed = outer
            self.branch(body := clause.child_by_field_name("body"), if_false | if_true)
            if_false |= if_not
            if all_left := all_left and self._leaves(body):
                after |= if_not
        self.narrowed.update(after)

    def _leaves(self, node: Node | None) -> bool:
        if node is not None and node.type in _BLOCKS:
            node = (self.children(node) or [node])[-1]
        return node is not None and (
            node.type in _JUMPS or self.source.startswith(b"throw ", node.start_byte)
        )

    def on_while_statement(self, node: Node) -> None:
        if_true, _ = self.test(node.child_by_field_name("condition"))
        self.branch(node.child_by_field_name("body"), if_true)

    def on_switch_block(self, node: Node) -> None:
        conditions: list[Node] = []  # of the cases that fall through to the next
        for case in self.children(node):
            value = case.child_by_field_name("value")
            conditions += [value] if value else []
            body = [child for child in case.named_children if child != value]
            if body:
                outer = self.narrowed, self.block_end
                self.narrowed = self.narrowed | self.any_of(conditions)
                self.block_end, conditions = case.end_byte, []
                self.statements(body)
                self.narrowed, self.block_end = outer
        self.any_of(conditions)

    def on_foreach_statement(self, node: Node) -> None:
        if len(parts := self.children(node)) < 2:
            self.visit_children(node)
            return
        iterated, target, *body = parts
        source, at = self.visit(iterated), iterated.start_byte
        iterator = self.implicit_call(source, "getIterator", at)
        outer, self.block_end = self.block_end, node.end_byte
        if target.type == "pair" and len(pair := self.children(target)) == 2:
            self.assign(pair[0], self.implicit_call(iterator, "key", at), pair[0])
            target = pair[1]
        # An aggregate's items are declared on its iterator, or on the class itself.
        items = [self.implicit_call(holder, "current", at) for holder in (iterator, source)]
        self.assign(target, self.union(items), target)
        for statement in body:
            self.branch(statement, {})
        self.block_end = outer

    def on_catch_clause(self, node: Node) -> None:
        field = node.child_by_field_name
        outer, self.block_end = self.block_end, node.end_byte
        caught = self.visit(field("type"))
        if name := field("name"):
            self.assign(name, caught, name)
        self.branch(field("body"), {})
        self.block_end = outer

    def on_return_statement(self, node: Node) -> None:
        self.frame.returns += [self.visit(child) for child in self.children(node)]

    def on_yield_expression(self, node: Node) -> None:
        for child in self.children(node):
            if child.type == "array_element_initializer":
                self.frame.yields.append(self.last_value(child))
            else:  # yield from
                self.frame.yields.append(
                    self.implicit_call(self.visit(child), "current", child.start_byte)
                )

    def result(self) -> Expr:
        """Of the function that was just visited."""
        frame = self.frame
        if frame.yields:
            return self.builtin("Generator", 0, self.union(frame.yields))
        return self.union(list(dict.fromkeys(frame.returns))) if frame.returns else 0
