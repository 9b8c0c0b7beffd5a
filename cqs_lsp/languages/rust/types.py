"""Lowers Rust's paths, types and generics. A reference is treated as what it points to."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, OTHER, TYPE, VALUE
from cqs_lsp.languages.lowering import Lowering
from cqs_lsp.languages.rust import modules

# Name spaces. A type's functions and constants are no plain names, even after `use Kind::*`.
ASSOCIATED = CALLABLE
AFTER_PATH = VALUE | ASSOCIATED
FIELD = MACRO = LABEL = OTHER

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_NAMES = ("identifier", "type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_MARKERS = frozenset({"Send", "Sync", "Sized", "Unpin", "Copy"})
_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds", "trait_bounds")


class TypeLowering(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.around = [0]  # the modules that enclose this point, as definitions
        self.variables: dict[str, int] = {}  # the type parameters in scope
        self.closures: dict[str, Expr] = {}  # a function's `F: Fn(A) -> B`, as that signature
        self._special: dict[str, Expr] = {}

    # Paths

    def path(self, node: Node | None, traits: int = TYPE) -> Expr:
        """What a path names. `traits` are those of its last segment."""
        if node is None:
            return 0
        kind = node.type
        if kind in _NAMES:
            return self.use(node, traits & ~ASSOCIATED)
        if kind in _SCOPED:
            before = node.child_by_field_name("path")
            if before is None:
                return self.path(node.child_by_field_name("name"), traits)
            holder = self.path(before, TYPE | traits & x.IMPORT)
            return self.segment(holder, node.child_by_field_name("name"), traits)
        if kind in ("self", "super"):
            return self._enclosing_module(self.text(node).count("super"))
        if kind in ("crate", "metavariable"):
            return self.special(modules.CRATE) if self.text(node) in ("crate", "$crate") else 0
        if kind in _GENERIC:
            named = self.path(node.child_by_field_name("type"), traits)
            return self.expression(x.APPLY, named, *self.type_arguments(node, named))
        return self.expression(x.META, self.visit(node))

    def segment(self, holder: Expr, name: Node | None, traits: int) -> Expr:
        if name is not None and name.type == "super":
            return self._enclosing_module(self.source.count(b"super", *_path_span(name)))
        return self.member(holder, name, traits)

    def special(self, specifier: str) -> Expr:
        """A module that has no name of its own."""
        if specifier not in self._special:
            self._special[specifier] = self.module(specifier, 0, implicit=True)
            self.uses[self._special[specifier] + x.USE_SCOPE] = 0
        return self._special[specifier]

    def _enclosing_module(self, steps: int) -> Expr:
        if steps < len(self.around):
            return self.expression(x.DEFINED, self.around[-1 - steps])
        return self.special(modules.SUPER * (steps + 1 - len(self.around)))

    # Types

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        use = self.use_at(x.NAME, name, node.start_byte, 0, TYPE) if name not in ("", "_") else 0
        return self.closures.get(name) or self.instance(use)

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        return self.instance(self.path(node))

    def on_generic_type(self, node: Node) -> Expr:
        named = self.path(node.child_by_field_name("type"))
        return self.instance(named, *self.type_arguments(node, named))

    def type_arguments(self, node: Node, generic: Expr = 0) -> list[Expr]:
        arguments = []
        for argument in self.children(node.child_by_field_name("type_arguments")):
            if argument.type == "type_binding":
                name = argument.child_by_field_name("name")
                self.member(generic, name, TYPE)
                arguments.append(self.binding(self.text(name), self.visit_field(argument, "type")))
            elif argument.type not in _NO_TYPES:
                arguments.append(self.visit(argument))
            else:
                self.visit(argument)
        return arguments

    def binding(self, associated: str, type_: Expr) -> Expr:
        """A trait's associated types are its last type parameters, and are given by name."""
        return self.expression(x.NAMED, self.intern(associated), type_)

    def on_primitive_type(self, node: Node) -> Expr:
        return self.constant(self.text(node))

    def on_array_type(self, node: Node) -> Expr:
        self.visit_field(node, "length")
        return self.builtin("_Slice", self.visit_field(node, "element"))

    def on_tuple_type(self, node: Node) -> Expr:
        items = [self.visit(item) for item in self.children(node)]
        is_grouping = len(items) == 1 and node.children[-2].type != ","
        return items[0] if is_grouping else self.expression(x.TUPLE, *items)

    def on_function_type(self, node: Node) -> Expr:
        self.path(node.child_by_field_name("trait"))
        listed = self.children(node.child_by_field_name("parameters"))
        taken = [self.visit(p.child_by_field_name("type") or p) for p in listed]
        return self.expression(x.SIGNATURE, self.visit_field(node, "return_type"), *taken)

    def on_qualified_type(self, node: Node) -> Expr:
        """`<T as Trait>` has what T's implementation has, or else what the trait has."""
        own, trait = self.visit_field(node, "type"), self.visit_field(node, "alias")
        return trait if self.text(node.children[0]) in self.variables else own or trait

    def on_bounded_type(self, node: Node) -> Expr:
        return self.all_of(self.bounds(node))

    def bounds(self, node: Node | None) -> list[Expr]:
        """The traits that have members."""
        visited = [(bound, self.visit(bound)) for bound in self.children(node)]
        return [
            type_
            for bound, type_ in visited
            if type_ and bound.type not in _NO_TYPES and self.text(bound) not in _MARKERS
        ]

    def all_of(self, traits: Sequence[Expr]) -> Expr:
        return self._signature_among(traits) or (self.union(traits) if traits else 0)

    def _signature_among(self, traits: Iterable[Expr]) -> Expr:
        return next((t for t in traits if t < 0 and self.expressions[-t] == x.SIGNATURE), 0)

    # Generics

    def generics(self, node: Node, owner: int) -> None:
        """Defines an item's type parameters in the current scope, with their bounds."""
        listed = self.children(node.child_by_field_name("type_parameters"))
        bounded: list[tuple[Node | None, Node]] = []
        self.variables = dict(self.variables) if listed else self.variables
        for parameter in listed:
            name = parameter.child_by_field_name("name")
            if parameter.type in ("type_parameter", "const_parameter") and name is not None:
                space = TYPE if parameter.type == "type_parameter" else TYPE | VALUE
                index = self.define(name, "type_parameter", parameter, space=space)
                self.variables[self.text(name)] = index
                self.definitions[owner].type_parameters += (self.expression(x.DEFINED, index),)
                bounded.append((name, parameter))
        for clause in node.named_children:
            if clause.type == "where_clause":
                bounded += [(p.child_by_field_name("left"), p) for p in self.children(clause)]
        for subject, holder in bounded:
            self._bound(subject, holder, self.definitions[owner].kind in ("function", "method"))

    def _bound(self, subject: Node | None, holder: Node, is_function: bool) -> None:
        self.visit(holder.child_by_field_name("left") or holder.child_by_field_name("default_type"))
        name, traits = self.text(subject), self.bounds(holder.child_by_field_name("bounds"))
        if traits and name in self.variables:
            variable = self.definitions[self.variables[name]]
            variable.type = self.all_of([*filter(None, [variable.type]), *traits])
            if is_function and (signature := self._signature_among(traits)):
                self.closures = {**self.closures, name: signature}


def _path_span(last: Node) -> tuple[int, int]:
    return (last.parent or last).start_byte, last.end_byte
