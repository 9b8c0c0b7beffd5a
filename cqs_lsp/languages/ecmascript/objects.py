"""Lowers object literals. A key defines a member, and uses the one that is expected there."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    EXPORTED,
    VALUE,
    Kind,
)
from cqs_lsp.languages.ecmascript.base import INDEX, Frame, Name
from cqs_lsp.languages.ecmascript.declarations import DeclarationLowering


class ObjectLowering(DeclarationLowering):
    def on_object(self, node: Node) -> Expr:
        index = self.declare(Name("", node.start_byte, ANONYMOUS), "object", node)
        self.object(node, index, self.expected_of(node))
        return self.anonymous_type(index)

    def object(self, node: Node, index: int, expected: Expr) -> None:
        scope = self.enter("class", index)
        self.leave()
        expected = expected and self._variant(node, expected)
        owner = Frame(scope, self.first(self.defined(index)), scope)
        self.definitions[index].bases = tuple(self.entries(node, scope, owner, expected))

    def _variant(self, node: Node, expected: Expr) -> Expr:
        """Of an expected union, the part that the literal's first string-valued key selects."""
        for entry in node.named_children:
            value = entry.child_by_field_name("value") if entry.type == "pair" else None
            if value is not None and value.type == "string":
                key = self.intern(" ".join(self.text(self.first_child(entry)).split()))
                return self.expression(x.SELECT, expected, 1, key, self.literal(value))
        return expected

    def entries(
        self, node: Node, scope: int, owner: Frame, expected: Expr = 0, flags: int = 0
    ) -> list[Expr]:
        """Defines an object literal's members in a scope, and returns what it spreads."""
        spread, outer = [], self.scope
        field: Kind = "field" if self.scopes[scope].kind == "class" else "variable"
        for entry in node.named_children:
            kind = entry.type
            if kind == "pair":
                key, value = entry.named_children[0], entry.child_by_field_name("value")
                name, doc = self.name(key), self.doc(entry)
                if name.flags and not self.text(key).startswith("[Symbol."):
                    name = name._replace(text=INDEX)
                wanted = expected and self.keyed(expected, name, x.WRITE)
                type_ = self.tagged_type(doc, "type")
                self.assign(
                    name, field, entry, value, flags, type_,
                    doc=doc, scope=scope, expected=wanted, owner=owner,
                )  # fmt: skip
            elif kind == "shorthand_property_identifier":
                name = self.name(entry)
                use = self.use(entry, VALUE | x.SHORTHAND)
                if expected:
                    self.keyed(expected, name, x.WRITE | x.SHORTHAND)
                self.scope = scope
                self.definitions[self.declare(name, field, entry, flags)].value = self.narrowed.get(
                    name.text, use
                )
                self.scope = outer
            elif kind == "method_definition":
                self._literal_method(entry, scope, owner, expected, flags)
            elif kind == "spread_element":
                spread += [self.visit_expecting(c, expected) for c in self.children(entry)]
            else:
                self.visit(entry)
        return spread[::-1]

    def _literal_method(
        self, node: Node, scope: int, owner: Frame, expected: Expr, flags: int
    ) -> None:
        name, outer = self.name(node.child_by_field_name("name"), node.start_byte), self.scope
        wanted, doc = expected and self.keyed(expected, name, x.WRITE), self.doc(node)
        is_accessor = name.at > node.start_byte and node.children[0].type in ("get", "set")
        kind: Kind = "property" if is_accessor else "function" if flags & EXPORTED else "method"
        self.scope = scope if self.scopes[scope].parent == outer else outer
        index = self.declare(name, kind, node, flags)
        self.function(node, index, doc, self.tagged_type(doc, "type") or wanted, owner)
        self.definitions[index].scope, self.scope = scope, outer
