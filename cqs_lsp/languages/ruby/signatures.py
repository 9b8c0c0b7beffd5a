"""Reads the types in the comment above a definition: RBS (`#: (A) -> B`) and YARD's tags."""

import re
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import TYPE, Definition
from cqs_lsp.languages.ruby.variables import BLOCK, VariableLowering

_RBS = re.compile(rb"^[ \t]*#: +(?:\[([\w, ]+)\] *)?", re.MULTILINE)
_YARD = re.compile(rb"@(param|return) +(?:(\w+):? +)?\[")
_GAP = re.compile(rb"[ \t]*")
_WORD = re.compile(rb"\w+")
_PATH = re.compile(rb"(?:::)?\w+(?:::\w+)*")
_OR, _OR_COMMA = re.compile(rb" *\|"), re.compile(rb" *[|,]")
_PARAMETER_START = re.compile(rb" *[?*]*(?:(\w+): )?")
_PARAMETER_END = re.compile(rb" *\w* *,")
_PARAMETERS_END = re.compile(rb" *\w* *\)")
_BLOCK_START, _ARROW = re.compile(rb" *\??\{ *"), re.compile(rb" *-> *")
_YARD_NAME = re.compile(rb" *\] *[*&]*(\w*)")
_CLOSERS = {b"[": b"]", b"<": b">", b"(": b")"}
_MAX_DEPTH = 20


class Signature(NamedTuple):
    result: Expr
    positional: list[Expr]
    named: dict[str, Expr]


class SignatureLowering(VariableLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._has_types = any(mark in source for mark in (b"#: ", b"@param", b"@return"))
        self._at = self._end = 0  # the cursor, and the end of the comment

    def signature(self, definition: Definition) -> Signature:
        """Declares any type parameters, in a scope that it leaves open."""
        signature = Signature(0, [], {})
        if not self._has_types:
            return signature
        start, self._end = self._comment_above(definition.start)
        if rbs := _RBS.search(self.source, start, self._end):
            self._at = rbs.end()
            if rbs[1]:
                self._declare_type_parameters(rbs.span(1), definition)
            if definition.kind == "property":
                return Signature(self._type(_OR), [], {})
            return self._rbs()
        for tag in _YARD.finditer(self.source, start, self._end):
            self._at = tag.end()
            type_, after = self._type(_OR_COMMA), self._take(_YARD_NAME)
            if tag[1] == b"return":
                signature = signature._replace(result=signature.result or type_)
            elif name := tag[2] or (after and after[1]):
                signature.named[name.decode()] = type_
        return signature

    def _comment_above(self, at: int) -> tuple[int, int]:
        start = end = self.source.rfind(b"\n", 0, at) + 1
        while start:
            above = self.source.rfind(b"\n", 0, start - 1) + 1
            if not self.source[above:start].lstrip().startswith(b"#"):
                break
            start = above
        return start, end

    def _declare_type_parameters(self, span: tuple[int, int], definition: Definition) -> None:
        self.enter("block")
        for word in _WORD.finditer(self.source, *span):
            name, at = word[0].decode(), word.start()
            index = self.define_at(name, "type_parameter", at, *word.span(), space=TYPE)
            definition.type_parameters += (self.expression(x.DEFINED, index),)

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        if match := pattern.match(self.source, self._at, self._end):
            self._at = match.end()
        return match

    def _skip(self, text: bytes) -> bool:
        is_next = self.source.startswith(text, self._at, self._end)
        self._at += is_next * len(text)
        return is_next

    def _rbs(self, is_block: bool = False) -> Signature:
        positional, named = [], {}
        is_listing = self._skip(b"(") and not self._skip(b")")
        while is_listing and (start := self._take(_PARAMETER_START)):
            if start[1]:
                named[start[1].decode()] = self._type(_OR)
            else:
                positional.append(self._type(_OR))
            if not self._take(_PARAMETER_END):
                self._take(_PARAMETERS_END)
                break
        if not is_block and self._take(_BLOCK_START):
            block = self._rbs(is_block=True)
            named[BLOCK] = self.expression(x.SIGNATURE, block.result, *block.positional)
            self._take(_GAP)
            self._skip(b"}")
        return Signature(self._type(_OR) if self._take(_ARROW) else 0, positional, named)

    def _type(self, separator: re.Pattern[bytes], depth: int = 0) -> Expr:
        options = [self._option(depth)]
        while self._take(separator):
            options.append(self._option(depth))
        return self.union(options) if any(options) else 0

    def _option(self, depth: int) -> Expr:
        self._take(_GAP)
        path = self._take(_PATH)
        arguments = []
        closer = _CLOSERS.get(self.source[self._at : self._at + 1])
        if closer and depth < _MAX_DEPTH:
            self._at += 1
            arguments.append(self._type(_OR, depth + 1))
            while self._skip(b","):
                arguments.append(self._type(_OR, depth + 1))
            self._skip(closer)
        self._skip(b"?")
        if path is None:
            is_tuple = closer == b"]"
            return self.expression(x.TUPLE, *arguments) if is_tuple else self.union([*arguments, 0])
        match path[0]:
            case b"nil" | b"void" | b"false":
                return self.constant("")
            case b"self" | b"instance":
                return self.context.instance
            case b"singleton" | b"Class" if arguments:
                return self.expression(x.META, arguments[0])
            case name if name == b"Object" or not name.lstrip(b":")[:1].isupper():
                return 0
        return self.instance(self._constant_path(path), *arguments)

    def _constant_path(self, path: re.Match[bytes]) -> Expr:
        named = self.namespace("") if path[0].startswith(b"::") else 0
        for word in _WORD.finditer(self.source, *path.span()):
            form = x.MEMBER if named else x.NAME
            named = self.use_at(form, word[0].decode(), word.start(), named, TYPE | x.DOCUMENTED)
        return named
