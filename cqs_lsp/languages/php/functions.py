"""Lowers PHP's functions, methods and closures."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    CALLABLE,
    DECLARATION,
    EXPORTED,
    OPTIONAL,
    OVERRIDE,
    PRIVATE,
    STATIC,
    TEST,
    VALUE,
    VARIADIC,
    Definition,
    Kind,
)
from cqs_lsp.languages.php.docblocks import RESULT, Span
from cqs_lsp.languages.php.statements import StatementLowering
from cqs_lsp.languages.php.variables import Frame

_ATTRIBUTE_FLAGS = {"Override": OVERRIDE, "Test": TEST}


class FunctionLowering(StatementLowering):
    def modify(self, node: Node, definition: Definition) -> Span:
        """Applies a declaration's modifiers and attributes, and gives its docblock."""
        docblock = self.docblock_of(node)
        definition.flags |= EXPORTED
        for child in node.named_children:
            match child.type:
                case "visibility_modifier" if self.text(child) == "private":
                    definition.flags = definition.flags & ~EXPORTED | PRIVATE
                case "static_modifier":
                    definition.flags |= STATIC
                case "attribute_list":
                    self._attributes(child, definition)
                case "comment" if child.end_byte <= definition.at:
                    docblock = definition.doc = child.start_byte, child.end_byte
        return docblock

    def _attributes(self, listed: Node, definition: Definition) -> None:
        for group in self.children(listed):
            for attribute in self.children(group):
                name = self.text(attribute.child(0)).rpartition("\\")[2]
                definition.flags |= _ATTRIBUTE_FLAGS.get(name, 0)
                definition.decorators += (self.visit(attribute),)

    @contextmanager
    def function_body(self, index: int) -> Iterator[Frame]:
        outer = self.scope, self.frame, self.narrowed, self.block_end, self.hints
        self.frame = Frame(self.enter("function", index))
        self.narrowed, self.block_end, self.hints = {}, 0, {}
        yield self.frame
        self.scope, self.frame, self.narrowed, self.block_end, self.hints = outer

    def on_function_definition(self, node: Node) -> None:
        outer, self.scope = self.scope, self.top  # it is global wherever it stands
        self._function(node, "function")
        self.scope = outer

    def on_method_declaration(self, node: Node) -> None:
        is_constructor = self.text(node.child_by_field_name("name")) == "__construct"
        self._function(node, "constructor" if is_constructor else "method")

    def _function(self, node: Node, kind: Kind) -> None:
        field, outer = node.child_by_field_name, self.scope
        index = self.define(field("name"), kind, node, space=CALLABLE)
        definition, body = self.definitions[index], field("body")
        docblock = self.modify(node, definition)
        definition.header_end = body.start_byte if body else node.end_byte
        definition.flags |= 0 if body else DECLARATION
        documented: dict[str, Expr] = {}
        if docblock[1]:
            self.declare_templates(docblock, definition)
            documented = self.documented_types(docblock)
            self.use_data_providers(docblock)
            if b"@test" in self.source[slice(*docblock)].split():
                definition.flags |= TEST
        declared = self.visit(field("return_type"))
        definition.type = documented.get(RESULT, declared)
        with self.function_body(index):
            definition.parameters = self.parameters(field("parameters"), documented, outer)
            self.visit(body)
            if self.is_vague(definition.type):
                definition.value = self.expression(x.FIRST, self.result(), definition.type)
                definition.type = 0
        self.scope = outer

    def is_vague(self, type_: Expr) -> bool:
        """An overridden member's docblock, or the code, says more than a bare `array` does."""
        return type_ in (0, self.constant("array"))

    def parameters(
        self, listed: Node | None, documented: Mapping[str, Expr], class_scope: int = 0
    ) -> tuple[int, ...]:
        indexes = []
        for node in listed.named_children if listed else ():
            variable = node.child_by_field_name("name")
            if variable is not None and variable.type == "by_ref":
                variable = self.first_child(variable)
            if variable is None or not node.type.endswith("parameter"):
                self.visit(node)
                continue
            indexes.append(self.define(self.first_child(variable), "parameter", node, space=VALUE))
            parameter = self.definitions[indexes[-1]]
            self.frame.homes[parameter.name] = self.scope
            declared = self.visit_field(node, "type")
            parameter.type = documented.get(parameter.name, declared)
            if default := node.child_by_field_name("default_value"):
                parameter.flags |= OPTIONAL
                parameter.value = self.union([self.visit(default), 0])
            if node.type == "variadic_parameter":
                parameter.flags |= VARIADIC
                parameter.value = self.builtin("array", 0, parameter.type)
            if node.type == "property_promotion_parameter" and class_scope:
                self._promote(node, parameter, class_scope)
            else:
                self.visit_field(node, "attributes")
                if parameter.type == self.constant("array") and not parameter.flags & VARIADIC:
                    parameter.type, parameter.value = 0, parameter.type
        return tuple(indexes)

    def _promote(self, node: Node, parameter: Definition, class_scope: int) -> None:
        """One definition is both the parameter and the property, so that they rename together."""
        parameter.kind, parameter.scope = "field", class_scope
        self.frame.promoted.add(parameter.name)
        types = self.documented_types(self.modify(node, parameter))
        parameter.type = next(iter(types.values()), parameter.type)
        if (hooks := node.named_children[-1]).type == "property_hook_list":
            self.hooks(hooks, parameter)

    def hooks(self, listed: Node, property_: Definition) -> None:
        property_.kind, property_.header_end = "property", listed.start_byte
        property_.end = listed.end_byte
        for hook in self.children(listed):
            index = self.define(None, "lambda", hook)
            with self.function_body(index) as frame:
                if given := hook.child_by_field_name("parameters"):
                    self.definitions[index].parameters = self.parameters(given, {})
                else:
                    self.narrowed["$value"], frame.homes["value"] = property_.type, frame.scope
                self.visit_field(hook, "body")

    def on_anonymous_function(self, node: Node) -> Expr:
        field, outer, narrowed = node.child_by_field_name, self.frame, self.narrowed
        expected, index = self.expected_of(node), self.define(None, "lambda", node)
        definition, is_arrow = self.definitions[index], node.type == "arrow_function"
        self.visit(field("attributes"))
        captured = list(outer.homes) if is_arrow else self._captured(node)
        definition.type = self.visit(field("return_type"))
        with self.function_body(index) as frame:
            definition.parameters = self.parameters(field("parameters"), {})
            own = set(frame.homes)
            frame.homes = {name: outer.homes.get(name, 0) for name in captured} | frame.homes
            frame.promoted = outer.promoted.intersection(captured) - own
            self.narrowed = {
                path: type_
                for path, type_ in narrowed.items()
                if path.partition("->")[0][1:] not in own
            }
            for position, parameter in enumerate(definition.parameters if expected else ()):
                given = self.expression(x.PARAMETER, expected, position)
                self.definitions[parameter].value = given
            value = self.visit(field("body"))
            definition.value = value if is_arrow else self.result()
        return self.expression(x.DEFINED, index)

    on_arrow_function = on_anonymous_function

    def on_function_call_expression(self, node: Node) -> Expr:
        """Pest's `test('adds', function () {...})` makes its closure a test."""
        first = len(self.definitions)
        result = super().on_function_call_expression(node)
        if self.source.startswith((b"test(", b"it("), node.start_byte):
            title, *rest = self.children(node.child_by_field_name("arguments")) or [node]
            closures = [d for d in self.definitions[first : first + 1] if d.kind == "lambda"]
            if rest and closures and (quoted := self.text(title))[0] in "'\"":
                test = closures[0]
                test.name, test.kind, test.flags = quoted[1:-1], "test", test.flags | TEST
                test.start, test.at = node.start_byte, title.start_byte + 1
        return result

    def _captured(self, closure: Node) -> list[str]:
        names = []
        for clause in closure.named_children:
            if clause.type == "anonymous_function_use_clause":
                for capture in self.children(clause):
                    name = self.text(capture).lstrip("&$ ")
                    self.frame.homes.setdefault(name, self.frame.scope)
                    self.visit(capture)
                    names.append(name)
        return names
