"""Lowers expressions."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import TYPE, VALUE
from cqs_lsp.languages.c.names import CALLED, ORDINARY
from cqs_lsp.languages.c.types import TypeLowering

_CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_NAMES = frozenset({"identifier", "qualified_identifier", "template_function"})
_LOGICAL = frozenset({"&&", "||", "and", "or"})
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_OFFSETOF = frozenset({"offsetof", "__builtin_offsetof"})


class ExpressionLowering(TypeLowering):
    literals = {"char_literal": "char", "true": "bool", "false": "bool", "null": "", "nullptr": ""}
    ignored = ("comment", "type_qualifier", "storage_class_specifier", "access_specifier")
    transparent = ("parenthesized_expression", "comma_expression", "extension_expression")
    contextual = frozenset({"initializer_list"})

    def on_number_literal(self, node: Node) -> Expr:
        digits = self.source[node.start_byte : node.end_byte].lower()
        if b"." in digits:
            return self.constant("float" if digits.endswith(b"f") else "double")
        return self.constant("long" if b"l" in digits else "unsigned" if b"u" in digits else "int")

    def on_string_literal(self, node: Node) -> Expr:
        return self.pointer(self.constant("char")) if self.is_cpp else 0

    on_raw_string_literal = on_string_literal

    def on_concatenated_string(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.on_string_literal(node)

    def on_this(self, node: Node) -> Expr:
        return self.pointer(self.this)

    def on_sizeof_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("unsigned long")

    def on_offsetof_expression(self, node: Node) -> None:
        self.member(self.visit_field(node, "type"), node.child_by_field_name("member"), VALUE)

    def on_cast_expression(self, node: Node) -> Expr:
        type_ = self.visit_field(node, "type")
        self.visit_field(node, "value")
        return type_

    def on_field_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        holder, operator, name = self.visit(field("argument")), field("operator"), field("field")
        if operator is not None and operator.type == "->":
            holder = self.arrow(holder)
        elif operator is not None and operator.type == ".*":
            return self.visit(name)
        if name is not None and name.type == "qualified_identifier":
            return self.name(name, ORDINARY)
        return self.name(name, VALUE, holder)

    def on_pointer_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "argument")
        if self.source[node.start_byte] == ord("&"):
            return self.pointer(value)
        return value and self.expression(x.DEREFERENCE, value, self.intern("operator*"), 0)

    def on_subscript_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children]
        if not values or not values[0]:
            return 0
        return self.expression(x.DEREFERENCE, values[0], self.intern("operator[]"), 0)

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "argument")
        return self.constant("bool") if self.source[node.start_byte] == ord("!") else value

    on_update_expression = on_co_await_expression = on_unary_expression

    def on_binary_expression(self, node: Node) -> Expr:
        if node.child_count != 3:
            return self.last_value(node)
        left, operator, right = node.children
        value, other, sign = self.visit(left), self.visit(right), operator.type
        if sign in _LOGICAL or sign in _COMPARISONS:
            return self.constant("bool")
        return value or other

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.visit_field(node, "left")
        self.add_role(target, x.WRITE)
        self.visit_expecting(node.child_by_field_name("right"), target)
        return target

    def on_conditional_expression(self, node: Node) -> Expr:
        self.visit_field(node, "condition")
        first, second = self.visit_field(node, "consequence"), self.visit_field(node, "alternative")
        return self.expression(x.FIRST, first, second)

    def on_parameter_pack_expansion(self, node: Node) -> Expr:
        return self.expression(x.SPREAD, self.visit_field(node, "pattern"))

    # Calls

    def on_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        arguments = self.children(node.child_by_field_name("arguments"))
        if function is None:
            return 0
        if function.type == "template_function":
            if self.text(function.child_by_field_name("name")) in _CASTS:
                types = self.type_arguments(function)
                self.call_with(0, arguments)
                return types[0] if types else 0
        elif function.type == "primitive_type":
            self.call_with(0, arguments)
            return self.visit(function)
        elif len(arguments) == 2 and self.text(function) in _OFFSETOF:
            return self._offset(*arguments)
        callee = self.name(function, CALLED) if function.type in _NAMES else self.visit(function)
        if self.is_cpp and self._is_on_constant(function):
            self.add_role(callee, x.ON_CONSTANT)
        return self.call_with(callee, arguments)

    def _is_on_constant(self, member: Node) -> bool:
        """As far as the function's own declarations tell."""
        node, is_through_pointer = member, False
        while node.type == "field_expression" and (holder := self.first_child(node)):
            if is_through_pointer:
                return False  # a constant's pointers lead to what is not constant
            is_through_pointer, node = b"->" in self.source[holder.end_byte : node.end_byte], holder
        if node.type not in ("identifier", "this"):
            return False
        is_own_member = not is_through_pointer and self.constants.get("this", False)
        return self.constants.get(self.text(node), is_own_member)

    def _offset(self, type_: Node, path: Node) -> Expr:
        holder, at = self.instance(self.name(type_, TYPE)), path.start_byte
        for name in self.text(path).partition("[")[0].split("."):
            if name.isidentifier() and name not in self.macro_parameters:
                holder = self.use_at(x.MEMBER, name, at, holder, VALUE)
            at += len(name.encode()) + 1
        return self.constant("unsigned long")

    def on_new_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        self.visit(field("placement"))
        self.visit(field("declarator"))
        type_ = self.type_of(field("type"))
        self.initialise(type_, field("arguments"), node.start_byte)
        return self.pointer(type_)

    def on_compound_literal_expression(self, node: Node) -> Expr:
        type_ = self.type_of(node.child_by_field_name("type"))
        self.initialise(type_, node.child_by_field_name("value"), node.start_byte)
        return type_

    def initialise(self, type_: Expr, given: Node | None, at: int) -> None:
        """Lowers the arguments or the braces that make a value of a type."""
        items = self.children(given)
        if self.is_cpp and not any(item.type == "initializer_pair" for item in items):
            if constructor := self.construct(type_, at):
                self.call_with(constructor, items)
                return
        self._initialisers(type_, items)

    def on_initializer_list(self, node: Node) -> Expr:
        expected = self.expected_of(node)
        self._initialisers(expected, self.children(node))
        return 0

    def _initialisers(self, type_: Expr, items: Sequence[Node]) -> None:
        element = 0
        for item in items:
            if item.type == "initializer_pair":
                self._designated(type_, item)
            elif item.type == "initializer_list":
                element = element or self._element(type_)
                self.visit_expecting(item, element)
            else:
                self.visit(item)

    def _designated(self, type_: Expr, pair: Node) -> None:
        for designator in pair.children_by_field_name("designator"):
            if designator.type in ("field_designator", "field_identifier"):
                type_ = self.name(self.first_child(designator) or designator, VALUE, type_)
                self.add_role(type_, x.WRITE)
            elif designator.is_named:
                self.visit(designator)
                type_ = self._element(type_)
        self.visit_expecting(pair.child_by_field_name("value"), type_)

    def _element(self, array: Expr) -> Expr:
        return array and self.expression(x.DEREFERENCE, array, self.intern("operator[]"), 0)
