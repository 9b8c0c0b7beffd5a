"""Lowers a Go file: its package, imports, types, functions and methods."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ENTRY, FILE_LOCAL, PARTIAL, TEST, Definition, Kind
from cqs_lsp.languages.go.modules import OWN_PACKAGE, usual_name
from cqs_lsp.languages.go.statements import StatementLowering
from cqs_lsp.languages.go.types import BODIES, NAMES

_SCRIPT = re.compile(rb"^//\s*(?:go:build|\+build) +ignore\b", re.MULTILINE)
_TEST = re.compile(rb"(?:Test|Benchmark|Fuzz)(?![a-z])\w*\s*\(\s*\w*\s*\*\s*(?:\w+\.)?[TBF]\s*\)")
_LINKED = (b"//export ", b"//go:linkname ", b"//go:wasmexport ")


class GoLowering(StatementLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._unnamed_imports: list[Definition] = []
        self._last_block = -1  # the extension block of the method just before

    def lower(self, root: Node) -> None:
        package = self.module(OWN_PACKAGE, 0, implicit=True)
        self.open(package)
        for child in self.children(root):
            self.visit(child)
            if child.type != "method_declaration":
                self._last_block = -1
        self._name_odd_imports(package)

    def on_package_clause(self, node: Node) -> None:
        name, file = self.text(node.children[-1]), self.definitions[0]
        file.name = f"<{name}>"
        above = node.prev_sibling
        if above is not None and above.end_point.row + 1 == node.start_point.row:
            start = self.source.rfind(b"\n\n", 0, above.start_byte) + 1
            file.doc = start, above.end_byte
        if name == "main" or name.endswith("_test"):
            file.flags |= FILE_LOCAL
        if name == "main" and _SCRIPT.search(self.source, 0, node.start_byte):
            self.enter("namespace")  # it is run alone, so it shares nothing with its neighbours

    def on_import_spec(self, node: Node) -> None:
        path, name = node.children[-1], node.child_by_field_name("name")
        specifier = self.text(path)[1:-1]
        if not specifier:
            return
        module = self.module(specifier, path.start_byte + 1)
        if name is None:
            index = self._import(usual_name(specifier), node.start_byte, node.end_byte, module)
            self._unnamed_imports.append(self.definitions[index])
        elif name.type == "dot":
            self.open(module)
        elif name.type == "package_identifier":
            self.define(name, "import", node, space=NAMES, flags=FILE_LOCAL, value=module)

    def _import(self, name: str, start: int, end: int, value: Expr) -> int:
        flags = FILE_LOCAL | ANONYMOUS
        return self.define_at(
            name, "import", start, start, end, space=NAMES, flags=flags, value=value
        )

    def _name_odd_imports(self, package: Expr) -> None:
        """Go refuses unused imports, so one whose usual name is unused goes by another."""
        odd = [i for i in self._unnamed_imports if i.name not in self.qualifiers]
        if not odd:
            return
        paths = list(self.names)
        for name in sorted(self.qualifiers - {d.name for d in self.definitions}):
            alike = [
                i
                for i in odd
                if name in re.sub(r"\W", "", paths[self.uses[i.value + x.USE_NAME]].lower())
            ]
            for unnamed in (alike or odd * (len(odd) == 1))[:1]:
                own = self.implicit_member(package, name, unnamed.at)
                meant = self.expression(x.FIRST, own, unnamed.value)
                self._import(name, unnamed.start, unnamed.end, meant)

    def on_type_declaration(self, node: Node) -> None:
        for spec, whole in self.specs(node):
            name, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
            if name is None or written is None:
                self.visit(spec)
                continue
            kind: Kind = "alias" if spec.type == "type_alias" else BODIES.get(written.type, "class")
            outer = self.scope
            index = self.declare(name, kind, whole)
            definition = self.definitions[index]
            if self.scopes[outer].kind in ("function", "block"):
                definition.visible_from = name.start_byte
            elif kind != "alias":
                definition.flags |= PARTIAL  # each platform's file may declare it anew
            self.type_parameters(spec, definition)
            if kind == "alias":
                definition.type = self.visit(written)
            elif kind == "class":
                definition.bases = (self.visit(written),)
                self.enter("class", index)
            else:
                self.members(index, written)
            self.scope = outer

    def on_function_declaration(self, node: Node) -> None:
        outer, index = self.scope, self.declare(node.child_by_field_name("name"), "function", node)
        definition = self.definitions[index]
        above = self.source.rfind(b"\n", 0, max(node.start_byte - 1, 0)) + 1
        if definition.name in ("main", "init", "TestMain") or self.source.startswith(
            _LINKED, above
        ):
            definition.flags |= ENTRY
        elif _TEST.match(self.source, definition.at):
            definition.flags |= TEST
        if definition.name == "init":
            definition.space = 0  # there may be many, and none can be named
        self.type_parameters(node, definition)
        self.body(node, index)
        self.scope = outer

    def on_method_declaration(self, node: Node) -> None:
        outer = self.scope
        receiver = next(iter(self.children(node.child_by_field_name("receiver"))), None)
        written = receiver and receiver.child_by_field_name("type")
        while written is not None and written.type in self.transparent:
            written = written.named_children[-1]
        if receiver is None or written is None:
            return self.on_function_declaration(node)
        name = written.child_by_field_name("type") or written
        named = self.named(name)
        self._enter_block(node, name, named, written.child_by_field_name("type_arguments"))
        index = self.declare(node.child_by_field_name("name"), "method", node)
        self.signature(node, index)
        if variable := receiver.child_by_field_name("name"):
            # With no type arguments, its fields keep the constraints that the type gave them.
            start = self.definitions[index].header_end
            self.declare(
                variable, "parameter", receiver, type=self.instance(named), visible_from=start
            )
        self.statements(node)
        self.scope = outer

    def _enter_block(self, method: Node, name: Node, named: Expr, parameters: Node | None) -> None:
        """A run of methods on one type shares an extension block."""
        last = self.definitions[self._last_block] if self._last_block >= 0 else None
        if last is not None and last.name == self.text(name) and parameters is None:
            last.end, self.scope = method.end_byte, last.body
            return
        self._last_block = index = self.define(name, "extension", method)
        if parameters is not None:
            self.enter("block")
        variables = [self.declare(p, "type_parameter", p) for p in self.children(parameters)]
        arguments = [self.instance(self.expression(x.DEFINED, v)) for v in variables]
        self.definitions[index].receiver = self.instance(named, *arguments)
        self.enter("class", index)
