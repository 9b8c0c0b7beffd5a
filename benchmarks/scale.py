"""Times a server on a very large project, and watches its memory.

    python -m benchmarks.scale [--embed] [CORPUS or FOLDER]

It uses the cache that is there, so the index is timed only if CQS_CACHE_DIR is empty.
"""

import argparse
import os
from threading import Event, Thread

import psutil

from benchmarks.breadth import QUESTIONS, cell, requests, words
from benchmarks.corpora import folder_of
from benchmarks.measuring import milliseconds, questions_for, spread, timed_with_peak
from tests.support.cli import cqs
from tests.support.wire import Wire


def served(root, questions):
    with Wire() as wire:
        wire.initialize(root, capabilities={"general": {"positionEncodings": ["utf-32"]}})
        wire.command("cqs.search", query="warm")
        sizes, is_done, server = [], Event(), psutil.Process(wire.process.pid)

        def watch():
            while not is_done.wait(0.1):
                sizes.append(server.memory_info().rss / 1e6)

        Thread(target=watch, daemon=True).start()
        is_done.wait(5)
        yield "Server memory at rest, MB", sizes[-1]
        yield from requests(wire, questions)
        queries = map(words, questions.functions)
        yield "Search", spread([milliseconds(wire.command, "cqs.search", query=q) for q in queries])
        commonest = questions.commonest
        everywhere = commonest.at | {"context": {"includeDeclaration": True}}
        took = milliseconds(wire.ask, "textDocument/references", everywhere)
        yield f"References to `{commonest.name}`", took
        is_done.set()
        yield "Server memory at its peak, MB", max(sizes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="jdk")
    parser.add_argument("--embed", action="store_true", help="Load the model; embed meanwhile.")
    options = parser.parse_args()
    root = folder_of(options.corpus)
    os.environ["CQS_MODEL"] = "none"
    print(
        "| `index --no-embed` / its peak MB |",
        cell(timed_with_peak("-C", root, "index", "--no-embed")),
        "|",
    )
    cqs(root, "index")
    if options.embed:
        del os.environ["CQS_MODEL"]
    for row, value in served(root, questions_for(root, QUESTIONS)):
        print(f"| {row} | {cell(value)} |", flush=True)


if __name__ == "__main__":
    main()
