"""Respells what the grammars misread. Names are read from the real source, so none is lost."""

import re

# Each needs its word to be present, which is far quicker to test than the pattern.
_BLANKED = (
    (b"type *", re.compile(rb"export +(type) +\*")),
    (b"accessor ", re.compile(rb"(?:override|static|readonly) +(accessor) +[\w#$]")),
    (b"out ", re.compile(rb"[<,\s]((?:in +)?out) +[A-Z]\w*(?=\s*(?:[,>=]|extends\b))")),
    (b"<in ", re.compile(rb"<(in) +[A-Z]")),
    (b", in ", re.compile(rb", (in) +[A-Z]\w*(?=\s*(?:[,>=]|extends\b))")),
)
_GENERIC_SIGNATURE = re.compile(
    rb"<(?<=[ \t]<)(?=\r?\n|(?:const )?[A-Z]\w*(?:,|>\(| extends | = ))"
)
_ENDS_A_TYPE = re.compile(rb"""(?:[\w\])}"']|(?<!=)>)[ \t]*(?://.*)?$""")
_RESERVED_EXPORT = re.compile(
    rb" as (?=(?:await|break|case|catch|class|const|continue|debugger|delete|do|else|export|false"
    rb"|for|function|if|import|in|let|new|null|return|switch|this|throw|true|try|typeof|var|void"
    rb"|while|with|yield)\s*[,}])\w"
)


def readable_typescript(source: bytes) -> bytes:
    for word, pattern in _BLANKED:
        if word in source:
            source = pattern.sub(_blanked, source)
    starts = [m.start() for m in _GENERIC_SIGNATURE.finditer(source)]
    if not (starts := [at for at in starts if _lacks_separator(source, at)]):
        return source
    separated = bytearray(source)
    for at in starts:
        separated[at - 1] = ord(";")
    return bytes(separated)


def readable_javascript(source: bytes) -> bytes:
    return _RESERVED_EXPORT.sub(b" as _", source)


def _blanked(match: re.Match[bytes]) -> bytes:
    start, end = match.start(1) - match.start(), match.end(1) - match.start()
    return match[0][:start] + b" " * (end - start) + match[0][end:]


def _lacks_separator(source: bytes, at: int) -> bool:
    """Without semicolons, a line such as `<T>(value: T): T` is read as part of the type above."""
    end = source.rfind(b"\n", 0, at)
    if source[end + 1 : at].strip():
        return False
    while end > 0:
        start = source.rfind(b"\n", 0, end)
        line = source[start + 1 : end].strip()
        if line and not line.startswith((b"//", b"/*", b"*")):
            return _ENDS_A_TYPE.search(line.partition(b" //")[0]) is not None
        end = start
    return False
