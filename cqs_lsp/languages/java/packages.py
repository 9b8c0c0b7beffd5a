"""Packages, imports and qualified names, which Java and Kotlin treat alike.

A package is the namespace of its files' top scope. The lower-case start of a qualified name is
taken for a package without a lookup, which would have to read every file that says `java`.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import ANY, FIRST_LANGUAGE_FLAG, TYPE
from cqs_lsp.languages.lowering import Lowering

KEPT = FIRST_LANGUAGE_FLAG  # its author has suppressed the warning that it is unused
TEST_ANNOTATIONS = frozenset(
    {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
)
_USUAL_ROOTS = frozenset({"java", "javax", "jdk", "sun", "com", "org", "kotlin", "android"})
_SUPPRESSES_UNUSED = re.compile(rb'@Suppress\w*\([^)]*"(?i:unused)"')
_PACKAGE = re.compile(rb"([a-z]\w*)(?:\.[a-z_]\w*)*")


class PackageLowering(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.scopes[0].namespace = ""
        self.package_roots = set(_USUAL_ROOTS)
        self.imported_from: dict[str, str] = {}  # simple name -> what stands before it

    def declare_package(self, segments: Sequence[Node]) -> None:
        names = [self.text(segment) for segment in segments]
        self.scopes[0].namespace = ".".join(names)
        self.package_roots.update(names[:1])

    def qualified(self, segments: Sequence[Node], traits: int, members: int = 1) -> Expr:
        """A name from the root package. At least its last `members` segments are no package."""
        names = [self.text(segment) for segment in segments]
        count = 0
        while count < len(names) - members and not names[count][:1].isupper():
            count += 1
        named = self.namespace(".".join(names[:count]))
        if count < len(names) - 1 and names[count].endswith(
            "Kt"
        ):  # holds a Kotlin file's functions
            count += 1
        for segment in segments[count:]:
            last = segment is segments[-1]
            named = self.member(named, segment, traits if last else TYPE | traits & x.IMPORT)
        return named

    def import_one(
        self, segments: Sequence[Node], name: Node, whole: Node, space: int, members: int = 1
    ) -> None:
        self.package_roots.add(self.text(segments[0]))
        self.imported_from[self.text(name)] = ".".join(map(self.text, segments[:-1]))
        value = self.qualified(segments, space | x.IMPORT, members)
        self.define(name, "import", whole, space=space, value=value)

    def import_all(self, segments: Sequence[Node], members: int = 0) -> None:
        self.package_roots.add(self.text(segments[0]))
        self.open(self.qualified(segments, TYPE | x.IMPORT, members))

    def package_before(self, qualifier: Node, name: Node) -> Expr:
        """In an expression, `a.b` of `a.b.C` where it is a package and not a variable's field."""
        if not self.source[name.start_byte : name.start_byte + 1].isupper():
            return 0
        match = _PACKAGE.fullmatch(self.source, qualifier.start_byte, qualifier.end_byte)
        if match is None or (root := match[1].decode()) not in self.package_roots:
            return 0
        if any(definition.name == root for definition in self.definitions):
            return 0
        return self.namespace(match[0].decode())

    def kept_by(self, annotation: Node) -> int:
        span = annotation.start_byte, annotation.end_byte
        return KEPT if _SUPPRESSES_UNUSED.match(self.source, *span) else 0

    def construct_again(self, named: Expr, at: int) -> Expr:
        """An unspelled use of a type's constructor, from a spelled use of that type."""
        while named < 0 and self.expressions[-named] in (x.INSTANCE, x.APPLY):
            named = self.expressions[2 - named]
        if named <= 0:
            return 0
        form, name, _, _, receiver, _, traits = self.uses[named : named + x.USE_WIDTH]
        row = len(self.uses)
        traits = traits & ANY | x.IMPLICIT | x.CONSTRUCT
        self.uses += (form, name, at, self.scope, receiver, 0, traits)
        return row

    def construct_own(self, owner: int, at: int) -> Expr:
        """An unspelled use of a constructor of the type being declared."""
        traits = TYPE | x.IMPLICIT | x.CONSTRUCT
        return self.use_at(x.NAME, self.definitions[owner].name, at, 0, traits)
