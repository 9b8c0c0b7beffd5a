"""Writes that survive a crash, and take turns between processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xxhash import xxh3_64_hexdigest

LOCK_WAIT_SECONDS = 30
_UNFINISHED = ".unfinished"


def state_folder() -> Path:
    """For what belongs neither in the repository nor in the disposable cache."""
    if chosen := os.environ.get("CQS_STATE_DIR"):
        return Path(chosen)
    from platformdirs import user_state_path

    return user_state_path("cqs-lsp", appauthor=False)


def name_for(*parts: str) -> str:
    """A file name that no text can steer."""
    return xxh3_64_hexdigest(os.fsencode(ascii(parts)))


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """One writer at a time in a folder. The lock ends with its process."""
    from filelock import FileLock

    state = state_folder()
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(state / "locks" / name_for(str(folder)), timeout=LOCK_WAIT_SECONDS):
        yield


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Readers see the old content or the new. Call it under `exclusive`."""
    unfinished = path.with_name(_UNFINISHED)
    unfinished.unlink(missing_ok=True)  # a killed writer's, or a link that someone planted
    with open(unfinished, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.replace(unfinished, path)
