"""Lowers Ruby's variables and constants, and what assigns to them.

Names lose their sigils, and the name space tells them apart. A constant or a class variable is a
TYPE, a method CALLABLE and an instance variable OTHER. A local is a VALUE, and so is a setter,
named without its `=`. An attribute is in several, so that it is renamed with its variable.
"""

from dataclasses import dataclass, field

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ASSIGNED,
    CALLABLE,
    EXPORTED,
    OTHER,
    STATIC,
    TYPE,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.lowering import Lowering

BLOCK = "block"  # the argument's name that a block is passed by
CONSTANTS = frozenset({"constant", "scope_resolution"})
_GLOBALS = "$"
_MAX_ASSIGNMENTS = 12
_LISTS = frozenset({"left_assignment_list", "destructured_left_assignment"})


@dataclass
class Context:
    """What the code at some point runs on, and what it defines things in."""

    home: int  # the scope that `def` adds to
    lexical: int  # the scope that constants are added to
    instance: Expr  # of the innermost class
    this: Expr
    side: int = 0  # STATIC where `def` makes a singleton method
    variable_side: int = 0  # STATIC where `self` is the class
    visibility: int = EXPORTED  # never PRIVATE, which would hide it from subclasses and mixins
    method: Definition | None = None
    variables: dict[str, int] = field(default_factory=dict)  # each local so far -> its scope
    returns: list[Expr] = field(default_factory=list)
    yields: list[tuple[int, list[Expr]]] = field(default_factory=list)  # where, and what


class VariableLowering(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.scopes[0].namespace = ""
        self.context = Context(0, 0, 0, 0)
        self.block_end = 0
        self.empty_arrays: dict[str, Definition] = {}  # variables last assigned `[]`
        self._globals = 0
        self._fields: dict[tuple[int, int, str], list[Definition]] = {}

    def send(self, receiver: Expr, name: str, at: int, *arguments: Expr) -> Expr:
        """A call that is not spelled by its name."""
        if not receiver:
            return 0
        method = self.use_at(x.MEMBER, name, at, receiver, CALLABLE | x.IMPLICIT)
        return self.call(method, *arguments)

    def on_self(self, node: Node) -> Expr:
        return self.context.this

    def on_identifier(self, node: Node, role: int = 0) -> Expr:
        """A local if one has been assigned by now, as Ruby's parser decides; else a call."""
        at = node.start_byte
        name = self.source[at : node.end_byte].decode()
        if name in self.context.variables:
            use = self.use_at(x.NAME, name, at, 0, VALUE | role)
            return self.narrowed.get(name, use)
        if name in self.narrowed or not name:  # `it` and `_1`
            return self.narrowed.get(name, 0)
        call = self.call(self.use_at(x.MEMBER, name, at, self.context.this, CALLABLE | role))
        return self.instance(self.context.this) if name == "new" else call

    def _unmarked(self, node: Node) -> tuple[str, int]:
        text = self.text(node)
        name = text.lstrip("@$")
        return name, node.start_byte + len(text) - len(name)

    def on_instance_variable(self, node: Node) -> Expr:
        return self.use_at(x.MEMBER, *self._unmarked(node), self.context.this, OTHER)

    def on_class_variable(self, node: Node) -> Expr:
        return self.use_at(x.NAME, *self._unmarked(node), 0, TYPE)

    on_constant = on_class_variable

    def on_global_variable(self, node: Node) -> Expr:
        name, at = self._unmarked(node)
        if not name.isidentifier():
            return self.constant("String")
        return self.use_at(x.MEMBER, name, at, self.namespace(_GLOBALS), OTHER)

    def on_scope_resolution(self, node: Node) -> Expr:
        holder = node.child_by_field_name("scope")
        receiver = self.visit(holder) if holder else self.namespace("")
        return self.member(receiver, node.child_by_field_name("name"), TYPE)

    # Assignment

    def on_assignment(self, node: Node) -> Expr:
        value = self.visit_field(node, "right")
        if left := node.child_by_field_name("left"):
            self.assign(left, value, node)
        return value

    def on_operator_assignment(self, node: Node) -> Expr:
        field = node.child_by_field_name
        left, is_default = field("left"), self.text(field("operator")) == "||="
        if left is None:
            return 0
        if left.type in ("call", "element_reference"):
            before = self._store(left, CALLABLE | VALUE, 0)
        elif is_default and self.text(left) not in self.context.variables:
            before = self.constant("")
        else:
            before = self.visit(left)
            self.add_role(before, x.WRITE)
        value = self.visit(field("right"))
        if not is_default:
            return before
        value = self.union([before, value])
        if left.type not in ("call", "element_reference"):
            self.assign(left, value, node)
        return value

    def assign(self, target: Node, value: Expr, whole: Node) -> None:
        """The assignment takes effect where `whole` ends."""
        context = self.context
        match target.type:
            case "identifier":
                self.assign_local(target, value, whole)
            case "instance_variable":
                self._assign_field(target, value, whole)
            case "class_variable":
                self._assign_shared(target, "field", context.lexical, TYPE, STATIC, value, whole)
            case "global_variable" if self.text(target)[1:].isidentifier():
                self._assign_shared(
                    target, "variable", self._global_scope(), OTHER, 0, value, whole
                )
            case "constant" | "scope_resolution":
                name, home = self.constant_home(target)
                self._assign_shared(name, "constant", home, TYPE, EXPORTED, value, whole)
            case "call" | "element_reference":
                self._store(target, VALUE, value)
            case kind if kind in _LISTS:
                for index, part in enumerate(self.children(target)):
                    self.assign(part, self.expression(x.ITEM, value, index, 0), whole)
            case "rest_assignment":
                for part in self.children(target):
                    self.assign(part, self.constant("Array"), whole)

    def assign_local(self, target: Node, value: Expr, whole: Node) -> None:
        name, at = self.text(target), target.start_byte
        home = self.context.variables.setdefault(name, self.scope)
        self.narrowed.pop(name, None)
        definition = Definition(name, "variable", home, at, at, whole.end_byte, VALUE, 0, value)
        definition.block_end = self.block_end
        self._add(definition, name)

    def _assign_field(self, target: Node, value: Expr, whole: Node) -> None:
        """One that is assigned all over its class has no useful type, and a costly one."""
        self.add_role(self.on_instance_variable(target), x.WRITE)
        home, flags = self.context.home, ASSIGNED | self.context.variable_side
        earlier = self._fields.setdefault((home, flags, self.text(target)), [])
        if len(earlier) < _MAX_ASSIGNMENTS:
            self._assign_shared(target, "field", home, OTHER, flags, value, whole)
            earlier.append(self.definitions[-1])
            for definition in earlier if len(earlier) == _MAX_ASSIGNMENTS else ():
                definition.value = 0

    def _assign_shared(
        self, target: Node, kind: Kind, home: int, space: int, flags: int, value: Expr, whole: Node
    ) -> None:
        name, at = self._unmarked(target)
        span = target.start_byte, whole.end_byte
        self._add(Definition(name, kind, home, at, *span, space, flags, value), self.text(target))

    def _add(self, definition: Definition, spelled: str) -> None:
        self.definitions.append(definition)
        if definition.value == self.constant("Array") and definition.kind == "variable":
            self.empty_arrays[spelled] = definition

    def _global_scope(self) -> int:
        if not self._globals:
            outer, self.scope = self.scope, 0
            self._globals = self.enter("namespace", namespace=_GLOBALS)
            self.scope = outer
        return self._globals

    def _store(self, target: Node, spaces: int, value: Expr) -> Expr:
        """`a.b = ...` or `a[i] = ...`. Gives the value before."""
        if target.type == "call":
            field = target.child_by_field_name
            use = self.member(self.visit(field("receiver")), field("method"), spaces | x.WRITE)
            return self.call(use, value)
        holder, *keys = [self.visit(part) for part in self.children(target)]
        self.send(holder, "[]=", target.start_byte, *keys, value)
        return self.send(holder, "[]", target.start_byte, *keys) if spaces & CALLABLE else 0

    # Where constants are defined

    def constant_home(self, path: Node) -> tuple[Node, int]:
        """The last name of `A::B`, and the scope that it is to be defined in."""
        if path.type != "scope_resolution":
            return path, self.context.lexical
        holder, name = path.child_by_field_name("scope"), path.children[-1]
        if holder is None:
            return name, 0
        if holder.type == "self":
            return name, self.context.lexical
        return name, self.extension(holder, path.parent or path, self.instance(self.visit(holder)))

    def extension(self, holder: Node, whole: Node, extended: Expr) -> int:
        """The body of a block that adds to a class which is defined elsewhere."""
        outer, name = self.scope, holder.children[-1] if holder.child_count else holder
        index = self.define(name, "extension", whole, space=TYPE, receiver=extended)
        body = self.enter("class", index, self._dotted(self.text(holder)))
        self.scope = outer
        return body

    def _dotted(self, path: str) -> str:
        """A path that starts with the name of a module around it is taken to mean that one."""
        segments = path.split("::")
        around = (self.scopes[self.context.lexical].namespace or "").split(".")
        if segments[0] in around:
            around = around[: around.index(segments[0])]
        return ".".join([*(around if segments[0] else []), *segments]).strip(".")
