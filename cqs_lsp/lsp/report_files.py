"""Reports: results as text files of `path:line:column` entries, which any editor can open."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json, location
from cqs_lsp.api.rendering import render, without_controls
from cqs_lsp.api.targets import find_path
from cqs_lsp.text.paths import path_of_uri, spelled_path

SUFFIX = ".cqs-report"
KEPT_SECONDS = 24 * 60 * 60
_ENTRY = re.compile(r"(.+?):(\d{1,9}):(\d{1,9})  ")


def write(analysis: Analysis, title: str, command: str, result: Json) -> Path:
    """The file is named by its content, because an editor would not reload one that it has open."""
    lines = map(without_controls, (title, *_lines(command, result)))
    content = "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")
    folder = analysis.workspace.store.folder.absolute() / "reports"
    path = folder / f"{xxh3_64_hexdigest(content)}{SUFFIX}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UserError(f"the report could not be written: {error}") from None
    for earlier in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):  # another process may be tidying too
            if earlier.stat().st_mtime < time.time() - KEPT_SECONDS:
                earlier.unlink()
    return path


def follow(analysis: Analysis, uri: str, line: int) -> list[Json]:
    """The place that a line of an open report names."""
    buffer = analysis.workspace.buffers.get(path_of_uri(uri))
    lines = buffer.source.split(b"\n") if buffer else []
    entry = _ENTRY.match(lines[line].decode(errors="replace")) if line < len(lines) else None
    path = entry and find_path(analysis, entry[1])
    unit = analysis.resolver.unit(path) if path else None
    if not entry or not unit:
        return []
    row, column = (max(int(number) - 1, 0) for number in entry.group(2, 3))
    offset = unit.lines.offset(row, column, analysis.encoding)
    return [location(analysis, unit, offset, offset)]


def _lines(command: str, result: Json) -> Iterator[str]:
    """Paths are absolute, because an editor resolves the others against the report's folder."""
    sections, notices = render(command, result, lambda uri: spelled_path(uri) or uri)
    for section in sections:
        yield from ("", section.title) if section.title else ("",)
        for entry in section.entries:
            yield f"{entry.place}  {entry.text}" if entry.place else entry.text
        if not section.entries:
            yield "Nothing was found."
    if notices:
        yield from ("", *notices)
