"""Lowers structs, unions, classes, enums and typedefs."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    DECLARATION,
    EXPORTED,
    FILE_LOCAL,
    HIDDEN,
    OTHER,
    PRIVATE,
    STATIC,
    TYPE,
    VALUE,
    Kind,
)
from cqs_lsp.languages.c.names import ORDINARY
from cqs_lsp.languages.c.scopes import ScopeLowering

KINDS: dict[str, Kind] = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "class_specifier": "class",
    "enum_specifier": "enum",
}


class RecordLowering(ScopeLowering):
    def on_struct_specifier(self, node: Node, given: Node | None = None) -> Expr:
        """`given` is the name that a typedef gives to a type that has none."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            after = node.next_sibling
            if name is not None and (after is None or after.type == ";") and self._stands(node):
                self.forward_declaration(node)
                return 0
            return self.instance(self.name(name, self.tag_traits(name)))
        whole = node.parent if given and node.parent else node
        with self.qualified(name or given, whole) as name:
            index = self._declare_type(name, node, whole)
            definition = self.definitions[index]
            definition.header_end = body.start_byte
            if definition.kind == "enum":
                self._enum(index, node, body)
            else:
                bases = (c for c in node.named_children if c.type == "base_class_clause")
                types = (self.type_of(base) for clause in bases for base in clause.named_children)
                definition.bases = tuple(filter(None, types))
                self.members(index, body)
        self.mark(node.end_byte)
        return self.instance(self.expression(x.DEFINED, index))

    on_union_specifier = on_class_specifier = on_enum_specifier = on_struct_specifier

    def _stands(self, node: Node) -> bool:
        """By itself, rather than as the type of something."""
        parent = node.parent
        return parent is not None and not parent.type.endswith(
            ("descriptor", "parameter_declaration")
        )

    def forward_declaration(self, node: Node) -> None:
        with self.qualified(node.child_by_field_name("name"), node) as name:
            self.definitions[self._declare_type(name, node, node)].flags |= DECLARATION

    def _declare_type(self, name: Node | None, node: Node, whole: Node) -> int:
        kind, scope = KINDS[node.type], self.home
        if name is not None and name.type == "template_type":  # a specialisation
            self.name(name, TYPE)
            index = self.declare(None, kind, whole, space=0, flags=HIDDEN | FILE_LOCAL)
            self.definitions[index].name = self.text(name.child_by_field_name("name"))
            return index
        while not self.is_cpp and self.grammar == "c" and self.scopes[scope].kind == "class":
            scope = self.scopes[scope].parent  # C has no nested names
        return self.declare(name, kind, whole, space=TYPE | OTHER, scope=scope)

    def members(self, index: int, body: Node) -> None:
        definition = self.definitions[index]
        outer = self.this, self.access, self.enclosing_types, self.is_local
        self.enter("class", index)
        self.mark(body.start_byte)
        self.this, self.is_local = self.expression(x.SELF, index), False
        self.access = PRIVATE if definition.kind == "class" else EXPORTED
        self.enclosing_types += (definition.name,)
        for member in body.named_children:
            if member.type == "access_specifier":
                self.access = PRIVATE if self.text(member) == "private" else EXPORTED
            else:
                self.visit(member)
        self.this, self.access, self.enclosing_types, self.is_local = outer
        self.leave()
        if not self.is_cpp and self.grammar != "c":
            self._share_nested_names(definition.body)

    def _share_nested_names(self, body: int) -> None:
        """In a header that C may include, what a struct declares is also known outside it."""
        for index in range(self.scopes[body].owner + 1, len(self.definitions)):
            definition = self.definitions[index]
            is_nested = definition.kind in ("struct", "enum", "import") and definition.name
            if definition.scope == body and is_nested:
                own = self.use_at(x.NAME, definition.name, definition.at, 0, x.IMPLICIT | ORDINARY)
                self.uses[own + x.USE_SCOPE] = body
                self.import_as(definition.name, definition.at, own, self.home)

    def import_as(self, name: str, at: int, use: Expr, scope: int) -> None:
        self.define_at(name, "import", at, at, at, flags=ANONYMOUS, value=use, scope=scope)

    def include_members(self, at: int, macro: bytes) -> None:
        """A macro that stands among a struct's fields may add fields, as a base class would."""
        owner, inner = self.definitions[self.scopes[self.scope].owner], self.scope
        self.leave()
        owner.bases += (self.instance(self.words(at, macro)),)
        self.scope = inner

    def _enum(self, index: int, node: Node, body: Node) -> None:
        self.type_of(node.child_by_field_name("base"))
        is_scoped = node.children[1].type in ("class", "struct")
        home = self.definitions[index].scope
        shared = None if is_scoped else self.scopes[home].namespace
        own = self.instance(self.expression(x.DEFINED, index))
        flags = STATIC | (self.definitions[index].flags & (EXPORTED | PRIVATE))
        self.enter("class" if shared is None else "namespace", index, shared)
        for enumerator in body.named_children:
            name = enumerator.child_by_field_name("name")
            if enumerator.type != "enumerator" or name is None:
                self.visit(enumerator)
                continue
            self.define(name, "variant", enumerator, space=VALUE, flags=flags, type=own)
            self.visit_field(enumerator, "value")
            if shared is None and not is_scoped:
                text, at = self.text(name), name.start_byte
                self.import_as(text, at, self.implicit_member(own, text, at), home)
        self.leave()

    def set_apart(self, index: int, declaration: Node, declarator: Node) -> None:
        """One of several things that a declaration defines spans only its own declarator."""
        written = declaration.child_by_field_name("type")
        has_body = written and written.type in KINDS and written.child_by_field_name("body")
        if has_body or len(declaration.children_by_field_name("declarator")) > 1:
            definition = self.definitions[index]
            definition.start, definition.end = declarator.start_byte, declarator.end_byte
        if has_body and written and (tag := self.text(written.child_by_field_name("name"))):
            self.use_at(x.NAME, tag, declarator.start_byte, 0, OTHER | x.IMPLICIT)

    def on_type_definition(self, node: Node) -> None:
        written, declarators = (
            node.child_by_field_name("type"),
            node.children_by_field_name("declarator"),
        )
        kind = KINDS.get(written.type) if written else None
        tag = written.child_by_field_name("name") if written and kind else None
        first = declarators[0] if declarators else None
        if written and kind and tag is None and first and first.type == "type_identifier":
            base = self.on_struct_specifier(written, declarators.pop(0))
        else:
            base = self.type_of(written)
        for each in declarators:
            declarator = self.declarator(each, base)
            if kind and tag is not None and self.text(each) == self.text(tag):
                # `typedef struct Item Item` makes one name of the two.
                self.declare(each, kind, node, space=TYPE | OTHER, flags=DECLARATION)
            elif declarator.name is not None:
                type_ = self.value_type(declarator)
                index = self.declare(declarator.name, "alias", node, space=TYPE, type=type_)
                self.set_apart(index, node, each)
