"""Guesses which branch of an `#if` a plain build takes: GCC on 64-bit Linux, with no `-D` flags."""

import operator
import re
from collections.abc import Callable

_TOKEN = re.compile(rb"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_INTEGER = re.compile(rb"(0[xX][0-9a-fA-F]+|\d+)[uUlL]*")
_PRESENT = re.compile(rb"(?:\w+_)?(?:HAVE|HAS)_\w+|__has_\w+|__cpp_\w+|_POSIX_\w+|\w+_MAX|STDC\w*")
_PREDEFINED = {
    **dict.fromkeys(b"__linux__ __linux __unix__ __unix __x86_64__ __LP64__ __ELF__".split(), 1),
    b"__STDC__": 1,
    b"__STDC_VERSION__": 201710,
    b"__GNUC__": 12,
    b"__GLIBC__": 2,
    b"true": 1,
    b"false": 0,
}
_OPERATORS: dict[bytes, Callable[[int, int], int]] = {
    b"==": operator.eq,
    b"!=": operator.ne,
    b"<": operator.lt,
    b">": operator.gt,
    b"<=": operator.le,
    b">=": operator.ge,
}
_MAX_TOKENS = 200


class Conditions:
    """A value is None where it cannot be told."""

    def __init__(self, is_cpp: bool) -> None:
        self._macros: dict[bytes, int | None] = dict(_PREDEFINED)
        if is_cpp:
            self._macros[b"__cplusplus"] = 201703
        self._tokens: list[bytes] = []

    def note(self, keyword: bytes, rest: bytes) -> None:
        """Takes in a `#define` or an `#undef`."""
        name, *body = _TOKEN.findall(rest, endpos=200)[:3] or [b""]
        if keyword == b"undef":
            self._macros.pop(name, None)
        else:
            self._macros[name] = _integer(body[0]) if len(body) == 1 else None

    def holds(self, keyword: bytes, rest: bytes) -> bool | None:
        tokens = _TOKEN.findall(rest)
        if keyword == b"else":
            return True
        if not tokens or len(tokens) > _MAX_TOKENS:
            return None
        if keyword.endswith(b"def"):
            return self._is_defined(tokens[0]) != keyword.endswith(b"ndef")
        self._tokens = tokens[::-1]
        value = self._joined(b"||")
        return None if value is None or self._tokens else bool(value)

    def _is_defined(self, name: bytes) -> bool:
        return name in self._macros or _PRESENT.fullmatch(name) is not None

    def _take(self, *wanted: bytes) -> bytes:
        is_next = self._tokens and (not wanted or self._tokens[-1] in wanted)
        return self._tokens.pop() if is_next else b""

    def _joined(self, joint: bytes) -> int | None:
        is_or = joint == b"||"
        values = [self._joined(b"&&") if is_or else self._comparison()]
        while self._take(joint):
            values.append(self._joined(b"&&") if is_or else self._comparison())
        if len(values) == 1:
            return values[0]
        if any(value is not None and bool(value) == is_or for value in values):
            return is_or
        return None if None in values else not is_or

    def _comparison(self) -> int | None:
        value = self._operand()
        while self._tokens and self._tokens[-1] not in (b"&&", b"||", b")"):
            compare, other = _OPERATORS.get(self._take()), self._operand()
            value = compare(value, other) if compare and None not in (value, other) else None  # type: ignore[arg-type]
        return value

    def _operand(self) -> int | None:
        token = self._take()
        if token == b"!":
            value = self._operand()
            return None if value is None else not value
        if token == b"defined":
            is_enclosed, name = self._take(b"("), self._take()
            if is_enclosed:
                self._take(b")")
            return self._is_defined(name)
        if token == b"(" or self._take(b"("):
            value = self._joined(b"||")
            self._take(b")")
            return value if token == b"(" else None
        if token in self._macros:
            return self._macros[token]
        if token.startswith(b"_") and not self._is_defined(token):
            return 0  # another compiler's or system's
        return _integer(token)


def _integer(token: bytes) -> int | None:
    digits = _INTEGER.fullmatch(token[:20])
    return digits and int(digits[1], 16 if b"x" in token.lower() else 10)
