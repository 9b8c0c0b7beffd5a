"""Lowers Rust's expressions: paths, calls, literals and closures."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, TYPE, VALUE
from cqs_lsp.languages.rust.patterns import PatternLowering
from cqs_lsp.languages.rust.types import AFTER_PATH, ASSOCIATED, FIELD

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
# Methods without arguments that give the type in their turbofish, in this wrapper.
_TURBOFISHED = {
    "collect": "", "sum": "", "product": "", "parse": "Result", "downcast": "Result",
    "downcast_ref": "Option", "downcast_mut": "Option",
}  # fmt: skip


class ExpressionLowering(PatternLowering):
    literals = {
        "integer_literal": "integer", "float_literal": "f64", "negative_literal": "integer",
        "string_literal": "str", "raw_string_literal": "str", "char_literal": "char",
        "boolean_literal": "bool", "unit_expression": "()", "unit_type": "()", "never_type": "",
    }  # fmt: skip
    ignored = (
        "line_comment", "block_comment", "lifetime", "visibility_modifier", "attribute_item",
        "use_bounds", "type_parameters",
    )  # fmt: skip
    transparent = (
        "parenthesized_expression", "reference_expression", "type_cast_expression",
        "unsafe_block", "const_block", "else_clause", "reference_type", "pointer_type",
        "dynamic_type", "abstract_type", "bracketed_type", "higher_ranked_trait_bound",
    )  # fmt: skip
    contextual = frozenset({"closure_expression", "reference_expression"})

    def on_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode(errors="replace")
        traits = TYPE if name == "Self" else VALUE
        return self.use_at(x.NAME, name, at, 0, traits) if name not in ("", "_") else 0

    on_self = on_identifier

    def on_scoped_identifier(self, node: Node) -> Expr:
        return self.path(node, AFTER_PATH)

    def on_field_expression(self, node: Node) -> Expr:
        holder, name = self.visit(node.children[0]), node.child_by_field_name("field")
        field = self.member(holder, name, FIELD)
        if (position := self.text(name)).isascii() and position.isdigit() and len(position) < 4:
            return self.expression(x.ITEM, holder, int(position), field)
        return field

    def on_reference_expression(self, node: Node) -> Expr:
        return self.visit_expecting(node.child_by_field_name("value"), self.expected_of(node))

    def on_unary_expression(self, node: Node) -> Expr:
        """One `*` most often removes a reference; a second is sure to pass a smart pointer."""
        operand = self.last_value(node)
        is_double = self.source.startswith(b"**", node.start_byte)
        return self.expression(x.POINTEE, operand) if is_double else operand

    def on_binary_expression(self, node: Node) -> Expr:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        if node.children[1].type in _COMPARISONS:
            return self.constant("bool")
        return right if node.children[0].type in self.literals else left

    def on_range_expression(self, node: Node) -> Expr:
        return self.builtin("Range", self.last_value(node))

    def on_try_expression(self, node: Node) -> Expr:
        return self.associated(self.last_value(node), "_Value", node.end_byte - 1)

    def on_await_expression(self, node: Node) -> Expr:
        return self.associated(self.last_value(node), "Output", node.end_byte - 1)

    def on_async_block(self, node: Node) -> Expr:
        return self.builtin("Future", self.last_value(node))

    def on_index_expression(self, node: Node) -> Expr:
        container, *indexes = self.children(node)
        holder, values = self.visit(container), [self.visit(index) for index in indexes]
        element = self.implicit_call(holder, "index", container.end_byte, *values)
        return holder if indexes and indexes[0].type == "range_expression" else element

    def on_tuple_expression(self, node: Node) -> Expr:
        return self.expression(x.TUPLE, *map(self.visit, self.children(node)))

    def on_array_expression(self, node: Node) -> Expr:
        return self.builtin("_Slice", *[self.visit(item) for item in self.children(node)][:1])

    def on_struct_expression(self, node: Node) -> Expr:
        made = self.instance(self.path(node.child_by_field_name("name")))
        for field in self.children(node.child_by_field_name("body")):
            if field.type == "field_initializer":
                key = self.member(made, field.child_by_field_name("field"), FIELD | x.WRITE)
                self.visit_expecting(field.child_by_field_name("value"), key)
            elif field.type == "shorthand_field_initializer":
                name = field.children[-1]
                self.use(name, VALUE | x.SHORTHAND)
                self.member(made, name, FIELD | x.WRITE | x.SHORTHAND)
            else:
                self.visit(field)
        return self.expression(x.WHOLE, made)

    # Calls

    def on_call_expression(self, node: Node) -> Expr:
        function = node.children[0]
        listed = self.children(node.child_by_field_name("arguments"))
        arguments = [argument for argument in listed if argument.type != "attribute_item"]
        if function.type != "generic_function":
            return self.call_with(self.callee(function), arguments)
        inner = function.children[0]
        callee, name = self.callee(inner), self.text(inner.child_by_field_name("field"))
        written = self.children(function.child_by_field_name("type_arguments"))
        if name in _TURBOFISHED and len(written) == 1 and not arguments and callee > 0:
            self.call(callee)
            item = self.element(self.uses[callee + x.USE_RECEIVER], function.end_byte)
            type_, wrapper = self.collected(written[0], item), _TURBOFISHED[name]
            return self.builtin(wrapper, type_) if wrapper else type_
        return self.call_with(self._applied(callee, function), arguments)

    def callee(self, node: Node) -> Expr:
        if node.type != "field_expression":
            return self.visit(node)
        name = node.child_by_field_name("field")
        if name is not None and name.type == "integer_literal":
            return self.visit(node)
        return self.member(self.visit(node.children[0]), name, ASSOCIATED)

    def on_generic_function(self, node: Node) -> Expr:
        return self._applied(self.callee(node.children[0]), node)

    def _applied(self, generic: Expr, node: Node) -> Expr:
        return self.expression(x.APPLY, generic, *self.type_arguments(node))

    def collected(self, written: Node, item: Expr) -> Expr:
        """A collection's type, with each `_` in it filled from the items that are collected."""
        if written.type != "generic_type":
            return self.visit(written)
        head, at = written.children[0], written.start_byte
        arguments = self.children(written.child_by_field_name("type_arguments"))
        if self.text(head).endswith(("Result", "Option")):
            parts = [self.associated(item, "_Value", at)]
        else:
            is_map = self.text(head).endswith("Map")
            parts = [self.item(item, 0), self.item(item, 1)] if is_map else [item]
        types = []
        for position, argument in enumerate(arguments):
            part = parts[position] if position < len(parts) else 0
            if argument.type == "generic_type":
                types.append(self.collected(argument, part))
            elif argument.type != "lifetime":
                types.append(part if self.text(argument) == "_" else self.visit(argument))
        return self.instance(self.path(head), *types)

    # Closures and parameters

    def on_closure_expression(self, node: Node) -> Expr:
        expected, index = self.expected_of(node), self.define(None, "lambda", node)
        closure, listed = self.definitions[index], node.child_by_field_name("parameters")
        self.enter("function", index)
        written = [p for p in (listed.children if listed else ()) if p.is_named or p.type == "_"]
        for position, parameter in enumerate(p for p in written if not p.is_extra):
            given = self.expression(x.PARAMETER, expected, position) if expected else 0
            closure.parameters += (self.parameter(parameter, given),)
        closure.type = self.visit_field(node, "return_type")
        closure.value = self.visit_field(node, "body")
        self.leave()
        return self.expression(x.DEFINED, index)

    def parameter(self, node: Node, given: Expr = 0) -> int:
        is_typed = node.type == "parameter"
        pattern = node.child_by_field_name("pattern") if is_typed else node
        type_ = self.visit_field(node, "type") if is_typed else 0
        is_name = pattern is not None and pattern.type in ("identifier", "self")
        index = self.define(
            pattern if is_name else None, "parameter", node, space=VALUE, type=type_, value=given
        )
        if self.definitions[index].flags & ANONYMOUS:
            self.pattern(pattern, type_ or given, node.end_byte)
        return index
