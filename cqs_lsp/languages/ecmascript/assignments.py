"""Lowers variables and assignments. In JavaScript these also declare exports and members."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, ASSIGNED, EXPORTED, HIDDEN, STATIC, VALUE, Kind
from cqs_lsp.languages.ecmascript.base import FUNCTIONS, Frame, Name
from cqs_lsp.languages.ecmascript.jsdoc import Tag
from cqs_lsp.languages.ecmascript.linking import EXPORT, LinkingLowering

_EXPORT_OBJECTS = ("exports", "module.exports")
_MAX_LATER_VALUES = 6
_LONGEST_TARGET = 80


class AssignmentLowering(LinkingLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # A variable declared with no telling value takes its type from what it is given later.
        self._later_values: dict[int, list[Expr]] = {}
        self._later_items: dict[int, list[Expr]] = {}  # of one that starts as `[]`
        self._exported = 0  # the definition that `module.exports` has been set to

    def settle_variables(self) -> None:
        for index, values in self._later_values.items():
            self.definitions[index].value = self.union(values[:_MAX_LATER_VALUES]) if values else 0
        for index, items in self._later_items.items():
            if items:
                each = self.union(items[:_MAX_LATER_VALUES])
                self.definitions[index].value = self.builtin("Array", each)

    # Variables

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
        if left.type == "member_expression" and left.end_byte - left.start_byte < _LONGEST_TARGET:
            if declared := self._declaring(node, left, right):
                self.forget(self.text(left))
                return declared
        current = self._written(left)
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

    def _declaring(self, node: Node, left: Node, right: Node | None) -> Expr:
        """Lowers an assignment to a member if it declares something, and returns its value."""
        holder, key = left.named_children[0], left.named_children[-1]
        path, name = self.text(holder), self.name(key)
        if not self.is_javascript:
            index = self.lookup(path, self.scope)
            is_expando = self.definitions[index].kind == "function"
            return self._expando(node, holder, name, right) if is_expando else 0
        if path == "module" and name.text == "exports":
            return self._module_exports(node, right)
        if path in _EXPORT_OBJECTS and not self._exported:
            return self._named_export(name, node, right)
        if path == "this":
            return self._field(node, name, right) if self.frame.fields >= 0 else 0
        if name.text == "prototype" and holder.type == "identifier" and right is not None:
            return self._replace_prototype(node, holder, right)
        if path.endswith(".prototype") and path.count(".") == 1:
            frame = self._extend(node, holder.named_children[0])
            return self._extension_member(node, name, right, 0, frame)
        return self._expando(node, holder, name, right)

    def _field(self, node: Node, name: Name, value: Node | None) -> Expr:
        frame, doc = self.frame, self.doc(node)
        self.keyed(frame.this, name, x.WRITE)
        type_ = self.tagged_type(doc, "type")
        flags = HIDDEN | (0 if type_ else ASSIGNED)
        flags |= STATIC if self.operator(frame.this) == x.META else 0
        earlier = self.declared.get((frame.fields, name.text), 0)
        is_literal = value is not None and value.type == "object"
        expected = self.defined(earlier) if earlier and is_literal else 0
        index = self.assign(
            name, "field", node, value, flags, type_,
            doc=doc, scope=frame.fields, owner=frame, expected=expected,
        )  # fmt: skip
        return self.defined(index)

    def _expando(self, node: Node, holder: Node, name: Name, value: Node | None) -> Expr:
        """`holder.name = value`, where this file defines the holder."""
        path = self.text(holder)
        index = self._exported if path in _EXPORT_OBJECTS else self.lookup(path, self.scope)
        definition = self.definitions[index]
        if not index or definition.kind == "parameter":
            return 0
        if definition.kind in ("class", "function"):
            if definition.scope != self.scope:
                return 0
            frame = self._extend(node, holder, index)
            return self._extension_member(node, name, value, STATIC, frame)
        while definition.kind != "object" and self.operator(definition.value) == x.DEFINED:
            if definition.type or self.expressions[2 - definition.value] == index:
                return 0
            index = self.expressions[2 - definition.value]
            if not index:
                self.visit(holder)
                return self._named_export(name, node, value)
            definition = self.definitions[index]
        if definition.kind != "object" or (definition.body, name.text) in self.declared:
            return 0
        self.keyed(self.visit(holder), name, x.WRITE)
        doc, body = self.doc(node), definition.body
        type_, owner = self.tagged_type(doc, "type"), Frame(body, self.defined(index), body)
        return self.defined(
            self.assign(
                name, "field", node, value, ASSIGNED, type_, doc=doc, scope=body, owner=owner
            )
        )

    # CommonJS

    def on_identifier(self, node: Node) -> Expr:
        value = super().on_identifier(node)
        if node.end_byte - node.start_byte == 7 and self.source.startswith(
            b"exports", node.start_byte
        ):
            if not self.lookup("exports", self.scope):
                return self.defined(self._exported)
        return value

    def on_member_expression(self, node: Node) -> Expr:
        value = super().on_member_expression(node)
        if node.end_byte - node.start_byte == 14 and self.source.startswith(
            b"module.exports", node.start_byte
        ):
            return self.defined(self._exported)
        return value

    def _module_exports(self, node: Node, value: Node | None) -> Expr:
        self.is_module = True
        while value is not None and self.source.startswith(b"exports =", value.start_byte):
            if value.type != "assignment_expression":
                break
            value = value.child_by_field_name("right")
        if value is None or value.type != "object":
            exported = self.export_whole(node, value)
            if exported > 0:
                name = (
                    value
                    if value and value.type == "identifier"
                    else value and value.child_by_field_name("name")
                )
                index = self.lookup(self.text(name), self.scope)
            else:
                index = (
                    self.expressions[2 - exported] if self.operator(exported) == x.DEFINED else 0
                )
            self._exported = (
                index if self.definitions[index].kind in ("class", "function", "object") else 0
            )
            return exported
        count, module = len(self.definitions), self.defined(0)
        expected = self.tagged_type(self.doc(node), "type")
        self.scopes[0].reexports += tuple(
            self.entries(value, 0, Frame(0, module), expected, EXPORT)
        )
        for definition in self.definitions[count:]:
            use = definition.value
            if (
                definition.flags & EXPORTED
                and definition.kind == "variable"
                and not definition.type
            ):
                if self._is_name_or_import(use):
                    definition.kind, definition.space = "import", ANY
                    self.add_role(use, ANY | x.IMPORT)
                    self.listed_exports.add((0, definition.name))
        return module

    def _is_name_or_import(self, value: Expr) -> bool:
        if value > 0 and self.uses[value] == x.NAME:
            return True
        while value > 0 and self.uses[value] == x.MEMBER:
            value = self.uses[value + x.USE_RECEIVER]
        last = self.expressions[3 - value] if self.operator(value) == x.FIRST else 0
        return last > 0 and self.uses[last] == x.MODULE

    def _named_export(self, name: Name, node: Node, value: Node | None) -> Expr:
        self.is_module = True
        if value is not None and self.source.endswith(b"void 0", 0, value.end_byte):
            return self.constant("")  # a compiler's placeholder
        if value is not None and value.type == "identifier":
            return self.export_local(name, self.name(value), node, 0)
        if self.is_required(value):
            return self.defined(self.alias(name, node, self.visit(value), EXPORT, 0))
        doc = self.doc(node)
        type_ = self.tagged_type(doc, "type")
        owner = None if name.text[:1].isupper() else Frame(0, self.defined(0))
        return self.defined(
            self.assign(name, "constant", node, value, EXPORT, type_, doc=doc, scope=0, owner=owner)
        )

    # Prototypes

    def _extend(self, whole: Node, holder: Node, known: int = 0) -> Frame:
        """Opens a block of members for the class or function that `holder` names."""
        named = self.visit(holder)
        text = self.definitions[known].name if known else self.text(holder)
        name = Name(text, holder.start_byte, 0 if text == self.text(holder) else ANONYMOUS)
        index = self.declare(name, "extension", whole, space=0)
        definition = self.definitions[index]
        definition.space = VALUE
        is_function = known and self.definitions[known].kind == "function"
        definition.receiver = named if is_function else self.instance(named)
        scope = self.enter("class", index)
        self.leave()
        return Frame(scope, named if known else definition.receiver, scope)

    def _extension_member(
        self, node: Node, name: Name, value: Node | None, flags: int, frame: Frame
    ) -> Expr:
        doc = self.doc(node)
        type_ = self.tagged_type(doc, "type")
        flags |= 0 if value is not None and value.type in FUNCTIONS else ASSIGNED
        index = self.assign(
            name, "field", node, value, flags, type_, doc=doc, scope=frame.scope, owner=frame
        )
        return self.defined(index)

    def _replace_prototype(self, node: Node, holder: Node, value: Node) -> Expr:
        frame = self._extend(node, holder)
        block = self.definitions[self.scopes[frame.scope].owner]
        is_literal = value.type == "object"
        block.bases = tuple(
            self.entries(value, frame.scope, frame) if is_literal else [self.visit(value)]
        )
        return frame.this

    def called(self, node: Node, function: Node, callee: Expr, arguments: list[Node]) -> Expr:
        spelled = self.source[max(function.start_byte, function.end_byte - 30) : function.end_byte]
        if self.is_javascript and len(arguments) == 2 and self.frame.scope == self.scope:
            holder, source = arguments
            is_prototype = self.source.endswith(b".prototype", 0, holder.end_byte)
            holder = holder.named_children[0] if is_prototype else holder
            if holder.type == "identifier":
                if is_prototype and spelled in (b"Object.assign", b"Object.setPrototypeOf"):
                    return self._replace_prototype(node, holder, source)
                if spelled.rpartition(b".")[2] == b"inherits":
                    frame = self._extend(node, holder)
                    block = self.definitions[self.scopes[frame.scope].owner]
                    block.bases = (self.instance(self.visit(source)),)
                    return 0
        call = super().called(node, function, callee, arguments)
        if spelled.endswith(b".push") and arguments and self.operator(call) == x.CALL:
            index = self.lookup(self.text(function)[:-5], self.scope)
            if index in self._later_items:
                item = self.expressions[3 - call]
                if self.operator(item) == x.SPREAD:
                    item = self.element(self.expressions[2 - item], node.start_byte)
                self._later_items[index].append(item)
        return call
