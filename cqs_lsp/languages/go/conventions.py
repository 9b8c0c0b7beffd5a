"""Go's tests (`go test`, testify suites), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import ENTRY, EXPORTED, FILE_LOCAL, TEST
from cqs_lsp.languages.conventions import Conventions, Declared, Visibility
from cqs_lsp.languages.language import Project
from cqs_lsp.text.paths import parent

_EXAMPLE = re.compile(r"Example(?![a-z])")
_SUITE_TEST = re.compile(r"Test(?![a-z])")


class GoConventions(Conventions):
    runner = "go test"
    test_separator = "|"
    test_files = re.compile(r"_test\.go$|(?:^|/)testdata/")
    set_up_names = frozenset(
        {"TestMain", "BeforeTest", "AfterTest"}
        | {f"{a}{b}" for a in ("Setup", "TearDown") for b in ("Suite", "Test", "SubTest")}
    )
    framework_files = re.compile(r"(?:^|/)(?:testdata|magefiles)/|(?:^|/)magefile\.go$")
    # The standard library finds these by a type assertion.
    special_methods = re.compile(
        r"String|GoString|Format|Error|Unwrap|Is|As|Timeout|Temporary|LogValue|Scan|Value"
        r"|(?:Marshal|Unmarshal)\w+|Append(?:Text|Binary)|Gob(?:En|De)code|IsZero"
        r"|Len|Less|Swap|ServeHTTP|RoundTrip|Read|Write|Close|ReadFrom|WriteTo"
    )
    is_duck_typed = True
    imports_must_be_used = True
    reflection_words = frozenset({"MethodByName", "FieldByName", "NumMethod", "NumField"})
    reflection = re.compile(rb"\.(?:MethodByName|FieldByName|NumMethod|NumField)\(")

    def is_test(self, declared: Declared) -> bool:
        definition = declared.definition
        if not declared.path.endswith("_test.go") or declared.is_local:
            return False
        if definition.kind == "method":
            return not definition.parameters and _SUITE_TEST.match(definition.name) is not None
        is_example = not definition.parameters and _EXAMPLE.match(definition.name) is not None
        return definition.kind == "function" and (is_example or bool(definition.flags & TEST))

    def test_arguments(self, test: Declared) -> Sequence[str]:
        package, pattern = f"./{parent(test.path)}", f"^{test.name}$"
        if test.owner is not None:  # a suite runs its methods as subtests
            return [package, "-run", f"/{pattern}"]
        if test.name.startswith("Benchmark"):
            return [package, "-run", "^$", "-bench", pattern]
        return [package, "-run", pattern]

    def is_entry(self, declared: Declared) -> bool:
        return bool(declared.definition.flags & ENTRY) or declared.name == "_"

    def visibility(self, declared: Declared) -> Visibility:
        """A lower-case name is visible in its whole package, and nothing can import `main`."""
        if declared.facts.definitions[0].flags & FILE_LOCAL and declared.owner is None:
            return "internal"
        return "public" if declared.definition.flags & EXPORTED else "internal"

    def is_library(self, path: str, project: Project) -> bool | None:
        root = list(project.folders_above(path))[-1]
        return "/internal/" not in path[len(root) :] and not path.endswith("_test.go")


CONVENTIONS = GoConventions()
