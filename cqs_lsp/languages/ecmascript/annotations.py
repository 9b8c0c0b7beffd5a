"""Lowers TypeScript's types."""

from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, DECLARATION, HIDDEN, TYPE, VALUE
from cqs_lsp.languages.ecmascript.base import INDEX, BaseLowering, Name

PRIMITIVES = {
    "string": "String", "number": "Number", "boolean": "Boolean", "bigint": "Number",
    "symbol": "Symbol", "void": "", "undefined": "", "null": "", "never": "",
}  # fmt: skip
_WRAPPERS = frozenset(
    {"type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint"}
    | {"default_type", "opting_type_annotation", "omitting_type_annotation", "template_type"}
    | {"adding_type_annotation", "type_predicate_annotation", "asserts_annotation", "asserts"}
)
_MAX_LITERALS = 6  # a longer union of them tells no variants apart
_MAX_PARAMETERS = 4


class AnnotationLowering(BaseLowering):
    _inferring = 0  # the scope of the conditional type, where `infer` declares

    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return 0
        kind = node.type
        if kind in _WRAPPERS:
            children = self.children(node)
            return self.annotation(children[-1]) if children else 0
        match kind:
            case "type_identifier":
                return self.named_type(self.text(node), self.use(node, TYPE), ())
            case "predefined_type":
                builtin = PRIMITIVES.get(self.text(node))
                return 0 if builtin is None else self.constant(builtin)
            case "generic_type":
                name = node.child_by_field_name("name")
                named = self.type_name(name)
                arguments = self.type_arguments(node)
                return self.named_type(self.text(name), named, arguments)
            case "nested_type_identifier" | "member_expression":
                named = self.type_name(node)
                return self.first(self.instance(named), named)  # an enum's member is its own type
            case "array_type":
                return self.builtin("Array", self.annotation(self.first_child(node)))
            case "union_type" | "intersection_type":
                return self._options(node)
            case "literal_type":
                return self.literal(self.first_child(node))
            case "function_type" | "constructor_type":
                name_ = Name("", node.start_byte, ANONYMOUS)
                return self._function_type(self.signature(node, name_, "lambda", DECLARATION))
            case "object_type":
                index = self.declare(Name("", node.start_byte, ANONYMOUS), "object", node)
                self.members(node, index)
                return self.anonymous_type(index)
            case "this_type":
                return self.frame.this
            case "identifier":  # in `asserts x`
                self.use(node, VALUE)
                return 0
        return self._computed(node)

    def _function_type(self, index: int) -> Expr:
        """One that declares `this` passes it on to the callbacks of that type."""
        function, this = self.definitions[index], self.declared_this.pop(index, 0)
        if not this or function.type_parameters:
            return self.defined(index)
        taken = [self.definitions[parameter].type for parameter in function.parameters]
        signature = self.expression(x.SIGNATURE, function.type, *taken)
        return self.expression(x.EXTENDING, signature, this)

    def _computed(self, node: Node) -> Expr:
        children = self.children(node)
        match node.type:
            case "type_query":
                return self.visit(children[0]) if children else 0
            case "tuple_type":
                items = [self.annotation(c.child_by_field_name("type") or c) for c in children]
                return self.expression(x.TUPLE, *items)
            case "rest_type" if children:
                return self.indexed(self.annotation(children[0]), node.start_byte)
            case "lookup_type" if len(children) == 2:
                return self._looked_up(self.annotation(children[0]), children[1])
            case "conditional_type":
                outer = self.scope, self._inferring
                self._inferring = self.enter("block")
                types = [self.annotation(child) for child in children]
                self.scope, self._inferring = outer
                return self.union(types[2:])
            case "infer_type" if children:
                bound = self.annotation(children[1]) if len(children) > 1 else 0
                index = self.declare(self.name(children[0]), "type_parameter", node, space=TYPE)
                self.definitions[index].type = bound
                self.definitions[index].scope = self._inferring or self.scope
                return 0
            case "type_predicate" if children:
                if children[0].type == "identifier":
                    self.use(children[0], VALUE)
                return self.guard(self.annotation(node.child_by_field_name("type")))
        for child in children:
            self.annotation(child)
        is_text = node.type in ("index_type_query", "template_literal_type")
        return self.constant("String") if is_text else 0

    def guard(self, tested: Expr) -> Expr:
        """What `x is T` returns."""
        return self.builtin("TypeGuard", tested)

    def literal(self, node: Node | None) -> Expr:
        if node is None or node.type in ("null", "undefined"):
            return self.constant("")
        text = self.text(node)
        return self.literal_of(f'"{text[1:-1]}"' if node.type == "string" else text)

    def literal_of(self, text: str) -> Expr:
        return self.builtin("Literal", self.constant(f"<{' '.join(text.split())}>"))

    def type_name(self, node: Node | None) -> Expr:
        if node is None:
            return 0
        if node.type in ("type_identifier", "identifier"):
            return self.use(node, TYPE)
        children = self.children(node)
        if node.type == "call_expression" or len(children) < 2:
            return self.visit(node)
        return self.member(self.type_name(children[0]), children[-1], TYPE)

    def type_arguments(self, node: Node) -> list[Expr]:
        listed = node.child_by_field_name("type_arguments")
        return [self.annotation(child) for child in self.children(listed)] if listed else []

    def named_type(self, spelled: str, named: Expr, arguments: Sequence[Expr]) -> Expr:
        """The utility types that no alias can express are evaluated here."""
        match spelled, arguments:
            case "ReturnType", [function]:
                return self.expression(x.RESULT, function)
            case "InstanceType", [class_]:
                return self.expression(x.RESULT, class_)
            case "Awaited", [promise]:
                return self.awaited(promise)
            case "Parameters", [function]:
                each = [self.expression(x.PARAMETER, function, i) for i in range(_MAX_PARAMETERS)]
                return self.expression(x.TUPLE, *each)
            case "ComponentProps" | "React.ComponentProps", [component]:
                return self.expression(x.PARAMETER, component, 0)
            case "undefined" | "bigint", _:
                return self.constant(PRIMITIVES[spelled])
        return self.instance(named, *arguments)

    def _options(self, node: Node) -> Expr:
        """A union, or an intersection: a nameless type that derives from its parts."""
        nodes, waiting = [], [node]
        while waiting:
            current = waiting.pop()
            if current.type == node.type:
                waiting += reversed(self.children(current))
            else:
                nodes.append(current)
        others = [option for option in nodes if option.type != "literal_type"]
        if len(nodes) - len(others) > _MAX_LITERALS:
            return self.union([self.constant("String"), *map(self.annotation, others)])
        options = [self.annotation(option) for option in nodes]
        if node.type == "intersection_type":
            return self._intersection(node, options)
        return self.union(options)

    def _intersection(self, node: Node, parts: list[Expr]) -> Expr:
        index = self.declare(Name("", node.start_byte, ANONYMOUS), "object", node)
        self.enter("class", index)
        self.leave()
        self.definitions[index].bases = tuple(parts)
        return self.anonymous_type(index)

    def _looked_up(self, container: Expr, key: Node) -> Expr:
        spelled = self.first_child(key) if key.type == "literal_type" else None
        if spelled is not None and spelled.type == "string":
            return self.keyed(container, self.name(spelled))
        self.annotation(key)
        return self.item(container, key)

    def item(self, container: Expr, key: Node) -> Expr:
        any_item, text = self.indexed(container, key.start_byte), self.text(key)
        if len(text) < 3 and text.isdecimal():
            return self.expression(x.ITEM, container, int(text), any_item)
        return any_item

    def type_parameters(self, listed: Node | None, owner: int) -> None:
        """Leaves their scope open, and them among `generics`."""
        if listed is None:
            return
        self.enter("block")
        nodes = self.children(listed)
        indexes = [
            self.type_parameter(self.name(node.child_by_field_name("name")), node, owner)
            for node in nodes
        ]
        for index, node in zip(indexes, nodes, strict=True):
            bound = self.annotation(node.child_by_field_name("constraint"))
            default = self.annotation(node.child_by_field_name("value"))
            self.definitions[index].type = self.first(bound, default)

    def type_parameter(self, name: Name, whole: Node, owner: int) -> int:
        index = self.declare(name, "type_parameter", whole, space=TYPE)
        variable = self.instance(self.defined(index))
        self.generics += (variable,)
        self.definitions[owner].type_parameters += (variable,)
        return index

    def index_signature(self, node: Node, owner: int) -> None:
        """A type mapped over `keyof T` keeps T's members; any other has a member for every key."""
        key = Name(INDEX, node.start_byte, ANONYMOUS)
        index = self.declare(key, "field", node, HIDDEN | DECLARATION)
        outer, clause = self.scope, self.first_child(node)
        if clause is not None and clause.type == "mapped_type_clause":
            self.enter("block")
            name = self.name(clause.child_by_field_name("name"))
            self.declare(name, "type_parameter", clause, space=TYPE)
            keys = clause.child_by_field_name("type")
            if keys is not None and keys.type == "index_type_query":
                self.definitions[owner].bases = (self.annotation(self.first_child(keys)),)
            else:
                self.annotation(keys)
            self.annotation(clause.child_by_field_name("alias"))
        self.annotation(node.child_by_field_name("index_type"))
        self.definitions[index].type = self.annotation(node.child_by_field_name("type"))
        self.scope = outer

    def on_type_identifier(self, node: Node) -> Expr:
        """Reached in half-typed code, where no handler asks for an annotation."""
        return self.annotation(node)

    on_type_annotation = on_type_identifier
