"""Finds a model's files in a folder or on the Hugging Face hub."""

import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from xxhash import xxh3_64_hexdigest

from cqs_lsp.workspace.settings import DEFAULT_MODEL, Settings

_DEFAULT_REVISION = "2ab6fa8ea2d674564defd37171ae19079b864b33"
_INT8_FILES = ("onnx/model_quantized.onnx", "onnx/model_int8.onnx")
_FLOAT_FILES = ("onnx/model.onnx", "model.onnx")
_CONVERTER = Path(__file__).with_name("granite.py")
_CONVERTED_SHAPE = {"model_type": "modernbert", "hidden_size": 384, "num_hidden_layers": 12}

Progress = Callable[[int, int], None]  # bytes done, of how many


class ModelError(Exception):
    """The message says what is wrong and how to recover."""


class Choice(Struct, frozen=True):
    """The settings that decide what a vector is."""

    name: str
    pooling: str | None
    query_prefix: str
    document_prefix: str

    @classmethod
    def of(cls, settings: Settings) -> Choice:
        return cls(
            settings.model, settings.pooling, settings.query_prefix, settings.document_prefix
        )

    @property
    def key(self) -> str:
        return xxh3_64_hexdigest(msgpack.encode(self) + _CONVERTER.read_bytes())


class Model(Struct, frozen=True):
    choice: Choice
    network: str  # the ONNX file
    tokenizer: str
    pooling: str
    identity: str  # the same for two models only if their vectors are

    @property
    def is_present(self) -> bool:
        return os.path.isfile(self.network) and os.path.isfile(self.tokenizer)


def find_model(
    choice: Choice, *, quantized: bool, progress: Progress = lambda *_: None, rebuild: bool = False
) -> Model:
    """Downloads and converts what is missing. Int8 is preferred if `quantized`, else floats."""
    try:
        return _find(choice, quantized, _fetcher(choice.name, progress), rebuild)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(damaged(choice, error)) from None


def damaged(choice: Choice, error: Exception) -> str:
    remedy = (
        "check its files" if is_folder(choice.name) else "delete it from the Hugging Face cache"
    )
    reason = str(error).strip().partition("\n")[0][:200]
    return f"the model {choice.name} cannot be loaded ({reason}); {remedy} and run `cqs-lsp index`"


def is_folder(name: str) -> bool:
    """A relative path would lead into whichever repository is open, so it is no folder."""
    return os.path.isabs(os.path.expanduser(name))


def _find(
    choice: Choice, quantized: bool, fetch: Callable[..., Path | None], rebuild: bool
) -> Model:
    tokenizer = fetch("tokenizer.json")
    if tokenizer is None:
        raise ModelError(f"the model {choice.name} has no tokenizer.json")
    networks = (*_INT8_FILES, *_FLOAT_FILES) if quantized else _FLOAT_FILES
    network = weights = None if choice.name == DEFAULT_MODEL else fetch(*networks)
    if network is None:
        config = fetch("config.json")
        is_known = config and json.loads(config.read_bytes()).items() >= _CONVERTED_SHAPE.items()
        weights = fetch("model.safetensors") if is_known else None
        if config is None or weights is None:
            raise ModelError(f"the model {choice.name} has none of {', '.join(networks)}")
        network = _converted(config, weights, quantized, rebuild)
    assert weights is not None
    pooling = choice.pooling or _stated_pooling(fetch("1_Pooling/config.json"))
    version = _version(weights) if is_folder(choice.name) else tokenizer.parent.name
    identity = xxh3_64_hexdigest(msgpack.encode([version, pooling, choice.document_prefix]))
    return Model(choice, str(network), str(tokenizer), pooling, identity)


def _stated_pooling(config: Path | None) -> str:
    is_first = config and json.loads(config.read_bytes()).get("pooling_mode_cls_token")
    return "cls" if is_first else "mean"


def _version(file: Path) -> str:
    status = file.stat()
    return f"{file.resolve()!r} {status.st_size} {status.st_mtime_ns}"


def _converted(config: Path, weights: Path, quantized: bool, rebuild: bool) -> Path:
    from huggingface_hub import cached_assets_path

    version = xxh3_64_hexdigest(_version(weights).encode() + _CONVERTER.read_bytes())
    assets = cached_assets_path("cqs-lsp", "onnx", "int8" if quantized else "float32")
    folder = assets / version
    if rebuild:
        shutil.rmtree(folder, ignore_errors=True)
    if not folder.is_dir():
        from cqs_lsp.search.embedding.granite import convert

        with tempfile.TemporaryDirectory(dir=assets) as scratch:
            Path(scratch, "model").mkdir()
            convert(config, weights, Path(scratch, "model", "model.onnx"), quantized=quantized)
            with suppress(OSError):  # another process was first
                Path(scratch, "model").rename(folder)
    return folder / "model.onnx"


def _fetcher(name: str, progress: Progress) -> Callable[..., Path | None]:
    """Makes a function that returns the first of some files that the model has."""
    if is_folder(name):
        folder = Path(name).expanduser()
        if not folder.is_dir():
            raise ModelError(f"the model folder {name} does not exist")
        return lambda *files: next((folder / f for f in files if (folder / f).is_file()), None)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError
    from huggingface_hub.utils.tqdm import tqdm

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    revision = _DEFAULT_REVISION if name == DEFAULT_MODEL else None

    class Reporter(tqdm):
        def __init__(self, *_: Any, total: int | None = 0, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or 0))

    def fetch(*files: str) -> Path | None:
        for file in files:
            cached = try_to_load_from_cache(name, file, revision=revision)
            if isinstance(cached, str):
                return Path(cached)
            try:
                if cached is None:  # otherwise it is known not to exist
                    return Path(hf_hub_download(name, file, revision=revision, tqdm_class=Reporter))
            except RemoteEntryNotFoundError:
                continue
            except LocalEntryNotFoundError:
                if try_to_load_from_cache(name, "tokenizer.json", revision=revision) and (
                    name != DEFAULT_MODEL
                ):
                    continue  # a mirror may refuse what it lacks, rather than say so
                raise ModelError(
                    f"the model {name} could not be downloaded; run `cqs-lsp index` when online, "
                    "or set `model` to a folder that holds it"
                ) from None
        return None

    return fetch
