"""Extracts successive versions of one buffer, reparsing only what changed."""

from bisect import bisect_left

from tree_sitter import Tree

from cqs_lsp.extract.extractor import lower, parse
from cqs_lsp.facts.records import Facts
from cqs_lsp.languages.language import Language


class IncrementalExtractor:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._last: tuple[str, bytes, Tree] | None = None  # grammar, what was parsed, its tree

    def extract(self, source: bytes) -> Facts:
        grammar, text = self._language.grammar(source), self._language.prepare(source)
        last, self._last = self._last, None
        tree = None
        if last and last[0] == grammar:
            tree = parse(text, grammar, _edited(last[2], last[1], text))
        # Error recovery depends on the old tree, and answers must not depend on history.
        if tree is None or tree.root_node.has_error:
            tree = parse(text, grammar)
        self._last = grammar, text, tree
        return lower(source, tree, self._language)


def changed_span(old: bytes, new: bytes) -> tuple[int, int, int]:
    """Where the difference starts, and where it ends in each."""
    shorter = min(len(old), len(new))
    start = bisect_left(range(shorter), True, key=lambda n: old[: n + 1] != new[: n + 1])
    tail = bisect_left(range(shorter - start), True, key=lambda n: old[-n - 1 :] != new[-n - 1 :])
    return start, len(old) - tail, len(new) - tail


def _edited(tree: Tree, old: bytes, new: bytes) -> Tree:
    start, old_end, new_end = changed_span(old, new)
    points = _point(old, start), _point(old, old_end), _point(new, new_end)
    tree.edit(start, old_end, new_end, *points)
    return tree


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
