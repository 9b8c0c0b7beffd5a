"""Lowers types and declarators. References and qualifiers are dropped; arrays are pointers."""

from typing import NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, CALLABLE, OPTIONAL, TYPE, VALUE, VARIADIC
from cqs_lsp.languages.c.names import ORDINARY, NameLowering

POINTER = "pointer"
_SYNONYMS = {
    "size_t": "unsigned long",
    "uint64_t": "unsigned long",
    "uintptr_t": "unsigned long",
    "ssize_t": "long",
    "int64_t": "long",
    "intptr_t": "long",
    "ptrdiff_t": "long",
    "uint32_t": "unsigned",
    "int32_t": "int",
    "uint16_t": "unsigned short",
    "int16_t": "short",
    "uint8_t": "unsigned char",
    "int8_t": "signed char",
}
_POINTING = frozenset(
    {"pointer_declarator", "abstract_pointer_declarator", "pointer_type_declarator"}
)
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_WRAPPERS = frozenset(
    {"reference_declarator", "abstract_reference_declarator", "variadic_declarator"}
    | {"parenthesized_declarator", "abstract_parenthesized_declarator", "attributed_declarator"}
)
_PARAMETER_FLAGS = {
    "parameter_declaration": 0,
    "optional_parameter_declaration": OPTIONAL,
    "variadic_parameter_declaration": VARIADIC,
}


class Declarator(NamedTuple):
    name: Node | None
    type: Expr  # of a function: its result
    function: Node | None = None  # what holds its parameters, if the name is a function's


class TypeLowering(NameLowering):
    """A visited type's value is an instance of it."""

    def type_of(self, node: Node | None, traits: int = TYPE) -> Expr:
        if node is not None and node.type in ("type_identifier", "qualified_identifier"):
            return self.instance(self.name(node, traits))
        return self.visit(node)

    def on_type_identifier(self, node: Node) -> Expr:
        return self.instance(self.use(node, ORDINARY))  # the grammar was guessing

    def on_template_type(self, node: Node) -> Expr:
        return self.instance(self.name(node, TYPE))

    def on_dependent_type(self, node: Node) -> Expr:
        return self.instance(self.name(node, TYPE))

    def on_primitive_type(self, node: Node) -> Expr:
        name = self.text(node)
        return 0 if name == "auto" else self.constant(_SYNONYMS.get(name, name))

    def on_sized_type_specifier(self, node: Node) -> Expr:
        inner = node.child_by_field_name("type")
        if inner is not None and inner.type == "type_identifier":
            return self.visit(inner)
        words = [word for word in self.text(node).split() if word not in ("int", "const")]
        return self.constant(" ".join(words))

    def on_macro_type_specifier(self, node: Node) -> Expr:
        name, inner = node.child_by_field_name("name"), self.visit_field(node, "type")
        if "typeof" in self.text(name):
            return self.expression(x.FIRST, inner, self.head_of(inner))
        return self.instance(self.call(self.use(name, CALLABLE | VALUE), inner))

    def on_decltype(self, node: Node) -> Expr:
        return self.last_value(node)

    def on_type_descriptor(self, node: Node) -> Expr:
        declarator = node.child_by_field_name("declarator")
        base = self.type_of(node.child_by_field_name("type"), TYPE if declarator else ORDINARY)
        return self.value_type(self.declarator(declarator, base))

    def pointer(self, pointee: Expr) -> Expr:
        return self.builtin(POINTER, pointee)

    def declarator(self, node: Node | None, type_: Expr) -> Declarator:
        """Reads a declarator from the outside in, as its type is built."""
        function = None
        while node is not None:
            kind = node.type
            if kind in _WRAPPERS:
                parts = (c for c in node.named_children if not c.type.startswith(("ms_", "attr")))
                node = next(parts, None)
                continue
            if kind in _POINTING or kind in _ARRAYS:
                # A pointer to a function is called like the function.
                type_ = self.signature(function, type_) if function else self.pointer(type_)
                function = None
                if kind in _ARRAYS:
                    self.visit_field(node, "size")
            elif kind in _FUNCTIONS:
                type_ = self.signature(function, type_) if function else type_
                function = node
            else:
                break
            node = node.child_by_field_name("declarator")
        return Declarator(None if node is None or node.is_missing else node, type_, function)

    def value_type(self, declarator: Declarator) -> Expr:
        _, type_, function = declarator
        return self.signature(function, type_) if function else type_

    def signature(self, function: Node, result: Expr) -> Expr:
        self.enter("block")
        parameters = self.parameters(function.child_by_field_name("parameters"))
        self.leave()
        return self.expression(x.SIGNATURE, result, *(self.definitions[p].type for p in parameters))

    def parameters(self, listed: Node | None) -> tuple[int, ...]:
        indexes = []
        for node in listed.children if listed else ():
            if (flags := _PARAMETER_FLAGS.get(node.type)) is not None:
                if self.text(node) != "void":
                    indexes.append(self.parameter(node, flags))
            elif node.type in ("...", "variadic_parameter"):
                indexes.append(self.define(None, "parameter", node, flags=ANONYMOUS | VARIADIC))
            elif node.type == "identifier":  # before prototypes
                indexes.append(self.define(node, "parameter", space=VALUE))
            elif node.is_named:
                self.visit(node)
        return tuple(indexes)

    def parameter(self, node: Node, flags: int) -> int:
        field = node.child_by_field_name
        written = field("declarator")
        base = self.type_of(field("type"), TYPE if written else ORDINARY)
        declarator = self.declarator(written, base)
        type_ = self.value_type(declarator)
        if flags & OPTIONAL:
            self.visit(field("default_value"))
        name = declarator.name
        if name is not None and name.child_count:  # a pointer to a member
            name = self.last_identifier(name)
        if not self.text(name).strip():  # the repairs name what has only a default
            name = None
        self.note_constness(name, node)
        value = type_ if flags & VARIADIC else 0
        return self.define(
            name, "parameter", node, space=VALUE, flags=flags, type=type_, value=value
        )

    def is_constant(self, declaration: Node) -> bool:
        parts = declaration.named_children
        return any(part.type == "type_qualifier" and self.text(part) == "const" for part in parts)

    def note_constness(self, name: Node | None, declaration: Node | None) -> None:
        if self.is_cpp and declaration is not None:
            self.constants[self.text(name)] = self.is_constant(declaration)

    def last_identifier(self, node: Node) -> Node | None:
        while node.named_child_count:
            if scope := node.child_by_field_name("scope"):
                self.name(scope, TYPE)
            node = node.named_children[-1]
        return node if node.type.endswith("identifier") else None

    def construct(self, type_: Expr, at: int) -> Expr:
        """A callee for the constructors of a type that the source names elsewhere."""
        if not (use := self.head_of(type_)):
            return 0
        row = len(self.uses)
        self.uses += self.uses[use : use + x.USE_WIDTH]
        self.uses[row + x.USE_AT], self.uses[row + x.USE_CALL] = at, 0
        self.uses[row + x.USE_TRAITS] = TYPE | x.IMPLICIT | x.CONSTRUCT
        self.uses[row + x.USE_SCOPE] = self.scope
        return row
