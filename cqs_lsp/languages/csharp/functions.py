"""Lowers C#'s methods, properties, lambdas and other things with parameters."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANONYMOUS,
    CALLABLE,
    DECLARATION,
    ENTRY,
    EXPORTED,
    FILE_LOCAL,
    FIRST_LANGUAGE_FLAG,
    OPTIONAL,
    OTHER,
    OVERRIDE,
    PARTIAL,
    PRIVATE,
    RECEIVER,
    STATIC,
    TEST,
    TYPE,
    VALUE,
    VARIADIC,
    Definition,
    Kind,
)
from cqs_lsp.languages.csharp.statements import StatementLowering
from cqs_lsp.languages.csharp.types import MAX_ARITY

STORED = FIRST_LANGUAGE_FLAG  # a property that holds its own value
ABSTRACT = FIRST_LANGUAGE_FLAG << 1
_MODIFIERS = {
    b"public": EXPORTED, b"protected": EXPORTED, b"static": STATIC, b"const": STATIC,
    b"override": OVERRIDE, b"partial": PARTIAL, b"file": FILE_LOCAL, b"private": PRIVATE,
    b"abstract": ABSTRACT,
}  # fmt: skip
_ACCESS = frozenset({b"public", b"protected", b"internal", b"private"})
# Those of xUnit, NUnit, MSTest and TUnit, and the attributes that projects derive from them.
_TEST_ATTRIBUTE = re.compile(
    r"(?:Fact|Theory|Test|TestCase|TestCaseSource|TestMethod)(Attribute)?$"
)


class FunctionLowering(StatementLowering):
    def declare(self, node: Node, kind: Kind, space: int, name: str = "", at: int = 0) -> int:
        """Defines a type or member. `name` is for those that have none of their own."""
        flags, decorators = self.modifiers(node)
        if node.child_by_field_name("name") is None or name:
            start, end = node.start_byte, node.end_byte
            index = self.define_at(name, kind, at or start, start, end, flags=ANONYMOUS)
        else:
            index = self.define(node.child_by_field_name("name"), kind, node)
        definition = self.definitions[index]
        definition.space, definition.decorators = space, decorators
        definition.flags |= flags
        scope = self.scopes[self.scope]
        if scope.kind == "class" and self.definitions[scope.owner].kind == "interface":
            definition.space |= OTHER  # where its explicit implementations are
        for child in node.named_children:
            if child.type == "explicit_interface_specifier":  # reached through the interface alone
                self.type(self.first_child(child))
                definition.space = OTHER
                definition.flags = definition.flags & ~PRIVATE | OVERRIDE
        return index

    def modifiers(self, node: Node) -> tuple[int, tuple[Expr, ...]]:
        flags, decorators, has_access = 0, [], False
        for child in node.named_children:
            if child.type == "modifier":
                word = self.source[child.start_byte : child.end_byte]
                flags |= _MODIFIERS.get(word, 0)
                has_access |= word in _ACCESS
            elif child.type == "attribute_list":
                for attribute in self.children(child):
                    decorators.append(self.visit(attribute))
                    if _TEST_ATTRIBUTE.search(self.text(attribute.child_by_field_name("name"))):
                        flags |= TEST
            elif not child.is_extra:
                break
        scope = self.scopes[self.scope]
        if flags & PRIVATE and flags & EXPORTED:  # `private protected`
            flags &= ~(PRIVATE | EXPORTED)
        elif scope.kind == "class" and not has_access:
            is_open = self.definitions[scope.owner].kind in ("interface", "enum")
            flags |= EXPORTED if is_open else PRIVATE
        return flags, tuple(decorators)

    def on_attribute(self, node: Node) -> Expr:
        use, arguments = self.named(node.child_by_field_name("name"), TYPE | x.ABBREVIATED)
        made, passed = self.instance(use, *arguments), []
        for argument in self.children(node.named_children[-1]) if node.child_count > 1 else ():
            if any(child.type == "=" for child in argument.children):
                self.add_role(self.member(made, argument.named_children[0]), x.WRITE)
                self.visit(argument.children[-1])
            else:
                passed.append(argument)
        self.construct(made, passed)
        return use

    def type_parameters(self, node: Node, definition: Definition) -> None:
        """Leaves their scope open."""
        declared: dict[str, Definition] = {}
        for child in node.named_children:
            if child.type == "type_parameter_list":
                self.enter("block")
                for parameter in self.children(child):
                    index = self.declare(parameter, "type_parameter", TYPE)
                    declared[self.definitions[index].name] = self.definitions[index]
                    definition.type_parameters += (self.expression(x.DEFINED, index),)
            elif child.type == "type_parameter_constraints_clause" and child.named_child_count:
                name, *constraints = self.children(child)
                self.use(name, TYPE)
                types = (self.type(each.child_by_field_name("type")) for each in constraints)
                if (bounds := list(filter(None, types))) and self.text(name) in declared:
                    declared[self.text(name)].type = self.union(bounds)

    def parameters(self, listed: Node | None, function: Definition, scope: int) -> None:
        """Defines them in `scope`. Their types and defaults are looked up in the current one."""
        indexes = []
        for node in listed.named_children if listed else ():
            if node.type == "parameter":
                indexes.append(self.parameter(node, node, scope))
            elif node.type == "attribute_list":
                self.visit(node)
        if listed is not None and listed.child_by_field_name("name"):
            indexes.append(self.parameter(listed, listed.child_by_field_name("name"), scope))
            last = self.definitions[indexes[-1]]  # `params`, whose parts are the list's own
            last.flags, last.value = VARIADIC, last.type
            last.type = self.element(last.value, last.at)
        function.parameters = tuple(indexes)

    def parameter(self, node: Node, whole: Node | None, scope: int) -> int:
        written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        type_, flags = self.type(written), 0
        for child in node.named_children if node is whole and node.child_count > 2 else ():
            if child.type == "modifier":
                flags |= RECEIVER * (self.text(child) == "this")
            elif child not in (written, name) and not child.is_extra:
                flags |= OPTIONAL * (child.type != "attribute_list")
                self.visit_expecting(child, type_)
        space = self.value_space(written)
        return self.define(
            name, "parameter", whole or node, space=space, flags=flags, type=type_, scope=scope
        )

    def function(self, node: Node, index: int, body: Node | None = None) -> Definition:
        definition, outer = self.definitions[index], (self.scope, self.result, self.returns)
        self.type_parameters(node, definition)
        written = node.child_by_field_name("returns") or node.child_by_field_name("type")
        definition.type = self.type(written)
        around, inner = self.scope, self.enter("function", index)
        self.scope = around
        self.parameters(node.child_by_field_name("parameters"), definition, inner)
        self.scope, self.result, self.returns = inner, definition.type, []
        if self.is_async(node):
            self.result = self.awaited(self.result, definition.at)
        body = body or node.child_by_field_name("body") or node.child_by_field_name("value")
        definition.header_end = body.start_byte if body else node.end_byte
        for child in node.named_children:
            if child.type == "constructor_initializer":
                self.chain_constructor(child, child.children[1].type == "base")
            elif child.type == "accessor_list":
                definition.header_end = child.start_byte
                self._accessors(child, definition)
            elif child.is_error:
                self.visit(child)
        definition.value = self.visit_expecting(body, self.result)
        if body is None and not node.child_by_field_name("accessors"):
            definition.flags |= DECLARATION
        self.scope, self.result, self.returns = outer
        return definition

    def is_async(self, node: Node) -> bool:
        return any(c.type == "modifier" and self.text(c) == "async" for c in node.named_children)

    def chain_constructor(self, node: Node, is_base: bool) -> None:
        """Lowers `: base(...)` or `: this(...)`."""
        if (scope := self.enclosing("class")) is None or not node.named_child_count:
            return
        owner, at = self.definitions[scope.owner], node.start_byte
        if is_base:
            use = self.use_again(owner.bases[0], at, x.CONSTRUCT) if owner.bases else 0
        else:
            traits = TYPE | x.IMPLICIT | x.CONSTRUCT | self._own_arity()
            use = self.use_at(x.NAME, owner.name, at, 0, traits)
        self.call_with(use, self.children(node.named_children[-1]))

    def _accessors(self, listed: Node, holder: Definition) -> None:
        for accessor in self.children(listed):
            self.enter("block")
            holder.decorators += self.modifiers(accessor)[1]
            keyword, body = (accessor.child_by_field_name(field) for field in ("name", "body"))
            if body is None:
                holder.flags |= STORED
            elif keyword is not None and keyword.type != "get":
                at, end = keyword.start_byte, keyword.end_byte
                self.define_at("value", "parameter", at, at, end, flags=ANONYMOUS, type=holder.type)
                self.definitions[-1].space = VALUE | CALLABLE
            self.visit(body)
            self.leave()

    def on_method_declaration(self, node: Node) -> None:
        method = self.function(node, self.declare(node, "method", VALUE | CALLABLE))
        if method.name == "Main" and method.flags & STATIC:
            method.flags |= ENTRY
        if method.parameters and self.definitions[method.parameters[0]].flags & RECEIVER:
            method.receiver = self.definitions[method.parameters[0]].type

    def on_local_function_statement(self, node: Node) -> None:
        self.function(node, self.declare(node, "function", VALUE | CALLABLE))

    def on_constructor_declaration(self, node: Node) -> None:
        constructor = self.function(node, self.declare(node, "constructor", OTHER))
        if constructor.flags & STATIC:  # the runtime calls it; `new` does not
            constructor.kind, constructor.space = "method", 0
            self._run_by_runtime(node, constructor)

    def on_destructor_declaration(self, node: Node) -> None:
        self._run_by_runtime(node, self.function(node, self.declare(node, "method", 0)))

    def _run_by_runtime(self, node: Node, method: Definition) -> None:
        """Its name is a use of its type's, so that a rename changes both."""
        method.flags |= ENTRY
        self.use(node.child_by_field_name("name"), TYPE | self._own_arity())

    def _own_arity(self) -> int:
        scope = self.enclosing("class")
        count = len(self.definitions[scope.owner].type_parameters) if scope else 0
        return min(count, MAX_ARITY) << x.ARITY_SHIFT

    def on_operator_declaration(self, node: Node) -> None:
        """Most uses of an operator or a conversion are not followed, so none counts as dead."""
        words = [c for c in node.children if c.type in ("implicit", "explicit")]
        symbol = words[0] if words else node.child_by_field_name("operator") or node
        name = f"operator {symbol.type}"
        index = self.declare(node, "method", CALLABLE, name, symbol.start_byte)
        self.function(node, index).flags |= ENTRY

    on_conversion_operator_declaration = on_operator_declaration

    def on_indexer_declaration(self, node: Node) -> None:
        at = next((child.start_byte for child in node.children if child.type == "this"), 0)
        self.function(node, self.declare(node, "method", CALLABLE, "this[]", at))

    def on_property_declaration(self, node: Node) -> None:
        space = self.value_space(node.child_by_field_name("type"))
        self.function(node, self.declare(node, "property", space))

    on_event_declaration = on_property_declaration

    def on_lambda_expression(self, node: Node) -> Expr:
        expected, outer = self.expected_of(node), (self.scope, self.result, self.returns)
        index = self.define(None, "lambda", node)
        definition, listed = self.definitions[index], node.child_by_field_name("parameters")
        definition.type = self.type(node.child_by_field_name("type"))
        self.enter("function", index)
        if listed is not None and listed.type == "implicit_parameter":
            definition.parameters = (self.define(listed, "parameter", space=VALUE | CALLABLE),)
        else:
            self.parameters(listed, definition, self.scope)
        for position, parameter in enumerate(definition.parameters if expected else ()):
            self.definitions[parameter].value = self.expression(x.PARAMETER, expected, position)
        self.result, self.returns = expected and self.expression(x.RESULT, expected), []
        body = node.children[-1]
        value = self.visit_expecting(body, self.result)
        definition.value = self.expression(x.FIRST, value, *self.returns)
        if self.is_async(node):
            definition.value = self.builtin("Task", definition.value)
        elif body.type == "block" and not self.returns:
            definition.type = definition.type or self.constant("Void")
        self.scope, self.result, self.returns = outer
        return self.expression(x.DEFINED, index)

    on_anonymous_method_expression = on_lambda_expression
