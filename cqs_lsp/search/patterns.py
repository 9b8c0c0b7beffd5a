"""Users' regular expressions, with limits on what compiling and running one may cost."""

import math
import re
from collections.abc import Iterator
from time import thread_time
from typing import Literal

import regex

Case = Literal["smart", "sensitive", "insensitive"]
MAX_REPEATS = 100_000  # the engine unrolls counted repeats, and nested ones multiply
SECONDS_PER_TEXT = 1.5
SECONDS_IN_ALL = 20
_ESCAPE = re.compile(r"\\[pPN]\{[^}]*\}|\\.|\(\?P")


class BadPattern(ValueError):
    pass


class Pattern:
    """`^` and `$` match at each line. Smart case ignores case unless the pattern has a capital."""

    def __init__(self, text: str, *, literal: bool, case: Case) -> None:
        letters = text if literal else _ESCAPE.sub("", text)
        ignores_case = case == "insensitive" or (case == "smart" and letters == letters.lower())
        if not literal and _unrolled(letters) > MAX_REPEATS:
            raise BadPattern(f"its counted repeats come to more than {MAX_REPEATS:,}")
        flags = regex.MULTILINE | (regex.IGNORECASE if ignores_case else 0)
        try:
            self._compiled = regex.compile(regex.escape(text) if literal else text, flags)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise BadPattern(f"not a regular expression: {error}") from None
        self._needle = text.encode(errors="replace") if literal and not ignores_case else b""
        self.is_literal = literal
        # Whether matching a line may differ from matching it among other lines.
        self._needs_lines = not literal and bool(re.search(r"\\[AZzsDWn]|\(\?|\[\^", text))
        self._spent = 0.0

    def may_match(self, source: bytes) -> bool:
        return self._needle in source

    def lines(self, text: str) -> list[str]:
        """Those that match, each taken alone."""
        if self._needs_lines:
            return [line for line in text.split("\n") if self.spans(line, 1)]
        starts = (text.rfind("\n", 0, start) + 1 for start, _ in self.spans(text, len(text)))
        ended = f"{text}\n"
        return [ended[start : ended.find("\n", start)] for start in starts]

    def spans(self, text: str, limit: int) -> list[tuple[int, int]]:
        """The first match of each line, as offsets in characters."""
        started = thread_time()
        try:
            found = list(self._spans(text, limit, started + SECONDS_PER_TEXT))
        except (TimeoutError, MemoryError):
            self._spent = math.inf
        self._spent += thread_time() - started
        if self._spent > SECONDS_IN_ALL:
            raise BadPattern("it was stopped for taking too long; simplify it or name fewer files")
        return found

    def _spans(self, text: str, limit: int, deadline: float) -> Iterator[tuple[int, int]]:
        at = 0
        for _ in range(limit):
            timeout = max(deadline - thread_time(), 1e-6)
            match = self._compiled.search(text, at, timeout=timeout) if at < len(text) else None
            if match is None or (match.start() == len(text) and text.endswith("\n")):
                return
            yield match.span()
            at = text.find("\n", max(match.start(), match.end() - 1)) + 1 or len(text)


def _unrolled(pattern: str) -> int:
    """An upper bound of how many copies of one piece the counted repeats ask for."""
    grouped = [int(n[:12]) for n in re.findall(r"[)}]\s*\{\s*(\d+)", pattern)]
    single = [int(n[:12]) for n in re.findall(r"(?<![)}])\{\s*(\d+)", pattern)]
    return math.prod(max(count, 1) for count in grouped) * max(sum(single), 1)
