"""Reads the tags of a JSDoc comment, and lowers those that declare something."""

import re
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, EXPORTED, TYPE, VALUE, Kind
from cqs_lsp.languages.ecmascript.base import DEFAULT, Name
from cqs_lsp.languages.ecmascript.jsdoc_types import JsdocTypeLowering, token_text

_TAG = re.compile(
    rb"[\s*]@(param|arg|argument|returns?|type|typedef|prop|property|callback|template|this"
    rb"|extends|augments|implements|satisfies|import|throws)\b[ \t]*"
)
_SYNONYMS = {
    b"arg": "param", b"argument": "param", b"return": "returns", b"prop": "property",
    b"augments": "extends",
}  # fmt: skip
_BRACE = re.compile(rb"[{}]")
_NAME = re.compile(rb"[\s*]*(\[?)([\w$\x80-\xff][\w$.\x80-\xff]*(?:\[\]\.[\w$]+)?)")
_BEFORE_DECLARATION = (b"export default", b"export")
_LONGEST_GAP = 120


class Tag(NamedTuple):
    kind: str
    start: int
    type_start: int  # between the braces
    type_end: int
    name: Name | None
    is_optional: bool


class JsdocLowering(JsdocTypeLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._comments: dict[int, tuple[list[Tag], int]] = {}  # by their ends, with their scopes
        self._read_types: set[int] = set()  # by their starts

    def doc(self, node: Node) -> list[Tag]:
        """The tags about the code that follows the comment."""
        if not self.is_javascript:
            return []
        start = max(node.start_byte - _LONGEST_GAP, 0)
        before = self.source[start : node.start_byte].rstrip()
        if before.endswith(_BEFORE_DECLARATION):
            before = before.rpartition(b"export")[0].rstrip()
        if not before.endswith(b"*/"):
            return []
        end = start + len(before) - 2
        if end in self._comments:
            tags = self._comments[end][0]
        else:  # within a node whose children are not all visited
            opening = self.source.rfind(b"/**", 0, end)
            is_doc = opening >= 0 and self.source.find(b"*/", opening + 2, end) < 0
            tags = self._tags(opening, end) if is_doc else []
        return [] if any(tag.kind in ("typedef", "callback") for tag in tags) else tags

    def _tags(self, start: int, end: int) -> list[Tag]:
        tags, source = [], self.source
        for match in _TAG.finditer(source, start, end):
            type_start = type_end = after = match.end()
            kind = _SYNONYMS.get(match[1]) or match[1].decode()
            if source[after : after + 1] == b"{":
                depth = 0
                for brace in _BRACE.finditer(source, after, end):
                    depth += 1 if brace[0] == b"{" else -1
                    if not depth:
                        type_start, type_end, after = after + 1, brace.start(), brace.end()
                        break
            word = _NAME.match(source, after, end)
            name = word and Name(word[2].decode(errors="replace"), word.start(2))
            is_optional = bool(word and word[1]) or source[type_end - 1 : type_end] == b"="
            tags.append(Tag(kind, match.start() + 1, type_start, type_end, name, is_optional))
        return tags

    def tagged_type(self, tags: list[Tag], kind: str) -> Expr:
        for tag in tags:
            if tag.kind == kind:
                return self.type_in(tag)
        return 0

    def type_in(self, tag: Tag) -> Expr:
        self.read(tag.type_start, tag.type_end)
        self._read_types.add(tag.type_start)
        return self.next_type()

    def described_type(self, tag: Tag, tags: list[Tag], whole: Node) -> Expr:
        """With the members that tags such as `@param options.depth` give it."""
        prefix = f"{tag.name.text}." if tag.name else "."
        parts = [t for t in tags if t.kind == tag.kind and t.name and t.name[0].startswith(prefix)]
        return self._described(tag, parts, prefix, whole) if parts else self.type_in(tag)

    def _described(self, tag: Tag, parts: list[Tag], prefix: str, whole: Node) -> Expr:
        index = self._declare_in_comment(Name("", tag.start, ANONYMOUS), "object", whole)
        self._properties(index, parts, prefix, whole)
        return self.anonymous_type(index)

    def _properties(self, owner: int, parts: list[Tag], prefix: str, whole: Node) -> None:
        self.enter("class", owner)
        for part in parts:
            if part.name and "." not in (text := part.name.text.removeprefix(prefix)):
                name = Name(text, part.name.at + len(prefix.encode()))
                field = self.definitions[self._declare_in_comment(name, "field", whole)]
                field.type = self.described_type(part, parts, whole)
                self.definitions[owner].end = max(self.definitions[owner].end, field.end)
        self.leave()

    def _declare_in_comment(self, name: Name, kind: Kind, whole: Node, space: int = VALUE) -> int:
        index = self.declare(name, kind, whole, space=space)
        definition = self.definitions[index]
        definition.start, definition.end = name.at, definition.name_end
        return index

    def templates(self, tags: list[Tag], owner: int, whole: Node) -> None:
        """Leaves their scope open, and them among `generics`."""
        for position, tag in enumerate(tag for tag in tags if tag.kind == "template"):
            if not position:
                self.enter("block")
            name = tag.name
            while name:
                parameter = self.definitions[self.type_parameter(name, whole, owner)]
                parameter.start, parameter.end = name.at, parameter.name_end
                parameter.type = self.type_in(tag) if name is tag.name else 0
                more = self.source.startswith(b",", parameter.end)
                word = _NAME.match(self.source, parameter.end + 1) if more else None
                name = word and Name(word[2].decode(errors="replace"), word.start(2))

    # Comments that declare something by themselves

    def on_comment(self, node: Node) -> None:
        if not self.is_javascript or not self.source.startswith(b"/**", node.start_byte):
            return
        tags = self._tags(node.start_byte, node.end_byte - 2)
        self._comments[node.end_byte - 2] = tags, self.scope
        heads = [i for i, tag in enumerate(tags) if tag.kind in ("typedef", "callback", "import")]
        templates = [tag for tag in tags if tag.kind == "template"]
        for head, following in pairwise([*heads, len(tags)]):
            if tags[head].kind == "import":
                self._import_tag(tags[head], node)
            elif name := tags[head].name:
                outer = self.scope, self.generics
                while self.scopes[self.scope].kind == "class":
                    self.leave()
                self._typedef(name, tags[head], templates + tags[head + 1 : following], node)
                self.scope, self.generics = outer

    def _typedef(self, name: Name, head: Tag, tags: list[Tag], comment: Node) -> None:
        properties = [tag for tag in tags if tag.kind == "property"]
        index = self._declare_in_comment(
            name, "interface" if properties else "alias", comment, TYPE
        )
        definition = self.definitions[index]
        definition.start, definition.flags = head.start, EXPORTED
        self.templates(list(dict.fromkeys(tags)), index, comment)
        if properties:
            self._properties(index, properties, "", comment)
        elif head.kind == "callback":
            taken = [self.type_in(tag) for tag in tags if tag.kind == "param"]
            definition.type = self.expression(
                x.SIGNATURE, self.tagged_type(tags, "returns"), *taken
            )
        else:
            definition.type = self.type_in(head)

    def _import_tag(self, tag: Tag, comment: Node) -> None:
        self.read(tag.start + len("@import"), comment.end_byte - 2)
        tokens = self.tokens[::-1]
        end = next((i for i, token in enumerate(tokens) if token[2]), None)
        if end is None:
            return
        module = self.module(token_text(tokens[end])[1:-1], tokens[end].start() + 1)
        value, in_braces = 0, False
        for token, following in pairwise(tokens[:end]):
            in_braces = token[0] == b"{" or (in_braces and token[0] != b"}")
            if token[0] == b"*":
                value = module
            elif token[1] and token[0] != b"as":
                if not value and in_braces:
                    value = self.use_at(
                        x.MEMBER, token_text(token), token.start(), module, ANY | x.IMPORT
                    )
                value = value or self.export_of(module, DEFAULT, token.start())
                if following[0] != b"as":
                    name = Name(token_text(token), token.start())
                    index = self._declare_in_comment(name, "import", comment, TYPE)
                    self.definitions[index].value, value = value, 0

    def settle_comments(self) -> None:
        for tags, scope in self._comments.values():
            self.scope = scope
            for tag in tags:  # one that describes nothing of ours still uses the types it names
                if tag.type_start not in self._read_types and tag.kind != "import":
                    self.type_in(tag)
        self.forget_undeclared_types()
