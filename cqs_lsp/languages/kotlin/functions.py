"""Lowers Kotlin's modifiers, functions and lambdas."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    DECLARATION,
    ENTRY,
    EXPORTED,
    FILE_LOCAL,
    INACTIVE,
    NEVER_NULL,
    OPTIONAL,
    OVERRIDE,
    PRIVATE,
    RECEIVER,
    TEST,
    TYPE,
    VARIADIC,
    Definition,
    Kind,
)
from cqs_lsp.languages.java.packages import KEPT, TEST_ANNOTATIONS
from cqs_lsp.languages.kotlin.expressions import Receiver
from cqs_lsp.languages.kotlin.statements import StatementLowering
from cqs_lsp.languages.kotlin.types import TYPES, child_of

DATA = KEPT << 1
OPERATOR = KEPT << 2
INNER = KEPT << 3
COMPANION = KEPT << 4
ANNOTATION = KEPT << 5
_INTERNAL = KEPT << 6
_FLAGS = {
    "private": PRIVATE, "internal": _INTERNAL, "override": OVERRIDE, "inner": INNER,
    "expect": DECLARATION, "vararg": VARIADIC, "data": DATA, "operator": OPERATOR,
    "annotation": ANNOTATION,
}  # fmt: skip
_PARAMETERS = frozenset({"parameter", "parameter_with_optional_type"})


class FunctionLowering(StatementLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._contexts: list[Node] = []

    def declare(self, node: Node, name: Node | None, kind: Kind, space: int) -> int:
        index = self.define(name, kind, node, space=space)
        definition = self.definitions[index]
        self.modify(definition, node.child(0))
        flags, scope = definition.flags, self.scopes[self.scope]
        if scope.kind in ("module", "class") and not flags & (PRIVATE | _INTERNAL):
            flags |= EXPORTED
        if scope.kind == "module" and flags & PRIVATE:
            flags |= FILE_LOCAL
        definition.flags = flags
        return index

    def modify(self, definition: Definition, modifiers: Node | None) -> None:
        self._contexts = []
        if modifiers is None or modifiers.type not in ("modifiers", "parameter_modifiers"):
            return
        for modifier in modifiers.named_children:
            if modifier.type != "annotation":
                definition.flags |= _FLAGS.get(self.text(modifier), 0)
            elif self.source.startswith(b"context", modifier.start_byte):
                self._contexts.append(modifier)
            else:
                definition.decorators += tuple(
                    filter(None, map(self.visit, self.children(modifier)))
                )
                definition.flags |= self.kept_by(modifier)
                name, _, arguments = self.text(modifier)[1:].partition("(")
                if name.rpartition(".")[2] in TEST_ANNOTATIONS:
                    definition.flags |= TEST
                elif name == "Deprecated" and "DeprecationLevel.HIDDEN" in arguments:
                    definition.flags |= INACTIVE  # kept for compiled callers alone

    def declare_contexts(self) -> None:
        """Context parameters, which `simplified` has turned into an annotation's arguments."""
        for annotation in self._contexts:
            invocation = child_of(annotation, "constructor_invocation")
            for argument in self.children(invocation and child_of(invocation, "value_arguments")):
                *names, named = self.children(argument) or [argument]
                type_ = self.instance(self._context_type(named))
                if names:
                    self.local(names[0], "parameter", argument, type=type_)
                else:
                    self.open(type_)
        self._contexts = []

    def _context_type(self, node: Node) -> Expr:
        if node.type == "simple_identifier":
            return self.use(node, TYPE)
        return self.visit(node)

    @contextmanager
    def inside(self, label: str, this: Expr = 0, named_by: Expr = 0) -> Iterator[None]:
        """A function or a type, after which all is as it was."""
        outer = self.scope, self.narrowed, self.unspelled, self.expected_result
        self.receivers.append(Receiver(label, this or self.receivers[-1].this, named_by))
        if this:
            self.forget("this")
        yield
        self.receivers.pop()
        self.scope, self.narrowed, self.unspelled, self.expected_result = outer

    def extend(self, definition: Definition, receiver: Node) -> None:
        """Makes an extension of a function or a property, whose scope is the current one."""
        type_ = (
            self.last_value(receiver) if receiver.type == "receiver_type" else self.visit(receiver)
        )
        at, flags = receiver.start_byte, ANONYMOUS | RECEIVER
        definition.receiver = type_ or self.constant("Object")
        definition.parameters = (
            self.define_at("", "parameter", at, at, at, flags=flags, type=type_),
        )
        self.receivers[-1] = self.receivers[-1]._replace(this=type_)
        self.forget("this")
        self.open(type_)

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        kind: Kind = "method" if self.scopes[self.scope].kind == "class" else "function"
        index = self.declare(node, child_of(node, "simple_identifier"), kind, CALLABLE)
        definition = self.definitions[index]
        self._function(node, index)
        if definition.header_end == node.end_byte and kind == "method":
            definition.flags |= DECLARATION
        if definition.name == "main" and len(definition.parameters) < 2:
            definition.flags |= 0 if definition.flags & PRIVATE else ENTRY

    def on_anonymous_function(self, node: Node) -> Expr:
        expected, index = self.expected_of(node), self.define(None, "lambda", node)
        self._function(node, index)
        for position, parameter in enumerate(self.definitions[index].parameters):
            self.definitions[parameter].value = self.expression(x.PARAMETER, expected, position)
        return self.expression(x.DEFINED, index)

    def _function(self, node: Node, index: int) -> None:
        definition, parts = self.definitions[index], node.named_children
        definition.header_end = node.end_byte
        with self.inside(definition.name):
            for part in parts:
                if part.type == "type_parameters":
                    self.declare_type_parameters(part, definition)
            self.enter("function", index)
            self.declare_contexts()
            for part in parts:
                match part.type:
                    case "receiver_type":
                        self.extend(definition, part)
                    case "function_value_parameters":
                        definition.parameters += self.parameters(part)
                    case "type_constraints":
                        self.constrain(part, definition)
                    case "function_body":
                        definition.header_end = part.start_byte
                        self.body(part, definition)
                    case "modifiers" | "simple_identifier" | "type_parameters":
                        pass
                    case _:
                        definition.type = self.visit(part) or definition.type

    def body(self, node: Node, definition: Definition) -> None:
        self.expected_result = definition.type
        if not self.source.startswith(b"=", node.start_byte):
            self.visit_children(node)
            return
        for part in self.children(node):
            definition.value = self.visit_expecting(part, definition.type)

    def parameters(self, listed: Node) -> tuple[int, ...]:
        indexes: list[int] = []
        modifiers = None
        for part in self.children(listed):
            if part.type == "parameter_modifiers":
                modifiers = part
            elif part.type in _PARAMETERS:
                name = child_of(part, "simple_identifier")
                flags = self.nullability(part)
                indexes.append(
                    self.local(name, "parameter", part, type=self.type_in(part), flags=flags)
                )
                if modifiers is not None:
                    self.modify(self.definitions[indexes[-1]], modifiers)
                    self.spread(self.definitions[indexes[-1]])
                modifiers = None
            elif indexes and part.type not in TYPES:
                self.default(part, self.definitions[indexes[-1]])
        return tuple(indexes)

    def nullability(self, parameter: Node) -> int:
        return NEVER_NULL if child_of(parameter, "user_type", "function_type") else 0

    def spread(self, parameter: Definition) -> None:
        if parameter.flags & VARIADIC:
            parameter.value = self.builtin("Array", parameter.type)

    def default(self, value: Node, parameter: Definition) -> None:
        parameter.flags |= OPTIONAL
        self.visit_expecting(value, parameter.type)

    # Lambdas

    def on_lambda_literal(self, node: Node) -> Expr:
        expected, index = self.expected_of(node), self.define(None, "lambda", node)
        definition = self.definitions[index]
        label, callee = self.lambda_labels.pop(node.id, ("", 0))
        this = expected and self.expression(x.EXTENDED, expected, self.receivers[-1].this)
        with self.inside(label, this, callee):
            self.enter("function", index)
            if expected:
                self.open(self.expression(x.EXTENDED, expected))
            listed = child_of(node, "lambda_parameters")
            it = self._implicit_parameter(expected) if listed is None else 0
            for position, part in enumerate(self.children(listed)):
                value = expected and self.expression(x.PARAMETER, expected, position)
                name = child_of(part, "simple_identifier")
                name = None if self.text(name) == "_" else name
                parameter = self.local(
                    name, "parameter", part, type=self.type_in(part), value=value
                )
                definition.parameters += (parameter,)
                if part.type == "multi_variable_declaration":
                    self.variables(part, value, part)
            for part in node.named_children:
                if part.type in ("statements", "ERROR"):
                    definition.value = self.visit(part)
            if it and it in self.mentioned:
                definition.parameters = (self.define(None, "parameter", node, value=it),)
        return self.expression(x.DEFINED, index)

    def _implicit_parameter(self, expected: Expr) -> Expr:
        """`it` is this lambda's if it takes a parameter, and otherwise an outer one's."""
        own = self.expression(x.PARAMETER, expected, 0)
        if outer := self.unspelled.get("it"):
            own = self.expression(x.FIRST, own, outer)
        self.unspelled = {**self.unspelled, "it": own}
        self.forget("it")
        return own
