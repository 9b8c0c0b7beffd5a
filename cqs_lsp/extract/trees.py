"""Tells a syntax tree how its text has changed."""

from bisect import bisect_left

from tree_sitter import Tree

Span = tuple[int, int, int]
"""Where a difference starts, and where it ends in the old text and in the new."""


def changed_span(old: bytes, new: bytes) -> Span:
    shorter = min(len(old), len(new))
    start = bisect_left(range(shorter), True, key=lambda n: old[: n + 1] != new[: n + 1])
    tail = bisect_left(range(shorter - start), True, key=lambda n: old[-n - 1 :] != new[-n - 1 :])
    return start, len(old) - tail, len(new) - tail


def edited(tree: Tree, old: bytes, new: bytes, span: Span) -> Tree:
    start, old_end, new_end = span
    tree.edit(*span, _point(old, start), _point(old, old_end), _point(new, new_end))
    return tree


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
