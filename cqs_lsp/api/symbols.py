"""`cqs.symbols`."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Filters, Kinds
from cqs_lsp.api.items import Json
from cqs_lsp.languages.outlines import Outlined, outline_language
from cqs_lsp.search.patterns import BadPattern, Case, Pattern
from cqs_lsp.search.zones import zone_of
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.index import FILES_WORTH_WORKERS


class SymbolsArguments(Filters, Kinds):
    query: str = Field(
        "", max_length=2000, description="Part of a name, or `Class.name`. Empty lists them all."
    )
    regex: bool = Field(False, description="The query is a regular expression for the name.")
    case: Case = Field("smart", description="`smart` ignores case unless there is a capital.")
    limit: int = Field(100, ge=1, le=100_000)


def symbols(analysis: Analysis, arguments: SymbolsArguments) -> Json:
    """Lists definitions by name: whole names first, then by start, then by any part."""
    query, kinds = arguments.query, arguments.checked_kinds()
    files = arguments.files(analysis.workspace)
    # Headings are many, and would bury the code's names.
    with_sections = "section" in kinds or bool(arguments.languages or arguments.paths)
    files = [file for file in files if has_outline(file, with_sections)]
    is_qualified = not arguments.regex and "." in query.strip(".")
    found: list[tuple[tuple[int, ...], Page, Outlined]] = []
    try:
        whole = Pattern(query, literal=not arguments.regex, case=arguments.case)
        last = Pattern(query.rpartition(".")[2], literal=True, case=arguments.case)
        closeness = cache(lambda name: _closeness(whole, name))
        for page, entry in definitions(analysis, files, last if is_qualified else whole):
            name = f"{entry.container}.{entry.name}" if is_qualified else entry.name
            is_named = not is_qualified or last.spans(entry.name, 1)
            if (not kinds or entry.kind in kinds) and is_named and (rank := closeness(name)):
                found.append(((-rank, _zone(page.path), len(name)) if query else (), page, entry))
            if not query and len(found) > arguments.limit:
                break
    except BadPattern as error:
        raise UserError(f"query: {error}") from None
    found.sort(key=lambda one: one[0])
    return {
        "results": [page.item(entry) for _, page, entry in found[: arguments.limit]],
        "truncated": len(found) > arguments.limit,
    }


def definitions(
    analysis: Analysis, files: list[File], name: Pattern
) -> Iterator[tuple[Page, Outlined]]:
    """The outlines of the files that may define a matching name."""
    if len(files) > FILES_WORTH_WORKERS:
        analysis.workspace.index.complete()
    for file in files:
        analysis.checkpoint()
        if file.summary is None or name.spans(file.summary.words, 1) or name.needs_whole_text:
            page = Page(analysis, file.path)
            yield from ((page, entry) for entry in page.outline)


def has_outline(file: File, with_sections: bool) -> bool:
    language = outline_language(file.path)
    return bool(file.language or (language and (with_sections or language.grammar)))


def _closeness(pattern: Pattern, name: str) -> int:
    """0 for no match."""
    for start, end in pattern.spans(name, 1):
        is_start = start == 0 or name[start - 1] == "."
        return 1 + is_start + (is_start and end == len(name))
    return 0


_zone: Callable[[str], int] = lru_cache(1)(zone_of)
