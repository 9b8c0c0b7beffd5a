"""Go."""

from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.languages.go import modules
from cqs_lsp.languages.go.lowering import GoLowering
from cqs_lsp.languages.language import Language, Project


class Go(Language):
    name = "go"
    lowering = GoLowering
    prelude = Path(__file__).with_name("prelude.go")
    standard_modules = frozenset({"cmp", "iter", "maps", "slices", "sync", "sync/atomic"})
    class_scope = "hidden"
    extensions = "project"
    structural_interfaces = True
    nearest_base_wins = True
    annotation_marks = (b"//go:",)

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        return modules.resolve(specifier, importer, project)

    def module_files(self, module: str, project: Project) -> Sequence[str]:
        return modules.files(module, project)


GO = Go()
