"""How much each test is about some code, going by the words that they share.

Once a chain passes through a dispatcher, nearly every test has one, and all are as long. What a
test is called and what it feeds in then say more than the graph does.
"""

import re
from array import array
from collections.abc import Iterable, Mapping
from math import log

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.resolve.naming import qualified_name
from cqs_lsp.resolve.units import Symbol
from cqs_lsp.text.paths import basename

_PART = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_of(text: bytes) -> set[bytes]:
    return {part.lower().removesuffix(b"s") for part in set(_PART.findall(text))}


class Affinity:
    def __init__(self, codebase: Codebase, tests: Iterable[Symbol]) -> None:
        self._in_title: dict[bytes, array[int]] = {}
        self._in_body: dict[bytes, array[int]] = {}
        self._count = 0
        for number, test in enumerate(tests):
            codebase.checkpoint()
            path = codebase.file(test.unit).path
            title = f"{'/'.join(path.split('/')[-2:]).rpartition('.')[0]} {qualified_name(test)}"
            body = codebase.source(test.unit)[test.definition.start : test.definition.end]
            for index, text in (
                (self._in_title, title.encode(errors="replace")),
                (self._in_body, body),
            ):
                for word in words_of(text):
                    (index.get(word) or index.setdefault(word, array("i"))).append(number)
            self._count += 1

    def scores(self, near: Mapping[Symbol, float]) -> NDArray[np.float64]:
        """For each test. `near` weighs the changed code and its closest callers."""
        weights: dict[bytes, float] = {}
        for symbol, weight in near.items():
            around = f"{qualified_name(symbol)} {basename(symbol.unit.path).partition('.')[0]}"
            for text, share in ((symbol.name, weight), (around, weight / 2)):
                for word in words_of(text.encode(errors="replace")):
                    weights[word] = max(weights.get(word, 0), share)
        scores = np.zeros(self._count)
        for word, weight in sorted(weights.items()):
            for index in (self._in_title, self._in_body):
                if tests := index.get(word):
                    scores[np.frombuffer(tests, np.int32)] += weight * log(self._count / len(tests))
        return scores
