"""The walk that turns a syntax tree into facts. Each language adds `on_<node type>` methods."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node, Tree

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.builder import FactsBuilder
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, Facts, Kind

Handler = Callable[[Any, Node], Expr | None]
_ERROR = 0xFFFF


class Lowering(FactsBuilder):
    """A handler returns its node's value, if it has one; other nodes are walked through.

    Any child may be absent or an ERROR in half-typed code, so these methods all accept None.
    """

    literals: ClassVar[Mapping[str, str]] = {}
    """Node type -> the built-in type of such a literal; "" for null."""
    ignored: ClassVar[Iterable[str]] = ("comment",)
    transparent: ClassVar[Iterable[str]] = ("parenthesized_expression",)
    """Nodes whose value is their last child's."""
    blocks: ClassVar[Iterable[str]] = ()
    """Nodes that only open a scope."""
    contextual: ClassVar[frozenset[str]] = frozenset()
    """Nodes whose handlers ask for `expected_of`, such as lambdas."""
    handlers: ClassVar[dict[str, Handler]]

    def __init_subclass__(cls) -> None:
        cls.handlers = {
            **dict.fromkeys(cls.ignored, cls._ignore),
            **dict.fromkeys(cls.literals, cls._literal),
            **dict.fromkeys(cls.transparent, cls.last_value),
            **dict.fromkeys(cls.blocks, cls.block),
            **{name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")},
        }

    @classmethod
    @cache
    def _handlers_in(cls, grammar: Grammar) -> dict[int, Handler]:
        """By kind, which a node gives without making a string."""
        kinds = range(grammar.node_kind_count)
        named = ((kind, grammar.node_kind_for_id(kind) or "") for kind in (*kinds, _ERROR))
        return {kind: cls.handlers.get(name, cls.visit_children) for kind, name in named}

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.handler_of: dict[int, Handler] = {}
        self.narrowed: dict[str, Expr] = {}  # `x` or `self.x` -> its type at this point
        self._expected: dict[int, Expr] = {}
        self._constants: dict[str, Expr] = {}

    def facts_of(self, tree: Tree) -> Facts:
        self.handler_of = self._handlers_in(tree.language)
        self.lower(tree.root_node)
        return self.facts()

    def lower(self, root: Node) -> None:
        self.visit_children(root)

    def visit(self, node: Node | None) -> Expr:
        return 0 if node is None else self.handler_of[node.kind_id](self, node) or 0

    def visit_children(self, node: Node | None) -> None:
        if node is not None:
            handler_of = self.handler_of
            for child in node.named_children:
                handler_of[child.kind_id](self, child)

    def visit_field(self, node: Node, field: str) -> Expr:
        return self.visit(node.child_by_field_name(field))

    def last_value(self, node: Node) -> Expr:
        values = [self.visit(child) for child in self.children(node)]
        return values[-1] if values else 0

    def block(self, node: Node) -> None:
        self.enter("block")
        self.visit_children(node)
        self.leave()

    @staticmethod
    def children(node: Node | None) -> list[Node]:
        """Named children, less comments."""
        return [] if node is None else [c for c in node.named_children if not c.is_extra]

    @staticmethod
    def first_child(node: Node) -> Node | None:
        """The first named one that is no comment. `Node.named_child` raises where there is none."""
        return next((child for child in node.named_children if not child.is_extra), None)

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def constant(self, builtin: str) -> Expr:
        """A value of a built-in type without type arguments; null for ""."""
        if builtin not in self._constants:
            made = self.builtin(builtin) if builtin else self.expression(x.NOTHING)
            self._constants[builtin] = made
        return self._constants[builtin]

    # Definitions and uses

    def define(
        self, name: Node | None, kind: Kind, whole: Node | None = None, **fields: int
    ) -> int:
        """Defines a name; without one, an anonymous definition that starts where `whole` does."""
        whole = whole or name
        assert whole is not None
        start, end = whole.start_byte, whole.end_byte
        if name is None or name.is_missing:
            fields["flags"] = fields.get("flags", 0) | ANONYMOUS
            return self.define_at("", kind, start, start, end, **fields)
        return self.define_at(self.text(name), kind, name.start_byte, start, end, **fields)

    def use(self, name: Node | None, traits: int = ANY) -> Expr:
        return self.member(0, name, traits, x.NAME)

    def member(
        self, receiver: Expr, name: Node | None, traits: int = ANY, form: int = x.MEMBER
    ) -> Expr:
        if name is None:
            return 0
        at = name.start_byte
        text = self.source[at : name.end_byte].decode(errors="replace")
        return self.use_at(form, text, at, receiver, traits) if text else 0

    def module(self, specifier: str, at: int, implicit: bool = False) -> Expr:
        """`implicit` where the specifier does not stand at `at` letter for letter."""
        return self.use_at(x.MODULE, specifier, at, 0, ANY | x.IMPORT | implicit * x.IMPLICIT)

    # Calls, and the types that flow down into arguments

    def call_with(self, callee: Expr, arguments: Sequence[Node]) -> Expr:
        call, expressions = self.call(callee), self.expressions
        expressions[1 - call] += len(arguments)
        expressions += [0] * len(arguments)
        for index, node in enumerate(arguments):
            expressions[3 - call + index] = self.argument(node, call, index)
        return call

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        """Override to unwrap named and spread arguments."""
        if node.type in self.contextual:
            self._expected[node.id] = self.expression(x.EXPECTED, call, index)
        return self.visit(node)

    def named_argument(self, name: Node | None, value: Expr, call: Expr) -> Expr:
        self.member(call, name, form=x.KEYWORD)
        return self.expression(x.NAMED, self.intern(self.text(name)), value)

    def visit_expecting(self, node: Node | None, expected: Expr) -> Expr:
        if node is not None and expected and node.type in self.contextual:
            self._expected[node.id] = expected
        return self.visit(node)

    def expected_of(self, node: Node) -> Expr:
        return self._expected.pop(node.id, 0)

    def visit_narrowed(self, node: Node | None, narrowed: Mapping[str, Expr]) -> Expr:
        """Visits a branch. What it narrows ends with it, and what it assigns stays unnarrowed."""
        outer = self.narrowed
        if not outer and not narrowed:
            value = self.visit(node)
            self.narrowed = {}
            return value
        self.narrowed = {**outer, **narrowed}
        value = self.visit(node)
        self.narrowed = {path: type_ for path, type_ in outer.items() if path in self.narrowed}
        return value

    def _ignore(self, node: Node) -> None:
        pass

    def _literal(self, node: Node) -> Expr:
        return self.constant(self.literals[node.type])
