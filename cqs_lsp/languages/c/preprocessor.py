"""Lowers directives, and the macro uses that were blanked for the grammar's sake."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ANY,
    CALLABLE,
    EXPORTED,
    INACTIVE,
    VARIADIC,
    Definition,
)
from cqs_lsp.languages.c.declarations import DeclarationLowering
from cqs_lsp.languages.c.masking import Directive
from cqs_lsp.languages.c.repairs import Blanked

_INCLUDED = re.compile(rb'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_DEFINED = re.compile(rb"\s*([A-Za-z_]\w*)(?:\(([^()]*)\))?")
_PARAMETER = re.compile(rb"(\w*)\s*\.\.\.|(\w+)")
_HAS_NAME = re.compile(rb"(?<!\w)[A-Za-z_]")
_PASTING = re.compile(rb"(?<=\w)\s*##\s*(?=\w)")
_TYPE_OR_NAME = re.compile(rb"\s*+(?:\w++\s*+)++(\**)\s*\Z")
_FIELDS = re.compile(rb"\s*(?:\w+;\s*)?\w+[\s*]+\w[^=()]*;[^=()]*\Z")
_OPENS_NAMESPACE = re.compile(rb"\s*namespace\s+(\w+)\s*\{[^}]*\Z")
_CONDITIONS = (b"if", b"elif", b"undef")


class PreprocessorLowering(DeclarationLowering):
    def lower_unparsed(self, blanked: Iterable[Blanked]) -> None:
        """Each piece is lowered in the scope that the walk found at its place."""
        marks = sorted(self.marks, key=lambda mark: mark[0])
        offsets = [at for at, _ in marks]
        pieces: list[Directive | Blanked] = [*self.prepared.directives, *blanked]
        for piece in pieces:
            at = piece.start if isinstance(piece, Directive) else piece.at
            self.scope = marks[bisect_right(offsets, at) - 1][1]
            if isinstance(piece, Directive):
                self._directive(piece)
            elif piece.role == "line" and self.scopes[self.scope].kind == "class":
                self.include_members(piece.at, piece.text)
            else:
                self.words(piece.at, piece.text)
        self.scope = 0
        self._mark_inactive()

    def _mark_inactive(self) -> None:
        edges: list[int] = []
        for start, end in sorted(self.prepared.inactive):
            if not edges or start > edges[-1]:
                edges += (start, end)
        if not edges:
            return
        for definition in self.definitions[1:]:
            if bisect_right(edges, definition.at) % 2:
                definition.flags |= INACTIVE
        uses = self.uses
        for row in range(x.USE_WIDTH, len(uses), x.USE_WIDTH):
            if bisect_right(edges, uses[row + x.USE_AT]) % 2:
                uses[row + x.USE_TRAITS] |= x.INACTIVE_USE

    def _directive(self, directive: Directive) -> None:
        keyword, at = directive.keyword, directive.rest_at
        if keyword in (b"include", b"include_next", b"import"):
            if found := _INCLUDED.match(self.source, at):
                self.scope = 0
                path = (found[1] or found[2]).decode(errors="replace")
                self.reexport(self.module(path, found.start(found.lastindex or 0)))
            else:
                self.words(at, directive.rest)
        elif keyword == b"define":
            self._macro(directive)
        elif keyword.startswith(_CONDITIONS):
            self.scope = 0
            self.names_tested(at, directive.rest)

    def _macro(self, directive: Directive) -> None:
        at, head = directive.rest_at, _DEFINED.match(directive.rest)
        if head is None:
            return
        space = ANY if head[2] is None else CALLABLE
        start, end = self.source.find(b"#", directive.start), at + len(directive.rest.rstrip())
        index = self.define_at(
            head[1].decode(), "macro", at + head.start(1), start, end, scope=0, space=space
        )
        definition = self.definitions[index]
        definition.flags, definition.header_end = EXPORTED, end
        body = directive.rest[head.end() :].rstrip()
        if head[2] is None and not _HAS_NAME.search(body):
            definition.value = self.constant("int") if body.strip(b" \t(-)").isdigit() else 0
            return
        if opened := _OPENS_NAMESPACE.match(body):  # the macro's uses are blanked, so it is empty
            name, named_at = opened[1].decode(), at + head.end() + opened.start(1)
            self.import_as(name, named_at, self.namespace(""), 0)
            return
        self.enter("function", index)
        self.open(0)  # any other name may be declared where the macro is used
        self._macro_parameters(definition, at + head.start(2), head[2] or b"")
        definition.value = self._macro_body(definition, at + head.end(), body)
        self.macro_parameters = frozenset()

    def _macro_parameters(self, macro: Definition, at: int, listed: bytes) -> None:
        for found in _PARAMETER.finditer(listed):
            name, start = (found[1] or found[2] or b"").decode(), at + found.start()
            flags = (0 if found[2] else VARIADIC) | (0 if name else ANONYMOUS)
            index = self.define_at(name, "parameter", start, start, at + found.end(), flags=flags)
            macro.parameters += (index,)
        self.macro_parameters = frozenset(self.definitions[p].name for p in macro.parameters)

    def _macro_body(self, macro: Definition, at: int, body: bytes) -> Expr:
        if b"#" in body:
            body = _PASTING.sub(lambda found: b"_" * len(found[0]), body).replace(b"#", b" ")
        if simple := _TYPE_OR_NAME.match(body):
            named = self.words(at, body)
            if named > 0:
                self.uses[named + x.USE_TRAITS] = ANY
            return (
                self.expression(x.META, self.pointer(self.instance(named))) if simple[1] else named
            )
        if _FIELDS.match(body) and (fields := self._fields(macro, at, body)):
            return fields
        value = 0
        outer, self.is_local = self.is_local, True
        with self.fragment(at, body, b"void f(){ ", b";}") as block:
            for statement in self.children(block):
                value = self.visit(statement) or value
        self.is_local = outer
        if block is None:
            self.words(at, body)
        return value

    def _fields(self, macro: Definition, at: int, body: bytes) -> Expr:
        """A list of fields, as a type that the structs which use the macro derive from."""
        ending = b"};" if body.endswith(b";") else b";};"
        with self.fragment(at, body, b"struct s{ ", ending) as fields:
            if fields is None:
                return 0
            index = self.define(None, "struct", fields, space=0)
            self.members(index, fields)
        return self.expression(x.DEFINED, index)
