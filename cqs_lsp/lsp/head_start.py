"""Walks the roots in another process while pygls loads.

It only fills the cache, so nothing depends on it.
"""

import gc
import json
import os
import subprocess
import sys
from contextlib import suppress
from time import monotonic, sleep

_WAIT_SECONDS = 0.25


def start(initialize: bytes) -> subprocess.Popen[bytes] | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError, OSError, RecursionError):
        params = json.loads(initialize)["params"]
        uris = [folder["uri"] for folder in params.get("workspaceFolders") or ()]
        given = json.dumps([uris or [params["rootUri"]], params.get("initializationOptions")])
        quiet = subprocess.DEVNULL
        # -P: the working directory is the user's repository, and no place to import from.
        command = [sys.executable, "-P", "-m", __name__, given]
        return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    return None


def await_briefly(surveyor: subprocess.Popen[bytes]) -> None:
    """If it is not done, it nearly is, and walking again would take longer."""
    deadline = monotonic() + _WAIT_SECONDS
    while surveyor.poll() is None and monotonic() < deadline:
        sleep(0.002)


def _survey(uris: list[str], options: object) -> None:
    from cqs_lsp.store.blobs import Store, cache_folder
    from cqs_lsp.text.paths import path_of_uri
    from cqs_lsp.workspace.configuration import Configuration, editor_settings
    from cqs_lsp.workspace.disk import Disk

    server = os.getppid()
    roots = list(map(path_of_uri, uris))
    settings = Configuration(roots[0], editor_settings(options))
    disk = Disk(roots, settings.include, settings.exclude, Store(cache_folder()))
    if not disk.is_remembered:
        disk.changes(lambda: None if os.getppid() == server else sys.exit())
        disk.save({})


if __name__ == "__main__":
    gc.disable()
    _survey(*json.loads(sys.argv[1]))
    os._exit(0)
