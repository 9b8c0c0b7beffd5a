import random
import subprocess
import sys
import time

import pytest

from cqs_lsp.api.errors import UserError
from cqs_lsp.notes.note import MalformedNote, Note
from cqs_lsp.notes.notebook import Notebook
from tests.support.editor import editor_on

# Format version 1, as a person might write it. Every release must read this.
BY_HAND = """\
---
# why we keep it
kind: insight
title: 2027
category: mistake
symbols: Till.pay
owner: payments  # not one of ours
---
Never retry a payment.
"""


def notes(project, **arguments):
    return project.command("cqs.notes", **arguments)["notes"]


def test_add_list_update_remove(project):
    title = "../../etc: 'odd' title"
    (added,) = notes(project, action="add", title=title, problem="Slow.", solution="Cache.")
    assert added["path"].startswith(".cqs/notes/etc-odd-title-")
    assert added["body"] == "## Problem\n\nSlow.\n\n## Solution\n\nCache."
    notes(project, action="add", title="Other", category="discovery")
    assert notes(project, kind="lesson") == [added]
    assert [note["title"] for note in notes(project, kind="insight")] == ["Other"]
    (updated,) = notes(project, action="update", id=added["id"], tags=["speed"])
    assert updated == added | {"tags": ["speed"]}
    notes(project, action="remove", id=added["id"])
    assert [note["title"] for note in notes(project)] == ["Other"]
    with pytest.raises(UserError, match="there is no note"):
        notes(project, action="remove", id="../notes/x")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_update_keeps_what_a_person_wrote(project, encoding):
    project.write({".cqs/notes/pay.md": BY_HAND.replace("\n", "\r\n").encode(encoding)})
    (note,) = notes(project, action="update", id="pay", tags=["money"])
    assert (note["title"], note["symbols"]) == ("2027", ["Till.pay"])
    text = (project.root / note["path"]).read_text()
    for kept in "# why we keep it", "owner: payments  # not one of ours", "Never retry a payment.":
        assert kept in text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("no front matter\n", "front matter"),
        ("---\nkind: [\n---\n", "not valid YAML"),
        ("---\nkind: lesson\n---\n", "'title'"),
        ("---\nversion: 2\nkind: lesson\ntitle: x\n---\n", "newer"),
    ],
)
def test_a_malformed_note_is_reported_and_left_alone(project, text, reason):
    project.write({".cqs/notes/bad.md": text})
    (problem,) = project.command("cqs.notes")["problems"]
    assert reason in problem["reason"]
    for action in "update", "remove":
        with pytest.raises(UserError, match="left as it is"):
            notes(project, action=action, id="bad", body="new")
    assert (project.root / problem["path"]).read_text() == text


def test_mutated_notes_parse_or_are_malformed():
    chance, outcomes = random.Random(1), set()
    for _ in range(400):
        text = list(BY_HAND)
        for _ in range(chance.randint(1, 4)):
            text[chance.randrange(len(text))] = chance.choice([*"[]{}:&*!|>'\"%@-?\n\t\0", ""])
        try:
            note = Note.parse("".join(text))
            assert Note.parse(note.text()).header == note.header
            outcomes.add("read")
        except MalformedNote:
            outcomes.add("malformed")
    assert outcomes == {"read", "malformed"}


def test_notes_are_not_written_through_a_link(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".cqs").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UserError, match="is a link"):
        notes(project, action="add", title="x")
    assert not list((tmp_path / "elsewhere").iterdir())


WRITER = """
import os, sys
from cqs_lsp.notes.notebook import Notebook
book, name = Notebook(sys.argv[1]), sys.argv[2]
book.update(name, {}, "0" * 50_000)
while sys.stdin.readline():
    if (child := os.fork()) == 0:
        print(os.getpid(), flush=True)
        for count in range(10**6):
            book.update(name, {}, str(count % 10) * 50_000)
    os.waitpid(child, 0)
    print("gone", flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the writer forks, to start quickly")
def test_a_hundred_kills_during_writes_lose_nothing(project):
    import os
    import signal

    book, chance = Notebook(project.root.as_posix()), random.Random(2)
    name, _ = book.add({"kind": "lesson", "title": "kept"}, "")
    command = [sys.executable, "-c", WRITER, project.root.as_posix(), name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        for _ in range(100):
            writer.stdin.write(b"\n")
            writer.stdin.flush()
            child = int(writer.stdout.readline())
            time.sleep(chance.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            assert writer.stdout.readline() == b"gone\n"
            found, problems = book.all()
            body = found[name].body.strip()
            assert (list(found), problems, len(body), len(set(body))) == ([name], {}, 50_000, 1)


def test_two_writers_both_count(project):
    book = Notebook(project.root.as_posix())
    name, _ = book.add({"kind": "lesson", "title": "shared"}, "")
    script = (
        "import sys; from cqs_lsp.notes.notebook import Notebook\n"
        "for n in range(20):\n"
        "    Notebook(sys.argv[1]).update(sys.argv[2], {sys.argv[3] + str(n): n}, None)"
    )
    command = [sys.executable, "-c", script, project.root.as_posix(), name]
    writers = [subprocess.Popen([*command, who]) for who in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    keys = set(book.all()[0][name].front_matter)
    assert {f"{who}{n}" for who in "ab" for n in range(20)} <= keys


async def test_hover_shows_the_notes_on_a_symbol(project):
    code = "class Till:\n    def ‹pay›pay(self): ...\n    def ‹open›open(self): ...\n"
    async with editor_on(project.write({"till.py": code, ".cqs/notes/pay.md": BY_HAND})) as editor:
        for label, is_shown in ("pay", True), ("open", False):
            hover = await editor.request("textDocument/hover", project.at(label))
            assert ("Never retry a payment." in hover["contents"]["value"]) == is_shown
