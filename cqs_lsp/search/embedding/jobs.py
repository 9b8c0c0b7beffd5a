"""What embedding workers do."""

import ctypes
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cqs_lsp.search.embedding.embedder import Embedder, Vectors, open_session
from cqs_lsp.search.embedding.model import Model, find_model
from cqs_lsp.search.indexer import read_text

Wanted = tuple[str, str, list[int]]  # a path, its relative path, and keys of its cards


def has_cuda_driver() -> bool:
    try:
        return bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"))
    except OSError:
        return False


def cuda_problem(model: Model) -> str:
    """Why the model does not run on a GPU; empty if it does. Only trying it tells."""
    from onnxruntime.datasets import get_example

    try:
        open_session(get_example("sigmoid.onnx"), "cuda")  # before fetching the float weights
        if not np.isfinite(embedder_on(model, "cuda").query("probe")).all():
            return "the model's output is not a number"
    except Exception as error:
        return str(error).strip().partition("\n")[0][:300]
    return ""


@cache
def embedder_on(model: Model, device: str) -> Embedder:
    return Embedder(model if device == "cpu" else find_model(model.choice, quantized=False), device)


def embed_files(
    cache_folder: Path, model: Model, device: str, wanted: Sequence[Wanted]
) -> tuple[list[int], Vectors | None]:
    """A card is left out if its file has changed meanwhile."""
    cards = []
    for path, relative_path, keys in wanted:
        whole = read_text(cache_folder, path, relative_path).cards()
        by_key = {form.key: form for card in whole for form in (card, card.brief)}
        cards += [by_key[key] for key in keys if key in by_key]
    texts = [(card.text, card.tokens) for card in cards]
    return [c.key for c in cards], embedder_on(model, device).documents(texts) if cards else None
