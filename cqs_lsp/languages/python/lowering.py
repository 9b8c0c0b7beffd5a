"""Lowers Python's functions and classes."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import (
    ANY,
    DECLARATION,
    KEYWORD_ONLY,
    OPTIONAL,
    OVERRIDE,
    PROVIDER,
    RECEIVER,
    STATIC,
    VARIADIC,
    Definition,
    Kind,
)
from cqs_lsp.languages.python.expressions import Frame
from cqs_lsp.languages.python.fixtures import FixtureLowering

_DECORATOR_FLAGS = {
    "overload": DECLARATION,
    "abstractmethod": DECLARATION,
    "override": OVERRIDE,
    "fixture": PROVIDER,
    "staticmethod": STATIC,
    "classmethod": STATIC,
    "classproperty": STATIC,
}
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_ENUMS = frozenset(
    {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "TextChoices", "IntegerChoices"}
)
_WORD = re.compile(r"\w+")
_TYPE_VARIABLE = re.compile(r"^_?[A-Z]\d?$|^_?T[A-Z_]|T$|Self|_co$")
_ACCESSORS = frozenset({"setter", "getter", "deleter"})


class PythonLowering(FixtureLowering):
    def lower(self, root: Node) -> None:
        self._document(self.definitions[0], root)
        self.visit_children(root)
        self.mark_unlisted()

    def on_decorated_definition(self, node: Node) -> None:
        *decorators, definition = self.children(node)
        expressions = [d.named_children[0] for d in decorators if d.named_child_count]
        values = tuple(self.visit(expression) for expression in expressions)
        if definition.type == "function_definition":
            index = self._function(definition, expressions)
        elif definition.type == "class_definition":
            index = self._class(definition)
        else:
            self.visit(definition)
            return
        self.definitions[index].start = node.start_byte
        self.definitions[index].decorators = values
        for value in values:
            self.call(value, self.expression(x.DEFINED, index))

    def on_class_definition(self, node: Node) -> None:
        self._class(node)

    def on_function_definition(self, node: Node) -> None:
        self._function(node, ())

    def _class(self, node: Node) -> int:
        index = self._named(node, "class")
        definition, outer_scope = self.definitions[index], self.scope
        self._type_parameters(node, definition)
        bases, base_names = [], []
        for base in self.children(node.child_by_field_name("superclasses")):
            name = self.text(base).partition("[")[0].rpartition(".")[2]
            base_names.append(name)
            if name in ("Generic", "Protocol") and base.type == "subscript":
                generic, *arguments = self.subscripts(base)
                self.visit(generic)
                definition.type_parameters = tuple(map(self.annotation, arguments))
            elif base.type == "keyword_argument" or name in ("object", "ABC", "Protocol"):
                self.visit(base)
            elif base.type == "call":
                bases.append(self.instance(self.visit(base)))
            else:
                bases.append(self.annotation(base))
            if name == "Protocol":
                definition.kind = "interface"
        definition.bases = tuple(bases)
        self._body(node, definition, Frame(self.enter("class", index)))
        if "NamedTuple" in base_names:
            types = [field.type for field in self._fields(index) if field.type]
            definition.bases = (self.expression(x.TUPLE, *types), *bases)
        elif any(name in _ENUMS for name in base_names):
            for field in self._fields(index):
                if not field.name.startswith("_") and not field.type:
                    field.value = self.instance(self.expression(x.DEFINED, index))
        self.scope = outer_scope
        return index

    def _fields(self, owner: int) -> list[Definition]:
        """Those that stand in the class's body."""
        body, inner = self.definitions[owner].body, self.definitions[owner:]
        return [d for d in inner if d.scope == body and d.kind == "field" and not d.flags]

    def _function(self, node: Node, decorating: Sequence[Node]) -> int:
        decorators = [self.text(d).partition("(")[0].rpartition(".")[2] for d in decorating]
        holder = self.scopes[self.scope]
        is_method = holder.kind == "class"
        index = self._named(node, "method" if is_method else "function")
        definition, outer_scope = self.definitions[index], self.scope
        for name in decorators:
            definition.flags |= _DECORATOR_FLAGS.get(name, 0)
            if is_method and (name.lower().endswith("property") or name in _ACCESSORS):
                definition.kind = "property"
        if is_method:
            definition.visible_from = node.end_byte
            definition.kind = "constructor" if definition.name == "__init__" else definition.kind
        self._type_parameters(node, definition)
        returned = node.child_by_field_name("return_type")
        declared = self.annotation(returned)
        frame = self._parameters(node, index)
        frame.declared = declared
        if is_method and "staticmethod" not in decorators and definition.parameters:
            self._receiver(definition, holder.owner, frame, returned)
        if definition.name.startswith("test") or definition.flags & PROVIDER:
            self.inject(definition, decorating)
        self._body(node, definition, frame)
        self.scope = outer_scope
        if not _ACCESSORS.isdisjoint(decorators) and "getter" not in decorators:
            definition.value = self.constant("")  # the getter gives the property its type
        else:
            self._results(node, definition, frame)
        return index

    def _results(self, node: Node, definition: Definition, frame: Frame) -> None:
        declared, inferred = frame.declared, self.union(frame.returns)
        if frame.yields and definition.flags & PROVIDER:  # a fixture's value is what it yields
            declared, inferred = self.element(declared, node.start_byte), self.union(frame.yields)
        elif frame.yields:
            inferred = self.builtin("Generator", self.union(frame.yields), 0, inferred)
        elif self.source.startswith(b"async", node.start_byte) and not definition.flags & PROVIDER:
            declared = declared and self.builtin("Awaitable", declared)
            inferred = self.builtin("Awaitable", inferred)
        definition.type, definition.value = declared, inferred

    def on_lambda(self, node: Node) -> Expr:
        expected, outer_scope = self.expected_of(node), self.scope
        index = self.define(None, "lambda", node)
        definition, frame = self.definitions[index], self._parameters(node, index)
        for position, parameter in enumerate(definition.parameters if expected else ()):
            self.definitions[parameter].value = self.expression(x.PARAMETER, expected, position)
        outer, self.frame = self.frame, frame
        definition.value = self.visit_field(node, "body")
        self.frame, self.scope = outer, outer_scope
        return self.expression(x.DEFINED, index)

    def on_type_alias_statement(self, node: Node) -> None:
        name = node.named_children[0].named_child(0)
        if name is not None and name.type not in ("identifier", "generic_type"):
            # The grammar takes `type(a).b = c` for one.
            self.add_role(self.visit(name), x.WRITE)
            self.visit_field(node, "right")
            return
        parameters = None
        if name is not None and name.type == "generic_type":
            name, parameters = name.named_child(0), name.named_child(1)
        definition, outer_scope = self.definitions[self.define(name, "alias", node)], self.scope
        self._declare_type_parameters(parameters, definition)
        definition.type = self.annotation(node.child_by_field_name("right"))
        self.scope = outer_scope

    def _named(self, node: Node, kind: Kind) -> int:
        name = node.child_by_field_name("name")
        scope = self.frame.redirected.get(self.text(name), self.scope)
        return self.define(name, kind, node, block_end=self.block_end, scope=scope)

    def _body(self, node: Node, definition: Definition, frame: Frame) -> None:
        body = node.child_by_field_name("body")
        if body is None:
            return
        definition.header_end = self.source.rfind(b":", node.start_byte, body.start_byte)
        self._document(definition, body)
        outer = self.frame, self.narrowed, self.block_end
        self.frame, self.narrowed, self.block_end = frame, {}, 0
        self.visit_children(body)
        for child in node.children if node.has_error else ():
            if child.is_error:
                self.visit(child)
        self.frame, self.narrowed, self.block_end = outer

    def _document(self, definition: Definition, body: Node) -> None:
        first = body.named_child(0) if body.named_child_count else None
        while first is not None and first.type == "comment":
            first = first.next_named_sibling
        if first is not None and first.type == "string" and first.named_child_count == 3:
            content = first.named_children[1]
            definition.doc = content.start_byte, content.end_byte

    def _type_parameters(self, node: Node, definition: Definition) -> None:
        self._declare_type_parameters(node.child_by_field_name("type_parameters"), definition)

    def _declare_type_parameters(self, listed: Node | None, definition: Definition) -> None:
        """Leaves their scope open."""
        if listed is None:
            return
        self.enter("block")
        index = 0
        for parameter in self.children(listed):
            mark = parameter.prev_sibling
            if mark and self.text(mark) == "=" and definition.type_parameters:
                default, last = self.annotation(parameter), self.definitions[index]
                last.type = last.type or default
                continue
            name, bound = parameter, 0
            while name.named_child_count:
                if name.type == "constrained_type":
                    bound = self.annotation(name.named_children[-1])
                name = name.named_children[0]
            index = self.define(name, "type_parameter", type=bound)
            definition.type_parameters += (self.expression(x.DEFINED, index),)

    def _parameters(self, node: Node, function: int) -> Frame:
        """Defines them in a new scope, which it leaves open."""
        outer = self.scope
        inner = self.enter("function", function)
        self.scope = outer  # where annotations and defaults are evaluated
        indexes, keyword_only = [], 0
        for parameter in self.children(node.child_by_field_name("parameters")):
            name, flags, type_, value = parameter, keyword_only, 0, 0
            if parameter.type in (
                "typed_parameter",
                "default_parameter",
                "typed_default_parameter",
            ):
                name = parameter.named_children[0]
                type_ = self.annotation(parameter.child_by_field_name("type"))
                if default := parameter.child_by_field_name("value"):
                    flags |= OPTIONAL
                    example = self.visit(default)  # callers may pass anything else
                    value = 0 if type_ else self.union([example, 0])
            if name.type in ("list_splat_pattern", "keyword_separator"):
                flags, keyword_only = VARIADIC, KEYWORD_ONLY
                value = self.builtin("tuple", type_)
            elif name.type == "dictionary_splat_pattern":
                flags = VARIADIC | KEYWORD_ONLY
                value = self.builtin("dict", self.constant("str"), type_)
                if "Unpack[" in self.text(parameter):
                    value = type_
            if flags & VARIADIC and name.named_child_count:
                name = name.named_children[0]
            if name.type == "identifier":
                indexes.append(len(self.definitions))
                at, start, end = name.start_byte, parameter.start_byte, parameter.end_byte
                self.definitions.append(
                    Definition(
                        self.text(name),
                        "parameter",
                        inner,
                        at,
                        start,
                        end,
                        ANY,
                        flags,
                        value,
                        0,
                        type_,
                    )
                )
        self.definitions[function].parameters = tuple(indexes)
        self.scope = inner
        frame = Frame(inner)
        if self.frame.receiver not in [self.definitions[index].name for index in indexes]:
            frame.receiver, frame.owner = self.frame.receiver, self.frame.owner
        return frame

    def _receiver(
        self, method: Definition, owner: int, frame: Frame, returned: Node | None
    ) -> None:
        first = self.definitions[method.parameters[0]]
        frame.receiver, frame.owner = "", owner
        if first.flags & VARIADIC:
            return
        frame.receiver = first.name
        first.value = self.expression(x.SELF, owner)
        if first.type:
            spelled = _WORD.findall(
                self.source[first.name_end : first.end].decode(errors="replace")
            )
            if spelled and spelled[-1:] == _WORD.findall(self.text(returned)):
                frame.declared = first.value  # how `Self` was written before there was one
            elif len(spelled) == 1 and not _TYPE_VARIABLE.search(spelled[0]):
                first.value = self.expression(x.ALSO, first.value, first.type)  # as in a mixin
            first.type = 0
        if method.flags & STATIC or method.name in _CLASS_METHODS:
            first.value = self.expression(x.META, first.value)
            method.parameters = method.parameters[1:]
        else:
            first.flags |= RECEIVER
