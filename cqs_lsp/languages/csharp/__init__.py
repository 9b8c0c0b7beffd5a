"""C#."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from cqs_lsp.facts.records import Definition
from cqs_lsp.languages.csharp.conditionals import flattened
from cqs_lsp.languages.csharp.lowering import GLOBAL_USING, CSharpLowering
from cqs_lsp.languages.csharp.projects import project_text
from cqs_lsp.languages.language import Language, Project

_FLOATING = ("Single", "Double", "Decimal")
_USING_ITEM = re.compile(r"""<Using\s+Include=["']([\w.]+)["']\s*/?>""")
_DOC_REFERENCE = re.compile(r"""<\w+\s+(?:cref|name|langword)=["'](?:\w:)?([^"']*)["']\s*/>""")
_DOC_PARAMETER = re.compile(r"""<(?:param|typeparam|exception)\s+\w+=["']([^"']*)["']\s*>""")
_DOC_TAG = re.compile(r"</?\w[^<>]*>")


class CSharp(Language):
    name = "csharp"
    lowering = CSharpLowering
    prelude = Path(__file__).with_name("prelude.cs")
    standard_modules = frozenset({"System"})
    overloads = True
    extensions = "project"
    extensions_need_a_dot = True
    opens_inner_namespaces = False
    named_arguments = True
    arity_names_types = True
    root_type = "Object"
    call_method = "Invoke"
    conversion_method = "operator implicit"
    nullable_type = "Nullable"
    void_type = "Void"
    omitted_suffix = "Attribute"
    global_imports = GLOBAL_USING
    conversions = {
        "SByte": ("Int16", "Int32", "Int64", *_FLOATING),
        "Byte": ("Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", *_FLOATING),
        "Int16": ("Int32", "Int64", *_FLOATING),
        "UInt16": ("Int32", "UInt32", "Int64", "UInt64", *_FLOATING),
        "Char": ("UInt16", "Int32", "UInt32", "Int64", "UInt64", *_FLOATING),
        "Int32": ("Int64", *_FLOATING),
        "UInt32": ("Int64", "UInt64", *_FLOATING),
        "Int64": _FLOATING,
        "UInt64": _FLOATING,
        "Single": ("Double",),
        "String": ("ReadOnlySpan",),
        "Array": ("Span", "ReadOnlySpan", "Memory", "ReadOnlyMemory"),
        "Span": ("ReadOnlySpan",),
    }
    annotation_marks = (b"[",)

    def prepare(self, source: bytes) -> bytes:
        return flattened(source)

    def implicit_namespaces(self, path: str, project: Project) -> Sequence[str]:
        return _USING_ITEM.findall(project_text(path, project))

    def documentation(self, source: bytes, definition: Definition) -> str:
        text = _DOC_REFERENCE.sub(r"\1", super().documentation(source, definition))
        return html.unescape(_DOC_TAG.sub("", _DOC_PARAMETER.sub(r"\1: ", text)).strip())


CSHARP = CSharp()
