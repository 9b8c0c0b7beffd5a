"""Lowers Kotlin's files, types and constructors."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ANY,
    CALLABLE,
    EXPORTED,
    OTHER,
    STATIC,
    TYPE,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.kotlin.functions import ANNOTATION, COMPANION, DATA, INNER
from cqs_lsp.languages.kotlin.properties import PropertyLowering
from cqs_lsp.languages.kotlin.types import TYPES, child_of

_DEFAULT_IMPORTS = (
    "kotlin", "kotlin.annotation", "kotlin.collections", "kotlin.comparisons", "kotlin.io",
    "kotlin.jvm", "kotlin.ranges", "kotlin.sequences", "kotlin.text",
)  # fmt: skip
_JVM_NAME = re.compile(rb'@file:JvmName\("(\w+)"\)')
_TYPE_KINDS: dict[str, Kind] = {"interface": "interface", "enum": "enum", "object": "object"}
_BODIES = ("class_body", "enum_class_body")


class KotlinLowering(PropertyLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._superclass = 0  # of the innermost type

    # The file

    def lower(self, root: Node) -> None:
        for package in _DEFAULT_IMPORTS:  # for when the project is the standard library
            self.open(self.namespace(package))
        self.visit_children(root)

    def on_file_annotation(self, node: Node) -> None:
        self.visit_children(node)
        if named := _JVM_NAME.match(self.source, node.start_byte, node.end_byte):
            place = named.start(1), node.start_byte, node.end_byte
            self.define_at(named[1].decode(), "module", *place, space=TYPE, flags=EXPORTED)

    def on_package_header(self, node: Node) -> None:
        self.declare_package(self.children(child_of(node, "identifier")))
        for definition in self.definitions[1:]:
            if definition.kind == "module":  # the class that holds the file's functions, in Java
                definition.value = self.namespace(self.scopes[0].namespace or "")

    def on_import_header(self, node: Node) -> None:
        if not (segments := self.children(child_of(node, "identifier"))):
            return
        if child_of(node, "wildcard_import"):
            self.import_all(segments)
            return
        alias = child_of(node, "import_alias")
        name = (alias and child_of(alias, "type_identifier")) or segments[-1]
        self.import_one(segments, name, node, VALUE | TYPE | CALLABLE)
        self.definitions[-1].end = name.end_byte

    # Types

    def on_type_alias(self, node: Node) -> None:
        index = self.declare(node, child_of(node, "type_identifier"), "alias", TYPE)
        definition, outer = self.definitions[index], self.scope
        if listed := child_of(node, "type_parameters"):
            self.declare_type_parameters(listed, definition)
        definition.type, self.scope = self.type_in(node), outer

    def on_class_declaration(self, node: Node) -> None:
        kinds = (_TYPE_KINDS[part.type] for part in node.children if part.type in _TYPE_KINDS)
        kind: Kind = next(kinds, "class")
        space = TYPE | VALUE if kind == "object" else TYPE
        index = self.declare(node, child_of(node, "type_identifier"), kind, space)
        definition = self.definitions[index]
        if self.scopes[self.scope].kind == "class" and not definition.flags & INNER:
            definition.flags |= STATIC
        self._type(node, index)
        if kind == "object":  # how Java names it
            self._made_up(index, "INSTANCE", "constant", VALUE).type = self.expression(
                x.DEFINED, index
            )

    on_object_declaration = on_class_declaration

    def on_companion_object(self, node: Node) -> None:
        owner = self.definitions[self.scopes[self.scope].owner]
        index = self.declare(node, child_of(node, "type_identifier"), "object", TYPE | VALUE)
        definition = self.definitions[index]
        definition.flags |= STATIC | COMPANION
        if not definition.name:
            definition.name = "Companion"
            definition.at = next(
                (p for p in node.children if p.type == "companion"), node
            ).start_byte
        if self.scopes[self.scope].kind == "class":
            owner.value = self.expression(x.DEFINED, index)
        self._type(node, index)

    def on_object_literal(self, node: Node) -> Expr:
        index = self.define(None, "object", node)
        self._type(node, index)
        return self.expression(x.DEFINED, index)

    def on_enum_entry(self, node: Node) -> None:
        owner, own = self.scopes[self.scope].owner, self.receivers[-1].this
        index = self.declare(node, child_of(node, "simple_identifier"), "variant", VALUE)
        entry, arguments = self.definitions[index], child_of(node, "value_arguments")
        entry.flags, entry.type = entry.flags | STATIC, own
        self.invocation(
            self.construct_own(max(owner, 0), entry.at), [arguments] if arguments else []
        )
        if body := child_of(node, "class_body"):
            index = self.define(None, "object", body)
            self.definitions[index].bases = (own,)
            self._type(node, index)

    def _type(self, node: Node, index: int) -> None:
        definition, outer = self.definitions[index], (self.initialisers, self._superclass)
        body = child_of(node, *_BODIES)
        definition.header_end = body.start_byte if body else node.end_byte
        if definition.kind == "enum":
            definition.bases = (
                self.builtin("Enum", self.instance(self.expression(x.DEFINED, index))),
            )
        around = self.receivers[-1]
        with self.inside(definition.name, self.expression(x.SELF, index)):
            if listed := child_of(node, "type_parameters"):
                self.declare_type_parameters(listed, definition)
            header, members = self.scope, self.enter("class", index)
            # Constructor parameters are seen by the arguments of the bases, but `this` is not.
            self.scope = header if definition.kind == "object" else members
            self._superclass, self.initialisers = 0, members
            if constructor := child_of(node, "primary_constructor"):
                self._primary_constructor(constructor, index)
            self.receivers.append(around)
            for part in node.named_children:
                if part.type == "delegation_specifier":
                    if self.source.endswith(b" by ", 0, part.start_byte):
                        self._delegate(part)
                        continue
                    definition.bases += (self._base(part, header),)
                elif part.type == "type_constraints":
                    self.constrain(part, definition)
                elif part.is_error:
                    self.visit(part)
            self.receivers.pop()
            self.scope = members
            self.visit_children(body)
        self.initialisers, self._superclass = outer

    def _base(self, specifier: Node, header: int) -> Expr:
        """The type is looked up outside the class, whose members depend on it."""
        first, *rest = self.children(specifier) or [specifier]
        if first.type in ("constructor_invocation", "explicit_delegation"):
            first, *rest = self.children(first)
        inner, self.scope = self.scope, header
        if first.type == "user_type":
            named, arguments = self.type_name(first)
            base = self.instance(named, *arguments)
        else:
            named, base = 0, self.visit(first) if first != specifier else 0
        self.scope = inner
        self._superclass = self._superclass or named
        for part in rest:
            if part.type == "value_arguments":
                self.invocation(named, [part])
            else:
                self.visit(part)
        return base

    def _delegate(self, node: Node) -> Expr:
        """The expression after `by`, which `simplified` has had read as a type."""
        first, *rest = self.children(node) or [node]
        if node.type == "user_type":
            is_called = self.source.startswith(b"(", node.end_byte)
            value = self.use(first, ANY if is_called and not rest else VALUE | TYPE)
            for name in rest:
                value = self.member(value, name)
            return value
        value = self._delegate(first) if first != node else 0
        return self.invocation(value, rest) if rest else value

    def _made_up(self, owner: int, name: str, kind: Kind, space: int) -> Definition:
        """A member that the compiler adds. It stands at its type's name."""
        at, body = self.definitions[owner].at, self.definitions[owner].body
        fields = {"space": space, "flags": ANONYMOUS | EXPORTED, "scope": body}
        return self.definitions[self.define_at(name, kind, at, at, at, **fields)]

    # Constructors

    def _primary_constructor(self, node: Node, owner: int) -> None:
        """Leaves the scope of its parameters open."""
        members = self.scope = self.definitions[owner].body
        constructor = self._made_up(owner, self.definitions[owner].name, "constructor", OTHER)
        index = len(self.definitions) - 1
        constructor.end = constructor.header_end = node.end_byte
        self.modify(constructor, node.child(0))
        self.initialisers = self.enter("function", index)
        for part in node.named_children:
            if part.type == "class_parameter":
                constructor.parameters += (self._class_parameter(part, members),)
        if self.definitions[owner].flags & DATA:
            copy = self._made_up(owner, "copy", "method", CALLABLE)
            copy.parameters, copy.type = constructor.parameters, self.receivers[-1].this
            for position, parameter in enumerate(constructor.parameters, 1):
                component = self._made_up(owner, f"component{position}", "method", CALLABLE)
                component.type = self.definitions[parameter].type

    def _class_parameter(self, node: Node, members: int) -> int:
        name, scope = child_of(node, "simple_identifier"), self.scope
        if child_of(node, "binding_pattern_kind"):
            self.scope = members
            is_element = self.definitions[self.scopes[members].owner].flags & ANNOTATION
            index = self.declare(node, name, "field", VALUE | CALLABLE if is_element else VALUE)
            self.scope = scope
        else:
            index = self.declare(node, name, "parameter", VALUE)
        parameter, last = self.definitions[index], node.children[-1]
        parameter.type = self.type_in(node)
        parameter.flags |= self.nullability(node)
        self.spread(parameter)
        if node.child_count > 2 and last.type not in TYPES and last != name:
            self.default(last, parameter)
        return index

    def on_secondary_constructor(self, node: Node) -> None:
        owner = max(self.scopes[self.scope].owner, 0)
        keyword = next((part for part in node.children if part.type == "constructor"), None)
        index = self.declare(node, keyword, "constructor", OTHER)
        definition = self.definitions[index]
        opening = next((part for part in node.children if part.type == "{"), None)
        definition.header_end = opening.start_byte if opening else node.end_byte
        with self.inside(""):
            self.enter("function", index)
            for part in node.named_children:
                if part.type == "function_value_parameters":
                    definition.parameters = self.parameters(part)
                elif part.type == "constructor_delegation_call":
                    at = part.start_byte
                    if part.children[0].type == "this":
                        self.invocation(self.construct_own(owner, at), part.named_children)
                    else:
                        self.invocation(
                            self.construct_again(self._superclass, at), part.named_children
                        )
                elif part.type != "modifiers":
                    self.visit(part)

    def on_anonymous_initializer(self, node: Node) -> None:
        with self.inside(""):
            self.scope = self.initialisers
            self.enter("block")
            self.visit_children(node)
