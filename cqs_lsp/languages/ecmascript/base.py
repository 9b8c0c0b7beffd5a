"""What every part of the lowering shares: names, the current function, and declared symbols."""

from typing import ClassVar, NamedTuple

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANONYMOUS, ANY, FIRST_LANGUAGE_FLAG, VALUE, Definition, Kind
from cqs_lsp.languages.lowering import Lowering

# Names that the source cannot spell. `[Symbol.iterator]` is "<iterator>", and so on.
DEFAULT = "<default>"
EXPORTS = "<exports>"  # what `module.exports =` or `export =` assigns
INDEX = "<index>"  # an index signature

RENAMED_EXPORT = FIRST_LANGUAGE_FLAG  # exported, but as the default or under another name

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})


class Name(NamedTuple):
    text: str
    at: int
    flags: int = 0  # ANONYMOUS if the text is ours


class Frame:
    """What is known of the function, class body or module being lowered."""

    __slots__ = ("expected", "fields", "returns", "scope", "this", "yields")

    def __init__(self, scope: int, this: Expr = 0, fields: int = -1) -> None:
        self.scope = scope  # where a `var` goes
        self.this = this
        self.fields = fields  # the scope in which `this.x = ...` declares x
        self.expected = 0  # of what it returns
        self.returns: list[Expr] = []
        self.yields: list[Expr] = []


class BaseLowering(Lowering):
    is_javascript: ClassVar[bool] = False
    """Types come from JSDoc, and assignments declare members."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.frame = Frame(0)
        self.declared: dict[tuple[int, str], int] = {}  # scope and name -> the first such value
        self.declared_this: dict[int, Expr] = {}  # a function -> its `this` parameter's type
        self.generics: tuple[Expr, ...] = ()  # the type parameters in scope

    def name(self, node: Node | None, fallback: int = 0) -> Name:
        """What a name or a property key spells. Visits a computed key."""
        if node is None or node.is_missing:
            return Name("", fallback, ANONYMOUS)
        start, end, kind = node.start_byte, node.end_byte, node.type
        if kind == "computed_property_name":
            self.visit_children(node)
            return Name(f"<{self.text(node)[1:-1].removeprefix('Symbol.')}>", start, ANONYMOUS)
        if kind == "string":
            start, end = start + 1, end - 1
        text = self.source[start:end].decode(errors="replace")
        return Name(text, start, 0 if text and "\n" not in text else ANONYMOUS)

    def spells(self, node: Node, text: bytes) -> bool:
        start = node.start_byte
        return self.source.startswith(text, start) and node.end_byte - start == len(text)

    def declare(
        self, name: Name, kind: Kind, whole: Node, flags: int = 0, space: int = VALUE
    ) -> int:
        """Adds a definition to the current scope."""
        index, text = len(self.definitions), name.text
        start, end, flags = whole.start_byte, whole.end_byte, flags | name.flags
        self.definitions.append(
            Definition(text, kind, self.scope, name.at, start, end, space, flags)
        )
        if space & VALUE:
            self.declared.setdefault((self.scope, text), index)
        return index

    def lookup(self, name: str, scope: int) -> int:
        """The value of this name that has been declared so far, or 0."""
        while scope >= 0:
            if (index := self.declared.get((scope, name))) and self.scopes[scope].kind != "class":
                return index
            scope = self.scopes[scope].parent
        return 0

    def forget(self, path: str) -> None:
        """Ends what was known of a variable or property that is assigned or shadowed."""
        for known in list(self.narrowed):
            if known == path or known.startswith(f"{path}."):
                del self.narrowed[known]

    def keyed(self, receiver: Expr, name: Name, role: int = 0) -> Expr:
        """The member that a key names."""
        traits = VALUE | role | (x.IMPLICIT if name.flags else 0)
        return self.use_at(x.MEMBER, name.text, name.at, receiver, traits) if name.text else 0

    def defined(self, index: int) -> Expr:
        return self.expression(x.DEFINED, index)

    def first(self, *options: Expr) -> Expr:
        known = [option for option in options if option]
        return self.expression(x.FIRST, *known) if len(known) > 1 else known[0] if known else 0

    def operator(self, expr: Expr) -> int:
        return self.expressions[-expr] if expr < 0 else 0

    def indexed(self, container: Expr, at: int) -> Expr:
        """What `container[key]` is, for any key."""
        if self.operator(container) == x.BUILTIN and self.expressions[1 - container] == 2:
            if self.expressions[2 - container] == self.names.get("Array"):
                return self.expressions[3 - container]
        return self.implicit_member(container, INDEX, at)

    def element(self, iterated: Expr, at: int, method: str = "<iterator>") -> Expr:
        return self.implicit_member(self.implicit_call(iterated, method, at), "<element>", at)

    def unwrapped(self, value: Expr, wrapper: str, keeps_others: bool = True) -> Expr:
        return value and self.expression(x.UNWRAP, value, self.intern(wrapper), keeps_others)

    def awaited(self, value: Expr) -> Expr:
        return self.unwrapped(value, "PromiseLike")

    def anonymous_type(self, index: int) -> Expr:
        """An instance of a nameless type, which is generic in the type parameters around it."""
        if not self.generics:
            return self.defined(index)
        self.definitions[index].type_parameters = self.generics
        return self.instance(self.expression(x.META, self.defined(index)), *self.generics)

    # Later parts of the chain that earlier ones call

    def annotation(self, node: Node | None) -> Expr:
        raise NotImplementedError

    def signature(self, node: Node, name: Name, kind: Kind, flags: int = 0) -> int:
        raise NotImplementedError

    def members(self, body: Node | None, owner: int) -> None:
        raise NotImplementedError

    def imported_module(self, specifier: Node | None) -> Expr:
        """The module that a string names."""
        if specifier is None or specifier.type not in ("string", "template_string"):
            self.visit(specifier)
            return 0
        if specifier.named_child_count != 1 or "${" in (text := self.text(specifier)[1:-1]):
            self.visit(specifier)
            return 0
        return self.module(text, specifier.start_byte + 1)

    def export_of(self, module: Expr, name: str, at: int) -> Expr:
        """An export that the source does not spell."""
        return self.use_at(x.MEMBER, name, at, module, ANY | x.IMPORT | x.IMPLICIT)
