"""Namespaces, imports and the names of types.

Each kind of name has its own name space, as in the language: a variable or property is a VALUE
(named without its `$`), a class a TYPE, a function CALLABLE and a constant OTHER.
"""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import CALLABLE, OTHER, TYPE
from cqs_lsp.languages.lowering import Lowering

NAMES = frozenset({"name", "qualified_name", "relative_name"})
_IMPORT_SPACES = {"function": CALLABLE, "const": OTHER}
_UNKNOWN_TYPES = frozenset({"mixed", "object", "callable"})
_EMPTY_TYPES = frozenset({"null", "void", "never", "false"})
_SCALAR_TYPES = frozenset({"string", "int", "float", "bool", "true"})


class NameLowering(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.scopes[0].namespace = ""
        self.top = 0  # the namespace's scope, which holds its classes and functions
        self.this = self.own = self.parent = 0  # the instances of `static`, `self` and `parent`
        self.is_parent_next = False  # in the lookup order: no trait comes before it
        self._imported: dict[str, str] = {}  # alias -> dotted name

    def enter_namespace(self, name: Node | None) -> None:
        self.scope, self._imported = 0, {}
        self.top = self.enter("namespace", namespace=self.text(name).replace("\\", "."))

    def on_namespace_use_declaration(self, node: Node) -> None:
        prefix, space = "", self._import_space(node, TYPE)
        for child in node.named_children:
            if child.type == "namespace_name":
                prefix = self.text(child) + "\\"
            elif child.type == "namespace_use_clause":
                space = self._import_space(child, space)
                self._import(child, prefix, space)
            elif child.type == "namespace_use_group":
                for clause in self.children(child):
                    self._import(clause, prefix, self._import_space(clause, space))

    def _import_space(self, node: Node, otherwise: int) -> int:
        return _IMPORT_SPACES.get(self.text(node.child_by_field_name("type")), otherwise)

    def _import(self, clause: Node, prefix: str, space: int) -> None:
        if not (parts := self.children(clause)) or parts[0].type not in NAMES:
            return
        dotted = (prefix + self.text(parts[0])).lstrip("\\").replace("\\", ".")
        last = parts[0] if parts[0].type == "name" else parts[0].children[-1]
        value = self.member(self.namespace(dotted.rpartition(".")[0]), last, space | x.IMPORT)
        alias = clause.child_by_field_name("alias") or last
        self.define(alias, "import", clause, space=space, value=value, scope=self.top)
        if space == TYPE:
            self._imported[self.text(alias)] = dotted

    def named(self, name: str, at: int, traits: int) -> Expr:
        """The use of a name that may be qualified. Only its last segment is looked up."""
        qualifier, separator, last = name.rpartition("\\")
        if not last:
            return 0
        if not separator:
            return self.use_at(x.NAME, name, at, 0, traits)
        first, *rest = qualifier.split("\\")
        current = self.scopes[self.top].namespace or ""
        if first:
            first = self._imported.get(first) or f"{current}.{first}".removesuffix(".namespace")
        namespace = self.namespace(".".join([first, *rest]).strip("."))
        return self.use_at(x.MEMBER, last, at + len(qualifier.encode()) + 1, namespace, traits)

    def class_named(self, node: Node) -> Expr:
        """The class itself, as it stands before `::` or after `new`."""
        name = self.text(node)
        if (relative := self._relative(name)) is not None:
            return self.expression(x.META, relative)
        return self.named(name, node.start_byte, TYPE)

    def _relative(self, name: str) -> Expr | None:
        match name:
            case "static" | "$this":
                return self.this
            case "self":
                return self.own
            case "parent":
                return self.parent
        return None

    def type_named(self, name: str, at: int, role: int = 0) -> Expr:
        """An instance of the type."""
        if (relative := self._relative(name)) is not None:
            return relative
        if name in _UNKNOWN_TYPES:
            return 0
        if name in _EMPTY_TYPES:
            return self.constant("")
        if name in _SCALAR_TYPES:
            return self.constant(name)
        if name in ("array", "iterable"):
            return self.constant("array")
        return self.instance(self.named(name, at, TYPE | role))

    def on_named_type(self, node: Node) -> Expr:
        return self.type_named(self.text(node), node.start_byte)

    on_primitive_type = on_bottom_type = on_named_type

    def on_union_type(self, node: Node) -> Expr:
        return self.union([self.visit(option) for option in self.children(node)])

    on_intersection_type = on_disjunctive_normal_form_type = on_type_list = on_union_type
