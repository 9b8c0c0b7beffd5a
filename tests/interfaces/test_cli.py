import json
import os
import re
import subprocess
import sys

import pytest

from cqs_lsp.cli.catalogue import SUBCOMMANDS
from tests.support.cli import EXECUTABLE, cqs, cqs_json, git
from tests.support.editor import editor_on

SAME_QUESTIONS = [
    (["search", "add up prices", "-n", 2], "search", {"query": "add up prices", "limit": 2}),
    (["similar", "Cart.total"], "similar", {"symbol": "Cart.total"}),
    (["grep", "total", "-C", 1], "grep", {"pattern": "total", "contextLines": 1}),
    (["symbols", "Cart", "-k", "class"], "symbols", {"query": "Cart", "kinds": ["class"]}),
    (["read", "checkout"], "read", {"symbol": "checkout"}),
    (["references", "Cart.total"], "related", {"symbol": "Cart.total", "relation": "references"}),
    (["callers", "checkout"], "related", {"symbol": "checkout", "relation": "callers"}),
    (["callees", "checkout"], "related", {"symbol": "checkout", "relation": "callees"}),
    (["implementations", "Cart"], "related", {"symbol": "Cart", "relation": "implementations"}),
    (
        ["deps", "--reverse", "shop/cart.py"],
        "related",
        {"symbol": "shop/cart.py", "relation": "importedBy"},
    ),
    (["trace", "main", "Cart.total"], "trace", {"from": "main", "to": "Cart.total"}),
    (["impact", "Cart.total"], "impact", {"symbol": "Cart.total"}),
    (["dead"], "deadCode", {}),
]


async def test_json_is_what_an_editor_gets(root, project):
    async with editor_on(project, encoding="utf-16") as editor:
        await editor.command("cqs.status", wait=True)
        for arguments, command, asked in SAME_QUESTIONS:
            answer = await editor.command(f"cqs.{command}", **asked)
            assert cqs_json(root, *arguments) == answer, arguments
            assert any(answer.get(key) for key in ("results", "code", "paths", "tests")), arguments


def test_piped_lines_are_places_from_the_working_folder(root):
    assert (
        cqs(root, "references", "Cart.total").stdout == "shop/checkout.py:4:23: call in checkout\n"
    )
    assert cqs(root / "tests", "callers", "../shop/checkout.py:3").stdout.splitlines() == [
        "../shop/checkout.py:6:5: function main",
        "test_checkout.py:3:5: function test_checkout",
    ]
    assert cqs(root / "tests", "symbols", "-p", ".").stdout.count("\n") == 1
    assert cqs("/", "-C", root, "read", "main").stdout == "def main():\n    checkout(Cart())\n"
    assert cqs(root, "trace", "main", "Cart.total").stdout.count("path 1: ") == 3
    (root / "shop/late.py").write_text("def late(): ...\n")
    assert cqs(root, "symbols", "late").stdout == "shop/late.py:1:5: function late\n"


def test_impact_formats(root):
    (root / "shop/cart.py").write_text((root / "shop/cart.py").read_text().replace("sum", "max"))
    test_id = "tests/test_checkout.py::test_checkout"
    assert "test: test_checkout → checkout → Cart.total" in cqs(root, "impact").stdout
    assert cqs(root, "impact", "--format", "tests").stdout == f"{test_id}\n"
    diff = subprocess.check_output(["git", "diff"], cwd=root, text=True)
    from_diff = cqs(root, "impact", "--diff", "-", "--format", "commands", input=diff)
    assert from_diff.stdout == f"pytest {test_id}\n"
    assert cqs(root, "impact", "--format", "mermaid").stdout.startswith("flowchart")


def test_dead_code_in_ci(root):
    assert "_forgotten" in cqs(root, "dead", "--check", status=1).stdout
    assert cqs(root, "dead", "--check", "--base", "main").stdout == ""
    git(root, "switch", "-c", "work")
    (root / "shop/new.py").write_text("def _new(): ...\n")
    report = cqs(root, "dead", "--check", "--base", "main", "--format", "sarif", status=1).stdout
    (result,) = json.loads(report)["runs"][0]["results"]
    assert "_new" in result["message"]["text"]


def test_notes_and_session(root):
    added = cqs_json(root, "notes", "add", "--title", "Cents", "--symbol", "Cart.total")
    name = added["notes"][0]["id"]
    cqs(root, "notes", "update", name, "--body", "Never floats.")
    assert "Never floats." in cqs(root, "notes").stdout
    assert "note: Cents" in cqs(root, "impact", "Cart.total").stdout
    cqs(root / "shop", "session", "set", "--task", "add prices", "--file", "cart.py")
    cqs(root, "session", "set", "--metadata", "ticket=7")
    shown = cqs(root, "session").stdout
    assert shown == "task: add prices\nfile: shop/cart.py\nmetadata: ticket=7\n"
    suggested = cqs(root, "session", "suggest").stdout
    assert "symbol: method Cart.total" in suggested and "note: Cents" in suggested


def test_the_cache_can_be_cleared(root):
    assert cqs_json(root, "index", "--no-embed")["indexed"] == 3
    assert re.search(r"indexed: 3 of 3 .*cache: [\d.]+ MB", cqs(root, "status").stdout, re.DOTALL)
    assert cqs_json(root, "status", "--clear-cache")["cache"]["hits"] == 0


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nonsense"], "nonsense"),
        (["-C", "gone", "status"], "gone"),
        (["search"], "QUERY"),
        (["search", "x", "-n", "0"], "limit"),
        (["callers", "total"], "GiftCart.total (shop/cart.py:7)"),
        (["grep", "("], "pattern"),
        (["impact", "--base", "nowhere"], "nowhere"),
    ],
)
def test_a_wrong_call_gets_one_line(root, arguments, named):
    done = cqs(root, *arguments, status=2)
    assert done.stdout == "" and named in done.stderr and done.stderr.count("\n") == 1


def test_help_and_completion(root):
    listed = cqs(root, "--help").stdout
    for name in SUBCOMMANDS:
        assert f"\n  {name} " in listed
    assert "cqs-lsp impact Cart.total" in cqs(root, "impact", "--help").stdout
    asked = {"_CQS_LSP_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    asked["COMP_WORDS"] = "cqs-lsp dead --min"
    assert cqs(root, env=os.environ | asked).stdout == "plain,--min-confidence\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_unless_it_declines(root):
    def shown(**variables):
        spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
        command = [sys.executable, "-c", spawn, EXECUTABLE, "search", "forgotten", "-n", "1"]
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        return subprocess.check_output(command, cwd=root, env=environment, stdin=subprocess.DEVNULL)

    assert b"\x1b[34mreturn" in shown()
    plain = shown(NO_COLOR="1")
    assert b"def _forgotten():" in plain and b"\x1b[3" not in plain, "nor may the file's own escape"


def test_a_closed_pipe_ends_it_quietly(root):
    (root / "long.txt").write_text("a line of some length\n" * 50_000)
    command = [EXECUTABLE, "-C", root, "read", "--path", "long.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
