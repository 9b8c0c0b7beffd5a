"""`#if`: which branches the default configuration compiles, and which can be read beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif|define|undef)\b(.*)", re.MULTILINE)
_TOKEN = re.compile(rb"\w+|\|\||&&|[=!]=|[!()]")
_NOT_CODE = re.compile(
    rb"""//.*|/\*(?s:.*?)\*/|^[ \t]*#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""", re.MULTILINE
)
# What the SDK defines for a debug build on a current .NET.
_PREDEFINED = re.compile(rb"true|DEBUG|TRACE|NET|NETCOREAPP|NET(?:COREAPP)?\d+_\d+_OR_GREATER")
_OPERATORS = ((b"||",), (b"&&",), (b"==", b"!="))
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Branch(NamedTuple):
    start: int
    end: int
    is_active: bool


def inactive_spans(source: bytes) -> list[tuple[int, int]]:
    return [(b.start, b.end) for group in _groups(source) for b in group if not b.is_active]


def flattened(source: bytes) -> bytes:
    """Blanks the directives, and those branches that would not parse next to the others."""
    if b"#" not in source:
        return source
    text = bytearray(_DIRECTIVE.sub(lambda directive: b" " * len(directive[0]), source))
    for group in _groups(source):  # inner ones first
        code = {b: _NOT_CODE.sub(b"", text[b.start : b.end]).strip() for b in group}
        written = [branch for branch in group if code[branch]]
        stands_alone = len(written) == 1
        if all(_is_balanced(code[b]) and (stands_alone or code[b][-1] in b";}]") for b in written):
            continue
        kept = next((b for b in group if b.is_active), None if stands_alone else written[0])
        for start, end, _ in set(written) - {kept}:
            text[start:end] = text[start:end].translate(_BLANKS)
    return bytes(text)


def _is_balanced(code: bytes) -> bool:
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _groups(source: bytes) -> Iterator[list[Branch]]:
    """The branches of each `#if`, as it closes."""
    symbols: dict[bytes, bool] = {}
    stack: list[list[Branch]] = []
    for directive in _DIRECTIVE.finditer(source) if b"#" in source else ():
        word, tokens = directive[1], _TOKEN.findall(directive[2].partition(b"//")[0])
        if word in (b"define", b"undef"):
            if all(group[-1].is_active for group in stack):
                symbols.update(dict.fromkeys(tokens, word == b"define"))
        elif word == b"if":
            stack.append([Branch(directive.end(), 0, _holds(tokens[::-1], symbols))])
        elif stack:
            group = stack[-1]
            group[-1] = group[-1]._replace(end=directive.start())
            if word == b"endif":
                yield stack.pop()
            else:
                holds = word == b"else" or _holds(tokens[::-1], symbols)
                is_first = not any(branch.is_active for branch in group)
                group.append(Branch(directive.end(), 0, holds and is_first))


def _holds(tokens: list[bytes], symbols: dict[bytes, bool], level: int = 0) -> bool:
    """Evaluates a condition, taking its tokens from the end of the list."""
    if level < len(_OPERATORS):
        value = _holds(tokens, symbols, level + 1)
        while tokens and tokens[-1] in _OPERATORS[level]:
            operator, other = tokens.pop(), _holds(tokens, symbols, level + 1)
            results = {b"||": value or other, b"&&": value and other, b"==": value == other}
            value = results.get(operator, value != other)
        return value
    token = tokens.pop() if tokens else b""
    if token == b"!":
        return not _holds(tokens, symbols, level)
    if token == b"(":
        value = _holds(tokens, symbols)
        del tokens[-1:]
        return value
    return symbols.get(token, _PREDEFINED.fullmatch(token) is not None)
