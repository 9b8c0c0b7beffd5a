"""Python's tests (pytest, unittest), entry points and public API."""

import re
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import PROVIDER
from cqs_lsp.languages.conventions import TEST_FOLDERS, Conventions, Declared, Visibility
from cqs_lsp.languages.language import Project
from cqs_lsp.languages.python.prose import COMMENTS_AND_STRINGS
from cqs_lsp.text.paths import basename, parent

_COLLECTED = re.compile(
    r"(?:^|/)(?:test(?!s?\.py|ing)[^/]*|[^/]*_tests?)\.py$|" + TEST_FOLDERS + r"tests?\.py$"
)
_BUILT = re.compile(r"^\[(?:build-system|tool\.poetry|metadata)\]|\bsetup\(", re.MULTILINE)
_UNPUBLISHED = re.compile(r"Private :: |^package(?:-mode)?\s*=\s*false", re.MULTILINE)
_PRIVATE_MODULE = re.compile(r"(?:^|/)_(?!_init__\.)")
_HOOK_PREFIXES = ("pytest_",)


class PythonConventions(Conventions):
    runner = "pytest"
    test_files = re.compile(
        rf"{TEST_FOLDERS}|(?:^|/)(?:tests?|test_[^/]*|[^/]*_test|conftest)\.py$"
    )
    set_up_names = frozenset(
        {"setUp", "tearDown", "setUpClass", "tearDownClass", "setUpModule", "tearDownModule"}
        | {"asyncSetUp", "asyncTearDown", "setUpTestData"}
        | {
            f"{a}_{b}"
            for a in ("setup", "teardown")
            for b in ("method", "class", "module", "function")
        }
    )
    framework_files = re.compile(
        r"(?:^|/)(?:migrations|management/commands|alembic|settings)/|\.pyi$"
        r"|(?:^|/)(?:settings|urls|wsgi|asgi|apps|admin|conf|gunicorn\.conf|fabfile|locustfile)\.py$"
    )
    special_methods = re.compile(r"__\w+__|_[a-z]\w*[a-z]_|Meta|Config|Media")
    inert_decorators = frozenset(
        {"staticmethod", "classmethod", "property", "setter", "getter", "deleter", "overload"}
        | {"abstractmethod", "cached_property", "cache", "lru_cache", "wraps", "final"}
        | {"contextmanager", "asynccontextmanager", "dataclass", "total_ordering", "unique"}
        | {"runtime_checkable", "deprecated", "no_type_check", "singledispatch"}
    )
    inert_bases = frozenset(
        {"Exception", "BaseException", "ValueError", "TypeError", "RuntimeError", "KeyError"}
        | {"LookupError", "OSError", "Warning", "UserWarning", "DeprecationWarning", "Generic"}
        | {"NamedTuple", "TypedDict", "Enum", "IntEnum", "StrEnum", "Flag", "ABC", "object"}
    )
    is_duck_typed = True
    protocol_names = frozenset(
        {"read", "readable", "readinto", "readline", "readlines", "write", "writable", "flush"}
        | {"writelines", "seek", "seekable", "tell", "truncate", "fileno", "isatty", "close"}
        | {"closed", "aclose", "send", "throw", "keys", "items", "filter", "format", "formatTime"}
        | {"find_spec", "create_module", "exec_module", "invalidate_caches", "persistent_id"}
    )
    subtype_registry = re.compile(
        rb"\bmetaclass\s*=(?!\s*(?:abc\.)?ABCMeta)|def __init_subclass__|__subclasses__\("
    )
    empty_body = "pass"
    inspectors = frozenset(
        {"isinstance", "issubclass", "raises", "warns", "assertIsInstance", "assertRaises"}
    )
    reflection_words = frozenset(
        {"getattr", "globals", "locals", "vars", "methodcaller", "dir", "getmembers"}
    )
    reflection = re.compile(rb"\b(?:getattr|globals|locals|vars|methodcaller|dir|getmembers)\(")
    comments_and_strings = COMMENTS_AND_STRINGS

    def is_test(self, declared: Declared) -> bool:
        definition = declared.definition
        if not definition.name.startswith("test") or definition.flags & PROVIDER:
            return False
        if definition.kind not in ("function", "method") or declared.is_local:
            return False
        owner = declared.owner
        if owner is not None and any(base.endswith("TestCase") for base in owner.bases):
            return True
        # A mixin's tests may stand in any file of the suite.
        is_collected = _COLLECTED.search(declared.path) is not None
        if is_collected or (owner is not None and self.is_test_file(declared.path)):
            return True
        # Elsewhere `tests.py` may as well be a module of predicates.
        return self.is_test_file(declared.path) and "pytest" in declared.facts.names

    def is_set_up(self, declared: Declared) -> bool:
        definition, facts = declared.definition, declared.facts
        if not definition.flags & PROVIDER:
            return definition.name in self.set_up_names
        if "autouse" not in facts.names:
            return False
        autouse, uses = facts.names.index("autouse"), memoryview(facts.uses).cast("i")
        named = zip(uses[x.USE_NAME :: x.USE_WIDTH], uses[x.USE_AT :: x.USE_WIDTH], strict=True)
        return any(name == autouse and definition.start < at < definition.at for name, at in named)

    def is_collected(self, type_: Declared, lineage: Sequence[str]) -> bool:
        return type_.name.startswith("Test") or any(name.endswith("TestCase") for name in lineage)

    def test_arguments(self, test: Declared) -> Sequence[str]:
        return ["::".join([test.path, *test.qualified])]

    def is_entry(self, declared: Declared) -> bool:
        name = declared.name
        if declared.definition.scope != 0:
            return False
        is_hook = name.startswith(_HOOK_PREFIXES) or name in ("pytestmark", "load_tests")
        return is_hook or (name.startswith("__") and name.endswith("__"))

    def is_standard_member(self, base: str, name: str) -> bool:
        """Our own interpreter's library stands in for the project's. It is read, never imported."""
        module = base.partition(".")[0]
        if module not in sys.stdlib_module_names:
            return False
        library = Path(sysconfig.get_path("stdlib"))
        paths = [*library.glob(f"{module}.py"), *library.glob(f"{module}/*.py")]
        return any(f"def {name}(".encode() in path.read_bytes() for path in paths)

    def visibility(self, declared: Declared) -> Visibility:
        name = declared.name
        return "private" if name.startswith("_") and not name.endswith("__") else "public"

    def is_library(self, path: str, project: Project) -> bool | None:
        for folder in project.folders_above(path):
            names = ("pyproject.toml", "setup.py", "setup.cfg")
            manifests = "\n".join(project.read(f"{folder}/{name}") or "" for name in names)
            if _BUILT.search(manifests):
                return not _UNPUBLISHED.search(manifests)
        return any(project.has_file(f"{root}/__init__.py") for root in project.roots)

    def is_public_module(self, path: str) -> bool:
        return _PRIVATE_MODULE.search(path) is None

    def api_files(self, project: Project) -> Sequence[str]:
        """The public modules of each package that has private ones, whose names they pass on."""
        folders = map(parent, project.files_named("__init__.py"))
        packages = [folder for folder in folders if self.is_library(f"{folder}/", project)]
        with_private = {parent(p) for p in packages if not self.is_public_module(basename(p))}
        with_private.update(
            folder
            for folder in packages
            if not all(self.is_public_module(basename(path)) for path in project.files_in(folder))
        )
        return [
            path
            for folder in packages
            if self.is_public_module(basename(folder)) or folder in project.roots
            for path in (project.files_in(folder) if folder in with_private else ())
            or [f"{folder}/__init__.py"]
            if path.endswith(".py") and self.is_public_module(basename(path))
        ]


CONVENTIONS = PythonConventions()
