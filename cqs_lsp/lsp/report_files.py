"""Reports: results as text files of `path:line:column` entries, which any editor can open."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json, location
from cqs_lsp.api.targets import find_path, unit_at
from cqs_lsp.text.paths import path_of_uri, spelled_path

SUFFIX = ".cqs-report"
KEPT_SECONDS = 24 * 60 * 60
_ENTRY = re.compile(r"(.+?):(\d{1,9}):(\d{1,9})  ")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def write(analysis: Analysis, title: str, result: Json) -> Path:
    """The file is named by its content, because an editor would not reload one that it has open."""
    lines = (_CONTROLS.sub(" ", line) for line in (title, *_lines(analysis, result)))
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
    offset = unit.lines.offset(max(int(entry[2]) - 1, 0), max(int(entry[3]) - 1, 0), "utf-32")
    return [location(analysis, unit, offset, offset)]


def _lines(analysis: Analysis, result: Json) -> Iterator[str]:
    def section(heading: str, items: list[Json], describe: Callable[[Json], str]) -> Iterator[str]:
        yield from ("", f"{heading} ({len(items)})")
        for item in items:
            yield f"{_place(analysis, item)}  {describe(item)}"

    if "risk" in result:
        yield from ("", f"Risk: {result['risk']['level']}")
        yield from (f"- {reason}" for reason in result["risk"]["reasons"])
        yield from section("Callers", result["callers"], _chain)
        yield from section("Tests", result["tests"], _chain)
    else:
        yield from section("Results", result["results"], _summary)


def _place(analysis: Analysis, item: Json) -> str:
    start = item["selectionRange"]["start"]
    if found := unit_at(analysis, item["uri"], start["line"], start["character"]):
        start = found[0].lines.position(found[1], "utf-32")
    return (
        f"{spelled_path(item['uri']) or item['uri']}:{start['line'] + 1}:{start['character'] + 1}"
    )


def _name(item: Json) -> str:
    return ".".join(filter(None, (item["container"], item["name"])))


def _doubt(item: Json) -> str:
    certainty = item.get("certainty", "resolved")
    return "" if certainty == "resolved" else f" ({certainty})"


def _chain(item: Json) -> str:
    return " → ".join(map(_name, item["via"])) + _doubt(item)


def _summary(item: Json) -> str:
    why = f" ({item['confidence']} confidence): {item['reason']}" if "confidence" in item else ""
    return _name(item) + _doubt(item) + why
