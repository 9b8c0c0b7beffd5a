"""Prints results and progress: plain when piped, highlighted on a terminal."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from time import monotonic
from typing import Any, TextIO

import click

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.rendering import Entry, Rendered, without_controls

PATIENCE_SECONDS = 0.5  # work that ends sooner shows no bar
REDRAW_SECONDS = 0.1


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2 if sys.stdout.isatty() else None))


def print_rendered(rendered: Rendered, with_code: bool) -> None:
    """Headings and notices are for people, so a pipe gets neither."""
    is_terminal = sys.stdout.isatty()
    for section in rendered.sections:
        if section.title:
            _say(section.title, sys.stdout if is_terminal else None, bold=True)
        for entry in section.entries:
            text = f"{section.tag} {entry.text}" if section.tag and not is_terminal else entry.text
            if entry.place:
                print(f"{_styled(entry.place, sys.stdout, fg='magenta')}: {text}".rstrip())
            elif text:
                print(text)
            if entry.code and (with_code or not entry.place):
                print(_code(entry), end="\n\n" if entry.place else "\n")
    print_notices(rendered.notices)


def print_notices(notices: Iterable[str]) -> None:
    sys.stdout.flush()
    for notice in notices:
        _say(f"cqs-lsp: {without_controls(notice)}", sys.stderr, fg="yellow")


def _say(text: str, stream: TextIO | None, **style: Any) -> None:
    if stream is not None:
        print(_styled(text, stream, **style), file=stream)


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _styled(text: str, stream: TextIO, **style: Any) -> str:
    return click.style(text, **style) if _has_colour(stream) else text


def _code(entry: Entry) -> str:
    if not sys.stdout.isatty():
        return entry.code
    code = "\n".join(map(without_controls, entry.code.split("\n")))
    if not _has_colour(sys.stdout):
        return code
    from pygments import highlight
    from pygments.formatters import TerminalFormatter
    from pygments.lexers import TextLexer, find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(entry.file) or TextLexer
    return highlight(code, lexer(stripnl=False, startinline=True), TerminalFormatter()).rstrip("\n")


class ProgressBar:
    """One bar after another on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._next_look = monotonic() + PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
        self._shown = ExitStack()
        self._bar: Any = None

    def observe(self, analysis: Analysis) -> None:
        if monotonic() < self._next_look:
            return
        self._next_look = monotonic() + REDRAW_SECONDS
        title, done, total = analysis.progress() or ("", 0, 0)
        if self._bar is not None and self._bar.label != title:
            self._finish_bar()
        if title and self._bar is None:
            bar = click.progressbar(length=total, label=title, file=sys.stderr, show_eta=False)
            self._bar = self._shown.enter_context(bar)
        if self._bar is not None:
            self._bar.length = total
            self._bar.update(done - self._bar.pos)

    def close(self) -> None:
        self._next_look = float("inf")
        self._finish_bar()

    def _finish_bar(self) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.length - self._bar.pos)
            self._shown.close()
            self._bar = None
