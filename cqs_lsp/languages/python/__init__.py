"""Python."""

from collections.abc import Sequence
from inspect import cleandoc
from pathlib import Path

from cqs_lsp.facts.records import Definition
from cqs_lsp.languages.language import Language, Project
from cqs_lsp.languages.python import fixtures, modules, prose
from cqs_lsp.languages.python.lowering import PythonLowering
from cqs_lsp.languages.python.syntax import readable


class Python(Language):
    name = "python"
    lowering = PythonLowering
    prelude = Path(__file__).with_name("prelude.pyi")
    standard_modules = frozenset(
        {"abc", "asyncio", "builtins", "collections", "copy", "dataclasses", "functools"}
        | {"itertools", "queue", "typing", "typing_extensions", "weakref", "contextvars"}
        | {"contextlib", "heapq", "pytest", "random"}
    )
    declaration_suffixes = (".pyi",)
    class_scope = "direct"
    open_types = True
    named_arguments = True
    inherits_constructors = True
    bases_declare_type_parameters = True
    root_type = "object"
    tuple_type = "tuple"
    call_method = "__call__"
    descriptor_method = "__get__"
    comment_marks = (b"#",)
    annotation_marks = (b"@",)

    def prepare(self, source: bytes) -> bytes:
        return readable(source)

    def is_prose(self, source: bytes, offsets: Sequence[int]) -> bool:
        return prose.is_prose(source, offsets)

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        return modules.resolve(specifier, importer, project)

    def submodule(self, module: str, name: str, project: Project) -> str | None:
        return modules.submodule(module, name, project)

    def module_files(self, module: str, project: Project) -> Sequence[str]:
        stem = module.rpartition(".")[0]
        paths = dict.fromkeys((f"{stem}.py", f"{stem}.pyi", module))
        return list(filter(project.has_file, paths)) if project.has_file(module) else ()

    def placement(self, path: str, project: Project) -> Sequence[str]:
        return modules.source_roots(project)

    def provider_files(self, path: str, project: Project) -> Sequence[str]:
        return fixtures.provider_files(path, project)

    def documentation(self, source: bytes, definition: Definition) -> str:
        if definition.doc:
            return cleandoc(source[slice(*definition.doc)].decode(errors="replace"))
        return super().documentation(source, definition)


PYTHON = Python()
