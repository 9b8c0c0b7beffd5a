"""Matches a query that is a name, or half of one."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from cqs_lsp.search.corpus import Corpus, Mask, Numbers, Scores, best
from cqs_lsp.search.segment import fold

_IDENTIFIER = re.compile(r"[\w$][\w$.:#-]{0,200}[?!]?(\(\))?")
_QUALIFIER = re.compile(r"[.:#]+")


def is_name(query: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(query))


def _name_parts(query: str) -> list[str]:
    parts = map(fold, _QUALIFIER.split(query.removesuffix("()")))
    return list(filter(None, parts)) or [query]


def named_like(corpus: Corpus, query: str, allowed: Mask, count: int) -> Numbers:
    """The shortest names that contain the query, which need not end where a word does."""
    blocks = corpus.named_like(_name_parts(query)[-1], 20 * count)
    blocks = blocks[allowed[blocks]]
    lengths = corpus["name_end"][blocks] - corpus["at"][blocks] + corpus["zone"][blocks] / 10
    return blocks[best(-lengths, np.ones(len(blocks), bool), count // 2)]


def name_likeness(corpus: Corpus, query: str, blocks: Numbers) -> Scores:
    """About 1 for a half-remembered name, and 2 for the very name."""
    parts = _name_parts(query)
    wanted = ".".join(parts)
    matcher = SequenceMatcher(b=wanted, autojunk=False)

    @lru_cache(None)
    def likeness(name: str) -> float:
        matcher.set_seq1(name)
        ratio = matcher.ratio() if matcher.quick_ratio() > 0.5 else 0.3
        return ratio + 0.25 * (wanted in name) + 0.75 * (name == wanted)

    qualified = (f"{container}.{name}".split(".") for container, name in corpus.names(blocks))
    names = (fold(".".join(path[-len(parts) :]).lstrip(".")) for path in qualified)
    return np.array([max(likeness(name), 0.3) for name in names])
