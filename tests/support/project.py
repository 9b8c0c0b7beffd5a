"""A small workspace on disk, written from marked-up text."""

from textwrap import dedent
from time import sleep

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.errors import NotYet
from cqs_lsp.text.paths import spelled_path
from tests.support.markup import strip_markers


class Project:
    def __init__(self, root):
        self.root = root
        self.marks = []
        self._analysis = None
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is dedented and may hold markers; bytes are written as they are."""
        for path, content in files.items():
            self.marks = [mark for mark in self.marks if mark.path != path]
            if isinstance(content, str):
                text, marks = strip_markers(path, dedent(content).removeprefix("\n"))
                content = text.encode()
                self.marks += marks
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content)
        return self

    def mark(self, label):
        (found,) = [mark for mark in self.marks if mark.label == label]
        return found

    def uri(self, path):
        return (self.root / path).as_uri()

    def at(self, label):
        """A marker as the `textDocument` and `position` of a request or a target."""
        mark = self.mark(label)
        position = {"line": mark.line, "character": mark.character}
        return {"textDocument": {"uri": self.uri(mark.path)}, "position": position}

    def place(self, found):
        """Where a location or an item points, in the form of `Mark.place`."""
        start = (found.get("selectionRange") or found["range"])["start"]
        path = spelled_path(found["uri"]).removeprefix(f"{self.root.as_posix()}/")
        return path, start["line"], start["character"]

    def labels(self, found):
        """The marker at each location or item; its place where there is none."""
        marked = {mark.place: mark.label for mark in self.marks}
        return [marked.get(self.place(one), self.place(one)) for one in found]

    @property
    def analysis(self):
        """In this process, and up to date with the disk."""
        if self._analysis is None:
            self._analysis = Analysis()
            self._analysis.workspace.configure([self.root.as_posix()], {})
        self._analysis.refresh()
        return self._analysis

    def command(self, name, **arguments):
        while True:
            try:
                return self.analysis.answer(lambda a: run_command(a, name, arguments))
            except NotYet:
                while (pause := self.analysis.step()) is not None:
                    sleep(pause)

    def close(self):
        if self._analysis is not None:
            self._analysis.close()
