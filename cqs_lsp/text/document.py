"""The text of an open editor buffer, kept in step with the editor's changes."""

from cqs_lsp.text.lines import Encoding, LineMap, Range
from cqs_lsp.text.source import source_of_text


def apply_change(source: bytes, changed: Range | None, text: str, encoding: Encoding) -> bytes:
    if changed is None:
        return source_of_text(text)
    lines = LineMap.of(source)
    start, end = sorted(
        lines.offset(place["line"], place["character"], encoding)
        for place in (changed["start"], changed["end"])
    )
    return source[:start] + source_of_text(text) + source[end:]
