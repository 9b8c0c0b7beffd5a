"""Reads a file and gets its facts from the cache, or into it. Workers and the server both do."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from xxhash import xxh3_128_hexdigest

from cqs_lsp.extract.version import extractor_version
from cqs_lsp.facts.keys import summarise
from cqs_lsp.facts.records import Facts, Summary
from cqs_lsp.store.blobs import Store
from cqs_lsp.text.source import is_binary, source_of_file

MAX_FILE_BYTES = 5_000_000
BINARY = "it is not text"
_FAILED = "extracting it failed"
_facts_decoder = msgpack.Decoder(Facts)
_summary_decoder = msgpack.Decoder(Summary)
log = logging.getLogger(__name__)


class Risky(Exception):
    """An earlier attempt to parse this content did not end."""


class Content(NamedTuple):
    source: bytes
    skipped: str = ""  # why the source is empty


class Indexed(NamedTuple):
    digest: str
    summary: Summary | None
    skipped: str = ""
    cached: bool = False


def read_source(path: str) -> Content:
    try:
        with open(path, "rb", buffering=0) as file:
            content = file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        return Content(b"", f"it cannot be read: {error.strerror}")
    if is_binary(content):
        return Content(b"", BINARY)
    if len(content) > MAX_FILE_BYTES:
        return Content(b"", f"it is larger than {MAX_FILE_BYTES:,} bytes")
    return Content(source_of_file(content))


def digest_of(source: bytes) -> str:
    return xxh3_128_hexdigest(source)


def guarded(extract: Callable[[], Facts], path: str) -> Facts | str:
    """The facts, or why there are none: one bad file must not fail a request."""
    from cqs_lsp.extract.extractor import Unindexable

    try:
        return extract()
    except Unindexable as error:
        return str(error)
    except Exception as error:
        log.exception("extracting %s failed", path)
        return f"{_FAILED}: {error!r}"


class FactsCache:
    def __init__(self, store: Store, is_wary: bool = False) -> None:
        """A wary one raises `Risky` rather than repeat what may have crashed another process."""
        self.store = store
        self._is_wary = is_wary
        self._attempted: set[str] = set()
        self._unwritten: list[tuple[str, str, bytes]] = []

    def summaries(self, files: Sequence[tuple[str, str]]) -> list[Summary | None]:
        """For each digest and language."""
        keys = [_key(digest, language) for digest, language in files]
        found = self.store.get_many("summary", keys)
        return [_summary_decoder.decode(found[key]) if key in found else None for key in keys]

    def facts(self, digest: str, language: str) -> Facts | None:
        blob = self.store.get("facts", _key(digest, language))
        return None if blob is None else _facts_decoder.decode(blob)

    def index(
        self, path: str, language: str, content: Content, refill: bool = False
    ) -> tuple[Indexed, Facts | None]:
        """The facts come back only if they had to be extracted; `refill` makes sure of that."""
        digest = digest_of(content.source)
        if content.skipped:
            return Indexed(digest, None, content.skipped), None
        if not refill and (summary := self.summaries([(digest, language)])[0]):
            return Indexed(digest, summary, summary.skipped, cached=True), None
        from cqs_lsp.extract.extractor import extract
        from cqs_lsp.languages.registry import load

        key = _key(digest, language)
        if self._is_wary and not refill and key not in self._attempted:
            if self.store.get("attempt", key) is not None:  # and it left no summary
                raise Risky
            self._attempted.add(key)
            self.mark_risky(digest, language)
        facts = guarded(lambda: extract(content.source, load(language)), path)
        if isinstance(facts, str):
            if not facts.startswith(_FAILED):  # that may pass, as a lack of memory does
                self._unwritten.append(
                    ("summary", key, msgpack.encode(Summary("", "", skipped=facts)))
                )
            return Indexed(digest, None, facts), None
        summary = summarise(facts)
        self._unwritten += [
            ("facts", key, msgpack.encode(facts)),
            ("summary", key, msgpack.encode(summary)),
        ]
        return Indexed(digest, summary), facts

    def mark_risky(self, digest: str, language: str) -> None:
        self.store.put("attempt", _key(digest, language), b"")

    def flush(self) -> None:
        unwritten, self._unwritten = self._unwritten, []
        self.store.put_all(unwritten)
        self._attempted.clear()


def index_batch(cache_folder: Path, files: Sequence[tuple[str, str]]) -> list[Indexed]:
    """A worker's job: each path and language."""
    facts_cache = worker_cache(cache_folder)
    results = [facts_cache.index(path, language, read_source(path))[0] for path, language in files]
    facts_cache.flush()
    return results


@cache
def worker_cache(folder: Path) -> FactsCache:
    return FactsCache(Store(folder))


def _key(digest: str, language: str) -> str:
    return f"{extractor_version()}:{language}:{digest}"
