"""Finishes a half-typed line, where the parser's own recovery could lose the rest of the file."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node, Tree

from cqs_lsp.extract.trees import edited

MAX_TRIES = 6
MAX_SOURCE_BYTES = 1_000_000
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_DANGLING = re.compile(rb"(?:\.|->|::)$", re.MULTILINE)
_OPEN_STRING = re.compile(rb'^[^"\n]*+(?:"[^"\n]*+"[^"\n]*+)*+("[^"\n]*+)$', re.MULTILINE)
_LINE_OR_BRACKET = re.compile(rb"^[ \t]*(?=\S)|[(\[{)\]}]", re.MULTILINE)


class Opener(NamedTuple):
    bracket: str
    at: int
    indent: int  # of its line


def mended(text: bytes, tree: Tree, parse: Callable[[bytes], Tree]) -> Tree:
    """A tree with the text's own offsets, in which what was added has no width."""
    if not tree.root_node.has_error or len(text) > MAX_SOURCE_BYTES:
        return tree
    best, least = tree, _damage(tree)
    for at, ending in islice(_endings(text, tree.root_node), MAX_TRIES):
        whole = text[:at] + ending.encode() + text[at:]
        tried = parse(whole)
        if (damage := _damage(tried)) < least:
            best, least = edited(tried, whole, text, (at, at + len(ending), at)), damage
            if not damage:
                break
    return best


def _faulty(root: Node) -> Iterator[Node]:
    """The children of every node that holds an error, in order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if node.has_error:
            pending += reversed(node.children)


def _damage(tree: Tree) -> int:
    """A missing closer counts in full, since the rest of the file may be nested wrongly."""
    root = tree.root_node
    return sum(
        node.end_byte - node.start_byte + 1 if node.is_error else 1
        if node.type not in _OPENERS else root.end_byte
        for node in _faulty(root)
        if node.is_error or node.is_missing
    )  # fmt: skip


def _endings(text: bytes, root: Node) -> Iterator[tuple[int, str]]:
    """Each offset, with what might be missing there."""
    unmatched: list[Node] = []
    for node in _faulty(root):
        if node.type in _CLOSERS:
            unmatched.append(node)
        elif unmatched and _OPENERS.get(node.type) == unmatched[-1].type and not node.is_missing:
            unmatched.pop()
    if unmatched:
        for at, left_open in _left_open(text, root, unmatched[0].start_byte):
            closers = "".join(_CLOSERS[opener.bracket] for opener in reversed(left_open))
            yield from ((at, closers), (at, f"{closers};"), (at, f"x{closers};"))
    for match in _DANGLING.finditer(text):
        token = _token_at(root, match.start())
        around = token.parent and token.parent.parent
        if not token.is_named and (around is None or around.has_error):
            yield from ((match.end(), ending) for ending in ("x", "x();"))
    for match in _OPEN_STRING.finditer(text):  # some grammars let one run on over lines
        if _token_at(root, match.start(1)).start_byte == match.start(1):
            yield from ((match.end(), ending) for ending in ('";', '");'))


def _left_open(text: bytes, root: Node, start: int) -> Iterator[tuple[int, list[Opener]]]:
    """Where the indentation returns to that of a line whose brackets have not been closed."""
    stack: list[Opener] = []
    indent = 0
    for match in _LINE_OR_BRACKET.finditer(text, text.rfind(b"\n", 0, start) + 1):
        at, found = match.start(), match[0].decode()
        if found.strip():
            if _token_at(root, at).type != found:
                continue  # in a string or a comment
            if found in _CLOSERS:
                stack.append(Opener(found, at, indent))
            elif stack and stack[-1].bracket == _OPENERS[found]:
                stack.pop()
            continue
        first = _token_at(root, match.end())
        if first.start_byte < match.end() or first.is_extra or text[match.end()] == ord("#"):
            continue
        indent, ended = len(found), list[Opener]()
        while stack and stack[-1].indent >= indent + (
            _OPENERS.get(first.type) == stack[-1].bracket
        ):
            ended.insert(0, stack.pop())
        if ended:
            yield _end_of_code(text, root, at), ended
    if stack:
        yield _end_of_code(text, root, len(text)), stack


def _token_at(root: Node, offset: int) -> Node:
    return root.descendant_for_byte_range(offset, offset + 1) or root


def _end_of_code(text: bytes, root: Node, before: int) -> int:
    end = len(text[:before].rstrip())
    while end and "comment" in (token := _token_at(root, end - 1)).type:
        end = len(text[: token.start_byte].rstrip())
    return end
