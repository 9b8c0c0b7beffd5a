"""Lowers the expressions that define nothing."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, VALUE
from cqs_lsp.languages.ecmascript.base import DEFAULT, EXPORTS, FUNCTIONS, Name
from cqs_lsp.languages.ecmascript.conditions import LONGEST_PATH, ConditionLowering

_TYPED_ELEMENTS = 4  # of an array; the rest add cost and rarely another type


class ExpressionLowering(ConditionLowering):
    literals = {
        "string": "String", "number": "Number", "true": "Boolean", "false": "Boolean",
        "regex": "RegExp", "null": "", "undefined": "", "meta_property": "ImportMeta",
    }  # fmt: skip
    ignored = ("jsx_text", "hash_bang_line", "empty_statement")
    transparent = ("sequence_expression", "non_null_expression")
    contextual = FUNCTIONS | {
        "object", "array", "parenthesized_expression", "ternary_expression", "binary_expression",
        "as_expression", "call_expression", "new_expression",
    }  # fmt: skip

    _context: Expr = 0  # what is expected of the call whose arguments come next

    def on_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode(errors="replace")
        if not name:
            return 0
        use = self.use_at(x.NAME, name, at, 0, VALUE)
        return self.narrowed.get(name, use)

    def on_this(self, node: Node) -> Expr:
        return self.frame.this

    def on_private_property_identifier(self, node: Node) -> Expr:
        """As in `#name in value`."""
        return self.member(self.frame.this, node, VALUE)

    def on_super(self, node: Node) -> Expr:
        this = self.frame.this
        is_static = self.operator(this) == x.META
        return self.expression(x.SUPER, self.expressions[2 - this] if is_static else this)

    def on_member_expression(self, node: Node) -> Expr:
        children = node.named_children
        if len(children) < 2:
            return self.last_value(node)
        receiver, at = self.visit(children[0]), children[-1].start_byte
        name = self.source[at : children[-1].end_byte].decode(errors="replace")
        if name == "constructor":
            return self.expression(x.META, receiver)
        use = self.use_at(x.MEMBER, name, at, receiver, VALUE) if name else 0
        if self.narrowed and at - node.start_byte < LONGEST_PATH:
            if narrowed := self.narrowed.get(self.text(node)):
                return narrowed
        if name == "prototype":
            return self.first(self.instance(receiver), use)
        if name == "default":
            return self.first(use, self.export_of(receiver, DEFAULT, at))
        return use

    def on_subscript_expression(self, node: Node) -> Expr:
        container, key = self.visit_field(node, "object"), node.child_by_field_name("index")
        if key is None:
            return 0
        if key.type == "string":
            return self.keyed(container, self.name(key))
        self.visit(key)
        symbol = self.symbol_key(key)
        return self.first(self.keyed(container, symbol) if symbol else 0, self.item(container, key))

    def symbol_key(self, key: Node) -> Name | None:
        """The member that `[key]` names, if the key looks like a symbol that the module holds."""
        if key.type != "identifier":
            return None
        text = self.text(key)
        kind = self.definitions[self.lookup(text, self.scope)].kind
        is_symbol = kind in ("constant", "import") and not text.isupper()
        return Name(f"<{text}>", key.start_byte, ANONYMOUS) if is_symbol else None

    def on_parenthesized_expression(self, node: Node) -> Expr:
        cast, value = self.tagged_type(self.doc(node), "type"), 0
        expected = cast or self.expected_of(node)
        for child in self.children(node):
            value = self.visit_expecting(child, expected)
        return cast or value

    def on_as_expression(self, node: Node) -> Expr:
        operand, *rest = self.children(node) or [node.children[0]]
        type_ = self.annotation(rest[-1]) if rest else self.expected_of(node)
        value = self.visit_expecting(operand, type_)
        return type_ if rest and node.type == "as_expression" else value

    on_satisfies_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Expr:
        children = self.children(node)
        type_ = self.annotation(self.first_child(children[0]))
        self.visit_expecting(children[-1], type_)
        return type_

    def on_instantiation_expression(self, node: Node) -> Expr:
        return self._applied(self.visit(self.first_child(node)), node)

    def on_template_string(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.type == "template_substitution":
                self.visit_children(child)
        return self.constant("String")

    def on_unary_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        operator = node.children[0].type
        return self.constant(
            {"typeof": "String", "void": "", "!": "Boolean"}.get(operator, "Number")
        )

    def on_await_expression(self, node: Node) -> Expr:
        value = self.last_value(node)
        if self.operator(value) == x.BUILTIN and self.expressions[1 - value] == 2:
            held = self.expressions[3 - value]
            if held > 0 and self.uses[held] == x.MODULE:
                return held  # so that dead code sees which of its exports are taken
        return self.awaited(value)

    def on_yield_expression(self, node: Node) -> None:
        is_delegating, value = node.child_count > 1 and node.children[1].type == "*", 0
        expected, at = self.frame.expected, node.start_byte
        for child in self.children(node):
            each = 0 if is_delegating else self.element(expected, at)
            value = self.visit_expecting(child, each)
        self.frame.yields.append(self.element(value, node.start_byte) if is_delegating else value)

    def on_spread_element(self, node: Node) -> Expr:
        return self.expression(x.SPREAD, self.last_value(node))

    def on_array(self, node: Node) -> Expr:
        expected, items, is_tuple = self.expected_of(node), [], True
        each = self.indexed(expected, node.start_byte)
        for child in self.children(node):
            if child.type == "spread_element":
                items.append(self.element(self.last_value(child), child.start_byte))
                is_tuple = False
            elif expected and child.type in self.contextual:
                wanted = self.expression(x.ITEM, expected, len(items), each)
                items.append(self.visit_expecting(child, wanted))
            else:
                items.append(self.visit(child))
        if is_tuple and 1 < len(items) <= _TYPED_ELEMENTS:
            return self.expression(x.TUPLE, *items)
        return self.builtin("Array", self.union(items[:_TYPED_ELEMENTS]) if items else 0)

    # Calls

    def on_call_expression(self, node: Node) -> Expr:
        children, context = node.named_children, self.expected_of(node)
        function, listed = children[0], children[-1]
        if listed.type != "arguments":  # a tagged template
            callee = self.visit(function)
            return self.call(callee, self.visit(listed) if len(children) > 1 else 0)
        arguments, kind = self.children(listed), function.type
        if kind == "import":
            module = self.imported_module(arguments[0] if arguments else None)
            in_type = node.parent is not None and node.parent.type == "type_query"
            return module if in_type or self._is_in_type(node) else self.builtin("Promise", module)
        if kind == "super":
            return self._super_call(function, arguments)
        if module := self.required_module(node, function, arguments):
            return self.first(self.export_of(module, EXPORTS, node.start_byte), module)
        callee = self.visit(function)
        if len(children) > 2:
            callee = self._applied(callee, node)
        self._context = context
        return self.called(node, function, callee, arguments)

    def call_with(self, callee: Expr, arguments: Sequence[Node]) -> Expr:
        """What is expected of a call may settle what it expects of its arguments."""
        context, self._context = self._context, 0
        call = self.call(callee, *[0] * len(arguments))
        for index, node in enumerate(arguments):
            is_contextual = node.type in self.contextual
            expected = self.expression(x.EXPECTED, call, index, context) if is_contextual else 0
            self.expressions[3 - call + index] = self.visit_expecting(node, expected)
        return call

    def called(self, node: Node, function: Node, callee: Expr, arguments: list[Node]) -> Expr:
        call = self.call_with(callee, arguments)
        spelled = self.source[max(function.end_byte - 6, 0) : function.end_byte]
        if callee > 0 and spelled.endswith((b".call", b".apply", b".bind")):
            target = self.uses[callee + x.USE_RECEIVER]
            if spelled.endswith(b".bind"):
                return self.first(
                    self.expression(x.NARROW, target, 1, self.constant("Function")), call
                )
            passed = self.expressions[4 - call : 3 - call + len(arguments)]
            passed = [self.expression(x.SPREAD, 0)] if spelled == b".apply" else passed
            return self.first(self.call(target, *passed), call)
        return call

    def required_module(self, node: Node, function: Node, arguments: list[Node]) -> Expr:
        is_require = (
            len(arguments) == 1
            and arguments[0].type == "string"
            and self.source[function.start_byte : function.end_byte] == b"require"
        )
        if not is_require:
            return 0
        self.visit(function)
        return self.imported_module(arguments[0])

    @staticmethod
    def _is_in_type(node: Node) -> bool:
        """Whether an `import("x")` is the start of a type's name."""
        above = node.parent
        while above is not None and above.type == "member_expression":
            above = above.parent
        return (
            above is not None and "type" in above.type and above.id != getattr(node.parent, "id", 0)
        )

    def _super_call(self, keyword: Node, arguments: list[Node]) -> Expr:
        parent = self.expression(x.SUPER, self.frame.this)
        return self.call_with(
            self.implicit_member(parent, "constructor", keyword.start_byte), arguments
        )

    def on_new_expression(self, node: Node) -> Expr:
        callee = self._applied(self.visit_field(node, "constructor"), node)
        self._context = self.expected_of(node)
        return self.call_with(callee, self.children(node.child_by_field_name("arguments")))

    def _applied(self, generic: Expr, node: Node) -> Expr:
        arguments = [] if self.is_javascript else self.type_arguments(node)
        return self.expression(x.APPLY, generic, *arguments) if arguments else generic
