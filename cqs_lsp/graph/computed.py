"""Finds names that code builds from strings, as in `getattr(self, "visit_" + kind)`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes

_HOLE = rb"(?:%s|%\(\w+\)s|[$#]?\{[^{}\n]*\}|\$\w+)"
_PIECES = re.compile(
    rb"""["'`](?P<prefix>\w*)(?:%b\w*?)*?%b(?P<suffix>\w*)["'`]""" % (_HOLE, _HOLE)
    + rb"""|["'](?P<before>\w+)["']\s*(?:\+|\.\s*\$|\.\s+\w)"""
    + rb"""|(?:\+|\s\.)\s*["'](?P<after>\w+)["']"""
    + rb"""|(?:startswith|startsWith|HasPrefix|start_with\?)\([^()"']*["'](?P<tested>\w+)["']"""
    + rb"""|(?<!\w)(?P<pasted>\w++)(?=[ \t]*##)|##[ \t]*(?P<appended>\w+)"""
    + rb"""|(?<=[(,\[])\s*["':](?P<whole>\w+)["']?\s*(?=[,)\]])"""
)
_SHORTEST_PIECE = 2
_FEW_NAMES = 30
_LONGEST_LOOKUP_BYTES = 120


class ComputedName(NamedTuple):
    owner: int  # the node that looks it up
    prefix: str
    suffix: str
    is_whole: bool  # the prefix is all of it

    def fits(self, name: str) -> bool:
        if self.is_whole:
            return name == self.prefix
        is_longer = len(name) > len(self.prefix) + len(self.suffix)
        return is_longer and name.startswith(self.prefix) and name.endswith(self.suffix)


def computed_names(codebase: Codebase, file: FileNodes) -> Iterator[ComputedName]:
    """Pieces of names count where the same node, or one that it is nested in, uses reflection."""
    conventions, unit = file.conventions, file.unit
    words = conventions.reflection_words
    if conventions.reflection is None or (words and words.isdisjoint(unit.names)):
        return
    source = codebase.source(unit)
    lookups: dict[int, list[int]] = {}
    for lookup in conventions.reflection.finditer(source):
        lookups.setdefault(file.owner_at(lookup.start()), []).append(lookup.start())
    for owner, starts in lookups.items():
        definition = unit.definitions[owner]
        for piece in _PIECES.finditer(source, definition.start, definition.end):
            if file.owner_at(piece.start()) != owner:
                continue
            if whole := piece["whole"]:
                if piece.start() < definition.at or any(
                    _is_argument(source, start, piece.start()) for start in starts
                ):
                    yield ComputedName(owner, whole.decode(), "", True)
            elif partial := _partial(owner, piece):
                yield partial


def may_compute(names: Collection[str], source: bytes) -> bool:
    """Without the file's facts. Whole names do not count."""
    partials = filter(None, (_partial(0, piece) for piece in _PIECES.finditer(source)))
    return len(names) > _FEW_NAMES or any(any(map(one.fits, names)) for one in partials)


def _partial(owner: int, piece: re.Match[bytes]) -> ComputedName | None:
    prefix = piece["prefix"] or piece["before"] or piece["tested"] or piece["pasted"] or b""
    suffix = piece["suffix"] or piece["after"] or piece["appended"] or b""
    is_telling = len(prefix.strip(b"_") + suffix.strip(b"_")) >= _SHORTEST_PIECE
    return ComputedName(owner, prefix.decode(), suffix.decode(), False) if is_telling else None


def _is_argument(source: bytes, call: int, at: int) -> bool:
    between = source[call:at] if call <= at < call + _LONGEST_LOOKUP_BYTES else b""
    return between.count(b"(") == between.count(b")") + 1
