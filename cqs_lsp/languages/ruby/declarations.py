"""Lowers a Ruby file, its classes and modules, and their methods."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    EXPORTED,
    KEYWORD_ONLY,
    OPTIONAL,
    OTHER,
    PARTIAL,
    STATIC,
    TYPE,
    Definition,
    Kind,
)
from cqs_lsp.languages.ruby.calls import CallLowering, method_name
from cqs_lsp.languages.ruby.signatures import Signature
from cqs_lsp.languages.ruby.variables import BLOCK, CONSTANTS, Context

_ROOTS = frozenset({"Object", "Kernel", "BasicObject"})
_CORE = _ROOTS | {
    *("Array", "Hash", "String", "Symbol", "Integer", "Float", "Numeric", "Range", "Regexp"),
    *("Proc", "Method", "Module", "Class", "NilClass", "TrueClass", "FalseClass", "Enumerable"),
    *("Comparable", "Exception", "Time", "Date", "DateTime", "File", "IO", "Dir", "Set", "Struct"),
}


class DeclarationLowering(CallLowering):
    def lower(self, root: Node) -> None:
        """Code outside any class runs on an object of its own."""
        main = self.define_at("", "object", 0, 0, 0, space=0, flags=ANONYMOUS)
        home, this = self.enter("class", main), self.expression(x.DEFINED, main)
        self.scope, self.main = 0, home
        self.context = Context(home, 0, this, this)
        self.enter("block")
        self.visit_children(root)
        self._give_attributes_their_values()

    def _give_attributes_their_values(self) -> None:
        assigned: dict[tuple[int, str, int], list[Expr]] = {}
        attributes = [d for d in self.definitions if d.kind == "property" and d.space & OTHER]
        for index, d in enumerate(self.definitions if attributes else ()):
            if d.kind == "field" and d.space == OTHER:
                values = assigned.setdefault((d.scope, d.name, d.flags & STATIC), [])
                values.append(self.expression(x.DEFINED, index))
        for d in attributes:
            values = assigned.get((d.scope, d.name, d.flags & STATIC), [0])
            d.value = self.union([*values, d.value])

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
            self.derive_from_call(superclass, outer[1])
        yield
        self.scope, self.context, self.narrowed = outer

    def derive_from_call(self, call: Node, outer: Context) -> None:
        """Gives the current class the base that a call such as `Struct.new(:x)` makes."""
        raise NotImplementedError

    def on_singleton_class(self, node: Node) -> None:
        outer = self.scope, self.context
        self.context = self._singleton_of(node.child_by_field_name("value"), node)
        self.enter("block")
        self.visit_field(node, "body")
        self.scope, self.context = outer

    def _singleton_of(self, holder: Node | None, whole: Node) -> Context:
        context = replace(self.context, visibility=EXPORTED, variables={})
        owner = self.definitions[self.scopes[context.home].owner]
        if holder is not None and holder.type != "self":
            value = self.visit(holder)
            if holder.type not in CONSTANTS:  # one object, which nothing else knows
                index = self.define(None, "object", whole, space=0)
                self.definitions[index].bases = (value,)
                this = self.expression(x.DEFINED, index)
                return Context(self.enter("class", index), context.lexical, this, this)
            if self.text(holder) != owner.name:
                context.instance = self.instance(value)
                context.home = self.extension(holder, whole, context.instance)
        context.this = self.expression(x.META, context.instance)
        context.side = context.variable_side = 0 if context.home == self.main else STATIC
        return context

    # Methods

    def on_singleton_method(self, node: Node) -> Expr:
        outer = self.scope, self.context
        self.context = self._singleton_of(node.child_by_field_name("object"), node)
        value = self.on_method(node)
        self.scope, self.context = outer
        return value

    def declare_method(self, spelled: str, at: int, whole: Node, kind: Kind = "method") -> int:
        context = self.context
        name, space = method_name(spelled)
        flags = context.visibility | context.side | (0 if name else ANONYMOUS)
        span, home = (whole.start_byte, whole.end_byte), context.home
        index = self.define_at(name, kind, at, *span, scope=home, space=space, flags=flags)
        definition, owner = self.definitions[index], self.definitions[self.scopes[home].owner]
        if home == self.main and kind == "method":
            definition.kind, definition.scope = "function", 0
            definition.receiver = self.constant("Object")
        elif owner.kind == "extension" and owner.name in _ROOTS and not context.side:
            definition.receiver = self.constant("Object")
        elif name == "initialize" and not context.side:
            definition.kind = "constructor"
            traits = CALLABLE | x.IMPLICIT | x.IMPORT
            value = self.use_at(x.MEMBER, name, at, context.instance, traits)
            flags = STATIC | ANONYMOUS
            self.define_at(
                "new", "import", at, at, at, scope=home, space=space, flags=flags, value=value
            )
        return index

    def method_context(self, method: Definition | None) -> Context:
        context = self.context
        this = self.expression(x.META, context.instance) if context.side else context.instance
        return replace(
            context, this=this, variable_side=context.side, method=method, returns=[], yields=[]
        )

    def on_method(self, node: Node) -> Expr:
        field = node.child_by_field_name
        name, listed = field("name"), field("parameters")
        index = self.declare_method(self.text(name), (name or node).start_byte, node)
        definition = self.definitions[index]
        definition.header_end = (listed or name or node).end_byte
        outer = self.scope, self.context, self.narrowed, self.block_end
        self.context = context = self.method_context(definition)
        context.variables, self.narrowed, self.block_end = {}, {}, 0
        signature = self.signature(definition)
        self.enter("function", index)
        definition.parameters = self.parameters(listed)
        value = self.visit(field("body"))
        for child in node.named_children if node.has_error else ():
            if child.is_error:
                self.visit(child)
        definition.value = self.union(list(dict.fromkeys([value, *context.returns])))
        self._apply(signature, definition)
        self.scope, self.context, self.narrowed, self.block_end = outer
        return self.constant("Symbol")

    def _apply(self, signature: Signature, method: Definition) -> None:
        method.type, positional = signature.result, iter(signature.positional)
        for index in method.parameters:
            parameter = self.definitions[index]
            if not parameter.flags & KEYWORD_ONLY:
                parameter.type = signature.named.get(parameter.name) or next(positional, 0)
            elif not parameter.value or parameter.value != self.constant("Proc"):
                parameter.type = signature.named.get(parameter.name, 0)
        block, at = signature.named.get(BLOCK, 0), method.at
        if not block and (yields := self.context.yields):
            columns = zip_longest(*(values for _, values in yields), fillvalue=0)
            block, at = self.expression(x.SIGNATURE, 0, *map(self.union, columns)), yields[0][0]
        if block:
            # Callers depend on it, so it is not among the locals, which an edit may change freely.
            flags, home = KEYWORD_ONLY | OPTIONAL | ANONYMOUS, self.context.home
            index = self.define_at(BLOCK, "parameter", at, at, at, scope=home, space=0, flags=flags)
            self.definitions[index].type = block
            own = [i for i in method.parameters if self.definitions[i].name != BLOCK]
            method.parameters = (*own, index)

    def on_alias(self, node: Node) -> None:
        new, old = node.child_by_field_name("name"), node.child_by_field_name("alias")
        if new is not None and old is not None and new.type != "global_variable":
            self.alias(self._bare_name(new), self._bare_name(old), node)

    def _bare_name(self, node: Node) -> tuple[str, int]:
        is_symbol = node.type.endswith("symbol")
        return self.literal_name(node) if is_symbol else (self.text(node), node.start_byte)

    def alias(self, new: tuple[str, int], old: tuple[str, int], whole: Node) -> None:
        """A method of its own, which calls the other."""
        value = self.call(self.method_at(self.method_context(None).this, *old))
        if new[0]:
            self.definitions[self.declare_method(*new, whole)].value = value

    def on_undef(self, node: Node) -> None:
        for name in self.children(node):
            self.method_at(self.method_context(None).this, *self._bare_name(name))
