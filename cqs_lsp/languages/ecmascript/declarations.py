"""Lowers named functions, classes, interfaces, enums and aliases."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ASSIGNED,
    DECLARATION,
    OVERRIDE,
    PARTIAL,
    PRIVATE,
    STATIC,
    TYPE,
    VALUE,
    Kind,
)
from cqs_lsp.languages.ecmascript.base import FUNCTIONS, Frame, Name
from cqs_lsp.languages.ecmascript.functions import FunctionLowering
from cqs_lsp.languages.ecmascript.jsdoc import Tag

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})
_MODIFIER_FLAGS = {
    b"static": STATIC, b"static get": STATIC, b"private": PRIVATE, b"override": OVERRIDE,
    b"abstract": DECLARATION,
}  # fmt: skip
_PROTOTYPE_OWNER = re.compile(rb"[\w$]+$")
_FIELD_ASSIGNMENT = re.compile(rb"\bthis\.[\w$]+ *=[^=]")


class DeclarationLowering(FunctionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.functions: dict[str, Node] = {}  # those at the top level
        self._hoisted: set[int] = set()
        self._with_prototypes = set()
        for use in re.finditer(rb"\.prototype\b", source) if self.is_javascript else ():
            if owner := _PROTOTYPE_OWNER.search(source[max(use.start() - 60, 0) : use.start()]):
                self._with_prototypes.add(owner[0].decode())

    def assign(
        self,
        name: Name,
        kind: Kind,
        whole: Node,
        value: Node | None,
        flags: int = 0,
        type_: Expr = 0,
        *,
        doc: list[Tag] | None = None,
        scope: int | None = None,
        expected: Expr = 0,
        owner: Frame | None = None,
    ) -> int:
        """Defines a name by its first value: as the function or class itself, if that is one."""
        outer, expected = self.scope, type_ or expected
        home = outer if scope is None else scope
        value_type = value.type if value else ""
        if value is not None and (value_type in FUNCTIONS or value_type == "class"):
            self.scope = home if self.scopes[home].parent == outer else outer
            index = self.declare(name, "method" if kind == "field" else "function", whole, flags)
            if value_type == "class":
                self.class_(value, index, doc or [])
            else:
                self.function_or_constructor(value, index, doc or self.doc(value), expected, owner)
        elif value is not None and value_type == "object" and kind == "constant" and not type_:
            index = self.declare(name, "object", whole, flags)
            self.object(value, index, expected)
        else:
            index = self.declare(name, kind, whole, flags)
            self.definitions[index].type = type_
            self.definitions[index].value = self.visit_expecting(value, expected)
        if (made_in := self.definitions[index].scope) != home:
            self.definitions[index].scope = home
            if self.declared.get((made_in, name.text)) == index:
                del self.declared[made_in, name.text]
            self.declared.setdefault((home, name.text), index)
        self.scope = outer
        return index

    def hoisted(self, name: str) -> int:
        """As `lookup`, but a function further down the file is lowered now."""
        index = self.lookup(name, self.scope)
        if not index and self.scope == 0 and (function := self.functions.get(name)):
            self.on_function_declaration(function)
            self._hoisted.add(function.id)
            return self.lookup(name, 0)
        return index

    def on_function_declaration(self, node: Node) -> None:
        if node.id in self._hoisted:
            return
        name, doc = self.name(node.child_by_field_name("name"), node.start_byte), self.doc(node)
        index = self.declare(name, "function", node)
        self.function_or_constructor(node, index, doc, self.tagged_type(doc, "type"))

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def function_or_constructor(
        self, node: Node, index: int, doc: list[Tag], expected: Expr, owner: Frame | None = None
    ) -> None:
        """A JavaScript function with a prototype, or one that fills in `this`, is a class."""
        definition = self.definitions[index]
        may_construct = self.is_javascript and owner is None and node.type != "arrow_function"
        if not may_construct or not (
            definition.name in self._with_prototypes
            or (
                definition.name[:1].isupper()
                and _FIELD_ASSIGNMENT.search(self.source, node.start_byte, node.end_byte)
            )
        ):
            self.function(node, index, doc, expected, owner)
            return
        definition.kind, definition.space = "class", VALUE | TYPE
        body = self.enter("class", index)
        constructor = self.declare(
            Name("constructor", definition.at, ANONYMOUS), "constructor", node
        )
        self.function(
            node, constructor, doc, owner=Frame(body, self.expression(x.SELF, index), body)
        )
        definition.header_end = self.definitions[constructor].header_end
        self.leave()

    # Classes and interfaces

    def on_class_declaration(self, node: Node) -> Expr:
        outer, name = self.scope, self.name(node.child_by_field_name("name"), node.start_byte)
        if node.type == "class" and name.text:
            self.enter("block")
        index = self.declare(name, "class", node, ASSIGNED if node.type == "class" else 0)
        self.class_(node, index, self.doc(node))
        self.scope = outer
        return self.defined(index)

    on_abstract_class_declaration = on_class = on_class_declaration

    def class_(self, node: Node, index: int, doc: list[Tag]) -> None:
        definition, outer = self.definitions[index], (self.scope, self.generics)
        definition.kind, definition.space = "class", VALUE | TYPE
        definition.decorators = self.decorators(node.children_by_field_name("decorator"))
        if own_name := node.child_by_field_name("name"):
            self.inner_name(own_name, index)
        self.templates(doc, index, node)
        self.type_parameters(node.child_by_field_name("type_parameters"), index)
        bases = [self.type_in(tag) for tag in doc if tag.kind == "extends"]
        for heritage in node.named_children:
            for clause in self.children(heritage) if heritage.type == "class_heritage" else ():
                bases += self._bases(clause)
        bases += [self.type_in(tag) for tag in doc if tag.kind == "implements"]
        definition.bases = tuple(bases)
        self.members(node.child_by_field_name("body"), index)
        self.scope, self.generics = outer

    def _bases(self, clause: Node) -> list[Expr]:
        if clause.type in ("implements_clause", "extends_type_clause"):
            return [self.annotation(child) for child in self.children(clause)]
        if clause.type == "extends_clause":
            value, arguments = self.visit_field(clause, "value"), self.type_arguments(clause)
        else:
            value, arguments = self.visit(clause), []
        return [self.first(self.instance(value, *arguments), self.expression(x.RESULT, value))]

    def on_interface_declaration(self, node: Node) -> int:
        name = self.name(node.child_by_field_name("name"), node.start_byte)
        index = self.declare(name, "interface", node, PARTIAL, TYPE)
        outer = self.scope, self.generics
        self.type_parameters(node.child_by_field_name("type_parameters"), index)
        for clause in node.named_children:
            if clause.type == "extends_type_clause":
                self.definitions[index].bases = tuple(self._bases(clause))
        self.members(node.child_by_field_name("body"), index)
        self.scope, self.generics = outer
        return 0

    def on_type_alias_declaration(self, node: Node) -> None:
        name = self.name(node.child_by_field_name("name"), node.start_byte)
        index = self.declare(name, "alias", node, space=TYPE)
        outer, value = (self.scope, self.generics), node.child_by_field_name("value")
        self.type_parameters(node.child_by_field_name("type_parameters"), index)
        if value is not None and value.type == "object_type" and not outer[1]:
            self.definitions[index].kind = "interface"  # so that its members have a named owner
            self.members(value, index)
        else:
            self.definitions[index].type = self.annotation(value)
        self.scope, self.generics = outer

    def on_enum_declaration(self, node: Node) -> None:
        name = self.name(node.child_by_field_name("name"), node.start_byte)
        index = self.declare(name, "enum", node, PARTIAL, VALUE | TYPE)
        self.definitions[index].bases = (self.constant("Number"),)
        self.enter("class", index)
        values = []
        for member in self.children(node.child_by_field_name("body")):
            key = self.name(member.child_by_field_name("name") or member)
            variant = self.definitions[self.declare(key, "variant", member, STATIC, VALUE | TYPE)]
            variant.value = self.literal_of(f"{name.text} {key.text}")
            values.append(member.child_by_field_name("value"))
        self.enter("block")  # a value may name the other members
        self.open(self.defined(index))
        for value in values:
            self.visit(value)
        self.leave()
        self.leave()

    def members(self, body: Node | None, owner: int) -> None:
        scope, outer = self.enter("class", owner), (self.frame, self.narrowed)
        is_named = self.definitions[owner].kind != "object"
        this = self.expression(x.SELF, owner) if is_named else self.frame.this
        instance, static = (
            Frame(scope, this, scope),
            Frame(scope, self.expression(x.META, this), scope),
        )
        decorators: list[Node] = []
        self.narrowed = {}
        if body is not None and is_named:
            self.definitions[owner].header_end = body.start_byte
        for node in body.named_children if body else ():
            kind, self.frame = node.type, instance
            if kind == "decorator":
                decorators.append(node)
            elif kind in _METHODS or kind in _FIELDS:
                self._member(node, decorators, static)
                decorators = []
            elif kind in ("call_signature", "construct_signature"):
                self.signature(node, Name("<call>", node.start_byte, ANONYMOUS), "method")
            elif kind == "index_signature":
                self.index_signature(node, owner)
            else:
                self.frame = static
                self.visit(node)
        self.frame, self.narrowed = outer
        self.leave()

    def _member(self, node: Node, decorators: list[Node], static: Frame) -> None:
        key = node.child_by_field_name("name") or node.child_by_field_name("property")
        name, doc = self.name(key, node.start_byte), self.doc(node)
        flags, is_accessor = PRIVATE if name.text.startswith("#") else 0, False
        for modifier in node.children if name.at > node.start_byte else ():
            if modifier.end_byte > name.at:
                break
            word = self.source[modifier.start_byte : modifier.end_byte]
            flags |= _MODIFIER_FLAGS.get(word, 0)
            is_accessor |= word in (b"get", b"set", b"static get")
            decorators += [modifier] if modifier.type == "decorator" else []
        values = self.decorators(decorators) if decorators else ()
        if flags & STATIC:
            self.frame = static
        if node.type in _METHODS:
            kind: Kind = "constructor" if name.text == "constructor" else "method"
            index = self.declare(name, "property" if is_accessor else kind, node, flags)
            self.function(node, index, doc, self.tagged_type(doc, "type"), self.frame)
        else:
            type_ = self.annotation(node.child_by_field_name("type")) or self.tagged_type(
                doc, "type"
            )
            value = node.child_by_field_name("value")
            index = self.assign(name, "field", node, value, flags, type_, doc=doc, owner=self.frame)
        if decorators:
            self.definitions[index].decorators = values
            self.definitions[index].start = min(decorators[0].start_byte, node.start_byte)

    def object(self, node: Node, index: int, expected: Expr) -> None:
        raise NotImplementedError
