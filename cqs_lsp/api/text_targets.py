"""Targets in any text file, where `targets` knows only the languages that are resolved."""

import re

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Target
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.targets import MAX_LISTED, find_path, find_target
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.search.outline import outlined

_IN_FILE = re.compile(r"(.+?)(?::(\d{1,9})(?::\d{1,9})?|:(?!/|\\)(.+))?")


def page_at(analysis: Analysis, spelled: str, field: str) -> Page:
    path = find_path(analysis, spelled)
    if path is None:
        raise UserError(f"{field}: {spelled} is not a file of the workspace, or it is ignored")
    page = Page(analysis, path)
    if page.file.skipped and not page.source:
        raise UserError(f"{field}: {spelled} cannot be shown: {page.file.skipped}")
    return page


def find_block(analysis: Analysis, target: Target) -> tuple[Page, Outlined]:
    """Outside the resolved languages a symbol needs its path, as in `schema.sql:users`."""
    parts = _IN_FILE.fullmatch(target.symbol or "")
    spelled = parts[1] if parts else target.text_document and target.text_document.uri
    path = find_path(analysis, spelled) if spelled else None
    if path is None or analysis.workspace.files[path].language:
        symbol = find_target(analysis, target)
        page = Page(analysis, symbol.unit.path)
        return page, outlined(symbol, page.source) if symbol.index else page.whole()
    page = page_at(analysis, path, "symbol")
    if parts and parts[3]:
        return page, _named(page, parts[3])
    if parts and parts[2]:
        offset = page.lines.offset(max(int(parts[2]) - 1, 0), 1 << 30, "utf-8") - 1
    elif target.position and not parts:
        offset = page.lines.offset(
            target.position.line, target.position.character, analysis.encoding
        )
    else:
        return page, page.whole()
    return page, page.enclosing(offset) or page.whole()


def _named(page: Page, name: str) -> Outlined:
    found = [e for e in page.outline if f".{e.container}.{e.name}".endswith(f".{name}")]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(
        f"{entry.name} ({page.path}:{page.lines.line(entry.at) + 1})"
        for entry in (found or page.outline)[:MAX_LISTED]
    )
    if found:
        raise UserError(f"'{name}' is ambiguous; it may be {listed}")
    raise UserError(f"symbol: nothing is named '{name}'; {page.path} has {listed or 'no outline'}")
