"""Matches a macro's input against its rules, and writes out the first that fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

type Span = tuple[int, int]
type Captures = dict[bytes, Span | list[Captures]]
"""Each metavariable's text; for one in a repetition, the captures of each round."""

_SINGLE = (b"ident", b"tt", b"block")
_ENDS = (",", ";", "=>")
_ENDS_OF_TYPE = (*_ENDS, "=", ":", "|", "as", "where", "for")


class Piece(NamedTuple):
    start: int
    end: int
    is_argument: bool  # rather than the rule's own text


def expand(definition: Node, given: Node, source: bytes) -> list[Piece] | None:
    """The spans of the source that make up the expansion, in order."""
    for rule in definition.named_children:
        pattern, body = rule.child_by_field_name("left"), rule.child_by_field_name("right")
        captures: Captures = {}
        if pattern and body and _match_tree(pattern, given, source, captures):
            return list(_write(body, (body.start_byte + 1, body.end_byte - 1), captures, source))
    return None


class _Repetition(NamedTuple):
    inner: Sequence[Node]
    span: Span
    separator: bytes

    @staticmethod
    def of(node: Node, source: bytes) -> _Repetition:
        """`$( inner ) separator *`"""
        children = node.children
        start, end = children[1].end_byte, children[-2].start_byte
        separator = source[end + 1 : node.end_byte - 1].strip()
        return _Repetition([c for c in children[2:-2] if not c.is_extra], (start, end), separator)


def _inside(tree: Node) -> list[Node]:
    return [child for child in tree.children[1:-1] if not child.is_extra]


def _match_tree(pattern: Node, tree: Node, source: bytes, captures: Captures) -> bool:
    tokens = _inside(tree)
    return _match(_inside(pattern), tokens, 0, source, captures) == len(tokens)


def _match(
    pattern: Sequence[Node], tokens: Sequence[Node], at: int, source: bytes, captures: Captures
) -> int:
    """How far the pattern reaches from a token; -1 if it does not fit. It never backtracks."""
    for part in pattern:
        if part.type == "token_repetition_pattern":
            at = _match_rounds(part, tokens, at, source, captures)
        elif part.type == "token_binding_pattern":
            name, kind = (source[slice(*part.children[i].byte_range)] for i in (0, -1))
            end = _fragment_end(kind, tokens, at, source)
            if end == at and kind != b"vis":
                return -1
            captures[name] = (
                (tokens[at].start_byte, tokens[end - 1].end_byte) if end > at else (0, 0)
            )
            at = end
        elif at == len(tokens):
            return -1
        elif part.type == "token_tree_pattern":
            is_alike = source[part.start_byte] == source[tokens[at].start_byte]
            if not is_alike or not _match_tree(part, tokens[at], source, captures):
                return -1
            at += 1
        elif source[slice(*part.byte_range)] == source[slice(*tokens[at].byte_range)]:
            at += 1
        else:
            return -1
    return at


def _match_rounds(
    part: Node, tokens: Sequence[Node], at: int, source: bytes, captures: Captures
) -> int:
    repetition, rounds = _Repetition.of(part, source), list[Captures]()
    while at < len(tokens):
        start = at
        found: Captures = {}
        if rounds and repetition.separator:
            if source[slice(*tokens[at].byte_range)] != repetition.separator:
                break
            start += 1
        if (end := _match(repetition.inner, tokens, start, source, found)) <= start:
            break
        rounds.append(found)
        at = end
    captures.update(dict.fromkeys(_metavariables(part, source), rounds))
    return at


def _fragment_end(kind: bytes, tokens: Sequence[Node], at: int, source: bytes) -> int:
    if at == len(tokens):
        return at
    first = tokens[at]
    if kind == b"vis":
        is_restricted = source.startswith(b"pub(", first.start_byte)
        return at + (first.type == "pub") + is_restricted
    if kind in _SINGLE:
        return at + (kind != b"ident" or first.type in ("identifier", "primitive_type", "self"))
    if kind in (b"literal", b"lifetime"):
        is_marked = first.type == ("-" if kind == b"literal" else "'")
        is_plain = kind == b"literal" and first.type.endswith("literal")
        return min(at + 2 if is_marked else at + is_plain, len(tokens))
    is_type, depth = kind in (b"ty", b"path"), 0
    ends = _ENDS_OF_TYPE if is_type else _ENDS
    for end in range(at, len(tokens)):
        mark, is_braced = tokens[end].type, source.startswith(b"{", tokens[end].start_byte)
        if kind == b"item":
            if mark == ";" or is_braced:
                return end + 1
        elif not depth and (mark in ends or (is_type and is_braced)):
            return end
        elif mark in ("<", ">", ">>") and (is_type or depth or tokens[end - 1].type == "::"):
            depth = max(0, depth + mark.count("<") - mark.count(">"))
    return len(tokens)


def _metavariables(tree: Node, source: bytes) -> Iterator[bytes]:
    for child in tree.named_children:
        if child.type == "metavariable":
            yield source[slice(*child.byte_range)]
        else:
            yield from _metavariables(child, source)


def _write(tree: Node, span: Span, captures: Captures, source: bytes) -> Iterator[Piece]:
    at, end = span
    for child in tree.named_children:
        captured = captures.get(source[slice(*child.byte_range)]) if not child.child_count else None
        if child.type == "token_tree":
            yield Piece(at, child.start_byte, False)
            yield from _write(child, child.byte_range, captures, source)
        elif child.type == "token_repetition":
            yield Piece(at, child.start_byte, False)
            yield from _write_rounds(child, captures, source)
        elif isinstance(captured, tuple):
            yield from (Piece(at, child.start_byte, False), Piece(*captured, True))
        else:
            continue
        at = child.end_byte
    yield Piece(at, end, False)


def _write_rounds(node: Node, captures: Captures, source: bytes) -> Iterator[Piece]:
    repetition = _Repetition.of(node, source)
    named = {name: captures.get(name) for name in _metavariables(node, source)}
    repeated = {name: rounds for name, rounds in named.items() if isinstance(rounds, list)}
    for turn in range(min(map(len, repeated.values()), default=0)):
        if turn:
            yield Piece(repetition.span[1] + 1, node.end_byte - 1, False)
        current = {name: rounds[turn][name] for name, rounds in repeated.items()}
        yield from _write(node, repetition.span, captures | current, source)
