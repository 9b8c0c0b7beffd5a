"""Lowers Java's parameters, bodies and lambdas."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    VALUE,
    VARIADIC,
)
from cqs_lsp.languages.java.statements import StatementLowering


class FunctionLowering(StatementLowering):
    def parameters(self, listed: Node | None) -> tuple[int, ...]:
        indexes = []
        for parameter in self.children(listed):
            name: Node | None = parameter
            type_ = flags = 0
            if parameter.type in ("formal_parameter", "spread_parameter"):
                name = None
                for part in parameter.named_children:
                    match part.type:
                        case "identifier" | "underscore_pattern":
                            name = part
                        case "variable_declarator":
                            name, flags = part.child(0), VARIADIC
                        case "dimensions":
                            type_ = self.array_of(type_, part)
                        case "annotation" | "marker_annotation":
                            self.visit(part)
                        case _:
                            type_ = self.visit(part) or type_
            elif parameter.type not in ("identifier", "underscore_pattern"):
                self.visit(parameter)
                continue
            value = self.builtin("Array", type_) if flags else 0
            indexes.append(
                self.define(
                    name, "parameter", parameter, space=VALUE, flags=flags, type=type_, value=value
                )
            )
        return tuple(indexes)

    def function_body(self, body: Node, expected: Expr) -> list[Expr]:
        """What it returns."""
        outer = self.expected_result, self.returns
        returns: list[Expr] = []
        self.expected_result, self.returns = expected, returns
        self.visit_children(body)
        self.expected_result, self.returns = outer
        return returns

    def on_lambda_expression(self, node: Node) -> Expr:
        expected, index = self.expected_of(node), self.define(None, "lambda", node)
        definition = self.definitions[index]
        listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        self.enter("function", index)
        if listed is not None and listed.type == "identifier":
            definition.parameters = (self.define(listed, "parameter", space=VALUE),)
        else:
            definition.parameters = self.parameters(listed)
        for position, parameter in enumerate(definition.parameters if expected else ()):
            if not self.definitions[parameter].type:
                self.definitions[parameter].value = self.expression(x.PARAMETER, expected, position)
        result = expected and self.expression(x.RESULT, expected)
        if body is not None and body.type == "block":
            definition.value = self.expression(x.FIRST, *self.function_body(body, result))
        else:
            definition.value = self.visit_expecting(body, result)
        self.leave()
        return self.expression(x.DEFINED, index)
