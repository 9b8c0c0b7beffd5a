"""Lowers the declarations of variables and fields, and prototypes."""

import re

from tree_sitter import Node

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    DECLARATION,
    STATIC,
    VALUE,
    Kind,
)
from cqs_lsp.languages.c.functions import FunctionLowering
from cqs_lsp.languages.c.records import KINDS
from cqs_lsp.languages.c.types import Declarator
from cqs_lsp.languages.c.words import ANGLES

_DECLARES = re.compile(
    rb"[\w:]++%s(?:::\w+)?[\s*&]*+\w++\s*[({=;]|\w++\s++\(\*?\w++\)\s*\(" % ANGLES
)
_CONSTANT = frozenset({"const", "constexpr"})


class DeclarationLowering(FunctionLowering):
    def on_declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        if not declarators or declarators[0].is_missing:
            self._without_name(written)
            return
        if written is None and self._is_macro_use(declarators[0]):
            self.words(node.start_byte, self.code(node))
            return
        base = self.type_of(written)
        for each in declarators:
            first, whole = len(self.definitions), each
            value = node.child_by_field_name("value")
            if each.type == "init_declarator":
                value = each.child_by_field_name("value")
                each = each.child_by_field_name("declarator") or each
            declarator = self.with_conversion(self.declarator(each, base))
            if declarator.function is None:
                self._variable(node, declarator._replace(type=base and declarator.type), value)
            elif self.is_local:
                self._local_function(node, declarator, declarator.function)
            else:
                self.function(node, declarator, declarator.function)
            for index in () if self.is_local else range(first, len(self.definitions)):
                if (
                    self.definitions[index].end == node.end_byte
                    and self.definitions[index].body < 0
                ):
                    self.set_apart(index, node, whole)
        if node.type == "field_declaration" or node.has_error:
            self._rest(node)

    on_field_declaration = on_declaration

    def on_expression_statement(self, node: Node) -> Expr:
        """The grammar takes `List<Item> all(9);` and `void (*f)(Item *i);` for expressions."""
        text = self.source if self.is_in_fragment else self.prepared.text
        if self.grammar == "cpp" and _DECLARES.match(text, node.start_byte, node.end_byte):
            with self.fragment(
                node.start_byte, self.code(node), b"void f(){volatile ", b"}"
            ) as body:
                self.visit_children(body)
            if body is not None:
                return 0
        return self.last_value(node)

    def _is_macro_use(self, declarator: Node) -> bool:
        """Without a type before it, `NAME(...)` is a constructor or a macro."""
        name = declarator.child_by_field_name("declarator")
        is_plain = name is not None and name.type in ("identifier", "field_identifier")
        return is_plain and self.enclosing_types[-1:] != (self.text(name),)

    def _rest(self, node: Node) -> None:
        for child in node.named_children:
            if child.type in ("bitfield_clause", "ERROR"):
                self.visit(child)

    def _without_name(self, written: Node | None) -> None:
        is_member = self.scopes[self.scope].kind == "class"
        if written is None:
            return
        body = written.child_by_field_name("body")
        is_record = KINDS.get(written.type) in ("struct", "class")
        if is_member and is_record and body and written.child_by_field_name("name") is None:
            self.visit_children(body)  # its members are those of the type around it
        elif is_member and written.type == "type_identifier":
            self.include_members(written.start_byte, self.text(written).encode())
        else:
            self.visit(written)

    # Variables

    def _variable(self, node: Node, declarator: Declarator, given: Node | None) -> None:
        name, type_, _ = declarator
        if name is None:
            self.visit(given)
        elif self.is_local or name.type == "structured_binding_declarator":
            if self.source.startswith(b"extern ", node.start_byte):
                self.use(name, VALUE)
            else:
                self.local(name, node, type_, self._initialised(type_, given, name.start_byte))
        else:
            with self.qualified(name, node) as name:
                self._shared_variable(node, name, type_, given)

    def _shared_variable(
        self, node: Node, name: Node | None, type_: Expr, given: Node | None
    ) -> None:
        if name is None or name.child_count:
            self.visit(name)
            self.visit(given)
            return
        specifiers, is_member = self.specifiers(node), self.scopes[self.home].kind == "class"
        if node.type == "field_declaration":
            after = name.next_named_sibling
            defaults = node.children_by_field_name("default_value")
            given = next((d for d in defaults if d.start_byte > name.start_byte), None)
            given = given if len(defaults) == 1 or given == after else None
        is_constant = not _CONSTANT.isdisjoint(specifiers) and (
            not is_member or "static" in specifiers
        )
        kind: Kind = "constant" if is_constant else "field" if is_member else "variable"
        definition = self.definitions[self.declare(name, kind, node, space=VALUE, type=type_)]
        self.link(definition, specifiers)
        if given is None and ("extern" in specifiers or definition.flags & STATIC):
            definition.flags |= DECLARATION
        definition.value = self._initialised(type_, given, name.start_byte)

    def _initialised(self, type_: Expr, given: Node | None, at: int) -> Expr:
        if given is None or given.type in ("argument_list", "initializer_list"):
            if not type_ and given is not None:
                return self.last_value(given)
            self.initialise(type_, given, at)
            return 0
        value = self.visit(given)
        return 0 if type_ else value

    def _local_function(self, node: Node, declarator: Declarator, function: Node) -> None:
        """In a function, `Lock held(mutex);` is a variable whatever the grammar thinks."""
        listed = function.child_by_field_name("parameters")
        name, type_, _ = declarator
        if listed is None or name is None:
            return
        at, text = listed.start_byte, self.code(listed)
        if self.grammar == "cpp" and listed.named_child_count:
            with self.fragment(at, text, b"void f(){x=g", b";}") as body:
                found = body and body.descendant_for_byte_range(12, 12 + len(text))
                if found is not None:
                    self.initialise(type_, found, 12)
            if found is not None:
                self.local(name, node, type_, 0)
                return
        self.signature(function, type_)
        self.name(name, VALUE)
