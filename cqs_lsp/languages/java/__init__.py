"""Java, and what Kotlin shares with it: packages, conversions and the standard types."""

from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.languages.java.declarations import JavaLowering
from cqs_lsp.languages.language import Language, Project

_WIDER = {
    "byte": ("short", "int", "long", "float", "double"),
    "short": ("int", "long", "float", "double"),
    "char": ("int", "long", "float", "double"),
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "double": (),
    "boolean": (),
}
BOXES = {name: name.title() for name in _WIDER} | {"char": "Character", "int": "Integer"}

_BUILT_IN = ("Object", "String", "Class")


class Java(Language):
    name = "java"
    lowering = JavaLowering
    prelude = Path(__file__).with_name("prelude.java")
    standard_modules = frozenset({"java"})
    redeclaration_shadows = True
    types_name_files = True
    identifier = r"(?:[^\W\d]|\$)[\w$]*"
    overloads = True
    accessors = "methods"
    values_are_callable = False
    root_type = "Object"
    single_method_interfaces = True
    conversions = {
        **{name: (*wider, BOXES[name]) for name, wider in _WIDER.items()},
        **{BOXES[name]: (name, *wider) for name, wider in _WIDER.items()},
    }
    final_types = frozenset({"String", *conversions})
    annotation_marks = (b"@",)

    def placement(self, path: str, project: Project) -> Sequence[str]:
        return [name for name in _BUILT_IN if self.builtin_namespace(name, project)]

    def builtin_namespace(self, name: str, project: Project) -> str | None:
        if name not in _BUILT_IN:
            return None
        paths = project.files_named(f"{name}.java")
        return "java.lang" if any(p.endswith(f"/java/lang/{name}.java") for p in paths) else None


JAVA = Java()
