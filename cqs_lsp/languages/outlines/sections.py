"""Cuts Markdown and reStructuredText at their headings."""

import re
from collections.abc import Iterator

from cqs_lsp.languages.outlines import Outlined

_MARKDOWN = re.compile(
    rb"""\A---\n(?s:.*?)^(?:---|\.\.\.)$                                # front matter
    | ^[ ]*(?P<fence>(?P<tick>[`~])(?P=tick){2,}+)[^`\n]*$(?s:.*?)(?:^[ ]*(?P=fence)|\Z)
    | ^[ ]{0,3}(?P<hashes>\#{1,6})[ \t]+(?P<hashed>\S.*)
    | (?:\A|(?<=\n\n))(?P<title>\S.*)\n(?P<rule>[=-])(?P=rule)+[ ]*$
    """,
    re.MULTILINE | re.VERBOSE,
)
_RST = re.compile(
    rb"""(?:\A|(?<=\n\n))(?P<over>[=\-~^"'`*+\#]{3,}\n[ ]*)?
    (?P<title>\S.*)\n(?P<rule>[=\-~^"'`*+\#])(?P=rule){2,}+[ ]*$""",
    re.MULTILINE | re.VERBOSE,
)
_FRONT_MATTER = re.compile(rb"\A---[ \t]*\n(?s:.*?)^---[ \t]*$", re.MULTILINE)
_TITLE = re.compile(rb"""^title:[ \t]*(?P<quote>["']?)(?P<title>.*)(?P=quote)$""", re.MULTILINE)
_CLOSING_HASHES = re.compile(rb"[ \t]#+$")


def sections(source: bytes, is_markdown: bool) -> list[Outlined]:
    """Each runs up to the next heading of any level; its container is the headings above it."""
    headings = list(_markdown_headings(source) if is_markdown else _rst_headings(source))
    ends = [start for _, start, _, _ in headings[1:]] + [len(source)]
    found: list[Outlined] = []
    above: list[tuple[int, str]] = []
    for (level, start, at, title), end in zip(headings, ends, strict=False):
        above = [outer for outer in above if outer[0] < level]
        container = ".".join(name for _, name in above) or None
        end = start + len(source[start:end].rstrip())
        name = title.decode()[:200]
        found.append(Outlined(name, "section", at, at + len(title), start, end, container))
        above.append((level, name))
    return found


def as_one_note(source: bytes) -> Outlined:
    """The whole file, named by the title in its front matter. The rest is its doc."""
    body = head.end() if (head := _FRONT_MATTER.match(source)) else 0
    at, name_end = title.span("title") if (title := _TITLE.search(source, 0, body)) else (0, 0)
    name, end = source[at:name_end].decode()[:200], len(source)
    return Outlined(name, "note", at, name_end, 0, end, None, (body, end))


def _markdown_headings(source: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    """The level, start, offset of the title, and title of each."""
    for match in _MARKDOWN.finditer(source):
        if match["hashes"]:
            title = _CLOSING_HASHES.sub(b"", match["hashed"].rstrip()).rstrip()
            yield len(match["hashes"]), match.start(), match.start("hashed"), title
        elif match["title"]:
            level = 1 if match["rule"] == b"=" else 2
            yield level, match.start(), match.start("title"), match["title"].rstrip()


def _rst_headings(source: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    levels: dict[tuple[bytes, bool], int] = {}  # a style's level is the order of its first use
    for match in _RST.finditer(source):
        level = levels.setdefault((match["rule"], bool(match["over"])), len(levels))
        yield level, match.start(), match.start("title"), match["title"].rstrip()
