"""Changes that the editor does not announce."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cqs_lsp
from tests.support.cli import commit_all, git
from tests.support.editor import editor_on
from tests.support.wire import Wire


async def test_a_missing_name_appears_and_then_moves(project):
    project.write({"library.py": "", "user.py": "from library import load\n‹use›load()\n"})
    async with editor_on(project) as editor:
        assert await editor.definition("use") != ["load"]
        for comment in "", "# a comment\n":
            project.write({"library.py": f"{comment}def ‹load›load(): ...\n"})
            assert await editor.definition("use") == ["load"]


def is_watching(wire):
    for _ in range(30):
        time.sleep(0.1)
        if wire.command("cqs.status", wait=True)["result"]["watching"]:
            return True
    return False


@pytest.mark.parametrize("has_watcher", [True, False])
def test_a_branch_switch(project, monkeypatch, has_watcher):
    root = project.write({"user.py": "from pkg.library import load\nload()\n"}).root
    commit_all(project.write({"pkg/library.py": "def load(): ...\n"}).root)
    git(root, "switch", "-c", "other")
    (root / "pkg/library.py").unlink()
    commit_all(project.write({"pkg/library/__init__.py": "#\ndef load(): ...\n"}).root)
    if not has_watcher:
        monkeypatch.setenv("PYTHONPATH", str(root.parent / "broken"), prepend=":")
        broken = root.parent / "broken/watchfiles"
        broken.mkdir(parents=True)
        (broken / "__init__.py").write_text("raise OSError('no watches are left')")
    with Wire() as wire:
        wire.initialize(root)
        assert is_watching(wire) == has_watcher
        for branch, path, line in [
            ("main", "library.py", 0),
            ("other", "library/__init__.py", 1),
        ] * 3:
            git(root, "switch", branch)
            found = wire.definition(project.uri("user.py"), 1, 0)
            assert found == [(project.uri(f"pkg/{path}"), line, 4)]


@pytest.mark.skipif(sys.platform != "linux", reason="counts inotify's watches")
def test_ignored_folders_are_not_watched(project):
    project.write({"src/a.py": "", ".gitignore": "build/\n"})
    for number in range(10_000):
        (project.root / f"build/{number}").mkdir(parents=True)
    with Wire() as wire:
        wire.initialize(project.root)
        assert is_watching(wire)
        descriptors = Path(f"/proc/{wire.process.pid}/fdinfo").iterdir()
        assert sum(info.read_text().count("inotify wd:") for info in descriptors) == 3


def test_a_changed_analyser_rebuilds_its_facts(project, tmp_path):
    project.write({"a.py": "def load(): ...\n"})
    copy = shutil.copytree(Path(cqs_lsp.__file__).parent, tmp_path / "copy/cqs_lsp")

    def parsed():
        command = [sys.executable, "-m", "cqs_lsp", "-C", project.root, "index", "--no-embed"]
        return b'"misses": 1' in subprocess.check_output([*command, "--json"], cwd=copy.parent)

    assert [parsed(), parsed()] == [True, False]
    with (copy / "languages/outlines/lua.scm").open("a") as query:
        query.write("; changed\n")
    assert parsed()
