"""The tests (GoogleTest, Catch2, doctest, Unity), entry points and public headers of C and C++."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import DECLARATION, HIDDEN, TEST
from cqs_lsp.languages.c import HEADERS
from cqs_lsp.languages.conventions import TEST_FOLDERS, Conventions, Declared
from cqs_lsp.languages.language import Project
from cqs_lsp.text.paths import basename, is_within

_TEST_FUNCTION = re.compile(r"test(?:_|[A-Z0-9]).*|.+_test|main")
_BUILD_FILES = ("CMakeLists.txt", "meson.build", "Makefile.am", "Makefile", "BUILD", "BUILD.bazel")
_BUILDS_LIBRARY = re.compile(r"library\s*\(|_(?:LT)?LIBRARIES\s*\+?=|\blib\w+\.(?:a|so)\b")
_CALLED_BY_TOOLS = re.compile(
    r"LLVMFuzzer\w+|PyInit_\w+|Java_\w+|JNI_On\w+|luaopen_\w+|Init_\w+|app_main|_start"
    r"|\w+_(?:IRQ)?Handler|yy\w+|PrintTo|AbslStringify|AbslHashValue|(?:to|from)_json|swap"
    r"|operator\b.*|_\w+_SOURCE|_FILE_OFFSET_BITS|NOMINMAX|WIN32_LEAN_AND_MEAN|NDEBUG"
    r"|\w+_IMPLEMENT(?:ATION)?|(?:CATCH|DOCTEST)_CONFIG_\w+|BOOST_TEST_\w+|PY_SSIZE_T_CLEAN"
)


class CConventions(Conventions):
    runner = "ctest"
    test_files = re.compile(
        rf"{TEST_FOLDERS}|(?:^|/)(?:unit_?tests?|testing)/"
        r"|(?:^|/)(?:test_?[^/]*|[^/]*(?:[_.-](?:unit)?tests?|Tests?))\.\w+$"
    )
    set_up_names = frozenset(
        {"SetUp", "TearDown", "SetUpTestSuite", "TearDownTestSuite", "setUp", "tearDown"}
    )
    special_methods = re.compile(
        r"~\w+|operator\b.*|c?r?(?:begin|end)|swap|get|what|(?:try_|un)?lock(?:_shared)?"
        r"|SetUp\w*|TearDown\w*|(?:de)?allocate|rebind|push_(?:back|front)|is_transparent|type"
        r"|\w+_type|\w*iterator\w*|(?:const_)?(?:pointer|reference)"
        r"|await_\w+|get_return_object|\w+_suspend|(?:return|yield)_\w+|unhandled_exception"
    )
    reflection = re.compile(rb"##")
    comments_and_strings = re.compile(
        rb"""(?P<comment>//.*|/\*(?s:.*?)\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    )

    def is_test(self, declared: Declared) -> bool:
        definition = declared.definition
        if definition.kind != "function" or definition.flags & DECLARATION:
            return bool(definition.flags & TEST)
        is_named_so = _TEST_FUNCTION.fullmatch(declared.name) is not None
        return is_named_so and self.is_test_file(declared.path)

    def test_arguments(self, test: Declared) -> Sequence[str]:
        """CTest knows a case by its name if the build discovers cases, else by its program's."""
        names = [basename(test.path).rpartition(".")[0]]
        if test.definition.kind == "test":
            names.insert(0, test.name)
        return ["-R", "|".join(re.sub(r"[][.*+?^$()|\\]", r"\\\g<0>", name) for name in names)]

    def command_lines(self, tests: Sequence[Sequence[str]]) -> list[list[str]]:
        names = dict.fromkeys(n for words in tests for n in re.split(r"(?<!\\)\|", words[-1]))
        return [["-R", "|".join(names)]] if names else []

    def is_entry(self, declared: Declared) -> bool:
        """Also what only a compiler could tell the uses of: specialisations, and macros' output."""
        name, around = declared.name, [declared.definition, *declared.around()]
        if any(d.flags & HIDDEN for d in around) or any(d.kind == "macro" for d in around[1:]):
            return True
        is_found_by_name = _CALLED_BY_TOOLS.fullmatch(name) or name in self.set_up_names
        return super().is_entry(declared) or (declared.owner is None and bool(is_found_by_name))

    def is_library(self, path: str, project: Project) -> bool | None:
        """Where a project has an `include` folder, its other headers are its own business."""
        folders = list(project.folders_above(path))
        included = [f"{folder}/include" for folder in folders]
        if any(is_within(path, folder) for folder in included):
            return True
        if any(map(project.has_folder, included)):
            return False
        builds = (project.read(f"{f}/{name}") or "" for f in folders for name in _BUILD_FILES)
        return any(map(_BUILDS_LIBRARY.search, builds)) or None

    def is_public_module(self, path: str) -> bool:
        return path.endswith(HEADERS)


CONVENTIONS = CConventions()
