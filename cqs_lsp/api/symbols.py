"""`cqs.symbols`."""

from bisect import insort
from collections.abc import Iterator
from functools import cache

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Filters, Kinds
from cqs_lsp.api.items import Json
from cqs_lsp.languages.outlines import Outlined, outline_language
from cqs_lsp.search.patterns import BadPattern, Case, pattern_of
from cqs_lsp.search.zones import Zone, zone_of
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.index import FILES_WORTH_WORKERS

Rank = tuple[int, int, int]  # distance from the query, zone, and length; the least is best
_NO_MATCH = 3


class SymbolsArguments(Filters, Kinds):
    query: str = Field(
        "", max_length=2000, description="Part of a name, or `Class.name`. Empty lists them all."
    )
    regex: bool = Field(False, description="The query is a regular expression for the name.")
    case: Case = Field("smart", description="`smart` ignores case unless there is a capital.")
    limit: int = Field(100, ge=1, le=100_000, description="The most results.")


def symbols(analysis: Analysis, arguments: SymbolsArguments) -> Json:
    """Lists definitions by name: whole names first, then by start, then by any part."""
    kinds, limit = arguments.checked_kinds(), arguments.limit
    # Headings are many, and would bury the code's names.
    with_sections = "section" in kinds or bool(arguments.languages or arguments.paths)
    files = [f for f in arguments.files(analysis.workspace) if has_outline(f, with_sections)]
    found: list[tuple[Rank, Page, Outlined]] = []
    try:
        query = NameQuery(arguments.query, regex=arguments.regex, case=arguments.case)
        for best_rank, page in query.pages(analysis, files):
            if len(found) > limit and found[limit][0] <= best_rank:
                break
            for rank, entry in query.matches(page):
                if not kinds or entry.kind in kinds:
                    insort(found, (rank, page, entry), key=lambda one: one[0])
    except BadPattern as error:
        raise UserError(f"query: {error}") from None
    return {
        "results": [page.item(entry) for _, page, entry in found[:limit]],
        "truncated": len(found) > limit,
    }


def has_outline(file: File, with_sections: bool) -> bool:
    language = outline_language(file.path)
    return bool(file.language or (language and (with_sections or language.grammar)))


class NameQuery:
    def __init__(self, text: str, *, regex: bool, case: Case) -> None:
        container, _, name = ("", "", text) if regex else text.replace("::", ".").rpartition(".")
        self._is_empty = not text
        self._name = pattern_of(name, literal=not regex, case=case)
        self._container = pattern_of(container, literal=True, case=case) if container else None
        self._distance = cache(self._distance_of)

    def pages(self, analysis: Analysis, files: list[File]) -> Iterator[tuple[Rank, Page]]:
        """The files that may hold a match, each with the best rank that it can offer, best first.
        Only summaries are read, so a caller that stops early loads few files."""
        workspace, offers = analysis.workspace, []
        if len(files) > FILES_WORTH_WORKERS:
            workspace.index.complete()
        for file in files:
            analysis.checkpoint()
            if self._is_empty or file.summary is None:
                if self._is_empty or self._name.may_match(workspace.source(file)):
                    offers.append(((0, 0, 0), file.path))
            elif names := self._name.lines(f"{file.summary.keys}\n{file.summary.inner_names}"):
                zone = zone_of(workspace.relative(file.path))
                offers.append((min(self._rank(name, zone) for name in names), file.path))
        for rank, path in sorted(offers):
            analysis.checkpoint()
            yield rank, Page(analysis, path)

    def matches(self, page: Page) -> Iterator[tuple[Rank, Outlined]]:
        zone, container = zone_of(page.path), self._container
        if self._is_empty:
            yield from (((0, 0, 0), entry) for entry in page.outline)
            return
        for entry in page.entries(lambda name: self._distance(name) < _NO_MATCH):
            if container is None or container.spans(entry.container or "", 1):
                yield self._rank(entry.name, zone), entry

    def _rank(self, name: str, zone: Zone) -> Rank:
        return self._distance(name), zone, len(name)

    def _distance_of(self, name: str) -> int:
        for start, end in self._name.spans(name, 1):
            return 2 if start else 1 if end < len(name) else 0
        return _NO_MATCH
