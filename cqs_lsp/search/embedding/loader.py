"""Brings the model up without holding up the analysis thread."""

import threading
import time
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np
from msgspec import msgpack

from cqs_lsp.search.embedding.embedder import Embedder
from cqs_lsp.search.embedding.model import Choice, Model, ModelError, damaged, find_model, is_folder
from cqs_lsp.store.blobs import Store

RETRY_SECONDS = 600  # a network that drops packets must not stall every command
_UNRELATED = (
    "def area(radius): return pi * radius ** 2",
    "send the invoice by email",
    "func (s *Stack) Pop() int",
    "where is the window resized",
)


class Loaded(NamedTuple):
    embedder: Embedder
    width: int
    floor: float  # the cosine of unrelated texts, which is 0.1 for some models and 0.7 for others


class Loader:
    def __init__(self, choice: Choice, store: Store, retry: bool) -> None:
        self.downloaded = (0, 0)  # bytes, of how many
        self.loaded: Loaded | None = None
        self.problem = ""
        self._choice, self._store = choice, store
        self._future: Future[Loaded] | None = None
        known, problem, when = _last_attempt(choice, store)
        if problem and not retry and abs(time.time() - when) < RETRY_SECONDS:
            self.problem = problem
        else:
            self._future = Future()
            arguments = self._future, known
            threading.Thread(target=self._load, args=arguments, name="model", daemon=True).start()

    def is_pending(self, wait: float = 0) -> bool:
        if self._future is None:
            return False
        try:
            self.loaded = self._future.result(wait)
        except TimeoutError:
            return True
        except ModelError as error:
            self.problem = str(error)
        self._future = None
        model = self.loaded and self.loaded.embedder.model
        self._store.put(
            "model", self._choice.key, msgpack.encode((model, self.problem, time.time()))
        )
        return False

    def _load(self, future: Future[Loaded], model: Model | None) -> None:
        try:
            try:
                future.set_result(_open(model or self._find(rebuild=False)))
            except ModelError:
                raise
            except Exception:  # what we converted may have been damaged since
                future.set_result(_open(self._find(rebuild=True)))
        except ModelError as error:
            future.set_exception(error)
        except Exception as error:
            future.set_exception(ModelError(damaged(self._choice, error)))

    def _find(self, rebuild: bool) -> Model:
        def progress(done: int, total: int) -> None:
            self.downloaded = done, total

        return find_model(self._choice, quantized=True, progress=progress, rebuild=rebuild)


def is_known(choice: Choice, store: Store) -> bool:
    """Whether the model loads without the network."""
    return is_folder(choice.name) or _last_attempt(choice, store)[0] is not None


def _last_attempt(choice: Choice, store: Store) -> tuple[Model | None, str, float]:
    """The model or the problem, and when. This spares a start the import of the hub's client."""
    blob = None if is_folder(choice.name) else store.get("model", choice.key)
    if blob is None:
        return None, "", 0
    model, problem, when = msgpack.decode(blob, type=tuple[Model | None, str, float])
    return model if model and model.is_present else None, problem, when


def _open(model: Model) -> Loaded:
    embedder = Embedder(model)
    vectors = embedder.documents([(text, 32) for text in _UNRELATED])
    floor = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
    if not floor < 0.99:
        raise ValueError("it gives every text the same vector")
    return Loaded(embedder, vectors.shape[1], floor)
