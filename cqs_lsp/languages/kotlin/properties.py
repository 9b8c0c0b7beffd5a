"""Lowers Kotlin's properties, with their accessors and delegates."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    VALUE,
    Kind,
)
from cqs_lsp.languages.kotlin.functions import FunctionLowering
from cqs_lsp.languages.kotlin.statements import VARIABLES
from cqs_lsp.languages.kotlin.types import child_of


class PropertyLowering(FunctionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.initialisers = 0  # the scope of the innermost type's constructor parameters
        self._property: tuple[int, Expr] = 0, 0  # the last one, and what `this` is in it

    def on_property_declaration(self, node: Node) -> None:
        declared = child_of(node, *VARIABLES)
        where = self.scopes[self.scope].kind
        if declared is None:
            self.visit_children(node)
        elif where in ("function", "block") or declared.type != "variable_declaration":
            self.visit(child_of(node, "modifiers"))
            type_ = self.type_in(declared)
            self.variables(declared, self._initial_value(node, declared, type_), node, type_)
        else:
            self._member_property(node, declared, "field" if where == "class" else "variable")

    def _member_property(self, node: Node, declared: Node, kind: Kind) -> None:
        index = self.declare(node, child_of(declared, "simple_identifier"), kind, VALUE)
        definition, is_member = self.definitions[index], kind == "field"
        if self.source.endswith(b"const val ", 0, definition.at):
            definition.kind = "constant"
        with self.inside(definition.name):
            if listed := child_of(node, "type_parameters"):
                self.declare_type_parameters(listed, definition)
            if receiver := child_of(node, "receiver_type"):
                self.enter("function", index)
                self.extend(definition, receiver)
            definition.type = self.type_in(declared)
            self._property = index, self.receivers[-1].this
            for accessor in node.named_children:
                if accessor.type in ("getter", "setter"):
                    self.on_getter(accessor)
            if is_member and not receiver:
                self.scope = self.initialisers
            value = self._initial_value(node, declared, definition.type)
            definition.value = value or definition.value
        self._property = index, self._property[1] if receiver else self.receivers[-1].this

    def _initial_value(self, node: Node, declared: Node, type_: Expr) -> Expr:
        value = 0
        for part in node.named_children:
            if part.start_byte < declared.end_byte or part.type in ("getter", "setter"):
                continue
            if part.type == "property_delegate":
                delegate, at = self.last_value(part), part.start_byte
                self.operator(delegate, "provideDelegate", at, 0, 0)
                self.operator(delegate, "setValue", at, 0, 0, 0)
                value = self.operator(delegate, "getValue", at, 0, 0)
            elif not part.is_extra or part.is_error:
                value = self.visit_expecting(part, type_)
        return value

    def on_getter(self, node: Node) -> None:
        """On a line of its own, the grammar puts an accessor after its property."""
        index, this = self._property
        definition, body = self.definitions[index], child_of(node, "function_body")
        self.visit(child_of(node, "modifiers"))
        is_its_own = self.scope == definition.scope or node.end_byte <= definition.end
        if body is None or not index or not is_its_own:
            return
        definition.kind, definition.end = "property", max(definition.end, node.end_byte)
        definition.header_end = definition.header_end or node.start_byte
        with self.inside(definition.name, this):
            if definition.body < 0:
                self.enter("function", index)
            self.scope = definition.body
            self.enter("block")
            own = self.expression(x.DEFINED, index)
            self.unspelled = {**self.unspelled, "field": own}
            if parameter := child_of(node, "parameter_with_optional_type"):
                name = child_of(parameter, "simple_identifier")
                self.local(name, "parameter", parameter, type=self.type_in(parameter), value=own)
                self.visit(body)
            else:
                definition.type = self.type_in(node) or definition.type
                self.body(body, definition)

    on_setter = on_getter
