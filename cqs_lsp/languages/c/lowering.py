"""Lowers a C or C++ file, with the blocks that macros such as `TEST(...)` make into functions."""

import re

from tree_sitter import Node

from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ENTRY, TEST, Kind
from cqs_lsp.languages.c.preprocessor import PreprocessorLowering
from cqs_lsp.languages.c.repairs import Blanked

_HEADING = re.compile(rb"(\w+)\s*\((.*)\)", re.DOTALL)
_TEST_MACRO = re.compile(rb"(?:\w+_)?(?:TEST|SCENARIO)(?:_(?:[FP]|CASE|METHOD|FIXTURE|TEMPLATE))*")
_HAS_FIXTURE = re.compile(rb"_[FP]$|METHOD|FIXTURE|TYPED")
_TITLE = re.compile(rb'"((?:[^"\\]|\\.)*)"')
_WORD = re.compile(rb"[\w:]+")


class FileLowering(PreprocessorLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        text = self.prepared.text
        self._headings = {
            text.find(b"{", blanked.at): blanked
            for blanked in self.prepared.blanked
            if blanked.role == "heading"
        }

    def lower(self, root: Node) -> None:
        self.visit_children(root)
        others = [each for each in self.prepared.blanked if each.role != "heading"]
        self.lower_unparsed([*others, *self._headings.values()])

    def on_compound_statement(self, node: Node) -> Expr:
        heading = None if self.is_local else self._headings.get(node.start_byte)
        if heading is None or not (parts := _HEADING.match(heading.text)):
            return super().on_compound_statement(node)
        del self._headings[node.start_byte]
        is_test = _TEST_MACRO.fullmatch(parts[1]) is not None
        kind: Kind = "test" if is_test else "function"
        name, start = self._title(heading, parts, is_test), heading.at
        index = self.define_at(name, kind, start, start, node.end_byte, space=0)
        definition, outer = self.definitions[index], self.this
        definition.flags = ANONYMOUS | (TEST if is_test else ENTRY)
        definition.header_end = node.start_byte
        self.enter("function", index)
        self.words(start, heading.text if not is_test else parts[1] + b"(")
        if is_test and _HAS_FIXTURE.search(parts[1]):
            self._fixture(heading, parts)
        self.enter("block")
        self.function_body(node, definition)
        self.scope, self.this = definition.scope, outer
        self.mark(node.end_byte)
        return 0

    def _title(self, heading: Blanked, parts: re.Match[bytes], is_test: bool) -> str:
        written = self.source[heading.at : heading.at + len(heading.text)]
        if not is_test:
            name = b" ".join(written.split())
        elif title := _TITLE.search(written):
            name = title[1]
        else:
            words = _WORD.findall(parts[2])
            name = b".".join(words[:1] if parts[1].startswith(b"BOOST") else words[:2])
        return name.decode(errors="replace")

    def _fixture(self, heading: Blanked, parts: re.Match[bytes]) -> None:
        """The test is a method of a class that derives from its fixture."""
        words = list(_WORD.finditer(heading.text, parts.start(2)))
        if words:
            word = words[-1 if parts[1].startswith(b"BOOST") else 0]
            named = self.words(heading.at + word.start(), word[0])
            self.this = self.instance(named)
            self.call(self.construct(named, heading.at))
            for hook in ("SetUp", "TearDown"):
                self.implicit_call(self.this, hook, heading.at)
            self.open(self.this, heading.at + len(heading.text))


class CLowering(FileLowering):
    grammar = "c"


class CppLowering(FileLowering):
    grammar = "cpp"
