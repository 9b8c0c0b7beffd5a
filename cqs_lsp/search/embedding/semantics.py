"""Keeps a vector for each card of a corpus, and compares queries with them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from itertools import groupby, zip_longest
from typing import Any

import numpy as np

from cqs_lsp.search.cards import Card
from cqs_lsp.search.corpus import Corpus, Mask, Numbers, Place, Scores
from cqs_lsp.search.embedding.embedder import Vectors
from cqs_lsp.search.embedding.jobs import Wanted, cuda_problem, embed_files, has_cuda_driver
from cqs_lsp.search.embedding.loader import Loaded
from cqs_lsp.search.embedding.vector_cache import VectorCache
from cqs_lsp.search.embedding.vector_index import Keys, Rows, VectorIndex
from cqs_lsp.search.ranking import Meaning
from cqs_lsp.store.blobs import Store
from cqs_lsp.workspace.workers import Workers

CARDS_WORTH_WORKERS = 80
CARDS_PER_JOB = {"cpu": 64, "cuda": 2048}
MAX_REMEMBERED = 2000
ON_DEMAND = 16  # how many of a query's best candidates may be embedded for its sake
MINOR_ON_DEMAND = 2  # and how many once all vectors are complete
_UNASKED_NICENESS = 19


class Semantics:
    def __init__(
        self, loaded: Loaded, store: Store, device: str, checkpoint: Callable[[], None]
    ) -> None:
        self.device = "cpu" if device == "cpu" else None  # of bulk embedding, once it is known
        self.cuda_problem = ""
        self.problem = ""
        self.embedded = 0  # cards that this process had to embed
        self.index = VectorIndex(loaded.width, may_use_gpu=device != "cpu")
        self._loaded, self._model = loaded, loaded.embedder.model
        self._cache = VectorCache(store, self._model.identity, loaded.width)
        self._checkpoint = checkpoint
        self._corpus = Corpus([])
        self._rows: Rows | None = None
        self._queue: deque[int] | None = None  # blocks to embed
        self._extras: dict[int, Vectors] = {}  # embedded for one query's sake, by card key
        self._workers, self._is_asked = Workers(1, _UNASKED_NICENESS), False
        self._probe: Future[str] | None = None
        self._running: dict[Future[Any], Keys] = {}

    def follow(self, corpus: Corpus) -> None:
        """Takes up whatever vectors the cache has for a corpus."""
        if corpus is self._corpus:
            return
        wanted = corpus.cards[corpus.wants_vector]
        if len(self.index) > 2 * len(wanted) + MAX_REMEMBERED:  # mostly of text that is gone
            kept = np.unique(wanted[self.index.rows(wanted) >= 0])
            vectors = self.index.vectors(self.index.rows(kept)).astype(np.float16)
            self.index = VectorIndex(self._loaded.width, self.index.device == "cuda")
            self.index.add(kept, vectors)
        self._cache.load(corpus, self.index)
        self._corpus, self._rows, self._queue = corpus, None, None

    @property
    def rows(self) -> Rows:
        """Each block's row in the index, or -1."""
        if self._rows is None:
            keys = self._corpus.cards
            self._rows = np.full(len(keys), -1)
            self._rows[keys != 0] = self.index.rows(keys[keys != 0])
        return self._rows

    def missing(self) -> Numbers:
        return np.flatnonzero(self._corpus.wants_vector & (self.rows < 0))

    def counts(self) -> tuple[int, int]:
        """Blocks that have their vector, of those that are to have one."""
        total = int(np.count_nonzero(self._corpus.wants_vector))
        return total - len(self.missing()), total

    # Questions

    def query(self, text: str) -> Vectors:
        return self._loaded.embedder.query(text)

    def vector_of(self, card: Card, is_saved: bool) -> Vectors:
        if card.key not in self._extras:
            if len(self._extras) > MAX_REMEMBERED:
                self._extras.clear()
            halves = self._cache.get([card.key]).get(card.key)
            if halves is None:
                self.embedded += 1
                halves = self._loaded.embedder.documents([card])[0].astype(np.float16)
                if is_saved:
                    self._cache.put([card.key], halves[None])
            self._extras[card.key] = halves.astype(np.float32)
        return self._extras[card.key]

    def meaning(self, corpus: Corpus, vector: Vectors, on_demand: Mask) -> Meaning:
        """Of the likeliest few blocks, those in `on_demand` are embedded if they must be."""
        self.follow(corpus)
        index, rows, floor = self.index, self.rows, self._loaded.floor

        def nearest(allowed: Mask, count: int) -> Numbers:
            blocks = np.flatnonzero(allowed & (rows >= 0))
            is_allowed = np.zeros(len(index), bool)
            is_allowed[rows[blocks]] = True
            found = index.nearest(vector, np.flatnonzero(is_allowed), count)
            return blocks[np.isin(rows[blocks], found, kind="table")]

        def similarity(blocks: Numbers) -> Scores:
            cosines = np.full(len(blocks), np.nan)
            is_known = rows[blocks] >= 0
            cosines[is_known] = index.vectors(rows[blocks[is_known]]) @ vector
            is_due = on_demand[blocks]
            is_due[:MINOR_ON_DEMAND] |= corpus["card"][blocks[:MINOR_ON_DEMAND]] != 0
            due = np.flatnonzero((is_due & ~is_known)[:ON_DEMAND])
            due = due[np.argsort(blocks[due])]
            for place, found in zip(due, self._embed_here(corpus, blocks[due]), strict=True):
                cosines[place] = np.nan if found is None else found @ vector
            scaled: Scores = (cosines - floor) / (1 - floor)
            return scaled

        return Meaning(nearest, similarity)

    def fill(self, blocks: Numbers) -> None:
        """Embeds some missing blocks on this thread."""
        corpus = self._corpus
        for block, vector in zip(blocks, self._embed_here(corpus, blocks), strict=True):
            if vector is not None:
                self._add(corpus.cards[block : block + 1], vector[None])

    def _embed_here(self, corpus: Corpus, blocks: Numbers) -> Iterator[Vectors | None]:
        """None for a block whose file has changed meanwhile."""
        places = map(corpus.place, blocks.tolist())
        for (catalog, path), same_file in groupby(places, lambda p: (p.catalog, p.path)):
            numbers, text = [place.number for place in same_file], catalog.text(path)
            cards = [] if path in catalog.workspace.index.outdated else text.cards(numbers)
            cards = [card.brief for card in cards] if catalog in corpus.large_catalogs else cards
            is_saved = catalog.is_saved(path)
            for card, _ in zip_longest(cards, numbers):
                self._checkpoint()
                yield card and self.vector_of(card, is_saved)

    def _add(self, keys: Keys, vectors: Vectors) -> None:
        keys, firsts = np.unique(keys, return_index=True)
        is_new = self.index.rows(keys) < 0
        self.index.add(keys[is_new], vectors[firsts[is_new]].astype(np.float16))
        self._rows = None

    # Background work

    def probe_device(self) -> bool:
        """Returns whether the device is known yet."""
        if self.device is None and not has_cuda_driver():
            self.device, self.cuda_problem = "cpu", "there is no NVIDIA driver"
        if self.device is None:
            self._probe = self._probe or self._workers.submit(cuda_problem, self._model)
            if self._probe.done():
                crash = self._probe.exception()
                self.cuda_problem = "trying it crashed a worker" if crash else self._probe.result()
                self.device = "cpu" if self.cuda_problem else "cuda"
                if self.cuda_problem:
                    self._workers.stop()
        return self.device is not None

    def step(self, is_asked: bool) -> bool:
        """Embeds a little, or keeps workers busy: one alone until somebody has asked for search.
        Returns whether there is more to do."""
        for future in [future for future in self._running if future.done()]:
            self._collect(future)
        if self._queue is None:
            self._queue = deque(self._unassigned().tolist())
        queue = self._queue
        if not queue or self.problem:
            if not self._running:
                self.close()
                self._cache.pack(self._corpus, self.index)
            return bool(self._running)
        place = self._corpus.place(queue[0])
        is_little = len(queue) < CARDS_WORTH_WORKERS and not self._running
        if is_little or not place.shelf.key:
            block = queue[0]
            self.fill(np.array([block]))
            if queue and queue[0] == block:
                queue.popleft()
        elif self.probe_device():
            self._submit(queue, is_asked)
        return True

    @property
    def waits_for_workers(self) -> bool:
        return bool(self._running or (self._probe and self.device is None))

    def close(self) -> None:
        self._workers.stop()
        self._running = {}
        self._probe = None

    def _unassigned(self) -> Numbers:
        """Missing blocks with distinct cards that no worker has, code first."""
        blocks, corpus = self.missing(), self._corpus
        blocks = blocks[np.sort(np.unique(corpus.cards[blocks], return_index=True)[1])]
        if self._running:
            blocks = blocks[
                ~np.isin(corpus.cards[blocks], np.concatenate([*self._running.values()]))
            ]
        ordered: Numbers = blocks[np.argsort(corpus["zone"][blocks], kind="stable")]
        return ordered

    def _submit(self, queue: deque[int], is_asked: bool) -> None:
        if is_asked and not self._is_asked and self.device == "cpu":
            if self._running:
                return
            self._workers.stop()
            self._workers, self._is_asked = Workers(), True
        while len(self._running) < 3 * self._workers.count and (batch := self._next_batch(queue)):
            if cached := self._cache.get(list(batch)):  # another process has been at work
                self._add(np.array(list(cached), np.uint64), np.array(list(cached.values())))
            wanted: dict[str, Wanted] = {}
            for key, place in batch.items():
                if key not in cached:
                    file = wanted.setdefault(place.path, (place.path, place.relative_path, []))
                    file[2].append(key)
            if not wanted:
                return
            job = self._cache.store.folder, self._model, self.device, list(wanted.values())
            self._running[self._workers.submit(embed_files, *job)] = np.array([*batch], np.uint64)

    def _next_batch(self, queue: deque[int]) -> dict[int, Place]:
        """By card key. It stops at unsaved text, which only this process has."""
        batch: dict[int, Place] = {}
        while queue and len(batch) < CARDS_PER_JOB[self.device or "cpu"]:
            if not (place := self._corpus.place(queue[0])).shelf.key:
                break
            batch[int(self._corpus.cards[queue.popleft()])] = place
        return batch

    def _collect(self, future: Future[tuple[Sequence[int], Vectors | None]]) -> None:
        del self._running[future]
        try:
            keys, vectors = future.result()
        except (Exception, CancelledError) as error:
            self.problem = f"embedding stopped ({error!r:.200}); run `cqs-lsp index` to go on"
            return
        if vectors is not None:
            self.embedded += len(keys)
            self._cache.put(keys, vectors.astype(np.float16))
            self._add(np.array(keys, np.uint64), vectors)
