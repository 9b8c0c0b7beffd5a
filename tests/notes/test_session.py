import pytest

from cqs_lsp.api.errors import UserError
from cqs_lsp.notes.sessions import MAX_RECENT
from tests.support.editor import editor_on


def test_sessions_are_separate_bounded_and_outside_the_project(project, own_cache):
    project.write({"a.py": "", "b.py": ""})
    project.command(
        "cqs.session", action="set", id="../one", task="t", metadata={"a": "1", "b": "2"}
    )
    for count in range(MAX_RECENT + 5):
        project.command(
            "cqs.session", action="set", id="../one", message=str(count), files=["a.py"]
        )
    got = project.command("cqs.session", action="set", id="../one", metadata={"a": None})
    assert (got["task"], got["files"], got["metadata"]) == ("t", ["a.py"], {"b": "2"})
    assert len(got["messages"]) == MAX_RECENT
    recent = project.command("cqs.session", action="recent", id="../one", limit=2)
    assert recent["messages"] == [str(MAX_RECENT + 4), str(MAX_RECENT + 3)]
    assert project.command("cqs.session", id="two")["task"] == ""
    assert sorted(path.name for path in project.root.iterdir()) == ["a.py", "b.py"]
    assert not list(own_cache.rglob("*.json"))
    with pytest.raises(UserError, match="files: /etc/hostname"):
        project.command("cqs.session", action="set", files=["/etc/hostname"])


async def test_the_editor_fills_the_default_session(project):
    project.write({"a.py": "", "b.py": "", ".env": "KEY=1"})
    async with editor_on(project) as editor:
        for path in "a.py", "b.py", ".env":
            editor.open(path)
        editor.change("a.py", "x = 1")
        assert (await editor.command("cqs.session"))["files"] == ["a.py", "b.py"]
    assert project.command("cqs.session")["files"] == ["a.py", "b.py"]
