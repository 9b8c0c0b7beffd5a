"""Lowers PHP's variables, which belong to their whole function, and what assigns to them."""

from dataclasses import dataclass, field

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import VALUE, Definition
from cqs_lsp.languages.php.docblocks import DocblockLowering

PROPERTY_ACCESSES = frozenset(
    {
        "member_access_expression",
        "nullsafe_member_access_expression",
        "scoped_property_access_expression",
    }
)
_OWN_PROPERTY = ("$this->", "self::$", "static::$")
_SUPERGLOBALS = frozenset(
    {"GLOBALS", "_SERVER", "_GET", "_POST", "_FILES", "_COOKIE", "_SESSION", "_REQUEST", "_ENV"}
)


@dataclass
class Frame:
    """The variables of one function, or of the code outside any."""

    scope: int
    homes: dict[str, int] = field(default_factory=dict)  # each variable so far -> its scope
    promoted: set[str] = field(default_factory=set)  # parameters that are properties
    empty_arrays: dict[str, Definition] = field(default_factory=dict)
    returns: list[Expr] = field(default_factory=list)
    yields: list[Expr] = field(default_factory=list)


class VariableLowering(DocblockLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.frame = self.script = Frame(0)
        self.block_end = 0
        self.hints: dict[str, Expr] = {}  # from the `@var` above this statement
        self.assigned_properties: list[Definition] = []  # of the innermost class

    def on_variable_name(self, node: Node) -> Expr:
        at = node.start_byte + 1
        name = self.source[at : node.end_byte].decode()
        if name == "this":
            return self.narrowed.get("$this", self.this) if self.narrowed else self.this
        if name in self.frame.promoted:
            use = self.use_at(x.MEMBER, name, at, self.own, VALUE)
        elif name in _SUPERGLOBALS or not name:
            return self.constant("array")
        else:
            use = self.use_at(x.NAME, name, at, 0, VALUE)
        return self.narrowed.get("$" + name, use) if self.narrowed else use

    def on_dynamic_variable_name(self, node: Node) -> None:
        for child in node.named_children:
            if child.type == "name":  # "${name}"
                self.use(child, VALUE)
            else:
                self.visit(child)

    def is_new_variable(self, node: Node) -> bool:
        name = self.text(node)[1:]
        return not (name in self.frame.homes or name == "this" or name in _SUPERGLOBALS)

    def on_assignment_expression(self, node: Node) -> Expr:
        hints, self.hints = self.hints, {}
        value = self.visit_field(node, "right")
        self.hints = hints
        if left := node.child_by_field_name("left"):
            self.assign(left, hints.pop("", value), node)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        if left is None or self.text(node.child_by_field_name("operator")) != "??=":
            self.add_role(self.visit(left), x.WRITE)
            self.visit_field(node, "right")
            return self.constant("string")
        before = self.visit(left) if left.type == "variable_name" else 0
        value = self.visit_field(node, "right")
        if before and not self.is_new_variable(left):
            self.assign(left, value := self.union([before, value]), node)
        else:
            self.assign(left, value, node)
        return value

    def on_update_expression(self, node: Node) -> Expr:
        self.add_role(self.last_value(node), x.WRITE)
        return self.constant("int")

    def on_static_variable_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.visit_field(node, "value")
            self.assign(name, self.hints.pop("", 0), node)

    def on_global_declaration(self, node: Node) -> None:
        for variable in self.children(node):
            name = self.text(variable)[1:]
            if variable.type == "variable_name" and self.frame is not self.script:
                self.frame.homes[name] = self.script.scope
                self.script.homes.setdefault(name, self.script.scope)
                self.scopes[self.frame.scope].parent = self._with_globals()
            self.visit(variable)

    def _with_globals(self) -> int:
        """A function sees the file's variables only once it asks for one."""
        parent = self.scopes[self.frame.scope].parent
        return self.script.scope if parent == self.top else parent

    def assign(self, target: Node, value: Expr, whole: Node) -> None:
        """The assignment takes effect where `whole` ends."""
        match target.type:
            case "variable_name":
                self._assign_variable(target, value, whole)
            case "by_ref":
                for variable in self.children(target):
                    self.assign(variable, value, whole)
            case "list_literal":
                self._destructure(target, value, whole)
            case "subscript_expression":
                self._assign_element(target, value, whole)
            case kind:
                self.narrowed.pop(self.text(target), None)
                self.add_role(self.visit(target), x.WRITE)
                if kind in PROPERTY_ACCESSES:
                    self._assign_property(target, value)

    def _assign_variable(self, target: Node, value: Expr, whole: Node) -> None:
        frame, spelled = self.frame, self.text(target)
        name = spelled[1:]
        self.narrowed.pop(spelled, None)
        if name in frame.promoted or name in _SUPERGLOBALS or name in ("this", ""):
            self.add_role(self.on_variable_name(target), x.WRITE)
            return
        home, start = frame.homes.setdefault(name, frame.scope), target.start_byte
        definition = Definition(name, "variable", home, start + 1, start, whole.end_byte, VALUE)
        definition.value = self.hints.pop(name, value)
        definition.block_end = self.block_end if home == frame.scope else target.end_byte
        self.definitions.append(definition)
        if value == self.constant("array"):
            frame.empty_arrays[name] = definition

    def _destructure(self, pattern: Node, value: Expr, whole: Node) -> None:
        element, index, parts = self.element_of(value, pattern.start_byte), 0, pattern.children
        for position, part in enumerate(parts):
            index += part.type == ","
            if not part.is_named or part.is_extra:
                continue
            if position + 1 < len(parts) and parts[position + 1].type == "=>":
                self.visit(part)
            else:
                self.assign(part, self.expression(x.ITEM, value, index, element), whole)

    def _assign_element(self, target: Node, value: Expr, whole: Node) -> None:
        """An array that starts empty is taken to hold what is first put in it."""
        holder, *keys = target.named_children
        self.narrowed.pop(self.text(target), None)
        for key in keys:
            self.visit(key)
        array = self.builtin("array", 0, value)
        if holder.type == "subscript_expression":
            self._assign_element(holder, array, whole)
        elif holder.type == "variable_name" and self.is_new_variable(holder):
            self._assign_variable(holder, array, whole)
        else:
            self.visit(holder)
            if holder.type in PROPERTY_ACCESSES:
                self._assign_property(holder, array)
            elif empty := self.frame.empty_arrays.pop(self.text(holder)[1:], None):
                empty.value = array

    def _assign_property(self, target: Node, value: Expr) -> None:
        spelled = self.text(target)
        for prefix in _OWN_PROPERTY:
            if spelled.startswith(prefix) and (name := spelled[len(prefix) :]).isidentifier():
                start, end = target.start_byte, target.end_byte
                definition = Definition(name, "field", -1, start + len(prefix), start, end, VALUE)
                definition.value = value
                self.assigned_properties.append(definition)

    def element_of(self, array: Expr, at: int) -> Expr:
        return self.implicit_call(array, "offsetGet", at)
