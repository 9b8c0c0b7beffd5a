"""Tells which files spell a word before they are indexed. That costs a tenth of parsing them."""

import re
from collections.abc import Callable

from cqs_lsp.languages.registry import load
from cqs_lsp.workspace.cached_facts import read_source
from cqs_lsp.workspace.files import File

WORD = re.compile(r"\w+")
_SEARCHES_BY_READING = 3
_NON_WORD_TO_SPACE = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)


class Scanner:
    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint
        self._searches = 0

    def spelling(self, word: str, files: list[File]) -> list[File]:
        """For the first few words, reading is cheapest; then it pays to keep each file's words."""
        self._searches += 1
        if self._searches > _SEARCHES_BY_READING:
            line = f"\n{word}\n"
            files = [file for file in files if line in (file.words or self._words(file))]
        # The word comes first in the pattern, which lets `re` skip to it.
        whole = re.compile(
            rb"%s\b(?<!\w%s)" % ((word.encode(),) * 2) if word.isascii() else word.encode()
        )
        return [file for file in files if self._has_in_code(file, whole)]

    def _has_in_code(self, file: File, word: re.Pattern[bytes]) -> bool:
        assert file.language is not None
        source = self._read(file)
        offsets = [found.start() for found in word.finditer(source)]
        return bool(offsets) and not load(file.language.name).is_prose(source, offsets)

    def _read(self, file: File) -> bytes:
        self._checkpoint()
        return read_source(file.path).source if file.buffer is None else file.buffer

    def _words(self, file: File) -> str:
        text = b"\n".join(set(self._read(file).translate(_NON_WORD_TO_SPACE).split())).decode()
        text = text if text.isascii() else "\n".join(WORD.findall(text))
        file.words = f"\n{text}\n"
        return file.words
