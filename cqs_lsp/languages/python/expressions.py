"""Lowers Python's expressions, and the targets that they are assigned to."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, ASSIGNED, HIDDEN, Definition
from cqs_lsp.languages.python.narrowing import NarrowingLowering

_OPERATOR_METHODS = {
    "+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__",
    "%": "__mod__", "**": "__pow__", "@": "__matmul__", "&": "__and__", "|": "__or__",
    "^": "__xor__", "<<": "__lshift__", ">>": "__rshift__",
}  # fmt: skip
_SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
_UNIVERSAL = ("__name__", "__dict__")  # on an unknown value, these are not the project's
_SPECIAL_ENDS = (b"super", b"cast", b"type", b"partial")
_SPECIAL_ARGUMENTS = frozenset({"keyword_argument", "lambda", "list_splat", "dictionary_splat"})
_TYPED_ELEMENTS = 4  # of a display; the rest add cost and rarely another type


class Frame:
    """What is known of the function, class or module body being lowered."""

    __slots__ = ("declared", "owner", "receiver", "redirected", "returns", "scope", "yields")

    def __init__(self, scope: int) -> None:
        self.scope = scope
        self.receiver = ""  # the name of `self` or `cls`
        self.owner = -1  # the class of the receiver
        self.redirected: dict[str, int] = {}  # `global` and `nonlocal` names -> their scope
        self.declared: Expr = 0  # the return type
        self.returns: list[Expr] = []
        self.yields: list[Expr] = []


class ExpressionLowering(NarrowingLowering):
    literals = {
        "integer": "int", "float": "float", "true": "bool", "false": "bool", "none": "",
    }  # fmt: skip
    ignored = ("comment", "pass_statement", "ellipsis", "line_continuation")
    # The grammar reads `[*a.b]` as `[(*a).b]`, so a display looks for the star by itself.
    transparent = ("parenthesized_expression", "list_splat")
    contextual = frozenset({"lambda"})

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.frame = Frame(0)
        self.block_end = 0
        self._string = self.constant("str")

    def on_identifier(self, node: Node) -> Expr:
        at, uses, names = node.start_byte, self.uses, self.names
        name, use = self.source[at : node.end_byte].decode(), len(uses)
        # `use_at`, unrolled for the commonest node
        uses += (x.NAME, names.setdefault(name, len(names)), at, self.scope, 0, 0, ANY)
        return self.narrowed.get(name, use) if self.narrowed else use

    def on_attribute(self, node: Node) -> Expr:
        children = node.named_children
        receiver = self.handler_of[children[0].kind_id](self, children[0]) or 0
        at, end = children[-1].byte_range
        name = self.source[at:end].decode(errors="replace")
        if name in _UNIVERSAL:
            receiver = self.expression(x.FIRST, receiver, self.constant("object"))
        use = self.use_at(x.MEMBER, name, at, receiver) if name else 0
        return self.narrowed.get(self.text(node), use) if self.narrowed else use

    def on_string(self, node: Node) -> Expr:
        start = node.start_byte
        if self.source[start] not in b"\"'" and b"{" in self.source[start : node.end_byte]:
            for child in node.named_children:
                if child.type == "interpolation":
                    self.visit_children(child)
        return self._string

    def on_concatenated_string(self, node: Node) -> Expr:
        return self.last_value(node)

    def on_call(self, node: Node) -> Expr:
        parts = node.named_children
        function, arguments = parts[0], parts[-1]
        callee = self.handler_of[function.kind_id](self, function) or 0
        spelled = len(self.uses) - x.USE_WIDTH
        nodes = self.children(arguments) if arguments.type == "argument_list" else [arguments]
        if self.source.endswith(_SPECIAL_ENDS, 0, function.end_byte):
            if (value := self._special_call(self.text(function), callee, nodes)) is not None:
                return value
        call = self.values[node.id] = self.call_with(callee, nodes) if nodes else self.call(callee)
        if callee < 0 and self.narrowed and self.text(function) in self.narrowed:
            self.uses[spelled + x.USE_CALL] = call
        return call

    def _special_call(self, name: str, callee: Expr, arguments: list[Node]) -> Expr | None:
        match name, arguments:
            case "super", _ if self.frame.owner >= 0:
                for argument in arguments:
                    self.visit(argument)
                return self.expression(x.SUPER, self.expression(x.SELF, self.frame.owner))
            case "cast" | "t.cast" | "typing.cast" | "typing_extensions.cast", [type_, value]:
                self.visit(value)
                return self.annotation(type_)
            case "type", [value]:
                return self.expression(x.META, self.visit(value))
            case "partial" | "functools.partial", [wrapped, *given] if given:
                # Its keywords are those of the function that it wraps, which it does not call.
                target = self.visit(wrapped)
                self.call_with(self.expression(x.FIRST, target), given)
                return self.call(callee, target)
        return None

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        kind = node.type
        if kind not in _SPECIAL_ARGUMENTS:
            return self.handler_of[node.kind_id](self, node) or 0
        if kind == "keyword_argument":
            parts = node.named_children
            return self.named_argument(parts[0], super().argument(parts[-1], call, index), call)
        if kind == "lambda":
            return super().argument(node, call, index)
        return self.expression(x.SPREAD, self.last_value(node))

    def on_keyword_argument(self, node: Node) -> Expr:
        return self.visit_field(node, "value")

    def on_subscript(self, node: Node) -> Expr:
        container, *indexes = self.children(node)
        value, at = self.visit(container), container.end_byte
        keys = [self.visit(index) for index in indexes]
        if indexes and indexes[0].type == "slice":
            return value
        item = self.implicit_call(value, "__getitem__", at, *keys[:1])
        if self.spells_a_type(container) or (indexes and self._is_applied(container, indexes[0])):
            applied = self.instance(value, *map(self.instance, keys))
            return self.expression(x.FIRST, self.expression(x.META, applied), item)
        if indexes and (key := self.text(indexes[0])).isdecimal() and len(key) < 4:
            return self.expression(x.ITEM, value, int(key), item)
        return item

    def _is_applied(self, generic: Node, argument: Node) -> bool:
        """As in `URL[str]`, where the first name could as well be a constant's."""
        start = generic.start_byte
        return self.source[start : start + 1].isupper() and self.spells_a_type(argument)

    def on_await(self, node: Node) -> Expr:
        return self.awaited(self.last_value(node), node.start_byte)

    def awaited(self, value: Expr, at: int) -> Expr:
        return self.expression(x.FIRST, self.implicit_call(value, "__await__", at), value)

    def on_binary_operator(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        if operator is None or operator.type not in _OPERATOR_METHODS:
            return 0
        if operator.type == "|" and self.spells_a_type(node):
            return self.union([left, right])
        return self.implicit_call(
            left, _OPERATOR_METHODS[operator.type], operator.start_byte, right
        )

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

    # Displays and comprehensions

    def _items(self, display: Node) -> tuple[list[Expr], bool]:
        """The types of its elements, and whether any come from a `*`."""
        items, is_spread = [], False
        for child in self.children(display):
            item, at = self.visit(child), child.start_byte
            if self.source.startswith(b"*", at):
                item, is_spread = self.element(item, at), True
            items.append(item)
        return items, is_spread

    def on_tuple(self, node: Node) -> Expr:
        items, is_spread = self._items(node)
        if is_spread or len(items) > 2 * _TYPED_ELEMENTS:
            return self.builtin("tuple", self.union(items[:_TYPED_ELEMENTS]))
        return self.expression(x.TUPLE, *items)

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        items, _ = self._items(node)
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
        at = body.start_byte
        if self.source.startswith(b"*", at) and not self.source.startswith(b"**", at):
            values = [self.element(values[0], at)]
        self.scope, self.narrowed = outer_scope, outer_narrowed
        if self.source.startswith(b"**", at):
            return values[0]
        name = node.type.partition("_")[0]
        return self.builtin(
            {"generator": "Generator", "dictionary": "dict"}.get(name, name), *values
        )

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_yield(self, node: Node) -> Expr:
        value = self.last_value(node)
        is_delegating = any(child.type == "from" for child in node.children)
        self.frame.yields.append(self.element(value, node.start_byte) if is_delegating else value)
        generator = value if is_delegating else self.frame.declared
        return self.implicit_member(
            generator, "__returned__" if is_delegating else "__sent__", node.start_byte
        )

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
            items, shift = self.children(target), 0
            for index, item in enumerate(items):
                if "splat" in item.type:
                    taken, shift = self.builtin("list", element), len(items)
                else:
                    taken = self.expression(x.ITEM, value, index - shift, element)
                self.assign(item, taken, start, end)
        elif kind in ("list_splat_pattern", "list_splat", "splat_pattern"):
            for child in self.children(target):
                self.assign(child, value, start, end)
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
