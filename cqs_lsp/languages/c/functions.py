"""Lowers functions, methods and constructors."""

import re
from bisect import bisect_left

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import (
    CALLABLE,
    DECLARATION,
    ENTRY,
    EXPORTED,
    OTHER,
    OVERRIDE,
    READ_ONLY,
    STATIC,
    TYPE,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.c.names import TEMPLATE_USES
from cqs_lsp.languages.c.records import RecordLowering
from cqs_lsp.languages.c.types import Declarator

_MAINS = frozenset({"main", "wmain", "_tmain", "WinMain", "wWinMain", "DllMain"})
_KEPT_BY_ATTRIBUTE = re.compile(
    rb"(?:__attribute__|\[\[)[^;{}]*(?:constructor|destructor|\b_*used|section|dllexport|interrupt)"
)


class FunctionLowering(RecordLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._is_friend = False

    def on_function_definition(self, node: Node) -> None:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        base = self.type_of(written)
        declarator = self.declarator(node.child_by_field_name("declarator"), base)
        declarator = self.with_conversion(declarator)
        if declarator.function is None or (self.is_local and written is None):
            head = declarator.function or declarator.name  # a macro, with a block after it
            if head is not None:
                self.words(head.start_byte, self.code(head))
            self.visit(body)
        else:
            self.function(node, declarator, declarator.function)

    def on_friend_declaration(self, node: Node) -> None:
        for child in self.children(node):
            if child.type in ("declaration", "function_definition"):
                outer, self.access, self._is_friend = self.access, EXPORTED, True
                self.visit(child)
                self.access, self._is_friend = outer, False
            else:
                self.type_of(child)

    def function(self, node: Node, declarator: Declarator, function: Node) -> None:
        is_friend, self._is_friend = self._is_friend, False
        written = declarator.name
        if is_friend and written is not None and written.type != "operator_name":
            if written.child_count:  # names a function that is declared elsewhere
                self.signature(function, self.name(written, VALUE))
                return
        with self.qualified(written, node) as name:
            scope = self.namespace_scope if is_friend else self.home
            index = self._declare_function(node, name, scope)
            definition, body = self.definitions[index], node.child_by_field_name("body")
            definition.type = declarator.type
            definition.header_end = body.start_byte if body else node.end_byte
            self._flag(definition, node, function)
            self.enter("function", index)
            outer, self.constants = self.constants, {"this": bool(definition.flags & READ_ONLY)}
            self.mark(function.end_byte)
            definition.parameters = self.parameters(function.child_by_field_name("parameters"))
            self.after_parameters(function, definition)
            if node.type == "function_definition":
                self._before_body(node, definition)
                self.function_body(body, definition)
            self.constants = outer
            self.leave()
        self.mark(node.end_byte)

    def _declare_function(self, node: Node, name: Node | None, scope: int) -> int:
        is_member = self.scopes[scope].kind == "class"
        if name is not None and name.type in TEMPLATE_USES:  # a specialisation
            self.type_arguments(name)
            name = name.child_by_field_name("name")
        kind: Kind = "method" if is_member else "function"
        if is_member and self.enclosing_types[-1:] == (self.text(name),):
            kind = "constructor"
        space = OTHER if kind == "constructor" else VALUE | CALLABLE
        index = self.declare(name, kind, node, space=space, scope=scope)
        definition = self.definitions[index]
        if name is not None and name.type == "operator_cast":
            definition.name = " ".join(self.text(name).partition("(")[0].split())
        elif name is not None and name.type == "operator_name":
            definition.name = self.operator_name(name)
        elif name is not None and name.type == "destructor_name":
            self.name(name, TYPE)
        return index

    def _flag(self, definition: Definition, node: Node, function: Node) -> None:
        self.link(definition, self.specifiers(node))
        if node.type != "function_definition" or self.text(node).endswith("0;"):
            definition.flags |= DECLARATION
        if self.is_cpp and any(c.type == "virtual_specifier" for c in function.named_children):
            definition.flags |= OVERRIDE
        if self.is_cpp and self.is_constant(function):
            definition.flags |= READ_ONLY
        if definition.name in _MAINS and definition.scope == 0:
            definition.flags |= ENTRY

    def _before_body(self, node: Node, definition: Definition) -> None:
        for part in node.named_children:
            if part.type == "field_initializer_list":
                definition.header_end = part.start_byte
                self.visit(part)
            elif part.type in ("declaration", "try_statement", "ERROR"):
                outer, self.is_local = self.is_local, True
                first = len(self.definitions)
                self.visit(part)
                self.is_local = outer
                self._type_parameters_late(definition, first)

    def _type_parameters_late(self, function: Definition, first: int) -> None:
        """In `f(a) int a; {`, the list only mentions what the declarations after it define."""
        listed = {self.definitions[index].name: index for index in function.parameters}
        for declared in self.definitions[first:]:
            if declared.scope == function.body and declared.name in listed:
                declared.kind = "parameter"
                self.definitions[listed[declared.name]].flags |= DECLARATION

    def on_field_initializer_list(self, node: Node) -> None:
        for initialiser in node.named_children:
            self._member_initialiser(initialiser)

    def _member_initialiser(self, node: Node) -> None:
        """`count(0)` names a field even where a parameter bears the name; `Base(0)` a type."""
        if node.type != "field_initializer" or node.named_child_count < 2:
            self.visit(node)
            return
        name, *_, given = node.named_children
        inner = self.scope
        self.leave()
        named = self.name(name, VALUE | TYPE)
        self.scope = inner
        self.add_role(named, x.WRITE)
        self.initialise(self.instance(named), given, name.start_byte)

    def with_conversion(self, declarator: Declarator) -> Declarator:
        """In `operator bool() const`, the name holds the result and the parameters."""
        name = declarator.name and self.last_name(declarator.name)
        if name is None or name.type != "operator_cast":
            return declarator
        result = self.type_of(name.child_by_field_name("type"))
        return self.declarator(name.child_by_field_name("declarator"), result)._replace(
            name=declarator.name
        )

    # Shared with variables

    def specifiers(self, node: Node) -> set[str]:
        kinds = ("storage_class_specifier", "type_qualifier")
        return {self.text(child) for child in node.named_children if child.type in kinds}

    def link(self, definition: Definition, specifiers: set[str]) -> None:
        self._take_in_macros(definition)
        head_end = definition.header_end or definition.end
        if _KEPT_BY_ATTRIBUTE.search(self.source, definition.start, head_end):
            definition.flags |= ENTRY
        if "static" in specifiers:
            if self.scopes[definition.scope].kind == "class":
                definition.flags |= STATIC
            else:
                definition.flags &= ~EXPORTED

    def _take_in_macros(self, definition: Definition) -> None:
        """What was blanked just before a declaration is part of it, as `API` is."""
        blanked, text = self.prepared.blanked, self.prepared.text
        index = 0 if self.is_in_fragment else bisect_left(blanked, (definition.start,))
        while index and (macro := blanked[index - 1]).role == "words":
            gap = text[macro.at + len(macro.text) : definition.start]
            if gap.strip() or gap.count(b"\n") > macro.text.startswith((b"__attr", b"[[")):
                break
            definition.start, index = macro.at, index - 1
