"""Respells the syntax that is newer than the grammar. Every offset stays where it is."""

import re

# Apart, since a pattern that starts with a literal is found several times faster.
_NEWER = (
    *(re.compile(keyword + rb" +\w++\[") for keyword in (b"def", b"class", b"type")),
    re.compile(rb"lazy +(import|from)\b"),
)
_IN_BRACKETS = re.compile(rb"""[\[\]()]|= *\*?|#.*|"[^"\n]*"|'[^'\n]*'""")
_STARS = re.compile(rb"\*\*")
_UNPACKING_BRACE = re.compile(rb"\{\s*+\*\*\Z")
_IN_BRACES = re.compile(rb"""[\[\](){},]|\bfor\b|#.*|"[^"\n]*"|'[^'\n]*'""")
_MAX_INDENT_BYTES = 100
_MAX_LIST_BYTES = 2_000  # a bracket that is never closed must not reach the code below


def readable(source: bytes) -> bytes:
    """Drops `lazy` from imports, makes each type parameter's default an item of its list, and
    `{**a for ...}` a set comprehension."""
    edits: list[tuple[int, bytes]] = []
    for found in (found for pattern in _NEWER for found in pattern.finditer(source)):
        start = found.start()
        if source[source.rfind(b"\n", 0, start) + 1 : start].strip() not in (b"", b"async"):
            continue
        if found.lastindex:
            edits.append((start, found[1].ljust(len(found[0]))))
        else:
            edits += _defaults(source, found.end())
    for stars in _STARS.finditer(source):
        if _UNPACKING_BRACE.search(source, stars.start() - _MAX_INDENT_BYTES, stars.end()):
            edits += [(stars.start(), b"* ")] * _is_before_for(source, stars.end())
    if not edits:
        return source
    text = bytearray(source)
    for at, replacement in edits:
        text[at : at + len(replacement)] = replacement
    return bytes(text)


def _is_before_for(source: bytes, start: int) -> bool:
    depth = 0
    for token in _IN_BRACES.finditer(source, start, start + _MAX_LIST_BYTES):
        depth += (token[0] in b"[({") - (token[0] in b"])}")
        if depth < 0 or (depth == 0 and token[0] in (b",", b"for")):
            return token[0] == b"for"
    return False


def _defaults(source: bytes, start: int) -> list[tuple[int, bytes]]:
    depth = 1
    edits: list[tuple[int, bytes]] = []
    for token in _IN_BRACKETS.finditer(source, start, start + _MAX_LIST_BYTES):
        depth += (token[0] in b"[(") - (token[0] in b"])")
        if depth == 0:
            return edits
        if depth == 1 and token[0].startswith(b"="):
            edits.append((token.start(), b",".ljust(len(token[0]))))
    return []
