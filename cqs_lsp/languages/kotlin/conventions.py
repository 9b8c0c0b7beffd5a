"""Kotlin's tests, entry points and public API: Java's, and what the language adds."""

import re

from cqs_lsp.languages.conventions import Declared
from cqs_lsp.languages.java.conventions import JavaConventions
from cqs_lsp.languages.kotlin.functions import COMPANION, DATA, OPERATOR


class KotlinConventions(JavaConventions):
    framework_files = re.compile(r"\.kts$")
    marks_overrides = True
    inert_decorators = JavaConventions.inert_decorators | (
        {"Suppress", "OptIn", "Throws", "Volatile", "Synchronized", "PublishedApi", "Composable"}
        | {"JvmField", "JvmStatic", "JvmOverloads", "JvmInline", "JvmSynthetic"}
        | {"MustBeDocumented", "RequiresOptIn", "DslMarker", "Stable", "RequiresApi"}
    )
    inert_bases = JavaConventions.inert_bases | {"Any", "Throwable"}
    inspectors = JavaConventions.inspectors | {"assertFailsWith", "assertIs", "filterIsInstance"}

    def is_special(self, declared: Declared) -> bool:
        """Also what is used unspelled: operators, companions, and what a data class compares."""
        definition, owner = declared.definition, declared.owner
        if definition.flags & (OPERATOR | COMPANION):
            return True
        if owner and owner.definition.flags & DATA and definition.at < owner.definition.header_end:
            return True
        return super().is_special(declared)


CONVENTIONS = KotlinConventions()
