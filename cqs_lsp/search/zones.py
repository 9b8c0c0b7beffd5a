"""What a file is for, judged by its path. This decides its scope, its rank and its embedding."""

import re
from enum import IntEnum

from cqs_lsp.languages.conventions import conventions_for
from cqs_lsp.languages.outlines import outline_language
from cqs_lsp.languages.registry import entry_for_path


class Zone(IntEnum):
    """In the order of indexing."""

    SOURCE = 0
    NOTES = 1
    DOCS = 2
    TEXT = 3  # settings, templates, and code in a language that we do not outline
    EXAMPLE = 4
    TEST = 5
    HISTORY = 6
    BULK = 7  # vendored, generated or translated


EMBEDDED = (Zone.SOURCE, Zone.NOTES, Zone.DOCS)
"""Blocks elsewhere get a vector only when they are among a query's best candidates."""
SCOPES = {
    "all": tuple(Zone),
    "code": (Zone.SOURCE, Zone.TEXT, Zone.EXAMPLE, Zone.TEST, Zone.BULK),
    "docs": (Zone.DOCS, Zone.HISTORY),
    "notes": (Zone.NOTES,),
}
NOTE_PATH = re.compile(r"(?:^|/)\.cqs/notes/[^/]+\.md$")

_BULK = re.compile(
    r"/(vendor|vendored|_vendor|third[_-]?party|dist|generated|__snapshots__)/"
    r"|([.-]min\.\w+|\.(po|pot|xlf|resx|map|svg|lock|sum|snap|csv|tsv)|-lock\.\w+)$"
    r"|(\.pb\.\w+|_pb2(_grpc)?\.pyi?|\.(g|generated|designer)\.\w+)$"
    r"|\.egg-info/|(?-i:/(LICEN[CS]E|COPYING|AUTHORS|NOTICE|PKG-INFO))[^/]*$",
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"/(change(s|log)|history|news|release[-_ ]?notes|releases|whatsnew)[./]|/change(s|log)$",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"/(_?examples?|samples?|demos?|bench(es|marks?)?)/", re.IGNORECASE)
_PACKAGE_FOLDERS = re.compile(r"(?<=/java/).*/|(?<=/kotlin/).*/")  # as in com/example/
_PROSE = re.compile(r"(?<!/CMakeLists)\.(md|markdown|mdx|rst|txt|adoc|org)$|/README$", re.I)


def zone_of(relative_path: str) -> Zone:
    path = _PACKAGE_FOLDERS.sub("", f"/{relative_path}")
    language, is_prose = language_of(path), bool(_PROSE.search(path))
    if NOTE_PATH.search(path):
        return Zone.NOTES
    if _BULK.search(path):
        return Zone.BULK
    is_test = conventions_for(language).is_test_file(relative_path)
    if is_test and not (is_prose and path.startswith("/doc")):
        return Zone.TEST
    if is_prose:
        return Zone.HISTORY if _HISTORY.search(path) else Zone.DOCS
    if _EXAMPLE.search(path):
        return Zone.EXAMPLE
    return Zone.TEXT if language == "text" else Zone.SOURCE


def language_of(path: str) -> str:
    language = entry_for_path(path) or outline_language(path)
    return "text" if language is None else language.name.replace("tsx", "typescript")
