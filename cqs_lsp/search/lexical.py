"""How well each block's terms match a query's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cqs_lsp.search.corpus import Corpus, Mask, Numbers, Scores
from cqs_lsp.search.terms import TERM_TYPE, packed_terms, term_set

MAX_TERMS = 64
SATURATION = 1.6  # BM25's k1
_USUAL_FILE_TERMS = 600


class Match:
    def __init__(self, corpus: Corpus, query: str) -> None:
        self._corpus = corpus
        self._sequence = np.frombuffer(packed_terms(query.encode(errors="ignore")), TERM_TYPE)
        self.length = len(self._sequence)
        self.terms = np.array([*dict.fromkeys(self._sequence.tolist())][:MAX_TERMS], np.uint32)
        total = np.count_nonzero(corpus.live)
        found = [postings for postings in corpus.postings(self.terms) if len(postings.blocks)]
        self._postings = [(postings, _rarity(len(postings.blocks), total)) for postings in found]

    def bm25(self) -> Scores:
        return self._sum([r * p.weights / (p.weights + SATURATION) for p, r in self._postings])

    def tfidf(self) -> Scores:
        scores = self._sum([r * r * (1 + np.log(p.counts, dtype="f")) for p, r in self._postings])
        scores /= np.sqrt(self._corpus["length"] + 10)
        return scores

    def coverage(self) -> Scores:
        """The share of the query that each block holds, counting rare terms for more."""
        whole = sum(rarity for _, rarity in self._postings)
        return self._sum([rarity / whole for _, rarity in self._postings])

    def has_all_terms(self) -> Mask:
        has_all: Mask = self._sum([1] * len(self._postings)) == len(self.terms)
        return has_all

    def file_bm25(self) -> Scores:
        """For each file, taken as one document."""
        corpus, lengths = self._corpus, self._corpus.file_lengths
        scores = np.zeros(corpus.file_count)
        for postings, _ in self._postings:
            counts = np.bincount(corpus.file[postings.blocks], postings.counts, corpus.file_count)
            rarity = _rarity(np.count_nonzero(counts), np.count_nonzero(lengths))
            scaled = counts / (0.25 + 0.75 * lengths / _USUAL_FILE_TERMS)
            scores += rarity * scaled / (scaled + SATURATION)
        return scores

    def phrases(self, blocks: Numbers) -> Scores:
        """The share of the query's neighbouring terms that are neighbours in each block too."""
        halves = [term.tobytes() for term in self._sequence[:MAX_TERMS].astype("<u2")]
        pairs = {(a + b, b + a) for a, b in pairwise(halves)}
        found = [
            sum([forward in sequence or backward in sequence for forward, backward in pairs])
            for sequence in self._corpus.sequences(blocks)
        ]
        shares: Scores = np.array(found) / max(len(pairs), 1)
        return shares

    def echoes(self, blocks: Numbers) -> Scores:
        """Near 1 where a name is just one word of a long query, as `title` is of "turn a title
        into a slug". The model and the name's weight both overrate those."""
        wanted, echoes = set(self.terms.tolist()), []
        for _, name in self._corpus.names(blocks):
            own = term_set(name)
            shared = len(own & wanted)
            echoes.append(shared and shared / len(own) * (1 - shared / len(wanted)))
        return np.array(echoes, float)

    def _sum(self, values: Sequence[Scores | float]) -> Scores:
        scores = np.zeros(self._corpus.size, np.float32)
        for (postings, _), value in zip(self._postings, values, strict=True):
            scores[postings.blocks] += value
        return scores


def _rarity(holding: Any, total: Any) -> float:
    return float(np.log1p((max(total - holding, 0) + 0.5) / (holding + 0.5)))
