"""Blanks the TypeScript that the grammar misreads. None of it names anything."""

import re

# Each needs its word to be present, which is far quicker to test than the pattern.
_GAPS = (
    (b"type *", re.compile(rb"export +(type) +\*")),
    (b"accessor ", re.compile(rb"(?:override|static|readonly) +(accessor) +[\w#$]")),
    (b"out ", re.compile(rb"[<,]\s*((?:in +)?out) +[A-Z]\w*(?=\s*(?:[,>=]|extends\b))")),
    (b"<in ", re.compile(rb"<(in) +[A-Z]")),
    (b", in ", re.compile(rb", (in) +[A-Z]\w*(?=\s*(?:[,>=]|extends\b))")),
)


def blank_unparsable(source: bytes) -> bytes:
    for word, pattern in _GAPS:
        if word in source:
            source = pattern.sub(_blanked, source)
    return source


def _blanked(match: re.Match[bytes]) -> bytes:
    start, end = match.start(1) - match.start(), match.end(1) - match.start()
    return match[0][:start] + b" " * (end - start) + match[0][end:]
