"""Turns a file's bytes, or an editor's text, into source."""

import codecs
from contextlib import suppress

BINARY_PROBE_BYTES = 8192
_WIDE_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:BINARY_PROBE_BYTES] and not content.startswith(_WIDE_BOMS)


def source_of_file(content: bytes) -> bytes:
    if content.isascii():  # already source, and most files are
        return _with_plain_line_ends(content)
    with suppress(UnicodeDecodeError):  # spares the CLI a slow import
        return source_of_text(content.decode("utf-8-sig"))
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["windows-1252", "latin-1"])
    return source_of_text(text.unicode_markup or "")


def source_of_text(text: str) -> bytes:
    # A lone surrogate becomes "?", which is as wide in UTF-16 and UTF-32.
    return _with_plain_line_ends(text.encode("utf-8", "replace"))


def _with_plain_line_ends(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in content else content
