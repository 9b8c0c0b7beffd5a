"""Lowers Python's expressions, and the targets that they are assigned to."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, ASSIGNED, HIDDEN, Definition
from cqs_lsp.languages.python.annotations import AnnotationLowering

_OPERATOR_METHODS = {
    "+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__",
    "%": "__mod__", "**": "__pow__", "@": "__matmul__", "&": "__and__", "|": "__or__",
    "^": "__xor__", "<<": "__lshift__", ">>": "__rshift__",
}  # fmt: skip
_SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
_TYPED_ELEMENTS = 4  # of a display; the rest add cost and rarely another type


class Frame:
    """What is known of the function, class or module body being lowered."""

    __slots__ = ("owner", "receiver", "redirected", "returns", "scope", "yields")

    def __init__(self, scope: int) -> None:
        self.scope = scope
        self.receiver = ""  # the name of `self` or `cls`
        self.owner = -1  # the class of the receiver
        self.redirected: dict[str, int] = {}  # `global` and `nonlocal` names -> their scope
        self.returns: list[Expr] = []
        self.yields: list[Expr] = []


class ExpressionLowering(AnnotationLowering):
    literals = {
        "integer": "int", "float": "float", "true": "bool", "false": "bool", "none": "",
    }  # fmt: skip
    ignored = ("comment", "pass_statement", "ellipsis", "line_continuation")
    contextual = frozenset({"lambda"})

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.frame = Frame(0)
        self.block_end = 0

    def on_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode()
        use = self.use_at(x.NAME, name, at)
        return self.narrowed.get(name, use)

    def on_attribute(self, node: Node) -> Expr:
        children = node.named_children
        use = self.member(self.visit(children[0]), children[-1])
        return self.narrowed.get(self.text(node), use) if self.narrowed else use

    def on_string(self, node: Node) -> Expr:
        if node.named_child_count > 2 and b"{" in self.source[node.start_byte : node.end_byte]:
            for child in node.named_children:
                if child.type == "interpolation":
                    self.visit_children(child)
        return self.constant("str")

    def on_concatenated_string(self, node: Node) -> Expr:
        return self.last_value(node)

    def on_call(self, node: Node) -> Expr:
        function, arguments = node.named_children[0], node.named_children[-1]
        callee = self.visit(function)
        nodes = self.children(arguments) if arguments.type == "argument_list" else [arguments]
        match (
            self.source[max(function.start_byte, function.end_byte - 8) : function.end_byte],
            nodes,
        ):
            case b"super", _ if self.frame.owner >= 0:
                self.visit_children(arguments)
                return self.expression(x.SUPER, self.expression(x.SELF, self.frame.owner))
            case b"cast" | b"t.cast" | b"ing.cast", [type_, value]:
                self.visit(value)
                return self.annotation(type_)
            case b"type", [value]:
                return self.expression(x.META, self.visit(value))
        return self.call_with(callee, nodes)

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        match node.type:
            case "keyword_argument":
                name, value = node.named_children[0], node.named_children[-1]
                return self.named_argument(name, super().argument(value, call, index), call)
            case "list_splat" | "dictionary_splat":
                return self.expression(x.SPREAD, self.last_value(node))
        return super().argument(node, call, index)

    def on_keyword_argument(self, node: Node) -> Expr:
        return self.visit_field(node, "value")

    def on_subscript(self, node: Node) -> Expr:
        container, *indexes = self.children(node)
        value, at = self.visit(container), container.end_byte
        keys = [self.visit(index) for index in indexes]
        if indexes and indexes[0].type == "slice":
            return value
        item = self.implicit_call(value, "__getitem__", at, *keys[:1])
        if indexes and (key := self.text(indexes[0])).isdecimal() and len(key) < 4:
            return self.expression(x.ITEM, value, int(key), item)
        return item

    def on_await(self, node: Node) -> Expr:
        return self.awaited(self.last_value(node), node.start_byte)

    def awaited(self, value: Expr, at: int) -> Expr:
        return self.expression(x.FIRST, self.implicit_call(value, "__await__", at), value)

    def on_binary_operator(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        if operator is None or operator.type not in _OPERATOR_METHODS:
            return 0
        return self.implicit_call(
            left, _OPERATOR_METHODS[operator.type], operator.start_byte, right
        )

    def on_comparison_operator(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("bool")

    on_not_operator = on_comparison_operator

    def on_boolean_operator(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        is_and = self.text(node.child_by_field_name("operator")) == "and"
        first = self.visit(left)
        second = self.visit_narrowed(right, self.narrowing(left, is_and))
        return second if is_and else self.union([first, second])

    def on_conditional_expression(self, node: Node) -> Expr:
        if len(children := self.children(node)) != 3:
            return self.last_value(node)
        chosen, condition, otherwise = children
        self.visit(condition)
        first = self.visit_narrowed(chosen, self.narrowing(condition, True))
        return self.union([first, self.visit_narrowed(otherwise, self.narrowing(condition, False))])

    def narrowing(self, condition: Node | None, holds: bool) -> dict[str, Expr]:
        """What is known of names and attributes where a condition holds, or where it does not."""
        if condition is None or "isinstance" not in self.text(condition):
            return {}
        children = self.children(condition)
        match condition.type:
            case "not_operator" | "parenthesized_expression" if children:
                return self.narrowing(children[0], holds != (condition.type == "not_operator"))
            case "boolean_operator":
                if (self.text(condition.child_by_field_name("operator")) == "and") == holds:
                    return self.narrowing(children[0], holds) | self.narrowing(children[-1], holds)
            case "call" if holds and self.text(children[0]) == "isinstance":
                if len(arguments := self.children(children[-1])) == 2:
                    return {self.text(arguments[0]): self._classes_again(arguments[1])}
        return {}

    def _classes_again(self, node: Node) -> Expr:
        """The type that an `isinstance` tests for, from a node that has been visited already."""
        if node.type in ("tuple", "binary_operator"):
            return self.union([self._classes_again(child) for child in self.children(node)])
        if node.type not in ("identifier", "attribute"):
            return 0
        named = 0
        for name in self.text(node).split("."):
            form = x.MEMBER if named else x.NAME
            named = self.use_at(form, name, node.start_byte, named, ANY | x.IMPLICIT)
        return self.instance(named)

    # Displays and comprehensions

    def on_tuple(self, node: Node) -> Expr:
        items = [self.visit(child) for child in self.children(node)]
        if len(items) > 2 * _TYPED_ELEMENTS:
            return self.builtin("tuple", self.union(items[:_TYPED_ELEMENTS]))
        return self.expression(x.TUPLE, *items)

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        items = [self.visit(child) for child in self.children(node)]
        if not items:
            return self.constant(node.type)
        return self.builtin(node.type, self.union(items[:_TYPED_ELEMENTS]))

    on_set = on_list

    def on_dictionary(self, node: Node) -> Expr:
        keys, values = [], []
        for child in node.named_children:
            if child.type == "pair":
                parts = child.named_children
                keys.append(self.visit(parts[0]))
                values.append(self.visit(parts[-1]))
            else:
                self.visit(child)
        if not keys:
            return self.constant("dict")
        return self.builtin("dict", keys[0], self.union(values[:_TYPED_ELEMENTS]))

    def on_list_comprehension(self, node: Node) -> Expr:
        body, *clauses = self.children(node)
        outer_scope, outer_narrowed = self.scope, self.narrowed
        self.narrowed = dict(outer_narrowed)
        for clause in clauses:
            if clause.type == "for_in_clause":
                iterated = self.visit_field(clause, "right")  # the first is outside the new scope
                if self.scope == outer_scope:
                    self.enter("block")
                self.iterate(clause, iterated)
            else:
                self.visit(clause)
                self.narrowed |= self.narrowing(clause.named_child(0), True)
        parts = self.children(body) if body.type == "pair" else [body]
        values = [self.visit(part) for part in parts]
        self.scope, self.narrowed = outer_scope, outer_narrowed
        name = node.type.partition("_")[0]
        return self.builtin(
            {"generator": "Generator", "dictionary": "dict"}.get(name, name), *values
        )

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_yield(self, node: Node) -> None:
        value = self.last_value(node)
        is_delegating = any(child.type == "from" for child in node.children)
        self.frame.yields.append(self.element(value, node.start_byte) if is_delegating else value)

    def iterate(self, loop: Node, iterated: Expr) -> None:
        target, source = loop.child_by_field_name("left"), loop.child_by_field_name("right")
        if target is not None and source is not None:
            is_async = self.source.startswith(b"async", loop.start_byte)
            element = self.element(iterated, source.start_byte, is_async)
            self.assign(target, element, target.start_byte, source.end_byte)

    def element(self, iterated: Expr, at: int, is_async: bool = False) -> Expr:
        first, each = ("__aiter__", "__anext__") if is_async else ("__iter__", "__next__")
        return self.implicit_call(self.implicit_call(iterated, first, at), each, at)

    # Targets

    def on_named_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "value")
        scope, self.scope = self.scope, self.frame.scope  # it leaks out of a comprehension
        self.assign(node.named_children[0], value, node.start_byte, node.end_byte)
        self.scope = scope
        return value

    def assign(self, target: Node, value: Expr, start: int, end: int, type_: Expr = 0) -> None:
        """`start` and `end` span the statement; the value holds from its end."""
        kind = target.type
        if kind == "identifier":
            name = self.text(target)
            is_own = self.scope != self.frame.scope  # a comprehension's variable
            scope = self.scope if is_own else self.frame.redirected.get(name, self.scope)
            self._bind(name, scope, target, value, start, end, type_)
            self.narrowed.pop(name, None)
        elif kind == "attribute":
            holder, member = target.named_children[0], target.named_children[-1]
            frame = self.frame
            self.add_role(self.member(self.visit(holder), member), x.WRITE)
            if frame.receiver and self.text(holder) == frame.receiver:
                body = self.definitions[frame.owner].body
                field = self._bind(self.text(member), body, member, value, start, end, type_)
                field.flags = HIDDEN if type_ else HIDDEN | ASSIGNED
            self.narrowed.pop(self.text(target), None)
        elif kind in _SEQUENCES:
            element = self.element(value, target.start_byte)
            for index, item in enumerate(self.children(target)):
                self.assign(item, self.expression(x.ITEM, value, index, element), start, end)
        elif kind in ("list_splat_pattern", "list_splat", "splat_pattern"):
            for child in self.children(target):
                self.assign(child, self.constant("list"), start, end)
        elif kind in ("as_pattern_target", "parenthesized_expression"):
            for child in self.children(target):
                self.assign(child, value, start, end, type_)
        elif kind == "subscript":
            container, *indexes = self.children(target)
            held, keys = self.visit(container), [self.visit(index) for index in indexes]
            self.implicit_call(held, "__setitem__", container.end_byte, *keys[:1], value)
        else:
            self.visit(target)

    def _bind(
        self, name: str, scope: int, node: Node, value: Expr, start: int, end: int, type_: Expr
    ) -> Definition:
        at = node.start_byte
        definition = Definition(
            name, "variable", scope, at, start, end, ANY, 0, value, self.block_end
        )
        definition.type = type_
        if self.scopes[scope].kind == "class":
            definition.kind = "field"
            definition.visible_from = end  # in `x = x`, the second is the module's
        elif scope == 0 and name.isupper():
            definition.kind = "constant"
        self.definitions.append(definition)
        return definition
