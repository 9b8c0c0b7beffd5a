"""What all of Rust's items share: attributes, docs, visibility and a scope for generics."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ENTRY, EXPORTED, OVERRIDE, TEST, TYPE, Definition, Kind
from cqs_lsp.languages.rust.imports import RESTRICTED, ImportLowering
from cqs_lsp.languages.rust.types import MACRO

TEMPLATE = RESTRICTED << 1  # in a macro's rule or input, of which the macro may make anything
EXCUSED = TEMPLATE << 1  # by `#[allow(dead_code)]`
_EXCUSE = re.compile(r"\b(?:allow|expect)\([^)]*\b(?:dead_code|unused)\b")
_COMMENTS = ("line_comment", "block_comment")
_TEST = re.compile(r"(?:\w+::)*(?:\w*test|bench|test_case|quickcheck)\b|cfg\((?:all\()?test\b")
_ENTRY = re.compile(r"(?:unsafe\()?(?:no_mangle|export_name|used|panic_handler|global_allocator)\b")
_DERIVED = re.compile(rb"\bderive\(([^()]*)\)")
_LAST_WORD = re.compile(rb"\b[A-Za-z_]\w*\b(?!\s*:)")


class DeclarationLowering(ImportLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.macros_end = 0  # where a macro defined here goes out of scope; 0 with the file

    def statements(self, nodes: Sequence[Node], end: int) -> Expr:
        outer, value = self.macros_end, 0
        self.macros_end = end or outer
        above: list[Node] = []
        for node in nodes:
            if node.type == "attribute_item" or node.type in _COMMENTS:
                above.append(node)
            else:
                self.above, above = above, []
                value = self.visit(node)
        self.above, self.macros_end = [], outer
        return value

    def on_inner_attribute_item(self, node: Node) -> None:
        owner = self.scopes[self.scope].owner
        if owner >= 0 and _EXCUSE.search(self.text(node)):
            self.definitions[owner].flags |= EXCUSED

    def declare(self, node: Node, kind: Kind, space: int, name: Node | None = None) -> int:
        name = name or node.child_by_field_name("name")
        is_spelled = name is not None and name.type != "metavariable"
        index = self.define(name if is_spelled else None, kind, node, space=space)
        definition, scope = self.definitions[index], self.scopes[self.scope]
        definition.flags |= self.visibility(node) | (
            TEMPLATE if self.templates or self.depth else 0
        )
        if scope.kind == "class":
            owner = self.definitions[scope.owner]
            if owner.kind == "extension" and owner.bases:
                definition.flags |= OVERRIDE | EXPORTED
            elif owner.kind in ("trait", "enum", "variant"):
                definition.flags |= EXPORTED
        if self.above:
            self._annotate(definition)
        return index

    def _annotate(self, definition: Definition) -> None:
        docs = [node for node in self.above if node.child_by_field_name("outer")]
        if docs:
            definition.doc = docs[0].start_byte, docs[-1].end_byte
        for node in self.above:
            for attribute in node.named_children[:1] if node.type == "attribute_item" else ():
                if not docs or node.start_byte >= docs[-1].end_byte:
                    definition.start = min(definition.start, node.start_byte)
                definition.flags |= TEST if _TEST.match(self.text(attribute)) else 0
                definition.flags |= ENTRY if _ENTRY.match(self.text(attribute)) else 0
                definition.flags |= EXCUSED if _EXCUSE.search(self.text(attribute)) else 0
                definition.decorators += tuple(filter(None, self._decorators(attribute)))

    def _decorators(self, attribute: Node) -> Iterator[Expr]:
        """The attribute's own macro, and each that it derives."""
        yield from (self.path(name, MACRO) for name in attribute.named_children[:1])
        for derived in _DERIVED.finditer(self.source, *attribute.byte_range):
            for word in _LAST_WORD.finditer(self.source, *derived.span(1)):
                yield self.use_at(x.NAME, word[0].decode(), word.start(), 0, MACRO)

    @contextmanager
    def generic(self, node: Node, index: int) -> Iterator[Definition]:
        """Opens a scope with the item's type parameters; all scopes opened within end with it."""
        saved = self.scope, self.variables, self.closures
        definition, body = self.definitions[index], node.child_by_field_name("body")
        is_braced = body is not None and body.type != "ordered_field_declaration_list"
        definition.header_end = body.start_byte if body and is_braced else node.end_byte
        if definition.kind in ("function", "method"):
            self.enter("function", index)
        else:
            self.enter("block")
        self.generics(node, index)
        yield definition
        self.scope, self.variables, self.closures = saved

    def define_self(self, owner: int) -> None:
        at, own = self.definitions[owner].at, self.expression(x.SELF, owner)
        self.define_at("Self", "alias", at, at, at, space=TYPE, flags=ANONYMOUS, type=own)
