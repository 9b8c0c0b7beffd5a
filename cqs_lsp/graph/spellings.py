"""Finds names where no use was recorded: in strings, templates, manifests and unparsed code."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.graph.strings import TEMPLATE_MARKS
from cqs_lsp.resolve.units import Symbol
from cqs_lsp.workspace.files import File

_PROSE = re.compile(
    r"\.(?:md|markdown|mdx|rst|adoc|txt|po|pot|lock|svg|css|scss|csv|log|map|sum|patch|diff)$"
    r"|(?:^|/)[A-Z][A-Z_-]*$|-lock\.\w+$"
)
_TEMPLATES = re.compile(r"(?:^|/)(?:templates?|views)/|\.mdx$|CMakeLists\.txt$|entry_points\.txt$")
_WORD_BYTES = bytes(c if c > 127 or chr(c).isalnum() or c in b"_$" else 32 for c in range(256))
_WORDS = re.compile(rb"[^ ]+")
_FEW_NAMES = 50  # a search for each is then cheaper than one look at every word
_TEMPLATE_MARKS = re.compile(TEMPLATE_MARKS.pattern.encode())


class Spelling(NamedTuple):
    name: str
    owner: Symbol | None  # the node that it stands in; None in a file that is not source


def spellings(codebase: Codebase, names: Collection[str]) -> Iterator[Spelling]:
    for name, file, at in unrecorded(codebase, names):
        unit = codebase.resolver.unit(file.path)
        yield Spelling(name, unit.symbol(codebase.file(unit).owner_at(at)) if unit else None)


def unrecorded(codebase: Codebase, names: Collection[str]) -> Iterator[tuple[str, File, int]]:
    """Each name, file and offset. A file that is not source comes once for a name, with 0."""
    workspace = codebase.workspace
    wanted = {name.encode() for name in names}
    for path, file in list(workspace.files.items()) if wanted else ():
        if not file.language and not workspace.is_listed(path):
            continue  # merely open in the editor, like a report of this very code
        if not file.language and _PROSE.search(path):
            if not _TEMPLATES.search(workspace.relative(path)):
                continue
        codebase.checkpoint()
        source = workspace.source(file)
        if len(wanted) == 1 and min(wanted) not in source:
            continue
        words = b" %b " % source.translate(_WORD_BYTES)
        is_one = len(wanted) == 1 and b" %b " % min(wanted) in words
        if found := wanted if is_one else wanted.intersection(words.split()):
            if unit := codebase.resolver.unit(path):
                places = _in_source(codebase.file(unit), source, words, found)
                yield from ((name, file, at) for name, at in places)
            else:
                yield from ((name.decode(), file, 0) for name in found)


def _in_source(
    file: FileNodes, source: bytes, words: bytes, names: set[bytes]
) -> Iterator[tuple[str, int]]:
    """`words` is the source with all but its words blanked, and a blank at each end."""
    unit = file.unit
    if len(names) <= _FEW_NAMES:
        places = [(at, name) for name in names for at in _offsets(words, name)]
    else:
        places = [(m.start() - 1, m[0]) for m in _WORDS.finditer(words) if m[0] in names]
    columns = (unit.uses[column :: x.USE_WIDTH][1:] for column in (x.USE_AT, x.USE_NAME))
    spelled = {name.decode() for name in names}
    wanted = {index: name for index, name in enumerate(unit.names) if name in spelled}
    known = (
        {(at, wanted[n]) for at, n in zip(*columns, strict=True) if n in wanted}
        if wanted
        else set()
    )
    known.update((s.definition.at, name) for name in spelled for s in unit.symbols_named(name))
    unknown = [(at, name) for at, name in places if (at, name.decode()) not in known]
    if not unknown:
        return
    literals = list(file.conventions.comments_and_strings.finditer(source))
    starts = [literal.start() for literal in literals]
    docs = sorted(d.doc for d in unit.definitions if d.doc)
    for at, name in unknown:
        literal = literals[before - 1] if (before := bisect_right(starts, at)) else None
        if literal is not None and at < literal.end():
            is_doc = literal["comment"] or _is_within(docs, at)
            if is_doc or not _names_code(literal[0], at - literal.start(), len(name)):
                continue
        yield name.decode(), at


def _is_within(spans: list[tuple[int, int]], at: int) -> bool:
    before = bisect_right(spans, at, key=lambda span: span[0])
    return before > 0 and at < spans[before - 1][1]


def _offsets(words: bytes, name: bytes) -> Iterator[int]:
    at, padded = -1, b" %b " % name
    while (at := words.find(padded, at + 1)) >= 0:
        yield at


def _names_code(string: bytes, at: int, length: int) -> bool:
    """A name, a path of names, a template or a piece of a program: not a word in a sentence."""
    if len(string.split(None, 1)) == 1 or _TEMPLATE_MARKS.search(string, 0, at):
        return True
    before, word, after = string[at - 1 : at], string[at : at + length], string[at + length :][:1]
    return before in b".:" or after == b"(" or b"_" in word or not word[1:].islower()
