"""Kills, damaged caches and shared caches. Every later answer equals a fresh index's."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.cli import EXECUTABLE, cqs, cqs_json
from tests.support.wire import Wire

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and prlimit")
FILES = 400  # enough for workers


@pytest.fixture
def root(project):
    padding = "".join(f"def f{n}(a, b): return [a.x(c) for c in b if c]\n" for n in range(30))
    users = {
        f"m{n}.py": f"from library import load\ndef user{n}(): load()\n{padding}".encode()
        for n in range(FILES)
    }
    return project.write({"library.py": "def load(): ...\n", **users}).root


def assert_right(root, **options):
    found = cqs_json(root, "callers", "load", "--limit", 1000, **options)["results"]
    assert sorted(one["name"] for one in found) == sorted(f"user{n}" for n in range(FILES))


def children(pid):
    return psutil.Process(pid).children()


def workers(pid):
    with suppress(psutil.Error):
        return [child for child in children(pid) if "--multiprocessing-fork" in child.cmdline()]


def is_running(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


@pytest.mark.parametrize("victim", ["server", "worker"])
def test_a_kill_while_indexing(root, tmp_path, monkeypatch, random, rounds, victim):
    for attempt in range(2 * rounds):
        monkeypatch.setenv("CQS_CACHE_DIR", str(tmp_path / f"cache {attempt}"))
        with Wire() as wire:
            wire.initialize(root)
            started = wait_for(lambda: workers(wire.process.pid))
            time.sleep(random.uniform(0, 0.7))
            with suppress(ProcessLookupError):
                os.kill(started[0].pid if victim == "worker" else wire.process.pid, signal.SIGKILL)
            if victim == "worker":
                status = wire.command("cqs.status", wait=True)["result"]
                assert (status["indexed"], status["skipped"]) == (FILES + 1, [])
        wait_for(lambda started=started: not any(map(is_running, started)))
        assert_right(root)


def test_the_server_and_its_workers_follow_a_killed_editor(root):
    with subprocess.Popen(["sleep", "300"]) as editor, Wire() as wire:
        wire.initialize(root, processId=editor.pid)
        wait_for(lambda: workers(wire.process.pid))
        family = children(wire.process.pid)
        editor.kill()
        editor.wait()
        assert wire.process.wait(60) == 1
        wait_for(lambda: not any(map(is_running, family)))


def test_a_file_that_crashes_its_parser_is_skipped_and_named(root, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import os, tree_sitter\n"
        "real = tree_sitter.Parser\n"
        "class Parser:\n"
        "    def __init__(self, grammar): self.real = real(grammar)\n"
        "    def parse(self, read, *old, **options):\n"
        "        if b'poison' in read(0, None): os.abort()\n"
        "        return self.real.parse(read, *old, **options)\n"
        "tree_sitter.Parser = Parser\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=":")
    (root / "a.py").write_text("poison = 1\n")

    def skipped():
        return {f["path"]: f["reason"] for f in cqs_json(root, "index", "--no-embed")["skipped"]}

    assert skipped() == skipped() == {"a.py": "it crashed a worker"}
    # A few files are parsed in the process itself. It is lost once, and the next one is wary.
    (root / "z.py").write_text("poison = 2\n")
    cqs(root, "index", "--no-embed", status=-signal.SIGABRT)
    assert skipped().keys() == {"a.py", "z.py"}
    assert_right(root)


def test_a_damaged_cache(root, own_cache, random, rounds):
    expected = cqs(root, "search", "user7").stdout
    for attempt in range(3 * rounds):
        for path in [path for path in own_cache.rglob("*") if path.is_file()]:
            content = bytearray(path.read_bytes())
            if attempt % 3 == 0:
                del content[random.randint(0, len(content)) :]
            for _ in range(len(content) and [0, 20, 2000][attempt % 3]):
                content[random.randrange(len(content))] = random.randrange(256)
            path.write_bytes(content)
        assert_right(root)
        assert cqs(root, "search", "user7").stdout == expected


def test_four_processes_on_one_cache_and_one_is_killed(root, random):
    command = [EXECUTABLE, "-C", root, "callers", "load", "--limit", "1000"]
    victim, *others = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    wait_for(lambda: workers(victim.pid) or victim.poll() is not None)
    time.sleep(random.uniform(0, 1))
    victim.kill()
    victim.communicate()
    assert [len(other.communicate()[0].splitlines()) for other in others] == [FILES] * 3
    assert_right(root)


def test_a_disk_that_is_full_or_cannot_be_written(root, tmp_path, monkeypatch):
    assert_right(root, prefix=["prlimit", "--fsize=100000"])
    (tmp_path / "file").touch()
    monkeypatch.setenv("CQS_CACHE_DIR", str(tmp_path / "file/cache"))
    monkeypatch.setenv("CQS_STATE_DIR", str(tmp_path / "file/state"))
    assert_right(root)
    assert "user7" in cqs(root, "search", "user7").stdout


def test_a_huge_root_neither_delays_the_handshake_nor_outlasts_a_shutdown(project):
    for folder in (project.root / str(number) for number in range(100)):
        folder.mkdir()
        for number in range(1000):
            os.mknod(f"{folder}/{number}.py")
    with Wire() as wire:
        wire.initialize(project.root)
        waiting = wire.begin("workspace/symbol", {"query": "x"})
        wire.notify("$/cancelRequest", {"id": waiting})
        assert wire.reply_to(waiting)["error"]["code"] == -32800
        family = children(wire.process.pid)
        wire.ask("shutdown")
        wire.notify("exit")
        assert wire.process.wait(60) == 0
    wait_for(lambda: not any(map(is_running, family)))


def test_memory_levels_off(project):
    text = "".join(f"class C{n}:\n    def m(self): return C{n // 2}().m()\n" for n in range(20))
    project.write({"a.py": f"{text}‹use›C1"})
    asked, sizes = project.at("use") | {"context": {"includeDeclaration": True}}, []
    with Wire() as wire:
        wire.initialize(project.root)
        wire.open(project.uri("a.py"), "")
        for version in range(2000):
            edit = {"textDocument": {"uri": project.uri("a.py"), "version": version + 2}}
            edit["contentChanges"] = [{"text": f"{text}C1\ndef f{version}(): C1().m()\n"}]
            wire.notify("textDocument/didChange", edit)
            assert wire.ask("textDocument/references", asked)["result"]
            sizes.append(psutil.Process(wire.process.pid).memory_info().rss)
    assert max(sizes[1500:]) < 1.1 * max(sizes[:1000])
