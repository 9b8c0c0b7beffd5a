"""Lowers Python's type annotations, quoted ones included."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.languages.lowering import Lowering

_WRAPPERS = frozenset(
    {"Annotated", "ClassVar", "Final", "InitVar", "Mapped", "NotRequired", "ReadOnly", "Required"}
    | {"Unpack"}
)
_TYPE_NAME = re.compile(
    rb"(?:\w+\.)*(?:_*[A-Z][A-Z\d]*[a-z]\w*|None|str|bytes|int|float|bool|list|dict|set|tuple|type)"
)
_QUOTED_TOKEN = re.compile(rb"""(?P<name>[^\W\d][\w\x80-\xff]*)|"[^"]*"|'[^']*'|\.\.\.|\S""")
Token = re.Match[bytes]


class AnnotationLowering(Lowering):
    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return 0
        match node.type:
            case "type" | "parenthesized_expression":
                return self.annotation(self.first_child(node))
            case "identifier" | "attribute":
                return self._generic(self.text(node), self.visit(node), [])
            case "member_type":
                owner, name = node.named_children[0], node.named_children[-1]
                return self.instance(self.member(self.visit(owner.named_child(0)), name))
            case "generic_type" | "subscript":
                return self._subscripted(node)
            case "union_type" | "binary_operator":
                return self.union([self.annotation(child) for child in self.children(node)])
            case "list" | "tuple":
                return self.expression(x.TUPLE, *map(self.annotation, self.children(node)))
            case "string" if node.named_child_count == 3:
                content = node.named_children[1]
                tokens = _QUOTED_TOKEN.finditer(self.source, content.start_byte, content.end_byte)
                return self._quoted(list(tokens)[::-1])
            case "none":
                return self.constant("")
            case "ellipsis":
                return self.constant("...")
        self.visit(node)
        return 0

    def spells_a_type(self, node: Node | None) -> bool:
        """Whether an expression is, by the way that its names are written, probably a type."""
        if node is None:
            return False
        match node.type:
            case "subscript" | "parenthesized_expression":
                return self.spells_a_type(self.first_child(node))
            case "binary_operator":
                is_union = self.text(node.child_by_field_name("operator")) == "|"
                return is_union and any(map(self.spells_a_type, self.children(node)))
        return _TYPE_NAME.fullmatch(self.source, node.start_byte, node.end_byte) is not None

    def subscripts(self, node: Node) -> list[Node]:
        """The generic and its arguments, which the grammar nests in two ways."""
        generic, *arguments = self.children(node)
        if node.type == "generic_type" and arguments:
            arguments = self.children(arguments[0])
        return [generic, *arguments]

    def _subscripted(self, node: Node) -> Expr:
        generic, *nodes = self.subscripts(node)
        name, named = self.text(generic), self.visit(generic)
        last = name.rpartition(".")[2]
        if last == "Literal" and nodes:
            inner = (self.first_child(n) if n.type == "type" else n for n in nodes)
            return self.union([self.visit(value) for value in inner])
        typed = 1 if last == "Annotated" else len(nodes)
        arguments = [self.annotation(argument) for argument in nodes[:typed]]
        for value in nodes[typed:]:
            self.visit(value)
        return self._generic(name, named, arguments)

    def _generic(self, spelled: str, named: Expr, arguments: list[Expr]) -> Expr:
        name = spelled.rpartition(".")[2]
        if name in ("Optional", "Union") and arguments:
            return self.union(arguments)
        if name in _WRAPPERS:
            return arguments[0] if arguments else 0
        match name, arguments:
            case "Any" | "TypeAlias", _:
                return 0
            case "None", _:
                return self.constant("")
            case "Literal", _:
                return self.constant("str")
            case "Self", _ if owner := self.enclosing("class"):
                return self.expression(x.SELF, owner.owner)
            case "type" | "Type", [inner]:
                return self.expression(x.META, inner)
            case "tuple" | "Tuple", [_, *_] if arguments[-1] != self.constant("..."):
                return self.expression(x.TUPLE, *arguments)
            case "Callable", [taken, result]:
                is_list = taken < 0 and self.expressions[-taken] == x.TUPLE
                count = self.expressions[1 - taken] if is_list else 0
                return self.expression(
                    x.SIGNATURE, result, *self.expressions[2 - taken : 2 - taken + count]
                )
        return self.instance(named, *arguments)

    def _quoted(self, tokens: list[Token]) -> Expr:
        """Reads a union off the end of the reversed tokens."""
        options = [self._quoted_option(tokens)]
        while _take(tokens, b"|"):
            options.append(self._quoted_option(tokens))
        return self.union(options)

    def _quoted_option(self, tokens: list[Token]) -> Expr:
        if _take(tokens, b"["):
            return self.expression(x.TUPLE, *self._quoted_list(tokens))
        if _take(tokens, b"..."):
            return self.constant("...")
        named, name = 0, ""
        while tokens and (token := tokens.pop())["name"]:
            name = token[0].decode(errors="replace")
            named = self.use_at(x.MEMBER if named else x.NAME, name, token.start(), named)
            if not _take(tokens, b"."):
                break
        return self._generic(name, named, self._quoted_list(tokens) if _take(tokens, b"[") else [])

    def _quoted_list(self, tokens: list[Token]) -> list[Expr]:
        items = []
        while tokens and not _take(tokens, b"]"):
            items.append(self._quoted(tokens))
            _take(tokens, b",")
        return items


def _take(tokens: list[Token], text: bytes) -> bool:
    return bool(tokens and tokens[-1][0] == text and tokens.pop())
