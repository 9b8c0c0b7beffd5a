"""Rust."""

import re
from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.facts.records import EXPORTED, Definition
from cqs_lsp.languages.language import Language, Project
from cqs_lsp.languages.rust import modules
from cqs_lsp.languages.rust.items import ItemLowering

_SAFETY = re.compile(
    rb'\bunsafe(?= extern\s*(?:"[\w-]*"\s*)?\{)|\b(?:un)?safe(?= static)|\bsafe(?= fn)'
)


class _EveryCrate:
    """Another crate's `Result<T>`, `Mutex<T>` or `HashMap<K, V>` is taken to work like std's."""

    def __contains__(self, name: object) -> bool:
        return True


class Rust(Language):
    name = "rust"
    lowering = ItemLowering
    prelude = Path(__file__).with_name("prelude.rs")
    standard_modules = _EveryCrate()
    class_scope = "hidden"
    redeclaration_shadows = True
    extensions = "project"
    distinct_extensions = True
    associated_types = True
    textual_macros = True
    identifier = r"(?:r#)?[^\W\d]\w*"
    root_type = "_Any"
    tuple_type = "_Tuple"
    pointee_member = "_Pointee"

    def prepare(self, source: bytes) -> bytes:
        """The grammar lacks `unsafe extern` blocks, and a space in `macro_rules !`."""
        if b"unsafe extern" in source:
            source = _SAFETY.sub(lambda found: b" " * len(found[0]), source)
        return source.replace(b"macro_rules !", b"macro_rules! ")

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        return modules.resolve(specifier, importer, project)

    def submodule(self, module: str, name: str, project: Project) -> str | None:
        return modules.dependency(module, name, project)

    def module_files(self, module: str, project: Project) -> Sequence[str]:
        return (module,) if module.endswith(".rs") else ()

    def is_inside(self, path: str, module: str, project: Project) -> bool:
        return module in modules.ancestry(path, project)

    def placement(self, path: str, project: Project) -> Sequence[str]:
        return modules.placement(path, project)

    def sees_macro(self, path: str, home: str, macro: Definition, project: Project) -> bool:
        if macro.flags & EXPORTED:
            return modules.can_name_crate_of(path, home, project)
        return path != home and not macro.block_end and modules.inherits_macros(path, home, project)


RUST = Rust()
