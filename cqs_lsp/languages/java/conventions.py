"""Java's tests (JUnit, TestNG), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import EXPORTED, STATIC
from cqs_lsp.languages.conventions import Conventions, Declared
from cqs_lsp.languages.java.packages import KEPT
from cqs_lsp.languages.language import Project

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_APPLICATION = re.compile(
    r"""spring-boot-maven-plugin|quarkus-maven-plugin|<packaging>[we]ar<|android\.application"""
    r"""|\bid\W+(?:application|war|org\.springframework\.boot)["']|^\s*application\b""",
    re.MULTILINE,
)
_PUBLISHED = re.compile(
    r"java-library|maven[-.]publish|android\.library|<distributionManagement>|maven-source-plugin"
)


class JavaConventions(Conventions):
    runner = "gradle test"
    test_files = re.compile(
        r"(?:^|/)(?:tests?|testdata)/|(?:^|/)src/(?:\w+Tests?|test[A-Z]\w*|it|jmh)/"
        r"|[a-z0-9](?:Tests?|IT|TestCase)\.(?:java|kt)$"
    )
    set_up_names = frozenset({"setUp", "tearDown"})
    set_up_decorators = frozenset(
        f"{when}{what}"
        for when in ("Before", "After")
        for what in ("", "Each", "All", "Class", "Method", "Test", "Suite")
    )
    special_methods = re.compile(
        r"toString|equals|hashCode|clone|finalize|serialVersionUID|serialPersistentFields"
        r"|readObject|readObjectNoData|writeObject|readResolve|writeReplace|premain|agentmain"
    )
    inert_decorators = frozenset(
        {"Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface"}
        | {"Nullable", "NonNull", "Nonnull", "NotNull", "CheckForNull", "CheckReturnValue"}
        | {"CanIgnoreReturnValue", "VisibleForTesting", "GuardedBy", "Immutable", "ThreadSafe"}
        | {"Retention", "Target", "Documented", "Inherited", "NullMarked", "SuppressLint"}
    )
    inert_bases = frozenset(
        {"Object", "Serializable", "Cloneable", "Exception", "RuntimeException", "Error"}
        | {"IOException", "IllegalArgumentException", "IllegalStateException", "Enum"}
    )
    inspectors = frozenset({"assertThrows", "assertInstanceOf", "instanceOf", "getLogger"})
    reflection_words = frozenset(
        f"get{declared}{member}{plural}"
        for declared in ("", "Declared")
        for member in ("Method", "Field")
        for plural in ("", "s")
    )
    reflection = re.compile(rb"\.get(?:Declared)?(?:Method|Field)(?:s\(|\((?!\)))")
    comments_and_strings = re.compile(
        rb'(?P<comment>//.*|/\*(?s:.*?)\*/)|"""(?s:.*?)"""'
        rb"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    )

    def is_test(self, declared: Declared) -> bool:
        """Annotated; or public, in a JUnit 3 class or one that TestNG's `@Test` marks whole."""
        owner, definition = declared.owner, declared.definition
        if super().is_test(declared):
            return True
        if owner is None or definition.kind != "method":
            return False
        if definition.flags & (EXPORTED | STATIC) != EXPORTED or definition.decorators:
            return False
        is_named = declared.name.startswith("test") and not definition.parameters
        return "Test" in owner.decorators or (
            is_named and bool(owner.bases) and self.is_test_file(declared.path)
        )

    def test_arguments(self, test: Declared) -> Sequence[str]:
        *types, method = test.qualified
        return ["--tests", ".".join(filter(None, [test.namespace, "$".join(types), method]))]

    def command_lines(self, tests: Sequence[Sequence[str]]) -> list[list[str]]:
        """Gradle wants the flag before each test."""
        words = [word for test in dict.fromkeys(map(tuple, tests)) for word in test]
        return [words] if words else []

    def is_entry(self, declared: Declared) -> bool:
        return bool(declared.definition.flags & KEPT) or super().is_entry(declared)

    def is_library(self, path: str, project: Project) -> bool | None:
        for folder in project.folders_above(path):
            build = "\n".join(project.read(f"{folder}/{name}") or "" for name in _BUILD_FILES)
            if _APPLICATION.search(build):
                return False
            if _PUBLISHED.search(build):
                return True
        return None


CONVENTIONS = JavaConventions()
