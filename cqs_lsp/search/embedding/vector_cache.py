"""One model's vectors in the cache: each by its card, and packed by segment to load quickly."""

from collections.abc import Sequence
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.search.catalog import Shelf
from cqs_lsp.search.corpus import Corpus
from cqs_lsp.search.embedding.vector_index import Keys, VectorIndex
from cqs_lsp.store.blobs import Store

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
        for _, shelf in corpus.shelves:
            if shelf in self._seen:
                continue
            self._seen.add(shelf)
            keys = _keys(shelf)
            is_new = index.rows(keys) < 0
            if blob := self.store.get(f"vectors:{self._model}", shelf.key):
                vectors = np.frombuffer(blob, "<f2").reshape(-1, self._width)
                index.add(keys[is_new], vectors if is_new.all() else vectors[is_new])
                self._packed.add(shelf)
            elif found := self.get(keys[is_new].tolist()):
                index.add(np.array(list(found), np.uint64), np.array(list(found.values())))
                self._pack(shelf, index)

    def pack(self, corpus: Corpus, index: VectorIndex) -> None:
        for _, shelf in corpus.shelves:
            if shelf not in self._packed:
                self._pack(shelf, index)

    def _pack(self, shelf: Shelf, index: VectorIndex) -> None:
        rows = index.rows(_keys(shelf))
        if (rows >= 0).all():
            self._packed.add(shelf)
            if shelf.key and len(rows) >= _CARDS_WORTH_PACKING:
                vectors = index.vectors(rows).astype("<f2")
                self.store.put(f"vectors:{self._model}", shelf.key, vectors.tobytes())


def _keys(shelf: Shelf) -> Keys:
    keys = np.sort(shelf.segment.blocks["card"])
    distinct: Keys = keys[np.diff(keys, prepend=np.uint64(0)) != 0]
    return distinct
