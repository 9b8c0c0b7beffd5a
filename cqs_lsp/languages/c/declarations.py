"""Lowers variables, fields and functions."""

import re
from bisect import bisect_left

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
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
from cqs_lsp.languages.c.records import KINDS, RecordLowering
from cqs_lsp.languages.c.types import Declarator

MAINS = frozenset({"main", "wmain", "_tmain", "WinMain", "wWinMain", "DllMain"})
_KEPT_BY_ATTRIBUTE = re.compile(
    rb"(?:__attribute__|\[\[)[^;{}]*(?:constructor|destructor|\b_*used|section|dllexport|interrupt)"
)
_CONSTANT = frozenset({"const", "constexpr"})


class DeclarationLowering(RecordLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._is_friend = False

    def on_declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        if not declarators or declarators[0].is_missing:
            self._without_name(written)
            return
        base = self.type_of(written)
        for each in declarators:
            value = node.child_by_field_name("value")
            if each.type == "init_declarator":
                value = each.child_by_field_name("value")
                each = each.child_by_field_name("declarator") or each
            declarator = self._with_conversion(self.declarator(each, base))
            if declarator.function is None:
                self._variable(node, declarator._replace(type=base and declarator.type), value)
            elif self.is_local:
                self._local_function(node, declarator, declarator.function)
            else:
                self._function(node, declarator, declarator.function)
        if node.type == "field_declaration" or node.has_error:
            self._rest(node)

    on_field_declaration = on_declaration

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

    def _with_conversion(self, declarator: Declarator) -> Declarator:
        """In `operator bool() const`, the name holds the result and the parameters."""
        name = declarator.name and self.last_name(declarator.name)
        if name is None or name.type != "operator_cast":
            return declarator
        result = self.type_of(name.child_by_field_name("type"))
        return self.declarator(name.child_by_field_name("declarator"), result)._replace(
            name=declarator.name
        )

    def _specifiers(self, node: Node) -> set[str]:
        kinds = ("storage_class_specifier", "type_qualifier")
        return {self.text(child) for child in node.named_children if child.type in kinds}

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
        specifiers, is_member = self._specifiers(node), self.scopes[self.home].kind == "class"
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
        self._link(definition, specifiers)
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

    def _link(self, definition: Definition, specifiers: set[str]) -> None:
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

    def _local_function(self, node: Node, declarator: Declarator, function: Node) -> None:
        """In a function, `Lock held(mutex);` is a variable whatever the grammar thinks."""
        listed = function.child_by_field_name("parameters")
        name, type_, _ = declarator
        if listed is None or name is None:
            return
        at, text = listed.start_byte, self.text(listed).encode()
        if self.grammar == "cpp" and listed.named_child_count and not self.is_in_fragment:
            text = self.prepared.text[at : listed.end_byte]
            with self.fragment(at, text, b"void f(){x=g", b";}") as body:
                found = body and body.descendant_for_byte_range(12, 12 + len(text))
                if found is not None:
                    self.initialise(type_, found, 12)
            if found is not None:
                self.local(name, node, type_, 0)
                return
        self.signature(function, type_)
        self.name(name, VALUE)

    # Functions

    def on_function_definition(self, node: Node) -> None:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        base = self.type_of(written)
        declarator = self.declarator(node.child_by_field_name("declarator"), base)
        declarator = self._with_conversion(declarator)
        if declarator.function is None or (self.is_local and written is None):
            head = declarator.function or declarator.name  # a macro, with a block after it
            if head is not None:
                self.words(head.start_byte, self.text(head).encode())
            self.visit(body)
        else:
            self._function(node, declarator, declarator.function)

    def on_friend_declaration(self, node: Node) -> None:
        for child in self.children(node):
            if child.type in ("declaration", "function_definition"):
                outer, self.access, self._is_friend = self.access, EXPORTED, True
                self.visit(child)
                self.access, self._is_friend = outer, False
            else:
                self.type_of(child)

    def _function(self, node: Node, declarator: Declarator, function: Node) -> None:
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
        self._link(definition, self._specifiers(node))
        if node.type != "function_definition" or self.text(node).endswith("0;"):
            definition.flags |= DECLARATION
        if self.is_cpp and any(c.type == "virtual_specifier" for c in function.named_children):
            definition.flags |= OVERRIDE
        if self.is_cpp and self.is_constant(function):
            definition.flags |= READ_ONLY
        if definition.name in MAINS and definition.scope == 0:
            definition.flags |= ENTRY

    def _before_body(self, node: Node, definition: Definition) -> None:
        for part in node.named_children:
            if part.type == "field_initializer_list":
                definition.header_end = part.start_byte
                for initialiser in part.named_children:
                    self._member_initialiser(initialiser)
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
