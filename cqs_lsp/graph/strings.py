"""What strings say about code: the names that they spell, and the keys that they give."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import Definition
from cqs_lsp.graph.nodes import FileNodes

TEMPLATE_MARKS = re.compile(r"\{[{%]|<%|[$#]\{")
WORDS = re.compile(r"\w[\w-]*")
_NAMES = re.compile(r"(?<=[\w)\]}][.:])[^\W\d]\w*|\b[^\W\d]\w*(?=\()")
_NAME = re.compile(r"\w*(?:_|[a-z][A-Z])\w*")
_DOTTED = re.compile(r"[\w.:]+")
_SYMBOL = re.compile(r"[^\W\d]\w*")
_KEY_BEFORE = re.compile(rb"""["'](\w[\w-]*)["']\s*(:|=>|,|\]\s*=)\s*&?(?:\w+\.)*\Z""")
_DECORATOR_KEY = re.compile(
    rb"""(?:[@\[][\w.:\\]+\(\s*|\b(?:name|value|path)\s*[=:]\s*)["']([\w/][^"'\s]*)["']"""
)
_PLACEHOLDER = re.compile(r"<[^>]*>|\{[^}]*\}|:\w+")
_LONGEST_KEY_BYTES = 100


class Spelled(NamedTuple):
    """By one node's strings."""

    names: set[str]  # as code would spell them: after a dot, before a bracket, or alone
    words: set[str]  # of strings that are a word or a path
    inputs: set[str]  # the words of templates, and of any text in a test


def spelled_in(file: FileNodes, source: bytes, ignored: Container[int]) -> dict[int, Spelled]:
    """By node. `ignored` holds the ends of strings that are no lookups."""
    found: dict[int, Spelled] = {}
    docs = {d.doc[0] for d in file.unit.definitions if d.doc}
    uses = set(file.unit.uses[x.USE_AT :: x.USE_WIDTH])  # a quoted type or module is one already
    for literal in file.conventions.comments_and_strings.finditer(source):
        start, end = literal.span()
        if (
            literal.lastgroup == "comment"
            or start + 3 in docs
            or start + 1 in docs
            or end in ignored
        ):
            continue
        if start + 1 in uses:
            continue
        text, owner = literal[0].decode(errors="replace").strip("\"'`"), file.owner_at(start)
        spelled = found.get(owner) or found.setdefault(owner, Spelled(set(), set(), set()))
        if _SYMBOL.fullmatch(text):
            spelled.words.add(text)
            spelled.names.update([text] if _NAME.fullmatch(text) else ())
            continue
        names = _NAMES.findall(text)
        spelled.names.update(names[-1:] if _DOTTED.fullmatch(text) else names)
        if " " not in text:
            spelled.words.update(WORDS.findall(text))
        elif file.is_test_file or TEMPLATE_MARKS.search(text):
            spelled.inputs.update(WORDS.findall(text))
    return found


class Key(NamedTuple):
    word: str
    end: int  # of its string
    is_in_map: bool = False


def key_before(source: bytes, at: int) -> Key | None:
    """The string that a value is filed under."""
    found = _KEY_BEFORE.search(source, max(at - _LONGEST_KEY_BYTES, 0), at)
    return found and Key(found[1].decode(), found.end(1) + 1, found[2] in (b":", b"=>"))


def decorator_keys(source: bytes, definition: Definition) -> Iterator[Key]:
    """`users` for `@app.route("/users/<id>")`, and `init-db` for `@command(name="init-db")`."""
    for found in _DECORATOR_KEY.finditer(source, definition.start, definition.at):
        words = WORDS.findall(_PLACEHOLDER.sub("", found[1].decode(errors="replace")))
        yield from (Key(word, found.end()) for word in words[-1:])
