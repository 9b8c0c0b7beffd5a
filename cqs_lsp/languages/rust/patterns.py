"""Lowers Rust's patterns: the names that they bind, and the types of those."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import TYPE, VALUE
from cqs_lsp.languages.rust.types import AFTER_PATH, FIELD, TypeLowering

_WRAPPERS = frozenset(
    {"ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern"}
)
_REST = "remaining_field_pattern"


class PatternLowering(TypeLowering):
    def pattern(self, node: Node | None, value: Expr, visible_from: int) -> None:
        if node is None:
            return
        kind = node.type
        if kind == "identifier":
            # Only its case tells a constant or a variant from a new variable in one file.
            if self.text(node).lstrip("_")[:1].isupper():
                self.use(node, VALUE)
            else:
                self.variable(node, value, visible_from)
        elif kind in _WRAPPERS:
            for inner in self.children(node):
                self.pattern(inner, value, visible_from)
        elif kind == "tuple_pattern":
            items = self._positions(node)
            is_grouping = len(items) == 1 and node.child_count == 3
            for position, item in items:
                part = value if is_grouping else self.item(value, position)
                self.pattern(item, part, visible_from)
        elif kind == "slice_pattern":
            element = self.element(value, node.start_byte)
            for item in self.children(node):
                is_rest = item.type == "captured_pattern" and item.children[-1].type == _REST
                self.pattern(item, value if is_rest else element, visible_from)
        elif kind == "tuple_struct_pattern":
            self._tuple_struct(node, value, visible_from)
        elif kind == "struct_pattern":
            self._struct(node, value, visible_from)
        else:
            self.visit(node)

    def variable(self, name: Node, value: Expr, visible_from: int) -> int:
        return self.define(name, "variable", space=VALUE, value=value, visible_from=visible_from)

    def item(self, tuple_: Expr, position: int) -> Expr:
        """Part of what outside code gave is as vague as the whole."""
        vague = self.expression(x.PARAMETER, tuple_, 0)
        return self.expression(x.ITEM, tuple_, position, vague) if tuple_ else 0

    def element(self, iterable: Expr, at: int) -> Expr:
        return self.associated(iterable, "Item", at)

    def associated(self, holder: Expr, name: str, at: int) -> Expr:
        """An associated type of a value."""
        use = self.use_at(x.MEMBER, name, at, holder, TYPE | x.IMPLICIT) if holder else 0
        return self.instance(use)

    def _positions(self, node: Node) -> list[tuple[int, Node]]:
        """The patterns between parentheses; those after `..` count from the end."""
        children = node.children
        first = next((i for i, child in enumerate(children) if child.type == "("), 0)
        items = [c for c in children[first:] if c.type == "_" or (c.is_named and not c.is_extra)]
        rest = next((i for i, item in enumerate(items) if item.type == _REST), len(items))
        return [(i if i < rest else i - len(items), item) for i, item in enumerate(items)]

    def _tuple_struct(self, node: Node, value: Expr, visible_from: int) -> None:
        path = self.path(node.child_by_field_name("type"), AFTER_PATH)
        if self.text(node.children[0]) == "Self":
            self.add_role(path, TYPE)
        shape = self.expression(x.RESULT, path)
        for position, item in self._positions(node):
            part = 0
            if position >= 0 and item.is_named:
                # A variant is a function of its fields; a struct has them as members.
                field = self.implicit_member(shape, str(position), item.start_byte)
                declared = self.expression(x.PARAMETER, path, position)
                part = self.expression(x.FIRST, declared, field)
            self.pattern(item, self.expression(x.MATCHED, part, shape, value), visible_from)

    def _struct(self, node: Node, value: Expr, visible_from: int) -> None:
        shape = self.instance(self.path(node.child_by_field_name("type")))
        for field in node.named_children:
            if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
                inner = field.child_by_field_name("pattern")
                use = self.member(shape, name, FIELD | (x.SHORTHAND if inner is None else 0))
                part = self.expression(x.MATCHED, use, shape, value)
                if inner is None:
                    self.variable(name, part, visible_from)
                self.pattern(inner, part, visible_from)
