"""Lowers C#'s expressions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, TYPE, VALUE
from cqs_lsp.languages.csharp.types import TypeLowering

_ARITHMETIC = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"})
_NUMBER_SUFFIXES = {
    "l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64", "f": "Single", "m": "Decimal",
}  # fmt: skip


class ExpressionLowering(TypeLowering):
    literals = {
        "string_literal": "String", "verbatim_string_literal": "String", "null_literal": "",
        "raw_string_literal": "String", "character_literal": "Char", "boolean_literal": "Boolean",
    }  # fmt: skip
    ignored = (
        "comment", "documentation_comment", "modifier", "preproc_region", "preproc_endregion",
        "preproc_pragma", "extern_alias_directive",
    )  # fmt: skip
    transparent = (
        "parenthesized_expression", "checked_expression", "ref_expression", "expression_element",
    )  # fmt: skip
    contextual = frozenset(
        {"lambda_expression", "anonymous_method_expression", "implicit_object_creation_expression"}
        | {"collection_expression", "initializer_expression", "declaration_expression"}
        | {"conditional_expression", "switch_expression"}
    )

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._bound = 0  # what stands before the `?.` or `?[` being lowered

    def on_identifier(self, node: Node) -> Expr:
        return self.member(0, node, VALUE | TYPE, x.NAME)

    def on_this(self, node: Node) -> Expr:
        scope = self.enclosing("class")
        return self.expression(x.SELF, scope.owner) if scope else 0

    def on_base(self, node: Node) -> Expr:
        return self.expression(x.SUPER, self.on_this(node))

    def on_integer_literal(self, node: Node) -> Expr:
        text = self.text(node).lower()
        return self.constant(_NUMBER_SUFFIXES.get(text[len(text.rstrip("ul")) :], "Int32"))

    def on_real_literal(self, node: Node) -> Expr:
        return self.constant(_NUMBER_SUFFIXES.get(self.text(node)[-1:].lower(), "Double"))

    def on_interpolated_string_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("String")

    # Members and calls

    def on_member_access_expression(self, node: Node, traits: int = VALUE | TYPE) -> Expr:
        holder = node.child_by_field_name("expression")
        receiver = self.visit(holder)
        if receiver > 0 and holder is not None and holder.type == "identifier":
            self.add_role(receiver, x.QUALIFIER)
        name = node.child_by_field_name("name")
        return self.applied(*self.named(name, traits, receiver, x.MEMBER))

    def on_conditional_access_expression(self, node: Node) -> Expr:
        children = self.children(node)
        self._bound = self.non_null(self.visit(children[0]))
        return self.expression(x.NULLABLE, self.visit(children[-1])) if children[1:] else 0

    def non_null(self, value: Expr) -> Expr:
        return self.expression(x.NON_NULL, value)

    def on_member_binding_expression(self, node: Node, traits: int = VALUE) -> Expr:
        name = node.child_by_field_name("name")
        return self.applied(*self.named(name, traits, self._bound, x.MEMBER))

    def on_element_binding_expression(self, node: Node) -> Expr:
        return self._indexed(self._bound, node)

    def on_element_access_expression(self, node: Node) -> Expr:
        holder = self.visit_field(node, "expression")
        return self._indexed(holder, node.child_by_field_name("subscript") or node)

    def _indexed(self, holder: Expr, subscript: Node) -> Expr:
        keys = self.children(subscript)
        indexer = self.implicit_member(holder, "this[]", subscript.start_byte)
        item = self.call_with(indexer, keys)
        first = keys[0].named_child(0) if keys and keys[0].named_child_count else None
        return holder if first is not None and first.type == "range_expression" else item

    def on_invocation_expression(self, node: Node) -> Expr:
        function = node.named_children[0]
        arguments = node.child_by_field_name("arguments")
        match function.type:
            case "member_access_expression":
                callee = self.on_member_access_expression(function, CALLABLE)
            case "member_binding_expression":
                callee = self.on_member_binding_expression(function, CALLABLE)
            case "identifier" if self.text(function) == "nameof":
                self.visit(arguments)
                return self.constant("String")
            case _:
                callee = self.applied(*self.named(function, CALLABLE))
        return self.call_with(callee, self.children(arguments))

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        children = node.children
        if node.type not in ("argument", "attribute_argument") or not children:
            return self.visit(node)
        value = super().argument(children[-1], call, index)
        if self.source.startswith((b"out ", b"ref "), node.start_byte):
            self.add_role(value, x.WRITE)
        if len(children) > 1 and (name := node.child_by_field_name("name")):
            return self.named_argument(name, value, call)
        return value

    def own_expected(self, node: Node) -> tuple[Expr, Expr]:
        """What is expected of a node, and the same unless it depends on the node's own type."""
        expected = self.expected_of(node)
        is_argument = expected < 0 and self.expressions[-expected] == x.EXPECTED
        return expected, 0 if is_argument else expected

    # Creation

    def on_object_creation_expression(self, node: Node) -> Expr:
        made = self.type(node.child_by_field_name("type"))
        self.construct(made, self.children(node.child_by_field_name("arguments")))
        self.initialise(made, node.child_by_field_name("initializer"))
        return made

    def construct(self, type_: Expr, arguments: list[Node]) -> Expr:
        if type_ < 0 and self.expressions[-type_] == x.INSTANCE:
            self.add_role(self.expressions[2 - type_], x.CONSTRUCT)
        return self.call_with(self.expression(x.META, type_), arguments)

    def on_implicit_object_creation_expression(self, node: Node) -> Expr:
        expected, own = self.own_expected(node)
        for child in node.named_children:
            if child.type == "argument_list":
                use = self.use_again(expected, node.start_byte, x.CONSTRUCT)
                call = self.call_with(self.expression(x.META, expected), self.children(child))
                if use:
                    self.uses[use + x.USE_CALL] = call
            elif child.type == "initializer_expression":
                self.initialise(expected, child)
        return own

    def on_initializer_expression(self, node: Node) -> None:
        self.initialise(self.expected_of(node), node)

    def initialise(self, made: Expr, initializer: Node | None) -> None:
        """Lowers `{ Name = value, [key] = value, { key, value }, item }`."""
        element = 0
        for item in self.children(initializer):
            at = item.start_byte
            if item.type == "assignment_expression":
                left = item.named_children[0]
                self._bound = made
                target = self.member(made, left) if left.type == "identifier" else self.visit(left)
                self.add_role(target, x.WRITE)
                self.visit_expecting(item.child_by_field_name("right"), target)
            elif item.type == "initializer_expression":
                self._added(made, at, self.children(item))
            elif item.type in self.contextual or not element:
                element = self._added(made, at, [item])
            else:
                self.visit(item)

    def _added(self, collection: Expr, at: int, items: list[Node]) -> Expr:
        call = self.call(self.implicit_member(collection, "Add", at), *[0] * len(items))
        for index, item in enumerate(items):
            self.expressions[3 - call + index] = TypeLowering.argument(self, item, call, index)
        return call

    def on_with_expression(self, node: Node) -> Expr:
        original, *changes = self.children(node)
        value = self.visit(original)
        for change in changes:
            if len(parts := self.children(change)) == 2:
                self.add_role(target := self.member(value, parts[0]), x.WRITE)
                self.visit_expecting(parts[1], target)
        return value

    def on_array_creation_expression(self, node: Node) -> Expr:
        array = self.type(node.child_by_field_name("type"))
        for child in node.named_children[1:]:
            self.visit_expecting(child, array)
        return array

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> Expr:
        items = [self.visit(item) for part in node.named_children for item in self.children(part)]
        return self.builtin("Array", self.expression(x.FIRST, *items[:2]))

    def on_collection_expression(self, node: Node) -> Expr:
        expected, own = self.own_expected(node)
        element = self.element(expected, node.start_byte)
        for item in self.children(node):
            while item.type in ("collection_element", "expression_element") and item.child_count:
                item = item.children[0]
            self.visit_expecting(item, element)
        return own

    def element(self, iterated: Expr, at: int, is_async: bool = False) -> Expr:
        method = "GetAsyncEnumerator" if is_async else "GetEnumerator"
        return self.implicit_member(self.implicit_call(iterated, method, at), "Current", at)

    def on_anonymous_object_creation_expression(self, node: Node) -> Expr:
        index, outer = self.define(None, "object", node), self.scope
        body = self.enter("class", index)
        self.scope, name = outer, None
        for child in self.children(node):
            if (after := child.next_sibling) is not None and after.type == "=":
                name = child
                continue
            value = self.visit(child)
            self.define_element(child, name, value, body)
            name = None
        return self.expression(x.DEFINED, index)

    def on_tuple_expression(self, node: Node) -> Expr:
        arguments = [argument for argument in self.children(node) if argument.child_count]
        items = [self.visit(argument.children[-1]) for argument in arguments]
        return self.tuple_of(node, [a.child_by_field_name("name") for a in arguments], items)

    # Operators

    def on_binary_expression(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        symbol = operator.type if operator else ""
        left, operand = self.visit_field(node, "left"), node.child_by_field_name("right")
        if symbol == "??":
            right = self.visit_expecting(operand, left)
            return self.expression(x.FIRST, self.non_null(left), right)
        right = self.visit(operand)
        if operator is None or symbol not in _ARITHMETIC:
            return self.constant("Boolean")
        if right == self.constant("String") or (operand and operand.type == "real_literal"):
            return right
        return self.implicit_call(left, f"operator {symbol}", operator.start_byte, left, right)

    def on_prefix_unary_expression(self, node: Node) -> Expr:
        value = self.last_value(node)
        operator = node.children[0 if node.type.startswith("prefix") else -1].type
        if operator in ("++", "--"):
            self.add_role(value, x.WRITE)
        return value

    on_postfix_unary_expression = on_prefix_unary_expression

    def on_conditional_expression(self, node: Node) -> Expr:
        expected = self.expected_of(node)
        self.visit_field(node, "condition")
        chosen = self.visit_expecting(node.child_by_field_name("consequence"), expected)
        other = self.visit_expecting(node.child_by_field_name("alternative"), expected or chosen)
        return self.expression(x.FIRST, chosen, other)

    def on_cast_expression(self, node: Node) -> Expr:
        type_ = self.type(node.child_by_field_name("type"))
        self.visit_expecting(node.child_by_field_name("value"), type_)
        return type_

    def on_as_expression(self, node: Node) -> Expr:
        self.visit_field(node, "left")
        return self.type(node.child_by_field_name("right"))

    def on_is_expression(self, node: Node) -> Expr:
        self.visit_field(node, "left")
        tested = node.child_by_field_name("right")
        if tested is not None and tested.type == "qualified_name":  # perhaps a constant
            self.visit(tested)
        else:
            self.type(tested)
        return self.constant("Boolean")

    def on_default_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type"))

    def on_typeof_expression(self, node: Node) -> Expr:
        self.on_default_expression(node)
        return self.constant("Type" if node.type == "typeof_expression" else "Int32")

    on_sizeof_expression = on_typeof_expression

    def on_throw_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("")

    def on_await_expression(self, node: Node) -> Expr:
        return self.awaited(self.last_value(node), node.start_byte)

    def awaited(self, task: Expr, at: int) -> Expr:
        return self.implicit_call(self.implicit_call(task, "GetAwaiter", at), "GetResult", at)
