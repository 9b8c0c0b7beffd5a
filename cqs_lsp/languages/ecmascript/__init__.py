"""TypeScript, TSX and JavaScript: one lowering, since the three grammars share their node types.

The lowering is a chain of classes, one a file: `base`, `annotations`, `jsdoc_types`, `jsdoc`,
`conditions`, `expressions`, `jsx`, `functions`, `declarations`, `objects`, `linking`, `variables`,
`commonjs`, `assignments`, `statements`.
"""

from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.languages.ecmascript import modules
from cqs_lsp.languages.ecmascript.base import INDEX
from cqs_lsp.languages.ecmascript.grammar_gaps import readable_javascript, readable_typescript
from cqs_lsp.languages.ecmascript.statements import JavaScriptLowering, TypeScriptLowering
from cqs_lsp.languages.language import Language, Project

_HEADER_BYTES = 1000


class EcmaScript(Language):
    prelude = Path(__file__).with_name("prelude.ts")
    prelude_language = "typescript"
    standard_modules = frozenset({"react", "React", "preact", "preact/hooks"})
    declaration_suffixes = (".d.ts", ".d.mts", ".d.cts")
    class_scope = "hidden"
    exports_are_explicit = True
    extensions = "project"
    open_types = True
    imports_all_spaces = True
    assignments_yield = True
    has_globals = True
    inherits_constructors = True
    identifier = r"#?(?:[^\W\d]|\$)[\w$]*"
    private_mark = "#"
    contextual_keywords = frozenset(
        {"abstract", "accessor", "as", "assert", "async", "declare", "from", "global", "is"}
        | {"meta", "namespace", "override", "readonly", "type", "using"}
    )
    root_type = "Object"
    tuple_type = "Array"
    function_type = "Function"
    literal_type = "Literal"
    call_method = "<call>"
    fallback_member = INDEX
    annotation_marks = (b"@",)

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        return modules.resolve(specifier, importer, project)

    def module_files(self, module: str, project: Project) -> Sequence[str]:
        return modules.with_declarations(module, project)


class JavaScript(EcmaScript):
    name = "javascript"
    lowering = JavaScriptLowering

    def grammar(self, source: bytes) -> str:
        """Flow's annotations are close enough to TypeScript's."""
        return "tsx" if b"@flow" in source[:_HEADER_BYTES] else self.name

    def prepare(self, source: bytes) -> bytes:
        return readable_javascript(source)


class TypeScript(EcmaScript):
    name = "typescript"
    lowering = TypeScriptLowering

    def prepare(self, source: bytes) -> bytes:
        return readable_typescript(source)


class Tsx(TypeScript):
    name = "tsx"


JAVASCRIPT = JavaScript()
TYPESCRIPT = TypeScript()
TSX = Tsx()
