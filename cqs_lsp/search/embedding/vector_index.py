"""Vectors by card key, in FAISS."""

from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from cqs_lsp.search.embedding.embedder import Vectors

Keys = NDArray[np.uint64]
Rows = NDArray[np.int64]
MAX_NEIGHBOURS = 2048  # the most that FAISS returns from a GPU


class VectorIndex:
    """Exact search over half-precision vectors. Rows are only ever added."""

    def __init__(self, width: int, may_use_gpu: bool) -> None:
        faiss.omp_set_num_threads(1)  # one query is too little work to share
        self.device = "cuda" if may_use_gpu and faiss.get_num_gpus() > 0 else "cpu"
        self._index: Any
        if self.device == "cuda":
            self._resources, config = faiss.StandardGpuResources(), faiss.GpuIndexFlatConfig()
            config.useFloat16 = True
            self._index = faiss.GpuIndexFlatIP(self._resources, width, config)
        else:
            halves = faiss.ScalarQuantizer.QT_fp16
            self._index = faiss.IndexScalarQuantizer(width, halves, faiss.METRIC_INNER_PRODUCT)
        self._keys: Keys = np.zeros(1, np.uint64)  # sorted; key 0 stands for none
        self._rows: Rows = np.full(1, -1)

    def __len__(self) -> int:
        return int(self._index.ntotal)

    def add(self, keys: Keys, halves: NDArray[np.float16]) -> None:
        order = np.argsort(keys)
        places = self._keys.searchsorted(keys[order])
        self._keys = np.insert(self._keys, places, keys[order])
        self._rows = np.insert(self._rows, places, len(self) + order)
        if self.device == "cuda":
            self._index.add(halves.astype(np.float32))
        else:
            self._index.add_sa_codes(np.ascontiguousarray(halves).view(np.uint8))

    def rows(self, keys: Keys) -> Rows:
        """-1 for a key that has no vector."""
        places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._rows[places], -1)

    def vectors(self, rows: Rows) -> Vectors:
        vectors: Vectors = self._index.reconstruct_batch(rows)
        return vectors

    def nearest(self, query: Vectors, among: Rows, count: int) -> Rows:
        """The `count` best of some distinct rows."""
        if len(among) > count:
            # A GPU index takes no filter, so ask for enough that the wanted rows are among them.
            asked = min(2 * count * len(self) // len(among), len(self))
            if asked <= MAX_NEIGHBOURS:
                found = self._index.search(query[None], asked)[1][0]
                found = found[np.isin(found, among, kind="table")]
                if len(found) >= count:
                    return np.array(found[:count])
            among = among[np.argsort(self.vectors(among) @ -query)[:count]]
        return among
