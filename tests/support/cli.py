"""Runs the installed executable."""

import json
import subprocess
import sysconfig
from pathlib import Path

EXECUTABLE = str(Path(sysconfig.get_path("scripts"), "cqs-lsp"))


def cqs(folder, *arguments, status=0, prefix=(), **options):
    done = subprocess.run(
        [*prefix, EXECUTABLE, *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **({} if "input" in options else {"stdin": subprocess.DEVNULL}) | options,
    )
    assert done.returncode == status, done.stderr
    return done


def cqs_json(folder, *arguments, **options):
    return json.loads(cqs(folder, *arguments, "--json", **options).stdout)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit_all(folder):
    git(folder, "init", "-qb", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "state")
