"""Lowers JSX. An element calls its component, and its attributes are members of the props."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.ecmascript.expressions import ExpressionLowering


class JsxLowering(ExpressionLowering):
    def on_jsx_element(self, node: Node) -> Expr:
        props = 0
        for child in node.named_children:
            if child.type == "jsx_opening_element":
                props = self._opening(child)
            elif child.type == "jsx_closing_element":
                self._component(child)
            elif child.type == "jsx_expression":
                inner = self.first_child(child)
                is_callback = inner is not None and inner.type == "arrow_function"
                wanted = (
                    self.implicit_member(props, "children", child.start_byte) if is_callback else 0
                )
                self._embedded(child, wanted)
            else:
                self.visit(child)
        return self.constant("JSX.Element")

    def on_jsx_self_closing_element(self, node: Node) -> Expr:
        self._opening(node)
        return self.constant("JSX.Element")

    def _component(self, tag: Node) -> Expr:
        """Nothing for a fragment, or an element of the platform such as `div`."""
        name = tag.child_by_field_name("name")
        if name is None or (name.type == "identifier" and self.text(name)[:1].islower()):
            return 0
        return 0 if name.type == "jsx_namespace_name" else self.visit(name)

    def _opening(self, tag: Node) -> Expr:
        """Returns the type of the props."""
        component, props = self._component(tag), 0
        if not self.is_javascript:
            self.type_arguments(tag)
        if component:
            call = self.call(component, 0)
            of_class = self.implicit_member(self.instance(component), "props", tag.start_byte)
            props = self.first(of_class, self.expression(x.EXPECTED, call, 0))
        for attribute in tag.children_by_field_name("attribute"):
            name, *values = self.children(attribute) or [attribute]
            if attribute.type != "jsx_attribute":
                self.visit(attribute)
                continue
            is_prop = component and name.type == "property_identifier" and self.text(name) != "key"
            wanted = self.keyed(props, self.name(name)) if is_prop else self.constant("JSX.Element")
            for value in values:
                self._embedded(value, wanted)
        return props

    def _embedded(self, node: Node, wanted: Expr) -> None:
        for child in node.named_children if node.type == "jsx_expression" else [node]:
            self.visit_expecting(child, wanted)
