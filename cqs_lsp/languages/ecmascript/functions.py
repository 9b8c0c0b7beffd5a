"""Lowers functions, their parameters, and the patterns that bind names."""

import re
from collections.abc import Callable

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ASSIGNED,
    DECLARATION,
    OPTIONAL,
    OTHER,
    PRIVATE,
    TEST,
    VARIADIC,
    Definition,
    Kind,
)
from cqs_lsp.languages.ecmascript.base import FUNCTIONS, Frame, Name
from cqs_lsp.languages.ecmascript.jsdoc import Tag
from cqs_lsp.languages.ecmascript.jsx import JsxLowering
from cqs_lsp.languages.lowering import Lowering

Binder = Callable[[Node, Expr], None]
_TEST_CALL = re.compile(
    rb"(?:(?P<suite>[xf]?describe|context|suite|test\.describe|QUnit\.module)"
    rb"|[xf]?it|x?test(?!\.step)|specify|(?:Deno|QUnit|Bun)\.test)(?![\w$])"
)
_TYPED_PARAMETERS = frozenset({"required_parameter", "optional_parameter"})
_FIELD_MODIFIERS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


class FunctionLowering(JsxLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._test_titles: dict[int, Name] = {}  # by the callback's node
        self.receivers: dict[int, Expr] = {}  # a function's node -> what it is assigned onto

    def on_arrow_function(self, node: Node) -> Expr:
        expected, name = self.expected_of(node), node.child_by_field_name("name")
        outer = self.scope
        if title := self._test_titles.pop(node.id, None):
            index = self.declare(title, "test", node, space=OTHER)
        elif name is not None:
            self.enter("block")
            index = self.declare(
                self.name(name), "function", node, ASSIGNED
            )  # used where it stands
        else:
            index = self.declare(Name("", node.start_byte, ANONYMOUS), "lambda", node)
        owner = Frame(outer, self.receivers.pop(node.id, 0))
        if expected and node.type != "arrow_function":
            owner.this = self.first(self.expression(x.EXTENDED, expected), owner.this)
        self.function(node, index, self.doc(node), expected, owner)
        self.scope = outer
        return self.defined(index)

    on_function_expression = on_generator_function = on_arrow_function

    def called(self, node: Node, function: Node, callee: Expr, arguments: list[Node]) -> Expr:
        if len(arguments) > 1 and arguments[0].type in ("string", "template_string"):
            head = _TEST_CALL.match(self.source, function.start_byte, function.end_byte)
            callback = head and next((a for a in arguments if a.type in FUNCTIONS), None)
            if head and callback:
                title = " ".join(self.text(arguments[0])[1:-1].split())
                flags = ANONYMOUS if head["suite"] else ANONYMOUS | TEST
                self._test_titles[callback.id] = Name(title, callback.start_byte, flags)
        return super().called(node, function, callee, arguments)

    def signature(self, node: Node, name: Name, kind: Kind, flags: int = 0) -> int:
        index = self.declare(name, kind, node, flags)
        self.function(node, index, [], owner=self.frame)
        return index

    def function(
        self, node: Node, index: int, doc: list[Tag], expected: Expr = 0, owner: Frame | None = None
    ) -> None:
        """Lowers all but the name. `owner` says what `this` is, where the function is a member."""
        definition, body = self.definitions[index], node.child_by_field_name("body")
        outer = self.scope, self.generics, self.frame, self.narrowed
        if doc:
            self.templates(doc, index, node)
        elif not self.is_javascript:
            self.type_parameters(node.child_by_field_name("type_parameters"), index)
        own_name = node.child_by_field_name("name") if node.type in FUNCTIONS else None
        if own_name is not None:
            self.inner_name(own_name, index)
        is_arrow = node.type == "arrow_function"
        owner = self.frame if is_arrow else owner
        scope = self.enter("function", index)
        frame = self.frame = Frame(scope, owner.this, owner.fields) if owner else Frame(scope)
        self.narrowed = dict(self.narrowed) if is_arrow or expected else {}
        if doc and (this := self.tagged_type(doc, "this")):
            frame.this, frame.fields = this, -1
        self._parameters(node, definition, doc, expected)
        returned = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        definition.type = self.annotation(returned) or self.tagged_type(doc, "returns")
        if body is None:
            definition.flags |= DECLARATION
        else:
            definition.header_end = body.start_byte
            self._body(node, body, definition, expected)
        self.scope, self.generics, self.frame, self.narrowed = outer

    def inner_name(self, name: Node, index: int) -> None:
        """Opens a scope for the name by which a function or class expression knows itself."""
        if name.start_byte != self.definitions[index].at:
            self.enter("block")
            inner = self.declare(self.name(name), "variable", name)
            self.definitions[inner].value = self.defined(index)

    def _body(self, node: Node, body: Node, definition: Definition, expected: Expr) -> None:
        frame = self.frame
        head = self.source[node.start_byte : max(definition.at, node.start_byte + 6)]
        is_async = b"async" in head and any(child.type == "async" for child in node.children)
        frame.expected = definition.type or (expected and self.expression(x.RESULT, expected))
        if is_async:
            frame.expected = self.awaited(frame.expected)
        if body.type == "statement_block":
            self.visit_children(body)
        else:
            frame.returns.append(self.visit_expecting(body, frame.expected))
        value = self.constant("")
        if frame.returns:  # passing on a guard's answer does not make it a guard
            value = self.unwrapped(self.union(frame.returns), "GuardAnswer")
        if frame.yields:
            value = self.builtin("Generator", self.union(frame.yields))
        elif is_async:
            value = self.builtin("Promise", self.awaited(value) if frame.returns else 0)
        definition.value = value

    def on_return_statement(self, node: Node) -> None:
        for child in self.children(node):
            self.frame.returns.append(self.visit_expecting(child, self.frame.expected))

    def _parameters(self, node: Node, function: Definition, doc: list[Tag], expected: Expr) -> None:
        listed, single = node.child_by_field_name("parameters"), None
        if listed is None:
            single = node.child_by_field_name("parameter")
        tags = [tag for tag in doc if tag.kind == "param" and tag.name and "." not in tag.name.text]
        indexes: list[int] = []
        for parameter in [single] if single else self.children(listed):
            target, annotation, default, flags = _parts_of_parameter(parameter)
            if target is None:
                continue
            if target.type == "this":
                self.frame.this = self.annotation(annotation)
                self.declared_this[self.scopes[self.scope].owner] = self.frame.this
                continue
            is_plain = target.type == "identifier"
            name = self.name(target) if is_plain else Name("", target.start_byte, ANONYMOUS)
            type_ = self.annotation(annotation)
            if self.is_javascript:
                flags |= OPTIONAL
                if tag := _tag_for(name.text, len(indexes), tags):
                    type_ = self.described_type(tag, doc, parameter)
                    if flags & VARIADIC and self.source.startswith(b"...", tag.type_start):
                        type_ = self.builtin("Array", type_)
                type_ = type_ or self.tagged_type(self.doc(parameter), "type")
            given = expected and self.expression(x.PARAMETER, expected, len(indexes))
            if function.kind == "function" and function.name and not type_ and not flags & VARIADIC:
                type_ = given if not node.child_by_field_name("name") else 0  # callers see it too
            value = self.first(given, self.visit_expecting(default, type_ or given))
            if flags & VARIADIC:
                value, type_ = type_ or self.builtin("Array", given), self.indexed(type_, name.at)
            if function.kind == "constructor" and parameter.type in _TYPED_PARAMETERS:
                name = self._parameter_property(parameter, name, function, type_, value)
            index = self.declare(name, "parameter", parameter, flags)
            definition = self.definitions[index]
            definition.type, definition.value = type_, value
            indexes.append(index)
            if parameter.type in _TYPED_PARAMETERS and self.source[parameter.start_byte] == ord(
                "@"
            ):
                definition.decorators = self.decorators(
                    parameter.children_by_field_name("decorator")
                )
            if not is_plain:
                self.pattern(target, self.defined(index), self.bind_local)
            elif self.narrowed:
                self.forget(name.text)
        function.parameters = tuple(indexes)

    def _parameter_property(
        self, parameter: Node, name: Name, constructor: Definition, type_: Expr, value: Expr
    ) -> Name:
        """Returns what to call the parameter: the name of one that is a field means the field."""
        modifiers = [child for child in parameter.children if child.type in _FIELD_MODIFIERS]
        if not modifiers:
            return name
        inner, self.scope = self.scope, constructor.scope
        flags = PRIVATE if self.text(modifiers[0]) == "private" else 0
        field = self.definitions[self.declare(name, "field", parameter, flags)]
        field.type, field.value, self.scope = type_, value, inner
        alias = self.declare(name, "import", parameter, ANONYMOUS)
        self.definitions[alias].value = self.export_of(self.frame.this, name.text, name.at)
        return Name("", name.at, ANONYMOUS)

    def decorators(self, nodes: list[Node]) -> tuple[Expr, ...]:
        values = tuple(self.last_value(node) for node in nodes)
        for value in values:
            self.call(value, self.expression(x.SPREAD, 0))
        return values

    # Patterns

    def pattern(self, node: Node | None, value: Expr, bind: Binder, role: int = 0) -> None:
        """Takes a value apart, and calls `bind` for each name or other target."""
        if node is None:
            return
        match node.type:
            case "object_pattern":
                for child in self.children(node):
                    self._keyed_pattern(child, value, bind, role)
            case "array_pattern":
                each, position = self.element(value, node.start_byte), 0
                for child in node.children:
                    if child.type == ",":
                        position += 1
                    elif child.type == "rest_pattern":
                        self.pattern(self.first_child(child), self.builtin("Array", each), bind)
                    elif child.is_named and not child.is_extra:
                        self.pattern(child, self.expression(x.ITEM, value, position, each), bind)
            case "assignment_pattern":
                default = self.visit_expecting(node.child_by_field_name("right"), value)
                self.pattern(node.child_by_field_name("left"), self.first(value, default), bind)
            case _:
                bind(node, value)

    def _keyed_pattern(self, node: Node, holder: Expr, bind: Binder, role: int) -> None:
        match node.type:
            case "shorthand_property_identifier_pattern":
                bind(node, self.keyed(holder, self.name(node), role | x.SHORTHAND))
            case "pair_pattern":
                value = self.keyed(holder, self.name(node.child_by_field_name("key")), role)
                self.pattern(node.child_by_field_name("value"), value, bind, role)
            case "object_assignment_pattern" if left := node.child_by_field_name("left"):
                value = self.keyed(holder, self.name(left), x.SHORTHAND)
                default = self.visit_expecting(node.child_by_field_name("right"), value)
                self.pattern(left, self.first(value, default), bind)
            case "rest_pattern":
                self.pattern(self.first_child(node), holder, bind)
            case _:
                self.visit(node)

    def bind_local(self, node: Node, value: Expr) -> None:
        if node.type.endswith(("identifier", "identifier_pattern")):
            name = self.name(node)
            self.definitions[self.declare(name, "variable", node)].value = value
            self.forget(name.text)
        else:
            self.visit(node)


def _parts_of_parameter(node: Node) -> tuple[Node | None, Node | None, Node | None, int]:
    """Its name or pattern, its annotation, its default and its flags."""
    target: Node | None = node
    kind, annotation, default = node.type, None, None
    if kind in _TYPED_PARAMETERS:
        target, annotation = node.child_by_field_name("pattern"), node.child_by_field_name("type")
        default = node.child_by_field_name("value")
    elif kind == "assignment_pattern":
        target, default = node.child_by_field_name("left"), node.child_by_field_name("right")
    if target is not None and target.type == "rest_pattern":
        return Lowering.first_child(target), annotation, default, VARIADIC
    return target, annotation, default, OPTIONAL if default or kind == "optional_parameter" else 0


def _tag_for(name: str, position: int, tags: list[Tag]) -> Tag | None:
    """By name, or for a pattern by position."""
    if not name:
        return tags[position] if position < len(tags) else None
    return next((tag for tag in tags if tag.name and tag.name.text == name), None)
