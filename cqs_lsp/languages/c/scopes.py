"""Lowers namespaces, `using` and templates: what decides where a declaration belongs."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import EXPORTED, TYPE, Kind
from cqs_lsp.languages.c.names import ORDINARY, TEMPLATE_USES
from cqs_lsp.languages.c.statements import StatementLowering


class ScopeLowering(StatementLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.scopes[0].namespace = ""
        self.access = EXPORTED  # the flags of what is declared here; 0 for internal linkage
        self._templates: set[int] = set()  # scopes that hold nothing but template parameters
        self._template: tuple[Node, tuple[Expr, ...]] | None = None  # for the next declaration
        self._last_blocks: dict[tuple[int, str], int] = {}

    @property
    def home(self) -> int:
        """The scope that a declaration here adds its name to."""
        scope = self.scope
        while scope in self._templates:
            scope = self.scopes[scope].parent
        return scope

    @property
    def namespace_scope(self) -> int:
        scope = self.scope
        while self.scopes[scope].namespace is None:
            scope = self.scopes[scope].parent
        return scope

    def declare(self, name: Node | None, kind: Kind, whole: Node, **fields: int) -> int:
        """Defines what a declaration declares, with the `template` line before it."""
        fields.setdefault("scope", self.home)
        fields["flags"] = fields.get("flags", 0) | (0 if self.is_local else self.access)
        index = self.define(name, kind, whole, **fields)
        if self._template is not None:
            definition = self.definitions[index]
            definition.start = self._template[0].start_byte
            definition.type_parameters, self._template = self._template[1], None
        return index

    def on_template_declaration(self, node: Node) -> None:
        self._templates.add(self.enter("block"))
        parameters = self.template_parameters(node.child_by_field_name("parameters"))
        self._template = node, parameters
        for child in node.named_children[1:]:
            self.visit(child)
        self._template = None
        self.leave()
        self.mark(node.end_byte)

    def on_template_instantiation(self, node: Node) -> None:
        self.words(node.start_byte, self.code(node))

    def on_concept_definition(self, node: Node) -> None:
        self.declare(node.child_by_field_name("name"), "interface", node, space=TYPE)
        for child in node.named_children[1:]:
            self.visit(child)

    # Namespaces

    def on_namespace_definition(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        outer = self.scope, self.access
        dotted = self.scopes[self.namespace_scope].namespace or ""
        if name is None:
            self.access = 0
        elif node.children[0].type == "inline":  # its members are its parent's
            self.define(name, "import", space=TYPE, value=self.namespace(dotted))
        else:
            for segment in _segments(name):
                dotted = f"{dotted}.{self.text(segment)}".removeprefix(".")
                index = self.define(segment, "namespace", node, space=TYPE)
                self.definitions[index].flags |= EXPORTED
                self.definitions[index].header_end = name.end_byte
                self.enter("namespace", index, dotted)
        self.mark(node.start_byte)
        self.visit_children(body)
        self.scope, self.access = outer
        self.mark(node.end_byte)

    def on_namespace_alias_definition(self, node: Node) -> None:
        value = self.name(node.named_children[-1], TYPE)
        name = node.child_by_field_name("name")
        self.declare(name, "alias", node, space=TYPE, type=self.instance(value))

    def on_using_declaration(self, node: Node) -> None:
        path = self.children(node)[-1:]
        if not path:
            return
        if any(child.type in ("namespace", "enum") for child in node.children):
            self.open(self.name(path[0], TYPE), node.end_byte)
        elif use := self.head_of(self.name(path[0], ORDINARY)):
            self.add_role(use, x.IMPORT)
            name = self.last_name(path[0])
            if self.text(name) != self.text(path[0].child_by_field_name("scope")):  # constructors
                self.define(name, "import", node, value=use, scope=self.home)

    def on_alias_declaration(self, node: Node) -> None:
        index = self.declare(node.child_by_field_name("name"), "alias", node, space=TYPE)
        self.definitions[index].type = self.visit_field(node, "type")

    def last_name(self, name: Node) -> Node:
        while name.type == "qualified_identifier" and (inner := name.child_by_field_name("name")):
            name = inner
        return name

    @contextmanager
    def qualified(self, name: Node | None, whole: Node) -> Iterator[Node | None]:
        """Enters the classes that `A::B::name` is a member of, and gives the last name."""
        outer = self.scope, self.this, self.access, self.enclosing_types
        holder: Expr | None = None
        while name is not None and name.type == "qualified_identifier":
            if scope := name.child_by_field_name("scope"):
                holder = self.name(scope, TYPE, holder)
                self._extend(scope, holder, whole)
            name = name.child_by_field_name("name")
        yield name
        self.scope, self.this, self.access, self.enclosing_types = outer

    def _extend(self, scope: Node, named: Expr, whole: Node) -> None:
        word = scope.child_by_field_name("name") if scope.type in TEMPLATE_USES else scope
        key = self.scope, self.text(word)
        index = self._last_blocks.get(key, 0)
        # Members that follow each other share a block, so that an outline lists them together.
        if index and all(self._is_within(d.scope, index) for d in self.definitions[-1:]):
            self.definitions[index].end = whole.end_byte
            self.scope = self.definitions[index].body
        else:
            index = self.define(word, "extension", whole, space=TYPE, scope=self.home)
            self.definitions[index].receiver = self.instance(named)
            if self._template is not None:  # it must span its member, which starts there
                self.definitions[index].start = self._template[0].start_byte
            self._last_blocks[key] = index
            self.enter("class", index)
        self.this, self.access = self.definitions[index].receiver, 0  # the class says who may
        self.enclosing_types += (key[1],)

    def _is_within(self, scope: int, block: int) -> bool:
        while scope > self.definitions[block].body:
            scope = self.scopes[scope].parent
        return scope == self.definitions[block].body


def _segments(name: Node) -> list[Node]:
    if name.type != "nested_namespace_specifier":
        return [name]
    return [segment for part in name.named_children for segment in _segments(part)]
