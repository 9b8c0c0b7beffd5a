"""Takes comments, strings' contents and directives out of the text that the grammar reads."""

import re
from itertools import pairwise
from typing import NamedTuple

from cqs_lsp.languages.c.conditions import Conditions
from cqs_lsp.languages.c.words import is_surely_cpp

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
_AWAITS_STATEMENT = re.compile(rb"\b(?:(?:for|while|if)\s*\(.*\)|else)\Z")
_OPENS_BODY = re.compile(rb"\s*\{")


class Directive(NamedTuple):
    keyword: bytes
    start: int
    rest_at: int
    rest: bytes  # what follows the keyword, without comments and line continuations

    @property
    def end(self) -> int:
        return self.rest_at + len(self.rest)


class _Branch(NamedTuple):
    directive: Directive
    holds: bool | None


class Masked(NamedTuple):
    text: bytearray
    directives: list[Directive]
    dropped: list[tuple[int, bytes]]  # offset and text of the branches that were blanked
    inactive: list[Span]  # the branches that a plain build leaves out
    is_cpp: bool = False  # as opposed to a header that C could include


def mask(source: bytes, may_be_cpp: bool) -> Masked:
    quiet = _NOISE.sub(_silenced, source)
    masked = Masked(bytearray(quiet), [], [], [])
    for match in _DIRECTIVE.finditer(quiet) if b"#" in quiet else ():
        start, end = match.span()
        rest = quiet[match.end(1) : end].replace(b"\\", b" ")
        masked.directives.append(Directive(match[1], start, match.end(1), rest))
        masked.text[start:end] = match[0].translate(BLANKS)
    is_cpp = may_be_cpp and is_surely_cpp(masked.text)
    _settle_branches(masked, Conditions(is_cpp))
    return masked._replace(is_cpp=is_cpp)


def _silenced(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found[0] == ord("/"):
        return b" " * len(found)  # line ends too: a directive goes on after a block comment
    if found[0] == ord("'"):
        return b"'0'".ljust(len(found))
    quoted = b'"' + b" " * (len(found) - 2) + b'"'
    return quoted if match[1] is None else b'"(' + quoted[2:-2] + b')"'


def _settle_branches(masked: Masked, conditions: Conditions) -> None:
    groups: list[list[_Branch]] = []
    for directive in masked.directives:
        keyword, rest = directive.keyword, directive.rest
        if keyword in (b"if", b"ifdef", b"ifndef"):
            groups.append([_Branch(directive, conditions.holds(keyword, rest))])
        elif groups and keyword.startswith((b"elif", b"else")):
            is_decided = any(branch.holds for branch in groups[-1])
            groups[-1].append(
                _Branch(directive, not is_decided and conditions.holds(keyword, rest))
            )
        elif groups and keyword == b"endif":
            _settle_group([*groups.pop(), _Branch(directive, False)], masked)
        elif keyword in (b"define", b"undef") and all(g[-1].holds is not False for g in groups):
            conditions.note(keyword, rest)


def _settle_group(group: list[_Branch], masked: Masked) -> None:
    """Every branch stays, unless the code parses only without those that are off."""
    text = masked.text
    heads_a_body = _OPENS_BODY.match(text, group[-1].directive.end) is not None
    before = text[max(group[0].directive.start - 80, 0) : group[0].directive.start].rstrip()
    is_one_statement = (
        _AWAITS_STATEMENT.search(before) is not None
    )  # as the body of a loop without braces
    spans = [(a, a.directive.end, b.directive.start) for a, b in pairwise(group)]
    masked.inactive.extend((start, end) for branch, start, end in spans if branch.holds is False)
    first = next((branch for branch in group if branch.holds is not False), None)
    others = [(b, start, end) for b, start, end in spans if not text[start:end].isspace()]
    all_fit = not is_one_statement and all(
        _is_whole(text[start:end].rstrip(), heads_a_body) for _, start, end in others
    )
    for branch, start, end in others:
        is_alone = len(others) == 1 and _is_balanced(text[start:end])
        if _NEVER.match(branch.directive.rest) or not (all_fit or is_alone or branch is first):
            masked.dropped.append((start, bytes(text[start:end])))
            text[start:end] = text[start:end].translate(BLANKS)


def _is_balanced(code: bytearray) -> bool:
    return all(code.count(opening) == code.count(closing) for opening, closing in (b"{}", b"()"))


def _is_whole(branch: bytearray, heads_a_body: bool) -> bool:
    """Whether more code of the same sort can follow it."""
    ends_well = branch.endswith((b";", b"}", b",", b":", b"else")) or (
        branch.endswith(b")") and branch.lstrip()[:2].isupper() and not heads_a_body
    )
    return _is_balanced(branch) and ends_well and not branch.lstrip().startswith((b"else", b":"))
