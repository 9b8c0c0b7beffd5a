"""Lowers a Ruby file, and its classes and modules."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    ENTRY,
    EXPORTED,
    PARTIAL,
    STATIC,
    TYPE,
    VALUE,
    Kind,
)
from cqs_lsp.languages.ruby.methods import ROOTS, MethodLowering
from cqs_lsp.languages.ruby.variables import CONSTANTS, Context

_MAKERS = ("Struct.new", "Data.define", "Class.new", "Module.new")
_CORE = ROOTS | {
    *("Array", "Hash", "String", "Symbol", "Integer", "Float", "Numeric", "Range", "Regexp"),
    *("Proc", "Method", "Module", "Class", "NilClass", "TrueClass", "FalseClass", "Enumerable"),
    *("Comparable", "Exception", "Time", "Date", "DateTime", "File", "IO", "Dir", "Set", "Struct"),
}


class DeclarationLowering(MethodLowering):
    def lower(self, root: Node) -> None:
        """Code outside any class runs on an object of its own."""
        main = self.define_at("", "object", 0, 0, 0, space=0, flags=ANONYMOUS)
        home, this = self.enter("class", main), self.expression(x.DEFINED, main)
        self.scope, self.main = 0, home
        self.context = Context(home, 0, this, this)
        self.enter("block")
        self.visit_children(root)
        self.give_attributes_their_values()

    # Classes and modules

    def on_class(self, node: Node) -> None:
        field, outer = node.child_by_field_name, self.scope
        path, superclass = field("name"), field("superclass")
        if path is None or path.type not in CONSTANTS:
            self.visit_children(node)
            return
        name, home = self.constant_home(path)
        if home == 0 and self.text(name) in _CORE and superclass is None:
            self.scope = 0
            extended = self.constant("Module" if self.text(name) == "Class" else self.text(name))
            index = self.scopes[self.extension(name, node, extended)].owner
            self.scope = outer
        else:
            index = self.declare_class(
                name, "class" if node.type == "class" else "trait", node, home
            )
        definition = self.definitions[index]
        definition.header_end = (superclass or path).end_byte
        self.signature(definition)
        with self.class_body(index, superclass and self.first_child(superclass)):
            self.visit(field("body"))
            for child in node.named_children if node.has_error else ():
                if child.is_error:
                    self.visit(child)
        self.scope = outer

    on_module = on_class

    def declare_class(self, name: Node, kind: Kind, whole: Node, home: int) -> int:
        index = self.define(name, kind, whole, scope=home, space=TYPE, flags=PARTIAL | EXPORTED)
        if self.text(name) == "ClassMethods":  # by convention, what includes `home` extends it
            self.scopes[home].reexports += (self.instance(self.expression(x.DEFINED, index)),)
        return index

    @contextmanager
    def class_body(
        self, index: int, superclass: Node | None = None, is_block: bool = False
    ) -> Iterator[None]:
        """A body that is a block still sees the locals and the constants around it."""
        definition, outer = self.definitions[index], (self.scope, self.context, self.narrowed)
        is_made = superclass is not None and superclass.type == "call"
        base = 0 if is_made else self.instance(self.visit(superclass))
        definition.bases += (base,) if base else ()
        if definition.body < 0:
            above = self.scopes[definition.scope].namespace or ""
            dotted = None if is_block else f"{above}.{definition.name}".lstrip(".")
            self.enter("class", index, dotted)
        home = self.scope = definition.body
        instance = self.expression(x.SELF, index)
        this = self.expression(x.META, instance)
        self.context = Context(home, home, instance, this, variable_side=STATIC)
        if is_block:
            self.context.lexical, self.context.variables = outer[1].lexical, {**outer[1].variables}
        self.narrowed = {}
        self.enter("block")
        if superclass is not None and is_made:
            self._derive_from_call(superclass, outer[1])
        yield
        self.scope, self.context, self.narrowed = outer

    # Classes that a call makes

    def on_assignment(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None or left.type not in CONSTANTS or not self._maker(right):
            return super().on_assignment(node)
        name, home = self.constant_home(left)
        is_module = self._maker(right) == "Module.new"
        index = self.declare_class(name, "trait" if is_module else "class", node, home)
        with self.class_body(index, right, is_block=True):
            if block := right.child_by_field_name("block"):
                self.parameters(block.child_by_field_name("parameters"))
                self.visit_field(block, "body")
        return self.expression(x.DEFINED, index)

    def _maker(self, node: Node) -> str:
        method = node.child_by_field_name("method") if node.type == "call" else None
        if method is None or method.end_byte - node.start_byte > 20:
            return ""
        spelled = self.source[node.start_byte : method.end_byte].decode().lstrip(":")
        return spelled if spelled in _MAKERS else ""

    def _derive_from_call(self, call: Node, outer: Context) -> None:
        owner, maker = self.owner, self._maker(call)
        arguments = self.children(call.child_by_field_name("arguments"))
        if maker in ("Struct.new", "Data.define"):
            owner.bases += (self.constant(maker.partition(".")[0]),)
            for name, at in self.literal_names(arguments):
                field = self.declare_attribute(name, at, call, CALLABLE | VALUE)
                field.flags |= ENTRY  # its place is part of the constructor
                field.start, field.end = at - 1, field.name_end
            return
        inner, self.context = (self.scope, self.context), outer
        self.scope = self.scopes[owner.body].parent
        made = [self.visit(one) for one in arguments] if maker else [self.visit(call)]
        owner.bases += tuple(map(self.instance, made))
        self.scope, self.context = inner
