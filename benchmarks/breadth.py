"""Times every request and command through LSP, the CLI and MCP, and prints a Markdown table.

python -m benchmarks.breadth [--embed] [CORPUS or FOLDER ...]
"""

import argparse
import asyncio
import os
import re
import statistics
from time import perf_counter, sleep

from mcp import Client, StdioServerParameters
from tree_sitter import Parser

from benchmarks.corpora import CORPORA
from benchmarks.measuring import (
    megabytes,
    milliseconds,
    questions_for,
    scratch_copy,
    spread,
    timed_with_peak,
)
from cqs_lsp.extract.extractor import grammar
from cqs_lsp.languages.registry import entry_for_path, load
from tests.support.cli import EXECUTABLE, commit_all, cqs, git
from tests.support.wire import Wire

QUESTIONS = 40
TYPED_LINES = 10_000
SWITCHED_FILES = 500
SETTLE_SECONDS = 2


def words(place):
    return " ".join(re.findall(r"[A-Z]?[a-z]+", place.name)).lower() or place.name


def indexing(root, embed):
    took, peak = timed_with_peak("-C", root, "index", "--no-embed")
    questions, parsing, size = questions_for(root, QUESTIONS), 0, 0
    for path in questions.files:
        source = path.read_bytes()
        parser = Parser(grammar(load(entry_for_path(path.name).name).grammar(source)))
        parsing, size = parsing + milliseconds(parser.parse, source), size + len(source)
    rows = {
        "Source files": len(questions.files),
        "Source, MB": size / 1e6,
        "Bare parse on one core": parsing,
        "`index --no-embed`, empty cache": took,
        "… per MB": took / size * 1e6,
        "… peak memory, MB": peak,
        "… with nothing changed": repeated(root, "index", "--no-embed"),
        f"`index`: the graph and search, {'with' if embed else 'without'} vectors": milliseconds(
            cqs, root, "index"
        ),
    }
    return questions, rows


def repeated(root, *arguments):
    return statistics.median(milliseconds(cqs, root, *arguments) for _ in range(3))


def cli(root, questions):
    first, second = questions.functions[:2]
    for arguments in (
        ["status"],
        ["search", words(first)],
        ["grep", re.escape(first.name)],
        ["symbols", first.name],
        *([name, first.symbol] for name in ("similar", "read", "references", "callers", "callees")),
        ["implementations", questions.types[0].symbol],
        ["deps", first.path],
        ["notes"],
        ["session"],
    ):
        yield f"CLI `{arguments[0]}`", repeated(root, *arguments)
    for arguments in ["trace", first.symbol, second.symbol], ["impact", first.symbol], ["dead"]:
        yield f"CLI `{arguments[0]}`", milliseconds(cqs, root, *arguments)


def commands(questions):
    """Each command, its MCP tool, and some arguments for it."""
    some, other = questions.functions[:10], questions.functions[-1]
    targets = [{"symbol": place.symbol} for place in some]
    return [
        ("search", "search", [{"query": words(place)} for place in some]),
        ("similar", "search", targets),
        ("grep", "grep", [{"pattern": re.escape(place.name)} for place in some]),
        ("symbols", "read", [{"query": place.name} for place in some]),
        ("read", "read", targets),
        ("related", "related", [target | {"relation": "callers"} for target in targets]),
        ("impact", "impact", targets),
        ("trace", "related", [{"from": place.symbol, "to": other.symbol} for place in some]),
        ("deadCode", "dead_code", [{}] * 3),
        ("notes", "notes", [{}] * 3),
        ("session", "session", [{"action": "suggest"}] * 3),
    ]


def requests(wire, questions):
    def timed(method, places, **more):
        times = [milliseconds(wire.ask, f"textDocument/{method}", p.at | more) for p in places]
        return f"LSP {method}", spread(times)

    for method in "definition", "declaration", "typeDefinition", "hover", "documentHighlight":
        yield timed(method, questions.uses)
    yield timed("references", questions.functions, context={"includeDeclaration": True})
    yield timed("implementation", questions.types)
    yield timed("documentSymbol", questions.uses)
    yield timed("rename", questions.functions[:10], newName="renamed")
    times = [milliseconds(wire.ask, "workspace/symbol", {"query": p.name}) for p in questions.types]
    yield "LSP workspace/symbol", spread(times)
    for prepare, places, methods in (
        ("Call", questions.functions, ["incomingCalls", "outgoingCalls"]),
        ("Type", questions.types, ["supertypes", "subtypes"]),
    ):
        replies = (wire.ask(f"textDocument/prepare{prepare}Hierarchy", p.at) for p in places)
        items = [{"item": reply["result"][0]} for reply in replies if reply["result"]]
        for method in methods:
            full = f"{prepare.lower()}Hierarchy/{method}"
            yield f"LSP {method}", spread([milliseconds(wire.ask, full, item) for item in items])
    everywhere = questions.commonest.at | {"context": {"includeDeclaration": True}}
    slow = wire.begin("textDocument/references", everywhere)
    yield "… definition during the longest references", timed("definition", questions.uses)[1]
    wire.notify("$/cancelRequest", {"id": slow})
    wire.reply_to(slow)


def typing(wire, root, questions):
    """A name grows by a letter in the middle of a long file; then comes a definition request."""
    place = max(questions.uses, key=lambda place: place.path.stat().st_size)
    text = place.path.read_text(errors="replace")
    lines = text.count("\n") + 1
    copies = -(-TYPED_LINES // lines)
    uri = (place.path.parent / f"typed{place.path.suffix}").as_uri()
    at = {"line": place.line + copies // 2 * lines, "character": place.character}
    wire.open(uri, "\n".join([text] * copies))
    wire.definition(uri, *at.values())

    def keystroke(version):
        change = {"range": {"start": at, "end": at}, "text": "x"}
        document = {"uri": uri, "version": version}
        wire.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )
        wire.definition(uri, *at.values())

    times = [milliseconds(keystroke, version) for version in range(2, 22)]
    wire.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    return spread(times)


def impact_after_edits(wire, questions):
    """One use gets another name, which changes the graph."""
    times, asked = [], questions.functions[0]
    for place in [place for place in questions.uses if place.path != asked.path][:10]:
        lines, uri = place.path.read_text(errors="replace").split("\n"), place.path.as_uri()
        line = lines[place.line]
        lines[place.line] = f"{line[: place.character]}x{line[place.character :]}"
        wire.open(uri, "\n".join(lines))
        times.append(milliseconds(wire.command, "cqs.impact", symbol=asked.symbol))
        wire.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
        wire.command("cqs.impact", symbol=asked.symbol)
    return spread(times)


def lsp(root, questions):
    with Wire() as wire:
        start = perf_counter()
        wire.initialize(root, capabilities={"general": {"positionEncodings": ["utf-32"]}})
        wire.ask("textDocument/definition", questions.uses[0].at)
        yield "LSP start to a definition", (perf_counter() - start) * 1000
        wire.command("cqs.status", wait=True)
        sleep(SETTLE_SECONDS)
        yield from requests(wire, questions)
        yield f"Keystroke in {TYPED_LINES:,} lines, then definition", typing(wire, root, questions)
        wire.command("cqs.search", query="warm")
        yield "Server memory after those, MB", megabytes(wire.process.pid)
        for name, _, calls in [("status", "", [{}] * 3), *commands(questions)]:
            times = [milliseconds(wire.command, f"cqs.{name}", **given) for given in calls]
            yield f"LSP `cqs.{name}`", spread(times)
        yield "An edit, then `cqs.impact`", impact_after_edits(wire, questions)
        yield "Server memory after all, MB", megabytes(wire.process.pid)
        sleep(1)
        git(root, "switch", "changed")
        asked = questions.functions[0].at | {"context": {"includeDeclaration": True}}
        took = milliseconds(wire.ask, "textDocument/references", asked)
        yield f"Switch of {SWITCHED_FILES} files, then references", took
    git(root, "switch", "main")


async def mcp(root, questions):
    rows, arguments = {}, ["-C", str(root), "mcp"]
    server = StdioServerParameters(command=EXECUTABLE, args=arguments, env=dict(os.environ))
    async with Client(server) as agent:
        for command, tool, calls in commands(questions):
            times = []
            for given in calls:
                start = perf_counter()
                await agent.call_tool(tool, given)
                times.append((perf_counter() - start) * 1000)
            rows[f"MCP `{tool}`" + (f" as {command}" if command != tool else "")] = spread(times)
    return rows


def measure(name, options):
    with scratch_copy(name) as root:
        commit_all(root)
        questions, rows = indexing(root, options.embed)
        git(root, "switch", "-c", "changed")
        for path in questions.files[:SWITCHED_FILES]:
            path.write_bytes(path.read_bytes() + b"\n")
        commit_all(root)
        git(root, "switch", "main")
        cqs(root, "index")
        rows |= cli(root, questions) if "cli" in options.through else {}
        rows |= lsp(root, questions) if "lsp" in options.through else {}
        return rows | (asyncio.run(mcp(root, questions)) if "mcp" in options.through else {})


def cell(value):
    if isinstance(value, tuple):
        return " / ".join(map(cell, value))
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=[name for name in CORPORA if name != "jdk"])
    parser.add_argument("--embed", action="store_true", help="Search with vectors; takes minutes.")
    parser.add_argument("--through", default="lsp,cli,mcp")
    options = parser.parse_args()
    if not options.embed:
        os.environ["CQS_MODEL"] = "none"
    columns = [measure(name, options) for name in options.corpora]
    print("| |", " | ".join(map(os.path.basename, options.corpora)), "|")
    print("|---|" + "--:|" * len(columns))
    for row in columns[0]:
        print(f"| {row} |", " | ".join(cell(column[row]) for column in columns), "|")


if __name__ == "__main__":
    main()
