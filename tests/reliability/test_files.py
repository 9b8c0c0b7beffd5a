"""Files as people save them, and folders as people keep them."""

import os
import shutil
import sys

import pytest

from tests.support.cli import commit_all, cqs, cqs_json, git
from tests.support.editor import editor_on
from tests.support.markup import strip_markers
from tests.support.samples import SAMPLE_PATHS, sample
from tests.support.wire import Wire

LIBRARY = "def ‹load›load(): ...\n"
USER = "from library import load\n‹use›load()\n"
SAVED_AS = {
    "UTF-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Latin-1": lambda text: text.replace("😀", "ßß").encode("latin-1"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "odd breaks": lambda text: text.replace("a comment", "a \f\v comment\x85\u2028").encode(),
}
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links and byte names")


async def test_encodings_and_line_ends_on_disk_and_after_an_edit(project):
    plain = {path: strip_markers(path, sample(path)) for path in SAMPLE_PATHS}
    async with editor_on(project, encoding="utf-16") as editor:
        for way, save in SAVED_AS.items():
            for path, (text, project.marks) in plain.items():
                (project.root / path).write_bytes(save(text))
                assert await editor.definition("use") == ["till"], (way, path)
                assert await editor.references("till") == ["use"], (way, path)
                if "UTF" not in way and way != "Latin-1":
                    editor.open(path)
                    editor.change(path, "\n", (1, 0))
                    project.marks = [m._replace(line=m.line + 1) for m in project.marks]
                    assert await editor.references("till") == ["use"], (way, path)
                    editor.close(path)
                (project.root / path).unlink()


@pytest.mark.parametrize(("encoding", "unit"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
async def test_columns_and_random_edits(project, random, rounds, encoding, unit):
    codec = encoding if unit == 1 else f"{encoding}-le"

    def position(text, offset):
        before = text[:offset]
        return before.count("\n"), len(before.rpartition("\n")[2].encode(codec)) // unit

    text = "def pay(): ...\n'é😀'; pay()\n"
    async with editor_on(project.write({"a.py": text}), encoding=encoding) as editor:
        assert editor.capabilities.position_encoding == encoding
        editor.open("a.py")
        for _ in range(100 * rounds):
            start = random.randint(text.index("'") + 1, text.rindex("'"))
            end = random.randint(start, min(start + 3, text.rindex("'")))
            new = "".join(random.choices("aé😀\f\u2028 ", k=random.randint(0, 3)))
            editor.change("a.py", new, position(text, start), position(text, end))
            text = text[:start] + new + text[end:]
            at = {"line": 0, "character": 4}
            asked = {"textDocument": {"uri": project.uri("a.py")}, "position": at}
            asked["context"] = {"includeDeclaration": False}
            found = await editor.request("textDocument/references", asked)
            assert [project.place(one)[1:] for one in found] == [position(text, text.rindex("pay"))]


@posix_only
async def test_names_that_are_odd_or_not_utf8(project):
    names = ["a b%20#;[é😀].py", os.fsdecode(b"caf\xe9.py"), os.fsdecode(b"d\xe9/user.py")]
    project.write({"library.py": LIBRARY, **dict.fromkeys(names[:2], USER)})
    async with editor_on(project) as editor:
        assert {place[0] for place in await editor.references("load") if place != "use"} == {
            *names[:2]
        }
        project.write({names[2]: USER})
        assert (await editor.references("load")).count("use") == 3
        assert (await editor.command("cqs.search", query="load"))["results"]
    project.write({".gitignore": "*.log\n", os.fsdecode(b"\xff.log"): ""})
    assert "its name is not UTF-8" in cqs(project.root, "status").stdout


@posix_only
def test_links(project, tmp_path):
    project.write({"library.py": LIBRARY, "user.py": USER})
    (tmp_path / "outside.py").write_text("def secret(): ...\n")
    links = {"dangling.py": "gone", "loop": ".", "out.py": "../outside.py", "twin.py": "library.py"}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    door = tmp_path / "door"
    door.symlink_to(project.root)
    with Wire() as wire:
        wire.initialize(door)
        assert wire.definition((door / "user.py").as_uri(), 1, 0) == [
            ((door / "library.py").as_uri(), 0, 4)
        ]
        assert [s["name"] for s in wire.command("cqs.symbols")["result"]["results"]] == ["load"]
        assert "error" in wire.command("cqs.read", path="out.py")


def test_uris_and_roots(project, tmp_path):
    project.write({"c:/library.py": LIBRARY, "c:/user.py": USER})
    home, other = project.root / "c:", tmp_path / "other"
    shutil.copytree(home, other)
    escaped, spelled = (home / "user.py").as_uri(), f"file://{home}/user.py"
    assert escaped != spelled
    with Wire() as wire:
        wire.initialize()
        wire.open("untitled:1", "def new(): ...\nnew()\n", "python")
        assert wire.definition("untitled:1", 1, 0) == [("untitled:1", 0, 4)]

        def change_roots(added=(), removed=()):
            event = {
                key: [{"uri": root.as_uri(), "name": ""} for root in roots]
                for key, roots in (("added", added), ("removed", removed))
            }
            wire.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            return len(wire.command("cqs.symbols", query="load")["result"]["results"])

        assert change_roots(added=[home, other]) == 2
        wire.open(spelled, "\n" + strip_markers("", USER)[0])
        assert wire.definition(escaped, 2, 0) == [((home / "library.py").as_uri(), 0, 4)]
        assert change_roots(removed=[other]) == 1


def test_worktrees(project, tmp_path):
    commit_all(project.write({"library.py": LIBRARY, "user.py": USER}).root)
    for place in "one", ".trees/two", "deep/er/three", "../sibling":
        git(project.root, "worktree", "add", "--detach", place)
    assert len(cqs_json(project.root, "symbols", "load")["results"]) == 1
    (tmp_path / "sibling/user.py").write_text("import library\n")
    cache = cqs_json(tmp_path / "sibling", "index", "--no-embed")["cache"]
    assert (cache["hits"], cache["misses"]) == (1, 1)


def test_ignored_and_vendored_code(project):
    scripts = {f"scripts/s{n}.py": f"def main(x): x.load({n})\nmain(0)\n" for n in range(1500)}
    project.write({"library.py": LIBRARY, ".gitignore": "clone/\n", "clone/copy.py": LIBRARY})
    project.write({path: text.encode() for path, text in scripts.items()})

    def folders(name):
        found = cqs_json(project.root, "symbols", name)["results"]
        return {one["path"].split("/")[0] for one in found}

    assert folders("load") == {"library.py"}
    refusal = cqs(project.root, "callers", "main", status=2).stderr
    assert "ambiguous" in refusal and "1488 more" in refusal and len(refusal) < 1000
    project.write({"cqs.toml": 'include = ["clone/**"]\nexclude = ["scripts/"]\n'})
    assert (folders("load"), folders("main")) == ({"library.py", "clone"}, set())


@posix_only
def test_huge_files_under_a_cap_on_memory(project):
    project.write(
        {
            "library.py": "def _load(): ...\n",
            "long.py": b"".join(
                b"def f%d(): return 'x%s'\n" % (n, b"y" * 80) for n in range(30_000)
            ),
            "bundle.js": b"var a=1;" * 400_000,
            "chain.js": b"a" + b"\n.b()" * 30_000,
            "nested.py": b"x = " + b"[\n" * 50_000 + b"]\n" * 50_000,
            "vast.go": b"// padding\n" * 500_000,
        }
    )
    cap = ["prlimit", f"--as={2 << 30}", "--cpu=100"]
    status = cqs_json(project.root, "index", "--no-embed", prefix=cap)
    assert {file["path"]: file["reason"].split(" than")[0] for file in status["skipped"]} == {
        "bundle.js": "it has a line longer",
        "chain.js": "its syntax is nested too deeply",
        "nested.py": "its syntax is nested too deeply",
        "vast.go": "it is larger",
    }
    assert "f29999" in cqs(project.root, "symbols", "f29999", prefix=cap).stdout
    assert "nested.py" in cqs(project.root, "dead", "-p", "library.py", prefix=cap).stderr
    assert "at most 4000" in cqs(project.root, "search", "x" * 5000, status=2).stderr


def test_a_wrong_setting_is_named_and_the_rest_apply(project):
    settings = (
        '\ufeffexclude = ["user.py"]\r\ninclde = []\r\ndevice = 3\r\nmodel = "/elsewhere"\r\n'
    )
    project.write({"library.py": LIBRARY, "user.py": USER, "cqs.toml": settings})
    with Wire() as wire:
        wire.initialize(project.root, initializationOptions={"navigation": 7})
        status = wire.command("cqs.status")["result"]
        while len(wire.unasked) < 4:
            wire.unasked.append(wire.receive())
    assert (status["files"], status["model"]) == (1, None)
    named = {message["params"]["message"].split("'")[1] for message in wire.unasked}
    assert named == {"inclde", "device", "model", "navigation"}


def test_a_malformed_manifest_is_named(project):
    project.write({"tsconfig.json": "{,", "a.ts": "import { f } from '@/b'; f()"})
    project.write({"b.ts": "export function f() {}"})
    assert "tsconfig.json: it is malformed" in cqs(project.root, "references", "f").stderr


def test_opening_a_folder_runs_none_of_its_code(project):
    trap = "open(__file__ + '.ran', 'w')\n"
    shadowing = ["signal.py", "json.py", "sitecustomize.py", "cqs_lsp/__init__.py", "setup.py"]
    many = {f"m{n}.py": f"x = {n}\n" for n in range(200)}  # enough for workers
    commit_all(project.write(dict.fromkeys(shadowing, trap) | many).root)
    git(project.root, "config", "core.fsmonitor", "touch hook.ran")
    git(project.root, "config", "diff.external", "touch hook.ran")
    project.write({"m1.py": "x = 0\n"})
    before = set(project.root.rglob("*"))
    cqs(project.root, "index")
    cqs(project.root, "impact")
    assert "revision" in cqs(project.root, "impact", "--base=--output=made", status=2).stderr
    assert set(project.root.rglob("*")) == before
