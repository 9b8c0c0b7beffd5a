"""One version of one file. A change makes a new `File`, so what is derived from it stays true."""

from typing import TYPE_CHECKING

from cqs_lsp.facts.records import Facts, Summary
from cqs_lsp.languages.registry import Entry

if TYPE_CHECKING:
    from cqs_lsp.extract.incremental import IncrementalExtractor


class File:
    __slots__ = ("buffer", "digest", "facts", "language", "path", "skipped", "summary", "words")

    def __init__(self, path: str, language: Entry | None, digest: str = "") -> None:
        self.path = path
        self.language = language  # None where we only search the text
        self.digest = digest  # of the source; empty until it has been read
        self.buffer: bytes | None = None  # the editor's source, where it has the file open
        self.summary: Summary | None = None  # once indexed
        self.facts: Facts | None = None  # while they are in memory
        self.words: str | None = None  # as in a summary, but from a scan of the text
        self.skipped = ""  # why it has no facts


class Buffer:
    """A document that the editor has open."""

    def __init__(self, uri: str, language: Entry | None, source: bytes) -> None:
        self.uri = uri
        self.language = language
        self.source = source
        self.extractor: IncrementalExtractor | None = None
