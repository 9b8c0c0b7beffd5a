"""Lowers a PHP file and its classes."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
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
from cqs_lsp.languages.php.docblocks import Span
from cqs_lsp.languages.php.functions import FunctionLowering
from cqs_lsp.languages.php.names import NAMES
from cqs_lsp.languages.php.variables import Frame

_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
}


class PhpLowering(FunctionLowering):
    def lower(self, root: Node) -> None:
        self._start_script()
        self.statements(root.named_children)

    def _start_script(self) -> None:
        """Variables outside functions get a scope of their own, which functions do not see."""
        self.frame = self.script = Frame(self.enter("block"))

    def on_namespace_definition(self, node: Node) -> None:
        self.enter_namespace(node.child_by_field_name("name"))
        self._start_script()
        self.visit_field(node, "body")

    # Classes

    def on_class_declaration(self, node: Node) -> None:
        outer, self.scope = self.scope, self.top
        index = self.define(node.child_by_field_name("name"), _KINDS[node.type], node, space=TYPE)
        self._class(node, index, self.modify(node, self.definitions[index]))
        self.scope = outer

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def on_anonymous_class(self, node: Node) -> Expr:
        outer, index = self.scope, self.define(None, "object", node)
        made = self.expression(x.DEFINED, index)
        for child in node.named_children:
            if child.type == "arguments":
                constructor = self.implicit_member(made, "__construct", child.start_byte)
                self.call_with(constructor, self.children(child))
        self.visit_field(node, "attributes")
        self._class(node, index, (0, 0))
        self.scope = outer
        return made

    def _class(self, node: Node, index: int, docblock: Span) -> None:
        definition, body = self.definitions[index], node.child_by_field_name("body")
        definition.header_end = body.start_byte if body else node.end_byte
        outer = self.this, self.own, self.parent, self.is_parent_next, self.assigned_properties
        self.this, self.assigned_properties = self.expression(x.SELF, index), []
        self.own = self.instance(self.expression(x.DEFINED, index))
        self.declare_templates(docblock, definition)
        generic, mixins = self.documented_bases(docblock)
        bases: list[Expr] = []
        self.parent = 0
        for clause in node.named_children:
            if clause.type in ("base_clause", "class_interface_clause"):
                bases += self._bases(clause, generic)
                self.parent = bases[0] if bases and clause.type == "base_clause" else self.parent
        if definition.kind == "enum":
            bases.append(self.constant("BackedEnum"))
        self.enter("class", index)
        self.declare_magic_members(docblock)
        traits: list[Expr] = []
        self.is_parent_next = bool(self.parent)
        for member in body.named_children if body else ():
            if member.type == "use_declaration":
                traits += self._bases(member, self.documented_bases(self.docblock_of(member))[0])
                self._adapt_traits(member)
                self.is_parent_next = False
            else:
                self.visit(member)
        definition.bases = (*traits, *bases, *mixins)
        self._settle_assigned_properties(index, may_inherit=bool(self.parent or traits))
        self.this, self.own, self.parent, self.is_parent_next, self.assigned_properties = outer

    def _bases(self, clause: Node, generic: dict[str, Expr]) -> list[Expr]:
        bases = []
        for name in clause.named_children:
            if name.type in NAMES:
                plain = self.on_named_type(name)
                bases.append(generic.get(self.text(name).rpartition("\\")[2]) or plain)
        return bases

    def _adapt_traits(self, declaration: Node) -> None:
        """`insteadof` and `as` import a trait's method into the class."""
        first, listed = self.first_child(declaration), declaration.named_children[-1:]
        for clause in self.children(listed[0]) if first and listed else ():
            if not clause.type.startswith("use_") or not (parts := self.children(clause)):
                continue
            name, last, holder = parts[0], parts[-1], self.this
            if name.type == "class_constant_access_expression":
                holder, name = self.class_or_value(name.child(0)), name.children[-1]
            method = self.member(holder, name, CALLABLE | x.IMPORT)
            if clause.type == "use_instead_of_clause":
                self.class_or_value(last)
                self.define(name, "import", clause, space=CALLABLE, value=method, flags=ANONYMOUS)
            elif last.type == "name" and len(parts) > 1:
                if holder == self.this and len(declaration.named_children) == 2:
                    # Not the class's own method of that name, which the alias gets around.
                    self.uses[method + x.USE_RECEIVER] = self._implicit_class(first)
                self.define(last, "import", clause, space=CALLABLE, value=method)

    def _implicit_class(self, name: Node | None) -> Expr:
        return self.named(self.text(name), name.start_byte, TYPE | x.IMPLICIT) if name else 0

    def _settle_assigned_properties(self, index: int, may_inherit: bool) -> None:
        """Assignments give a type to the properties that declare none, and make dynamic ones."""
        scope, is_trait = self.scope, self.definitions[index].kind == "trait"
        declared = {
            d.name: d for d in self.definitions[index:] if d.scope == scope and d.space == VALUE
        }
        for assigned in self.assigned_properties:
            own = declared.get(assigned.name)
            if self.is_vague(own.type) if own else not (may_inherit or is_trait):
                assigned.scope, assigned.flags = scope, ASSIGNED | (own.flags if own else EXPORTED)
                self.definitions.append(assigned)
        for name in {assigned.name for assigned in self.assigned_properties} & declared.keys():
            if self.is_vague(declared[name].type):
                declared[name].type = 0

    # Members

    def on_property_declaration(self, node: Node) -> None:
        declared = self.visit_field(node, "type")
        for element, definition, documented in self._elements(node, "field", VALUE):
            definition.type = documented or declared
            default = element.child_by_field_name("default_value")
            # Only this class assigns what is private; anyone may put anything in the rest.
            value = self.visit(default) if default else self.constant("")
            definition.value = self.union([value, 0]) if definition.flags & EXPORTED else value
            if (hooks := node.named_children[-1]).type == "property_hook_list":
                self.hooks(hooks, definition)

    def on_const_declaration(self, node: Node) -> None:
        outer = self.scope
        is_member = self.scopes[outer].kind == "class"
        self.scope = outer if is_member else self.top
        declared = self.visit_field(node, "type")
        for element, definition, documented in self._elements(node, "constant", OTHER):
            definition.type, definition.flags = documented, definition.flags | is_member * STATIC
            for value in self.children(element)[1:]:
                definition.value = self.expression(x.FIRST, self.visit(value), declared)
        self.scope = outer

    def _elements(self, node: Node, kind: Kind, space: int) -> list[tuple[Node, Definition, Expr]]:
        """Each name of a declaration, with its definition and its documented type."""
        elements = [child for child in node.named_children if child.type.endswith("_element")]
        found: list[tuple[Node, Definition, Expr]] = []
        types: dict[str, Expr] = {}
        for element in elements:
            name = self.first_child(element)
            name = self.first_child(name) if name and name.type == "variable_name" else name
            whole = node if len(elements) == 1 else element
            definition = self.definitions[self.define(name, kind, whole, space=space)]
            if found:
                definition.flags |= found[0][1].flags & ~ANONYMOUS
            else:
                types = self.documented_types(self.modify(node, definition))
            found.append((element, definition, types.get(definition.name) or types.get("", 0)))
        return found

    def on_enum_case(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        index = self.define(name, "variant", node, space=OTHER, flags=STATIC, type=self.own)
        self.modify(node, self.definitions[index])
        self.visit_field(node, "value")
