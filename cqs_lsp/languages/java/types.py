"""Lowers Java's types and annotations."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, TYPE, Definition
from cqs_lsp.languages.java.packages import PackageLowering

ANNOTATIONS = frozenset({"annotation", "marker_annotation"})


class TypeLowering(PackageLowering):
    """A visited type's value is an instance of it."""

    def on_type_identifier(self, node: Node) -> Expr:
        at = node.start_byte
        name = self.source[at : node.end_byte].decode()
        if name == "var" or not name:
            return 0
        return self.expression(x.INSTANCE, self.use_at(x.NAME, name, at, 0, TYPE))

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        return self.instance(self.type_name(node))

    def on_generic_type(self, node: Node) -> Expr:
        return self.instance(self.type_name(node), *self.type_arguments(node.named_children[-1]))

    def on_integral_type(self, node: Node) -> Expr:
        return self.constant(self.text(node))

    on_floating_point_type = on_boolean_type = on_void_type = on_integral_type

    def on_array_type(self, node: Node) -> Expr:
        element = self.visit_field(node, "element")
        return self.array_of(element, node.child_by_field_name("dimensions"))

    def array_of(self, element: Expr, dimensions: Node | None) -> Expr:
        if dimensions is not None:
            for _ in range(self.source.count(b"[", dimensions.start_byte, dimensions.end_byte)):
                element = self.builtin("Array", element)
        return element

    def type_name(self, node: Node | None) -> Expr:
        """The use that names a type, without its type arguments."""
        if node is None:
            return 0
        match node.type:
            case "generic_type":
                return self.type_name(self.first_child(node))
            case "scoped_type_identifier" | "scoped_identifier":
                outer, *annotations, name = node.named_children
                for annotation in annotations:
                    self.visit(annotation)
                return self.member(self._qualifier(outer), name, TYPE)
            case "type_identifier" | "identifier":
                return self.use(node, TYPE)
        self.visit(node)
        return 0

    def _qualifier(self, node: Node) -> Expr:
        if node.type == "generic_type":
            return self.visit(node)
        text = self.text(node)
        if all(segment[:1].islower() for segment in text.split(".")):
            return self.namespace(text)
        return self.type_name(node)

    def type_arguments(self, node: Node | None) -> list[Expr]:
        """None at all for `<?>`, so that the type parameters' own bounds apply."""
        if node is None or node.type != "type_arguments":
            return []
        arguments = [self.visit(child) for child in node.named_children if not child.is_extra]
        return arguments if any(arguments) else []

    def declare_type_parameters(self, node: Node, definition: Definition) -> None:
        """Leaves their scope open."""
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return
        self.enter("block")
        for parameter in self.children(listed):
            index = 0
            for part in parameter.named_children:
                if part.type == "type_identifier":
                    index = self.define(part, "type_parameter", parameter, space=TYPE)
                    definition.type_parameters += (self.expression(x.DEFINED, index),)
                elif part.type == "type_bound" and index:
                    bounds = [self.visit(bound) for bound in self.children(part)]
                    self.definitions[index].type = self.union(bounds)
                else:
                    self.visit(part)

    def on_annotation(self, node: Node) -> Expr:
        named = self.type_name(node.child_by_field_name("name"))
        for argument in self.children(node.child_by_field_name("arguments")):
            if argument.type == "element_value_pair":
                self.member(named, argument.child_by_field_name("key"), CALLABLE)
                self.visit_field(argument, "value")
            elif named:
                self.use_at(x.MEMBER, "value", argument.start_byte, named, CALLABLE | x.IMPLICIT)
                self.visit(argument)
        return named

    on_marker_annotation = on_annotation
