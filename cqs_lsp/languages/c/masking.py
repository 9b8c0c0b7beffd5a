"""Takes comments, strings' contents and directives out of the text that the grammar reads."""

import re
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]

BLANKS = bytes(byte if byte == 10 else 32 for byte in range(256))
"""For `bytes.translate`: everything but line ends becomes a space."""
_NOISE = re.compile(
    rb"//(?:[^\n\\]|\\\r?\n|\\)*+|/\*(?s:.*?)(?:\*/|\Z)"
    rb'|"(?<=R")([^\s()\\"]{0,16})\((?s:.*?)\)\1"|"(?:[^"\\\n]|\\\r?\n|\\.)*+"'
    rb"|'(?:(?<!\w')|(?<=\W[LuU]')|(?<=u8'))(?:[^'\\\n]|\\.){1,10}'"
)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)(?:[^\n\\]|\\[ \t\r]*\n|\\)*+", re.MULTILINE)
_NEVER = re.compile(rb"\s*(?:0|false)\s*\Z")
_OPENS_BODY = re.compile(rb"\s*\{")


class Directive(NamedTuple):
    keyword: bytes
    start: int
    rest_at: int
    rest: bytes  # what follows the keyword, without comments and line continuations

    @property
    def end(self) -> int:
        return self.rest_at + len(self.rest)


class Masked(NamedTuple):
    text: bytearray
    directives: list[Directive]
    dropped: list[tuple[int, bytes]]  # offset and text of the branches that were blanked


def mask(source: bytes) -> Masked:
    quiet = _NOISE.sub(_silenced, source)
    masked = Masked(bytearray(quiet), [], [])
    for match in _DIRECTIVE.finditer(quiet) if b"#" in quiet else ():
        start, end = match.span()
        rest = quiet[match.end(1) : end].replace(b"\\", b" ")
        masked.directives.append(Directive(match[1], start, match.end(1), rest))
        masked.text[start:end] = match[0].translate(BLANKS)
    _settle_branches(masked)
    return masked


def _silenced(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found[0] == ord("/"):
        return b" " * len(found)  # line ends too: a directive goes on after a block comment
    if found[0] == ord("'"):
        return b"'0'".ljust(len(found))
    quoted = b'"' + b" " * (len(found) - 2) + b'"'
    return quoted if match[1] is None else b'"(' + quoted[2:-2] + b')"'


def _settle_branches(masked: Masked) -> None:
    """Every branch of an `#if` stays, unless the code parses only with one of them."""
    open_groups: list[list[Directive]] = []
    for directive in masked.directives:
        if directive.keyword in (b"if", b"ifdef", b"ifndef"):
            open_groups.append([directive])
        elif open_groups and directive.keyword.startswith((b"elif", b"else")):
            open_groups[-1].append(directive)
        elif open_groups and directive.keyword == b"endif":
            _settle_group([*open_groups.pop(), directive], masked)


def _settle_group(group: list[Directive], masked: Masked) -> None:
    text = masked.text
    live: list[Span] = []
    dropped: list[Span] = []
    for opening, closing in pairwise(group):
        (dropped if _NEVER.match(opening.rest) else live).append((opening.end, closing.start))
    if len(live) > 1:
        heads_a_body = _OPENS_BODY.match(text, group[-1].end) is not None
        live = [(start, end) for start, end in live if not text[start:end].isspace()]
        if not all(_is_whole(text[start:end].rstrip(), heads_a_body) for start, end in live):
            dropped += live[1:]
    for start, end in dropped:
        masked.dropped.append((start, bytes(text[start:end])))
        text[start:end] = text[start:end].translate(BLANKS)


def _is_whole(branch: bytearray, heads_a_body: bool) -> bool:
    """Whether more code of the same sort can follow it."""
    is_balanced = all(branch.count(a) == branch.count(b) for a, b in (b"{}", b"()"))
    ends_well = branch.endswith((b";", b"}", b",", b":", b"else")) or (
        branch.endswith(b")") and branch.lstrip()[:2].isupper() and not heads_a_body
    )
    return is_balanced and ends_well and not branch.lstrip().startswith((b"else", b":"))
