"""Definitions, scopes and the facts of a whole file. Offsets are bytes of source."""

from typing import Final, Literal

from msgspec import Struct

from cqs_lsp.facts.expressions import USE_WIDTH, Expr

Kind = Literal[
    "module",  # a file (definition 0), or a module that a file declares
    "namespace",
    "class",
    "interface",
    "struct",
    "enum",
    "trait",
    "object",  # a type whose name is its one instance: an object literal, a singleton
    "extension",  # a block that adds members or bases to the type `receiver`, and bears its name
    "alias",  # another name for `type`
    "function",
    "method",
    "constructor",
    "test",  # a test that is a callback rather than a named function
    "lambda",  # any other nameless function, or a function type
    "macro",
    "property",  # read like a field, runs like a method
    "field",
    "variant",
    "constant",
    "variable",
    "parameter",
    "type_parameter",
    "label",
    "import",  # stands for whatever `value` is bound to
]
TYPE_KINDS: Final = frozenset({"class", "interface", "struct", "enum", "trait", "object"})
FUNCTION_KINDS: Final = frozenset({"function", "method", "constructor", "test", "lambda"})
OUTLINED_ANYWHERE: Final = (FUNCTION_KINDS | TYPE_KINDS | {"extension"}) - {"lambda"}

# Name spaces. A use sees a definition when the two share one.
VALUE: Final = 1
TYPE: Final = 2
CALLABLE: Final = 4  # where methods and fields may share a name
OTHER: Final = 8  # labels, macros, struct tags
ANY: Final = 15

# Flags of a definition.
EXPORTED: Final = 1 << 0  # visible to other modules or packages
PRIVATE: Final = 1 << 1  # a member that only its own type may use
FILE_LOCAL: Final = 1 << 2  # kept out of the namespace that surrounds it
HIDDEN: Final = 1 << 3  # a member of its module or type, but no name in its scope
STATIC: Final = 1 << 4
DECLARATION: Final = 1 << 5  # a prototype, overload signature or abstract member: no body
PARTIAL: Final = 1 << 6  # a type that several blocks define together
OPTIONAL: Final = 1 << 7  # a parameter that a call may leave out
VARIADIC: Final = 1 << 8  # a parameter for the remaining arguments; see `Definition.type`
KEYWORD_ONLY: Final = 1 << 9
RECEIVER: Final = 1 << 10  # a first parameter that `x.f()` fills with x
PROVIDER: Final = 1 << 11  # supplies parameters of its name, as a pytest fixture does
OVERRIDE: Final = 1 << 12  # marked as overriding, perhaps something outside
TEST: Final = 1 << 13
ENTRY: Final = 1 << 14  # run by the language or a framework, not by a call
ANONYMOUS: Final = 1 << 15  # its name is ours and does not stand in the source
ASSIGNED: Final = 1 << 16  # a member only by assignment: it yields to an inherited declaration
READ_ONLY: Final = 1 << 17  # the overload of a method that serves a constant receiver
NESTED_ONLY: Final = 1 << 18  # a member of its module only to that module and those inside it
INACTIVE: Final = 1 << 19  # in a branch of conditional compilation that is off by default
NEVER_NULL: Final = 1 << 20  # a parameter that takes no null, unless its type is a variable
FORWARDING: Final = 1 << 21  # a method that calls its namesake on the same receiver
UNLISTED: Final = 1 << 22  # a member of its module that an import of all its names leaves out
FIRST_LANGUAGE_FLAG: Final = 1 << 24  # this and higher bits mean what a language says


class Definition(Struct, array_like=True, omit_defaults=True, gc=False):
    name: str
    kind: Kind
    scope: int  # where the name is visible
    at: int  # the name
    start: int  # the whole definition
    end: int
    space: int = ANY
    flags: int = 0
    value: Expr = 0  # what is assigned or imported; what a function's body returns
    block_end: int = 0  # an assignment is sure to have run up to here; 0 is the scope's end
    type: Expr = 0  # declared type, return type or bound; of a variadic: of each argument
    visible_from: int = 0  # 0 in the whole scope
    body: int = -1  # the scope that it opens
    header_end: int = 0  # where the signature ends
    parameters: tuple[int, ...] = ()  # indexes of definitions
    decorators: tuple[Expr, ...] = ()
    doc: tuple[int, int] | None = None  # where the doc is not the comment above
    bases: tuple[Expr, ...] = ()
    type_parameters: tuple[Expr, ...] = ()
    receiver: Expr = 0  # the type that an extension block or extension function extends

    @property
    def name_end(self) -> int:
        return self.at if self.flags & ANONYMOUS else self.at + len(self.name.encode())


ScopeKind = Literal[
    "module",  # lookup stops here
    "namespace",
    "class",  # its definitions are members of its owner
    "function",
    "block",
]


class Scope(Struct, array_like=True, omit_defaults=True, gc=False):
    kind: ScopeKind
    parent: int
    owner: int = -1  # the definition that opens it
    namespace: str | None = None  # dotted; shared with each scope of that name, in any file
    opens: tuple[tuple[Expr, int], ...] = ()  # whose members are names here, and from what offset
    reexports: tuple[Expr, ...] = ()  # whose members are also this module's


class Facts(Struct, array_like=True, gc=False):
    names: list[str]
    definitions: list[Definition]
    namesakes: bytes  # int32 for each definition: the previous one of its name, or -1
    scopes: list[Scope]
    uses: bytes  # rows of int32; see `expressions`
    expressions: bytes
    line_starts: bytes
    wide_lines: dict[int, bytes]


def use_count(facts: Facts) -> int:
    return len(facts.uses) // (4 * USE_WIDTH)


class Summary(Struct, array_like=True, gc=False):
    """What the workspace keeps of every file, to know which facts a question needs."""

    words: str  # each name used, between line ends
    keys: str  # lines; see `keys`
    inner_names: str = ""  # lines: the functions and types that have no key, such as local ones
    skipped: str = ""  # why the file has no facts
