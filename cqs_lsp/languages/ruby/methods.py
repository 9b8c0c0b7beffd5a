"""Lowers Ruby's methods and attributes, on classes and on their instances."""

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
    STATIC,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.ruby.calls import CallLowering, method_name
from cqs_lsp.languages.ruby.signatures import Signature
from cqs_lsp.languages.ruby.variables import BLOCK, CONSTANTS, Context

ROOTS = frozenset({"Object", "Kernel", "BasicObject"})


class MethodLowering(CallLowering):
    main = 0  # the scope of the object that code outside any class runs on

    @property
    def owner(self) -> Definition:
        return self.definitions[self.scopes[self.context.home].owner]

    def literal_names(self, arguments: list[Node]) -> list[tuple[str, int]]:
        """The symbols and strings among the arguments. The others are visited."""
        names = []
        for argument in arguments:
            if (literal := self.literal_name(argument))[0]:
                names.append(literal)
            else:
                self.visit(argument)
        return names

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
        elif owner.kind == "extension" and owner.name in ROOTS and not context.side:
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

    def declare_attribute(self, name: str, at: int, whole: Node, space: int) -> Definition:
        attribute = self.definitions[self.declare_method(name, at, whole, "property")]
        attribute.space = space
        attribute.value = 0 if space & VALUE else self.constant("")  # anyone may write anything
        return attribute

    def give_attributes_their_values(self) -> None:
        assigned: dict[tuple[int, str, int], list[Expr]] = {}
        attributes = [d for d in self.definitions if d.kind == "property" and d.space & OTHER]
        for index, d in enumerate(self.definitions if attributes else ()):
            if d.kind == "field" and d.space == OTHER:
                values = assigned.setdefault((d.scope, d.name, d.flags & STATIC), [])
                values.append(self.expression(x.DEFINED, index))
        for d in attributes:
            values = assigned.get((d.scope, d.name, d.flags & STATIC), [0])
            d.value = self.union([*values, d.value])
