"""Lowers Go's expressions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.go.types import NAMES, TypeLowering

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})


class ExpressionLowering(TypeLowering):
    literals = {
        "int_literal": "int", "iota": "int", "float_literal": "float64", "rune_literal": "rune",
        "interpreted_string_literal": "string", "raw_string_literal": "string",
        "imaginary_literal": "complex128", "true": "bool", "false": "bool", "nil": "",
    }  # fmt: skip
    transparent = ("parenthesized_expression", "parenthesized_type", "pointer_type", "negated_type")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.switched: dict[str, tuple[int, Expr]] = {}  # a type switch's name -> its scope, type

    def on_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode()
        if name in ("_", ""):
            return 0
        use = self.use_at(x.NAME, name, at, 0, NAMES)
        if name in self.switched:
            home, narrowed = self.switched[name]
            scope = self.scope
            while scope > home and (scope, name) not in self.declared:
                scope = self.scopes[scope].parent
            return narrowed if scope == home else use
        return use

    def on_selector_expression(self, node: Node) -> Expr:
        children = node.named_children
        operand = self.visit(children[0])
        if children[0].type == "identifier" and self.text(children[-1])[:1].isupper():
            self.qualifiers.add(self.text(children[0]))
        return self.member(operand, children[-1], NAMES)

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.visit_field(node, "operand")
        is_receive = self.source.startswith(b"<-", node.start_byte)
        return self.element(operand, node.start_byte) if is_receive else operand

    def on_binary_expression(self, node: Node) -> Expr:
        first, *others = [self.visit(child) for child in self.children(node)]
        operator = node.children[1].type
        if operator in _COMPARISONS:
            return self.constant("bool")
        # An untyped constant takes the type of the other side.
        is_untyped = node.children[0].type in self.literals and operator not in ("<<", ">>")
        return others[-1] if is_untyped and others else first

    def on_index_expression(self, node: Node) -> Expr:
        operand, *_ = [self.visit(child) for child in self.children(node)]
        return self.element(operand, node.children[0].end_byte)

    def on_slice_expression(self, node: Node) -> Expr:
        operand, *_ = [self.visit(child) for child in self.children(node)]
        return operand

    def on_type_assertion_expression(self, node: Node) -> Expr:
        return self.last_value(node)

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        generic, *arguments = self.children(node)
        return self.expression(x.APPLY, self.named(generic), *map(self.visit, arguments))

    def element(self, container: Expr, at: int) -> Expr:
        return self.implicit_member(container, "_second", at)

    # Calls

    def on_call_expression(self, node: Node) -> Expr:
        function = node.children[0]
        arguments = self.children(node.child_by_field_name("arguments"))
        if function.type == "index_expression":
            generic, index = self.visit_field(function, "operand"), function.named_children[-1]
            return self._bracketed(generic, [self.instance(self.visit(index))], node, arguments)
        callee = self.visit(function)
        if node.child_count > 2 and (types := self.type_arguments(node)):
            return self._bracketed(callee, types, node, arguments)
        values = [self.visit(argument) for argument in arguments]
        call = self.call(callee, *values)
        if values and function.type == "identifier" and self.text(function) in ("make", "new"):
            is_plain_name = arguments[0].type in ("identifier", "selector_expression")
            named = self.instance(values[0]) if is_plain_name else 0
            return self.expression(x.FIRST, named, values[0])
        return call

    def on_variadic_argument(self, node: Node) -> Expr:
        return self.expression(x.SPREAD, self.last_value(node))

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written, *operands = self.children(node)
        if written.type == "generic_type":
            generic = self.named(written.child_by_field_name("type"))
            return self._bracketed(generic, self.type_arguments(written), node, operands)
        for operand in operands:
            self.visit(operand)
        return self.visit(written)

    def _bracketed(self, head: Expr, types: list[Expr], node: Node, arguments: list[Node]) -> Expr:
        """`a[b](c)` calls a generic function or an element; only the type of `a` says which."""
        values = [self.visit(argument) for argument in arguments]
        generic = self.call(self.expression(x.APPLY, head, *types), *values)
        indexed = self.expression(x.RESULT, self.element(head, node.start_byte))
        return self.expression(x.FIRST, generic, indexed)

    # Composite literals

    def on_composite_literal(self, node: Node) -> Expr:
        written, body = node.children[0], node.children[-1]
        type_ = self.visit(written)
        self._elements(body, type_, written.type)
        return type_

    def _elements(self, body: Node, type_: Expr, spelling: str = "") -> None:
        """`spelling` is the node type of the literal's type, where that is written out."""
        for element in body.named_children:
            if element.type != "keyed_element":
                self._element(element, type_, "_second")
                continue
            key, value = element.named_children[0], element.named_children[-1]
            name = key.children[0] if key.child_count else key
            if name.type != "identifier" or self._is_index(name, spelling):
                self._element(key, type_, "_first")
            else:
                self.member(type_, name, NAMES | x.WRITE | x.KEY)
            self._element(value, type_, "_second")

    def _is_index(self, name: Node, spelling: str) -> bool:
        if spelling == "qualified_type":  # another package's fields are all exported
            return not self.text(name)[:1].isupper()
        return spelling in ("map_type", "slice_type", "array_type", "implicit_length_array_type")

    def _element(self, element: Node, container: Expr, part: str) -> None:
        for value in element.named_children:
            if value.type == "literal_value":
                self._elements(value, self.implicit_member(container, part, value.start_byte))
            else:
                self.visit(value)
