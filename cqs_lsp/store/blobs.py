"""Checksummed blobs by kind and key, in SQLite. A failing cache behaves as an empty one."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from xxhash import xxh3_64_digest

SIZE_BUDGET_BYTES = 2 << 30
_CHECKSUM_BYTES = 8
_KEYS_PER_QUERY = 500
_SCHEMA = """
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS blobs (key TEXT PRIMARY KEY, written INTEGER, value BLOB);
"""
log = logging.getLogger(__name__)


def cache_folder() -> Path:
    if chosen := os.environ.get("CQS_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("cqs-lsp", appauthor=False)


class Store:
    """For one thread at a time. Any number of processes may each have their own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "blobs-1.sqlite"
        self._connection: sqlite3.Connection | None = None

    def get(self, kind: str, key: str) -> bytes | None:
        return self.get_many(kind, [key]).get(key)

    def has(self, kind: str, key: str) -> bool:
        """Without reading the blob, which may yet fail its checksum."""
        with self._tolerating_faults():
            query = "SELECT 1 FROM blobs WHERE key = ?"
            return bool(self._connect().execute(query, [f"{kind}:{key}"]).fetchall())
        return False

    def get_many(self, kind: str, keys: Sequence[str]) -> dict[str, bytes]:
        found = {}
        with self._tolerating_faults():
            for first in range(0, len(keys), _KEYS_PER_QUERY):
                batch = [f"{kind}:{key}" for key in keys[first : first + _KEYS_PER_QUERY]]
                query = f"SELECT key, value FROM blobs WHERE key IN ({','.join('?' * len(batch))})"
                for key, stored in self._connect().execute(query, batch):
                    if isinstance(stored, bytes) and isinstance(key, str):
                        value = stored[_CHECKSUM_BYTES:]
                        if stored[:_CHECKSUM_BYTES] == _checksum(key, value):
                            found[key[len(kind) + 1 :]] = value
        return found

    def put(self, kind: str, key: str, value: bytes) -> None:
        self.put_all([(kind, key, value)])

    def put_many(self, kind: str, values: Mapping[str, bytes]) -> None:
        self.put_all((kind, key, value) for key, value in values.items())

    def put_all(self, blobs: Iterable[tuple[str, str, bytes]]) -> None:
        now = int(time.time())
        keyed = ((f"{kind}:{key}", value) for kind, key, value in blobs)
        rows = [(key, now, _checksum(key, value) + value) for key, value in keyed]
        if rows:
            with self._tolerating_faults(), self._connect() as connection:
                connection.executemany("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", rows)

    def size(self) -> int:
        total = 0
        for path in self._files():
            with suppress(OSError):
                total += path.stat().st_size
        return total

    def trim(self, budget: int = SIZE_BUDGET_BYTES) -> None:
        """Once over the budget, drops the oldest blobs until a quarter of it is free."""
        if self.size() <= budget:
            return
        with self._tolerating_faults():
            connection = self._connect()
            with connection:
                connection.execute(
                    """DELETE FROM blobs WHERE rowid IN (SELECT rowid FROM (
                        SELECT rowid, SUM(LENGTH(value)) OVER (ORDER BY written DESC, rowid DESC)
                        AS newer FROM blobs) WHERE newer > ?)""",
                    (budget * 3 // 4,),
                )
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE);")

    def clear(self) -> None:
        self.trim(0)

    def close(self) -> None:
        if self._connection is not None:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Not `touch`: closing any descriptor of an open database would drop our locks on it.
            with suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, 0o600))
            self._connection = sqlite3.connect(self._path, timeout=5, check_same_thread=False)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _files(self) -> list[Path]:
        return [Path(f"{self._path}{suffix}") for suffix in ("", "-wal", "-shm")]

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            log.info("the cache at %s failed: %s", self.folder, error)
            self.close()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                for path in self._files():
                    with suppress(OSError):
                        path.unlink()


def _checksum(key: str, value: bytes) -> bytes:
    """Covers the key too, so that a damaged index cannot pair a key with another's value."""
    return xxh3_64_digest(value, int.from_bytes(xxh3_64_digest(key.encode())))
