"""`cqs.grep`."""

from collections.abc import Iterator

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Filters
from cqs_lsp.api.items import Json
from cqs_lsp.search.patterns import BadPattern, Case, Pattern, pattern_of
from cqs_lsp.workspace.cached_facts import BINARY
from cqs_lsp.workspace.files import File

MAX_LINE_BYTES = 500


class GrepArguments(Filters):
    pattern: str = Field(min_length=1, max_length=2000, description="A regular expression.")
    literal: bool = Field(False, description="The pattern is plain text.")
    case: Case = Field("smart", description="`smart` ignores case unless there is a capital.")
    context_lines: int = Field(0, ge=0, le=100, description="Lines to show around each match.")
    limit: int = Field(200, ge=1, le=100_000, description="The most matching lines.")


def grep(analysis: Analysis, arguments: GrepArguments) -> Json:
    """Finds the lines that match a pattern in any text file, each with its enclosing symbol."""
    results: list[Json] = []
    files = arguments.files(analysis.workspace)
    try:
        pattern = pattern_of(arguments.pattern, literal=arguments.literal, case=arguments.case)
        for page, spans in matches(analysis, pattern, files, arguments.limit + 1):
            room = arguments.limit + 1 - len(results)
            results += (_describe(page, *span, arguments.context_lines) for span in spans[:room])
            if len(results) > arguments.limit:
                break
    except BadPattern as error:
        raise UserError(f"pattern: {error}") from None
    unread = [f for f in files if f.skipped and f.skipped != BINARY and not _was_read(analysis, f)]
    return {
        "results": results[: arguments.limit],
        "truncated": len(results) > arguments.limit,
        "notices": [
            f"{analysis.workspace.relative(file.path)} was not searched: {file.skipped}"
            for file in unread[:20]
        ],
    }


def matches(
    analysis: Analysis, pattern: Pattern, files: list[File], limit: int
) -> Iterator[tuple[Page, list[tuple[int, int]]]]:
    """Each file that matches, and the byte span of the first match in up to `limit` lines."""
    for file in files:
        analysis.checkpoint()
        page = Page(analysis, file.path)
        if pattern.may_match(page.source):
            text = page.source.decode()
            if spans := pattern.spans(text, limit):
                yield page, spans if text.isascii() else list(_in_bytes(text, spans))


def _in_bytes(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    seen = offset = 0
    for start, end in spans:
        offset, seen = offset + len(text[seen:start].encode()), start
        yield offset, offset + len(text[start:end].encode())


def _was_read(analysis: Analysis, file: File) -> bool:
    """A file may be too strange to parse and still be text."""
    return bool(analysis.workspace.source(file))


def _describe(page: Page, start: int, end: int, context: int) -> Json:
    lines = page.lines
    first = lines.line(start)
    count = lines.line_count - page.source.endswith(b"\n")

    def text_of(line: int, focus: int = 0) -> str:
        begin, stop = lines.starts[line], lines.starts[line + 1] - 1
        if stop - begin <= MAX_LINE_BYTES:
            return page.source[begin:stop].decode()
        cut = max(begin, focus - MAX_LINE_BYTES // 4)
        shown = page.source[cut : min(stop, cut + MAX_LINE_BYTES)].decode(errors="ignore")
        return f"{'…' * (cut > begin)}{shown}{'…' * (cut + MAX_LINE_BYTES < stop)}"

    enclosing = page.enclosing(start)
    return {
        "uri": page.uri,
        "path": page.path,
        "range": page.range(start, end),
        "text": text_of(first, start),
        "before": [text_of(line) for line in range(max(first - context, 0), first)],
        "after": [text_of(line) for line in range(first + 1, min(first + 1 + context, count))],
        "item": enclosing and page.item(enclosing),
    }
