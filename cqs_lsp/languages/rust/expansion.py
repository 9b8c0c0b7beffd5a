"""Expands the macros that a file both defines and uses to declare items.

The expansion is lowered as if it followed the file's end, and its facts are then moved to where
their words stand: in the invocation or in the rule.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, EXPORTED, TYPE, Definition
from cqs_lsp.languages.rust import rules
from cqs_lsp.languages.rust.declarations import TEMPLATE, DeclarationLowering
from cqs_lsp.languages.rust.macros import OF_ITEMS
from cqs_lsp.languages.rust.rules import Piece
from cqs_lsp.languages.rust.types import ASSOCIATED, MACRO

_DECLARES = re.compile(rb"\b(?:fn|struct|enum|impl|const|static|type|trait|mod)\b")
_LOCAL_KINDS = ("variable", "parameter", "type_parameter", "label", "lambda")
_MAX_GROWTH = 2  # all of a file's expansions together, in lengths of the file
_SPARE_BYTES = 20_000
_MAX_NESTING = 8


class _Origins:
    """From offsets in an expansion to offsets in the file."""

    def __init__(self, pieces: Sequence[Piece], source: bytes) -> None:
        self.pieces, first = pieces, len(source) + 1
        self.text = b"".join(b" " + source[piece.start : piece.end] for piece in pieces)
        self._starts = list(accumulate((p.end - p.start + 1 for p in pieces[:-1]), initial=first))

    def index(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def of(self, offset: int) -> int:
        if offset < self._starts[0]:
            return offset
        piece = self.pieces[index := self.index(offset)]
        return min(piece.start + offset - self._starts[index], piece.end)

    def in_rule(self, offset: int) -> int:
        """The same, or for an offset in an argument, where the rule goes on after it."""
        index = self.index(offset)
        if offset < self._starts[0] or not self.pieces[index].is_argument:
            return self.of(offset)
        return next((piece.start for piece in self.pieces[index:] if not piece.is_argument), 0)


class ExpansionLowering(DeclarationLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._declaring: dict[str, Node] = {}
        self._budget = len(source) * _MAX_GROWTH + _SPARE_BYTES
        self._nesting = 0

    def remember(self, macro: Definition, node: Node) -> None:
        if not self.templates and not node.has_error:
            self._declaring.pop(macro.name, None)
            if _DECLARES.search(self.source, macro.at, macro.end):
                self._declaring[macro.name] = node

    def on_macro_invocation(self, node: Node) -> Expr:
        name, given = self.text(node.children[0]), node.children[-1]
        is_item = self.scopes[self.scope].kind in OF_ITEMS
        if name.rpartition(":")[2] == "bitflags":
            return self._bitflags(given)
        may_expand = self.templates == self._nesting < _MAX_NESTING and self._budget > 0
        if is_item and may_expand and name in self._declaring and not node.has_error:
            pieces = rules.expand(self._declaring[name], given, self.source)
            if pieces and self._expand(
                node, [piece for piece in pieces if piece.end > piece.start]
            ):
                self.call(self.use(node.children[0], MACRO))
                return 0
        return super().on_macro_invocation(node)

    def _expand(self, invocation: Node, pieces: Sequence[Piece]) -> bool:
        self._budget -= sum(piece.end - piece.start for piece in pieces) + len(self.source) // 500
        if self._budget < 0 or not pieces:
            return False
        origins, saved = _Origins(pieces, self.source), (self.source, self.reparsed)
        first_use, first_definition = len(self.uses), len(self.definitions)
        start = len(self.source)
        self.source = self.reparsed = self.source + origins.text
        self.templates = self._nesting = self._nesting + 1
        if block := self.reparse(b"{", start, len(self.source), b"\n}"):
            self.statements(block.children[0].named_children, 0)
        self.templates = self._nesting = self._nesting - 1
        self.source, self.reparsed = saved
        for cell in range(first_use + x.USE_AT, len(self.uses), x.USE_WIDTH):
            self.uses[cell] = origins.of(self.uses[cell])
        for definition in self.definitions[first_definition:]:
            if definition.at < start:
                continue  # a nested expansion has moved it into its rule
            self._move(definition, origins, invocation)
            if definition.kind in ("function", "method"):  # what the rule calls, it calls
                name = self.text(invocation.children[0])
                self.call(self.use_at(x.NAME, name, definition.at, 0, MACRO | x.IMPLICIT))
        return block is not None

    def _bitflags(self, tree: Node) -> Expr:
        """`struct Name: u8 { const FLAG = 1; }`, which is too common to leave unread."""
        for keyword, name in pairwise(tree.children):
            if keyword.type == "struct":
                index = self.define(name, "struct", space=TYPE, flags=EXPORTED | TEMPLATE)
                rest = [token for token in tree.children if token.start_byte > name.start_byte]
                body = next((token for token in rest if token.type == "token_tree"), name)
                self.definitions[index].end = body.end_byte
                fields = {"space": ASSOCIATED, "flags": EXPORTED | TEMPLATE}
                fields["type"] = self.expression(x.SELF, index)
                self.enter("class", index)
                for mark, flag in pairwise(body.children):
                    if mark.type == "const":
                        self.define(flag, "constant", flag, **fields)
                self.leave()
        return 0

    def _move(self, definition: Definition, origins: _Origins, invocation: Node) -> None:
        is_given = origins.pieces[origins.index(definition.at)].is_argument
        covered = origins.pieces[
            origins.index(definition.start) : origins.index(definition.end) + 1
        ]
        definition.at = origins.of(definition.at)
        after = origins.of if is_given else origins.in_rule
        definition.visible_from = definition.visible_from and after(definition.visible_from)
        definition.header_end, definition.block_end, definition.doc = 0, 0, None
        if len(covered) == 1 and is_given:
            definition.start, definition.end = map(origins.of, (definition.start, definition.end))
        elif is_given:
            definition.start = min(piece.start for piece in covered if piece.is_argument)
            definition.end = max(piece.end for piece in covered if piece.is_argument)
        elif definition.kind in _LOCAL_KINDS and self.scopes[definition.scope].kind not in OF_ITEMS:
            definition.start, definition.end = definition.at, definition.name_end
        else:  # the rule names it, and each invocation makes another
            definition.flags |= ANONYMOUS
            definition.at = definition.start = invocation.start_byte
            definition.end = invocation.end_byte
