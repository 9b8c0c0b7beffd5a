"""Lowers the assignments that declare members: to `this`, prototypes, objects and functions."""

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, ASSIGNED, HIDDEN, STATIC, VALUE
from cqs_lsp.languages.ecmascript.base import FUNCTIONS, Frame, Name
from cqs_lsp.languages.ecmascript.commonjs import CommonJsLowering

_EXPORT_OBJECTS = ("exports", "module.exports")
_HOLDERS = ("module", "class", "function", "object")


class AssignmentLowering(CommonJsLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._added: set[tuple[str, str, int]] = set()  # a type, a member and its STATIC flag

    def declaring(self, node: Node, left: Node, right: Node | None) -> Expr:
        holder, key = left.named_children[0], left.named_children[-1]
        if left.type == "subscript_expression":
            is_field = self.is_javascript and holder.type == "this" and self.frame.fields >= 0
            if not is_field or not (symbol := self.symbol_key(key)):
                return 0
            self.visit(key)
            return self._field(node, symbol, right)
        path, name = self.text(holder), self.name(key)
        if not self.is_javascript:
            index = self.lookup(path, self.scope)
            is_expando = self.definitions[index].kind == "function"
            return self._expando(node, holder, name, right) if is_expando else 0
        if path == "module" and name.text == "exports":
            return self.module_exports(node, right)
        if path in _EXPORT_OBJECTS and not self.exported:
            return self.named_export(name, node, right)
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
        is_constructor = self.definitions[self.scopes[frame.scope].owner].kind == "constructor"
        is_bound = self.source.endswith(b".bind(this)", 0, node.end_byte)
        flags = HIDDEN | (0 if type_ or (is_constructor and not is_bound) else ASSIGNED)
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
        index = self.exported if path in _EXPORT_OBJECTS else self.hoisted(path)
        definition = self.definitions[index]
        if not index or definition.kind == "parameter":
            return 0
        while definition.kind not in _HOLDERS and (earlier := self._stands_for(index)) is not None:
            if not earlier:
                self.visit(holder)
                return self.named_export(name, node, value)
            index, definition = earlier, self.definitions[earlier]
        if definition.kind in ("class", "function"):
            if definition.scope != self.scope:
                return 0
            frame = self._extend(node, holder, index)
            if path in _EXPORT_OBJECTS and value is not None and value.type == "identifier":
                use = self.use(value, ANY)  # a real use: the class holds it
                return self.defined(self.alias(name, node, use, STATIC, frame.scope))
            return self._extension_member(node, name, value, STATIC, frame)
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

    def _stands_for(self, index: int) -> int | None:
        """The definition that a variable's value is; 0 for the module."""
        definition = self.definitions[index]
        if definition.type or self.operator(definition.value) != x.DEFINED:
            return None
        other = self.expressions[2 - definition.value]
        return other if other > index or self.definitions[other].kind in _HOLDERS else None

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
        owner = self.definitions[self.scopes[frame.scope].owner].name
        key, holder = (owner, name.text, flags), self.definitions[self.lookup(owner, self.scope)]
        is_repeat = key in self._added or (not flags and (holder.body, name.text) in self.declared)
        is_function = value is not None and value.type in FUNCTIONS
        self._added.add(key)
        if (is_repeat and not is_function) or (holder.kind == "import" and self.scope):
            flags |= ASSIGNED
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
        if self.is_javascript and spelled == b"Object.create" and len(arguments) == 1:
            index = self.declare(Name("", node.start_byte, ANONYMOUS), "object", node)
            self.enter("class", index)
            self.leave()
            self.definitions[index].bases = (self.visit(arguments[0]),)
            return self.defined(index)
        return super().called(node, function, callee, arguments)
