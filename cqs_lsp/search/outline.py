"""The definitions or sections of any text file, in one form."""

import re
from collections.abc import Callable
from typing import get_args

from cqs_lsp.facts.records import Facts, Kind
from cqs_lsp.languages.outlines import Outlined, outline_language
from cqs_lsp.languages.registry import load
from cqs_lsp.resolve.naming import container_of, is_outlined
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.search.zones import NOTE_PATH
from cqs_lsp.workspace.files import File

_NEVER_OUTLINED = ("lambda", "parameter", "type_parameter", "label", "import")
KINDS = (
    *(kind for kind in get_args(Kind) if kind not in _NEVER_OUTLINED),
    *("table", "view", "index", "trigger", "sequence", "section", "note", "text"),
)
VALUE_KINDS = frozenset({"field", "variant", "constant", "variable"})
# Scala's and Swift's scanners hang on such nesting, where no timeout reaches them.
_STALLS_A_SCANNER = re.compile(rb"\n[ \t]{400}|/\*(?:/\*){100}")


def outline(
    file: File, facts: Facts | None, source: bytes, named: Callable[[str], bool] = bool
) -> list[Outlined]:
    """Outer definitions come before those inside them."""
    if facts and file.language:
        unit = Unit(file, facts, load(file.language.name), file.language.family)
        symbols = (
            unit.symbol(number)
            for number, definition in enumerate(facts.definitions)
            if number and definition.kind not in _NEVER_OUTLINED and named(definition.name)
        )
        found = [outlined(symbol, source) for symbol in symbols if is_outlined(symbol)]
    else:
        found = [e for e in _of_text(file.path, source) if e.kind == "note" or named(e.name)]
    return sorted(found, key=lambda entry: (entry.start, -entry.end))


def outlined(symbol: Symbol, source: bytes) -> Outlined:
    definition = symbol.definition
    return Outlined(
        definition.name,
        definition.kind,
        definition.at,
        definition.name_end,
        min(definition.start, definition.at),
        max(definition.end, definition.name_end),
        container_of(symbol),
        symbol.unit.language.documentation_span(source, definition),
        definition.flags,
    )


def _of_text(path: str, source: bytes) -> list[Outlined]:
    language = outline_language(path)
    if language is None:
        return []
    if not language.grammar:
        from cqs_lsp.languages.outlines.sections import as_one_note, sections

        if NOTE_PATH.search(path):
            return [as_one_note(source)]
        return sections(source, language.name == "markdown")
    if _STALLS_A_SCANNER.search(source):
        return []
    from cqs_lsp.extract.extractor import Unindexable, parse
    from cqs_lsp.languages.outlines.definitions import definitions

    try:
        return definitions(source, parse(source, language.grammar), language)
    except Unindexable:  # it is still searched, as plain text
        return []
