"""Tells, without parsing, that a word stands only in comments and in the text of strings."""

import re
from bisect import bisect_left
from collections.abc import Sequence

COMMENTS_AND_STRINGS = re.compile(
    rb"(?P<comment>#.*+)"
    rb"""|(?P<quote>"{3}|'{3})(?:[^"'\\]++|\\[\s\S]|(?!(?P=quote))["'])*+(?P=quote)"""
    rb"""|"(?:[^"\\\n]++|\\[\s\S])*+"|'(?:[^'\\\n]++|\\[\s\S])*+'"""
)
_FORMATTED = re.compile(rb"(?i)(?<!\w)(?:[ft]r?|r[ft])\Z")
_OPENS_A_TYPE = re.compile(rb"""["']++\s*+(?:\w++\s*+\.\s*+)*+""")
_JOINS_TYPES = re.compile(rb"[\[|]")


def is_prose(source: bytes, offsets: Sequence[int]) -> bool:
    """A quoted annotation, an `__all__` and an f-string are code."""
    passed = 0
    for literal in COMMENTS_AND_STRINGS.finditer(source):
        start, end = literal.span()
        if offsets[passed] < start:
            return False
        is_string = literal.lastgroup != "comment"
        has_fields = (
            is_string and b"{" in literal[0] and _FORMATTED.search(source, start - 2, start)
        )
        if has_fields and literal[0].count(b"{") != literal[0].count(b"}"):
            return False  # a field holds the string's own quote, so we have lost our place
        if offsets[passed] < end:
            first, passed = offsets[passed], bisect_left(offsets, end)
            may_be_type = _OPENS_A_TYPE.fullmatch(source, start, first) or _JOINS_TYPES.search(
                source, start, offsets[passed - 1]
            )
            if has_fields or (is_string and may_be_type):
                return False
            if passed == len(offsets):
                return True
    return False
