"""Reads a revision from git.

Only git's object store is asked. Commands that look at the working tree would run the filters
and monitors that a repository's own configuration names.
"""

import hashlib
import os
import subprocess
from collections.abc import Callable, Iterator

from cqs_lsp.api.errors import UserError
from cqs_lsp.text.paths import is_within
from cqs_lsp.text.source import is_binary, source_of_file
from cqs_lsp.workspace.workspace import Workspace

TIMEOUT_SECONDS = 120
_SUBMODULE, _LINK = b"160000", b"120000"
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}


def sources_at(
    workspace: Workspace, revision: str, checkpoint: Callable[[], None]
) -> dict[str, bytes | None]:
    """Each file that differs now, as it was where HEAD left the revision; None if it is new."""
    repositories, reasons = [], []
    for root in workspace.roots:
        found = _git(root, "rev-parse", "--git-dir")
        repositories += [root] * (found.returncode == 0)
        reasons += found.stderr.decode(errors="replace").splitlines()[:1]
    if not repositories:
        why = next((f" ({r})" for r in reasons if "not a git repository" not in r), "")
        raise UserError(f"the workspace is not in a git repository that can be read{why}")
    return {
        path: source
        for root in repositories
        for path, source in _differing(workspace, root, _commit(root, revision), checkpoint)
    }


def _commit(root: str, revision: str) -> str:
    if revision.startswith("-") or not revision.isprintable():
        raise UserError(f"base: {revision!r} is not a revision")
    found = _git(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    if found.returncode:
        raise UserError(f"base: git knows no revision '{revision}' in {root}")
    commit = found.stdout.decode().strip()
    return _git(root, "merge-base", commit, "HEAD").stdout.decode().strip() or commit


def _differing(
    workspace: Workspace, root: str, commit: str, checkpoint: Callable[[], None]
) -> Iterator[tuple[str, bytes | None]]:
    blobs, submodules = {}, []
    for entry in _output(root, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        header, _, name = entry.partition(b"\t")
        mode, _, blob = header.split()
        path = f"{root}/{os.fsdecode(name)}"
        if mode == _SUBMODULE:
            submodules.append(path)
        elif mode != _LINK:
            blobs[path] = blob.decode()
    suspects = [p for p in blobs if p not in workspace.files and not os.path.lexists(p)]
    for path, file in list(workspace.files.items()):
        checkpoint()
        if workspace.root_of(path) != root or not (path in blobs or workspace.is_listed(path)):
            continue
        if path not in blobs:
            if not any(is_within(path, submodule) for submodule in submodules):
                yield path, None
        elif _blob_id(workspace.source(file), blobs[path]) != blobs[path] and not file.skipped:
            suspects.append(path)  # or it differs only in its encoding or line ends
    for path, content in zip(suspects, _contents(root, [blobs[p] for p in suspects]), strict=True):
        source, now = (
            b"" if is_binary(content) else source_of_file(content),
            workspace.files.get(path),
        )
        if now is None or workspace.source(now) != source:
            yield path, source


def _blob_id(content: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == 40 else "sha256"
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def _contents(root: str, blobs: list[str]) -> Iterator[bytes]:
    asked = "".join(f"{blob}\n" for blob in blobs).encode()
    output, start = _output(root, "cat-file", "--batch", given=asked), 0
    for blob in blobs:
        body = output.index(b"\n", start) + 1
        size = output[start:body].split()[-1]
        if not size.isdigit():
            raise UserError(f"base: this clone lacks the object {blob}; fetch it first")
        start = body + int(size) + 1
        yield output[body : start - 1]


def _output(root: str, *arguments: str, given: bytes = b"") -> bytes:
    done = _git(root, *arguments, given=given)
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").split())
        raise UserError(f"git {arguments[0]} failed: {reason}")
    return done.stdout


def _git(root: str, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", "-C", root, "-c", "core.fsmonitor=", *arguments],
            input=given,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            env=os.environ | _ENVIRONMENT,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"git could not be run: {error}") from None
