"""Orders blocks for a query, by a weighted sum of signals.

The weights are log-odds, fitted to labelled queries on eight projects and then rounded;
benchmarks/search_quality.py shows what each signal adds.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.search import names
from cqs_lsp.search.corpus import Corpus, Mask, Numbers, Scores, best
from cqs_lsp.search.lexical import Match
from cqs_lsp.search.outline import KINDS, VALUE_KINDS
from cqs_lsp.search.terms import term_set, words
from cqs_lsp.search.zones import Zone

WEIGHTS = {
    "meaning": 18.0,
    "bm25": 1.0,
    "coverage": 4.0,
    "file": 2.0,
    "phrase": 2.0,
    "name": 9.0,
    "echo": -2.5,
    "path": 30.0,  # only on request, and then decisive
    "size": 0.9,
    "kind": 1.3,
    "zone": 4.0,
}
WITHOUT_MEANING = {"bm25": 4.5, "coverage": 1.0, "file": 3.0, "phrase": 3.0, "echo": 0.0}
CANDIDATES = 100
ZONE_PENALTIES = {
    Zone.NOTES: 0.5,
    Zone.DOCS: 1.0,
    Zone.TEXT: 1.5,
    Zone.EXAMPLE: 2.5,
    Zone.TEST: 3.0,
    Zone.HISTORY: 3.5,
    Zone.BULK: 4.0,
}
KIND_PENALTIES = {
    **dict.fromkeys([*TYPE_KINDS, "extension", "namespace", "module", "text", "section"], 2.0),
    **dict.fromkeys([*VALUE_KINDS, "alias"], 2.5),
    "constructor": 3.0,
    "property": 1.2,
}
LOCAL_PENALTY = 2.0
DECLARATION_PENALTY = 1.0
_LARGE_LINES = 60
_ASKED_FOR_BONUS = 1.0
_ASKING = {
    Zone.TEST: re.compile(r"\btests?\b(?<![\w-]test)|^test_|^test[A-Z]|^Test[A-Z_]|\wTests?$"),
    Zone.EXAMPLE: re.compile(r"\b(examples?|demos?|benchmarks?)\b", re.IGNORECASE),
    Zone.DOCS: re.compile(r"\b(docs|documentation|readme|tutorial)\b", re.IGNORECASE),
    Zone.NOTES: re.compile(r"(?<!release )\b(notes|lessons?|insights?)\b", re.IGNORECASE),
    Zone.HISTORY: re.compile(r"\b(changelog|release notes)\b", re.IGNORECASE),
}


Ranked = list[tuple[int, float]]  # blocks and scores, best first


class Meaning(NamedTuple):
    """Similarity to a query: about 0 for unrelated text and 1 for the same. NaN is unknown."""

    nearest: Callable[[Mask, int], Numbers]
    of: Callable[[Numbers], Scores]
    """Takes blocks best first, and may embed the first few that have no vector."""


@dataclass
class Request:
    query: str
    allowed: Mask
    count: int
    by_words: bool = True
    all_terms: bool = False
    file_names: bool = False
    keep_unmatched: bool = False  # whether a block that has no term of the query may be a result
    favoured_zones: frozenset[Zone] = frozenset()
    level_zones: frozenset[Zone] = frozenset()  # these rank as source does


def zones_asked_for(query: str) -> frozenset[Zone]:
    return frozenset(zone for zone, asking in _ASKING.items() if asking.search(query))


def model_query(query: str) -> str:
    """The query as the model should see it."""
    return " ".join(words(query)) if names.is_name(query) else query


def rank(corpus: Corpus, request: Request, meaning: Meaning | None) -> Ranked:
    blocks, found = signals(corpus, request, meaning)
    return in_order(corpus, blocks, weighted_sum(found))


def rank_plainly(corpus: Corpus, request: Request, ranker: Literal["bm25", "tfidf"]) -> Ranked:
    """By one textbook score; only the zone and the path count beside it."""
    match = Match(corpus, request.query)
    scores = _damped(corpus, request, match.bm25() if ranker == "bm25" else match.tfidf())
    if request.file_names:
        scores += _in_named_files(corpus, request.query) * scores.max(initial=0)
    blocks = best(scores, _matching(request, match, scores), request.count)
    return in_order(corpus, blocks, scores[blocks].astype(float))


def rank_by_likeness(corpus: Corpus, request: Request, meaning: Meaning | None) -> Ranked:
    """For a query that is itself code. Scores run from about 0 to 1."""
    match = Match(corpus, request.query)
    shared = match.coverage()
    # A long block holds any term by chance, so it counts as less alike than one of the same size.
    ratio = (corpus["length"] + 5) / (match.length + 5)
    shared *= np.minimum(ratio, 1 / ratio) ** 0.5
    damped = _damped(corpus, request, shared)
    blocks = best(damped, request.allowed & (shared > 0), request.count)
    if not meaning:
        return in_order(corpus, blocks, damped[blocks].astype(float))
    blocks = np.union1d(blocks, meaning.nearest(request.allowed, request.count))
    blocks = blocks[np.argsort(-damped[blocks], kind="stable")]
    scores = 0.65 * _with_guesses(meaning.of(blocks)) + 0.35 * shared[blocks]
    return in_order(corpus, blocks, scores + _zone_values(request)[corpus["zone"][blocks]] / 40)


def weighted_sum(found: dict[str, Scores]) -> Scores:
    weights = WEIGHTS if "meaning" in found else WEIGHTS | WITHOUT_MEANING
    total: Scores = np.sum([weights[name] * values for name, values in found.items()], axis=0)
    return total


def in_order(corpus: Corpus, blocks: Numbers, scores: Scores) -> Ranked:
    """Best first; equals by path and place."""
    paths = [corpus.relative_paths[file] for file in corpus.file[blocks].tolist()]
    columns = (-scores.round(3)).tolist(), paths, corpus["start"][blocks].tolist(), blocks.tolist()
    return [(block, -score) for score, _, _, block in sorted(zip(*columns, strict=True))]


def signals(
    corpus: Corpus, request: Request, meaning: Meaning | None
) -> tuple[Numbers, dict[str, Scores]]:
    """The candidates, and each signal's value for them."""
    match, count = Match(corpus, request.query), max(CANDIDATES, request.count)
    allowed = request.allowed & match.has_all_terms() if request.all_terms else request.allowed
    bm25 = match.bm25()
    damped = _damped(corpus, request, bm25)
    pools = [best(damped, _matching(request, match, bm25), count)]
    is_name = request.by_words and names.is_name(request.query)
    if is_name:
        pools.append(names.named_like(corpus, request.query, allowed, count))
    if request.file_names:
        is_named = _in_named_files(corpus, request.query)
        pools.append(best(damped, allowed & is_named, count))
    if meaning:
        pools.append(meaning.nearest(allowed, count))
    blocks = np.unique(np.concatenate(pools))
    files = match.file_bm25()[corpus.file[blocks]]
    coverage = match.coverage()[blocks]
    zones = _zone_values(request)[corpus["zone"][blocks]]
    priors = {**_shape(corpus, blocks), "zone": _as_far_as_rivalled(zones, coverage)}
    if request.file_names:
        priors["path"] = is_named[blocks]
    lexical = {
        # Tests and data may match far better than any code does; they must not set the scale.
        "bm25": bm25[blocks] / damped[blocks].max(initial=1e-6),
        "coverage": coverage,
        "file": files / files.max(initial=1e-6),
        "phrase": match.phrases(blocks),
        "echo": match.echoes(blocks),
    }
    if is_name:
        lexical["name"] = names.name_likeness(corpus, request.query, blocks)
    if not meaning:
        return blocks, priors | lexical
    order = np.argsort(-weighted_sum(priors | lexical), kind="stable")
    similarity = np.empty(len(blocks))
    similarity[order] = _with_guesses(meaning.of(blocks[order]))
    return blocks, priors | (lexical if request.by_words else {}) | {"meaning": similarity}


def _as_far_as_rivalled(zones: Scores, coverage: Scores) -> Scores:
    """A word that stands only in a test or a settings file must still be found there."""
    rivalry = coverage[zones >= 0].max(initial=0) / coverage.max(initial=1e-6)
    return np.where(zones < 0, zones * min(2 * rivalry, 1), zones)


def _matching(request: Request, match: Match, scores: Scores) -> Mask:
    matching = request.allowed if request.keep_unmatched else request.allowed & (scores > 0)
    return matching & match.has_all_terms() if request.all_terms else matching


def _damped(corpus: Corpus, request: Request, scores: Scores) -> Scores:
    damped: Scores = scores * np.exp(_zone_values(request) / 4, dtype="f").take(corpus["zone"])
    return damped


def _in_named_files(corpus: Corpus, query: str) -> Mask:
    wanted = term_set(query)
    return corpus.in_files(lambda _, relative: bool(wanted) and wanted <= term_set(relative))


def _with_guesses(similarity: Scores) -> Scores:
    """A block with no vector is taken to be a middling one among those that match in words."""
    is_known = ~np.isnan(similarity)
    known = similarity[is_known][:20]
    return np.where(is_known, similarity, np.quantile(known, 0.4) if len(known) else 0)


def _zone_values(request: Request) -> Scores:
    values = np.array([-ZONE_PENALTIES.get(zone, 0.0) for zone in Zone])
    values[list(request.level_zones)] = 0
    values[list(request.favoured_zones)] = _ASKED_FOR_BONUS
    return values


def _shape(corpus: Corpus, blocks: Numbers) -> dict[str, Scores]:
    """People look for the function that does the work, not for its accessor or its class."""
    kind = _KIND_PENALTIES[corpus["kind"][blocks]]
    kind = np.maximum(kind, LOCAL_PENALTY * corpus["is_local"][blocks])
    return {
        "size": np.log(corpus["lines"][blocks].clip(max=_LARGE_LINES)),
        "kind": -kind - DECLARATION_PENALTY * corpus["is_declaration"][blocks],
    }


_KIND_PENALTIES = np.array([KIND_PENALTIES.get(kind, 0) for kind in KINDS])
