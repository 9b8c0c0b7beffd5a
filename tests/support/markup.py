"""Source text with markers, such as `def ‹f›f(): ...`, that name positions."""

import re
from typing import NamedTuple

_MARKER = re.compile("‹([^›]*)›")


class Mark(NamedTuple):
    label: str
    path: str
    line: int
    character: int  # in UTF-16 units

    @property
    def place(self):
        return self.path, self.line, self.character


def strip_markers(path, marked):
    """The plain text, and its marks."""
    marks = []
    for match in _MARKER.finditer(marked):
        before = _MARKER.sub("", marked[: match.start()])
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        marks.append(Mark(match[1], path, before.count("\n"), column))
    return _MARKER.sub("", marked), marks
