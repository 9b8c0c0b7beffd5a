"""Lowers Rust's blocks, `let` and control flow, all of which have values."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import Definition
from cqs_lsp.languages.rust.expressions import ExpressionLowering
from cqs_lsp.languages.rust.types import LABEL

_HOLE = re.compile(r"(?<![\w'])_\b")
# Values that leave their type arguments to be inferred from elsewhere.
_EMPTY = re.compile(
    rb"None\b(?!\.)|Err\(|vec!\[\]|(?:Vec(?:Deque)?|BinaryHeap|\w+(?:Map|Set))::"
    rb"(?:new\(\)|default\(\)|with_capacity\()|Default::default\(\)"
)
_FILLERS = frozenset({"push", "push_back", "push_front", "insert"})


class StatementLowering(ExpressionLowering):
    blocks = ("while_expression", "loop_expression")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._unfilled: dict[str, Definition] = {}  # locals whose types later code decides

    def statements(self, nodes: Sequence[Node], end: int) -> Expr:
        """The value of the last. `end` is where the macros that they define go out of scope."""
        raise NotImplementedError

    def on_block(self, node: Node) -> Expr:
        self.enter("block")
        value = self.statements(node.named_children, node.end_byte)
        self.leave()
        return value

    def on_expression_statement(self, node: Node) -> Expr:
        value = self.visit(node.children[0])
        return value if node.child_count == 1 else 0

    def on_break_expression(self, node: Node) -> None:
        for child in node.named_children:
            if child.type == "label":
                self.use(child, LABEL)
            else:
                self.visit(child)

    on_continue_expression = on_break_expression

    def on_label(self, node: Node) -> None:
        self.define(node, "label", space=LABEL, visible_from=node.end_byte)

    # Variables

    def on_let_declaration(self, node: Node) -> None:
        pattern, written, source = map(node.child_by_field_name, ("pattern", "type", "value"))
        has_hole = written is not None and _HOLE.search(self.text(written)) is not None
        type_ = 0 if has_hole else self.visit(written)
        value = self.visit_expecting(source, type_)
        if has_hole and written is not None:
            filled = self.collected(written, self.element(value, written.start_byte))
            is_collected = source is not None and self.source.endswith(
                b"collect()", 0, source.end_byte
            )
            value = filled if is_collected else self.expression(x.FIRST, value, filled)
        self.visit_field(node, "alternative")
        name = self.text(pattern)
        if pattern is None or pattern.type != "identifier" or name[:1].isupper():
            self.pattern(pattern, type_ or value, node.end_byte)
            return
        variable = self.definitions[self.variable(pattern, value, node.end_byte)]
        variable.type, variable.start, variable.end = type_, node.start_byte, node.end_byte
        self._unfilled.pop(name, None)
        if not type_ and (source is None or _EMPTY.match(self.source, source.start_byte)):
            self._unfilled[name] = variable

    def on_assignment_expression(self, node: Node) -> None:
        target, source = node.children[0], node.children[-1]
        self.add_role(self.visit(target), x.WRITE)
        value = self.visit(source)
        if not _EMPTY.match(self.source, source.start_byte) and (variable := self._fill(target)):
            variable.value = value

    def on_compound_assignment_expr(self, node: Node) -> None:
        self.add_role(self.visit_field(node, "left"), x.WRITE)
        self.visit_field(node, "right")

    def on_call_expression(self, node: Node) -> Expr:
        """`items.push(item)` says what an empty `items` holds."""
        call, function = super().on_call_expression(node), node.children[0]
        if self._unfilled and function.type == "field_expression":
            method = self.text(function.children[-1])
            if method in _FILLERS and (variable := self._fill(function.children[0])):
                given = self.expressions[3 - call : 2 - call + self.expressions[1 - call]]
                is_keyed = method == "insert" and b"Map" in self.source[variable.at : variable.end]
                kind = "HashMap" if is_keyed else "Vec"
                variable.value = self.builtin(kind, *(given if is_keyed else given[-1:]))
        return call

    def _fill(self, target: Node) -> Definition | None:
        """The local that a name means, if it is in scope and still waits for its type."""
        variable = self._unfilled.pop(self.text(target), None) if self._unfilled else None
        scope = self.scope
        while variable is not None and scope > variable.scope:
            scope = self.scopes[scope].parent
        return variable if variable is not None and scope == variable.scope else None

    # Branches and loops

    def on_let_condition(self, node: Node) -> None:
        value = self.visit_field(node, "value")
        self.pattern(node.child_by_field_name("pattern"), value, node.end_byte)

    def on_if_expression(self, node: Node) -> Expr:
        self.enter("block")
        self.visit_field(node, "condition")
        consequence, alternative = map(node.child_by_field_name, ("consequence", "alternative"))
        branches = [(consequence, self.visit(consequence))]
        self.leave()
        return self._either([*branches, (alternative, self.visit(alternative))])

    def on_match_expression(self, node: Node) -> Expr:
        subject, branches = self.visit_field(node, "value"), []
        for arm in self.children(node.child_by_field_name("body")):
            head, body = arm.child_by_field_name("pattern"), arm.child_by_field_name("value")
            if arm.type != "match_arm" or head is None or not head.child_count:
                self.visit(arm)
                continue
            self.enter("block")
            self.pattern(head.children[0], subject, head.children[0].end_byte)
            self.visit_field(head, "condition")
            branches.append((body, self.visit(body)))
            self.leave()
        return self._either(branches)

    def _either(self, branches: Sequence[tuple[Node | None, Expr]]) -> Expr:
        """All have one type, so the first that is known will do; `None` and the like say least."""
        ranked = []
        for node, value in branches:
            if node is not None and value:
                while node.type in ("block", "else_clause") and node.named_child_count:
                    node = node.named_children[-1]
                parts = node.named_children if node.type == "tuple_expression" else [node]
                blanks = sum(bool(_EMPTY.match(self.source, part.start_byte)) for part in parts)
                ranked.append((blanks, value))
        return self.expression(x.FIRST, *[value for _, value in sorted(ranked, key=lambda r: r[0])])

    def on_for_expression(self, node: Node) -> None:
        source = node.child_by_field_name("value")
        iterable, end = self.visit(source), (source or node).end_byte
        self.implicit_call(iterable, "next", end)
        self.enter("block")
        if node.children[0].type == "label":
            self.visit(node.children[0])
        self.pattern(node.child_by_field_name("pattern"), self.element(iterable, end), end)
        self.visit_field(node, "body")
        self.leave()
