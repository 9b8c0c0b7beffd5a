"""`cqs.read`."""

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Target
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Budgets
from cqs_lsp.api.items import Json
from cqs_lsp.api.text_targets import find_block, page_at
from cqs_lsp.search.budgets import Budget


class ReadArguments(Target, Budgets):
    path: str | None = Field(None, max_length=4096, description="A file, in place of a target.")
    start_line: int | None = Field(None, ge=1, description="The first line to read, from 1.")
    end_line: int | None = Field(None, ge=1, description="The last line to read.")


def read(analysis: Analysis, arguments: ReadArguments) -> Json:
    """Returns a definition with the doc above it, or some lines of a file."""
    if (arguments.path is not None) == arguments.has_target:
        raise UserError("give either 'path' or a target")
    if arguments.path is not None:
        page = page_at(analysis, arguments.path, "path")
        entry = page.whole()
    else:
        page, entry = find_block(analysis, arguments)
    lines = page.lines
    start = min(entry.start, entry.doc[0]) if entry.doc[1] else entry.start
    first, last = lines.line(start) + 1, lines.line(max(entry.end - 1, start)) + 1
    if (arguments.start_line or first) > last:
        raise UserError(f"startLine: {entry.name or page.path} ends at line {last}")
    first, last = arguments.start_line or first, min(arguments.end_line or last, last)
    if last < first:
        raise UserError(f"endLine: it is before line {first}")
    shown = _within(page, first, last, Budget(arguments.max_bytes, arguments.max_tokens))
    return page.item(entry) | {
        "code": "\n".join(shown),
        "startLine": first,
        "endLine": first + len(shown) - 1,
        "truncated": first + len(shown) <= last,
    }


def _within(page: Page, first: int, last: int, budget: Budget) -> list[str]:
    shown: list[str] = []
    for line in page.source.decode().split("\n")[first - 1 : last]:
        if not budget.take(f"\n{line}" if shown else line):
            break
        shown.append(line)
    return shown
