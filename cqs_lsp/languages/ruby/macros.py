"""Lowers the calls that declare something: Ruby's own, and those of Rails, RSpec and Minitest."""

from collections.abc import Callable
from dataclasses import replace

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    ANY,
    CALLABLE,
    ENTRY,
    EXPORTED,
    OTHER,
    STATIC,
    TEST,
    TYPE,
    VALUE,
)
from cqs_lsp.languages.ruby.declarations import DeclarationLowering
from cqs_lsp.languages.ruby.variables import CONSTANTS

_READER, _WRITER = CALLABLE | OTHER, VALUE | OTHER
_ATTRIBUTES = {
    "attr": _READER, "attr_reader": _READER, "attr_writer": _WRITER,
    "attr_accessor": _READER | _WRITER,
}  # fmt: skip
_CLASS_ATTRIBUTES = ("class_attribute", "cattr_accessor", "mattr_accessor", "cattr_reader",
                     "mattr_reader")  # fmt: skip
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many", "attribute")
_CALLBACKS = ("before_", "after_", "around_", "skip_before_", "prepend_before_")
_GROUPS = ("describe", "context", "feature", "shared_examples", "shared_context")
_EXAMPLES = ("it", "specify", "example", "scenario", "test", "should")
_HOOKS = ("before", "after", "around", "setup", "teardown")


class RubyLowering(DeclarationLowering):
    def on_call(self, node: Node) -> Expr:
        field, context = node.child_by_field_name, self.context
        holder, name = field("receiver"), field("method")
        word = self.text(name)
        if holder is not None:
            if word in ("extend", "include") and context.method is not None:
                return self._in_hook(node, holder, name)
            if word not in _GROUPS or self.text(holder) != "RSpec":
                return self.call_on(self.visit(holder), name, node)
            self.visit(holder)
        macro = _MACROS.get(word) or (_MACROS["validate"] if word.startswith(_CALLBACKS) else None)
        if macro and (context.method is None or word.startswith("require")):
            if macro(self, word, node, self.children(field("arguments"))):
                self.call(self.member(context.this, name, CALLABLE), self.expression(x.SPREAD, 0))
                return 0
        inside = None
        if context.method is None and context.variable_side and field("block"):
            # In a class body a block may as well be kept, to run on an instance.
            either = self.union([context.this, context.instance])
            inside = replace(context, this=either, variable_side=context.side)
        return self.call_on(context.this, name, node, inside)

    # Each macro says whether it has lowered the call's arguments and block.

    def _require(self, word: str, node: Node, arguments: list[Node]) -> bool:
        for path, at in self.literal_names(arguments[word == "autoload" :]):
            own = self.expression(x.DEFINED, 0) if word == "require_relative" else 0
            self.use_at(x.MODULE, path, at, own, ANY | x.IMPORT)
        if word == "autoload" and arguments and (named := self.literal_name(arguments[0]))[0]:
            self.use_at(x.NAME, *named, 0, TYPE | x.IMPORT)
        return True

    def _mix_in(self, word: str, node: Node, arguments: list[Node]) -> bool:
        """The last module to be included is the first to be searched."""
        modules = tuple(self.instance(self.visit(argument)) for argument in arguments)
        if word == "extend" or self.context.side:
            self.scopes[self.context.home].reexports += modules[::-1]
        else:
            self.owner.bases = (*modules, *self.owner.bases)
        return True

    def _in_hook(self, node: Node, holder: Node, name: Node | None) -> Expr:
        """What `base.extend(Macros)` in `def self.included(base)` gives, the module brings."""
        method = self.context.method
        is_hook = method is not None and method.name in ("included", "prepended")
        if not is_hook or holder.type != "identifier":
            return self.call_on(self.visit(holder), name, node)
        self.visit(holder)
        # Says that the hook adds to a type, so that an edit to it counts as more than local.
        self.define(None, "variable", node, space=0, receiver=self.context.instance)
        outer, self.context = self.context, replace(self.context, side=0)
        self._mix_in(self.text(name), node, self.children(node.child_by_field_name("arguments")))
        self.context = outer
        return 0

    def _attributes(self, word: str, node: Node, arguments: list[Node]) -> bool:
        if word in _ASSOCIATIONS:
            self.visit_field(node, "block")
        for name, at in self.literal_names(arguments)[: 1 if word in _ASSOCIATIONS else None]:
            attribute = self.declare_attribute(
                name, at, node, _ATTRIBUTES.get(word, CALLABLE | VALUE)
            )
            attribute.flags |= STATIC * (word in _CLASS_ATTRIBUTES) | ENTRY * (
                word in _ASSOCIATIONS
            )
            outer = self.scope
            attribute.type, self.scope = self.signature(attribute).result, outer
        return True

    def _delegate(self, word: str, node: Node, arguments: list[Node]) -> bool:
        target: Node | None = arguments[0] if arguments else None
        names = arguments[1:]
        if word == "delegate":
            options = {self.text(p.child(0)): p.children[-1] for p in arguments if p.type == "pair"}
            if "prefix" in options or "to" not in options:
                return False
            target, names = options["to"], [a for a in arguments if a.type != "pair"]
        this, (held, at) = self.method_context(None).this, self.literal_name(target)
        if held.startswith("@"):
            receiver = self.use_at(x.MEMBER, held[1:], at + 1, this, OTHER)
        else:
            receiver = self.call(self.method_at(this, held, at)) if held else self.visit(target)
        literals = self.literal_names(names)
        for name, at in literals[-1:] if word == "def_delegator" else literals:
            original = literals[0][0] if word == "def_delegator" else name
            method = self.definitions[self.declare_method(name, at, node)]
            method.value = self.send(receiver, original, at)
        return True

    def _visibility(self, word: str, node: Node, arguments: list[Node]) -> bool:
        context, first = self.context, len(self.definitions)
        if word == "module_function":
            self.scopes[context.home].reexports += (context.instance,)
        is_static = word.endswith("class_method") or bool(context.side)
        receiver = context.this if is_static else context.instance
        names = self.literal_names(arguments)
        for name in names:
            self.method_at(receiver, *name, x.IMPORT)
        if not arguments:
            context.visibility = 0 if word == "private" else EXPORTED
        elif word.startswith("private"):
            spelled = {name for name, _ in names}
            for index, d in enumerate(self.definitions):
                is_on_side = d.scope == context.home and bool(d.flags & STATIC) == is_static
                if is_on_side and (index >= first or d.name in spelled):
                    d.flags &= ~EXPORTED
        return True

    def on_identifier(self, node: Node, role: int = 0) -> Expr:
        if self.context.method is None and (word := self.text(node)) in _BARE:
            self._visibility(word, node, [])
        return super().on_identifier(node, role)

    def _private_constant(self, word: str, node: Node, arguments: list[Node]) -> bool:
        for name, at in self.literal_names(arguments):
            self.use_at(x.NAME, name, at, 0, TYPE | x.IMPORT)
            for d in self.definitions:
                if d.name == name and d.scope == self.context.lexical:
                    d.flags &= ~EXPORTED
        return True

    def _alias_method(self, word: str, node: Node, arguments: list[Node]) -> bool:
        if len(names := self.literal_names(arguments)) == 2:
            self.alias(names[0], names[1], node)
        return True

    def _callbacks(self, word: str, node: Node, arguments: list[Node]) -> bool:
        for argument in arguments:
            if argument.type == "pair" and self.text(argument.child(0)) in ("if", "unless"):
                argument = argument.children[-1]
            if argument.type == "simple_symbol":
                self.call(self.method_named(self.context.instance, argument))
        return False

    def _method_from_block(self, word: str, node: Node, arguments: list[Node]) -> bool:
        """`define_method(:name) { }`, `let(:name) { }` and `scope :name, -> { }`."""
        block = node.child_by_field_name("block")
        if word == "scope" and arguments and arguments[-1].type == "lambda":
            block, arguments = arguments[-1], arguments[:-1]
        if block is None or (word != "define_method" and self.context.home == self.main):
            return False
        names, outer = self.literal_names(arguments), self.context
        if word in ("scope", "define_singleton_method"):
            self.context = replace(outer, side=STATIC)
        if word == "subject" and not names:
            names = [(word, node.start_byte)]
        method = self.definitions[self.declare_method(*names[0], node)] if names else None
        body = self.definitions[self.closure(block, 0, self.method_context(method))]
        if method is not None:
            method.value, method.parameters = body.value, body.parameters
            method.header_end = block.start_byte
            method.flags |= ENTRY * (word in ("let!", "subject"))
        self.context = outer
        return True

    def _class_methods(self, word: str, node: Node, arguments: list[Node]) -> bool:
        outer, self.context = self.context, replace(self.context, side=STATIC)
        if block := node.child_by_field_name("block"):
            self.closure(block)
        self.context = outer
        return True

    # Tests

    def _group(self, word: str, node: Node, arguments: list[Node]) -> bool:
        """An example group is a class, derived from the group around it."""
        if (block := node.child_by_field_name("block")) is None:
            return False
        described = [self.visit(argument) for argument in arguments]
        index = self.define(None, "class", node, space=0, header_end=block.start_byte)
        group, outer = self.definitions[index], self.context.instance
        group.name, group.flags = self._title(arguments), group.flags | ENTRY
        group.bases = (outer,)
        with self.class_body(index, is_block=True):
            if arguments and arguments[0].type in CONSTANTS:
                made = self.declare_method("described_class", node.start_byte, block)
                method = self.definitions[made]
                method.value, method.flags = described[0], ANONYMOUS
                method.end = method.start
            self.parameters(block.child_by_field_name("parameters"))
            self.visit_field(block, "body")
        return True

    def _title(self, arguments: list[Node]) -> str:
        first = arguments[0] if arguments else None
        return self.literal_name(first)[0] or self.text(first).strip("\"'")

    def _example(self, word: str, node: Node, arguments: list[Node]) -> bool:
        block = node.child_by_field_name("block")
        if block is None or self.context.home == self.main:
            return False
        self.literal_names(arguments)
        inside = replace(self.context, this=self.context.instance, variable_side=0)
        is_test = word in _EXAMPLES
        made = self.definitions[self.closure(block, 0, inside, "test" if is_test else "lambda")]
        if is_test:
            made.name, made.flags = self._title(arguments) or word, made.flags | TEST
            made.start = made.at = node.start_byte
            made.header_end = block.start_byte
        return True


_BARE = frozenset({"private", "protected", "public", "module_function"})
_MACROS: dict[str, Callable[[RubyLowering, str, Node, list[Node]], bool]] = {
    word: macro
    for words, macro in (
        (("require", "require_relative", "autoload"), RubyLowering._require),
        (("include", "prepend", "extend"), RubyLowering._mix_in),
        ((*_ATTRIBUTES, *_CLASS_ATTRIBUTES, *_ASSOCIATIONS), RubyLowering._attributes),
        (("delegate", "def_delegator", "def_delegators"), RubyLowering._delegate),
        ((*_BARE, "private_class_method"), RubyLowering._visibility),
        (("private_constant",), RubyLowering._private_constant),
        (("alias_method",), RubyLowering._alias_method),
        (("validate", "helper_method"), RubyLowering._callbacks),
        (("define_method", "define_singleton_method", "scope"), RubyLowering._method_from_block),
        (("let", "let!", "subject"), RubyLowering._method_from_block),
        (("class_methods",), RubyLowering._class_methods),
        (_GROUPS, RubyLowering._group),
        ((*_EXAMPLES, *_HOOKS), RubyLowering._example),
    )
    for word in words
}
