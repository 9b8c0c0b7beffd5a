"""Lowers Go's types and signatures. A pointer is treated as what it points to."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import DECLARATION, EXPORTED, TYPE, VALUE, VARIADIC, Definition, Kind
from cqs_lsp.languages.lowering import Lowering

NAMES = VALUE | TYPE  # one name space holds all but labels
BODIES: dict[str, Kind] = {"struct_type": "struct", "interface_type": "interface"}


class TypeLowering(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.declared: set[tuple[int, str]] = set()  # scope, name
        self.qualifiers: set[str] = set()  # names that stand before an exported member

    def declare(self, name: Node | None, kind: Kind, whole: Node | None, **fields: int) -> int:
        index = self.define(name, kind, whole, space=NAMES, **fields)
        definition = self.definitions[index]
        self.declared.add((definition.scope, definition.name))
        if definition.name == "_":
            definition.space = 0
        elif definition.name[:1].isupper() and self.scopes[self.scope].kind in ("module", "class"):
            definition.flags |= EXPORTED
        return index

    def named(self, node: Node | None) -> Expr:
        """The use that a type's name is."""
        if node is None or node.type != "qualified_type":
            return self.use(node, NAMES)
        package = node.child_by_field_name("package")
        self.qualifiers.add(self.text(package))
        return self.member(self.use(package, NAMES), node.child_by_field_name("name"), NAMES)

    def on_type_identifier(self, node: Node) -> Expr:
        return self.instance(self.named(node))

    on_qualified_type = on_type_identifier

    def on_generic_type(self, node: Node) -> Expr:
        named = self.named(node.child_by_field_name("type"))
        return self.instance(named, *self.type_arguments(node))

    def type_arguments(self, node: Node) -> list[Expr]:
        return [self.visit(t) for t in self.children(node.child_by_field_name("type_arguments"))]

    def on_type_elem(self, node: Node) -> Expr:
        return self.union([self.visit(option) for option in self.children(node)])

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> Expr:
        return self.builtin("_Slice", self.last_value(node))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> Expr:
        return self.builtin("_Map", self.visit_field(node, "key"), self.visit_field(node, "value"))

    def on_channel_type(self, node: Node) -> Expr:
        return self.builtin("_Channel", self.visit_field(node, "value"))

    def on_function_type(self, node: Node) -> Expr:
        taken = self._types(node.child_by_field_name("parameters"))
        return self.expression(x.SIGNATURE, self._result(node, False), *taken)

    # Structs and interfaces

    def on_struct_type(self, node: Node) -> Expr:
        if not node.named_child_count:
            return self.constant("any")
        index = self.define(None, BODIES[node.type], node)
        self.members(index, node)
        return self.instance(self.expression(x.DEFINED, index))

    on_interface_type = on_struct_type

    def members(self, owner: int, body: Node) -> None:
        self.enter("class", owner)
        self.definitions[owner].header_end = body.children[0].end_byte
        listed = body if body.type == "interface_type" else body.named_children[-1]
        for member in self.children(listed):
            if member.type == "field_declaration":
                self._field(member, self.definitions[owner])
            elif member.type == "method_elem":
                name = member.child_by_field_name("name")
                self.signature(member, self.declare(name, "method", member, flags=DECLARATION))
                self.leave()
            elif embedded := self.visit(member):
                self.definitions[owner].bases += (embedded,)
        self.leave()

    def _field(self, node: Node, owner: Definition) -> None:
        written = node.child_by_field_name("type")
        type_, names = self.visit(written), node.children_by_field_name("name")
        if not names and written is not None:  # embedded: the field bears the type's name
            owner.bases += (type_,)
            written = written.child_by_field_name("type") or written
            names = [written.child_by_field_name("name") or written]
        tags = (self.constant("string"),) if node.child_by_field_name("tag") else ()
        for name in names:
            self.definitions[self.declare(name, "field", node, type=type_)].decorators = tags

    # Signatures

    def type_parameters(self, node: Node, definition: Definition) -> None:
        """Leaves their scope open."""
        if (listed := node.child_by_field_name("type_parameters")) is None:
            return
        self.enter("block")
        for group in self.children(listed):
            bound = self.visit_field(group, "type")
            for name in group.children_by_field_name("name"):
                index = self.declare(name, "type_parameter", name, type=bound)
                definition.type_parameters += (self.expression(x.DEFINED, index),)

    def signature(self, node: Node, function: int) -> None:
        """Defines the parameters and results in a new scope, which it leaves open."""
        definition, body = self.definitions[function], node.child_by_field_name("body")
        definition.header_end = body.start_byte if body else node.end_byte
        self.enter("function", function)
        listed = node.child_by_field_name("parameters")
        definition.parameters = tuple(self._parameters(listed, definition.header_end))
        definition.type = self._result(node, True, definition.header_end)

    def _parameters(self, listed: Node | None, visible_from: int) -> list[int]:
        indexes = []
        for group in self.children(listed):
            fields = {"type": self.visit_field(group, "type"), "visible_from": visible_from}
            if group.type == "variadic_parameter_declaration":
                fields |= {"flags": VARIADIC, "value": self.builtin("_Slice", fields["type"])}
            for name in group.children_by_field_name("name") or (None,):
                indexes.append(self.declare(name, "parameter", group, **fields))
        return indexes

    def _result(self, node: Node, defines: bool, visible_from: int = 0) -> Expr:
        result = node.child_by_field_name("result")
        if result is None or result.type != "parameter_list":
            return self.visit(result)
        if defines:
            types = [self.definitions[i].type for i in self._parameters(result, visible_from)]
        else:
            types = self._types(result)
        return types[0] if len(types) == 1 else self.expression(x.TUPLE, *types)

    def _types(self, listed: Node | None) -> list[Expr]:
        types = []
        for group in self.children(listed):
            count = len(group.children_by_field_name("name")) or 1
            types += [self.visit_field(group, "type")] * count
        return types
