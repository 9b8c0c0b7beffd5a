"""Converts between byte offsets and the line and column positions of each LSP encoding."""

from array import array
from bisect import bisect_right
from io import BytesIO
from itertools import accumulate
from typing import Literal, TypedDict

Encoding = Literal["utf-8", "utf-16", "utf-32"]


class Position(TypedDict):
    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class LineMap:
    """Keeps the text of non-ASCII lines only, so that conversions need not read the file."""

    __slots__ = ("starts", "wide")

    def __init__(self, starts: bytes, wide: dict[int, bytes]) -> None:
        self.starts = memoryview(starts).cast("i")  # each line's start, then the length plus one
        self.wide = wide

    @classmethod
    def of(cls, source: bytes) -> LineMap:
        lines = BytesIO(source + b"\n").readlines()
        starts = array("i", list(accumulate(map(len, lines), initial=0)))
        numbered = () if source.isascii() else enumerate(lines)
        wide = {number: line[:-1] for number, line in numbered if not line.isascii()}
        return cls(starts.tobytes(), wide)

    @property
    def line_count(self) -> int:
        return len(self.starts) - 1

    def line(self, offset: int) -> int:
        return bisect_right(self.starts, offset, 0, len(self.starts) - 1) - 1

    def position(self, offset: int, encoding: Encoding) -> Position:
        starts = self.starts
        line = bisect_right(starts, offset, 0, len(starts) - 1) - 1
        column = offset - starts[line]
        if line in self.wide and encoding != "utf-8":
            before = self.wide[line][:column].decode(errors="ignore")
            column = len(before) if encoding == "utf-32" else len(before.encode("utf-16-le")) // 2
        return {"line": line, "character": column}

    def range(self, start: int, end: int, encoding: Encoding) -> Range:
        return {"start": self.position(start, encoding), "end": self.position(end, encoding)}

    def offset(self, line: int, column: int, encoding: Encoding) -> int:
        """Positions past the end of a line or of the file mean that end, as LSP prescribes."""
        if line >= self.line_count:
            return self.starts[-1] - 1
        if line in self.wide:
            codec, unit = _CODECS[encoding]
            before = self.wide[line].decode().encode(codec)[: column * unit]
            column = len(before.decode(codec, "ignore").encode())
        return min(self.starts[line] + column, self.starts[line + 1] - 1)


_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
