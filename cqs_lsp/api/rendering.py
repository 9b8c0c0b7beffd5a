"""A command's result as lines of text, for the CLI and for agents."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cqs_lsp.api.items import Json

_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


class Entry(NamedTuple):
    text: str
    file: str = ""
    position: str = ""  # `line:column`, from 1
    code: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.position}" if self.position else ""


class Section(NamedTuple):
    entries: Sequence[Entry]
    title: str = ""
    tag: str = ""  # stands for the title on each line, where titles are left out


class Rendered(NamedTuple):
    sections: list[Section]
    notices: list[str]


def without_controls(text: str) -> str:
    """Users' text must not break a line or drive a terminal."""
    return _CONTROLS.sub(" ", text)


def render(command: str, result: Json, shown_path: Callable[[str], str]) -> Rendered:
    """`shown_path` spells a URI for the reader."""
    writer = _Writer(cache(lambda uri: without_controls(shown_path(uri))))
    sections = list(getattr(writer, command.removeprefix("cqs."))(result))
    return Rendered(sections, list(_notices(command, result)))


def _notices(command: str, result: Json) -> Iterator[str]:
    yield from result.get("notices", ())
    yield from result.get("warnings", ())
    if route := result.get("route"):
        yield f"answered from the graph: {route['relation']} of {route['name']}"
    if omitted := result.get("omitted"):
        yield f"{omitted} more results did not fit the budget"
    if result.get("truncated") or result.get("total", 0) > len(result.get("results", ())):
        is_read = command == "cqs.read"
        yield (
            f"cut after line {result['endLine']}" if is_read else "more results are past the limit"
        )
    if command == "cqs.notes":
        yield from (f"{problem['path']}: {problem['reason']}" for problem in result["problems"])


def _name(item: Json) -> str:
    return ".".join(filter(None, (item["container"], item["name"])))


def _doubt(item: Json) -> str:
    certainty = item.get("certainty", "resolved")
    return "" if certainty == "resolved" else f" ({certainty})"


def _lines(texts: Iterable[str]) -> list[Entry]:
    return [Entry(without_controls(text)) for text in texts]


class _Writer:
    """Has a method for each command."""

    def __init__(self, shown_path: Callable[[str], str]) -> None:
        self._shown_path = shown_path

    def _at(self, found: Json, text: str, code: str = "") -> Entry:
        start = (found.get("selectionRange") or found["range"])["start"]
        position = f"{start['line'] + 1}:{start['character'] + 1}"
        return Entry(without_controls(text), self._shown_path(found["uri"]), position, code)

    def _item(self, item: Json, remark: str = "") -> Entry:
        text = f"{item['kind']} {_name(item)}{_doubt(item)}{remark}"
        if item.get("truncated"):
            text += f" (its head; it ends at line {item['range']['end']['line'] + 1})"
        return self._at(item, text, item.get("code", ""))

    def search(self, result: Json) -> Iterator[Section]:
        yield Section([self._item(item) for item in result["results"]])

    similar = symbols = search

    def grep(self, result: Json) -> Iterator[Section]:
        entries = []
        for match in result["results"]:
            inside = f"[{_name(match['item'])}] " if match["item"] else ""
            context = [*match["before"], match["text"], *match["after"]]
            code = "\n".join(context) if len(context) > 1 else ""
            entries.append(self._at(match, inside + match["text"].strip(), code))
        yield Section(entries)

    def read(self, result: Json) -> Iterator[Section]:
        file = self._shown_path(result["uri"])
        title = f"{file}, lines {result['startLine']} to {result['endLine']}"
        yield Section([Entry("", file, code=result["code"])], title)

    def related(self, result: Json) -> Iterator[Section]:
        yield Section(list(map(self._relative, result["results"])))

    def _relative(self, item: Json) -> Entry:
        if kind := item.get("referenceKind"):
            return self._at(item, f"{kind} in {_name(item)}{_doubt(item)}")
        return self._item(item, f", at depth {item['depth']}" if item["depth"] > 1 else "")

    def trace(self, result: Json) -> Iterator[Section]:
        for number, path in enumerate(result["paths"], 1):
            steps = [self._item(s, f", {s['edge']} →" if s["edge"] else "") for s in path["steps"]]
            yield Section(steps, f"Path {number}{_doubt(path)}", f"path {number}:")

    def impact(self, result: Json) -> Iterator[Section]:
        risk = result["risk"]
        yield Section(_lines([f"risk: {risk['level']}", *(f"- {r}" for r in risk["reasons"])]))
        changed = [self._item(item, f", {item['change']}") for item in result["changed"]]
        yield Section(changed, "Changed", "changed:")
        for key, tag in ("callers", "caller:"), ("tests", "test:"):
            title = f"{key.title()} ({result['totals'][key]})"
            yield Section(list(map(self._affected, result[key])), title, tag)
        if result["untested"]:
            untested = [self._item(item) for item in result["untested"]]
            yield Section(untested, "Reached by no test", "untested:")
        if result["notes"]:
            yield Section(list(map(self._note, result["notes"])), "Notes", "note:")

    def _affected(self, item: Json) -> Entry:
        return self._at(item, " → ".join(map(_name, item["via"])) + _doubt(item))

    def deadCode(self, result: Json) -> Iterator[Section]:
        found = result["results"]
        yield Section([self._item(i, f" ({i['confidence']}): {i['reason']}") for i in found])

    def notes(self, result: Json) -> Iterator[Section]:
        yield Section(list(map(self._note, result["notes"])))

    def _note(self, note: Json) -> Entry:
        kind = ", ".join(filter(None, (note["kind"], note["category"], f"id {note['id']}")))
        about = ", ".join(note["symbols"] + note["files"])
        text = without_controls(f"{note['title']} ({kind}){f' on {about}' if about else ''}")
        return Entry(text, self._shown_path(note["uri"]), "1:1", note["body"])

    def session(self, result: Json) -> Iterator[Section]:
        if suggested := result.get("suggestions"):
            yield Section(_lines(suggested["searches"]), "Searches", "search:")
            yield Section([self._item(s) for s in suggested["symbols"]], "Symbols", "symbol:")
            yield Section(list(map(self._note, suggested["notes"])), "Notes", "note:")
            return
        pairs = [f"{key}={value}" for key, value in result["metadata"].items()]
        for title, tag, texts in (
            ("Task", "task:", list(filter(None, [result["task"]]))),
            ("Recent files", "file:", result["files"]),
            ("Recent queries", "query:", result["queries"]),
            ("Recent messages", "message:", result["messages"]),
            ("Metadata", "metadata:", pairs),
        ):
            if texts:
                yield Section(_lines(texts), title, tag)

    def status(self, result: Json) -> Iterator[Section]:
        languages = ", ".join(f"{name} {count:,}" for name, count in result["languages"].items())
        cache = result["cache"]
        lines = [
            f"indexed: {result['indexed']:,} of {result['files']:,} source files ({languages})"
        ]
        if search := result.get("search"):
            lines += [
                f"search: {search['blocks']:,} blocks, {search['vectors']:,} vectors, "
                f"{search['pendingVectors']:,} to embed",
                f"model: {result['model'] or 'none'}, on {result['device'] or 'no device yet'}",
                *(f"problem: {problem}" for problem in [search["problem"]] if problem),
            ]
        lines.append(f"cache: {cache['bytes'] / 1e6:,.1f} MB in {cache['folder']}")
        lines += [f"skipped: {file['path']}: {file['reason']}" for file in result["skipped"]]
        yield Section(_lines(lines))
