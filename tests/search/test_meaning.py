"""Search with the real model, and what happens when the model or its cache fails."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from onnxruntime.datasets import get_example

from cqs_lsp.api.errors import UserError
from cqs_lsp.search import corpus
from cqs_lsp.search.embedding.embedder import Embedder, open_session
from cqs_lsp.search.embedding.model import find_model
from cqs_lsp.search.embedding.semantics import CARDS_WORTH_WORKERS
from tests.support.editor import editor_on
from tests.support.project import Project

RETRY = "wait longer each time a flaky call fails"  # shares no word with its answer


def embedded(root):
    """How many blocks a new process must embed."""
    project = Project(root)
    search = project.command("cqs.status", wait=True)["search"]
    assert project.command("cqs.search", query=RETRY)["results"][0]["name"] == "with_backoff"
    project.close()
    assert (search["pendingVectors"], search["problem"]) == (0, None)
    return search["embedded"]


def cli(project, *arguments, **environment):
    command = [sys.executable, "-m", "cqs_lsp", "-C", project.root, *arguments, "--json"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture
def hub():
    """Stands in for the model hub: it has nothing, and lists what it was asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(403)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "*"}, asked
        server.shutdown()


@pytest.fixture
def model_folder(model, tmp_path):
    folder = shutil.copytree(Path(model.network).parent, tmp_path / "model")
    shutil.copy(model.tokenizer, folder)
    return folder


def test_meaning_finds_what_words_do_not(model, shop, names):
    for mode, reported in ("auto", "hybrid"), ("semantic", "semantic"):
        answer = shop.command("cqs.search", query=RETRY, mode=mode)
        assert (answer["results"][0]["name"], answer["mode"]) == ("with_backoff", reported)
    assert names("search", query="antarctica")[0] == "deploy.yaml"
    assert names("search", query="when do parcels leave")[0] == "Shipping"
    assert names("search", query="apply coupon")[0] == "apply_coupon"
    assert names("search", query="authenticate credentials", mode="keyword") == []
    assert names("search", query="authenticate credentials")[0] == "verifyPassword"
    assert shop.command("cqs.search", query="coupon", tests="only")["mode"] == "hybrid"
    shop.write({"again.py": "def again(f):\n    while not f():\n        sleep(delay := delay * 2)"})
    assert names("similar", symbol="with_backoff")[0] == "again"


def test_only_changed_blocks_are_embedded(model, shop, tmp_path):
    assert embedded(shop.root) > 10
    assert embedded(shop.root) == 0
    sibling = Path(shutil.copytree(shop.root, tmp_path.resolve() / "sibling"))
    money = sibling / "shop/money.py"
    money.write_text("\n\n" + money.read_text().replace("amount, 2", "amount, 3"))
    assert embedded(sibling) == 1


def test_workers_embed_and_damaged_vectors_are_made_again(model, shop, own_cache):
    count = 2 * CARDS_WORTH_WORKERS
    shop.write({"many.py": "".join(f"def f{n}(): pass\n" for n in range(count))})
    total = embedded(shop.root)
    assert total > count
    with closing(sqlite3.connect(next(own_cache.glob("*.sqlite")))) as cache, cache:
        damage = "UPDATE blobs SET value = zeroblob(length(value)) WHERE key LIKE "
        cache.execute(f"{damage} 'vectors:%'")
        cache.execute(f"{damage} 'vector:%' AND rowid % 10 = 0")
    assert 0 < embedded(shop.root) < total


def test_a_large_project_embeds_less(model, shop, names, monkeypatch):
    monkeypatch.setattr(corpus, "MANY_CARDS", 5)
    fewer = embedded(shop.root)
    assert names("search", query="round to cents")[0] == "round_to_cents"
    monkeypatch.setattr(corpus, "MANY_CARDS", 1000)
    assert embedded(shop.root) > fewer


async def test_a_server_reports_its_model_and_device(model, shop):
    async with editor_on(shop, options={"device": "cpu"}) as editor:
        status = await editor.command("cqs.status", wait=True)
        assert (status["model"], status["device"]) == (model.choice.name, "cpu")
        found = await editor.request("workspace/symbol", {"query": f"?{RETRY}"})
        assert found[0]["name"] == "with_backoff"


def test_a_cached_model_needs_no_network(model, shop, hub):
    environment, asked = hub
    assert cli(shop, "search", RETRY, **environment)["mode"] == "hybrid"
    assert asked == []


def test_without_a_download_search_is_lexical_and_says_why(model, shop, hub, tmp_path):
    environment, asked = hub
    environment |= {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_CACHE": str(tmp_path / "hf/hub")}
    answer = cli(shop, "search", "coupon", **environment)
    assert (answer["mode"], answer["results"][0]["name"]) == ("keyword", "apply_coupon")
    assert "could not be downloaded; run `cqs-lsp index` when online" in answer["notices"][0]
    asked.clear()
    assert cli(shop, "search", "coupon", **environment)["notices"] == answer["notices"]
    assert asked == []
    assert cli(shop, "index")["search"]["problem"] is None


def test_a_model_in_a_folder(model_folder, shop, monkeypatch):
    monkeypatch.setenv("CQS_MODEL", str(model_folder))
    shop.write({"cqs.toml": "pooling = 'cls'"})
    total = embedded(shop.root)
    shop.write({"cqs.toml": "pooling = 'cls'\ndocument_prefix = 'passage: '"})
    assert embedded(shop.root) == total


def test_a_truncated_model(model_folder, shop, monkeypatch):
    monkeypatch.setenv("CQS_MODEL", str(model_folder))
    os.truncate(model_folder / "model.onnx", 1000)
    answer = shop.command("cqs.search", query="coupon", mode="semantic")
    assert (answer["mode"], answer["results"][0]["name"]) == ("keyword", "apply_coupon")
    assert "cannot be loaded" in answer["notices"][0]
    assert "check its files" in shop.command("cqs.status", wait=True)["search"]["problem"]


def has_gpu():
    try:
        return bool(open_session(get_example("sigmoid.onnx"), "cuda"))
    except RuntimeError:
        return False


def test_a_gpu_embeds_as_the_cpu_does(model, shop):
    if not has_gpu():
        pytest.skip("there is no GPU")
    cards = [("def add(a, b): return a + b", 128), (RETRY * 30, 192), ("x", 128)]
    floats = find_model(model.choice, quantized=False)
    expected = Embedder(floats).documents(cards)
    assert (Embedder(floats, "cuda").documents(cards) * expected).sum(axis=1).min() > 0.999
    shop.write({"many.py": "".join(f"def f{n}(): pass\n" for n in range(300))})
    status = cli(shop, "index")
    assert (status["device"], status["search"]["pendingVectors"]) == ("cuda", 0)
    assert cli(shop, "search", RETRY)["results"][0]["name"] == "with_backoff"


def test_cuda_without_a_gpu_is_an_error(model, shop):
    if has_gpu():
        pytest.skip("there is a GPU")
    shop.write({"cqs.toml": "device = 'cuda'"})
    with pytest.raises(UserError, match=r"device is 'cuda', but .* set device to 'auto'"):
        shop.command("cqs.search", query=RETRY)
    assert shop.command("cqs.search", query="coupon", mode="keyword")["results"]


def test_int8_agrees_with_padded_batches_of_floats(model):
    """The GPU gets the floats and the batches, and its vectors share an index with the CPU's."""
    cards = [("def add(a, b): return a + b", 128), (RETRY * 12, 128), ("x", 128)]
    floats = Embedder(find_model(model.choice, quantized=False))
    singly = floats.documents(cards)
    floats.batch_size = len(cards)
    np.testing.assert_allclose(floats.documents(cards), singly, atol=1e-4)
    assert (Embedder(model).documents(cards) * singly).sum(axis=1).min() > 0.97
