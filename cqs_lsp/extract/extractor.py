"""Parses and lowers one file, within limits that keep a strange file from stalling the rest."""

import sys
from functools import cache
from time import monotonic, thread_time

from tree_sitter import Language as Grammar
from tree_sitter import Parser, Tree

from cqs_lsp.extract.mending import mended
from cqs_lsp.facts.records import Facts
from cqs_lsp.languages.language import Language

MAX_LINE_BYTES = 200_000
MAX_PARSE_SECONDS = 10
MAX_CALL_DEPTH = 12_000  # about 3,000 levels of syntax
_READ_BYTES = 1 << 16


class Unindexable(Exception):
    """The file is past a limit. The message says which."""


@cache
def grammar(name: str) -> Grammar:
    from tree_sitter_language_pack import get_language

    return get_language(name)  # type: ignore[arg-type]


def parse(source: bytes, grammar_name: str, old: Tree | None = None) -> Tree:
    if len(source) > MAX_LINE_BYTES and max(map(len, source.split(b"\n"))) > MAX_LINE_BYTES:
        raise Unindexable(f"it has a line longer than {MAX_LINE_BYTES:,} bytes")
    # The processor's clock is the fair one, but too slow to read at each of the parser's steps.
    earliest, deadline = monotonic() + MAX_PARSE_SECONDS, thread_time() + MAX_PARSE_SECONDS
    try:
        # The timeout is honoured only when the source comes from a callback.
        tree: Tree = Parser(grammar(grammar_name)).parse(
            lambda offset, _: source[offset : offset + _READ_BYTES],
            *([old] if old else []),
            progress_callback=lambda *_: monotonic() > earliest and thread_time() > deadline,  # type: ignore[call-overload]
        )
    except ValueError:
        raise Unindexable(f"parsing it took more than {MAX_PARSE_SECONDS} seconds") from None
    return tree


def lower(source: bytes, text: bytes, tree: Tree, language: Language) -> Facts:
    """`text` is the source as it was prepared and parsed."""
    tree = mended(text, tree, lambda whole: parse(whole, language.grammar(source)))
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_CALL_DEPTH))
    try:
        return language.lowering(source).facts_of(tree)
    except RecursionError:
        raise Unindexable("its syntax is nested too deeply") from None


def extract(source: bytes, language: Language) -> Facts:
    text = language.prepare(source)
    return lower(source, text, parse(text, language.grammar(source)), language)
