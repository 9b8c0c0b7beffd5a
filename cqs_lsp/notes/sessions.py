"""What a person or an agent is working on, kept for each project under a session id."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from cqs_lsp.notes.durable import exclusive, name_for, state_folder, write_whole

FORMAT_VERSION = 1
MAX_RECENT = 50
MAX_METADATA_KEYS = 100


class SessionError(Exception):
    """What was asked cannot be done. The message says why."""


class Session(msgspec.Struct):
    version: int = FORMAT_VERSION
    task: str = ""
    files: list[str] = []  # each list is newest first
    queries: list[str] = []
    messages: list[str] = []
    metadata: dict[str, str] = {}


def newest_first(latest: Sequence[str], earlier: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*latest, *earlier]))[:MAX_RECENT]


class SessionFile:
    def __init__(self, root: str, session_id: str) -> None:
        self.path: Path = state_folder() / "sessions" / f"{name_for(root, session_id)}.json"

    def read(self) -> Session:
        try:
            session = msgspec.json.decode(self.path.read_bytes(), type=Session)
        except FileNotFoundError:
            return Session()
        except msgspec.DecodeError as error:
            raise SessionError(f"{self.path} is damaged and left as it is: {error}") from None
        if session.version > FORMAT_VERSION:
            raise SessionError(f"{self.path} needs a newer cqs-lsp")
        return session

    def change(self, edit: Callable[[Session], None]) -> Session:
        with exclusive(self.path.parent):
            session = self.read()
            edit(session)
            if len(session.metadata) > MAX_METADATA_KEYS:
                raise SessionError(f"metadata: a session holds at most {MAX_METADATA_KEYS} keys")
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
            write_whole(self.path, msgspec.json.encode(session), 0o600)
        return session
