"""Finds the macros among the words that begin a declaration.

Apart from keywords, a declaration has room for one type and one name: in
`API Item *CALL first(...)` and `int count GUARDED_BY(lock)` the other words are macros.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from cqs_lsp.languages.c import words as w
from cqs_lsp.languages.c.masking import Span

_NAME = rb"(?:::)?[A-Za-z_]\w*+(?:%s)?+(?:::~?\w++(?:%s)?+)*+" % (w.ANGLES, w.ANGLES)
_ENCLOSED_NAME = rb"\([\s*]*+\w++\s*\)"
_FURTHER = rb"[\s*&]++%s|[\s*&]*+%s(?=\s*\()" % (_NAME, _ENCLOSED_NAME)
_CAST_END = rb"\s*\*+\)"  # where a name would stand
HEAD = re.compile(
    rb"(?<![\w:.>])%s[\s*&]++%s(?:%s|(?:%s){1,16}+(?:%s|(?<=[A-Z])\s*%s)?)"
    % (_NAME, _NAME, _CAST_END, _FURTHER, _CAST_END, w.PARENTHESES)
)
_PART = re.compile(rb"([\s*&]*+)(%s|(?<![A-Z])%s|(?<=\*)\))" % (_NAME, _ENCLOSED_NAME))


class _Word(NamedTuple):
    text: bytes
    span: Span
    is_type: bool  # by its keywords
    follows_star: bool

    @property
    def is_macro(self) -> bool:
        return not self.is_type and w.looks_like_macro(self.text) is not None


@lru_cache(maxsize=4096)
def surplus_words(head: bytes) -> tuple[Span, ...]:
    words, surplus, end = _words_of(head)
    if len(words) < 3 or sum(word.follows_star for word in words) > 1:
        return tuple(surplus)
    name = _name_among(words)
    surplus += [word.span for word in words[name + 1 :]]
    arguments = head[end:].lstrip()
    if name < len(words) - 1 and arguments:
        surplus[-1] = surplus[-1][0], len(head)
    stars = next((i for i, word in enumerate(words[:name]) if word.follows_star), name)
    kept = max(reversed(words[:stars]), key=_type_likeness, default=None)
    return (
        *surplus,
        *(word.span for word in words[:name] if word is not kept and not word.is_type),
    )


def _words_of(head: bytes) -> tuple[list[_Word], list[Span], int]:
    """The words that could be a type or a name, those that cannot, and where they end."""
    words: list[_Word] = []
    surplus: list[Span] = []
    at, previous, star = 0, b"", False
    while part := _PART.match(head, at):
        at, text = part.end(), part[2]
        star |= bool(part[1].strip())
        if text.partition(b"<")[0] in w.OPENERS:
            surplus += [word.span for word in words if word.is_macro]
            words = []
            if not text.startswith(b"template"):
                break
        elif text in w.STATEMENT_WORDS or text in (b"final", b"override"):
            return (words[:1] if text in w.STATEMENT_WORDS else words), surplus, len(head)
        elif previous in w.TAGS or (text in w.BUILTIN_TYPES and words and words[-1].is_type):
            pass  # one type with the word before
        elif text not in w.SPECIFIERS:
            is_type = text in w.TAGS or text in w.BUILTIN_TYPES
            words.append(_Word(text, part.span(2), is_type, star))
            star = False
            if text.partition(b"<")[0].endswith(b"operator"):
                return words, surplus, len(head)
        previous = text
    return words, surplus, at


def _name_among(words: list[_Word]) -> int:
    last = name = len(words) - 1
    while name > 1 and words[name].is_macro:
        name -= 1
    word = words[name]
    is_type = word.is_type or any(later.follows_star for later in words[name + 1 :])
    has_type = word.follows_star or any(_type_likeness(other) for other in words[:name])
    if word.is_macro or is_type or not has_type:
        plain = (i for i in range(name + 1, last + 1) if not w.is_decoration(words[i].text))
        return next(plain, last) if is_type else last
    return name


def _type_likeness(word: _Word) -> int:
    if word.is_macro:
        return 0 if w.is_decoration(word.text) else 1
    is_spelled_so = word.text.endswith((b"_t", b">")) or word.text[:1].isupper()
    return 4 if word.is_type else 2 + is_spelled_so
