"""What the resolver needs to know about a language, beyond the facts of its files."""

import re
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from cqs_lsp.facts.records import Definition
from cqs_lsp.text.paths import parent

if TYPE_CHECKING:
    from cqs_lsp.languages.lowering import Lowering


class Project(Protocol):
    """The workspace's files, as a language sees them when it maps modules to files."""

    roots: Sequence[str]

    def has_file(self, path: str) -> bool: ...
    def has_folder(self, path: str) -> bool: ...
    def files_in(self, folder: str) -> Sequence[str]: ...
    def files_named(self, name: str) -> Sequence[str]: ...

    def folders_above(self, path: str) -> Iterator[str]:
        """From the path's folder up to its root."""

    def read(self, path: str) -> str | None:
        """A manifest's text, unsaved edits included."""

    def table(self, path: str, parse: Callable[[str], object]) -> dict[str, Any]:
        """A parsed manifest. One that is malformed is empty, and is reported."""

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps a result until a file comes or goes, or one that was `read` changes."""


class Language:
    """The defaults suit a statically typed language; override what differs."""

    name: str
    lowering: type[Lowering]
    prelude: Path | None = None
    """Built-in types, declared in the language itself. What they lead to counts as outside."""
    prelude_language = ""
    """The language that the prelude is written in, if this one cannot declare types."""
    builds_on = ""
    """The language whose prelude lies beneath this one's."""
    standard_modules: Container[str] = frozenset()
    """First segments of outside modules whose members the prelude declares, by bare name."""
    declaration_suffixes: tuple[str, ...] = ()
    """Files that only describe code which stands elsewhere."""

    header_suffixes: tuple[str, ...] = ()
    """Where a file's reexports are includes of text: the files that exist to be included."""

    class_scope: Literal["implicit", "direct", "nested", "hidden"] = "implicit"
    """Where members are plain names: in methods too, in the class body alone, or nowhere.

    In a "nested" class they are a namespace's; what it inherits comes after the classes around it.
    """
    redeclaration_shadows = False
    """A second local of one name is a new variable rather than another assignment."""
    overloads = False
    """Functions of one name are different symbols, told apart by their parameters."""
    exports_are_explicit = False
    """A module's members are its EXPORTED definitions alone."""
    extensions: Literal["none", "file", "project"] = "none"
    """How far an extension block or function reaches."""
    imports_all_spaces = False
    """One import brings a type and a value of its name, so the two are found and renamed as one."""
    assignments_yield = False
    """An ASSIGNED member yields to any inherited one, not only to one with a declared type."""
    has_globals = False
    """Every file sees the namespace "", in which each file's names are its own."""
    extensions_need_a_dot = False
    """A plain name never means an extension function of `this`, or of anything opened."""
    opens_inner_namespaces = True
    """Opening a namespace makes those inside it plain names."""
    implicit_receivers = False
    """Lambdas and extensions bring their own `this`, and a class's `value` is its companion."""
    accessors: Literal["none", "methods", "properties"] = "none"
    """How it spells what another language of its family spells the other way: `getA()` or `a`."""
    open_types = False
    """Values may have members that their type does not declare."""
    identifier = r"[^\W\d]\w*"
    sigils = b""
    """Marks that start a word without being part of its name, as `$` does in `$x`."""
    private_mark = ""
    """Starts names that only a member which already has it may be given."""
    contextual_keywords: frozenset[str] = frozenset()
    """Keywords of the grammar that are fine as names."""
    name_literal = rb"""["'`](?:\w+[.:]+)*(NAME)["'`]"""
    """Finds a literal that spells NAME, or a path that ends in it, as reflection takes them."""
    shorthand_mark = ""
    """What follows a SHORTHAND word, if anything does. Then only its value has that role."""
    types_name_files = False
    """A top-level type must stand in the file of its name."""
    named_arguments = False
    private_members_dispatch = False
    """A private method can be overridden."""
    inherits_annotations = False
    """A member or parameter that declares no type has that of the one it overrides."""
    reads_by_calling = False
    """A property is read by a CALL, since that needs no parentheses."""
    inherits_constructors = False
    bases_declare_type_parameters = False
    """A type is generic in the type variables that its bases mention."""
    nearest_base_wins = False
    """Members are looked up level by level, rather than through one base after another."""
    distinct_extensions = False
    """Namesakes in two extension blocks are two members; one that implements nothing wins."""
    associated_types = False
    """They are a trait's last type parameters, which `T::Item` leaves open until `T` is known."""
    textual_macros = False
    """A macro is in scope from its `visible_from` to its `block_end`, across modules."""
    structural_interfaces = False
    """A type implements an interface by having its methods."""

    root_type = ""
    """The prelude type whose members every value has."""
    class_type = ""
    """The prelude type of classes, where a class and its instances share no methods or fields.

    A class also has the members of the instances that its scope reexports.
    """
    tuple_type = ""
    """The prelude type whose members tuples have."""
    function_type = ""
    """The prelude type that every function is."""
    literal_type = ""
    """The prelude type of one value, which its type argument spells."""
    fallback_member = ""
    """The member whose type any member that is not declared has."""
    values_are_callable = True
    """Otherwise a value that is called is read, as a record's component is by its accessor."""
    pointee_member = ""
    """The member that names the type in which a value's missing members are looked up."""
    pointer_type = ""
    """The prelude type that points to its type argument."""
    constructors_convert = False
    """A value converts to any type that has a constructor which takes it alone."""
    call_method = ""
    """The method that runs when an instance is called."""
    descriptor_method = ""
    """The method of a class's field that gives what an instance reads there."""
    single_method_interfaces = False
    """A lambda can stand for an interface with one abstract method."""
    conversions: Mapping[str, Sequence[str]] = {}
    """For overloads: the types that a type converts to by itself, best first."""
    final_types: frozenset[str] = frozenset()
    """Built-in types from which nothing derives."""
    conversion_method = ""
    """The methods by which a type says what converts to it, and what it converts to."""
    nullable_type = ""
    """The prelude type that holds a struct or an enum which may be null."""
    void_type = ""
    """The result of a function that returns nothing."""
    arity_names_types = False
    """`List` and `List<T>` are different types; uses count their type arguments."""
    omitted_suffix = ""
    """What an ABBREVIATED use may leave off the end of a type's name."""
    global_imports = ""
    """The name of the "extension" definitions whose bodies hold imports for every file."""

    def grammar(self, source: bytes) -> str:
        return self.name

    def prepare(self, source: bytes) -> bytes:
        """Blanks what the grammar would misread. Every offset must stay where it is."""
        return source

    def is_prose(self, source: bytes, offsets: Sequence[int]) -> bool:
        """Whether it is sure, without parsing, that no use or definition is at these offsets."""
        return False

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        """The file or folder that a MODULE use names; None if it is outside the project."""
        return None

    def submodule(self, module: str, name: str, project: Project) -> str | None:
        return None

    def module_files(self, module: str, project: Project) -> Sequence[str]:
        """The files that make up a module, or the module that this file is part of.

        Where a file's definition 0 has a name, its module is those of them that have the same.
        Those in which it is FILE_LOCAL are no part of their folder's module.
        """
        return (module,) if project.has_file(module) else ()

    def is_inside(self, path: str, module: str, project: Project) -> bool:
        """Whether a file's module is nested in another file's."""
        return False

    def sees_macro(self, path: str, home: str, macro: Definition, project: Project) -> bool:
        """Whether a textual macro reaches a file from the one that it stands in."""
        return False

    def provider_files(self, path: str, project: Project) -> Sequence[str]:
        """Other files whose PROVIDER definitions fill this file's parameters, nearest first."""
        return ()

    def builtin_namespace(self, name: str, project: Project) -> str | None:
        """Where a built-in type is declared, if the project is the standard library itself."""
        return None

    def placement(self, path: str, project: Project) -> Sequence[str]:
        """All that `submodule`, `is_inside`, `sees_macro` and `builtin_namespace` learn from the
        project for a file, beyond which files exist. A change outdates its sheet of the graph."""
        return ()

    def implicit_namespaces(self, path: str, project: Project) -> Sequence[str]:
        """Those that a manifest opens in this file."""
        return ()

    def documentation(self, source: bytes, definition: Definition) -> str:
        """A definition's doc, without comment marks."""
        return _unmarked(source[slice(*self.documentation_span(source, definition))])

    def documentation_span(self, source: bytes, definition: Definition) -> tuple[int, int]:
        """Where a definition's doc stands; (0, 0) if it has none."""
        if definition.doc:
            return definition.doc
        end = source.rfind(b"\n", 0, definition.start)
        if end < 0 or source[end : definition.start].strip() not in _MAY_PRECEDE:
            return 0, 0
        start = end
        while start > 0:
            above = source.rfind(b"\n", 0, start)
            line = source[above + 1 : start].strip()
            if line.endswith(b"*/") and not line.startswith(b"//"):
                opening = source.rfind(b"/*", 0, start)
                above = source.rfind(b"\n", 0, max(opening, 0))
                if source[above + 1 : opening].strip():
                    break  # it trails a line of code
                return max(opening, 0), start
            if line.startswith(self.annotation_marks) and start == end:
                end = above
            elif not line.startswith(self.comment_marks):
                break
            start = above
        return (start + 1, end) if start < end else (0, 0)

    comment_marks: tuple[bytes, ...] = (b"//",)
    annotation_marks: tuple[bytes, ...] = (b"@", b"#[", b"[")
    """Lines that may stand between a definition and its doc."""


def nearest(name: str, path: str, project: Project) -> str | None:
    """The closest file of this name in the folders above a path."""
    manifests = (f"{folder}/{name}" for folder in project.folders_above(path))
    return next(filter(project.has_file, manifests), None)


def folders_holding(name: str, project: Project) -> list[str]:
    return [parent(path) for path in project.files_named(name)]


_MAY_PRECEDE = {b"", b"export", b"export default", b"const", b"export const", b"var", b"type"}
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+!?|\*(?!/)|//[/!]?|#+:?) ?|\s*\*+/\s*$", re.MULTILINE)


def _unmarked(comment: bytes) -> str:
    return _COMMENT_MARKS.sub("", comment.decode(errors="replace")).strip()
