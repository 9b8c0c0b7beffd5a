"""Lowers what macros are given, and the bodies of `macro_rules!`, without expanding either.

The grammar leaves both as bare tokens. Each is parsed again as expressions or as a block; what is
neither is split at its separators, and what still does not parse is read token by token.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from tree_sitter import Node, Parser

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import TYPE, VALUE
from cqs_lsp.languages.rust.statements import StatementLowering
from cqs_lsp.languages.rust.types import AFTER_PATH, ASSOCIATED, FIELD, MACRO

OF_ITEMS = ("module", "class")
_TREES = ("token_tree", "token_repetition")
_SEPARATORS = (",", ";", "=>")
_TEXTUAL = frozenset({"stringify", "cfg", "env", "option_env", "include_str", "include_bytes"})
_QUOTING = frozenset({"quote", "quote_spanned", "parse_quote"})
_UNFORMATTED = frozenset({"vec", "concat", "dbg", "json", "try"})
_CAPTURE = re.compile(rb"\{\{|\\u\{|\{([A-Za-z_]\w*)(?=[:}])|(?<=[:.<^>])([A-Za-z_]\w*)\$")
_MACRO_CALL = re.compile(rb"\b(\w+)!")
_INTERPOLATION = re.compile(rb"#([A-Za-z_]\w*)")
_REPETITION_END = re.compile(rb"\)\s*[^*+?\s]{0,2}\s*[*+?]\Z")
_MAX_REPARSE_DEPTH = 12  # each level parses all the levels inside it again


class MacroLowering(StatementLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.reparsed = source  # with the `$( )*` of the rule at hand blanked
        self.templates = 0  # how many `macro_rules!` bodies enclose this point
        self.depth = 0  # how many token trees do
        self.called_in_rules: dict[str, int] = {}  # such a macro may be defined further down

    def on_macro_invocation(self, node: Node) -> Expr:
        path, tree = node.children[0], node.children[-1]
        self.call(self.path(path, MACRO))
        name = self.text(path).rpartition(":")[2]
        if tree.type != "token_tree" or tree.child_count < 3 or name in _TEXTUAL:
            return self.builtin("Vec") if name == "vec" else 0
        self.depth += 1
        first = len(self.definitions)
        value = self._arguments(name, tree)
        for static in self.definitions[first:] if name == "thread_local" else ():
            if static.kind == "variable" and static.scope == self.scope:
                static.type = self.builtin("LocalKey", static.type)
        self.depth -= 1
        return value

    def _arguments(self, name: str, tree: Node) -> Expr:
        start, end = tree.start_byte + 1, tree.end_byte - 1
        if name in _QUOTING:
            for found in _INTERPOLATION.finditer(self.source, start, end):
                self.use_at(x.NAME, found[1].decode(), found.start(1), 0, VALUE)
            return 0
        if name.endswith("matches") and self._match(tree):
            return self.constant("bool")
        is_block = tree.children[0].type == "{" or self.scopes[self.scope].kind in OF_ITEMS
        listed = None if is_block else self.reparse(b"[", start, end, b"\n];")
        if listed is None:
            self.tokens(tree)
            return 0
        arguments = self.children(listed.children[0])
        named = {self.text(a.children[0]) for a in arguments if a.type == "assignment_expression"}
        values = [
            self.visit(a.children[-1] if a.type == "assignment_expression" else a)
            for a in arguments
        ]
        if name not in _UNFORMATTED:
            compared = 2 if name.endswith(("_eq", "_ne")) else 0
            self._captures(arguments[compared:], named)
        return self._result(name, values, tree.start_byte)

    def _result(self, name: str, values: Sequence[Expr], at: int) -> Expr:
        first = values[0] if values else 0
        match name:
            case "vec":
                return self.builtin("Vec", first)
            case "dbg" | "pin":
                return first
            case "ready":
                return self.associated(first, "_Ready", at)
            case "try" | "r#try":
                return self.associated(first, "_Value", at)
            case "format" | "concat":
                return self.constant("String")
            case "write" | "writeln":
                return self.builtin("Result", self.constant("()"))
        return 0

    def _captures(self, arguments: Sequence[Node], named: set[str]) -> None:
        """The variables that a format string names, as in `"{count:width$}"`."""
        text = next((a for a in arguments if a.type.endswith("string_literal")), None)
        for found in _CAPTURE.finditer(self.source, *text.byte_range) if text else ():
            if (group := found.lastindex) and (name := found[group].decode()) not in named:
                self.use_at(x.NAME, name, found.start(group), 0, VALUE)

    def _match(self, tree: Node) -> bool:
        """Reads `matches!(value, Pattern if guard)` as a `match` with one arm."""
        commas = [token for token in tree.children if token.type == ","]
        if not commas:
            return False
        start, comma = tree.start_byte + 1, commas[0].start_byte
        end = commas[1].start_byte if len(commas) > 1 else tree.end_byte - 1
        value = self.reparse(b"[", start, comma, b"\n];")
        arm = self.reparse(b"match 0{", comma + 1, end, b"\n=>0}")
        body = arm and arm.children[0].child_by_field_name("body")
        head = body and next((a.child_by_field_name("pattern") for a in self.children(body)), None)
        if value is None or head is None:
            return False
        subject = self.last_value(value.children[0])
        self.enter("block")
        self.pattern(head.children[0], subject, head.children[0].end_byte)
        self.visit_field(head, "condition")
        self.leave()
        self._pieces([token for token in tree.children[:-1] if token.start_byte >= end])
        return True

    # Trees of unknown syntax

    def template(self, body: Node) -> None:
        """The right side of a rule. What it names may be in scope only where it is expanded."""
        outer, text = self.reparsed, bytearray(self.reparsed[: body.end_byte])
        for start, end in self._repetition_marks(body):
            text[start:end] = b" " * (end - start)
        self.reparsed = bytes(text)
        for call in _MACRO_CALL.finditer(self.source, *body.byte_range):
            self.called_in_rules.setdefault(call[1].decode(), call.start())
        self.templates += 1
        self.enter("block")
        self.tokens(body)
        self.leave()
        self.templates -= 1
        self.reparsed = outer

    def _repetition_marks(self, tree: Node) -> Iterator[tuple[int, int]]:
        if tree.type == "token_repetition" and tree.child_count > 1:
            yield tree.start_byte, tree.children[1].end_byte
            tail = max(tree.start_byte, tree.end_byte - 8)
            if found := _REPETITION_END.search(self.source, tail, tree.end_byte):
                yield found.span()
        for child in tree.named_children:
            if child.type in _TREES:
                yield from self._repetition_marks(child)

    def tokens(self, tree: Node) -> None:
        """Items that the tree holds are defined in the current scope, as most macros have it."""
        self.depth += 1
        inner = tree.children[1:-1]
        if inner and (block := self.reparse(b"{", inner[0].start_byte, tree.end_byte - 1, b"\n;}")):
            is_local = self.scopes[self.scope].kind not in OF_ITEMS
            self.statements(block.children[0].named_children, tree.end_byte if is_local else 0)
        else:
            self._pieces(inner)
        self.depth -= 1

    def _pieces(self, tokens: Sequence[Node]) -> None:
        for is_separator, group in groupby(tokens, lambda token: token.type in _SEPARATORS):
            piece = [token for token in group if not token.is_extra]
            if is_separator or not piece:
                continue
            start, end = piece[0].start_byte, piece[-1].end_byte
            if len(piece) > 2 and (listed := self.reparse(b"[", start, end, b"];")):
                self.visit(listed)
            else:
                self._loose(piece)

    def _loose(self, tokens: Sequence[Node]) -> None:
        """Follows chains such as `a::b.c()` through tokens that are no expression together."""
        marks = [token.type for token in tokens] + [""]
        value = 0
        for index, token in enumerate(tokens):
            kind, before, after = marks[index], marks[index - 1], marks[index + 1]
            is_called = after == "token_tree" and self.source[tokens[index + 1].start_byte] == 40
            if kind in _TREES:
                self.tokens(token)
                value = self.call(value) if before == "identifier" and value > 0 else 0
            elif kind in ("crate", "metavariable", "super") or (kind, after) == ("self", "::"):
                value = self.path(token)
            elif kind not in ("identifier", "self"):
                value = value if kind in (".", "::") else 0
            elif before == ".":
                value = self.member(value, token, ASSOCIATED if is_called else FIELD)
            elif before not in ("'", "fn", "$") and after not in (":", "="):
                traits = {"!": MACRO, "::": TYPE}.get(after, TYPE | AFTER_PATH)
                is_member = before == "::" and value
                value = (
                    self.member(value, token, traits)
                    if is_member
                    else self.use(token, traits & ~ASSOCIATED)
                )

    def reparse(self, prefix: bytes, start: int, end: int, suffix: bytes) -> Node | None:
        """The one statement that a span makes between two texts, at the span's own offsets."""
        if self.depth > _MAX_REPARSE_DEPTH or start < len(prefix):
            return None
        tree = self._parser.parse(prefix + self.reparsed[start:end] + suffix)
        if tree.root_node.has_error or tree.root_node.child_count != 1:
            return None
        root = tree.root_node_with_offset(start - len(prefix), (0, 0))
        return root and root.children[0]

    @cached_property
    def _parser(self) -> Parser:
        from tree_sitter_language_pack import get_language

        return Parser(get_language("rust"))
