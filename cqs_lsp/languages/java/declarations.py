"""Lowers Java's files, types and members."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    DECLARATION,
    ENTRY,
    EXPORTED,
    OTHER,
    OVERRIDE,
    PRIVATE,
    STATIC,
    TEST,
    TYPE,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.java.functions import FunctionLowering
from cqs_lsp.languages.java.packages import TEST_ANNOTATIONS
from cqs_lsp.languages.java.types import ANNOTATIONS

_MODIFIER_FLAGS = {"public": EXPORTED, "protected": EXPORTED, "private": PRIVATE, "static": STATIC}
_ANNOTATION_FLAGS = {"Override": OVERRIDE, **dict.fromkeys(TEST_ANNOTATIONS, TEST)}
_TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}
_CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})


class JavaLowering(FunctionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._superclass = 0  # of the innermost type
        self._components: tuple[int, ...] = ()  # of the innermost type, if it is a record

    # The file

    def lower(self, root: Node) -> None:
        self.open(self.namespace("java.lang"))
        for child in root.named_children:
            if child.type == "local_variable_declaration":  # a field of a file with no class
                self.on_field_declaration(child)
            else:
                self.visit(child)

    def _segments(self, node: Node) -> list[Node]:
        segments: list[Node] = []
        for child in node.named_children:
            if child.type == "identifier":
                segments.append(child)
            elif child.type == "scoped_identifier":
                segments += self._segments(child)
            elif child.type in ANNOTATIONS:
                self.visit(child)
        return segments

    def on_package_declaration(self, node: Node) -> None:
        self.declare_package(self._segments(node))

    def on_import_declaration(self, node: Node) -> None:
        if not (segments := self._segments(node)):
            return
        is_static = node.children[1].type == "static"
        if node.named_children[-1].type == "asterisk":
            self.import_all(segments, is_static)
        else:
            space = VALUE | TYPE | CALLABLE if is_static else TYPE
            self.import_one(segments, segments[-1], node, space, 1 + is_static)

    def on_module_declaration(self, node: Node) -> None:
        for directive in self.children(node.child_by_field_name("body")):
            if directive.type in ("provides_module_directive", "uses_module_directive"):
                for name in self.children(directive):
                    self.type_name(name)

    def _declared(self, node: Node, kind: Kind, space: int, name: Node | None) -> int:
        index = self.define(name, kind, node, space=space)
        definition = self.definitions[index]
        definition.flags |= self._modifiers(node, definition)
        return index

    def _modifiers(self, node: Node, definition: Definition) -> int:
        """Their flags. Annotations become the definition's decorators."""
        flags, first = 0, node.child(0)
        for modifier in first.children if first and first.type == "modifiers" else ():
            if modifier.type in ANNOTATIONS:
                name = self.text(modifier.child_by_field_name("name")).rpartition(".")[2]
                flags |= _ANNOTATION_FLAGS.get(name, 0) | self.kept_by(modifier)
                definition.decorators += (self.on_annotation(modifier),)
            else:
                flags |= _MODIFIER_FLAGS.get(modifier.type, 0)
                if modifier.type == "final" and definition.kind == "field" and flags & STATIC:
                    definition.kind = "constant"
        is_in_interface = self.definitions[self.scopes[self.scope].owner].kind == "interface"
        if is_in_interface and self.scopes[self.scope].kind == "class" and not flags & PRIVATE:
            flags |= EXPORTED
        return flags

    # Types

    def on_class_declaration(self, node: Node) -> None:
        field, outer_scope = node.child_by_field_name, self.scope
        index = self._declared(node, _TYPE_KINDS[node.type], TYPE, field("name"))
        definition, body = self.definitions[index], field("body")
        self.declare_type_parameters(node, definition)
        bases, superclass = [], 0
        for child in node.named_children:
            match child.type:
                case "superclass":
                    bases.append(superclass := self.last_value(child))
                case "super_interfaces" | "extends_interfaces":
                    listed = (t for types in self.children(child) for t in self.children(types))
                    bases += map(self.visit, listed)
                case "permits":
                    self.visit(child)
        if definition.kind == "enum":
            bases.insert(0, self.builtin("Enum", self.instance(self.expression(x.DEFINED, index))))
        definition.bases = tuple(bases)
        definition.header_end = (body.start_byte) if body else node.end_byte
        self._type_body(index, body, superclass, field("parameters"))
        self.scope = outer_scope

    on_record_declaration = on_enum_declaration = on_class_declaration
    on_interface_declaration = on_annotation_type_declaration = on_class_declaration

    def _type_body(
        self, index: int, body: Node | None, superclass: Expr = 0, components: Node | None = None
    ) -> None:
        outer = self.owner, self.this, self._superclass, self._components
        self.enter("class", index)
        self.owner, self.this, self._superclass = index, self.expression(x.SELF, index), superclass
        definition, members = self.definitions[index], body.named_children if body else []
        constructors = [member for member in members if member.type in _CONSTRUCTORS]
        if components is not None:
            self._record(components, constructors)
        elif superclass and not constructors:
            self.call(self.construct_again(superclass, definition.at))
        for member in members:
            self.visit(member)
        self.leave()
        self.owner, self.this, self._superclass, self._components = outer

    def _record(self, components: Node, constructors: Sequence[Node]) -> None:
        """A component is at once a field, its accessor and a parameter of the constructor."""
        self._components = self.parameters(components)
        for index in self._components:
            component = self.definitions[index]
            component.kind, component.space = "field", VALUE | CALLABLE
            component.flags |= EXPORTED
        spelled = self._parameter_names(components)
        for constructor in constructors:
            listed = constructor.child_by_field_name("parameters")
            if listed is None or self._parameter_names(listed) == spelled:
                return
        at = self.definitions[self.owner].at
        made = self.define_at(
            self.definitions[self.owner].name, "constructor", at, at, at, space=OTHER
        )
        self.definitions[made].flags = ANONYMOUS | EXPORTED
        self.definitions[made].parameters = self._components

    def _parameter_names(self, parameters: Node) -> list[str]:
        return [self.text(p.child_by_field_name("name")) for p in self.children(parameters)]

    def on_enum_constant(self, node: Node) -> None:
        field = node.child_by_field_name
        definition = self.definitions[self._declared(node, "variant", VALUE, field("name"))]
        definition.flags |= STATIC | EXPORTED
        definition.type = self.this
        if self.owner >= 0:
            constructor = self.construct_own(self.owner, definition.at)
            self.call_with(constructor, self.children(field("arguments")))
        if body := field("body"):
            self._anonymous_class(body, self.this)

    def on_object_creation_expression(self, node: Node) -> Expr:
        field, first = node.child_by_field_name, node.children[0]
        made = field("type")
        if made is None:
            self.visit_children(node)
            return 0
        is_generic = made.type == "generic_type"
        if first.type == "new":
            named = self.type_name(made)
        else:  # outer.new Inner()
            named = self.member(self.visit(first), made.child(0) if is_generic else made, TYPE)
        self.add_role(named, x.CONSTRUCT)
        arguments = self.type_arguments(made.named_children[-1]) if is_generic else []
        callee = self.expression(x.APPLY, named, *arguments) if arguments else named
        call = self.call_with(callee, self.children(field("arguments")))
        value = call if is_generic and not arguments else self.instance(named, *arguments)
        if (body := node.children[-1]).type == "class_body":
            return self._anonymous_class(body, value)
        return value

    def _anonymous_class(self, body: Node, base: Expr) -> Expr:
        index = self.define(None, "object", body, header_end=body.start_byte)
        self.definitions[index].bases = (base,)
        self._type_body(index, body)
        return self.expression(x.DEFINED, index)

    # Members

    def on_field_declaration(self, node: Node) -> None:
        declarators, outer = node.children_by_field_name("declarator"), self.scope
        type_, first = self.visit_field(node, "type"), None
        for declarator in declarators:
            field = declarator.child_by_field_name
            whole = node if len(declarators) == 1 else declarator
            definition = self.definitions[self.define(field("name"), "field", whole, space=VALUE)]
            if first is None:
                first = definition
                definition.flags |= self._modifiers(node, definition)
            definition.kind, definition.decorators = first.kind, first.decorators
            definition.flags |= first.flags & ~ANONYMOUS
            if node.type == "constant_declaration":
                definition.kind, definition.flags = "constant", definition.flags | STATIC
            definition.type = self.array_of(type_, field("dimensions"))
            if value := field("value"):
                if self.source.find(b"instanceof", value.start_byte, value.end_byte) >= 0:
                    self.enter("block")  # a pattern's variable is no member
                self.visit_expecting(value, definition.type)
                self.scope = outer

    on_constant_declaration = on_field_declaration

    def on_method_declaration(self, node: Node) -> None:
        field, outer_scope = node.child_by_field_name, self.scope
        is_constructor = node.type in _CONSTRUCTORS
        kind: Kind = "constructor" if is_constructor else "method" if self.scope else "function"
        index = self._declared(node, kind, OTHER if is_constructor else CALLABLE, field("name"))
        definition, body = self.definitions[index], field("body")
        self.declare_type_parameters(node, definition)
        definition.type = self.array_of(self.visit(field("type")), field("dimensions"))
        definition.header_end = body.start_byte if body else node.end_byte
        if body is None and b"native " not in self.source[node.start_byte : definition.at]:
            definition.flags |= DECLARATION
        self.enter("function", index)
        definition.parameters = self.parameters(field("parameters"))
        if node.type == "compact_constructor_declaration":
            definition.parameters = self._components
        if definition.name == "main" and len(definition.parameters) < 2:
            definition.flags |= 0 if definition.flags & PRIVATE else ENTRY
        for child in node.named_children:
            if child.type in ("throws", "ERROR"):
                self.visit(child)
        self.visit(field("value"))  # an annotation element's default
        if body is not None:
            if is_constructor and self._superclass and not _delegates(body):
                self.call(self.construct_again(self._superclass, body.start_byte))
            self.function_body(body, definition.type)
        self.scope = outer_scope

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        keyword = node.child_by_field_name("constructor") or node
        self.visit_field(node, "object")
        if keyword.type == "this" and self.owner >= 0:
            constructor = self.construct_own(self.owner, keyword.start_byte)
        else:
            constructor = self.construct_again(self._superclass, keyword.start_byte)
        self.call_with(constructor, self.children(node.child_by_field_name("arguments")))


def _delegates(body: Node) -> bool:
    return any(child.type == "explicit_constructor_invocation" for child in body.named_children)
