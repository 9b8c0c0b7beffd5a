"""The live blocks of one or more catalogs, numbered as one list."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.search.catalog import Catalog, Shelf
from cqs_lsp.search.outline import KINDS
from cqs_lsp.search.segment import BLOCK, Postings
from cqs_lsp.search.zones import Zone

MANY_CARDS = 8000  # a project with more is large: its cards are brief, and minor blocks have none

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Scores = NDArray[Any]


class Place(NamedTuple):
    catalog: Catalog
    shelf: Shelf
    path: str
    relative_path: str
    number: int  # among the file's blocks
    row: int  # among the segment's


class Corpus:
    """Good until a catalog's version changes."""

    def __init__(self, catalogs: Sequence[Catalog]) -> None:
        self.versions = [(catalog, catalog.version) for catalog in catalogs]
        self.shelves = [(catalog, shelf) for catalog in catalogs for shelf in catalog.shelves]
        self._segments = [shelf.segment for _, shelf in self.shelves]
        sizes = [len(segment.blocks) for segment in self._segments]
        self.first_blocks = np.cumsum([0, *sizes])
        first_files = np.cumsum([0, *(len(segment.paths) for segment in self._segments)])
        self._columns: dict[str, NDArray[Any]] = {}
        self.size, self.file_count = sum(sizes), int(first_files[-1])
        self.file: Numbers = self["file"] + first_files[:-1].repeat(sizes)
        live_files = np.concatenate([np.zeros(0, bool), *(s.live for _, s in self.shelves)])
        self.live: Mask = live_files[self.file]

    def __getitem__(self, column: str) -> NDArray[Any]:
        """A field of `BLOCK`, for every block."""
        if column not in self._columns:
            parts = [segment.blocks[column] for segment in self._segments]
            self._columns[column] = np.concatenate([np.zeros(0, BLOCK[column]), *parts])
        return self._columns[column]

    @cached_property
    def large_catalogs(self) -> set[Catalog]:
        counts = Counter[Catalog]()
        for catalog, shelf in self.shelves:
            blocks = shelf.segment.blocks
            is_live: Mask = shelf.live[blocks["file"]]  # nested, these take mypy minutes
            cards: NDArray[np.uint64] = blocks["card"][is_live]
            counts[catalog] += int(np.count_nonzero(cards))
        return {catalog for catalog, count in counts.items() if count > MANY_CARDS}

    @cached_property
    def cards(self) -> NDArray[np.uint64]:
        """The key of each block that gets a vector in advance, or 0."""
        parts = [
            shelf.segment.blocks["brief_card" if catalog in self.large_catalogs else "card"]
            for catalog, shelf in self.shelves
        ]
        return np.concatenate([np.zeros(0, np.uint64), *parts])

    @cached_property
    def wants_vector(self) -> Mask:
        wants: Mask = self.live & (self.cards != 0)
        return wants

    @cached_property
    def file_lengths(self) -> Scores:
        return np.bincount(self.file, self["length"] * self.live, self.file_count)

    @cached_property
    def relative_paths(self) -> list[str]:
        return [path for segment in self._segments for path in segment.relative_paths]

    def in_files(self, accepts: Callable[[str, str], bool]) -> Mask:
        """The blocks of the files whose path and relative path pass a test."""
        paths = (path for segment in self._segments for path in segment.paths)
        verdicts = map(accepts, paths, self.relative_paths, strict=True)
        accepted: Mask = np.fromiter(verdicts, bool)[self.file]
        return accepted

    def in_zones(self, zones: Collection[Zone]) -> Mask:
        bits = np.uint16(sum(1 << zone for zone in set(zones)))
        accepted: Mask = (bits >> self["zone"] & 1).astype(bool)
        return accepted

    def of_kinds(self, kinds: Sequence[str]) -> Mask:
        accepted: Mask = np.array([kind in kinds for kind in KINDS])[self["kind"]]
        return accepted

    def postings(self, terms: NDArray[np.uint32]) -> list[Postings]:
        """Of live blocks, for each term."""
        by_segment = [segment.postings(terms) for segment in self._segments]
        none = Postings(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.uint8))
        joined = []
        for term in range(len(terms)):
            parts = [found[term] or none for found in by_segment]
            blocks, weights, counts = map(np.concatenate, zip(none, *parts, strict=True))
            blocks = blocks + self.first_blocks[:-1].repeat([len(part.blocks) for part in parts])
            live = self.live[blocks]
            joined.append(Postings(blocks[live], weights[live], counts[live]))
        return joined

    def sequences(self, blocks: Numbers) -> list[bytes]:
        columns = self._segment_numbers(blocks), self["sequence"][blocks], self["length"][blocks]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [self._segments[segment].sequence(start, length) for segment, start, length in rows]

    def names(self, blocks: Numbers) -> list[tuple[str, str]]:
        """The container and name of each."""
        numbers = self._segment_numbers(blocks)
        rows = zip(numbers.tolist(), (blocks - self.first_blocks[numbers]).tolist(), strict=True)
        return [
            (self._segments[n].containers[row], self._segments[n].names[row]) for n, row in rows
        ]

    def named_like(self, folded: str, limit: int) -> Numbers:
        found = [
            first + row
            for segment, first in zip(self._segments, self.first_blocks.tolist(), strict=False)
            for row in segment.named_like(folded, limit)
        ]
        return np.array(found, np.int64)

    def blocks_of_file(self, file: int) -> Numbers:
        return np.arange(*self.file.searchsorted([file, file + 1]))

    def innermost(self, blocks: Numbers, offsets: Sequence[int]) -> Numbers:
        """Of one file's blocks, the smallest that holds each offset, itself or in its doc."""
        starts, ends, docs = self["start"][blocks], self["end"][blocks], self["doc"][blocks]
        starts = np.where(self["doc_end"][blocks] > 0, np.minimum(starts, docs), starts)
        owners = np.full(len(offsets), -1)
        firsts, lasts = np.searchsorted(offsets, [starts, ends])
        for place in np.argsort(starts - ends, kind="stable").tolist():
            owners[firsts[place] : lasts[place]] = blocks[place]
        return np.unique(owners[owners >= 0])

    @cached_property
    def file_numbers(self) -> dict[str, int]:
        """Of live files, by path."""
        files = (f for _, s in self.shelves for f in zip(s.segment.paths, s.live, strict=True))
        return {path: number for number, (path, is_live) in enumerate(files) if is_live}

    def place(self, block: int) -> Place:
        number = int(self.first_blocks.searchsorted(block, "right")) - 1
        catalog, shelf = self.shelves[number]
        file, segment = self["file"][block], shelf.segment
        return Place(
            catalog,
            shelf,
            segment.paths[file],
            segment.relative_paths[file],
            block - int(self.file.searchsorted(self.file[block])),
            block - int(self.first_blocks[number]),
        )

    def _segment_numbers(self, blocks: Numbers) -> Numbers:
        return self.first_blocks.searchsorted(blocks, "right") - 1


def best(scores: Scores, among: Mask, count: int) -> Numbers:
    """The highest-scoring blocks, in no order. Ties at the edge are kept, within reason, so that
    the way in which files fell into segments does not decide."""
    blocks = np.flatnonzero(among)
    if len(blocks) <= count:
        return blocks
    values = scores[blocks]
    edge = np.partition(values, -count)[-count]
    return np.concatenate([blocks[values > edge], blocks[values == edge][: 4 * count]])
