"""Reports, as a client that discards command results meets them."""

from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcInvalidParams

from cqs_lsp.text.paths import spelled_path
from tests.support.editor import editor_on

FILES = {
    "main.py": """
        ‹outside›print(1)
        def ‹pay›pay(): ...
        def _unused(): ...
        def ‹buy›buy(): pay()
        buy()
    """
}


async def offered(editor, label, **context):
    at = editor.project.at(label)
    span = {"start": at["position"], "end": at["position"]}
    params = {"textDocument": at["textDocument"], "range": span}
    actions = await editor.request(
        "textDocument/codeAction", params | {"context": {"diagnostics": [], **context}}
    )
    return [action["title"] for action in actions or () if action["title"].startswith("cqs: ")]


async def opened(editor, **arguments):
    path = Path(spelled_path((await editor.command("cqs.report", **arguments))["uri"]))
    editor.open(path)
    return path, path.read_text(encoding="utf-8").splitlines()


async def test_reports_are_offered_on_request_and_only_where_they_apply(project):
    async with editor_on(project.write(FILES), "neovim") as editor:
        assert {"cqs: Callers of pay", "cqs: Dead code"} <= set(await offered(editor, "pay"))
        assert [title for title in await offered(editor, "outside") if "Callers" in title] == []
        assert await offered(editor, "pay", triggerKind=2) == []
        assert await offered(editor, "pay", only=["quickfix"]) == []
        with pytest.raises(JsonRpcInvalidParams, match="report: give one of"):
            await editor.command("cqs.report", report="weather")


async def test_an_entry_leads_to_its_code(project):
    async with editor_on(project.write(FILES), "neovim", encoding="utf-16") as editor:
        path, lines = await opened(editor, report="callers", **project.at("pay"))
        assert lines == ["Callers of pay", "", f"{project.root}/main.py:4:5  function buy"]
        assert not path.is_relative_to(project.root)
        for line, expected in enumerate([[], [], ["buy"], [], []]):
            position = {"line": line, "character": 0}
            params = {"textDocument": {"uri": path.as_uri()}, "position": position}
            found = await editor.request("textDocument/definition", params)
            assert project.labels(found or []) == expected


async def test_an_open_report_does_not_keep_dead_code_alive(project):
    async with editor_on(project.write(FILES), "neovim") as editor:
        _, first = await opened(editor, report="deadCode")
        assert any("_unused (high)" in line for line in first)
        assert (await opened(editor, report="deadCode"))[1] == first
