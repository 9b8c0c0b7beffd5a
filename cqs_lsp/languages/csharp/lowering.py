"""Lowers C#'s files, namespaces, `using` directives and type declarations."""

from bisect import bisect

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    ENTRY,
    EXPORTED,
    FILE_LOCAL,
    INACTIVE,
    OTHER,
    STATIC,
    TYPE,
    VALUE,
    Definition,
    Kind,
)
from cqs_lsp.languages.csharp.conditionals import inactive_spans
from cqs_lsp.languages.csharp.functions import STORED, FunctionLowering

GLOBAL_USING = "global"
_KINDS: dict[str, Kind] = {"struct": "struct", "interface": "interface", "enum": "enum"}


class CSharpLowering(FunctionLowering):
    def lower(self, root: Node) -> None:
        self.scopes[0].namespace = ""
        statements = [child for child in root.named_children if child.type == "global_statement"]
        self._members([child for child in root.named_children if child.type != "global_statement"])
        if statements:
            self._top_level(statements)
        self._mark_inactive()

    def _top_level(self, statements: list[Node]) -> None:
        start, end = statements[0].start_byte, statements[-1].end_byte
        main = self.define_at("<main>", "function", start, start, end, flags=ANONYMOUS | ENTRY)
        self.enter("function", main)
        for statement in statements:
            self.visit(statement)

    def _mark_inactive(self) -> None:
        edges: list[int] = []
        for start, end in sorted(inactive_spans(self.source)):
            if not edges or start > edges[-1]:
                edges += start, end
        if edges:
            for definition in self.definitions:
                definition.flags |= INACTIVE * (bisect(edges, definition.at) % 2)
            for row in range(x.USE_WIDTH, len(self.uses), x.USE_WIDTH):
                self.add_role(row, x.INACTIVE_USE * (bisect(edges, self.uses[row + x.USE_AT]) % 2))

    # Namespaces

    def on_namespace_declaration(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self.scope
        index = self.define(name, "namespace", node, space=0, flags=FILE_LOCAL)
        dotted = self.scopes[outer].namespace or ""
        for part in self.text(name).split("."):
            dotted = f"{dotted}.{part.strip().lstrip('@')}".lstrip(".")
            self.enter("namespace", namespace=dotted)
        self.scopes[self.scope].owner, self.definitions[index].body = index, self.scope
        self.definitions[index].header_end = (name or node).end_byte
        body = node.child_by_field_name("body")
        self._members(body.named_children if body else node.named_children[1:])
        self.scope = outer

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def _members(self, nodes: list[Node]) -> None:
        """The `using` directives of one scope do not see each other."""
        usings = [node for node in nodes if node.type == "using_directive"]
        for node in nodes:
            if node.type == "using_directive":
                self._using(node, usings[-1].end_byte)
            else:
                self.visit(node)

    def on_using_directive(self, node: Node) -> None:
        self._using(node, node.end_byte)

    def _using(self, node: Node, visible_from: int) -> None:
        if not (children := self.children(node)):
            return
        alias, target, outer = node.child_by_field_name("name"), children[-1], self.scope
        if node.children[0].type == "global":
            at, fields = node.start_byte, {"flags": ANONYMOUS, "receiver": self.namespace("")}
            shared = self.define_at(GLOBAL_USING, "extension", at, at, node.end_byte, **fields)
            self.enter("block", shared)
        if alias and not (target.type.endswith(("identifier", "name")) and len(children) > 1):
            fields = {"type": self.type(target), "flags": FILE_LOCAL}
            self.define(alias, "alias", node, space=TYPE, visible_from=visible_from, **fields)
        elif alias:
            use, arguments = self.named(target, TYPE | x.IMPORT)
            index = self.define(alias, "import", node, space=TYPE, visible_from=visible_from)
            definition = self.definitions[index]
            if arguments:
                definition.kind, definition.flags = "alias", FILE_LOCAL
                definition.type = self.instance(use, *arguments)
            else:
                definition.value = use
        else:
            opened = self.applied(*self.named(target, TYPE | x.IMPORT))
            scope = self.scopes[self.scope]
            if self.text(target).partition(".")[0] == "System":
                # The prelude answers for all of System, so it must be asked last.
                scope.opens = ((opened, visible_from), *scope.opens)
            else:
                self.open(opened, visible_from)
        self.scope = outer

    # Types

    def on_class_declaration(self, node: Node) -> None:
        keywords = (_KINDS[child.type] for child in node.children if child.type in _KINDS)
        index, outer = self.declare(node, next(keywords, "class"), TYPE), self.scope
        definition, body = self.definitions[index], node.child_by_field_name("body")
        definition.header_end = body.start_byte if body else node.end_byte
        self.type_parameters(node, definition)
        parts = {child.type: child for child in node.named_children}
        if "parameter_list" in parts:
            self.enter("block")  # a primary constructor's parameters yield to members
        around, members = self.scope, self.enter("class", index)
        self.scope = around
        if "parameter_list" in parts:
            self._primary_constructor(node, parts["parameter_list"], definition)
        self._bases(parts.get("base_list"), definition)
        self.scope = members
        self.visit_children(body)
        self.visit(parts.get("ERROR"))
        if definition.kind == "struct":
            self._default_constructor(definition, index)
        self.scope = outer

    on_struct_declaration = on_interface_declaration = on_class_declaration
    on_record_declaration = on_enum_declaration = on_union_declaration = on_class_declaration

    def _bases(self, listed: Node | None, definition: Definition) -> None:
        if definition.kind == "enum":
            definition.bases = (self.constant("Enum"),)
            return
        for base in self.children(listed):
            is_called = base.type == "primary_constructor_base_type"
            for part in self.children(base) if is_called else [base]:
                if part.type != "argument_list":
                    definition.bases += (self.type(part),)
                elif definition.bases:
                    use = self.use_again(definition.bases[0], part.start_byte, x.CONSTRUCT)
                    self.call_with(use, self.children(part))

    def _primary_constructor(self, node: Node, listed: Node, owner: Definition) -> None:
        """A record's parameters are also its properties, and what it deconstructs into."""
        constructor = self._made_up(owner, owner.name, "constructor", OTHER, listed)
        is_record = node.type == "record_declaration"
        self.parameters(listed, constructor, self.scope)
        if is_record:
            self._made_up(owner, "Deconstruct", "method", CALLABLE, listed)
            self.definitions[-1].parameters = constructor.parameters
            for index in constructor.parameters:
                member = self.definitions[index]
                member.kind, member.scope = "property", owner.body
                member.flags |= EXPORTED | STORED
                # The base's arguments see it too.
                alias = self.define_at(member.name, "import", member.at, member.at, member.at)
                own = self.expression(x.SELF, self.scopes[owner.body].owner)
                self.definitions[alias].flags = ANONYMOUS
                self.definitions[alias].value = self.implicit_member(own, member.name, member.at)

    def _default_constructor(self, struct: Definition, first: int) -> None:
        """A struct keeps it beside any that take arguments."""
        members = (d for d in self.definitions[first:] if d.scope == struct.body)
        constructors = [member for member in members if member.kind == "constructor"]
        if constructors and all(constructor.parameters for constructor in constructors):
            at = struct.at
            self.define_at("", "constructor", at, at, at, space=OTHER, flags=ANONYMOUS | EXPORTED)

    def _made_up(
        self, owner: Definition, name: str, kind: Kind, space: int, whole: Node
    ) -> Definition:
        fields = {"space": space, "flags": ANONYMOUS | EXPORTED, "scope": owner.body}
        index = self.define_at(name, kind, owner.at, whole.start_byte, whole.end_byte, **fields)
        return self.definitions[index]

    def on_delegate_declaration(self, node: Node) -> None:
        index, outer = self.declare(node, "class", TYPE), self.scope
        delegate = self.definitions[index]
        delegate.header_end = node.end_byte
        self.type_parameters(node, delegate)
        self.enter("class", index)
        listed = node.child_by_field_name("parameters") or node
        invoke = self._made_up(delegate, "Invoke", "method", CALLABLE | VALUE, listed)
        self.enter("function", len(self.definitions) - 1)
        invoke.type = self.type(node.child_by_field_name("type"))
        self.parameters(node.child_by_field_name("parameters"), invoke, self.scope)
        self.scope = outer

    def on_enum_member_declaration(self, node: Node) -> None:
        variant = self.definitions[self.declare(node, "variant", VALUE)]
        variant.flags |= STATIC
        variant.value = self.on_this(node)
        self.visit_field(node, "value")

    def on_field_declaration(self, node: Node) -> None:
        flags, decorators = self.modifiers(node)
        words = [self.text(child) for child in node.named_children if child.type == "modifier"]
        kind: Kind = "constant" if "const" in words else "field"
        for child in node.named_children:
            if child.type == "variable_declaration":
                for index in self.variables(child, kind, node, flags):
                    self.definitions[index].decorators = decorators

    on_event_field_declaration = on_field_declaration

    def on_extension_declaration(self, node: Node) -> None:
        """The members of `extension(T receiver) { }` are extension members of the static class."""
        outer, receiver = self.scope, 0
        self.enter("block")
        self.type_parameters(node, Definition("", "extension", outer, 0, 0, 0))
        block = self.scope
        for child in node.named_children:
            if child.type == "receiver_parameter":
                receiver = self.definitions[self.parameter(child, child, block)].type
            elif child.type == "extension_body":
                first = len(self.definitions)
                self.visit_children(child)
                for member in self.definitions[first:]:
                    if member.scope == block:
                        member.scope, member.receiver = outer, receiver
                        if member.flags & STATIC:
                            member.receiver = self.expression(x.META, receiver)
        self.scope = outer
