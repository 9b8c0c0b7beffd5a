"""Lowers variables, and what is assigned to them."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, VALUE, Kind
from cqs_lsp.languages.ecmascript.jsdoc import Tag
from cqs_lsp.languages.ecmascript.linking import LinkingLowering

_MAX_LATER_VALUES = 6
_LONGEST_TARGET = 80
_MEMBERS = ("member_expression", "subscript_expression")


class VariableLowering(LinkingLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # A variable declared with no telling value takes its type from what it is given later.
        self._later_values: dict[int, list[Expr]] = {}
        self._later_items: dict[int, list[Expr]] = {}  # of one that starts as `[]`

    def settle_variables(self) -> None:
        for index, values in self._later_values.items():
            self.definitions[index].value = self.union(values[:_MAX_LATER_VALUES]) if values else 0
        for index, items in self._later_items.items():
            if items:
                each = self.union(items[:_MAX_LATER_VALUES])
                self.definitions[index].value = self.builtin("Array", each)

    def on_lexical_declaration(self, node: Node) -> None:
        declarators, doc = self.children(node), self.doc(node)
        keyword = self.source[node.start_byte : node.start_byte + 3]
        scope = self.frame.scope if keyword == b"var" else self.scope
        is_constant = keyword == b"con" and self.scopes[scope].kind in ("module", "namespace")
        for declarator in declarators:
            if declarator.type == "variable_declarator":
                whole = node if len(declarators) == 1 else declarator
                self._declarator(
                    declarator, whole, "constant" if is_constant else "variable", scope, doc
                )
                doc = []
            else:
                self.visit(declarator)

    on_variable_declaration = on_using_declaration = on_lexical_declaration

    def _declarator(self, node: Node, whole: Node, kind: Kind, scope: int, doc: list[Tag]) -> None:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if self.is_javascript:
            doc = doc or self.doc(node)
            type_ = self.tagged_type(doc, "type")
        else:
            type_ = self.annotation(node.child_by_field_name("type"))
        if target is None:
            return
        if not type_ and self.is_required(value):
            self._require(target, whole, self.visit(value), scope)
        elif target.type == "identifier":
            name = self.name(target)
            index = self.assign(name, kind, whole, value, 0, type_, doc=doc, scope=scope)
            if self.narrowed:
                self.forget(name.text)
            if not type_ and (value is None or value.type in ("null", "undefined")):
                self._later_values[index] = []
            elif not type_ and value and value.type == "array" and not value.named_child_count:
                self._later_items[index] = []
        else:
            count, given = len(self.definitions), self.visit_expecting(value, type_)
            self.pattern(target, type_ or given, self.bind_local)
            for definition in self.definitions[count:]:
                if definition.scope == self.scope and definition.kind == "variable":
                    definition.scope, definition.kind = scope, kind

    def _require(self, target: Node, whole: Node, value: Expr, scope: int) -> None:
        def bind(node: Node, part: Expr) -> None:
            self.add_role(part, ANY | x.IMPORT)
            self.alias(self.name(node), whole if node is target else node, part, 0, scope)

        self.is_module = True
        if target.type == "object_pattern" and self.operator(value) == x.FIRST:
            module = self.expressions[3 - value]  # it offers the members of what it exports too
            value = module if module > 0 else value
        self.pattern(target, value, bind)

    # Assignments

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None:
            return self.visit(right)
        if node.children[0].type == "using":
            return self.defined(self.assign(self.name(left), "variable", node, right))
        if left.type in ("object_pattern", "array_pattern"):
            value = self.visit(right)
            self.pattern(left, value, self.write)
            return value
        if left.type in _MEMBERS and left.end_byte - left.start_byte < _LONGEST_TARGET:
            if declared := self.declaring(node, left, right):
                self.forget(self.text(left))
                return declared
        current = self._written(left)
        if current > 0 and right is not None and right.type == "function_expression":
            self.receivers[right.id] = self.uses[current + x.USE_RECEIVER]
        value = self.visit_expecting(right, current)
        self._remember(left, value)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left") or node.child_by_field_name("argument")
        if left is None:
            return 0
        current = self._written(left)
        value = self.visit_expecting(node.child_by_field_name("right"), current)
        if self.text(node.child_by_field_name("operator")) in ("??=", "||="):
            self._remember(left, value)
        return self.first(current, value)

    on_update_expression = on_augmented_assignment_expression

    def write(self, target: Node, value: Expr) -> None:
        self._written(target)
        self._remember(target, value)

    def _written(self, target: Node) -> Expr:
        """Visits a target, and returns its type before any narrowing."""
        narrowed, count = self.narrowed, len(self.uses)
        if narrowed and (path := self.text(target)) in narrowed:
            self.narrowed = {known: type_ for known, type_ in narrowed.items() if known != path}
        is_shorthand = target.type == "shorthand_property_identifier_pattern"
        value = self.use(target, VALUE | x.SHORTHAND) if is_shorthand else self.visit(target)
        if value >= count:
            self.add_role(value, x.WRITE)
        self.narrowed = narrowed
        return value

    def _remember(self, target: Node, value: Expr) -> None:
        path = self.text(target)
        self.forget(path)
        if (index := self.lookup(path, self.scope)) in self._later_values:
            self._later_values[index].append(value)
            self.narrowed[path] = value
        elif self.definitions[index].kind == "parameter" and not self.definitions[index].type:
            self.narrowed[path] = value

    def declaring(self, node: Node, left: Node, right: Node | None) -> Expr:
        """Lowers an assignment to a member if it declares something, and returns its value."""
        raise NotImplementedError

    def called(self, node: Node, function: Node, callee: Expr, arguments: list[Node]) -> Expr:
        call = super().called(node, function, callee, arguments)
        if (
            self.source.endswith(b".push", 0, function.end_byte)
            and arguments
            and self.operator(call) == x.CALL
        ):
            index = self.lookup(self.text(function)[:-5], self.scope)
            if index in self._later_items:
                item = self.expressions[3 - call]
                if self.operator(item) == x.SPREAD:
                    item = self.element(self.expressions[2 - item], node.start_byte)
                self._later_items[index].append(item)
        return call
