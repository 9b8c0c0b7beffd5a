"""How much each test is about some code, going by the words that they share.

Once a chain passes through a dispatcher, nearly every test has one, and all are as long. What a
test is called and what it feeds in then say more than the graph does.
"""

import re
from array import array
from collections.abc import Mapping
from functools import lru_cache

from xxhash import xxh32_intdigest

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.resolve.naming import qualified_name
from cqs_lsp.resolve.units import Symbol
from cqs_lsp.text.paths import basename

TEST_BITS = 32
_IN_TITLE = 1
_PART = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_of_tests(codebase: Codebase, file: FileNodes) -> bytes:
    """As uint64: each word, over the number of its test in the file."""
    found = array("Q")
    for number, test in enumerate(map(file.unit.symbol, sorted(file.tests))):
        title = f"{'/'.join(file.path.split('/')[-2:]).rpartition('.')[0]} {qualified_name(test)}"
        body = codebase.source(file.unit)[test.definition.start : test.definition.end]
        words = {word | _IN_TITLE for word in _words(title.encode(errors="replace"))} | _words(body)
        found.extend([word << TEST_BITS | number for word in sorted(words)])
    return found.tobytes()


def weighted_words(near: Mapping[Symbol, float]) -> dict[int, float]:
    """`near` weighs the changed code and its closest callers."""
    weights: dict[int, float] = {}
    for symbol, weight in near.items():
        around = f"{qualified_name(symbol)} {basename(symbol.unit.path).partition('.')[0]}"
        for text, share in ((symbol.name, weight), (around, weight / 2)):
            for word in _words(text.encode(errors="replace")):
                weights[word] = weights[word | _IN_TITLE] = max(weights.get(word, 0), share)
    return weights


def _words(text: bytes) -> set[int]:
    return set(map(_word, set(_PART.findall(text))))


@lru_cache(1 << 14)
def _word(part: bytes) -> int:
    return xxh32_intdigest(part.lower().removesuffix(b"s")) & ~_IN_TITLE
