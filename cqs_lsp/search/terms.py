"""Splits text into stemmed terms, which the index knows only by their 32-bit hashes."""

import re
import unicodedata
from functools import cache
from itertools import pairwise
from typing import Any

from xxhash import xxh32_digest

TERM_TYPE = "<u4"
_STOP_WORDS = """an and are as at be by can do does for from has have how if in into is it its not
    of on or so than that the their them then there they this to was we were what when where
    which will with would you"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_LONGEST_IDENTIFIER = 200  # longer ones are data, such as base64
_MAX_REMEMBERED = 300_000
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts without word breaks
_LOWER = rf"[^\W\d_A-Z{_UNSPACED}]"
_WORD = re.compile(
    rf"[A-Z]{{2,}}s(?![a-z])|[A-Z]+(?!{_LOWER})|[A-Z]?{_LOWER}+|\d+|([{_UNSPACED}]+)"
)
_SEPARATORS_TO_SPACES = bytes(b if b > 127 or chr(b).isalnum() else 32 for b in range(256))


def words(text: str) -> list[str]:
    """`parseHTTPHeaders_2` gives parse, http, headers and 2; Chinese gives pairs of characters."""
    found: list[str] = []
    for match in _WORD.finditer(text if text.isascii() else unicodedata.normalize("NFKC", text)):
        if match[1] and len(match[1]) > 1:
            found += map("".join, pairwise(match[1]))
        else:
            found.append(match[0].casefold())
    return found


def packed_terms(source: bytes) -> bytes:
    """The terms in order, as an array of `TERM_TYPE`."""
    return b"".join(map(_terms_of.__getitem__, source.translate(_SEPARATORS_TO_SPACES).split()))


def term_set(text: str) -> set[int]:
    return set(memoryview(packed_terms(text.encode())).cast("I"))


class _Remembered(dict[bytes, bytes]):
    """Code repeats its identifiers, so nearly every one costs a single look-up."""

    def __missing__(self, identifier: bytes) -> bytes:
        if len(identifier) > _LONGEST_IDENTIFIER and identifier.isascii():
            return b""
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        found = words(identifier.decode(errors="ignore"))
        kept = [w for w in found if len(w.encode()) > 1 and w not in STOP_WORDS]
        terms = b"".join([xxh32_digest(stem.encode()) for stem in _stemmer().stemWords(kept)])
        self[identifier] = terms
        return terms


_terms_of = _Remembered()


@cache
def _stemmer() -> Any:
    from Stemmer import Stemmer

    return Stemmer("english", 0)
