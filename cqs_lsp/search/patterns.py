"""Users' patterns, with limits on what compiling and running a regular expression may cost."""

import math
import re
from collections.abc import Iterator
from time import thread_time
from typing import Any, Literal

Case = Literal["smart", "sensitive", "insensitive"]
Span = tuple[int, int]
MAX_REPEATS = 100_000  # the engine unrolls counted repeats, and nested ones multiply
SECONDS_PER_TEXT = 1.5
SECONDS_IN_ALL = 20
_ESCAPE = re.compile(r"\\[pPN]\{[^}]*\}|\\.|\(\?P")
_SEES_OTHER_LINES = re.compile(r"\\[AZzsDWn]|\(\?|\[\^")


class BadPattern(ValueError):
    pass


def pattern_of(text: str, *, literal: bool, case: Case) -> Pattern:
    """Smart case ignores case unless the pattern has a capital."""
    letters = text if literal else _ESCAPE.sub("", text)
    ignores_case = case == "insensitive" or (case == "smart" and letters == letters.lower())
    return (Pattern if literal else _Regex)(text, ignores_case)


class Pattern:
    """Plain text."""

    def __init__(self, text: str, ignores_case: bool) -> None:
        self._compiled: Any = re.compile(re.escape(text), re.IGNORECASE if ignores_case else 0)
        self._needle = (text.lower() if ignores_case else text).encode(errors="replace")
        self._ignores_case = ignores_case

    def may_match(self, source: bytes) -> bool:
        """A quick test that is never wrongly false."""
        if self._ignores_case:
            return self._needle in source.lower() or not source.isascii()
        return self._needle in source

    def lines(self, text: str) -> list[str]:
        """Those that match, each taken alone."""
        spans = self.spans(text, len(text)) if self.may_match(text.encode()) else []
        starts, ended = (text.rfind("\n", 0, start) + 1 for start, _ in spans), f"{text}\n"
        return [ended[start : ended.find("\n", start)] for start in starts]

    def spans(self, text: str, limit: int) -> list[Span]:
        """The first match of each line, as offsets in characters."""
        return list(self._spans(text, limit))

    def _spans(self, text: str, limit: int) -> Iterator[Span]:
        at = 0
        for _ in range(limit):
            match = self._search(text, at) if at < len(text) else None
            if match is None or (match.start() == len(text) and text.endswith("\n")):
                return
            yield match.span()
            at = text.find("\n", max(match.start(), match.end() - 1)) + 1 or len(text)

    def _search(self, text: str, at: int) -> Any:
        return self._compiled.search(text, at)


class _Regex(Pattern):
    """`^` and `$` match at each line."""

    def __init__(self, text: str, ignores_case: bool) -> None:
        import regex  # unlike `re`, it can be stopped

        if _unrolled(_ESCAPE.sub("", text)) > MAX_REPEATS:
            raise BadPattern(f"its counted repeats come to more than {MAX_REPEATS:,}")
        try:
            self._compiled = regex.compile(text, regex.M | (regex.I if ignores_case else 0))
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise BadPattern(f"not a regular expression: {error}") from None
        self._sees_other_lines = bool(_SEES_OTHER_LINES.search(text))
        self._spent = self._deadline = 0.0

    def may_match(self, source: bytes) -> bool:
        return True

    def lines(self, text: str) -> list[str]:
        if self._sees_other_lines:
            return [line for line in text.split("\n") if self.spans(line, 1)]
        return super().lines(text)

    def spans(self, text: str, limit: int) -> list[Span]:
        started = thread_time()
        self._deadline = started + SECONDS_PER_TEXT
        try:
            found = super().spans(text, limit)
        except TimeoutError, MemoryError:
            self._spent = math.inf
        self._spent += thread_time() - started
        if self._spent > SECONDS_IN_ALL:
            raise BadPattern("it was stopped for taking too long; simplify it or name fewer files")
        return found

    def _search(self, text: str, at: int) -> Any:
        return self._compiled.search(text, at, timeout=max(self._deadline - thread_time(), 1e-6))


def _unrolled(pattern: str) -> int:
    """An upper bound of how many copies of one piece the counted repeats ask for."""
    grouped = [int(n[:12]) for n in re.findall(r"[)}]\s*\{\s*(\d+)", pattern)]
    single = [int(n[:12]) for n in re.findall(r"(?<![)}])\{\s*(\d+)", pattern)]
    return math.prod(max(count, 1) for count in grouped) * max(sum(single), 1)
