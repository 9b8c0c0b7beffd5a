"""Lowers names, qualified or not, and the words of text that is never parsed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node, Parser

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, CALLABLE, OTHER, TYPE, VALUE
from cqs_lsp.languages.c.repairs import Repairs, prepared
from cqs_lsp.languages.c.words import KEYWORDS
from cqs_lsp.languages.lowering import Lowering

# Name spaces: OTHER holds tags and constructors, CALLABLE the macros that take arguments.
ORDINARY = VALUE | TYPE
CALLED = VALUE | TYPE | CALLABLE
TEMPLATE_USES = frozenset({"template_type", "template_function", "template_method"})
_WORD = re.compile(rb"(?:(->|\.|::)\s*)?(?<![\w\x80-\xff])([A-Za-z_][\w\x80-\xff]*)(?=\s*(\()?)")


class NameLowering(Lowering):
    grammar: ClassVar[str]

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.prepared = prepared(source, self.grammar == "cpp")
        self.is_cpp = self.prepared.is_cpp
        self.macro_parameters: frozenset[str] = frozenset()
        self.this: Expr = 0
        self.constants: dict[str, bool] = {}  # whether `this` and each local is, or points to, one
        self.enclosing_types: tuple[str, ...] = ()
        self.marks: list[tuple[int, int]] = [(0, 0)]  # from which offset each scope is current
        self.is_in_fragment = False
        self._parser: Parser | None = None

    def mark(self, at: int) -> None:
        if not self.is_in_fragment:
            self.marks.append((at, self.scope))

    # Names

    def on_identifier(self, node: Node) -> Expr:
        return self.use(node, ORDINARY)

    on_field_identifier = on_namespace_identifier = on_identifier

    def name(self, node: Node | None, traits: int, holder: Expr | None = None) -> Expr:
        """What a name of any form stands for: `a`, `a::b<T>::c`, `::a`, `~A`, `operator+`."""
        if node is None:
            return 0
        match node.type:
            case "identifier" | "type_identifier" | "field_identifier" | "namespace_identifier":
                if holder is None or self.text(node) in self.macro_parameters:
                    return self.use(node, traits)
                return self.member(holder, node, traits)
            case "qualified_identifier":
                scope = node.child_by_field_name("scope")
                holder = self.name(scope, TYPE, holder) if scope else self.namespace("")
                return self.name(node.child_by_field_name("name"), traits, holder)
            case "nested_namespace_specifier" | "dependent_name" | "dependent_type":
                for part in self.children(node):
                    holder = self.name(part, traits, holder)
                return holder or 0
            case "template_type" | "template_function" | "template_method":
                named = self.name(node.child_by_field_name("name"), traits, holder)
                return self.expression(x.APPLY, named, *self.type_arguments(node))
            case "destructor_name":
                self.use(self.first_child(node), TYPE)
                return 0
            case "operator_name":
                return self.implicit_member(holder or 0, self.operator_name(node), node.start_byte)
        return self.visit(node)

    def on_qualified_identifier(self, node: Node) -> Expr:
        return self.name(node, ORDINARY)

    on_template_function = on_template_method = on_qualified_identifier

    def type_arguments(self, node: Node) -> list[Expr]:
        return [self.visit(each) for each in self.children(node.child_by_field_name("arguments"))]

    def operator_name(self, node: Node) -> str:
        return "".join(self.text(node).split())

    def head_of(self, expr: Expr) -> Expr:
        """The use that a name's or a type's expression starts from; 0 if there is none."""
        while expr < 0 and self.expressions[-expr] in (x.INSTANCE, x.APPLY):
            expr = self.expressions[2 - expr]
        return max(expr, 0)

    def tag_traits(self, name: Node | None) -> int:
        """Inside a class, its name in the tags' name space would find its constructors."""
        return TYPE if self.text(name) in self.enclosing_types and self.is_cpp else OTHER

    # Text outside the tree

    def code(self, node: Node) -> bytes:
        """Its text as it was parsed: without comments or the contents of strings."""
        text = self.source if self.is_in_fragment else self.prepared.text
        return text[node.start_byte : node.end_byte]

    def words(self, at: int, text: bytes) -> Expr:
        """Makes a use of each name in code that was not parsed, and returns the last."""
        value, end = 0, 0
        for match in _WORD.finditer(text):
            joint, word, call = match.groups()
            if word in KEYWORDS:
                value = self.this if word == b"this" else 0
            else:
                name, start = word.decode(errors="replace"), at + match.start(2)
                if joint and name not in self.macro_parameters:
                    holder = 0 if text[end : match.start()].strip() else value
                    holder = self.arrow(holder) if joint == b"->" else holder
                    value = self.use_at(x.MEMBER, name, start, holder, ORDINARY)
                else:
                    value = self.use_at(x.NAME, name, start, 0, CALLED if call else ORDINARY)
            end = match.end()
        return value

    def names_tested(self, at: int, text: bytes) -> None:
        """The macros in a directive's condition."""
        for match in _WORD.finditer(text.partition(b"__has_include")[0]):
            if match[2] != b"defined":
                self.use_at(x.NAME, match[2].decode(errors="replace"), at + match.start(2), 0, ANY)

    def arrow(self, pointer: Expr) -> Expr:
        return pointer and self.expression(x.DEREFERENCE, pointer, self.intern("operator->"), 1)

    @contextmanager
    def fragment(self, at: int, text: bytes, before: bytes, after: bytes) -> Iterator[Node | None]:
        """Parses some text in a wrapping of its own. Gives the wrapping's body, if it is sound.

        What is lowered meanwhile is then moved to where the text stands in the file.
        """
        if self._parser is None:
            from tree_sitter_language_pack import get_parser

            self._parser = get_parser(self.grammar)  # type: ignore[arg-type]
        whole = before + text + after
        repairs = Repairs(bytearray(whole), self.is_cpp)
        root = self._parser.parse(whole).root_node
        if root.has_error:
            repairs.apply()
            root = self._parser.parse(bytes(repairs.text)).root_node
        wrapping = None if root.has_error else self.first_child(root)
        if wrapping is None or wrapping.end_byte < len(whole) - 1:
            yield None
            return
        outer = self.source, self.is_in_fragment
        first_use, first_definition = len(self.uses), len(self.definitions)
        self.source, self.is_in_fragment = whole, True
        yield wrapping.child_by_field_name("body")
        for blanked in repairs.blanked:
            self.words(blanked.at, blanked.text)
        self.source, self.is_in_fragment = outer
        shift = at - len(before)
        for row in range(first_use, len(self.uses), x.USE_WIDTH):
            self.uses[row + x.USE_AT] += shift
        for definition in self.definitions[first_definition:]:
            definition.at += shift
            definition.start = max(definition.start + shift, at)
            definition.end = min(definition.end + shift, at + len(text))
            definition.header_end = definition.header_end and definition.header_end + shift
            definition.visible_from = definition.visible_from and definition.visible_from + shift
