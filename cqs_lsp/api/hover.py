"""A definition's signature and doc."""

import os
from textwrap import dedent
from typing import NamedTuple

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json
from cqs_lsp.api.navigation import type_at
from cqs_lsp.facts.records import FUNCTION_KINDS, TYPE_KINDS
from cqs_lsp.resolve.definitions import Meaning, definitions_of
from cqs_lsp.resolve.naming import container_of
from cqs_lsp.resolve.references import whole_groups
from cqs_lsp.resolve.types import Instance, Outside, Tuple, Type, Union, Variable, union
from cqs_lsp.resolve.units import Symbol, Unit

MAX_SIGNATURE_LINES = 20
MAX_LINE_LENGTH = 200
MAX_DOC_LENGTH = 5000
MAX_DESCRIBED = 3


class Description(NamedTuple):
    symbol: Symbol
    container: str | None
    signature: str
    inferred: str  # the type of a variable that declares none
    doc: str
    notes: list[Json]


def describe(analysis: Analysis, unit: Unit, meaning: Meaning) -> list[Description]:
    resolver, described = analysis.resolver, []
    for symbol in definitions_of(resolver, meaning)[:MAX_DESCRIBED]:
        definition = symbol.definition
        is_untyped = not definition.type and definition.kind not in FUNCTION_KINDS | TYPE_KINDS
        is_sure = meaning.certainty == "resolved"
        inferred = _spelled(type_at(resolver, unit, meaning)) if is_untyped and is_sure else ""
        # A prototype or an overridden method often holds the doc.
        kin = [symbol, *whole_groups(resolver, [symbol]), *resolver.overrides.overridden(symbol)]
        doc = next(filter(None, (_doc(analysis, other) for other in kin)), "")
        signature = _signature(analysis, symbol)
        described.append(
            Description(
                symbol, container_of(symbol), signature, inferred, doc, _notes(analysis, symbol)
            )
        )
    return described


def _notes(analysis: Analysis, symbol: Symbol) -> list[Json]:
    roots = analysis.workspace.roots
    if not symbol.is_shared or not any(os.path.isdir(f"{root}/.cqs") for root in roots):
        return []  # and a YAML parser need not load
    from cqs_lsp.api.notes import notes_on

    return notes_on(analysis, [symbol])


def _doc(analysis: Analysis, symbol: Symbol) -> str:
    unit = symbol.unit
    if unit.is_prelude or symbol.definition.kind in ("parameter", "type_parameter"):
        return ""
    source = analysis.workspace.source(unit.file)
    return unit.language.documentation(source, symbol.definition)[:MAX_DOC_LENGTH]


def _signature(analysis: Analysis, symbol: Symbol) -> str:
    definition, workspace = symbol.definition, analysis.workspace
    if symbol.index == 0:
        return workspace.relative(symbol.unit.path)
    source = workspace.source(symbol.unit.file)
    line_end = symbol.unit.lines.starts[symbol.unit.lines.line(definition.at) + 1] - 1
    end = definition.header_end if definition.header_end > definition.at else line_end
    start = min(definition.start, definition.at)
    indent = b" " * (start - source.rfind(b"\n", 0, start) - 1)
    text = indent + source[start : max(min(end, definition.end), definition.name_end)]
    lines = dedent(text.decode(errors="replace").expandtabs(1)).strip().split("\n")
    return "\n".join(line[:MAX_LINE_LENGTH] for line in lines[-MAX_SIGNATURE_LINES:])


def _spelled(type_: Type) -> str:
    match type_:
        case Instance(symbol, arguments):
            inner = [_spelled(argument) or "?" for argument in arguments]
            return symbol.name + (f"[{', '.join(inner)}]" if set(inner) - {"?"} else "")
        case Variable(symbol):
            return symbol.name
        case Outside(name, True):
            return name
        case Tuple(items):
            return f"({', '.join(_spelled(item) or '?' for item in items)})"
        case Union(options) if isinstance(merged := union(options), Union):
            return " | ".join(filter(None, map(_spelled, merged.options)))
        case Union(options):
            return _spelled(union(options))
    return ""
