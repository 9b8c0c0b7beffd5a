"""Lowers the types in JSDoc tags, which no grammar parses."""

import re

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, HIDDEN, TYPE, VALUE
from cqs_lsp.languages.ecmascript.annotations import PRIMITIVES, AnnotationLowering
from cqs_lsp.languages.ecmascript.base import DEFAULT, EXPORTS, INDEX, Name

_TOKEN = re.compile(rb"""\n[ \t]*\*|([\w$\x80-\xff]+)|("[^"\n]*"|'[^'\n]*')|=>|\.\.\.|\.<|\S""")
_UNTYPED = frozenset({"any", "unknown", "object", "Object", "mixed"})
_BUILT_IN = re.compile(
    r"(Readonly|Weak)?(Array|Map|Set)|Promise(Like)?|(Async)?(Iterable|Iterator|Generator)\w*"
    r"|Record|Partial|Required|Readonly|Pick|Omit|Exclude|Extract|NonNullable|String|Number"
    r"|Boolean|Symbol|Function|RegExp\w*|Date|(Type|Range|Syntax)?Error|\w*(Int|int|Float)\d+Array"
    r"|(Array)?Buffer|URL\w*|(HTML|SVG)\w*Element|Document|Window|Abort\w+"
    r"|ArrayLike|Property\w+|Element|ShadowRoot|DOM\w+|(Mouse|Keyboard|Custom)?Event(Target)?"
)
Token = re.Match[bytes]


class JsdocTypeLowering(AnnotationLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.tokens: list[Token] = []  # of the type being read, last first
        self._named_types: list[tuple[str, Expr]] = []

    def forget_undeclared_types(self) -> None:
        """JSDoc often names a project's class without importing it: unknown, but not outside."""
        declared = {d.name for d in self.definitions if d.space & TYPE and not d.flags & HIDDEN}
        for name, instance in self._named_types:
            if name not in declared and not _BUILT_IN.fullmatch(name):
                self.expressions[2 - instance] = 0

    def read(self, start: int, end: int) -> None:
        tokens = _TOKEN.finditer(self.source, start, end)
        self.tokens = [token for token in tokens if token[0][0] != 10][::-1]

    def _take(self, *texts: bytes) -> bool:
        return bool(self.tokens and self.tokens[-1][0] in texts and self.tokens.pop())

    def _next_is(self, text: bytes, skip: int = 0) -> bool:
        return len(self.tokens) > skip and self.tokens[-1 - skip][0] == text

    def next_type(self) -> Expr:
        self._take(b"|")
        options = [self._option()]
        while self._take(b"|", b"&"):
            options.append(self._option())
        return self.union(options)

    def _option(self) -> Expr:
        while self._take(b"?", b"!", b"...", b"readonly", b"new"):
            pass
        type_ = self._primary() if self.tokens else 0
        while self.tokens:
            at = self.tokens[-1].start()
            if self._take(b"["):
                if self._take(b"]"):
                    type_ = self.builtin("Array", type_)
                elif self.tokens and (key := self.tokens[-1])[2] and self._list(b"]"):
                    type_ = self.keyed(type_, Name(token_text(key)[1:-1], key.start() + 1))
                else:
                    self._list(b"]")
                    type_ = self.indexed(type_, at)
            elif not self._take(b"?", b"!", b"="):
                break
        return type_

    def _primary(self) -> Expr:
        token = self.tokens.pop()
        if token[2] or token[0].isdigit() or token[0] in (b"true", b"false"):
            return self.literal_of(
                f'"{token_text(token)[1:-1]}"' if token[2] else token_text(token)
            )
        match token[0]:
            case b"(":
                inner = self._list(b")")
                if self._take(b"=>"):
                    return self.expression(x.SIGNATURE, self.next_type(), *inner)
                return inner[0] if inner else 0
            case b"function" if self._take(b"("):
                taken = self._list(b")")
                return self.expression(
                    x.SIGNATURE, self.next_type() if self._take(b":") else 0, *taken
                )
            case b"[":
                return self.expression(x.TUPLE, *self._list(b"]"))
            case b"{":
                return self._record(token.start())
            case b"keyof":
                self._option()
                return self.constant("String")
            case b"typeof" if self.tokens:
                return self._dotted(self.tokens.pop(), VALUE)
            case b"this":
                return self.frame.this
            case b"asserts":
                return self._option() if self._next_is(b"is", 1) else 0
        if self._take(b"is"):
            return self.guard(self.next_type())
        return self._named(token) if token[1] else 0

    def _named(self, token: Token) -> Expr:
        name = token_text(token)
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
        if token[0] == b"import" and self._take(b"(") and self.tokens:
            path = self.tokens.pop()
            named = self.module(token_text(path)[1:-1], path.start() + 1)
            self._take(b")")
            if not self._next_is(b"."):
                return self.first(self.export_of(named, EXPORTS, at), named)
        else:
            named = self.use_at(x.NAME, token_text(token), at, 0, space)
        while self._take(b".") and self.tokens:
            token = self.tokens.pop()
            if token[0] == b"default":
                named = self.export_of(named, DEFAULT, at)
            else:
                named = self.use_at(x.MEMBER, token_text(token), token.start(), named, space)
        return named

    def _list(self, closing: bytes) -> list[Expr]:
        """Types up to a bracket, less the names that parameters and tuple items may have."""
        types = []
        while self.tokens and not self._take(closing):
            self._take(b"...")
            for skip in (1, 2):
                if self._next_is(b":", skip) and (skip == 1 or self._next_is(b"?", 1)):
                    del self.tokens[-1 - skip :]
                    break
            types.append(self.next_type())
            self._take(b",")
        return types

    def _record(self, at: int) -> Expr:
        index = self.define_at("", "object", at, at, at + 1, flags=ANONYMOUS)
        self.enter("class", index)
        while self.tokens and not self._take(b"}"):
            key = self.tokens.pop()
            text, start, flags = token_text(key).strip("'\""), key.start() + bool(key[2]), 0
            if key[0] == b"[":
                self._list(b"]")
                text, flags = INDEX, ANONYMOUS
            elif not (key[1] or key[2]):
                continue
            self._take(b"?")
            type_ = self.next_type() if self._take(b":") else 0
            self.define_at(
                text, "field", start, key.start(), key.end(), space=VALUE, flags=flags, type=type_
            )
            self.definitions[index].end = key.end()
        self.leave()
        return self.anonymous_type(index)


def token_text(token: Token) -> str:
    return token[0].decode(errors="replace")
