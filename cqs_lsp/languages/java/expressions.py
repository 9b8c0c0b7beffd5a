"""Lowers Java's expressions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, TYPE, VALUE
from cqs_lsp.languages.java.types import TypeLowering

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class ExpressionLowering(TypeLowering):
    literals = {
        "true": "boolean", "false": "boolean", "null_literal": "", "character_literal": "char",
        "string_literal": "String",
    }  # fmt: skip
    ignored = ("line_comment", "block_comment")
    transparent = ("annotated_type", "wildcard")
    contextual = frozenset(
        {"lambda_expression", "ternary_expression", "parenthesized_expression", "method_reference"}
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.owner = -1  # the innermost type
        self.this = 0

    def on_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode()
        return self.use_at(x.NAME, name, at, 0, VALUE) if name else 0

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return self.constant("long" if self.source[node.end_byte - 1] in b"lL" else "int")

    on_hex_integer_literal = on_octal_integer_literal = on_decimal_integer_literal
    on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return self.constant("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    on_hex_floating_point_literal = on_decimal_floating_point_literal

    def on_class_literal(self, node: Node) -> Expr:
        return self.builtin("Class", self.visit(self.first_child(node)))

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_super(self, node: Node) -> Expr:
        return self.expression(x.SUPER, self.this)

    def on_parenthesized_expression(self, node: Node) -> Expr:
        expected, value = self.expected_of(node), 0
        for child in node.named_children:
            value = self.visit_expecting(child, expected) or value
        return value

    # Members and calls

    def receiver(self, node: Node) -> Expr:
        """What stands before a dot may be a type as well as a value."""
        match node.type:
            case "identifier":
                at = node.start_byte
                name = self.source[at : node.end_byte].decode()
                if name.endswith("Kt"):  # the class that holds a Kotlin file's functions
                    return self.namespace(
                        self.imported_from.get(name, self.scopes[0].namespace or "")
                    )
                return self.use_at(x.NAME, name, at, 0, VALUE | TYPE)
            case "field_access":
                return self.on_field_access(node, VALUE | TYPE)
        return self.visit(node)

    def _holder(self, node: Node, holder: Node, name: Node) -> Expr:
        """The receiver of `holder.name`, or of `Holder.super.name`."""
        value = self.receiver(holder)
        if name.start_byte - holder.end_byte > 6 and any(
            child.type == "super" for child in node.named_children[1:]
        ):
            is_own = any(d.name == self.text(holder) and d.end > node.start_byte > d.start
                         for d in self.definitions)  # fmt: skip
            value = self.instance(value)
            return self.expression(x.SUPER, value) if is_own else value
        return value

    def on_field_access(self, node: Node, space: int = VALUE) -> Expr:
        holder, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        if holder is None or name is None:
            return 0
        if name.type == "this":
            return self.instance(self.receiver(holder))
        package = self.package_before(holder, name) if space & TYPE else 0
        return self.member(package or self._holder(node, holder, name), name, space)

    def on_method_invocation(self, node: Node) -> Expr:
        field = node.child_by_field_name
        holder, name = field("object"), field("name")
        if holder is None or name is None:
            callee = self.use(name, CALLABLE)
        else:
            callee = self.member(self._holder(node, holder, name), name, CALLABLE)
            if self.source[name.start_byte - 1] != ord(".") and (given := field("type_arguments")):
                callee = self.expression(x.APPLY, callee, *self.type_arguments(given))
        return self.call_with(callee, self.children(field("arguments")))

    def on_method_reference(self, node: Node) -> Expr:
        holder, name = node.children[0], node.children[-1]
        self.expected_of(node)
        value = self.receiver(holder)
        for child in node.named_children[1:]:
            if child.type == "type_arguments":
                self.visit(child)
        if name.type == "identifier":
            return self.member(value, name, CALLABLE)
        self.call(self.construct_again(value, name.start_byte), self.expression(x.SPREAD, 0))
        return self.expression(x.SIGNATURE, self.instance(value) if value > 0 else value)

    def on_array_creation_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "type")
        for dimensions in node.children_by_field_name("dimensions"):
            self.visit_children(dimensions)
            is_sized = dimensions.type == "dimensions_expr"
            value = self.builtin("Array", value) if is_sized else self.array_of(value, dimensions)
        self.visit_field(node, "value")
        return value

    def on_array_access(self, node: Node) -> Expr:
        array = self.visit_field(node, "array")
        self.visit_field(node, "index")
        return self.implicit_member(array, "$element", node.end_byte)

    # Operators

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.visit_field(node, "left")
        self.add_role(target, x.WRITE)
        self.visit_expecting(node.child_by_field_name("right"), target)
        return target

    def on_update_expression(self, node: Node) -> Expr:
        target = self.last_value(node)
        self.add_role(target, x.WRITE)
        return target

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "operand")
        return self.constant("boolean") if self.source[node.start_byte] == ord("!") else value

    def on_binary_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        left, right = self.visit(field("left")), self.visit(field("right"))
        operator = field("operator")
        if operator is None or operator.type in _COMPARISONS:
            return self.constant("boolean")
        if self.constant("String") in (left, right):
            return self.constant("String")
        return self.expression(x.FIRST, left, right)

    def on_ternary_expression(self, node: Node) -> Expr:
        field, expected = node.child_by_field_name, self.expected_of(node)
        self.visit(field("condition"))
        first = self.visit_expecting(field("consequence"), expected)
        second = self.visit_expecting(field("alternative"), expected)
        return self.expression(x.COMMON, first, second)

    def on_cast_expression(self, node: Node) -> Expr:
        types = [self.visit(type_) for type_ in node.children_by_field_name("type")] or [0]
        self.visit_expecting(node.child_by_field_name("value"), types[0])
        return types[0]
