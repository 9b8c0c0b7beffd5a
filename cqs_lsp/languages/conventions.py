"""What a language's users take for tests, entry points and public API.

None of this changes what a name means, so it is kept apart from `Language` and loads only for
search, impact and dead code. Each language's folder has a `conventions.py` with a `CONVENTIONS`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Literal, NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import DECLARATION, ENTRY, EXPORTED, PRIVATE, TEST, Definition, Facts
from cqs_lsp.languages.language import Project
from cqs_lsp.languages.registry import ENTRIES

Visibility = Literal["private", "internal", "public"]
NEVER = re.compile(r"(?!)")
TEST_FOLDERS = r"(?:^|/)(?:tests?|testdata|__tests__|specs?)/"
_HEADED = (x.CALL, x.APPLY, x.INSTANCE, x.META)


class Declared(NamedTuple):
    """One definition, as conventions see it."""

    path: str  # relative to its root
    facts: Facts
    definition: Definition

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def owner(self) -> Declared | None:
        """The type or extension block that it is a member of."""
        scope = self.facts.scopes[self.definition.scope]
        if scope.kind != "class":
            return None
        return Declared(self.path, self.facts, self.facts.definitions[scope.owner])

    @property
    def is_local(self) -> bool:
        """Whether a function surrounds it."""
        return any(
            d.body >= 0 and self.facts.scopes[d.body].kind == "function" for d in self.around()
        )

    def around(self) -> Iterator[Definition]:
        """The definitions that surround it, innermost first, less the file."""
        scopes, index = self.facts.scopes, self.definition.scope
        while index > 0:
            if scopes[index].owner > 0:
                yield self.facts.definitions[scopes[index].owner]
            index = scopes[index].parent

    @property
    def qualified(self) -> list[str]:
        return [*[d.name for d in self.around() if d.name][::-1], self.name]

    @property
    def namespace(self) -> str:
        scopes, index = self.facts.scopes, self.definition.scope
        while index > 0 and (scopes[index].namespace is None or scopes[index].kind == "class"):
            index = scopes[index].parent
        return scopes[index].namespace or ""

    @property
    def decorators(self) -> list[str]:
        """The last name of each: `route` for `@app.route("/")`."""
        return [self._last_name(expr) for expr in self.definition.decorators]

    @property
    def bases(self) -> list[str]:
        return [self._last_name(expr) for expr in self.definition.bases]

    def _last_name(self, expr: Expr) -> str:
        use = head_use(self.facts, expr)
        return (
            self.facts.names[memoryview(self.facts.uses).cast("i")[use + x.USE_NAME]] if use else ""
        )


def head_use(facts: Facts, expr: Expr) -> Expr:
    """The use that a call or a type starts from; 0 if there is none."""
    expressions = memoryview(facts.expressions).cast("i")
    while expr < 0 and expressions[-expr] in _HEADED:
        expr = expressions[2 - expr]
    return max(expr, 0)


class Conventions:
    """The defaults trust the flags that the language's lowering sets."""

    # Tests

    runner = ""
    """The program that takes `test_arguments`."""
    test_separator: str | None = None
    """Joins the last arguments of tests whose other arguments agree; None lists them all."""
    test_files = re.compile(TEST_FOLDERS)
    """Searched in a relative path."""
    set_up_names: frozenset[str] = frozenset()
    """Functions that run around each test of their type or file."""
    set_up_decorators: frozenset[str] = frozenset()

    def is_test_file(self, path: str) -> bool:
        """Whether the file at a relative path holds tests, or only serves them."""
        return self.test_files.search(path) is not None

    def is_test(self, declared: Declared) -> bool:
        return bool(declared.definition.flags & TEST) and declared.definition.kind in TEST_KINDS

    def is_set_up(self, declared: Declared) -> bool:
        return declared.name in self.set_up_names or not self.set_up_decorators.isdisjoint(
            declared.decorators
        )

    def is_collected(self, type_: Declared, lineage: Sequence[str]) -> bool:
        """Whether the runner runs a type's tests. `lineage` names it and all its bases."""
        return not type_.definition.flags & DECLARATION

    def test_arguments(self, test: Declared) -> Sequence[str]:
        """The words that make the runner run one test."""
        return [".".join(test.qualified)]

    def command_lines(self, tests: Sequence[Sequence[str]]) -> list[list[str]]:
        """The arguments of as few runs as cover the tests, each given by its `test_arguments`."""
        runs: dict[tuple[str, ...], dict[str, None]] = {}
        for words in filter(None, tests):
            runs.setdefault(tuple(words[:-1]), {})[words[-1]] = None
        if self.test_separator is None:
            return [[*shared, *last] for shared, last in runs.items()]
        return [[*shared, self.test_separator.join(last)] for shared, last in runs.items()]

    # What runs without being named

    framework_files = NEVER
    """Relative paths whose public definitions a framework or tool finds by the path alone."""
    special_methods = NEVER
    """Matches the whole name of members that the language or its library calls by itself."""
    inert_decorators: frozenset[str] = frozenset()
    """Those that are known not to register what they decorate."""
    inert_bases: frozenset[str] = frozenset()
    """Outside types that are known to call nothing but special methods."""
    marks_overrides = False
    """A method overrides nothing unless it has the OVERRIDE flag."""
    is_duck_typed = False
    """Outside code may call any public method of an object that it is given."""
    protocol_names: frozenset[str] = frozenset()
    """Methods that the standard library calls on any object that has them."""
    subtype_registry: re.Pattern[bytes] | None = None
    """Finds, in a type's source, a sign that it keeps a list of its subtypes."""
    imports_must_be_used = False
    empty_body = ""
    """What a body must hold once all else in it is deleted."""
    inspectors: frozenset[str] = frozenset()
    """Outside functions that take a type and never construct it."""
    reflection: re.Pattern[bytes] | None = None
    """Finds code that looks a member up by a string."""
    reflection_words: frozenset[str] = frozenset()
    """A file that uses none of these names has no reflection. Empty where it is mere syntax."""
    comments_and_strings = re.compile(
        rb"""(?P<comment>//.*|/\*(?s:.*?)\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"""
    )

    def is_entry(self, declared: Declared) -> bool:
        return bool(declared.definition.flags & ENTRY)

    def is_special(self, declared: Declared) -> bool:
        return self.special_methods.fullmatch(declared.name) is not None

    def is_standard_member(self, base: str, name: str) -> bool:
        """Whether the standard library is known to have a member beside a base's dotted name."""
        return False

    # Public API

    def visibility(self, declared: Declared) -> Visibility:
        """By its own name and modifiers, whatever surrounds it."""
        flags = declared.definition.flags
        return "private" if flags & PRIVATE else "public" if flags & EXPORTED else "internal"

    def is_library(self, path: str, project: Project) -> bool | None:
        """Whether others may use a file's public names. None leaves it to whether it has a main."""
        return None

    def is_public_module(self, path: str) -> bool:
        """False for a library's file, by its relative path, that others are not meant to import."""
        return True

    def api_files(self, project: Project) -> Sequence[str]:
        """Files whose exports are public API, wherever those are defined."""
        return ()


TEST_KINDS = frozenset({"function", "method", "test"})


@cache
def conventions_for(language: str) -> Conventions:
    """By a registry name. Any other name gets the defaults."""
    packages = [entry.home.partition(":")[0] for entry in ENTRIES if entry.name == language]
    module = f"{__package__}.{packages[0]}.conventions" if packages else ""
    if not module or find_spec(module) is None:
        return Conventions()
    conventions: Conventions = import_module(module).CONVENTIONS
    return conventions
