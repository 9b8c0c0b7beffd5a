import stat
import sys

import pytest

from tests.support.cli import cqs
from tests.support.wire import Wire

SECRET = "swordfish"


@pytest.mark.skipif(sys.platform == "win32", reason="reads permission bits")
def test_ignored_files_and_secrets_reach_neither_results_nor_the_cache(project, own_cache):
    hidden = [".env", "deploy/.env.local", "key.pem", "local.py", "node_modules/p/index.js"]
    project.write({"a.py": "def load(): ...\n", ".gitignore": "local.py\n"})
    project.write({"cqs.toml": 'include = ["deploy/**"]\n'})
    project.write(dict.fromkeys(hidden, f"{SECRET} = 1\n"))
    with Wire() as wire:
        wire.initialize(project.root)
        for path in hidden:
            wire.open(project.uri(path), f"{SECRET} = 2\n")
        assert wire.definition(project.uri("local.py"), 0, 0), "an open file still navigates"
        wire.command("cqs.status", wait=True)
        for command, key in ("search", "query"), ("symbols", "query"), ("grep", "pattern"):
            assert wire.command(f"cqs.{command}", **{key: SECRET})["result"]["results"] == []
        wire.ask("shutdown")
        wire.notify("exit")
        wire.process.wait(60)
    for path in hidden:
        cqs(project.root, "read", "--path", path, status=2)
    for path in own_cache, *own_cache.rglob("*"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path
        assert path.is_dir() or SECRET.encode() not in path.read_bytes()
