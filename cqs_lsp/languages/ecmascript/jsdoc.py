"""Reads the tags of a JSDoc comment, and lowers the types in them."""

import re
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, EXPORTED, HIDDEN, TYPE, VALUE, Kind
from cqs_lsp.languages.ecmascript.annotations import PRIMITIVES, AnnotationLowering
from cqs_lsp.languages.ecmascript.base import DEFAULT, EXPORTS, INDEX, Name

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
_TOKEN = re.compile(rb"""\n[ \t]*\*|([\w$\x80-\xff]+)|("[^"\n]*"|'[^'\n]*')|=>|\.\.\.|\.<|\S""")
_UNTYPED = frozenset({"any", "unknown", "object", "Object", "mixed"})
_BUILT_IN = re.compile(
    r"(Readonly|Weak)?(Array|Map|Set)|Promise(Like)?|(Async)?(Iterable|Iterator|Generator)\w*"
    r"|Record|Partial|Required|Readonly|Pick|Omit|Exclude|Extract|NonNullable|String|Number"
    r"|Boolean|Symbol|Function|RegExp\w*|Date|(Type|Range|Syntax)?Error|\w*(Int|int|Float)\d+Array"
    r"|(Array)?Buffer|URL\w*|(HTML|SVG)\w*Element|Document|Window|Abort\w+"
    r"|ArrayLike|Property\w+|Element|ShadowRoot|DOM\w+|(Mouse|Keyboard|Custom)?Event(Target)?"
)
_BEFORE_DECLARATION = (b"export default", b"export")
_LONGEST_GAP = 120
Token = re.Match[bytes]


class Tag(NamedTuple):
    kind: str
    start: int
    type_start: int  # between the braces
    type_end: int
    name: Name | None
    is_optional: bool


class JsdocLowering(AnnotationLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._tokens: list[Token] = []  # of the type being read, last first
        self._comments: dict[int, tuple[list[Tag], int]] = {}  # by their ends, with their scopes
        self._read_types: set[int] = set()  # by their starts
        self._named_types: list[tuple[str, Expr]] = []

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
        self._read(tag.type_start, tag.type_end)
        self._read_types.add(tag.type_start)
        return self._union()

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
        self._read(tag.start + len("@import"), comment.end_byte - 2)
        tokens = self._tokens[::-1]
        end = next((i for i, token in enumerate(tokens) if token[2]), None)
        if end is None:
            return
        module = self.module(_text(tokens[end])[1:-1], tokens[end].start() + 1)
        value, in_braces = 0, False
        for token, following in pairwise(tokens[:end]):
            in_braces = token[0] == b"{" or (in_braces and token[0] != b"}")
            if token[0] == b"*":
                value = module
            elif token[1] and token[0] != b"as":
                if not value and in_braces:
                    value = self.use_at(
                        x.MEMBER, _text(token), token.start(), module, ANY | x.IMPORT
                    )
                value = value or self.export_of(module, DEFAULT, token.start())
                if following[0] != b"as":
                    name = Name(_text(token), token.start())
                    index = self._declare_in_comment(name, "import", comment, TYPE)
                    self.definitions[index].value, value = value, 0

    def settle_comments(self) -> None:
        for tags, scope in self._comments.values():
            self.scope = scope
            for tag in tags:  # one that describes nothing of ours still uses the types it names
                if tag.type_start not in self._read_types and tag.kind != "import":
                    self.type_in(tag)
        # JSDoc often names a project's class without importing it: unknown, but not outside.
        declared = {d.name for d in self.definitions if d.space & TYPE and not d.flags & HIDDEN}
        for name, instance in self._named_types:
            if name not in declared and not _BUILT_IN.fullmatch(name):
                self.expressions[2 - instance] = 0

    # Types

    def _read(self, start: int, end: int) -> None:
        tokens = _TOKEN.finditer(self.source, start, end)
        self._tokens = [token for token in tokens if token[0][0] != 10][::-1]

    def _take(self, *texts: bytes) -> bool:
        return bool(self._tokens and self._tokens[-1][0] in texts and self._tokens.pop())

    def _next_is(self, text: bytes, skip: int = 0) -> bool:
        return len(self._tokens) > skip and self._tokens[-1 - skip][0] == text

    def _union(self) -> Expr:
        self._take(b"|")
        options = [self._option()]
        while self._take(b"|", b"&"):
            options.append(self._option())
        return self.union(options)

    def _option(self) -> Expr:
        while self._take(b"?", b"!", b"...", b"readonly", b"new"):
            pass
        type_ = self._primary() if self._tokens else 0
        while self._tokens:
            at = self._tokens[-1].start()
            if self._take(b"["):
                if self._take(b"]"):
                    type_ = self.builtin("Array", type_)
                elif self._tokens and (key := self._tokens[-1])[2] and self._list(b"]"):
                    type_ = self.keyed(type_, Name(_text(key)[1:-1], key.start() + 1))
                else:
                    self._list(b"]")
                    type_ = self.indexed(type_, at)
            elif not self._take(b"?", b"!", b"="):
                break
        return type_

    def _primary(self) -> Expr:
        token = self._tokens.pop()
        if token[2] or token[0].isdigit() or token[0] in (b"true", b"false"):
            return self.literal_of(f'"{_text(token)[1:-1]}"' if token[2] else _text(token))
        match token[0]:
            case b"(":
                inner = self._list(b")")
                if self._take(b"=>"):
                    return self.expression(x.SIGNATURE, self._union(), *inner)
                return inner[0] if inner else 0
            case b"function" if self._take(b"("):
                taken = self._list(b")")
                return self.expression(
                    x.SIGNATURE, self._union() if self._take(b":") else 0, *taken
                )
            case b"[":
                return self.expression(x.TUPLE, *self._list(b"]"))
            case b"{":
                return self._record(token.start())
            case b"keyof":
                self._option()
                return self.constant("String")
            case b"typeof" if self._tokens:
                return self._dotted(self._tokens.pop(), VALUE)
            case b"this":
                return self.frame.this
            case b"asserts":
                return self._option() if self._next_is(b"is", 1) else 0
        if self._take(b"is"):
            return self.guard(self._union())
        return self._named(token) if token[1] else 0

    def _named(self, token: Token) -> Expr:
        name = _text(token)
        if name in PRIMITIVES:
            return self.constant(PRIMITIVES[name])
        named = 0 if name in _UNTYPED else self._dotted(token, TYPE)
        arguments = self._list(b">") if self._take(b"<", b".<") else []
        if name in _UNTYPED:
            return self.builtin("Record", *arguments) if len(arguments) == 2 else 0
        type_ = self.named_type(name, named, arguments)
        if named > 0 and self.uses[named] == x.NAME and self.operator(type_) == x.INSTANCE:
            self._named_types.append((name, type_))
        return type_

    def _dotted(self, token: Token, space: int) -> Expr:
        at = token.start()
        if token[0] == b"import" and self._take(b"(") and self._tokens:
            path = self._tokens.pop()
            named = self.module(_text(path)[1:-1], path.start() + 1)
            self._take(b")")
            if not self._next_is(b"."):
                return self.first(self.export_of(named, EXPORTS, at), named)
        else:
            named = self.use_at(x.NAME, _text(token), at, 0, space)
        while self._take(b".") and self._tokens:
            token = self._tokens.pop()
            if token[0] == b"default":
                named = self.export_of(named, DEFAULT, at)
            else:
                named = self.use_at(x.MEMBER, _text(token), token.start(), named, space)
        return named

    def _list(self, closing: bytes) -> list[Expr]:
        """Types up to a bracket, less the names that parameters and tuple items may have."""
        types = []
        while self._tokens and not self._take(closing):
            self._take(b"...")
            for skip in (1, 2):
                if self._next_is(b":", skip) and (skip == 1 or self._next_is(b"?", 1)):
                    del self._tokens[-1 - skip :]
                    break
            types.append(self._union())
            self._take(b",")
        return types

    def _record(self, at: int) -> Expr:
        index = self.define_at("", "object", at, at, at + 1, flags=ANONYMOUS)
        self.enter("class", index)
        while self._tokens and not self._take(b"}"):
            key = self._tokens.pop()
            text, start, flags = _text(key).strip("'\""), key.start() + bool(key[2]), 0
            if key[0] == b"[":
                self._list(b"]")
                text, flags = INDEX, ANONYMOUS
            elif not (key[1] or key[2]):
                continue
            self._take(b"?")
            type_ = self._union() if self._take(b":") else 0
            self.define_at(
                text, "field", start, key.start(), key.end(), space=VALUE, flags=flags, type=type_
            )
            self.definitions[index].end = key.end()
        self.leave()
        return self.anonymous_type(index)


def _text(token: Token) -> str:
    return token[0].decode(errors="replace")
