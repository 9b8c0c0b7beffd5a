"""What each subcommand is, and the workspace command behind it."""

from collections.abc import Mapping
from typing import NamedTuple


class Subcommand(NamedTuple):
    summary: str
    examples: tuple[str, ...]
    command: str = ""
    positional: Mapping[str, str] = {}  # field -> its name in the usage line
    fixed: Mapping[str, str] = {}


_TARGET = {"symbol": "TARGET"}


def _related(summary: str, relation: str, *examples: str) -> Subcommand:
    return Subcommand(summary, examples, "cqs.related", _TARGET, {"relation": relation})


SUBCOMMANDS = {
    "index": Subcommand("Index the project now, rather than on first use.", ("", "--no-embed")),
    "status": Subcommand(
        "Show what is indexed and skipped, the model and the cache.", ("", "--clear-cache")
    ),
    "search": Subcommand(
        "Find code, docs and notes by meaning, keywords or name.",
        ('"where are cookies signed"', "-l go -k function retry", '"what calls parse_args"'),
        "cqs.search",
        {"query": "QUERY"},
    ),
    "similar": Subcommand(
        "Find the code that is most like a definition.", ("Cart.total",), "cqs.similar", _TARGET
    ),
    "grep": Subcommand(
        "Find lines by pattern, each with its enclosing symbol.",
        ("'TODO|FIXME'", "--literal -C 2 -p '*.py' 'open('"),
        "cqs.grep",
        {"pattern": "PATTERN"},
    ),
    "symbols": Subcommand(
        "List definitions by name.",
        ("Cart", "--regex '^test_' -k function", "-p src/cart.py"),
        "cqs.symbols",
        {"query": "[QUERY]"},
    ),
    "read": Subcommand(
        "Print a definition, or lines of a file.",
        ("Cart.total", "--path README.md --start-line 10 --end-line 30"),
        "cqs.read",
        {"symbol": "[TARGET]"},
    ),
    "references": _related(
        "List the uses of a symbol.", "references", "Cart.total", "cart.py:12:9"
    ),
    "callers": _related("List what calls a function.", "callers", "Cart.total --depth 2"),
    "callees": _related("List what a function calls.", "callees", "checkout"),
    "implementations": _related("List subtypes and overrides.", "implementations", "Shape.area"),
    "deps": _related(
        "List the files that a file imports, or that import it.",
        "imports",
        "src/cart.py",
        "--reverse --depth 3 src/cart.py",
    ),
    "trace": Subcommand(
        "Show how one function leads to another.",
        ("main Cart.total",),
        "cqs.trace",
        {"start": "FROM", "end": "TO"},
    ),
    "impact": Subcommand(
        "Show the callers and tests that a change reaches.",
        ("", "Cart.total", "--base main --format tests | xargs -r pytest", "--diff change.patch"),
        "cqs.impact",
        {"symbol": "[TARGET]"},
    ),
    "dead": Subcommand(
        "List the code that nothing reaches.",
        ("--min-confidence high", "--check --base origin/main --format sarif > dead.sarif"),
        "cqs.deadCode",
    ),
    "notes": Subcommand(
        "List, add, update or remove the project's notes.",
        ("", "add --title 'Totals are in cents' --symbol Cart.total --body 'Never floats.'"),
        "cqs.notes",
        {"action": "[ACTION]", "id": "[ID]"},
    ),
    "session": Subcommand(
        "Keep the task at hand, and get suggestions from it.",
        ("set --task 'fix rounding' --file src/cart.py", "suggest"),
        "cqs.session",
        {"action": "[ACTION]"},
    ),
    "mcp": Subcommand(
        "Serve coding agents over MCP on standard input and output.", ("", "--read-only api web")
    ),
}
