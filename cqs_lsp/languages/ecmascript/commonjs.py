"""Lowers what is assigned to `module.exports` and `exports`."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, EXPORTED
from cqs_lsp.languages.ecmascript.base import Frame, Name
from cqs_lsp.languages.ecmascript.linking import EXPORT
from cqs_lsp.languages.ecmascript.variables import VariableLowering


class CommonJsLowering(VariableLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.exported = 0  # the definition that `module.exports` has been set to

    def on_identifier(self, node: Node) -> Expr:
        value = super().on_identifier(node)
        is_exports = self.spells(node, b"exports") and not self.lookup("exports", self.scope)
        return self.defined(self.exported) if is_exports else value

    def on_member_expression(self, node: Node) -> Expr:
        value = super().on_member_expression(node)
        return self.defined(self.exported) if self.spells(node, b"module.exports") else value

    def module_exports(self, node: Node, value: Node | None) -> Expr:
        self.is_module = True
        while value is not None and value.type == "assignment_expression":
            if not self.spells(value.children[0], b"exports"):
                break
            value = value.child_by_field_name("right")
        if value is not None and value.type == "object" and value.named_child_count:
            return self._export_entries(node, value)
        exported, index = self.export_whole(node, value), 0
        if exported > 0 and value is not None:
            name = value if value.type == "identifier" else value.child_by_field_name("name")
            index = self.hoisted(self.text(name))
        elif self.operator(exported) == x.DEFINED:
            index = self.expressions[2 - exported]
        has_members = self.definitions[index].kind in ("class", "function", "object")
        self.exported = index if has_members else 0
        return exported

    def _export_entries(self, node: Node, literal: Node) -> Expr:
        count, module = len(self.definitions), self.defined(0)
        expected = self.tagged_type(self.doc(node), "type")
        spread = self.entries(literal, 0, Frame(0, module), expected, EXPORT)
        self.scopes[0].reexports += tuple(spread)
        for entry in self.definitions[count:]:
            is_plain = entry.flags & EXPORTED and entry.kind == "variable" and not entry.type
            if is_plain and self._is_name_or_import(entry.value):
                entry.kind, entry.space = "import", ANY
                self.add_role(entry.value, ANY | x.IMPORT)
                if entry.value > 0 and self.uses[entry.value] == x.NAME:
                    local = self.source[self.uses[entry.value + x.USE_AT] : entry.end]
                    self.list_export(local.decode(errors="replace"), entry.name)
        return module

    def _is_name_or_import(self, value: Expr) -> bool:
        if value > 0 and self.uses[value] == x.NAME:
            return True
        while value > 0 and self.uses[value] == x.MEMBER:
            value = self.uses[value + x.USE_RECEIVER]
        last = self.expressions[3 - value] if self.operator(value) == x.FIRST else 0
        return last > 0 and self.uses[last] == x.MODULE

    def named_export(self, name: Name, node: Node, value: Node | None) -> Expr:
        self.is_module = True
        if value is not None and self.source.endswith(b"void 0", 0, value.end_byte):
            return self.constant("")  # a compiler's placeholder
        if value is not None and value.type == "identifier":
            return self.export_local(name, self.name(value), node, 0)
        if self.is_required(value):
            return self.defined(self.alias(name, node, self.visit(value), EXPORT, 0))
        doc = self.doc(node)
        type_ = self.tagged_type(doc, "type")
        owner = None if name.text[:1].isupper() else Frame(0, self.defined(0))
        return self.defined(
            self.assign(name, "constant", node, value, EXPORT, type_, doc=doc, scope=0, owner=owner)
        )
