"""Kotlin. It shares Java's packages and prelude, so that values pass between the two."""

from pathlib import Path

from cqs_lsp.languages.java import JAVA
from cqs_lsp.languages.kotlin.declarations import KotlinLowering
from cqs_lsp.languages.kotlin.syntax import simplified
from cqs_lsp.languages.language import Language


class Kotlin(Language):
    name = "kotlin"
    lowering = KotlinLowering
    prelude = Path(__file__).with_name("prelude.kt")
    builds_on = "java"
    standard_modules = frozenset({"kotlin", "java"})
    redeclaration_shadows = True
    overloads = True
    implicit_receivers = True
    accessors = "properties"
    named_arguments = True
    root_type = "Object"
    call_method = "invoke"
    single_method_interfaces = True
    conversions = JAVA.conversions
    final_types = JAVA.final_types
    annotation_marks = (b"@",)

    def prepare(self, source: bytes) -> bytes:
        return simplified(source)


KOTLIN = Kotlin()
