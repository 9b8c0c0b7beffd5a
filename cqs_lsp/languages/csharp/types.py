"""Lowers C#'s names and types."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, TYPE, VALUE, Kind
from cqs_lsp.languages.lowering import Lowering

_KEYWORD_TYPES = {
    "bool": "Boolean", "byte": "Byte", "sbyte": "SByte", "char": "Char", "short": "Int16",
    "ushort": "UInt16", "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64",
    "float": "Single", "double": "Double", "decimal": "Decimal", "string": "String",
    "object": "Object", "nint": "IntPtr", "nuint": "UIntPtr", "void": "Void",
}  # fmt: skip
MAX_ARITY = 63
_WORD = re.compile(rb"[\w\x80-\xff]+")
_NAMES = frozenset({"identifier", "generic_name", "qualified_name", "alias_qualified_name"})


class TypeLowering(Lowering):
    @staticmethod
    def children(node: Node | None) -> list[Node]:
        """`this` is an expression, though the grammar gives it no named node."""
        if node is None:
            return []
        return [c for c in node.children if (not c.is_extra if c.is_named else c.type == "this")]

    def member(
        self, receiver: Expr, name: Node | None, traits: int = VALUE, form: int = x.MEMBER
    ) -> Expr:
        if name is None:
            return 0
        at = name.start_byte
        at += self.source.startswith(b"@", at)  # `@class` is the name `class`
        text = self.source[at : name.end_byte].decode(errors="replace")
        return self.use_at(form, text, at, receiver, traits) if text else 0

    def define(
        self, name: Node | None, kind: Kind, whole: Node | None = None, **fields: int
    ) -> int:
        index = super().define(name, kind, whole, **fields)
        definition = self.definitions[index]
        if definition.name.startswith("@"):
            definition.name, definition.at = definition.name[1:], definition.at + 1
        return index

    def named(
        self, node: Node | None, traits: int, receiver: Expr = 0, form: int = x.NAME
    ) -> tuple[Expr, list[Expr]]:
        """The use of a name's last word, and the type arguments after it."""
        if node is None:
            return 0, []
        kind = node.type
        if kind == "identifier":
            return self.member(receiver, node, traits, form), []
        if kind not in _NAMES:
            return self.visit(node), []
        children = node.named_children
        if kind == "generic_name":
            listed = children[-1]
            arity = sum(child.type == "," for child in listed.children) + 1
            use = self.member(
                receiver, children[0], traits | min(arity, MAX_ARITY) << x.ARITY_SHIFT, form
            )
            return use, [self.type(argument) for argument in self.children(listed)]
        if kind == "alias_qualified_name" and self.text(children[0]) == "global":
            return self.named(children[-1], traits, self.namespace(""), x.MEMBER)
        qualifier = self.applied(*self.named(children[0], TYPE))
        return self.named(children[-1], traits, qualifier, x.MEMBER)

    def applied(self, generic: Expr, arguments: list[Expr]) -> Expr:
        return self.expression(x.APPLY, generic, *arguments) if arguments else generic

    def type(self, node: Node | None) -> Expr:
        if node is None:
            return 0
        kind = node.type
        if kind == "predefined_type":
            return self.constant(_KEYWORD_TYPES.get(self.text(node), "Object"))
        if kind == "implicit_type" or (kind == "identifier" and self.text(node) == "dynamic"):
            return 0
        if kind in _NAMES:
            use, arguments = self.named(node, TYPE)
            return self.instance(use, *arguments)
        if kind == "tuple_type":
            elements = self.children(node)
            types = [self.type(element.child_by_field_name("type")) for element in elements]
            return self.tuple_of(node, [e.child_by_field_name("name") for e in elements], types)
        inner = self.type(node.child_by_field_name("type"))
        if kind == "array_type":
            self.visit_field(node, "rank")
            return self.builtin("Array", inner)
        if kind == "nullable_type":
            return self.expression(x.NULLABLE, inner)
        if not inner:
            self.visit_children(node)
        return inner

    def tuple_of(self, node: Node, names: list[Node | None], items: list[Expr]) -> Expr:
        """A tuple with named elements is a subtype of the plain one."""
        plain = self.builtin("ValueTuple", *items)
        if not any(names) and not any(self._inferred_name(item) for item in items):
            return plain
        index = self.define(None, "object", node)
        self.definitions[index].bases = (plain,)
        body = self.enter("class", index)
        self.leave()
        for name, item in zip(names, items, strict=True):
            self.define_element(node, name, item, body)
        return self.expression(x.DEFINED, index)

    def define_element(self, node: Node, name: Node | None, value: Expr, body: int) -> None:
        """Of a tuple or an anonymous type. Unnamed, `a.B` is called B and stands for that B."""
        if name is not None:
            # As a field, it would be outlined and could be reported as dead.
            self.define(name, "parameter", space=VALUE, value=value, scope=body)
        elif inferred := self._inferred_name(value):
            at = node.start_byte
            self.define_at(inferred, "import", at, at, at, flags=ANONYMOUS, value=value, scope=body)

    def _inferred_name(self, item: Expr) -> str:
        if item <= 0 or self.uses[item + x.USE_TRAITS] & x.IMPLICIT:
            return ""
        word = _WORD.match(self.source, self.uses[item + x.USE_AT])
        return word[0].decode(errors="replace") if word else ""

    def on_predefined_type(self, node: Node) -> Expr:
        return self.expression(x.META, self.type(node))

    on_array_type = on_nullable_type = on_predefined_type

    def on_generic_name(self, node: Node) -> Expr:
        return self.applied(*self.named(node, TYPE | VALUE))

    on_qualified_name = on_alias_qualified_name = on_generic_name

    def use_again(self, type_: Expr, at: int, roles: int = 0) -> Expr:
        """An unspelled copy of the name that a type was written with, if it was."""
        while type_ < 0 and self.expressions[-type_] in (x.INSTANCE, x.NULLABLE):
            type_ = self.expressions[2 - type_]
        if type_ <= 0 or not self.uses[type_ + x.USE_TRAITS] & TYPE:
            return 0
        form, name, _, scope, receiver, _, traits = self.uses[type_ : type_ + x.USE_WIDTH]
        self.uses += (form, name, at, scope, receiver, 0, traits | roles | x.IMPLICIT)
        return len(self.uses) - x.USE_WIDTH
