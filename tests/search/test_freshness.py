"""After any change, search answers as a fresh index would."""

import random

from cqs_lsp.search.catalog import FILES_WORTH_WORKERS
from tests.support.editor import editor_on
from tests.support.project import Project

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove"]


def source(chance):
    functions = (chance.sample(WORDS, 3) for _ in range(chance.randint(1, 3)))
    return "".join(f"def {a}_{b}():\n    return {c}\n" for a, b, c in functions)


def test_edits_leave_the_answers_of_a_fresh_index(project, monkeypatch, tmp_path):
    chance = random.Random(1)
    project.write({f"m{n}.py": source(chance) for n in range(FILES_WORTH_WORKERS + 10)})
    for round_ in range(30):
        path = f"m{chance.randrange(150)}.py"
        if round_ % 4:
            project.write({path: source(chance)})
        else:
            (project.root / path).unlink(missing_ok=True)
        project.command("cqs.search", query="amber")
        project.command("cqs.status", wait=True)
    edited = project.command("cqs.search", query="amber fjord grove", limit=30)
    project.close()
    assert len(edited["results"]) == 30
    for cache in tmp_path / "cache", tmp_path / "empty":
        monkeypatch.setenv("CQS_CACHE_DIR", str(cache))
        again = Project(project.root)
        assert again.command("cqs.search", query="amber fjord grove", limit=30) == edited
        again.close()


async def test_unsaved_text_is_searched_and_never_cached(shop, own_cache):
    async with editor_on(shop) as editor:
        editor.open("shop/net.py", "def okapi_unsaved(): pass\n")
        editor.open(".env", "okapi=secret")
        for command, key in ("search", "query"), ("grep", "pattern"), ("symbols", "query"):
            found = (await editor.command(f"cqs.{command}", **{key: "okapi"}))["results"]
            assert [one["path"] for one in found] == ["shop/net.py"]
        assert (await editor.command("cqs.search", query="backoff"))["results"] == []
        await editor.command("cqs.status", wait=True)
        editor.close("shop/net.py")
        assert (await editor.command("cqs.search", query="okapi"))["results"] == []
    assert not any(b"okapi_unsaved" in file.read_bytes() for file in own_cache.iterdir())


async def test_a_question_mark_makes_workspace_symbols_a_search(shop):
    async with editor_on(shop) as editor:
        for query, name in ("? parsing a header", "parseHTTPHeaders"), ("?parcels", "Shipping"):
            found = await editor.request("workspace/symbol", {"query": query})
            assert found[0]["name"] == name
