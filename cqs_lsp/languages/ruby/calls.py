"""Lowers Ruby's calls, with their blocks, and the parameters of blocks and methods."""

from dataclasses import replace

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, KEYWORD_ONLY, OPTIONAL, VALUE, VARIADIC, Kind
from cqs_lsp.languages.ruby.statements import StatementLowering
from cqs_lsp.languages.ruby.variables import BLOCK, Context

_PARAMETER_FLAGS = {
    "optional_parameter": OPTIONAL,
    "keyword_parameter": KEYWORD_ONLY | OPTIONAL,
    "splat_parameter": VARIADIC,
    "hash_splat_parameter": VARIADIC | KEYWORD_ONLY,
    "block_parameter": KEYWORD_ONLY | OPTIONAL,
}
_PARAMETER_TYPES = {
    "splat_parameter": "Array",
    "hash_splat_parameter": "Hash",
    "block_parameter": "Proc",
}
_SPREADS = frozenset({"splat_argument", "hash_splat_argument", "forward_argument"})
_SENDS = frozenset({"send", "public_send", "__send__", "try", "try!"})
_LOOKUPS = _SENDS | {"method", "public_method", "respond_to?"}
_EVALUATORS = frozenset({"instance_eval", "instance_exec"})


class CallLowering(StatementLowering):
    def on_call(self, node: Node) -> Expr:
        field = node.child_by_field_name
        holder, name = field("receiver"), field("method")
        receiver = self.visit(holder) if holder else self.context.this
        return self.call_on(receiver, name, node)

    def call_on(
        self, receiver: Expr, name: Node | None, node: Node, inside: Context | None = None
    ) -> Expr:
        """`inside` is what the block runs in, where that differs from the caller's context."""
        word, arguments = self.text(name), self.children(node.child_by_field_name("arguments"))
        if word == "class" and not arguments:
            is_own = receiver == self.context.instance
            return self.expression(x.META, receiver) if is_own else self.constant("Module")
        if name is None:
            callee = receiver  # f.()
        elif name.type == "super" and name.start_byte == node.start_byte:
            callee = self._super(name)
        else:
            callee = self.member(receiver, name, CALLABLE)
        if word in _LOOKUPS and arguments and (named := self.method_named(receiver, arguments[0])):
            if word in _SENDS:
                callee, arguments = named, arguments[1:]
        block = node.child_by_field_name("block")
        call = self.call_with(callee, [*arguments, block] if block else arguments)
        if block is not None:
            if word in _EVALUATORS:
                inside = replace(self.context, this=receiver)
            expected = self.expression(x.EXPECTED, call, len(arguments))
            made = self.expression(x.DEFINED, self.closure(block, expected, inside))
            self.expressions[3 - call + len(arguments)] = self._as_block(made)
        return self.instance(receiver) if word == "new" else call

    def _as_block(self, value: Expr) -> Expr:
        return self.expression(x.NAMED, self.intern(BLOCK), value)

    def _super(self, node: Node) -> Expr:
        if (method := self.context.method) is None:
            return 0
        above = self.expression(x.SUPER, self.context.this)
        return self.use_at(x.MEMBER, method.name, node.start_byte, above, method.space | x.IMPLICIT)

    def on_super(self, node: Node) -> Expr:
        return self.call(self._super(node), self.expression(x.SPREAD, 0))

    def literal_name(self, node: Node | None) -> tuple[str, int]:
        """What a symbol or a plain string says, and where; an empty name for anything else."""
        if node is not None and node.type == "simple_symbol":
            return self.text(node)[1:], node.start_byte + 1
        if node is not None and node.type == "string" and node.child_count == 3:
            if (content := node.children[1]).type == "string_content":
                return self.text(content), content.start_byte
        return "", 0

    def method_named(self, receiver: Expr, literal: Node | None, role: int = 0) -> Expr:
        return self.method_at(receiver, *self.literal_name(literal), role)

    def method_at(self, receiver: Expr, spelled: str, at: int, role: int = 0) -> Expr:
        name, space = method_name(spelled)
        return self.use_at(x.MEMBER, name, at, receiver, space | role) if name else 0

    def argument(self, node: Node, call: Expr, index: int) -> Expr:
        match node.type:
            case "pair" if (key := node.children[0]).type == "hash_key_symbol":
                return self.named_argument(key, self.on_pair(node), call)
            case "block" | "do_block":
                return self._as_block(0)  # it is lowered once the other arguments are
            case "block_argument":
                given = self.first_child(node)
                if given is None or given.type != "simple_symbol":
                    return self._as_block(self.visit(given))
                item = self.expression(x.PARAMETER, self.expression(x.EXPECTED, call, index), 0)
                result = self.call(self.method_named(item, given))
                # As a lambda, its type is not asked for while its parameter's is worked out.
                made = self.define(None, "lambda", node, value=result)
                return self._as_block(self.expression(x.DEFINED, made))
            case kind if kind in _SPREADS:
                return self.expression(x.SPREAD, self.last_value(node))
        return self.visit(node)

    # Blocks

    def closure(
        self, node: Node, expected: Expr = 0, inside: Context | None = None, kind: Kind = "lambda"
    ) -> int:
        """Lowers a block or a lambda, and gives its definition."""
        outer = self.scope, self.context, self.narrowed, self.block_end
        index = self.define(None, kind, node, space=0)
        self.context = replace(inside or self.context, variables=dict(self.context.variables))
        self.enter("function", index)
        self.block_end = node.end_byte
        definition, listed = self.definitions[index], node.child_by_field_name("parameters")
        definition.parameters = self.parameters(listed)
        self.narrowed = {
            name: type_
            for name, type_ in self.narrowed.items()
            if self.context.variables.get(name) != self.scope
        }
        for position, parameter in enumerate(definition.parameters if expected else ()):
            if not self.definitions[parameter].flags:
                self.definitions[parameter].value = self.expression(x.PARAMETER, expected, position)
        body = node.child_by_field_name("body")
        if listed is None and body is not None and kind == "lambda":
            self._implicit_parameters(expected, body)
        if node.type == "lambda" and body is not None:
            body = body.child_by_field_name("body")
        definition.value = self.visit(body)
        self.scope, self.context, self.narrowed, self.block_end = outer
        return index

    def _implicit_parameters(self, expected: Expr, body: Node) -> None:
        for name, position in (("it", 0), ("_1", 0), ("_2", 1)):
            if self.source.find(name.encode(), body.start_byte, body.end_byte) >= 0:
                if name not in self.context.variables:
                    self.narrowed[name] = self.expression(x.PARAMETER, expected, position)

    def on_lambda(self, node: Node) -> Expr:
        return self.expression(x.DEFINED, self.closure(node))

    def parameters(self, listed: Node | None) -> tuple[int, ...]:
        indexes = []
        for node in self.children(listed):
            name = node if node.type == "identifier" else node.child_by_field_name("name")
            flags = _PARAMETER_FLAGS.get(node.type, 0)
            indexes.append(self.define(name, "parameter", node, space=VALUE, flags=flags))
            parameter = self.definitions[indexes[-1]]
            if node.type == "destructured_parameter":
                self.parameters(node)
            elif node.type in _PARAMETER_TYPES:
                parameter.value = self.constant(_PARAMETER_TYPES[node.type])
            elif default := node.child_by_field_name("value"):
                parameter.value = self.union([self.visit(default), 0])
            self.context.variables[parameter.name] = self.scope
        return tuple(indexes)


def method_name(spelled: str) -> tuple[str, int]:
    """The name and the name space that a method is known by."""
    is_setter = spelled.endswith("=") and spelled[:-1].isidentifier()
    return (spelled[:-1], VALUE) if is_setter else (spelled, CALLABLE)
