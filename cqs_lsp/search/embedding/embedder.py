"""Runs a model on ONNX Runtime."""

import os
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cqs_lsp.search.embedding.model import Model

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the switch in its API can come too late

Vectors = NDArray[np.float32]
CUDA = "CUDAExecutionProvider"
CUDA_BATCH = 256
QUERY_TOKENS = 64


def open_session(network: str, device: str) -> Any:
    """Raises unless the session really runs on the device."""
    import onnxruntime

    onnxruntime.set_default_logger_severity(4)  # failures reach us as exceptions
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # one process a core is faster, and can be made nice
    if device == "cuda":
        with redirect_stdout(None):  # it prints each library that it misses
            onnxruntime.preload_dlls()
    providers = [CUDA] if device == "cuda" else []
    session = onnxruntime.InferenceSession(network, options, [*providers, "CPUExecutionProvider"])
    if device == "cuda" and CUDA not in session.get_providers():
        raise RuntimeError("ONNX Runtime could not start its CUDA provider")
    session.disable_fallback()
    return session


class Embedder:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        from tokenizers import Tokenizer

        self.model = model
        self._tokenizer = Tokenizer.from_file(model.tokenizer).compile()
        self._session = open_session(model.network, device)
        self._inputs = [given.name for given in self._session.get_inputs()]
        # On a CPU batches are no faster, and under int8 a text's vector would depend on its batch.
        self.batch_size = CUDA_BATCH if device == "cuda" else 1

    def query(self, text: str) -> Vectors:
        vector: Vectors = self._embed([(self.model.choice.query_prefix + text, QUERY_TOKENS)])[0]
        return vector

    def documents(self, cards: Sequence[tuple[str, int]]) -> Vectors:
        """Each text and the most tokens to read of it."""
        prefix = self.model.choice.document_prefix
        return self._embed([(prefix + text, limit) for text, limit in cards])

    def _embed(self, texts: Sequence[tuple[str, int]]) -> Vectors:
        from tokenizers import Truncation

        encode = self._tokenizer.encode
        tokens = [encode(t, padding=None, truncation=Truncation(limit)).ids for t, limit in texts]
        order = np.argsort([len(ids) for ids in tokens])
        batches = [
            order[first : first + self.batch_size]
            for first in range(0, len(order), self.batch_size)
        ]
        pooled = np.concatenate([self._run([tokens[n] for n in batch]) for batch in batches])
        pooled = pooled[np.argsort(order)].astype(np.float32)
        vectors: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    def _run(self, batch: list[list[int]]) -> NDArray[Any]:
        lengths = np.array([len(ids) for ids in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        known = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
        feed = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        states: NDArray[Any] = self._session.run(None, feed)[0]
        if states.ndim == 2:  # the network pools by itself
            return states
        return states[:, 0] if self.model.pooling == "cls" else (states * mask[..., None]).sum(1)
