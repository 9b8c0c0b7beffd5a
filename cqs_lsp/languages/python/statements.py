"""Lowers Python's statements, but for `def` and `class`."""

import re

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, UNLISTED
from cqs_lsp.languages.python.expressions import ExpressionLowering

_EXITS = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})
_NEW = re.compile(r"[\w.]+(?:\([\w, ]*\))?\.__new__\(\s*cls\b")  # its result is then the receiver
_ALIAS_HEADS = frozenset(
    {"Union", "Optional", "Callable", "Annotated", "List", "Dict", "Tuple", "Type", "Sequence"}
    | {"Mapping", "Iterable", "list", "dict", "tuple", "type", "set"}
)


class StatementLowering(ExpressionLowering):
    _listed: set[str] | None = None  # `__all__`, where it is spelled out

    def on_block(self, node: Node) -> None:
        outer, self.block_end = self.block_end, node.end_byte
        self.visit_children(node)
        self.block_end = outer

    def on_assignment(self, node: Node) -> Expr:
        left, right = node.named_children[0], node.child_by_field_name("right")
        annotation = node.child_by_field_name("type")
        if right is not None and self.scope == 0 and left.type == "identifier":
            if self._module_level(node, left, annotation, right):
                return 0
        type_ = self.annotation(annotation) if annotation else 0
        value = self.visit_expecting(right, type_) if type_ else self.visit(right)
        frame = self.frame
        if frame.receiver == "cls" and left.type == "identifier" and _NEW.match(self.text(right)):
            frame.receiver, value = self.text(left), self.expression(x.SELF, frame.owner)
        self.assign(left, value, node.start_byte, node.end_byte, type_)
        return value

    def _module_level(self, node: Node, name: Node, annotation: Node | None, right: Node) -> bool:
        """Lowers the assignments that are really declarations, and says whether this is one."""
        head = ""
        if right.type in ("call", "subscript"):
            head = self.text(right.named_child(0)).rpartition(".")[2]
        if self.text(name) == "__all__":
            self._exported_names(right)
            items = self.children(right)
            if right.type in ("list", "tuple") and all(item.type == "string" for item in items):
                self._listed = {self.text(item).strip("\"'") for item in items}
        elif right.type == "call" and head == "TypeVar":
            self.define(name, "type_parameter", node, type=self._bound(right))
            return True
        elif self.text(annotation).endswith("TypeAlias") or (
            annotation is None and self._is_alias(right, head)
        ):
            self.visit(annotation)
            self.define(name, "alias", node, type=self.annotation(right))
            return True
        elif right.type == "call" and head in ("NewType", "TypeAliasType"):
            self.visit(right.named_child(0))
            types = map(self.annotation, self.children(right.child_by_field_name("arguments"))[1:])
            self.define(name, "alias", node, type=[*types, 0][0])
            return True
        return False

    def _is_alias(self, value: Node, head: str) -> bool:
        if value.type == "subscript":
            return head in _ALIAS_HEADS
        return value.type == "binary_operator" and self.spells_a_type(value)

    def _bound(self, call: Node) -> Expr:
        """What a `TypeVar` is known to be: its bound, one of its constraints, or its default."""
        self.visit(call.named_child(0))
        given: dict[str, list[Expr]] = {}
        for argument in self.children(call.child_by_field_name("arguments"))[1:]:
            is_named = argument.type == "keyword_argument"
            role = self.text(argument.named_children[0]) if is_named else "bound"
            value = argument.named_children[-1] if is_named else argument
            given.setdefault(role, []).append(self.annotation(value))
        return self.union(given.get("bound") or given.get("default") or [0])

    def mark_unlisted(self) -> None:
        """Flags what `import *` leaves out, unless `__all__` is more than one list of strings."""
        count = self.source.count(b"__all__")
        if count and (count > 1 or self._listed is None):
            return
        for definition in self.definitions[1:]:
            if definition.scope == 0:
                name = definition.name
                if name.startswith("_") if self._listed is None else name not in self._listed:
                    definition.flags |= UNLISTED

    def _exported_names(self, listed: Node) -> None:
        for item in self.children(listed):
            if item.type != "string":
                self._exported_names(item)
            elif item.named_child_count == 3:
                self.use(item.named_child(1), ANY | x.IMPORT)

    def on_augmented_assignment(self, node: Node) -> None:
        left, right = node.named_children[0], node.named_children[-1]
        if self.scope == 0 and self.text(left) == "__all__":
            self._exported_names(right)
        self.add_role(self.visit(left), x.WRITE)
        self.visit(right)

    def on_return_statement(self, node: Node) -> None:
        if node.named_child_count:
            self.frame.returns.append(self.last_value(node))

    def on_global_statement(self, node: Node) -> None:
        scope = 0
        if node.type == "nonlocal_statement":
            scope = self.scopes[self.frame.scope].parent
        for name in self.children(node):
            self.use(name)
            home = self._scope_defining(self.text(name), scope) if scope > 0 else 0
            self.frame.redirected[self.text(name)] = home

    on_nonlocal_statement = on_global_statement

    def _scope_defining(self, name: str, innermost: int) -> int:
        scopes = {d.scope for d in self.definitions if d.name == name}
        scope = innermost
        while scope > 0 and (scope not in scopes or self.scopes[scope].kind != "function"):
            scope = self.scopes[scope].parent
        return scope or innermost

    # Control flow

    def on_if_statement(self, node: Node) -> None:
        otherwise: dict[str, Expr] = {}
        bodies = []
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition")
            body = clause.child_by_field_name("consequence" if condition else "body")
            self.visit_narrowed(condition, otherwise)
            self.visit_narrowed(body, otherwise | self.narrowing(condition, True))
            otherwise |= self.narrowing(condition, False)
            bodies.append(body)
        if otherwise and all(map(self._exits, bodies)):
            self.narrowed |= otherwise

    def _exits(self, block: Node | None) -> bool:
        return any(last.type in _EXITS for last in self.children(block)[-1:])

    def on_assert_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.narrowed |= self.narrowing(node.named_child(0), True)

    def on_while_statement(self, node: Node) -> None:
        condition = node.child_by_field_name("condition")
        self.visit(condition)
        self.visit_narrowed(node.child_by_field_name("body"), self.narrowing(condition, True))
        self.visit_field(node, "alternative")

    def on_for_statement(self, node: Node) -> None:
        iterated = self.visit_field(node, "right")
        outer, self.block_end = self.block_end, node.end_byte
        self.iterate(node, iterated)
        self.block_end = outer
        self.visit_narrowed(node.child_by_field_name("body"), {})
        self.visit_field(node, "alternative")

    def on_with_statement(self, node: Node) -> None:
        is_async = self.source.startswith(b"async", node.start_byte)
        for child in node.named_children:
            if child.type == "with_clause":
                for item in self.children(child):
                    self._with_item(item.child_by_field_name("value"), is_async)
            elif child.type == "block":
                self.visit_children(child)  # it always runs, so what it assigns lasts
            else:
                self.visit(child)

    def _with_item(self, item: Node | None, is_async: bool) -> None:
        while item is not None and item.type == "parenthesized_expression":
            item = item.named_child(0)
        if item is None:
            return
        is_named, at = item.type == "as_pattern", item.start_byte
        manager = self.visit(item.named_child(0) if is_named else item)
        entered = self.implicit_call(manager, "__aenter__" if is_async else "__enter__", at)
        self.implicit_call(manager, "__aexit__" if is_async else "__exit__", at)
        if is_named:
            entered = self.awaited(entered, at) if is_async else entered
            self.assign(item.named_children[-1], entered, at, item.end_byte)

    def on_except_clause(self, node: Node) -> None:
        outer, self.block_end = self.block_end, node.end_byte
        for child in node.named_children:
            if child.type == "as_pattern":
                caught = self.instance(self.visit(child.named_child(0)))
                if b"*" in self.source[node.start_byte : child.start_byte]:
                    caught = self.builtin("ExceptionGroup", caught)
                self.assign(child.named_children[-1], caught, child.start_byte, child.end_byte)
            else:
                self.visit_narrowed(child, {})
        self.block_end = outer

    def on_match_statement(self, node: Node) -> None:
        subject = node.child_by_field_name("subject")
        values = [self.visit(child) for child in node.children_by_field_name("subject")]
        outer = self.block_end
        for clause in self.children(node.child_by_field_name("body")):
            self.block_end = clause.end_byte
            narrowed = {}
            for child in self.children(clause):
                if child.type == "case_pattern":
                    narrowed[self.text(subject)] = self._pattern(child, values[0] if values else 0)
                else:
                    self.visit_narrowed(child, narrowed)
        self.block_end = outer

    def _pattern(self, node: Node, subject: Expr) -> Expr:
        """Binds a pattern's captures, and returns the type of what it matches."""
        children = self.children(node)
        match node.type:
            case "dotted_name" if len(children) > 1:
                return self._dotted(children)
            case "dotted_name" | "identifier" | "splat_pattern":
                if node.type == "splat_pattern":
                    subject = self.builtin("list", subject)
                for name in children or [node] * (node.type == "identifier"):
                    self.assign(name, subject, node.start_byte, node.end_byte)
            case "class_pattern":
                matched = self.instance(self._dotted(self.children(children[0])))
                for argument in children[1:]:
                    is_keyword = any(c.type == "keyword_pattern" for c in argument.named_children)
                    self._pattern(argument, matched if is_keyword else 0)
                return matched
            case "keyword_pattern":
                field = self.member(subject, children[0])
                for child in children[1:]:
                    self._pattern(child, field)
            case "as_pattern":
                matched = self._pattern(children[0], subject)
                self._pattern(children[-1], matched)
                return matched
            case "case_pattern" | "union_pattern" if children:
                return self.union([self._pattern(child, subject) for child in children])
            case "list_pattern" | "tuple_pattern" | "dict_pattern":
                element = self.element(subject, node.start_byte) * (node.type != "dict_pattern")
                for child in children:
                    self._pattern(child, element)
        return subject

    def _dotted(self, names: list[Node]) -> Expr:
        value = 0
        for name in names:
            value = self.member(value, name) if value else self.use(name)
        return value

    # Imports

    def on_import_statement(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            names = self.children(imported.child_by_field_name("name") if alias else imported)
            if names:
                first = self._module_path(0, names[:1])
                last = self._module_path(first, names[1:])
                self._import(alias or names[0], node, last if alias else first)

    def on_import_from_statement(self, node: Node) -> None:
        source = node.child_by_field_name("module_name")
        module, names = 0, self.children(source)
        if source is not None and source.type == "relative_import":
            module = self.module(self.text(names[0]).replace(" ", ""), source.start_byte, True)
            names = self.children(names[1]) if len(names) > 1 else []
        module = self._module_path(module, names)
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            name = imported.child_by_field_name("name") if alias else imported
            self._import(alias or name, node, self.member(module, name, ANY | x.IMPORT))
        if node.named_children[-1].type == "wildcard_import":
            self.open(module)
            self.reexport(module)

    def _module_path(self, module: Expr, names: list[Node]) -> Expr:
        for name in names:
            module = self.member(module, name, ANY | x.IMPORT, x.MODULE)
        return module

    def _import(self, name: Node | None, statement: Node, value: Expr) -> None:
        scope = self.frame.redirected.get(self.text(name), self.scope)
        self.define(name, "import", statement, value=value, block_end=self.block_end, scope=scope)

    def on_future_import_statement(self, node: Node) -> None:
        pass
