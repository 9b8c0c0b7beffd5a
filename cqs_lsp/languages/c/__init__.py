"""C and C++. Headers are read as C++, which either language may then include."""

import re
from os.path import commonprefix, normpath
from pathlib import Path

from cqs_lsp.languages.c.lowering import CLowering, CppLowering
from cqs_lsp.languages.c.repairs import prepared
from cqs_lsp.languages.c.types import POINTER
from cqs_lsp.languages.language import Language, Project
from cqs_lsp.languages.lowering import Lowering
from cqs_lsp.text.paths import basename, parent

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tcc", ".tpp")
_NUMBERS = (
    *("int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "double"),
    *("float", "short", "unsigned short", "char", "signed char", "unsigned char", "bool"),
)
_SYSTEM_HEADER = re.compile(
    r"(?:assert|ctype|errno|fcntl|float|limits|locale|math|memory|signal|strings?|time|unistd"
    r"|wchar|std(?:arg|bool|def|int|io|lib))\.h"
)


class PlainC(Language):
    name = "c"
    lowering: type[Lowering] = CLowering
    prelude = Path(__file__).with_name("prelude.hpp")
    prelude_language = "cpp"
    header_suffixes = HEADERS
    pointer_type = POINTER
    extensions = "project"
    annotation_marks = (b"[[", b"__attribute__")

    def prepare(self, source: bytes) -> bytes:
        return prepared(source, self.name == "cpp").text

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        """No build is consulted: of the files whose path ends so, the nearest is meant."""
        beside = normpath(f"{parent(importer)}/{specifier}").replace("\\", "/")
        if project.has_file(beside) and beside != importer:
            return beside
        if _SYSTEM_HEADER.fullmatch(specifier):
            return None
        ending = "/" + specifier.rpartition("./")[2]
        fitting = [p for p in project.files_named(basename(specifier)) if p.endswith(ending)]
        return max(
            (path for path in fitting if path != importer),
            key=lambda path: (commonprefix([path, importer]).count("/"), -path.count("/")),
            default=None,
        )


class Cpp(PlainC):
    name = "cpp"
    lowering = CppLowering
    standard_modules = frozenset({"std"})
    overloads = True
    private_members_dispatch = True
    constructors_convert = True
    call_method = "operator()"
    conversions = {name: [other for other in _NUMBERS if other != name] for name in _NUMBERS}


C = PlainC()
CPP = Cpp()
