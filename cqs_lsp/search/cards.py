"""The text that stands for a block in the embedding model.

The model was trained on code, and does best on code as it is written: identifiers stay whole,
and only modifiers, braces and the like make room for more of the body.
"""

import re
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from cqs_lsp.search.blocks import Block
from cqs_lsp.search.outline import VALUE_KINDS

CODE_TOKENS = 192
PROSE_TOKENS = 96
_DOC_WORDS = 90
_MINOR_LINES = 3
_PROSE_KINDS = ("section", "text")
_CARD_BYTES = 1200
_MARKUP = re.compile(
    r"^[ \t]*(?:/\*+!?|\*+/?|//+!?|#+:?|--+)|\*/"
    r"|</?\w[^<>\n]*>|\{@\w+|:\w+:(?=`)|!\[[^\]\n]*\]\([^)\n]*\)|[`{}*]|[=~^-]{4,}",
    re.MULTILINE,
)
_DETAILS = re.compile(r"\n\s*(?:@(?!file|desc|brief|summary)|:param|\.\. |## )")
_IMPORT = re.compile(
    rb"^[ \t]*(?:(?:import|using|use|package|#include|require\w*)\b.*|from \S+ import .*"
    rb"|(?:const|let|var) [^=\n]*= require\(.*|[^\w\n]*)$",
    re.MULTILINE,
)
_FILLER = re.compile(
    r'"""\s*"""|[{};]|\b(?:self|this)\.|\bself, |@Override\b'
    r"|\b(?:public|private|protected|internal|export|static|final|const|override|virtual) "
)


class Card(NamedTuple):
    text: str
    tokens: int  # how many of them the model reads

    @property
    def key(self) -> int:
        return xxh3_64_intdigest(self.text.encode(), self.tokens)

    @property
    def brief(self) -> Card:
        """What a large project makes do with."""
        return Card(self.text, self.tokens // 2)


def card(relative_path: str, block: Block, source: bytes, own_text: bytes) -> Card:
    entry = block.entry
    place = "/".join(relative_path.split("/")[-2:])
    if entry.kind == "section":
        return Card(f"{place}\n{summary(own_text)}", PROSE_TOKENS)
    if entry.kind == "text":
        own_text = _IMPORT.sub(b"", own_text)
    owner = (entry.container or "").rpartition(".")[2]
    name = f"{owner}.{entry.name}" if owner else entry.name
    body = " ".join(_FILLER.sub("", own_text[:_CARD_BYTES].decode(errors="ignore")).split())
    return Card(f"{place} {name}\n{summary(source[slice(*block.doc)])}\n{body}", CODE_TOKENS)


def summary(doc: bytes) -> str:
    """The opening words of a doc or of prose, without markup."""
    text = _MARKUP.sub("", doc[:_CARD_BYTES].decode(errors="ignore")).strip()
    return " ".join(_DETAILS.split(text, 1)[0].split()[:_DOC_WORDS])


def deserves_vector(block: Block, own_text: bytes) -> bool:
    """A name says all there is to say about a one-line value, and imports say nothing."""
    if block.entry.kind == "text":
        return len(_IMPORT.sub(b"", own_text).split()) >= 8
    return block.entry.kind not in VALUE_KINDS or own_text.count(b"\n") >= 2 or bool(block.doc[1])


def is_minor(block: Block, lines: int) -> bool:
    """Accessors and their like: many, seldom wanted, and found by their names."""
    kind, has_doc = block.entry.kind, bool(block.doc[1])
    if kind == "constructor":
        return not has_doc
    return lines <= _MINOR_LINES and (kind in VALUE_KINDS or not (has_doc or kind in _PROSE_KINDS))
