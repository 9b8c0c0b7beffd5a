import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import EXECUTABLE, cqs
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


WHOLE_RUN = """
    "$0" index && "$0" search "read a file" --json && "$0" similar load && "$0" dead || exit
    "$0" impact load && "$0" mcp </dev/null && "$1" -c "$2" || exit
    grep ^Ip: /proc/net/snmp && grep ^Ip6Out /proc/net/snmp6
"""
EDITOR = """
from pathlib import Path
from tests.support.wire import Wire
with Wire() as wire:
    wire.initialize(Path.cwd())
    assert wire.command("cqs.status", wait=True)["result"]["search"]["vectors"]
"""
CONNECT = "import socket; socket.socket().connect_ex(('127.0.0.1', 9))"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a network namespace")
def test_with_the_model_cached_nothing_tries_the_network(project, monkeypatch):
    alone = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*alone, "true"]).returncode:
        pytest.skip("this user may not make a network namespace")
    monkeypatch.delenv("CQS_MODEL")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=":")
    cqs(project.write({"a.py": "def load(): ...\n"}).root, "index")

    def attempts(script, program):
        """With no interface up, the kernel counts each packet that had no route."""
        command = [*alone, "sh", "-c", script, EXECUTABLE, sys.executable, program]
        output = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stdout
        names, values = (line.split() for line in output.splitlines() if line.startswith("Ip:"))
        over_ipv6 = sum(map(int, re.findall(r"Ip6OutNoRoutes\s+(\d+)", output)))
        return int(values[names.index("OutNoRoutes")]) + over_ipv6, output

    count, output = attempts(WHOLE_RUN, EDITOR)
    assert count == 0 and '"mode": "hybrid"' in output
    assert attempts('"$1" -c "$2"; grep ^Ip: /proc/net/snmp', CONNECT)[0] > 0, "the count works"
