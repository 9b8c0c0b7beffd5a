"""An immutable index of some files: their blocks, and which blocks hold each term."""

import os
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64

from cqs_lsp.extract.version import extractor_version
from cqs_lsp.search.terms import TERM_TYPE

BLOCK = np.dtype(
    [
        ("card", "<u8"),  # the hash of its card; 0 where it never gets a vector in advance
        ("brief_card", "<u8"),  # the same in a large project
        *((name, "<i4") for name in ("file", "start", "end", "at", "name_end", "doc", "doc_end")),
        ("lines", "<i4"),
        ("head_end", "<i4"),  # where its first member starts
        ("length", "<i4"),  # in terms
        ("sequence", "<i4"),  # where its terms start in `Segment.sequence`
        ("kind", "u1"),
        ("zone", "u1"),
        ("is_local", "?"),
        ("is_declaration", "?"),
    ]
)
SEQUENCE_TERMS = 400  # of each block, kept in order to find phrases
_SHAPING_MODULES = ("terms", "zones", "outline", "blocks", "cards", "segment", "indexer")


class Postings(NamedTuple):
    blocks: NDArray[np.int32]
    weights: NDArray[Any]  # BM25F's term frequency: weighted by field, scaled by its length
    counts: NDArray[np.uint8]


class Segment(Struct, dict=True, eq=False):
    path_bytes: bytes  # joined by NUL; a file's name need not be text
    relative_paths: list[str]
    digests: list[str]
    skipped: dict[int, str]  # a file's number -> why it has no blocks
    name_lines: str
    container_lines: str
    block_bytes: bytes
    term_bytes: bytes  # sorted
    offset_bytes: bytes  # where each term's postings start, and the last ones end
    posting_bytes: tuple[bytes, bytes, bytes]
    sequence_bytes: bytes  # the low half of each term

    @cached_property
    def paths(self) -> list[str]:
        return os.fsdecode(self.path_bytes).split("\0")

    @cached_property
    def blocks(self) -> NDArray[np.void]:
        return np.frombuffer(self.block_bytes, BLOCK)

    @cached_property
    def names(self) -> list[str]:
        return self.name_lines.split("\n")

    @cached_property
    def containers(self) -> list[str]:
        return self.container_lines.split("\n")

    def postings(self, terms: NDArray[np.uint32]) -> list[Postings | None]:
        known, offsets, (blocks, weights, counts) = self._inverted
        found: list[Postings | None] = []
        for term, place in zip(terms.tolist(), known.searchsorted(terms).tolist(), strict=True):
            if place < len(known) and known[place] == term:
                part = slice(*offsets[place : place + 2].tolist())
                found.append(Postings(blocks[part], weights[part], counts[part]))
            else:
                found.append(None)
        return found

    def sequence(self, start: int, length: int) -> bytes:
        return self.sequence_bytes[2 * start : 2 * (start + min(length, SEQUENCE_TERMS))]

    def named_like(self, folded: str, limit: int) -> list[int]:
        """The blocks whose names, folded, contain this."""
        lines, found, line, seen = self._folded_names, list[int](), 0, 0
        while len(found) < limit and (at := lines.find(folded, seen)) >= 0:
            line += lines.count("\n", seen, at)
            found.append(line)
            seen, line = lines.find("\n", at) + 1, line + 1
        return found

    @cached_property
    def _folded_names(self) -> str:
        return fold(self.name_lines) + "\n"

    @cached_property
    def _inverted(self) -> tuple[NDArray[Any], NDArray[Any], Postings]:
        postings = Postings(
            *map(np.frombuffer, self.posting_bytes, ("<i4", "<f2", "u1"), strict=True)
        )
        terms = np.frombuffer(self.term_bytes, TERM_TYPE)
        return terms, np.frombuffer(self.offset_bytes, "<i4"), postings


def fold(name: str) -> str:
    """Makes `add_rule`, `addRule` and `add-rule` one name."""
    return name.casefold().replace("_", "").replace("-", "")


@cache
def segment_version() -> str:
    """Cached segments never outlive the code that made them."""
    digest = xxh3_64(extractor_version().encode())
    for module in _SHAPING_MODULES:
        with open(os.path.join(os.path.dirname(__file__), f"{module}.py"), "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()
