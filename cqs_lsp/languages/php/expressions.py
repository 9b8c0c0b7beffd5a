"""Lowers PHP's expressions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, EXPORTED, OTHER, TYPE, VALUE
from cqs_lsp.languages.php.names import NAMES
from cqs_lsp.languages.php.variables import PROPERTY_ACCESSES, VariableLowering

Narrowed = dict[str, Expr]
_NARROWABLE = PROPERTY_ACCESSES | {"variable_name", "subscript_expression"}
_AND, _OR = ("&&", "and"), ("||", "or")
_CONSTRUCTS = frozenset({"isset", "empty", "eval", "exit", "die"})
# Containers and test doubles, mostly outside the project: `get(Mailer::class)` gives a Mailer.
_FACTORIES = frozenset({"get", "make", "app", "resolve", "createMock", "createStub", "mock"})
_MAX_ITEMS = 4  # of an array literal, to say what it holds


class ExpressionLowering(VariableLowering):
    literals = {
        "string": "string", "nowdoc": "string", "integer": "int", "float": "float",
        "boolean": "", "null": "",
    }  # fmt: skip
    ignored = ("text", "text_interpolation", "php_tag", "string_content", "escape_sequence",
               "declare_directive", "goto_statement", "named_label_statement")  # fmt: skip
    transparent = (
        "parenthesized_expression", "clone_expression", "error_suppression_expression",
        "optional_type", "by_ref",
    )  # fmt: skip
    contextual = frozenset({"anonymous_function", "arrow_function"})

    def on_name(self, node: Node) -> Expr:
        return self.named(self.text(node), node.start_byte, OTHER)

    on_qualified_name = on_relative_name = on_name

    def on_encapsed_string(self, node: Node) -> Expr:
        for part in node.named_children:
            if part.type == "subscript_expression" and part.named_children[-1].type == "name":
                self.visit(self.first_child(part))  # in "$row[key]" the key is a string
            else:
                self.visit(part)
        return self.constant("string")

    on_heredoc = on_heredoc_body = on_encapsed_string

    def on_cast_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "value")
        match self.text(node.child_by_field_name("type")):
            case "array":
                return value
            case "object":
                return self.constant("stdClass")
        return self.constant("string")

    def on_throw_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("")

    # Arrays

    def on_array_creation_expression(self, node: Node) -> Expr:
        elements = [e for e in node.named_children if e.type == "array_element_initializer"]
        values = [self.last_value(element) for element in elements]
        if not values:
            return self.constant("array")
        is_list = all(element.child_count == 1 for element in elements[:_MAX_ITEMS])
        if is_list and len(values) == 2:
            self._method_callable(elements[0], elements[1], values[0])
        if is_list and len(values) <= _MAX_ITEMS:
            return self.expression(x.TUPLE, *values)
        distinct = list(dict.fromkeys(values))
        held = distinct if len(distinct) <= _MAX_ITEMS else [distinct[0], 0]
        return self.builtin("array", 0, self.union(held))

    def _method_callable(self, holder: Node, name: Node, receiver: Expr) -> None:
        """`[$this, 'run']` and `[Job::class, 'run']`."""
        spelled, quoted = self.text(holder), self.text(name)
        if spelled == "$this" or spelled.endswith("::class"):
            if quoted[0] in "'\"" and quoted[1:-1].isidentifier():
                self.use_at(x.MEMBER, quoted[1:-1], name.start_byte + 1, receiver, CALLABLE)

    def on_variadic_unpacking(self, node: Node) -> Expr:
        return self.element_of(self.last_value(node), node.start_byte)

    def on_subscript_expression(self, node: Node) -> Expr:
        holder, *keys = node.named_children
        array = self.visit(holder)
        for key in keys:
            self.visit(key)
        element = self.element_of(array, holder.end_byte)
        if element and keys and (index := self.text(keys[0])) in ("0", "1", "2", "3"):
            element = self.expression(x.ITEM, array, int(index), element)
        return self._unless_narrowed(node, element)

    # Members and calls

    def _member(self, receiver: Expr, name: Node | None, space: int) -> Expr:
        if name is not None and name.type == "name" and name.child_count == 0:
            return self.member(receiver, name, space)
        for part in name.named_children if name and name.type == "name" else [name]:
            self.visit(part)  # the name is computed
        return 0

    def class_or_value(self, node: Node | None) -> Expr:
        if node is not None and (node.type in NAMES or node.type == "relative_scope"):
            return self.class_named(node)
        return self.visit(node)

    def _unless_narrowed(self, node: Node, use: Expr) -> Expr:
        return self.narrowed.get(self.text(node), use) if self.narrowed else use

    def on_member_access_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        use = self._member(self.visit(field("object")), field("name"), VALUE)
        return self._unless_narrowed(node, use)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_scoped_property_access_expression(self, node: Node) -> Expr:
        holder = self.class_or_value(node.child_by_field_name("scope"))
        name = node.child_by_field_name("name")
        if name is None or name.type != "variable_name":
            return self._member(holder, name, VALUE)
        return self._unless_narrowed(node, self.member(holder, self.first_child(name), VALUE))

    def on_class_constant_access_expression(self, node: Node) -> Expr:
        holder, name = self.class_or_value(node.child(0)), node.children[-1]
        return holder if self.text(name) == "class" else self._member(holder, name, OTHER)

    def on_member_call_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        name = field("name")
        return self._called(self._member(self.visit(field("object")), name, CALLABLE), name, node)

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> Expr:
        holder, name = self.class_or_value(node.child(0)), node.child_by_field_name("name")
        if self.is_parent_next and self.text(node.child(0)) == "parent":
            holder = self.expression(x.SUPER, self.this)  # which no override can answer
        return self._called(self._member(holder, name, CALLABLE), name, node)

    def on_function_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        if function is None or function.type not in NAMES:
            return self._called(self.visit(function), None, node)
        name, arguments = self.text(function), self.children(node.children[-1])
        if name in _CONSTRUCTS:
            for argument in arguments:
                self.visit(argument)
            return self.constant("")
        result = self._called(self.named(name, function.start_byte, CALLABLE), function, node)
        if name in ("define", "\\define") and arguments:
            self._define_constant(arguments[0], node)
        elif name in ("compact", "\\compact"):
            for argument in arguments:
                if (word := self.text(argument)[1:-1]) in self.frame.homes:
                    for role in (0, x.SHORTHAND | x.IMPLICIT):  # the variable, and the key
                        self.use_at(x.NAME, word, argument.start_byte + 1, 0, VALUE | role)
        return result

    def _define_constant(self, quoted: Node, call: Node) -> None:
        text, span = self.text(quoted), (call.start_byte, call.end_byte)
        if text[:1] in ("'", '"') and text[1:-1].isidentifier():
            at = quoted.start_byte + 1
            self.define_at(text[1:-1], "constant", at, *span, scope=0, space=OTHER, flags=EXPORTED)

    def _called(self, callee: Expr, name: Node | None, node: Node) -> Expr:
        arguments = self.children(node.child_by_field_name("arguments"))
        if arguments and arguments[0].type == "variadic_placeholder":
            return callee
        call = self.call_with(callee, arguments)
        if arguments and self.source.endswith(b"::class", 0, arguments[0].end_byte):
            if self.text(name) in _FACTORIES:
                return self.union([call, self.instance(self.expressions[3 - call])])
        return call

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        if node.type != "argument" or not (parts := self.children(node)):
            return self.visit(node)
        inner = parts[-1]
        if inner.type == "variadic_unpacking":
            return self.expression(x.SPREAD, self.last_value(inner))
        if inner.type == "variable_name" and self.is_new_variable(inner) and self.in_function:
            self.assign(inner, 0, inner)  # passed by reference, for the callee to fill
            value = 0
        else:
            value = super().argument(inner, call, index)
        name = node.child_by_field_name("name") if len(parts) > 1 else None
        return self.named_argument(name, value, call) if name else value

    @property
    def in_function(self) -> bool:
        return self.frame is not self.script

    def on_object_creation_expression(self, node: Node) -> Expr:
        made, *rest = self.children(node) or node.children[:1]
        if made.type == "anonymous_class":
            return self.visit(made)
        arguments = self.children(rest[-1]) if rest else []
        class_ = self.class_or_value(made)
        if self.text(made) in ("self", "static", "parent"):
            self.call_with(self.implicit_member(class_, "__construct", made.start_byte), arguments)
            return self.instance(class_)
        call = self.call_with(class_, arguments)
        return call if arguments and made.type in NAMES else self.instance(class_)

    def on_attribute(self, node: Node) -> Expr:
        name = node.named_children[0]
        named = self.named(self.text(name), name.start_byte, TYPE)
        arguments = self.children(node.child_by_field_name("parameters"))
        if self.text(name).endswith(("DataProvider", "Depends")) and arguments:
            if (method := self.text(arguments[0])[1:-1]).isidentifier():
                at = arguments[0].start_byte + 1
                self.call(self.use_at(x.MEMBER, method, at, self.this, CALLABLE))
        return self.call_with(named, arguments)

    # Conditions

    def test(self, node: Node | None) -> tuple[Narrowed, Narrowed]:
        """Visits a condition. Gives the types that hold if it is true, and if it is false."""
        if node is None:
            return {}, {}
        field = node.child_by_field_name
        if node.type == "parenthesized_expression" and (inner := self.children(node)):
            return self.test(inner[-1])
        if node.type == "unary_op_expression" and self.source[node.start_byte] == ord("!"):
            return self.test(field("argument"))[::-1]
        operator = field("operator") if node.type == "binary_expression" else None
        if operator is not None and operator.type == "instanceof":
            return self._instance_test(field("left"), field("right")), {}
        if operator is None or operator.type not in _AND + _OR:
            self.visit(node)
            return {}, {}
        order = 1 if operator.type in _AND else -1
        both, either = self.test(field("left"))[::order]
        outer, self.narrowed = self.narrowed, self.narrowed | both
        more, other = self.test(field("right"))[::order]
        self.narrowed = outer
        either = {path: self.union([either[path], other[path]]) for path in either if path in other}
        return (both | more, either) if order == 1 else (either, both | more)

    def _instance_test(self, subject: Node | None, class_: Node | None) -> Narrowed:
        self.visit(subject)
        type_ = self.instance(self.class_or_value(class_))
        while subject is not None and subject.type == "parenthesized_expression":
            subject = self.first_child(subject)
        if subject is not None and subject.type == "assignment_expression":
            subject = subject.child(0)
        if subject is None or subject.type not in _NARROWABLE or not class_:
            return {}
        return {self.text(subject): type_} if class_.type in NAMES else {}

    def on_binary_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        operator = (field("operator") or node).type
        if operator in (*_AND, *_OR, "instanceof"):
            self.test(node)
            return self.constant("bool")
        left, right = self.visit(field("left")), self.visit(field("right"))
        match operator:
            case "??":
                return self.union([left, right])
            case "+":
                return left
            case "|>":
                return self.call(right, left)
        return self.constant("string")

    def on_conditional_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        if (body := field("body")) is None:
            return self.union([self.visit(field("condition")), self.visit(field("alternative"))])
        if_true, if_false = self.test(field("condition"))
        first = self.visit_narrowed(body, if_true)
        return self.union([first, self.visit_narrowed(field("alternative"), if_false)])

    def any_of(self, conditions: list[Node]) -> Narrowed:
        """Visits the conditions of one branch of a `match (true)` or a `switch (true)`."""
        tested = [self.test(condition)[0] for condition in conditions]
        paths = [path for path in tested[0] if all(path in t for t in tested)] if tested else []
        return {path: self.union([one[path] for one in tested]) for path in paths}

    def on_match_expression(self, node: Node) -> Expr:
        self.visit_field(node, "condition")
        values = []
        for arm in self.children(node.child_by_field_name("body")):
            narrowed = self.any_of(
                self.children(arm.child_by_field_name("conditional_expressions"))
            )
            values.append(
                self.visit_narrowed(arm.child_by_field_name("return_expression"), narrowed)
            )
        return self.union(values)
