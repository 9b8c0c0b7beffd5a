"""Lowers imports, exports and namespaces."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ANY,
    DECLARATION,
    EXPORTED,
    HIDDEN,
    PARTIAL,
    TYPE,
    VALUE,
    Definition,
)
from cqs_lsp.languages.ecmascript.base import (
    DEFAULT,
    EXPORTS,
    FUNCTIONS,
    RENAMED_EXPORT,
    Frame,
    Name,
)
from cqs_lsp.languages.ecmascript.objects import ObjectLowering

EXPORT = EXPORTED | HIDDEN


class LinkingLowering(ObjectLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.is_module = False  # rather than a script, whose declarations are global
        self.listed_exports: dict[tuple[int, str], int] = {}  # scope and name -> its flag
        self._namespaces: dict[tuple[int, str], int] = {}  # -> its scope
        self._is_ambient = False

    def alias(self, name: Name, whole: Node, value: Expr, flags: int = 0, scope: int = -1) -> int:
        """Defines a name that stands for what `value` is bound to."""
        scope = self.scope if scope < 0 else scope
        start, end, flags = whole.start_byte, whole.end_byte, flags | name.flags
        self.definitions.append(
            Definition(name.text, "import", scope, name.at, start, end, ANY, flags, value)
        )
        if not flags & HIDDEN:
            self.declared.setdefault((scope, name.text), len(self.definitions) - 1)
        return len(self.definitions) - 1

    def export_local(self, name: Name, local: Name, whole: Node, scope: int, role: int = 0) -> Expr:
        role |= x.IMPLICIT if local.flags else 0
        use = self.use_at(x.NAME, local.text, local.at, 0, ANY | x.IMPORT | role)
        self.alias(name, whole, use, EXPORT, scope)
        if scope == self.scope:
            self.list_export(local.text, name.text)
        return use

    def list_export(self, local: str, exported: str) -> None:
        key, flag = (self.scope, local), EXPORTED if local == exported else RENAMED_EXPORT
        self.listed_exports[key] = self.listed_exports.get(key, 0) | flag

    # Imports

    def on_import_statement(self, node: Node) -> None:
        self.is_module |= self.scope == 0
        source = node.child_by_field_name("source")
        module = self.imported_module(source)
        for clause in node.named_children:
            if clause.type == "import_require_clause":
                module = self.imported_module(clause.child_by_field_name("source"))
                value = self.first(self.export_of(module, EXPORTS, clause.start_byte), module)
                self.alias(self.name(self.first_child(clause)), node, value)
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.alias(self.name(part), node, self._default_of(module, part.start_byte))
                elif part.type == "namespace_import":
                    self.alias(self.name(self.first_child(part)), node, module)
                else:
                    for specifier in self.children(part):
                        self._specifier(specifier, module, 0)

    def _default_of(self, module: Expr, at: int) -> Expr:
        """A CommonJS module's default export is all that it exports."""
        return self.first(*[self.export_of(module, n, at) for n in (DEFAULT, EXPORTS)], module)

    def _specifier(self, node: Node, module: Expr, flags: int) -> None:
        """`a`, or `a as b`. With no module, it exports a name of this file."""
        original = self.name(node.child_by_field_name("name"), node.start_byte)
        renamed = node.child_by_field_name("alias")
        name = self.name(renamed) if renamed else original
        if name.text == "default":
            name = Name(DEFAULT, name.at, ANONYMOUS)
        if not module and flags:
            self.export_local(name, original, node, self.scope)
        elif original.text == "default":
            self.alias(name, node, self._default_of(module, original.at), flags)
        else:
            use = self.use_at(x.MEMBER, original.text, original.at, module, ANY | x.IMPORT)
            self.alias(name, node, use, flags)

    def on_import_alias(self, node: Node) -> None:
        if len(children := self.children(node)) == 2:
            value = 0
            for part in _segments(children[1]):
                value = self.member(value, part, ANY | x.IMPORT, x.MEMBER if value else x.NAME)
            self.alias(self.name(children[0]), node, value)

    # Exports

    def on_export_statement(self, node: Node) -> None:
        self.is_module |= self.scope == 0
        words = {child.type for child in node.children}
        if declaration := node.child_by_field_name("declaration"):
            self._exported_declaration(node, declaration, "default" in words)
        elif "default" in words:
            self.export_value(DEFAULT, node, node.child_by_field_name("value"))
        elif "=" in words:
            self.export_whole(node, self.children(node)[-1] if node.named_child_count else None)
        elif "namespace" not in words:
            module = self.imported_module(node.child_by_field_name("source"))
            if "*" in words:
                self.reexport(module)
            for clause in node.named_children:
                if clause.type == "namespace_export" and clause.named_child_count:
                    self.alias(self.name(self.first_child(clause)), node, module, EXPORT)
                for specifier in self.children(clause) if clause.type == "export_clause" else ():
                    self._specifier(specifier, module, EXPORT)

    def _exported_declaration(self, node: Node, declaration: Node, is_default: bool) -> None:
        decorators = self.decorators(node.children_by_field_name("decorator"))
        for definition in self._declared_by(declaration):
            definition.decorators += decorators
            if definition.start == declaration.start_byte:
                definition.start = node.start_byte
            if not is_default:
                definition.flags |= EXPORTED
            elif definition.name:
                local = Name(definition.name, definition.at, ANONYMOUS)
                self.export_local(
                    Name(DEFAULT, node.start_byte, ANONYMOUS), local, node, self.scope
                )

    def _declared_by(self, node: Node) -> list[Definition]:
        count = len(self.definitions)
        self.visit(node)
        return [d for d in self.definitions[count:] if d.scope == self.scope and d.name]

    def export_value(self, text: str, whole: Node, value: Node | None) -> Expr:
        """Exports an expression under a name of ours."""
        name = Name(text, value.start_byte if value else whole.start_byte, ANONYMOUS)
        if value is not None and value.type == "identifier":
            return self.export_local(name, self.name(value), whole, 0)
        is_definition = value is not None and (value.type in FUNCTIONS or value.type == "class")
        own = value.child_by_field_name("name") if value and is_definition else None
        doc = self.doc(whole)
        type_ = self.tagged_type(doc, "type")
        if own is not None:
            local = self.name(own)
            self.assign(local, "constant", whole, value, 0, type_, doc=doc)
            return self.export_local(name, local._replace(flags=ANONYMOUS), whole, 0)
        return self.defined(
            self.assign(name, "constant", whole, value, EXPORT, type_, doc=doc, scope=0)
        )

    def export_whole(self, whole: Node, value: Node | None) -> Expr:
        """`export =`, and `module.exports =` of anything but an object literal."""
        if value is not None and self.is_required(value):
            exported = self.visit(value)
            self.alias(Name(EXPORTS, value.start_byte, ANONYMOUS), whole, exported, EXPORT, 0)
        else:
            exported = self.export_value(EXPORTS, whole, value)
        self.scopes[0].reexports += (exported,)
        return exported

    def is_required(self, node: Node | None) -> bool:
        """Whether it is `require("m")` or `await import("m")`, or a member of one."""
        while node is not None and node.type in ("member_expression", "parenthesized_expression"):
            node = self.first_child(node)
        return (
            node is not None
            and node.type in ("call_expression", "await_expression")
            and self.source.startswith((b"require(", b"await import("), node.start_byte)
            and self.source.count(b"(", node.start_byte, node.end_byte) == 1
        )

    # Namespaces

    def on_ambient_declaration(self, node: Node) -> None:
        outer, self._is_ambient = self._is_ambient, True
        for child in self.children(node):
            if child.type == "statement_block":  # `declare global`
                self.enter("namespace", namespace="")
                for definition in self._namespace_body(child):
                    if definition.kind == "interface":  # it usually adds to one of the platform's
                        definition.bases += (self.constant("globalThis"),)
                self.leave()
            else:
                for definition in self._declared_by(child):
                    definition.flags |= DECLARATION
                    if definition.start == child.start_byte:
                        definition.start = node.start_byte
        self._is_ambient = outer

    def on_internal_module(self, node: Node) -> None:
        """A namespace that a file opens twice has one scope."""
        name, body, outer = (
            node.child_by_field_name("name"),
            node.child_by_field_name("body"),
            self.scope,
        )
        if name is not None and name.type == "string":
            self._augment(self.imported_module(name), body)
            return
        for depth, segment in enumerate(_segments(name)):
            index = self.declare(
                self.name(segment), "namespace", node, EXPORTED * bool(depth), VALUE | TYPE
            )
            definition = self.definitions[index]
            definition.header_end = body.start_byte if body else 0
            key = self.scope, definition.name
            if key in self._namespaces:
                self.scope = definition.body = self._namespaces[key]
            else:
                self._namespaces[key] = self.enter("namespace", index)
        self._namespace_body(body)
        self.scope = outer

    on_module = on_internal_module

    def _namespace_body(self, body: Node | None) -> list[Definition]:
        outer, self.frame = self.frame, Frame(self.scope)
        declared = [d for statement in self.children(body) for d in self._declared_by(statement)]
        for definition in declared if self._is_ambient else ():
            if definition.kind != "import":
                definition.flags |= EXPORTED | DECLARATION
        self.frame = outer
        return declared

    def _augment(self, module: Expr, body: Node | None) -> None:
        """In `declare module "m"`, an interface adds to the one that m exports."""
        self.enter("namespace")
        for definition in self._namespace_body(body):
            if definition.flags & PARTIAL and definition.kind == "interface" and self.is_module:
                named = self.use_at(x.MEMBER, definition.name, definition.at, module, TYPE)
                definition.kind = "extension"
                definition.receiver = self.instance(named, *definition.type_parameters)
        self.open(module)
        self.leave()


def _segments(node: Node | None) -> list[Node]:
    """The names in `a.b.c`."""
    if node is None or not node.named_child_count:
        return [] if node is None else [node]
    return [*_segments(node.named_children[0]), node.named_children[-1]]
