"""Lowers Ruby's literals, operators, control flow and patterns. Each of them has a value."""

import re
from collections.abc import Mapping

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import VALUE, Definition
from cqs_lsp.languages.ruby.signatures import SignatureLowering
from cqs_lsp.languages.ruby.variables import CONSTANTS

_CLASS_TESTS = frozenset({"is_a?", "kind_of?", "instance_of?"})
_SENT_OPERATORS = frozenset({"+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"})
_NAMED_GROUP = re.compile(rb"\(\?<([a-z_]\w*)>")
_MAX_ITEMS = 4  # of an array literal, to say what it holds


class StatementLowering(SignatureLowering):
    literals = {
        "integer": "Integer", "float": "Float", "simple_symbol": "Symbol", "character": "String",
        "heredoc_beginning": "String", "true": "TrueClass", "false": "", "nil": "",
    }  # fmt: skip
    ignored = ("comment", "string_content", "heredoc_content", "escape_sequence", "uninterpreted")
    transparent = (
        "parenthesized_statements", "in", "expression_reference_pattern",
        "variable_reference_pattern",
    )  # fmt: skip

    # Literals and operators

    def on_string(self, node: Node) -> Expr:
        if node.child_count > 3 or self.source.find(b"#", node.start_byte, node.end_byte) >= 0:
            self.visit_children(node)
        return self.constant("String")

    on_chained_string = on_subshell = on_regex = on_delimited_symbol = on_string

    def on_string_array(self, node: Node) -> Expr:
        return self.builtin("Array", self.on_string(node))

    on_symbol_array = on_string_array

    def on_range(self, node: Node) -> Expr:
        return self.builtin("Enumerable", self.last_value(node))

    def on_array(self, node: Node) -> Expr:
        items = [self.visit(item) for item in self.children(node)]
        if 0 < len(items) <= _MAX_ITEMS:
            return self.expression(x.TUPLE, *items)
        distinct = list(dict.fromkeys(items))
        held = distinct if len(distinct) <= _MAX_ITEMS else [0]
        return self.builtin("Array", self.union(held)) if items else self.constant("Array")

    on_right_assignment_list = on_array

    def on_hash(self, node: Node) -> Expr:
        self.visit_children(node)
        return self.constant("Hash")

    def on_pair(self, node: Node) -> Expr:
        key, value = node.children[0], node.child_by_field_name("value")
        if value is None and key.type == "hash_key_symbol":
            return self.on_identifier(key, x.SHORTHAND)
        self.visit(key)
        return self.visit(value)

    def on_element_reference(self, node: Node) -> Expr:
        holder, *keys = [self.visit(part) for part in self.children(node)]
        return self.send(holder, "[]", node.children[0].end_byte, *keys)

    def on_unary(self, node: Node) -> Expr:
        value = self.visit_field(node, "operand")
        return value if node.children[0].type in ("-", "+") else self.constant("TrueClass")

    def on_binary(self, node: Node) -> Expr:
        field = node.child_by_field_name
        left, operator = field("left"), field("operator") or node
        first = self.visit(left)
        if operator.type in ("&&", "and"):
            return self.branch(field("right"), self._narrowed_by(left))
        if operator.type in ("||", "or"):
            return self.union([first, self.branch(field("right"))])
        second = self.visit(field("right"))
        if operator.type == "=~" and left is not None and left.type == "regex":
            self._declare_groups(left)
        if operator.type == "<<" and (empty := self.empty_arrays.pop(self.text(left), None)):
            if self.context.variables.get(empty.name) == empty.scope:
                empty.value = self.builtin("Array", second)
        if operator.type in _SENT_OPERATORS:
            return self.send(first, operator.type, operator.start_byte, second)
        return self.constant("TrueClass")

    def _declare_groups(self, regex: Node) -> None:
        for group in _NAMED_GROUP.finditer(self.source, regex.start_byte, regex.end_byte):
            name, at = group[1].decode(), group.start(1)
            home = self.context.variables.setdefault(name, self.scope)
            variable = Definition(name, "variable", home, at, at, regex.end_byte, VALUE)
            variable.value = self.constant("String")
            self.definitions.append(variable)

    # Control flow

    def branch(self, node: Node | None, narrowed: Mapping[str, Expr] | None = None) -> Expr:
        """Code that may not run. Null if there is none."""
        if node is None:
            return self.constant("")
        outer, self.block_end = self.block_end, node.end_byte
        value = self.visit_narrowed(node, narrowed or {})
        self.block_end = outer
        return value

    def _narrowed_by(self, condition: Node | None) -> dict[str, Expr]:
        """What `x.is_a?(Foo)` says, once it has been visited."""
        if condition is None or condition.type != "call":
            return {}
        field = condition.child_by_field_name
        if self.text(field("method")) not in _CLASS_TESTS:
            return {}
        name, classes = self.text(field("receiver")), self.children(field("arguments"))
        if name not in self.context.variables or not classes or classes[0].type not in CONSTANTS:
            return {}
        # The class is the last use but the method's own.
        rows = range(len(self.uses) - x.USE_WIDTH, 0, -x.USE_WIDTH)
        named = next((r for r in rows if self.uses[r + x.USE_AT] < classes[0].end_byte), 0)
        return {name: self.instance(named)}

    def on_if(self, node: Node) -> Expr:
        field = node.child_by_field_name
        self.visit(condition := field("condition"))
        narrowed = {} if node.type == "unless" else self._narrowed_by(condition)
        first = self.branch(field("consequence") or field("body"), narrowed)
        return self.union([first, self.branch(field("alternative"))])

    on_elsif = on_unless = on_conditional = on_while = on_if

    def on_if_modifier(self, node: Node) -> Expr:
        """The body is read first, so that a local which it assigns is one in the condition."""
        field = node.child_by_field_name
        body, condition = field("body"), field("condition")
        value = self.branch(body)
        self.visit(condition)
        if node.type == "unless_modifier" and self.text(body).startswith(("return", "raise")):
            self.narrowed.update(self._narrowed_by(condition))
        return value

    on_unless_modifier = on_if_modifier

    def on_rescue_modifier(self, node: Node) -> Expr:
        return self.union([self.visit_field(node, "body"), self.visit_field(node, "handler")])

    def on_for(self, node: Node) -> None:
        item = self.send(self.visit_field(node, "value"), "first", node.start_byte)
        if pattern := node.child_by_field_name("pattern"):
            self.assign(pattern, item, pattern)
        self.branch(node.child_by_field_name("body"))

    def on_body_statement(self, node: Node) -> Expr:
        value, rescued = self.constant(""), []
        for child in node.named_children:
            if child.type == "rescue":
                rescued.append(self.branch(child))
            elif child.is_extra or child.type == "ensure":
                self.visit(child)
            else:
                value = self.visit(child)
        return self.union([value, *rescued])

    on_begin = on_then = on_else = on_do = on_block_body = on_body_statement

    def on_rescue(self, node: Node) -> Expr:
        field = node.child_by_field_name
        classes = [self.instance(self.visit(one)) for one in self.children(field("exceptions"))]
        for variable in self.children(field("variable")):
            self.assign(variable, self.union(classes or [self.constant("Exception")]), variable)
        return self.branch(field("body"))

    def on_return(self, node: Node) -> Expr:
        for listed in self.children(node):
            is_single = listed.named_child_count == 1
            self.context.returns.append((self.last_value if is_single else self.on_array)(listed))
        return self.constant("")

    def on_yield(self, node: Node) -> None:
        for listed in self.children(node):
            values = [self.visit(argument) for argument in self.children(listed)]
            self.context.yields.append((node.start_byte, values))

    # Cases and patterns

    def on_case(self, node: Node) -> Expr:
        subject, values = node.child_by_field_name("value"), []
        self.visit(subject)
        for clause in self.children(node):
            if clause.type in ("when", "in_clause"):
                patterns = clause.children_by_field_name("pattern")
                types = [self._pattern(pattern, clause.type == "when") for pattern in patterns]
                is_narrowed = all(types) and self.text(subject) in self.context.variables
                narrowed = {self.text(subject): self.union(types)} if is_narrowed else {}
                self.visit_field(clause, "guard")
                values.append(self.branch(clause.child_by_field_name("body"), narrowed))
            elif clause != subject:
                values.append(self.branch(clause))
        return self.union(values)

    on_case_match = on_case

    def on_match_pattern(self, node: Node) -> None:
        value, pattern = self.visit_field(node, "value"), node.child_by_field_name("pattern")
        if pattern is not None and pattern.type == "identifier":
            self.assign_local(pattern, value, node)
        else:
            self._pattern(pattern)

    on_test_pattern = on_match_pattern

    def _pattern(self, node: Node | None, is_expression: bool = False) -> Expr:
        """Declares its variables, and gives the type of what it matches."""
        if node is None:
            return 0
        field = node.child_by_field_name
        match node.type:
            case "constant" | "scope_resolution":
                # A constant in capitals is a value to compare with, rather than a class.
                named = self.visit(node)
                return (
                    0
                    if self.text(node.children[-1] if node.children else node).isupper()
                    else self.instance(named)
                )
            case "pattern":
                return self._pattern(self.first_child(node), is_expression)
            case _ if is_expression:
                self.visit(node)
            case "identifier":
                self.assign_local(node, 0, node)
            case "as_pattern":
                type_ = self._pattern(field("value"))
                if name := field("name"):
                    self.assign_local(name, type_, node)
                return type_
            case "keyword_pattern" if field("value") is None:
                if (key := node.children[0]).type == "hash_key_symbol":
                    self.assign_local(key, 0, node)
                    self.on_identifier(key, x.SHORTHAND)
            case kind if kind.endswith(("_pattern", "_parameter")) and "reference" not in kind:
                types = [self._pattern(part) for part in self.children(node)]
                if kind == "alternative_pattern":
                    return self.union(types)
                return types[0] if field("class") else 0
            case _:
                self.visit(node)
        return 0
