"""Reads a unified diff against the workspace, whether or not it has been applied."""

import os
import re
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from cqs_lsp.api.errors import UserError
from cqs_lsp.text.paths import canonical
from cqs_lsp.text.source import source_of_text
from cqs_lsp.workspace.workspace import Workspace

_NO_FILE = "/dev/null"
_ESCAPE = re.compile(rb"\\(?:([0-3][0-7]{2})|(.))")  # as git quotes a path


class Sides(NamedTuple):
    """By path, the sources that the workspace does not have; None where there is no file."""

    before: dict[str, bytes | None]  # of the parts that are applied
    after: dict[str, bytes | None]  # of the rest


def sides_of(workspace: Workspace, diff: str) -> Sides:
    try:
        patches = PatchSet(source_of_text(diff).decode())
    except UnidiffParseError as error:
        raise UserError(f"diff: it is malformed: {' '.join(str(error).split())[:200]}") from None
    if not patches and diff.strip():
        raise UserError("diff: it is not a unified diff")
    sides = Sides({}, {})
    for patch in patches:
        old, new = (_path(workspace, name) for name in (patch.source_file, patch.target_file))
        if not _read(workspace, patch, old, new, sides):
            named = new or old or ""
            if named in workspace.files or not os.path.lexists(named):  # else it is excluded
                raise UserError(f"diff: it does not match {patch.path}, applied or not")
    return sides


def _read(
    workspace: Workspace, patch: PatchedFile, old: str | None, new: str | None, sides: Sides
) -> bool:
    files = workspace.files
    if not patch and (patch.is_binary_file or old == new):  # nothing of its text changes
        return True
    attempts = [(new, old, True, sides.before), (old, new, False, sides.after)]
    # Lines that are only removed leave nothing to look for, so see first whether they are there.
    for present, other, is_applied, side in attempts[:: 1 if patch.added else -1]:
        if (present not in files) if present else (other in files):
            continue
        source = workspace.source(files[present]) if present else b""
        if (result := _patched(source, patch, is_applied)) is not None:
            side.update({present: None} if present else {})
            side.update({other: result} if other else {})
            return True
    return False


def _patched(source: bytes, patch: PatchedFile, in_reverse: bool) -> bytes | None:
    lines = source.removesuffix(b"\n").split(b"\n") if source else []
    result, done = [], 0
    for hunk in patch:
        found, put = (
            [line.value.removesuffix("\n").encode() for line in side]
            for side in (hunk.source_lines(), hunk.target_lines())
        )
        stated = hunk.target_start if in_reverse else hunk.source_start
        found, put = (put, found) if in_reverse else (found, put)
        places = _outwards(stated - bool(found), done, len(lines) - len(found))
        at = next((at for at in places if lines[at : at + len(found)] == found), None)
        if at is None:
            return None
        result += lines[done:at] + put
        done = at + len(found)
    return b"".join(line + b"\n" for line in result + lines[done:])


def _outwards(middle: int, first: int, last: int) -> list[int]:
    """Other edits may have moved a hunk."""
    return sorted(range(first, last + 1), key=lambda at: abs(at - middle))


def _path(workspace: Workspace, spelled: str) -> str | None:
    """A diff's paths may have a prefix such as `a/`, and start above the workspace's root."""
    if spelled == _NO_FILE:
        return None
    if spelled.startswith('"'):
        spelled = os.fsdecode(_ESCAPE.sub(_unescaped, spelled.strip('"').encode()))
    parts = spelled.replace("\0", "").split("/")
    has_prefix = len(parts) > 1 and len(parts[0]) == 1
    paths = [
        canonical(os.path.join(root, "/".join(parts[skipped:])))
        for skipped in dict.fromkeys([int(has_prefix), *range(len(parts))])
        for root in workspace.roots
        if skipped < 2 or root.endswith("/" + "/".join(parts[1:skipped]))
    ]
    inside = [path for path in paths if workspace.root_of(path)]
    if not inside or ".." in parts:
        raise UserError(f"diff: {spelled} is outside the workspace")
    listed = (path for path in inside if path in workspace.files)
    placed = (path for path in inside if os.path.isdir(os.path.dirname(path)))
    return next(listed, None) or next(placed, inside[0])


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return bytes([int(escape[1], 8)])
    return {b"t": b"\t", b"n": b"\n"}.get(escape[2], escape[2])
