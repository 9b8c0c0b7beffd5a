"""Lowers `use` trees and `extern crate`."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ANY,
    EXPORTED,
    FIRST_LANGUAGE_FLAG,
    NESTED_ONLY,
    TYPE,
)
from cqs_lsp.languages.rust import modules
from cqs_lsp.languages.rust.macros import MacroLowering

RESTRICTED = FIRST_LANGUAGE_FLAG  # `pub(crate)` and the like
_STANDARD = ("std::", "core::", "alloc::")


class ImportLowering(MacroLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.above: list[Node] = []  # the attributes and comments before the item at hand
        self._conditional: dict[int, Expr] = {}  # by scope: its globs that `cfg` chooses among

    def attributes(self) -> list[str]:
        """Those of the item at hand, without their brackets."""
        return [self.text(a)[2:-1].strip() for a in self.above if a.type == "attribute_item"]

    def visibility(self, node: Node) -> int:
        modifier = node.children[0]
        if modifier.type == "visibility_modifier":
            return EXPORTED if modifier.child_count == 1 else RESTRICTED
        return NESTED_ONLY if self.scopes[self.scope].kind == "module" else 0

    def on_use_declaration(self, node: Node) -> None:
        if (tree := node.child_by_field_name("argument")) is None:
            return
        home = self.scope
        self.enter("block")
        self.open(self.special(modules.USE_ROOT))
        self._tree(tree, 0, "", node, home)
        self.leave()

    def on_extern_crate_declaration(self, node: Node) -> None:
        name, alias = map(node.child_by_field_name, ("name", "alias"))
        is_own = self.text(name) == "self"
        crate = self.special(modules.CRATE) if is_own else self.use(name, TYPE | x.IMPORT)
        flags = self.visibility(node)
        self.define(alias or name, "import", node, space=TYPE, flags=flags, value=crate)

    def _tree(self, tree: Node, prefix: Expr, last: str, whole: Node, home: int) -> None:
        """`prefix` is the path before the enclosing braces, and `last` its last word."""
        if tree.type == "use_list":
            for branch in self.children(tree):
                self._tree(branch, prefix, last, whole, home)
        elif tree.type == "scoped_use_list":
            path, branches = tree.child_by_field_name("path"), tree.children[-1]
            before = self._under(prefix, path, TYPE)
            self._tree(branches, before, self.text(path).rpartition(":")[2], whole, home)
        elif tree.type == "use_wildcard":
            opened = self._under(prefix, next(iter(self.children(tree)), None), TYPE)
            # The prelude has what matters of std, and must not come before another glob.
            if not self.text(whole.child_by_field_name("argument")).startswith(_STANDARD):
                self._glob(opened, home)
        else:
            self._leaf(tree, prefix, last, whole, home)

    def _glob(self, opened: Expr, home: int) -> None:
        scope = self.scopes[home]
        if any(attribute.startswith("cfg(") for attribute in self.attributes()):
            if rival := self._conditional.get(home):
                scope.opens = tuple(glob for glob in scope.opens if glob[0] != rival)
                scope.reexports = tuple(glob for glob in scope.reexports if glob != rival)
                opened = self.union((rival, opened))
            self._conditional[home] = opened
        scope.opens += ((opened, 0),)
        scope.reexports += (opened,)

    def _leaf(self, tree: Node, prefix: Expr, last: str, whole: Node, home: int) -> None:
        is_renamed = tree.type == "use_as_clause"
        path = tree.children[0] if is_renamed else tree
        name = tree.children[-1] if is_renamed or tree.type == "scoped_identifier" else tree
        value = self._under(prefix, path, ANY)
        inner, self.scope = self.scope, home
        flags = self.visibility(whole)
        if name.type == "self":
            at, flags = name.start_byte, flags | ANONYMOUS
            self.define_at(last, "import", at, at, name.end_byte, space=TYPE, flags=flags)
            self.definitions[-1].value = value
        elif name.type == "identifier" and self.text(name) != "_":
            self.define(name, "import", tree, flags=flags, value=value)
        self.scope = inner

    def _under(self, prefix: Expr, path: Node | None, space: int) -> Expr:
        if path is None or (prefix and path.type == "self"):
            return prefix
        if not prefix:
            return self.path(path, space | x.IMPORT)
        if path.type == "scoped_identifier":
            prefix = self._under(prefix, path.child_by_field_name("path"), TYPE)
            path = path.children[-1]
        return self.segment(prefix, path, space | x.IMPORT)
