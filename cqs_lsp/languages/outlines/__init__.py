"""Languages that get an outline and nothing more: no uses, scopes or types.

A query captures each definition as `@<kind>` and its name as `@name`. To add a language, add its
query and a row to `OUTLINE_LANGUAGES`.
"""

from typing import NamedTuple


class Outlined(NamedTuple):
    """A definition or a section. Offsets are bytes of source."""

    name: str
    kind: str
    at: int
    name_end: int
    start: int
    end: int
    container: str | None = None
    doc: tuple[int, int] = (0, 0)
    flags: int = 0


class OutlineLanguage(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    grammar: str = ""  # none for prose, which is cut at its headings
    comment_marks: tuple[bytes, ...] = ()


OUTLINE_LANGUAGES = (
    OutlineLanguage("sql", ("sql",), "sql", (b"--",)),
    OutlineLanguage("shell", ("sh", "bash", "zsh", "ksh"), "bash", (b"#",)),
    OutlineLanguage("lua", ("lua",), "lua", (b"--",)),
    OutlineLanguage("swift", ("swift",), "swift", (b"//",)),
    OutlineLanguage("scala", ("scala", "sc", "sbt"), "scala", (b"//",)),
    OutlineLanguage("markdown", ("md", "markdown", "mdx")),
    OutlineLanguage("rst", ("rst", "txt")),  # Sphinx projects often write it in .txt files
)
_BY_EXTENSION = {e: language for language in OUTLINE_LANGUAGES for e in language.extensions}


def outline_language(path: str) -> OutlineLanguage | None:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower())
