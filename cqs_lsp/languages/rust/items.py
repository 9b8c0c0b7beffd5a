"""Lowers a Rust file: its modules, types, traits, impls, functions and macros."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    DECLARATION,
    ENTRY,
    EXPORTED,
    FORWARDING,
    NESTED_ONLY,
    OVERRIDE,
    RECEIVER,
    STATIC,
    TYPE,
    VALUE,
    Definition,
)
from cqs_lsp.languages.rust import modules
from cqs_lsp.languages.rust.expansion import ExpansionLowering
from cqs_lsp.languages.rust.types import ASSOCIATED, FIELD, MACRO

_PATH = re.compile(r'path\s*=\s*"([^"]+)"')
_INNER_DOC = re.compile(rb"(?:^//!.*\n)+|^/\*!(?s:.*?)\*/", re.MULTILINE)
_NAMED_TYPES = ("type_identifier", "primitive_type")


class ItemLowering(ExpansionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._blankets: list[tuple[str, Expr]] = []  # a trait, and a nameless type that has it

    def lower(self, root: Node) -> None:
        file, items = self.definitions[0], root.named_children
        file.space = TYPE
        header_end = next((item.start_byte for item in items if not item.is_extra), 0)
        if doc := _INNER_DOC.search(self.source, 0, header_end):
            file.doc = doc.span()
        self.open(self.special(modules.CRATES))
        self.statements(items, 0)
        for trait, receiver in self._blankets:
            for index, definition in enumerate(self.definitions):
                if definition.kind == "trait" and definition.name == trait:
                    self._extend(index, receiver)

    def on_mod_item(self, node: Node) -> None:
        body, attributes = node.child_by_field_name("body"), self.attributes()
        index = self.declare(node, "module" if body else "import", TYPE)
        definition = self.definitions[index]
        if body is not None:
            definition.header_end = body.start_byte
            self.enter("module", index)
            self.around.append(index)
            self.open(self.special(modules.CRATES))
            self.statements(body.named_children, 0 if "macro_use" in attributes else body.end_byte)
            self.around.pop()
            self.leave()
        elif definition.name:
            path = next((found[1] for found in map(_PATH.match, attributes) if found), "")
            folders = [self.definitions[outer].name for outer in self.around[1:]]
            specifier = modules.AT_PATH * bool(path) + "/".join([*folders, path or definition.name])
            definition.value = self.module(specifier, definition.at, specifier != definition.name)

    def on_foreign_mod_item(self, node: Node) -> None:
        self._body(node)

    def _body(self, node: Node) -> None:
        if body := node.child_by_field_name("body"):
            self.statements(body.named_children, 0)

    # Types

    def on_struct_item(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        has_names = body is not None and body.type != "ordered_field_declaration_list"
        kind = "enum" if node.type == "enum_item" else "struct"
        index = self.declare(node, kind, TYPE if has_names else TYPE | VALUE)  # type: ignore[arg-type]
        with self.generic(node, index):
            self.define_self(index)
            self.enter("class", index)
            if has_names or body is None:
                self._body(node)
                return
            for position, field in enumerate(body.children_by_field_name("type")):
                start, end = field.byte_range
                fields = {"space": FIELD, "flags": ANONYMOUS, "type": self.visit(field)}
                self.define_at(str(position), "field", start, start, end, **fields)

    on_enum_item = on_union_item = on_struct_item

    def on_field_declaration(self, node: Node) -> None:
        self.definitions[self.declare(node, "field", FIELD)].type = self.visit_field(node, "type")

    def on_enum_variant(self, node: Node) -> None:
        enum, body = (
            self.definitions[self.scopes[self.scope].owner],
            node.child_by_field_name("body"),
        )
        index = self.declare(node, "variant", TYPE | VALUE)
        self.visit_field(node, "value")
        if body is not None and body.type == "field_declaration_list":
            self.enter("class", index)
            self._body(node)
            self.leave()
        elif enum.kind == "enum":
            named = self.expression(x.DEFINED, self.scopes[self.scope].owner)
            type_ = self.instance(named, *map(self.instance, enum.type_parameters))
            if body is not None:
                fields = map(self.visit, body.children_by_field_name("type"))
                type_ = self.expression(x.SIGNATURE, type_, *fields)
            self.definitions[index].type = type_

    def on_type_item(self, node: Node) -> None:
        owner = self.definitions[self.scopes[self.scope].owner]
        is_member = self.scopes[self.scope].kind == "class"
        with self.generic(node, self.declare(node, "alias", TYPE)) as alias:
            alias.type = self.visit_field(node, "type")
            if node.type == "associated_type":
                bound = self.all_of(self.bounds(node.child_by_field_name("bounds")))
                at, fields = alias.at, {"space": 0, "flags": ANONYMOUS, "type": bound}
                index = self.define_at(alias.name, "type_parameter", at, at, at, **fields)
                variable = self.expression(x.DEFINED, index)
                alias.type, alias.flags = self.instance(variable), alias.flags | DECLARATION
                owner.type_parameters += (variable,) * is_member
            elif is_member and owner.kind == "extension" and owner.bases:
                owner.bases = (self._with(owner.bases[0], self.binding(alias.name, alias.type)),)

    on_associated_type = on_type_item

    def _with(self, trait: Expr, argument: Expr) -> Expr:
        if trait >= 0 or self.expressions[-trait] != x.INSTANCE:
            return trait
        count = self.expressions[1 - trait]
        return self.instance(*self.expressions[2 - trait : 2 - trait + count], argument)

    # Traits and impls

    def on_trait_item(self, node: Node) -> None:
        index = self.declare(node, "trait", TYPE)
        with self.generic(node, index) as trait:
            self.define_self(index)
            trait.bases = tuple(self.bounds(node.child_by_field_name("bounds")))
            self.enter("class", index)
            self._body(node)

    def on_impl_item(self, node: Node) -> None:
        written, trait = map(node.child_by_field_name, ("type", "trait"))
        name = _last_name(written)
        index = self.define(name, "extension", node, space=TYPE)
        with self.generic(node, index) as block:
            block.receiver = self.visit(written) or self.constant("")
            self.define_self(index)
            block.bases = tuple(filter(None, [self.visit(trait)]))
            self.enter("class", index)
            self._body(node)
            # No name leads to `impl<T> Trait for T` or `for [T]`, so each method stands alone.
            is_blanket = written is not None and self.text(written) in self.variables
            if is_blanket or (name is None and self.text(written)[:1] != "$"):
                self._extend(index, block.receiver)
                self._blankets.append((self.text(_last_name(trait)), block.receiver))

    def _extend(self, owner: int, receiver: Expr) -> None:
        """Makes a block's methods extension functions of the receiver."""
        body = self.definitions[owner].body
        for definition in self.definitions[owner:]:
            if definition.scope == body and definition.kind == "method":
                if not definition.flags & (DECLARATION | STATIC):
                    definition.receiver = definition.receiver or receiver

    # Functions, constants and macros

    def on_function_item(self, node: Node) -> None:
        scope, attributes = self.scopes[self.scope], self.attributes()
        is_member, body = scope.kind == "class", node.child_by_field_name("body")
        index = self.declare(node, "method" if is_member else "function", self._value_space())
        with self.generic(node, index) as function:
            self._parameters(node, function, scope.owner if is_member else -1)
            function.type = self.visit_field(node, "return_type") or self.constant("()")
            if b"async " in self.source[node.start_byte : function.at]:
                function.type = self.builtin("Future", function.type)
            if body is None:
                function.flags |= DECLARATION
            else:
                self.statements(body.named_children, body.end_byte)
                if function.flags & OVERRIDE and self._forwards(function, body, scope.owner):
                    function.flags |= FORWARDING
        if function.name == "main" and function.scope == 0:
            function.flags |= ENTRY
        if any(attribute.startswith("proc_macro") for attribute in attributes):
            function.space |= MACRO
            function.flags |= ENTRY

    on_function_signature_item = on_function_item

    def _forwards(self, method: Definition, body: Node, block: int) -> bool:
        """`fn len(&self) { self.len() }` shows that the type has a `len` of its own."""
        callers = ("self.", "Self::", f"{self.definitions[block].name}::")
        calls = (f"{caller}{method.name}(".encode() for caller in callers if caller != "::")
        starts = (self.source.find(call, *body.byte_range) for call in calls)
        return any(start >= 0 for start in starts)

    def _parameters(self, node: Node, function: Definition, owner: int) -> None:
        for parameter in self.children(node.child_by_field_name("parameters")):
            if parameter.type == "self_parameter":
                own = self.expression(x.SELF, owner) if owner >= 0 else 0
                name = parameter.children[-1]
                index = self.define(name, "parameter", parameter, space=VALUE, type=own)
            elif parameter.type == "parameter":
                index = self.parameter(parameter)
            else:
                self.visit(parameter)
                continue
            function.parameters += (index,)
        first = self.definitions[function.parameters[0]] if function.parameters else None
        if first is not None and first.name == "self":
            first.flags |= RECEIVER
        elif owner >= 0:
            function.flags |= STATIC

    def _value_space(self) -> int:
        return ASSOCIATED if self.scopes[self.scope].kind == "class" else VALUE

    def on_const_item(self, node: Node) -> None:
        is_constant = node.type == "const_item"
        index = self.declare(node, "constant" if is_constant else "variable", self._value_space())
        type_ = self.definitions[index].type = self.visit_field(node, "type")
        self.visit_expecting(node.child_by_field_name("value"), type_)

    on_static_item = on_const_item

    def on_macro_definition(self, node: Node) -> None:
        is_exported = any(attribute.startswith("macro_export") for attribute in self.attributes())
        macro = self.definitions[self.declare(node, "macro", MACRO)]
        macro.visible_from = min(macro.at, self.called_in_rules.pop(macro.name, macro.at))
        macro.block_end = self.macros_end
        macro.flags = macro.flags & ~NESTED_ONLY | (EXPORTED if is_exported else 0)
        self.remember(macro, node)
        for rule in node.named_children:
            if body := rule.child_by_field_name("right"):
                self.template(body)
        self.called_in_rules.pop(macro.name, None)  # it calls itself


def _last_name(type_: Node | None) -> Node | None:
    """`Name` in `&mut dyn path::Name<T> + Send`."""
    while type_ is not None and type_.type not in _NAMED_TYPES:
        if type_.type == "bounded_type":
            type_ = type_.children[0]
        elif type_.type == "function_type":
            return None
        else:
            fields = map(type_.child_by_field_name, ("name", "type", "trait"))
            type_ = next(filter(None, fields), None)
    return type_
