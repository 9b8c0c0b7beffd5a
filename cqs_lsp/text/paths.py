"""Path and URI identity.

A file's *path* is absolute, free of links and written with `/`. A buffer that has no file (such as
`untitled:1`) has its URI for a path.
"""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit


def canonical(path: str | os.PathLike[str]) -> str:
    return Path(os.path.realpath(path)).as_posix()


def spelled_path(uri: str) -> str | None:
    """The file that a URI names, with links left as they are; None if it names none."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    if parts.scheme != "file" or "\0" in unquote(uri):
        return None
    path = unquote(parts.path, errors="surrogateescape")
    if parts.netloc not in ("", "localhost"):
        return f"//{parts.netloc}{path}"
    return path[1:] if os.name == "nt" and path[2:3] == ":" else path


def path_of_uri(uri: str) -> str:
    spelled = spelled_path(uri)
    return uri if spelled is None else canonical(spelled)


def uri_of_path(path: str) -> str:
    """`Path.as_uri` would import an HTTP client, which takes as long as a first answer."""
    drive, rest = os.path.splitdrive(path)
    authority = drive if drive.startswith("//") else f"///{drive}" if drive else "//"
    return f"file:{authority}{quote(os.fsencode(rest))}"


def as_text(path: str) -> str:
    return path if path.isascii() else path.encode(errors="replace").decode()


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
