"""Describes parts of any text file as the interface's items."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json
from cqs_lsp.facts.records import FUNCTION_KINDS
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.search.outline import VALUE_KINDS, outline
from cqs_lsp.text.lines import LineMap, Range
from cqs_lsp.text.paths import basename
from cqs_lsp.workspace.workspace import Workspace


class Page:
    """One file's text, read once for an answer."""

    def __init__(self, analysis: Analysis, path: str, workspace: Workspace | None = None) -> None:
        self._workspace = workspace or analysis.workspace
        self._encoding = analysis.encoding
        self.file = self._workspace.files[path]
        self.source = self._workspace.source(self.file)
        self.path = analysis.workspace.relative(path)

    @cached_property
    def lines(self) -> LineMap:
        return LineMap.of(self.source)

    @cached_property
    def outline(self) -> list[Outlined]:
        return self.entries(bool)

    def entries(self, named: Callable[[str], bool]) -> list[Outlined]:
        return outline(
            self.file, self._workspace.index.passing_facts(self.file), self.source, named
        )

    @property
    def uri(self) -> str:
        return self._workspace.uri(self.file.path)

    def range(self, start: int, end: int) -> Range:
        return self.lines.range(start, end, self._encoding)

    def whole(self) -> Outlined:
        return Outlined("", "module" if self.file.language else "text", 0, 0, 0, len(self.source))

    def item(self, entry: Outlined) -> Json:
        """What has no name of its own bears the file's."""
        return {
            "name": entry.name or basename(self.path),
            "kind": entry.kind,
            "container": entry.container,
            "uri": self.uri,
            "path": self.path,
            "range": self.range(entry.start, entry.end),
            "selectionRange": self.range(entry.at, entry.name_end),
        }

    def code(self, start: int, end: int) -> str:
        """With the indentation of its first line."""
        line_start = self.source.rfind(b"\n", 0, start) + 1
        start = start if self.source[line_start:start].strip() else line_start
        return self.source[start:end].decode(errors="replace")

    @cached_property
    def _nesting(self) -> tuple[list[int], list[list[Outlined]]]:
        """Where each entry starts; and the entries that are open before the first and from each."""
        entries = sorted(self.outline, key=lambda entry: entry.start)
        chains: list[list[Outlined]] = [[]]
        for entry in entries:
            chains.append([*(outer for outer in chains[-1] if entry.start < outer.end), entry])
        return [entry.start for entry in entries], chains

    def enclosing(self, offset: int) -> Outlined | None:
        """The innermost definition or section. A value inside a function stands for nothing."""
        starts, chains = self._nesting
        chain = chains[bisect_right(starts, offset)]
        around = [entry for entry in chain if offset < entry.end]
        while len(around) > 1 and around[-1].kind in VALUE_KINDS and _has_function(around):
            around.pop()
        return around[-1] if around else None


def _has_function(entries: list[Outlined]) -> bool:
    return any(entry.kind in FUNCTION_KINDS for entry in entries)
