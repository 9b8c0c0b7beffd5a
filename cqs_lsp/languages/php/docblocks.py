"""Lowers docblocks: the types that they give, and the members that they declare."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, DECLARATION, EXPORTED, STATIC, TYPE, VALUE, Definition
from cqs_lsp.languages.php.doctypes import DocType
from cqs_lsp.languages.php.names import NameLowering

Span = tuple[int, int]
RESULT = "@return"

_TAG = rb"(?<=[\s*])@(?:phpstan-|psalm-)?"
_TYPED = re.compile(_TAG + rb"(param|return|var|throws)[ \t]+")
_TEMPLATE = re.compile(_TAG + rb"template(?:-co(?:ntra)?variant)?[ \t]+(\w+)([ \t]+(?:of|as) +)?")
_ALIAS = re.compile(_TAG + rb"type[ \t]+(\w+)[ \t=]*")
_BASE = re.compile(_TAG + rb"(?:template-)?(extends|implements|use|mixin)[ \t]+([\w\\]+)")
_MEMBER = re.compile(_TAG + rb"(property|method)(?:-read|-write)?[ \t]+(static[ \t]+(?!\w+\())?")
_VARIABLE = re.compile(rb"[ \t&.]*\$(?!this\b)(\w+)[ \t]*")
_METHOD = re.compile(rb"[ \t]*(\w+)(?:<[^>\n]*>)?\(")
_DATA_PROVIDER = re.compile(rb"@(?:dataProvider|depends)[ \t]+(\w+)")


class DocblockLowering(NameLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._docblock: Span = (0, 0)  # the latest one that has tags

    def on_comment(self, node: Node) -> None:
        start, end = node.start_byte, node.end_byte
        if self.source.startswith(b"/*", start) and self.source.find(b"@", start, end) >= 0:
            self._docblock = start, end

    @property
    def has_docblock(self) -> bool:
        return self._docblock[1] > 0

    def docblock_of(self, node: Node) -> Span:
        """The one just before a node; else an empty span."""
        start, end = self._docblock
        self._docblock = 0, 0
        if end and not self.source[end : node.start_byte].strip():
            return start, end
        return 0, 0

    def documented_types(self, docblock: Span) -> dict[str, Expr]:
        """By the name of their variable, which is empty for a bare `@var`, or by RESULT."""
        types: dict[str, Expr] = {}
        for tag in _TYPED.finditer(self.source, *docblock):
            reader = DocType(self, tag.end(), docblock[1])
            variable = reader.take(_VARIABLE)
            if variable and tag[1] != b"var":
                continue  # what follows is prose
            type_ = reader.read()
            variable = variable or reader.take(_VARIABLE)
            name = RESULT if tag[1] == b"return" else variable[1].decode() if variable else ""
            if type_ and tag[1] != b"throws" and (name not in types or b"-" in tag[0]):
                types[name] = type_
        return types

    def declare_templates(self, docblock: Span, definition: Definition) -> None:
        """Leaves their scope open."""
        templates = list(_TEMPLATE.finditer(self.source, *docblock))
        aliases = list(_ALIAS.finditer(self.source, *docblock))
        if templates or aliases:
            self.enter("block")
        for tag in {tag[1]: tag for tag in reversed(templates)}.values():
            index = self.define_at(
                tag[1].decode(), "type_parameter", tag.start(1), *tag.span(), space=TYPE
            )
            definition.type_parameters = (
                self.expression(x.DEFINED, index),
                *definition.type_parameters,
            )
            if tag[2]:
                self.definitions[index].type = DocType(self, tag.end(), docblock[1]).read()
        for tag in aliases:
            type_ = DocType(self, tag.end(), docblock[1]).read()
            self.define_at(
                tag[1].decode(), "alias", tag.start(1), *tag.span(), space=TYPE, type=type_
            )

    def documented_bases(self, docblock: Span) -> tuple[dict[str, Expr], list[Expr]]:
        """The bases that it gives type arguments, by their last name; and the mixins."""
        bases, mixins = {}, []
        for tag in _BASE.finditer(self.source, *docblock):
            type_ = DocType(self, tag.start(2), docblock[1]).read()
            if tag[1] == b"mixin":
                mixins.append(type_)
            else:
                bases[tag[2].decode().rpartition("\\")[2]] = type_
        return bases, mixins

    def declare_magic_members(self, docblock: Span) -> None:
        for tag in _MEMBER.finditer(self.source, *docblock):
            is_method = tag[1] == b"method"
            pattern = _METHOD if is_method else _VARIABLE
            reader, type_ = DocType(self, tag.end(), docblock[1]), 0
            if not (name := reader.take(pattern)):
                type_, name = reader.read(), reader.take(pattern)
            if name:
                end = self.source.find(b"\n", name.end(), docblock[1])
                self.define_at(
                    name[1].decode(),
                    "method" if is_method else "property",
                    name.start(1),
                    tag.start(),
                    max(end, name.end()),
                    space=CALLABLE if is_method else VALUE,
                    flags=EXPORTED | DECLARATION | (STATIC if tag[2] else 0),
                    type=type_,
                )

    def use_data_providers(self, docblock: Span) -> None:
        for tag in _DATA_PROVIDER.finditer(self.source, *docblock):
            self.call(self.use_at(x.MEMBER, tag[1].decode(), tag.start(1), self.this, CALLABLE))
