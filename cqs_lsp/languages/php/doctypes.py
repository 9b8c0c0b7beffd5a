"""Reads a type in a docblock, in the notation that PHPStan and Psalm share."""

import re

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.php.names import NameLowering

_WORD = rb"[\w\\\x80-\xff]+"
_NAME = re.compile(rb"\$this\b|%s(?:-[a-z]+)*" % _WORD)
_LITERAL = re.compile(rb"""'[^'\n]*'|"[^"\n]*"|-?\d[\d.]*|\*|\.\.\.""")
_GAP = re.compile(rb"(?:[ \t]|\n[ \t]*\*?)*")
_OR = re.compile(rb"[ \t]*(?:\||&(?![ \t]*[$.]))[ \t]*")
_CONSTANT = re.compile(rb"::[\w*]+")
_SHAPE_KEY = re.compile(rb"""(?:[\w-]+|'[^'\n]*'|"[^"\n]*")\??[ \t]*:(?!:)""")
_PARAMETER_REST = re.compile(rb"[ \t&.]*(?:\$\w+)?(?:[ \t]*=[^,)\n]*)?")
_CONDITION = re.compile(rb"\$?\w+ is [^?]*\?")
_VARIANCE = re.compile(rb"(?:co|contra)variant ")
_LISTS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_SCALARS = frozenset({"integer", "boolean", "double", "number", "numeric", "scalar", "resource"})
_KEYED = frozenset({"Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayIterator"})
_MAX_DEPTH = 30


class DocType:
    """A cursor. Where the text stops being a type, it stops too."""

    def __init__(self, lowering: NameLowering, at: int, end: int) -> None:
        self._lowering = lowering
        self.at, self._end = at, end
        self._depth = 0

    def take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        if match := pattern.match(self._lowering.source, self.at, self._end):
            self.at = match.end()
        return match

    def _skip(self, text: bytes) -> bool:
        is_next = self._lowering.source.startswith(text, self.at, self._end)
        self.at += is_next * len(text)
        return is_next

    def read(self) -> Expr:
        if self._depth > _MAX_DEPTH:
            return 0
        self._depth += 1
        options = [self._option()]
        while self.take(_OR):
            options.append(self._option())
        self._depth -= 1
        return self._lowering.union(options) if any(options) else 0

    def _option(self) -> Expr:
        self._skip(b"?")
        if self._skip(b"("):
            type_ = self._parenthesised()
        elif self.take(_LITERAL):
            type_ = self._lowering.constant("")
        elif name := self.take(_NAME):
            type_ = self._named(name[0].decode(), name.start())
        else:
            return 0
        while self._skip(b"[]"):
            type_ = self._lowering.builtin("array", 0, type_)
        return type_

    def _parenthesised(self) -> Expr:
        """A conditional type is either of its branches."""
        self.take(_GAP)
        self.take(_CONDITION)
        return self._lowering.union(self._listed(b")", b":"))

    def _listed(self, closer: bytes, separator: bytes = b",") -> list[Expr]:
        items = []
        while self.take(_GAP) and not self._skip(closer):
            self.take(_SHAPE_KEY if closer == b"}" else _VARIANCE)
            self.take(_GAP)
            items.append(self.read())
            self.take(_PARAMETER_REST)
            self.take(_GAP)
            if not self._skip(separator):
                self._skip(closer)
                break
        return items

    def _named(self, name: str, at: int) -> Expr:
        lowering = self._lowering
        if name in _LISTS:
            return self._array(name == "iterable")
        if name == "class-string":
            return lowering.expression(x.META, *self._arguments(), 0)
        if name in _SCALARS or "-" in name or name == "int":
            if self._skip(b"<"):  # bounds and masks, which name no types
                self.at = lowering.source.find(b">", self.at, self._end) + 1 or self._end
            return 0 if name.endswith("-of") else lowering.constant("string")
        type_ = lowering.type_named(name, at, x.DOCUMENTED)
        if self.take(_CONSTANT):
            return 0
        if name.endswith(("callable", "Closure")) and self._skip(b"("):
            return self._signature()
        if self._skip(b"{"):
            self._listed(b"}")
        arguments = self._arguments()
        if not arguments or type_ in (0, lowering.this, lowering.constant("")):
            return type_
        if len(arguments) == 1 and name.lstrip("\\") in _KEYED:
            arguments.insert(0, 0)
        if lowering.expressions[-type_] != x.INSTANCE:
            return type_
        return lowering.instance(lowering.expressions[2 - type_], *arguments)

    def _arguments(self) -> list[Expr]:
        return self._listed(b">") if self._skip(b"<") else []

    def _array(self, is_lazy: bool) -> Expr:
        lowering, start = self._lowering, self.at
        if not self._skip(b"{"):
            arguments = self._arguments()
            if not arguments:
                return lowering.constant("array")
            return lowering.builtin("Traversable" if is_lazy else "array", *[0, *arguments][-2:])
        items = self._listed(b"}")
        if re.search(rb"[a-zA-Z'\"]\??[ \t]*:(?!:)", lowering.source[start : self.at]):
            return lowering.builtin("array", 0, lowering.union([*items, 0]))
        return lowering.expression(x.TUPLE, *items)

    def _signature(self) -> Expr:
        parameters = self._listed(b")")
        result = self.read() if self._skip(b":") and self.take(_GAP) else 0
        return self._lowering.expression(x.SIGNATURE, result, *parameters)
