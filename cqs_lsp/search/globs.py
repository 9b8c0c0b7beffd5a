"""Path filters, in the manner of .gitignore."""

import re
from collections.abc import Sequence

MAX_WILDCARDS = 8  # matching time grows with the path's length to this power
_PIECE = re.compile(r"\*\*/|\*+|\?|\[[!^]?[^\]/\\\[]+\]|\{[^{}]*,[^{}]*\}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:[^/]*/)*", "*": "[^/]*", "?": "[^/]"}


class BadGlob(ValueError):
    pass


def compile_globs(globs: Sequence[str]) -> re.Pattern[str]:
    """Its `match` says whether a relative path is, or lies in, what one of the globs names.

    A glob with no `/` but at its end may match at any depth. Each also matches itself letter for
    letter, since `[id].tsx` is a real file name.
    """
    options = []
    for glob in globs:
        if len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
            raise BadGlob(f"'{glob[:80]}' has more than {MAX_WILDCARDS} wildcards")
        anywhere = "" if "/" in glob.rstrip("/") else _WILDCARDS["**/"]
        bare = glob.removeprefix("./").strip("/")
        pattern = f"{anywhere}(?:{_translate(bare)}|{re.escape(bare)})(?:/|$)"
        options.append("" if bare in ("", ".") else pattern)
    try:
        return re.compile("|".join(options) if options else "(?!)")
    except re.error as error:
        raise BadGlob(error.msg) from None


def _translate(glob: str) -> str:
    pattern = ""
    for piece in _PIECE.findall(glob):
        if piece in _WILDCARDS or len(piece) == 1:
            pattern += _WILDCARDS.get(piece) or re.escape(piece)
        elif piece[0] == "{":
            pattern += f"(?:{'|'.join(map(_translate, piece[1:-1].split(',')))})"
        elif piece[0] == "[":
            pattern += f"[^{piece[2:]}" if piece[1] == "!" else piece
        else:
            pattern += ".*"
    return pattern
