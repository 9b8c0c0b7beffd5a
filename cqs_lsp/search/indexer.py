"""Reads files and builds segments of them. Workers and the analysis thread both do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import msgpack

from cqs_lsp.facts.records import DECLARATION, Facts
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.languages.registry import entry_for_path
from cqs_lsp.search.blocks import Block, cut
from cqs_lsp.search.cards import Card, card, deserves_vector, is_minor
from cqs_lsp.search.outline import KINDS, outline
from cqs_lsp.search.segment import BLOCK, SEQUENCE_TERMS, Segment
from cqs_lsp.search.terms import TERM_TYPE, packed_terms
from cqs_lsp.search.zones import EMBEDDED, Zone, zone_of
from cqs_lsp.workspace.cached_facts import digest_of, read_source, worker_cache
from cqs_lsp.workspace.files import File

SEGMENT_BYTES = 16_000_000
DATA_BYTES = 256_000  # of a file that is neither code nor prose; the rest is left to grep


class Field(NamedTuple):
    weight: float
    length_effect: float  # BM25's b
    usual_length: float  # fixed, so that a segment does not depend on the others


FIELDS = (
    Field(3.0, 0.5, 2.5),  # name
    Field(2.0, 0.7, 25),  # doc
    Field(1.0, 0.75, 40),  # body
    Field(1.5, 0.3, 2.5),  # container
    Field(1.0, 0.3, 4),  # path
)
_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}


class Text(NamedTuple):
    """One version of a file, ready to be cut."""

    file: File
    relative_path: str
    source: bytes
    facts: Facts | None
    skipped: str = ""

    def blocks(self) -> list[Block]:
        if self.facts is None and zone_of(self.relative_path) in (Zone.TEXT, Zone.BULK):
            return cut([], self.source[:DATA_BYTES].decode(errors="ignore").encode())
        return cut(outline(self.file, self.facts, self.source), self.source)

    def card_of(self, entry: Outlined) -> Card:
        """The entry need not be one of the blocks: it may be the whole file."""
        same = (b for b in self.blocks() if (b.entry.at, b.entry.end) == (entry.at, entry.end))
        block = next(same, Block(entry, entry.start, entry.doc))
        return card(self.relative_path, block, self.source, block.own_text(self.source))

    def cards(self, numbers: Iterable[int] | None = None) -> list[Card]:
        """Of all blocks, or of those among some numbers that exist."""
        blocks, path, source = self.blocks(), self.relative_path, self.source
        blocks = blocks if numbers is None else [blocks[n] for n in numbers if n < len(blocks)]
        return [card(path, block, source, block.own_text(source)) for block in blocks]


def read_text(cache_folder: Path, path: str, relative_path: str) -> Text:
    """For workers. Facts that the cache lacks are extracted into it."""
    content, facts = read_source(path), None
    file = File(path, entry_for_path(path), digest_of(content.source))
    if file.language:
        facts_cache, language = worker_cache(cache_folder), file.language.name
        facts = facts_cache.facts(file.digest, language)
        facts = facts or facts_cache.index(path, language, content, refill=True)[1]
        facts_cache.flush()
    return Text(file, relative_path, content.source, facts, content.skipped)


def index_files(cache_folder: Path, files: Sequence[tuple[str, str]]) -> list[bytes]:
    """A worker's job: each path and relative path. Returns encoded segments."""
    texts = (read_text(cache_folder, *file) for file in files)
    return [msgpack.encode(segment) for segment in segments_of(texts)]


def segments_of(texts: Iterable[Text]) -> Iterator[Segment]:
    builder = _Builder()
    for text in texts:
        builder.add(text)
        if builder.size > SEGMENT_BYTES:
            yield builder.segment()
            builder = _Builder()
    if builder.files:
        yield builder.segment()


class _Builder:
    def __init__(self) -> None:
        self.size = 0
        self.files: list[tuple[str, str, str]] = []
        self._skipped: dict[int, str] = {}
        self._names: list[str] = []
        self._containers: list[str] = []
        self._rows: list[tuple[int, ...]] = []
        self._fields: list[bytes] = []  # the terms of each field of each block
        self._sequences: list[bytes] = []
        self._sequence_length = 0

    def add(self, text: Text) -> None:
        source, file_zone = text.source, zone_of(text.relative_path)
        folders, _, name = text.relative_path.rpartition("/")
        place = [*folders.split("/")[-3:], name.rpartition(".")[0] or name]
        path_terms = packed_terms("/".join(place).encode())
        for block in text.blocks():
            entry, own_text = block.entry, block.own_text(source)
            container = entry.container or ""
            zone = max(file_zone, Zone.TEST) if block.is_test else file_zone
            ordered = [
                packed_terms(p) for p in (entry.name.encode(), source[slice(*block.doc)], own_text)
            ]
            self._fields += [*ordered, packed_terms(container.encode()), path_terms]
            sequence, lines = b"".join(ordered), source.count(b"\n", entry.start, entry.end) + 1
            keys = 0, 0
            if zone in EMBEDDED and deserves_vector(block, own_text):
                whole = card(text.relative_path, block, source, own_text)
                keys = whole.key, 0 if is_minor(block, lines) else whole.brief.key
            self._rows.append(
                (
                    *keys,
                    len(self.files),
                    *(entry.start, entry.end, entry.at, entry.name_end, *block.doc),
                    lines,
                    min(block.holes, default=(entry.end,))[0],
                    len(sequence) // 4,
                    self._sequence_length,
                    _KIND_NUMBERS[entry.kind],
                    zone,
                    block.is_local,
                    bool(entry.flags & DECLARATION),
                )
            )
            self._sequences.append(sequence[: 4 * SEQUENCE_TERMS])
            self._sequence_length += len(self._sequences[-1]) // 4
            self._names.append(entry.name.replace("\n", " "))
            self._containers.append(container.replace("\n", " "))
        self.files.append((text.file.path, text.relative_path, text.file.digest))
        self.size += len(source)
        if text.skipped:
            self._skipped[len(self.files) - 1] = text.skipped

    def segment(self) -> Segment:
        counts = np.array([len(field) // 4 for field in self._fields], np.int64)
        lengths = counts.reshape(-1, len(FIELDS))
        weight, effect, usual = np.array(FIELDS, np.float32).T
        field_weights = (weight / (1 - effect + effect * lengths / usual)).astype(np.float32)
        terms = np.frombuffer(b"".join(self._fields), TERM_TYPE).astype(np.uint64)
        # Each occurrence as its term above its field's number, so that one sort groups them.
        occurrences = terms << 32 | np.arange(lengths.size, dtype=np.uint64).repeat(lengths.ravel())
        occurrences.sort()
        terms, fields = (occurrences >> 32).astype(TERM_TYPE), occurrences.astype(np.uint32)
        blocks = (fields // len(FIELDS)).astype("<i4")
        is_new_term = np.diff(terms.astype(np.int64), prepend=-1) != 0
        starts = np.flatnonzero(is_new_term | (np.diff(blocks, prepend=-1) != 0))
        weights = np.add.reduceat(field_weights.ravel()[fields], starts).clip(max=1000)
        counts = np.diff(starts, append=len(terms)).clip(max=255)
        offsets = np.append(np.flatnonzero(is_new_term[starts]), len(starts))
        paths, relative_paths, digests = map(list, zip(*self.files, strict=True))
        return Segment(
            os.fsencode("\0".join(paths)),
            relative_paths,
            digests,
            self._skipped,
            "\n".join(self._names),
            "\n".join(self._containers),
            np.array(self._rows, BLOCK).tobytes(),
            terms[is_new_term].tobytes(),
            offsets.astype("<i4").tobytes(),
            (
                blocks[starts].tobytes(),
                weights.astype("<f2").tobytes(),
                counts.astype("u1").tobytes(),
            ),
            np.frombuffer(b"".join(self._sequences), TERM_TYPE).astype("<u2").tobytes(),
        )
