"""Works out the edits that delete dead code and leave the rest whole."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import TYPE_KINDS, Definition
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.dead import Dead
from cqs_lsp.graph.nodes import DATA_KINDS
from cqs_lsp.graph.syntax import syntax_errors
from cqs_lsp.resolve.units import Symbol, Unit, Use

_MODIFIERS = re.compile(rb"[\w\s<>\[\]?*&.:@()#]*")
_TRAILER = re.compile(rb"[ \t]*[;,]?[ \t]*(?:(?://|#).*|/\*.*\*/[ \t]*)?")
_BLANK_LINES = re.compile(rb"(?:[ \t]*\n)*")
_INDENT = re.compile(rb"[ \t]*")
_COMMA_AFTER, _COMMA_BEFORE = re.compile(rb"\s*,[ \t]*"), re.compile(rb",\s*\Z")


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""


class Entangled(Exception):
    """The code cannot be cut out without rewriting what is around it."""


def with_users(chosen: Iterable[Dead], all_dead: Mapping[Symbol, Dead]) -> list[Dead]:
    """What uses dead code must go with it."""
    found = {dead.symbol: dead for dead in chosen}
    waiting = list(found.values())
    for dead in waiting:
        for user in dead.users:
            if user not in found:
                found[user] = all_dead[user]
                waiting.append(found[user])
    return waiting


def removal(codebase: Codebase, doomed: Iterable[Dead]) -> dict[Unit, list[Edit]]:
    parts: dict[Unit, dict[Symbol, None]] = {}
    imports: dict[Unit, list[Use]] = {}
    for dead in doomed:
        for part in _parts(codebase, dead.symbol):
            parts.setdefault(part.unit, {})[part] = None
        for use in dead.imports:
            imports.setdefault(use.unit, []).append(use)
    return {
        unit: _Cutter(codebase, unit).edits(list(parts.get(unit, ())), imports.get(unit, []))
        for unit in dict.fromkeys([*parts, *imports])
    }


def _parts(codebase: Codebase, symbol: Symbol) -> Iterator[Symbol]:
    """With its prototypes, its extension blocks, and members that are defined outside it."""
    yield from codebase.group(symbol)
    if symbol.definition.kind in TYPE_KINDS:
        yield from filter(codebase.is_node, codebase.resolver.hierarchy.parts(symbol))
        yield from (part for member in codebase.members(symbol) for part in codebase.group(member))


class _Cutter:
    def __init__(self, codebase: Codebase, unit: Unit) -> None:
        self._unit = unit
        self._conventions = codebase.file(unit).conventions
        self._source = codebase.source(unit)

    def edits(self, parts: list[Symbol], imported: list[Use]) -> list[Edit]:
        cuts: list[Edit] = []
        for part in sorted(parts, key=lambda s: (s.definition.start, -s.definition.end)):
            if not cuts or part.definition.at >= cuts[-1].end:
                cuts.append(self._definition(part.definition))
        cuts = [self._spaced(cut) for cut in self._merged(cuts)]
        edits = self._merged([*cuts, *self._imports(cuts, imported)])
        self._check(edits)
        return edits

    def _definition(self, definition: Definition) -> Edit:
        unit, source = self._unit, self._source
        decorators = [row for row in definition.decorators if row > 0]
        start = min([definition.start, definition.at, *(unit.use(row).at for row in decorators)])
        end = definition.end - source.endswith(b"\n", 0, definition.end)
        first, last = self._line_start(start), self._line_end(end)
        beside = (
            d for d in unit.definitions[1:] if d.scope == definition.scope and d is not definition
        )
        is_alone = _MODIFIERS.fullmatch(source, first, start) and _TRAILER.fullmatch(
            source, end, last
        )
        if definition.kind in DATA_KINDS:
            if not is_alone or any(first <= d.at < last for d in beside):
                raise Entangled
        if not is_alone:
            return Edit(start, end)
        doc, doc_end = unit.language.documentation_span(source, definition)
        first = min(first, self._line_start(doc)) if doc_end else first
        return Edit(first, min(last + 1, len(source)))

    def _spaced(self, cut: Edit) -> Edit:
        """Takes the blank lines on one side too, and leaves no body empty that must not be."""
        source = self._source
        if cut.start != self._line_start(cut.start):
            return cut
        above = source[: cut.start].rstrip()
        start = self._line_end(len(above)) + 1 if above else 0
        end = _match_end(_BLANK_LINES, source, cut.end)
        indent = source[cut.start : _match_end(_INDENT, source, cut.start)]
        if end < len(source) and source.startswith(indent, end):
            is_gap_above = start < cut.start or not above or above.endswith((b":", b"{"))
            return Edit(cut.start, end if is_gap_above else cut.end)
        filler = self._conventions.empty_body.encode()
        if filler and indent and self._opens_a_body(cut.start):
            return Edit(start, cut.end, indent + filler + b"\n")
        return Edit(start, cut.end)

    def _opens_a_body(self, offset: int) -> bool:
        marks = self._conventions.comments_and_strings
        code = marks.sub(lambda found: b"" if found["comment"] else b'""', self._source[:offset])
        return code.rstrip().endswith(b":")

    def _imports(self, cuts: list[Edit], imported: list[Use]) -> Iterator[Edit]:
        """Those of what is deleted, and those that only the deleted code needed."""
        unit = self._unit

        def is_cut(offset: int) -> bool:
            return any(cut.start <= offset < cut.end for cut in cuts)

        imports = [d for d in unit.definitions if d.kind == "import" and not is_cut(d.at)]
        rows = {use.row for use in imported if not is_cut(use.at)}
        if rows - {d.value for d in imports}:
            raise Entangled
        doomed = [d for d in imports if d.value in rows]
        for definition in imports if self._conventions.imports_must_be_used else ():
            uses = map(unit.use, unit.rows_named(definition.name))
            needs = [
                is_cut(use.at) for use in uses if use.form == x.NAME and not use.traits & x.IMPORT
            ]
            doomed += [definition] * (bool(needs) and all(needs))
        for definition in doomed:
            first, last = self._line_start(definition.at), self._line_end(definition.at)
            if all(d in doomed for d in imports if first <= d.at <= last):
                yield Edit(first, min(last + 1, len(self._source)))
            else:
                yield self._listed(definition)

    def _listed(self, definition: Definition) -> Edit:
        use = self._unit.use(definition.value)
        start, end = min(use.at, definition.at), max(use.end, definition.name_end)
        if after := _COMMA_AFTER.match(self._source, end):
            return Edit(start, after.end())
        if before := _COMMA_BEFORE.search(self._source, self._line_start(start), start):
            return Edit(before.start(), end)
        raise Entangled

    def _merged(self, edits: list[Edit]) -> list[Edit]:
        merged: list[Edit] = []
        for edit in sorted(edits):
            if merged and not self._source[merged[-1].end : edit.start].strip():
                earlier = merged.pop()
                edit = Edit(earlier.start, max(earlier.end, edit.end), earlier.text + edit.text)
            merged.append(edit)
        return merged

    def _check(self, edits: list[Edit]) -> None:
        language = self._unit.language
        before, after = (
            syntax_errors(s, language) for s in (self._source, applied(self._source, edits))
        )
        if len(after) > len(before):
            raise Entangled

    def _line_start(self, offset: int) -> int:
        return self._source.rfind(b"\n", 0, offset) + 1

    def _line_end(self, offset: int) -> int:
        end = self._source.find(b"\n", offset)
        return len(self._source) if end < 0 else end


def applied(source: bytes, edits: list[Edit]) -> bytes:
    for start, end, text in reversed(edits):
        source = source[:start] + text + source[end:]
    return source


def _match_end(pattern: re.Pattern[bytes], source: bytes, offset: int) -> int:
    found = pattern.match(source, offset)
    return found.end() if found else offset
