"""Cuts a file into blocks: its definitions or sections, and the text between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cqs_lsp.facts.records import DECLARATION, FUNCTION_KINDS, TEST
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.search.outline import VALUE_KINDS

PLAIN_LINES = 50
SECTION_LINES = 80
PLAIN_BYTES = 6000
_WORDY = re.compile(rb"[A-Za-z0-9\x80-\xff]{2}")

Span = tuple[int, int]


@dataclass(slots=True)
class Block:
    entry: Outlined
    lead: int  # where it starts, counting the doc and overload signatures above it
    doc: Span
    is_local: bool = False  # inside a function
    is_test: bool = False  # marked as one, or inside one
    holes: list[Span] = field(default_factory=list)  # what other blocks or its doc take from it

    def own_text(self, source: bytes) -> bytes:
        holes = sorted([*self.holes, self.doc])
        spans = _between(self.entry.start, self.entry.end, holes)
        return b"\n".join([source[start:end] for start, end in spans])


def cut(entries: list[Outlined], source: bytes) -> list[Block]:
    """Every word of the source is in some block's own text or doc, but for signatures left out."""
    blocks: list[Block] = []
    taken: list[Span] = []
    around: list[Block] = []
    for block in _joined_with_signatures(entries):
        entry = block.entry
        while around and entry.end > around[-1].entry.end:
            around.pop()
        block.is_local = any(outer.entry.kind in FUNCTION_KINDS for outer in around)
        block.is_test = bool(entry.flags & TEST or (around and around[-1].is_test))
        is_value = entry.kind in VALUE_KINDS
        if is_value and (block.is_local or (around and around[-1].entry.kind in VALUE_KINDS)):
            continue
        # A short value is a block for its name's sake, and still describes what surrounds it.
        if not is_value or source.count(b"\n", entry.start, entry.end) >= 2:
            (around[-1].holes if around else taken).append((block.lead, entry.end))
        around.append(block)
        blocks += _parts(block, source) if entry.kind == "section" else [block]
    for gap in _between(0, len(source), sorted(taken)):
        for start, end in _pieces(source, *gap, PLAIN_LINES):
            blocks.append(Block(Outlined("", "text", start, start, start, end), start, (0, 0)))
    return blocks


def _joined_with_signatures(entries: list[Outlined]) -> list[Block]:
    """Overload signatures are no results of their own, but one may hold the function's doc."""
    blocks: list[Block] = []
    for entry in entries:
        block = Block(
            entry, min(entry.start, entry.doc[0]) if entry.doc[1] else entry.start, entry.doc
        )
        last = blocks[-1].entry if blocks else entry
        is_same = (last.name, last.container) == (entry.name, entry.container)
        if last is not entry and last.flags & DECLARATION and is_same and last.end <= entry.start:
            signature = blocks.pop()
            block.lead = signature.lead
            block.doc = max(signature.doc, block.doc, key=lambda doc: doc[1] - doc[0])
        blocks.append(block)
    return blocks


def _parts(section: Block, source: bytes) -> list[Block]:
    entry = section.entry
    parts = []
    for start, end in _pieces(source, entry.start, entry.end, SECTION_LINES):
        at, name_end = (entry.at, entry.name_end) if start <= entry.at < end else (start, start)
        part = entry._replace(start=start, end=end, at=at, name_end=min(name_end, end))
        parts.append(Block(part, start, (0, 0)))
    return parts


def _between(start: int, end: int, holes: list[Span]) -> Iterator[Span]:
    for hole_start, hole_end in holes:
        if start < hole_start < end:
            yield start, hole_start
        if hole_start < end:
            start = max(start, hole_end)
    if start < end:
        yield start, end


def _pieces(source: bytes, start: int, end: int, max_lines: int) -> Iterator[Span]:
    """Runs of lines that hold a word, ended at a blank line where there is one."""
    while start < end:
        piece = source[start : min(end, start + PLAIN_BYTES)]
        lines = piece.split(b"\n", max_lines)
        if len(lines) > max_lines or start + len(piece) < end:
            if len(lines) == 1:  # one long line: end at a space, or at least between characters
                lines = [piece.rpartition(b" ")[0] or piece.decode(errors="ignore").encode(), b""]
            piece = b"\n".join(lines[:-1])
            if (blank := piece.rfind(b"\n\n")) > len(piece) // 3:
                piece = piece[:blank]
        if _WORDY.search(piece):
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start += max(len(piece), 1)
