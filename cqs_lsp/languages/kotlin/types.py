"""Lowers Kotlin's names and types."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, TYPE, Definition, Kind
from cqs_lsp.languages.java.packages import PackageLowering

TYPES = frozenset(
    {"user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type"}
)


def child_of(node: Node, *types: str) -> Node | None:
    """The grammar has almost no fields, so children are found by their type."""
    for child in node.named_children:
        if child.type in types:
            return child
    return None


class TypeLowering(PackageLowering):
    """A visited type's value is an instance of it. `T?` is taken for `T`."""

    def text(self, node: Node | None) -> str:
        return super().text(node).strip("`")

    def define(
        self, name: Node | None, kind: Kind, whole: Node | None = None, **fields: int
    ) -> int:
        index = super().define(name, kind, whole, **fields)
        if name is not None and self.source.startswith(b"`", name.start_byte):
            self.definitions[index].at += 1
        return index

    def member(
        self, receiver: Expr, name: Node | None, traits: int = ANY, form: int = x.MEMBER
    ) -> Expr:
        if name is None:
            return 0
        at = name.start_byte
        text = self.source[at : name.end_byte].decode(errors="replace")
        if text.startswith("`"):
            text, at = text.strip("`"), at + 1
        return self.use_at(form, text, at, receiver, traits) if text else 0

    def on_user_type(self, node: Node) -> Expr:
        named, arguments = self.type_name(node)
        return self.instance(named, *arguments)

    def type_name(self, node: Node) -> tuple[Expr, list[Expr]]:
        """The use that names a type, and its type arguments."""
        named, package, parts = 0, [], node.named_children
        arguments: list[Expr] = []
        for part in parts:
            if part.type == "type_arguments":
                arguments = self.type_arguments(part)
            elif part.type != "type_identifier":
                continue
            elif named:
                named, arguments = self.member(named, part, TYPE), []
            elif part.end_byte < node.end_byte and self._is_package(part):
                package.append(self.text(part))
            elif package:
                named = self.member(self.namespace(".".join(package)), part, TYPE)
            else:
                named = self.use(part, TYPE)
        return named, arguments

    def _is_package(self, segment: Node) -> bool:
        return self.text(segment)[:1].islower() and self.source.startswith(b".", segment.end_byte)

    def type_arguments(self, node: Node) -> list[Expr]:
        """None at all for `<*>`, so that the type parameters' own bounds apply."""
        arguments = [self.last_value(child) for child in self.children(node)]
        return arguments if any(arguments) else []

    def on_not_nullable_type(self, node: Node) -> Expr:
        return self.expression(x.FIRST, *map(self.visit, self.children(node)))

    def on_function_type(self, node: Node) -> Expr:
        receiver = result = 0
        parameters: list[Expr] = []
        for part in self.children(node):
            if part.type == "receiver_type":
                receiver = self.last_value(part)
            elif part.type == "function_type_parameters":
                listed = [
                    p for p in part.named_children if p.type in TYPES or p.type == "parameter"
                ]
                parameters = [
                    self.type_in(p) if p.type == "parameter" else self.visit(p) for p in listed
                ]
            else:
                result = self.visit(part)
        signature = self.expression(x.SIGNATURE, result, *parameters)
        return self.expression(x.EXTENDING, signature, receiver) if receiver else signature

    def type_in(self, node: Node) -> Expr:
        """The type after the colon in `name: Type`."""
        for child in node.named_children:
            if child.type in TYPES:
                return self.visit(child)
            if child.type == "type_modifiers":
                self.visit(child)
        return 0

    def declare_type_parameters(self, listed: Node, definition: Definition) -> None:
        """Leaves their scope open."""
        self.enter("block")
        for parameter in self.children(listed):
            self.visit(child_of(parameter, "type_parameter_modifiers"))
            name = child_of(parameter, "type_identifier")
            index = self.define(name, "type_parameter", parameter, space=TYPE)
            self.definitions[index].type = self.type_in(parameter)
            definition.type_parameters += (self.expression(x.DEFINED, index),)

    def constrain(self, constraints: Node, definition: Definition) -> None:
        """Adds the bounds of a `where` clause."""
        indexes = (self.expressions[2 - expr] for expr in definition.type_parameters)
        parameters = {self.definitions[index].name: self.definitions[index] for index in indexes}
        for constraint in self.children(constraints):
            name = child_of(constraint, "type_identifier")
            self.use(name, TYPE)
            bound = self.type_in(constraint)
            if parameter := parameters.get(self.text(name)):
                parameter.type = self.union([parameter.type, bound]) if parameter.type else bound
