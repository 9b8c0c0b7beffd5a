"""One model's vectors in the cache: each by its card, and packed by segment to load quickly."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.search.catalog import Shelf
from cqs_lsp.search.corpus import Corpus
from cqs_lsp.search.embedding.vector_index import Keys, VectorIndex
from cqs_lsp.store.blobs import Store
from cqs_lsp.workspace.cached_facts import digest_of

Halves = NDArray[np.float16]
_CARDS_WORTH_PACKING = 100


class VectorCache:
    def __init__(self, store: Store, model: str, width: int) -> None:
        self.store = store
        self._model, self._width = model, width
        self._seen: WeakSet[Shelf] = WeakSet()
        self._packed: WeakSet[Shelf] = WeakSet()

    def get(self, keys: Sequence[int]) -> dict[int, Halves]:
        found = self.store.get_many(f"vector:{self._model}", [f"{key:x}" for key in keys])
        return {int(key, 16): np.frombuffer(blob, "<f2") for key, blob in found.items()}

    def put(self, keys: Sequence[int], vectors: Halves) -> None:
        blobs = {f"{key:x}": vector.tobytes() for key, vector in zip(keys, vectors, strict=True)}
        self.store.put_many(f"vector:{self._model}", blobs)

    def load(self, corpus: Corpus, index: VectorIndex) -> None:
        """Adds what is cached for the segments that have not been loaded before."""
        for shelf, keys in _shelves_not_in(self._seen, corpus):
            self._seen.add(shelf)
            is_new = index.rows(keys) < 0
            if blob := self.store.get(f"vectors:{self._model}", digest_of(keys.tobytes())):
                vectors = np.frombuffer(blob, "<f2").reshape(-1, self._width)
                index.add(keys[is_new], vectors if is_new.all() else vectors[is_new])
                self._packed.add(shelf)
            elif found := self.get(keys[is_new].tolist()):
                index.add(np.array(list(found), np.uint64), np.array(list(found.values())))
                self._pack(shelf, keys, index)

    def pack(self, corpus: Corpus, index: VectorIndex) -> None:
        for shelf, keys in _shelves_not_in(self._packed, corpus):
            self._pack(shelf, keys, index)

    def _pack(self, shelf: Shelf, keys: Keys, index: VectorIndex) -> None:
        rows = index.rows(keys)
        if (rows >= 0).all():
            self._packed.add(shelf)
            if shelf.key and len(rows) >= _CARDS_WORTH_PACKING:
                blob = index.vectors(rows).astype("<f2").tobytes()
                self.store.put(f"vectors:{self._model}", digest_of(keys.tobytes()), blob)


def _shelves_not_in(done: Container[Shelf], corpus: Corpus) -> Iterator[tuple[Shelf, Keys]]:
    """Each with its distinct cards, sorted."""
    for (_, shelf), span in zip(corpus.shelves, pairwise(corpus.first_blocks), strict=True):
        if shelf not in done:
            keys = np.sort(corpus.cards[slice(*span)])
            yield shelf, keys[np.diff(keys, prepend=np.uint64(0)) != 0]
