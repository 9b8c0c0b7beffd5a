"""Rewrites valid Kotlin that the grammar misreads into forms that it knows, at the same offsets."""

import re
from collections.abc import Callable
from itertools import islice

# Repeats are bounded, or text that never closes would take quadratic time.
_COMMENT = rb"//.{0,400}+|/\*\*?(?:[^*]|(?<!/)\*(?!/)){0,2000}+\*/"
_PARENTHESES = rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_ANGLES = rb"<(?:[^<>{}]|<(?:[^<>{}]|<[^<>{}]*+>)*+>)*+>"
_MODIFIER = rb"@[\w.:]++(?:%s)?|public|private|protected|internal|actual" % _PARENTHESES
_SOFT_KEYWORDS = (
    rb"abstract|annotation|companion|const|enum|external|final|infix|init|inline|internal|open"
    rb"|operator|override|private|protected|public|sealed"
)
# A line that starts like this begins a statement or a branch, yet is read as going on.
_FRESH_START = re.compile(rb"\n[ \t]*([ \t])(?=\(|[+-][^\s+-]|!?i[ns] .*->|else ->)")
_ENDS_A_STATEMENT = re.compile(rb"""[\w)\]}"'!?]$|[^ -]>$""")
_AWAITS_MORE = re.compile(
    rb"(?:\b(?:if|for|while) ?%s|\b(?:else|to|and|or|in|constructor|class \w+|fun \w+))$|^@"
    % _PARENTHESES
)
_TRAILING_COMMENT = re.compile(rb"(?:^|\s)//.*|^/?\*.*")
_MAX_LINES_BACK = 20
# The grammar aborts the process at 1,024 open strings, and a broken template leaves one open.
_MAX_TEMPLATES = 900
_INTRICATE_TEMPLATE = re.compile(rb"\$\{(?!\w+(?:\.\w+)+(?:\(\))?\})")


def _blank(text: bytes) -> bytes:
    return b" " * len(text)


def _on_one_line(text: bytes) -> bytes:
    string_or_gap = rb"""("(?:\\.|[^"\\\n])*")|\n|%s""" % _COMMENT
    return re.sub(string_or_gap, lambda match: match[1] or _blank(match[0]), text)


def _with_last_comma(arguments: bytes) -> bytes:
    is_needless = arguments[:-2].rstrip().endswith((b"(", b",")) or b"//" in arguments
    return arguments if is_needless else arguments[:-2] + b",)"


def _with_semicolons(body: bytes) -> bytes:
    return body if b"${" in body else re.sub(rb"""(?<=[\w)\]}"'?]) }""", b";}", body)


def _as_annotation(text: bytes) -> bytes:
    """`context(log: Log<T>)` becomes `@ontext(log= Log   )`."""
    plain = re.sub(_ANGLES + rb"|\?", lambda match: _blank(match[0]), text)
    return b"@" + plain[1:].replace(b":", b"=")


# What the source must hold, a pattern, and what becomes of the pattern's group.
_REWRITES: tuple[tuple[bytes, bytes, Callable[[bytes], bytes]], ...] = (
    (b"..<", rb"\.\.(<)", _blank),
    (b'$$"', rb'(?<!\$)(\$\$++)"', _blank),
    (
        b"constructor",
        rb"class \w++(?:%s)?((?:\s|%s|%s)++)constructor\b" % (_ANGLES, _COMMENT, _MODIFIER),
        _on_one_line,
    ),
    (b" where", rb"(\n)[ \t]*+where\s++\w+ ?:", _blank),
    (b"  as", rb"(\n[ \t]*+as\??\s)", _on_one_line),
    (b"  by ", rb"(\n)[ \t]*+by \w", _blank),
    (b"for", rb"\bfor ?%s( *+(?://.*)?\n)" % _PARENTHESES, _blank),
    # The last member of a type needs a semicolon, if it ends on the line that the type ends on.
    (b" }", rb"\b(?:class|object|interface) [^{\n]{0,200}+(\{.{0,400} \})", _with_semicolons),
    (b">", rb"(,)\n[ \t]*+>", _blank),
    # With a last comma, an annotation's argument cannot be taken for an expression of its own.
    (b"@", rb"(?m)^[ \t]*+@[\w.]++(%s\n)" % _PARENTHESES, _with_last_comma),
    # A delegate becomes one more base, or the class's body would be read as a lambda.
    (
        b" by ",
        rb"\bva[lr] [\w.<>]++ ?:"
        rb"|[:,]\s*+[\w.]++(?:%s)? (by) [\w.]++(?:%s)?(?:\s|%s)*+\{"
        % (_ANGLES, _PARENTHESES, _COMMENT),
        lambda _: b", ",
    ),
    # The guard of a `when` branch becomes one more condition.
    (b" if ", rb"\n[ \t]*+!?i[sn] [\w.<>*?]++ (if) .*->", lambda _: b", "),
    (b"  else if ", rb"\n[ \t]*+(else if) [^{\n]*-> ", _blank),
    (b"context(", rb"\n[ \t]*+(context%s)\s*+(?=[a-z@])" % _PARENTHESES, _as_annotation),
    (b"!i", rb"!(i)[sn]\w", lambda _: b"_"),  # `!isEmpty()` does not start with `!is`
    # A modifier's word as a name.
    (b"", rb"\b(%s)(?=[(.,?):]| ->| = )" % _SOFT_KEYWORDS, lambda word: b"_" * len(word)),
)


def simplified(source: bytes) -> bytes:
    text = bytearray(source)
    for word, pattern, rewrite in _REWRITES:
        for match in re.finditer(pattern, bytes(text)) if word in source else ():
            if match[1]:
                text[match.start(1) : match.end(1)] = rewrite(match[1])
    if source.count(b"${") > _MAX_TEMPLATES:
        for match in islice(_INTRICATE_TEMPLATE.finditer(source), _MAX_TEMPLATES, None):
            text[match.start()] = ord(" ")
    for match in _FRESH_START.finditer(source):
        above = _code_above(source, match.start())
        if _ENDS_A_STATEMENT.search(above) and not _AWAITS_MORE.search(above):
            text[match.start(1)] = ord(";")
    return bytes(text)


def _code_above(source: bytes, end: int) -> bytes:
    """The last line before an offset that holds code, less its comment."""
    for _ in range(_MAX_LINES_BACK):
        start = max(source.rfind(b"\n", 0, end), 0)
        if code := _TRAILING_COMMENT.sub(b"", source[start:end].strip()).rstrip():
            return code
        end = start
    return b""
