"""Lowers C#'s statements, patterns and queries: whatever declares a local variable."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, OTHER, VALUE, Kind
from cqs_lsp.languages.csharp.expressions import ExpressionLowering

_DESIGNATIONS = frozenset({"parenthesized_variable_designation", "tuple_pattern"})


class StatementLowering(ExpressionLowering):
    blocks = (
        "block", "for_statement", "using_statement", "while_statement", "catch_clause",
        "fixed_statement",
    )  # fmt: skip

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.result: Expr = 0  # what `return` is expected to give here
        self.returns: list[Expr] = []

    def value_space(self, type_: Node | None) -> int:
        """A call passes over a variable that cannot be a delegate, as in `list.Count()`."""
        if type_ is None:
            return VALUE | CALLABLE
        head = self.source[type_.start_byte : type_.start_byte + 2]
        is_interface = head.startswith(b"I") and head[1:].isupper()
        is_data = is_interface or type_.type in ("predefined_type", "array_type")
        return VALUE if is_data else VALUE | CALLABLE

    def on_variable_declaration(self, node: Node) -> None:
        self.variables(node, "variable", node)

    def variables(self, node: Node, kind: Kind, whole: Node, flags: int = 0) -> list[int]:
        written = node.child_by_field_name("type")
        type_, space = self.type(written), self.value_space(written)
        declarators = [c for c in node.named_children if c.type == "variable_declarator"]
        indexes = []
        for declarator in declarators:
            name, *rest = self.children(declarator) or [declarator]
            value = self.visit_expecting(rest[-1], type_) if rest else 0
            if name.type == "identifier":
                span = whole if len(declarators) == 1 else declarator
                fields = {"type": type_, "value": 0 if type_ else value}
                indexes.append(self.define(name, kind, span, space=space, flags=flags, **fields))
            else:
                self.bind(name, value)
        return indexes

    def bind(self, target: Node | None, value: Expr) -> None:
        """Declares a variable, or those that a value is deconstructed into."""
        if target is None:
            return
        if target.type == "identifier":
            if self.text(target) != "_":
                self.define(target, "variable", space=VALUE | CALLABLE, value=value)
        elif target.type in _DESIGNATIONS:
            parts = self.children(target)
            for part, item in zip(parts, self._items(value, parts), strict=True):
                self.bind(part, item)
        else:
            self._assign(target, value)

    def _assign(self, target: Node, value: Expr) -> None:
        if target.type == "tuple_expression":
            parts = [(self.children(part) or [part])[-1] for part in self.children(target)]
            for part, item in zip(parts, self._items(value, parts), strict=True):
                self._assign(part, item)
        else:
            self.add_role(self.visit_expecting(target, value), x.WRITE)

    def _items(self, value: Expr, parts: list[Node]) -> list[Expr]:
        at = parts[0].start_byte if parts else 0
        call = self.implicit_call(value, "Deconstruct", at, *[0] * len(parts))
        return [call and self.expression(x.EXPECTED, call, index) for index in range(len(parts))]

    def on_declaration_expression(self, node: Node) -> Expr:
        expected = self.expected_of(node)
        type_ = self.type(node.child_by_field_name("type"))
        if node.named_child_count > 1:
            self.bind(node.named_children[-1], type_ or expected)
        return type_

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.named_children[0], node.child_by_field_name("right")
        if left.type in ("tuple_expression", "declaration_expression"):
            self._assign(left, value := self.visit(right))
            return value
        target = self.visit(left)
        self.add_role(target, x.WRITE)
        self.visit_expecting(right, target)
        return target

    def on_foreach_statement(self, node: Node) -> None:
        source = node.child_by_field_name("right")
        iterated = self.visit(source)
        is_async = self.source.startswith(b"await", node.start_byte)
        element = self.element(iterated, (source or node).start_byte, is_async)
        self.enter("block")
        type_ = self.type(node.child_by_field_name("type"))
        self.bind(node.child_by_field_name("left"), type_ or element)
        self.visit_field(node, "body")
        self.leave()

    def on_catch_declaration(self, node: Node) -> None:
        self.bind(node.child_by_field_name("name"), self.type(node.child_by_field_name("type")))

    def on_return_statement(self, node: Node) -> Expr:
        value = 0
        for child in self.children(node):
            self.returns.append(value := self.visit_expecting(child, self.result))
        return value

    on_arrow_expression_clause = on_return_statement

    def on_yield_statement(self, node: Node) -> None:
        for child in self.children(node):
            is_contextual = child.type in self.contextual
            element = self.element(self.result, node.start_byte) if is_contextual else 0
            self.visit_expecting(child, element)

    def on_labeled_statement(self, node: Node) -> None:
        label, *statements = node.named_children
        self.define(label, "label", space=OTHER)
        for statement in statements:
            self.visit(statement)

    def on_goto_statement(self, node: Node) -> None:
        if node.child_count == 3 and node.children[1].type == "identifier":
            self.use(node.children[1], OTHER)
        else:
            self.visit_children(node)

    # Patterns

    def on_switch_statement(self, node: Node) -> None:
        subject = self.visit_field(node, "value")
        body = self.enter("block")
        for section in self.children(node.child_by_field_name("body")):
            first = len(self.definitions)
            for child in section.named_children:
                if child.type.endswith("pattern"):
                    self.pattern(child, subject)
                    if len(self.definitions) > first and self.scope == body:
                        # A pattern's variables end with its section; other locals do not.
                        self.enter("block")
                        for definition in self.definitions[first:]:
                            definition.scope = self.scope
                else:
                    self.visit(child)
            self.scope = body
        self.leave()

    def on_switch_expression(self, node: Node) -> Expr:
        expected, (value, *arms) = self.expected_of(node), self.children(node)
        subject, results = self.visit(value), []
        for arm in arms:
            if len(parts := self.children(arm)) > 1:
                self.enter("block")
                for part in parts[:-1]:
                    self.pattern(part, subject)
                results.append(self.visit_expecting(parts[-1], expected))
                self.leave()
        return self.expression(x.FIRST, *results)

    def on_is_pattern_expression(self, node: Node) -> Expr:
        subject = self.visit_field(node, "expression")
        self.pattern(node.child_by_field_name("pattern"), subject)
        return self.constant("Boolean")

    def pattern(self, node: Node | None, subject: Expr) -> None:
        if node is None or node.type == "constant_pattern" or not node.type.endswith("pattern"):
            self.visit(node)
            return
        written = node.child_by_field_name("type")
        subject = self.type(written) or self.non_null(subject)
        for child in self.children(node):
            if child == written:
                continue
            if child.type in _DESIGNATIONS or child.type == "identifier":
                self.bind(child, subject)
            elif child.type == "property_pattern_clause":
                for parts in filter(None, map(self.children, self.children(child))):
                    member = self._member_path(subject, parts[0]) if parts[1:] else 0
                    self.pattern(parts[-1], member)
            elif child.type == "positional_pattern_clause":
                parts = [(self.children(part) or [part])[-1] for part in self.children(child)]
                for part, item in zip(parts, self._items(subject, parts), strict=True):
                    self.pattern(part, item)
            elif node.type == "list_pattern" and child.type != "slice_pattern":
                self.pattern(child, self.element(subject, child.start_byte))
            else:
                self.pattern(child, subject)

    def _member_path(self, subject: Expr, path: Node) -> Expr:
        if not path.named_child_count:
            return self.member(subject, path)
        names = path.named_children
        return self.member(self._member_path(subject, names[0]), names[-1])

    # Queries

    def on_query_expression(self, node: Node) -> Expr:
        outer, selected = self.scope, 0
        for clause in self.children(node):
            children = self.children(clause)
            if clause.type == "identifier":  # `into`
                self.scope = outer
                self._range_variable(clause, selected)
            elif clause.type in ("from_clause", "join_clause", "let_clause"):
                self._source_clause(clause, children)
            else:
                values = [self.visit(child) for child in children]
                if clause.type == "select_clause" and values:
                    selected = values[0]
                elif clause.type == "group_clause":
                    selected = self.builtin("IGrouping", *values[::-1])
        self.scope = outer
        return self.builtin("IEnumerable", selected)

    def _source_clause(self, clause: Node, children: list[Node]) -> None:
        name = clause.child_by_field_name("name")
        if name is None or not (after := children[children.index(name) + 1 :]):
            return
        value = self.visit(after[0])
        if clause.type != "let_clause":
            value = self.element(value, after[0].start_byte)
        value = self.type(clause.child_by_field_name("type")) or value
        self._range_variable(name, value)
        for child in after[1:]:
            if child.type == "join_into_clause":
                group = self.builtin("IEnumerable", value)
                self._range_variable(child.child_by_field_name("name"), group)
            else:
                self.visit(child)

    def _range_variable(self, name: Node | None, value: Expr) -> None:
        self.enter("block")
        self.bind(name, value)
