"""Answers "what did I last look at" from the session."""

import re

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.items import Json
from cqs_lsp.api.search_results import Hit, present
from cqs_lsp.api.search_selection import Selection
from cqs_lsp.api.targets import find_path

_WHEN = "(?:last|just|recently|earlier|before|yesterday)"
_QUESTION = re.compile(
    rf"(?:what|which|where)(?: files?)? (?:did|was|have|were) (?:i|we)(?: been)?(?: {_WHEN})? "
    r"(?:(?:look(?:ed|ing)? at|work(?:ed|ing)? on|(?:open|edit|view|touch)(?:ed|ing)?|doing"
    rf"|search(?:ed|ing)?(?: for)?|leave off))(?: {_WHEN})?"
    r"|(?:(?:show|list)(?: me)? )?my (?:recent|last) (?:files?|searches|queries|work)",
    re.IGNORECASE,
)


def recent_work(analysis: Analysis, query: str, selection: Selection) -> Json | None:
    """The recent files, newest first and without their code. None for any other question."""
    if not _QUESTION.fullmatch(" ".join(query.split()).rstrip("?. ")):
        return None
    session = run_command(analysis, "cqs.session", {"action": "recent", "limit": 50})
    paths = filter(None, (find_path(analysis, file) for file in session["files"]))
    pages = (Page(analysis, path) for path in paths)
    found = (Hit(page, page.whole(), 1 / rank) for rank, page in enumerate(pages, 1))
    notices = ["answered from the session: recent files, newest first"]
    if session["task"]:
        notices.append(f"the task: {session['task']}")
    if session["queries"]:
        notices.append(f"recent queries: {'; '.join(session['queries'][:5])}")
    as_files = selection.model_copy(update={"files_only": True})
    answer = present(selection.among(analysis, found), as_files)
    return answer | {"mode": "session", "session": session, "notices": notices}
