"""Lowers whole files, and the statements that steer control."""

from tree_sitter import Node

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ASSIGNED, OTHER, PARTIAL
from cqs_lsp.languages.ecmascript.assignments import AssignmentLowering
from cqs_lsp.languages.ecmascript.conditions import Narrowed

_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_MAX_EXCLUDED_CASES = 12


class TypeScriptLowering(AssignmentLowering):
    def lower(self, root: Node) -> None:
        functions = (node for node in root.children if node.type == "function_declaration")
        self.functions = {self.text(f.child_by_field_name("name")): f for f in functions}
        self.visit_children(root)
        self.settle_variables()
        self.settle_comments()
        merged = {(d.scope, d.name) for d in self.definitions if d.kind == "interface"}
        accessors = {(d.scope, d.name) for d in self.definitions if d.kind == "property"}
        for definition in self.definitions:
            key = definition.scope, definition.name
            if definition.kind != "import":
                definition.flags |= self.listed_exports.get(key, 0)
            if definition.kind == "class" and key in merged:
                definition.flags |= PARTIAL
            if definition.kind == "field" and key in accessors:
                definition.flags |= ASSIGNED
        if not self.is_module and b"require(" not in self.source:
            self.scopes[0].namespace = ""

    def on_expression_statement(self, node: Node) -> None:
        for child in node.named_children:
            if self.source.startswith((b"assert", b"invariant"), child.start_byte):
                self._assertion(child)
            else:
                self.visit(child)

    def _assertion(self, node: Node) -> None:
        """`assertIsFoo(x)` narrows as a guard does, and `assert(test)` as the test does."""
        function = node.child_by_field_name("function")
        if self.text(function) in ("assert", "assert.ok", "invariant"):
            callee = self.visit(function)
            values: list[Expr] = []
            for argument in self.children(node.child_by_field_name("arguments")):
                value, if_true, _ = self.condition(argument)
                self.assume({} if values else if_true)
                values.append(value)
            self.call(callee, *values)
        else:
            if_true = self.condition(node).if_true
            self.assume(if_true)

    def on_statement_block(self, node: Node) -> None:
        self.block(node)

    def on_if_statement(self, node: Node) -> None:
        _, if_true, if_false = self.condition(node.child_by_field_name("condition"))
        chosen = node.child_by_field_name("consequence")
        otherwise = node.child_by_field_name("alternative")
        self.visit_narrowed(chosen, if_true)
        if otherwise is not None:
            self.visit_narrowed(otherwise, if_false)
        if if_false and self._exits(chosen):
            self.assume(if_false)
        elif if_true and self._exits(otherwise):
            self.assume(if_true)

    def _exits(self, node: Node | None) -> bool:
        while node is not None and node.type in ("statement_block", "else_clause", "switch_case"):
            node = next(reversed(self.children(node)), None)
        return node is not None and node.type in _EXITS

    def on_while_statement(self, node: Node) -> None:
        if_true = self.condition(node.child_by_field_name("condition")).if_true
        self.visit_narrowed(node.child_by_field_name("body"), if_true)

    def on_for_statement(self, node: Node) -> None:
        self.enter("block")
        for child in node.named_children:
            self.visit_narrowed(child, {})
        self.leave()

    on_try_statement = on_for_statement

    def on_for_in_statement(self, node: Node) -> None:
        source, keyword = node.child_by_field_name("right"), node.child_by_field_name("kind")
        iterated, outer = self.visit(source), self.scope
        value, at = self.constant("String"), source.start_byte if source else node.start_byte
        if self.text(node.child_by_field_name("operator")) == "of":
            value = self.element(iterated, at)
            if node.children[1].type == "await":
                of_async = self.element(iterated, at, "<asyncIterator>")
                value = self.first(of_async, self.awaited(value))
        if self.text(keyword) == "var":
            self.scope = self.frame.scope
        elif keyword is not None:
            self.enter("block")
        self.pattern(
            node.child_by_field_name("left"), value, self.bind_local if keyword else self.write
        )
        self.scope = max(self.scope, outer)
        self.visit_narrowed(node.child_by_field_name("body"), {})
        self.scope = outer

    def on_catch_clause(self, node: Node) -> None:
        self.enter("block")
        type_ = self.annotation(node.child_by_field_name("type"))
        self.pattern(node.child_by_field_name("parameter"), type_, self.bind_local)
        self.visit_children(node.child_by_field_name("body"))
        self.leave()

    def on_switch_statement(self, node: Node) -> None:
        subject = next(iter(self.children(node.child_by_field_name("value"))), None)
        examined = self.discriminant(subject) if subject else 0
        falling: Narrowed | None = None  # what the case above passes on, if it does not exit
        unmatched: Narrowed = {}
        self.enter("block")
        for position, case in enumerate(self.children(node.child_by_field_name("body"))):
            label, matched = case.child_by_field_name("value"), unmatched
            if subject is not None and label is not None:
                is_chain = subject.type == "true"
                outcome = (
                    self.condition(label) if is_chain else self.compared(subject, examined, label)
                )
                matched = outcome.if_true
                if position < _MAX_EXCLUDED_CASES:
                    unmatched = self.both(unmatched, outcome.if_false)
            if falling is not None:
                shared = matched.keys() & falling.keys()
                matched = {path: self.union([falling[path], matched[path]]) for path in shared}
            outer, self.narrowed = self.narrowed, self.narrowed | matched
            for statement in self.children(case)[bool(label) :]:
                self.visit(statement)
            self.narrowed = {path: type_ for path, type_ in outer.items() if path in self.narrowed}
            falling = None if self._exits(case) else matched
        self.leave()

    def on_labeled_statement(self, node: Node) -> None:
        outer, label = self.scope, node.child_by_field_name("label")
        self.enter("block")
        self.declare(self.name(label, node.start_byte), "label", label or node, space=OTHER)
        self.visit_field(node, "body")
        self.scope = outer

    def on_statement_identifier(self, node: Node) -> None:
        self.use(node, OTHER)


class JavaScriptLowering(TypeScriptLowering):
    is_javascript = True
