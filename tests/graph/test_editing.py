import asyncio
from textwrap import dedent

import pytest

from cqs_lsp.api import dead_hints
from cqs_lsp.text.document import apply_change
from tests.support.editor import editor_on

DELETIONS = {
    "with its comment, decorator and blank lines": {
        "a.py": (
            "import functools\n\n\n# Why.\n@functools.cache\ndef goal():\n    pass\n\n\nprint()\n",
            "import functools\n\n\nprint()\n",
        )
    },
    "the last member of a class": {
        "a.py": (
            "class A:  # one\n    def _goal(self): ...\n\n\nA()\n",
            "class A:  # one\n    pass\n\n\nA()\n",
        )
    },
    "with its dead users and its imports": {
        "a.py": ("def goal(): ...\ndef live(): ...\n", "def live(): ...\n"),
        "b.py": (
            "from a import goal, live\nlive()\n\ndef user(): goal()\n",
            "from a import live\nlive()\n",
        ),
    },
    "an exported constant": {
        "a.ts": ("/** Doc. */\nexport const goal = () => 1;\nrun();\n", "run();\n"),
    },
    "a type's methods, and imports that only they needed": {
        "go.mod": ("module m\n", "module m\n"),
        "a.go": (
            'package main\n\nimport (\n\t"fmt"\n\t"os"\n)\n\ntype goal struct{}\n\n'
            "func main() { os.Exit(0) }\n\nfunc (goal) show() { fmt.Println(os.Args) }\n",
            'package main\n\nimport (\n\t"os"\n)\n\nfunc main() { os.Exit(0) }\n',
        ),
    },
}


def deletion(project, path):
    analysis = project.analysis
    hints = dead_hints.hints(analysis, analysis.resolver.unit((project.root / path).as_posix()))
    (goal,) = [dead for dead in hints if "goal" in dead.symbol.name]
    return dead_hints.deletion(analysis, goal)


def edited(project, path, edit):
    source = (project.root / path).read_bytes()
    for change in reversed(edit["changes"].get(project.uri(path), [])):
        source = apply_change(source, change["range"], change["newText"], "utf-16")
    return source.decode()


@pytest.mark.parametrize("case", DELETIONS)
def test_deleting(project, case):
    files = DELETIONS[case]
    project.write({path: before for path, (before, _) in files.items()})
    _, edit = deletion(project, next(path for path in files if path.startswith("a.")))
    assert [edited(project, path, edit) for path in files] == [after for _, after in files.values()]


def test_a_variable_that_shares_its_statement_is_not_deleted(project):
    assert deletion(project.write({"a.py": "goal = 1; other = 2\nprint(other)\n"}), "a.py") is None


def test_a_large_workspace_judges_the_open_file_alone(project, monkeypatch):
    monkeypatch.setattr(dead_hints, "MOST_FILES_JUDGED", 0)
    project.write({"a.py": "def goal(): ...\ndef used(): ...\n", "b.py": "import a\na.used()\n"})
    assert edited(project, "a.py", deletion(project, "a.py")[1]) == "def used(): ...\n"


async def published(editor):
    waiting = editor.client.wait_for_notification("textDocument/publishDiagnostics")
    return list((await asyncio.wait_for(waiting, 60)).diagnostics)


async def test_hints_follow_the_buffer_and_offer_a_fix(project):
    project.write({"a.py": "print()\n"})
    async with editor_on(project) as editor:
        editor.open("a.py", "print()\ndef goal(): ...\n")
        (hint,) = await published(editor)
        assert (hint.severity, list(hint.tags), hint.range.start.line) == (4, [1], 1)
        at = {"line": 1, "character": 5}
        params = {
            "textDocument": {"uri": project.uri("a.py")},
            "range": {"start": at, "end": at},
            "context": {"diagnostics": [], "triggerKind": 2},
        }
        (fix,) = await editor.request("textDocument/codeAction", params)
        assert (fix["title"], len(fix["edit"]["changes"])) == ("Delete 'goal'", 1)
        editor.change("a.py", "goal()\n", (2, 0))
        assert await published(editor) == []


@pytest.mark.parametrize("is_on", [False, True])
async def test_code_lenses_count_references_and_tests(project, is_on):
    test = dedent("""
        from a import goal
        def test_it(): goal()
    """)
    project.write({"a.py": "def goal(): ...\n", "test_a.py": test})
    async with editor_on(project, options={"codeLens": True} if is_on else None) as editor:
        document = {"textDocument": {"uri": project.uri("a.py")}}
        lenses = await editor.request("textDocument/codeLens", document)
        resolved = [await editor.request("codeLens/resolve", lens) for lens in lenses]
        assert [lens["command"]["title"] for lens in resolved] == ["2 references · 1 test"] * is_on
