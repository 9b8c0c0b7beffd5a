"""Between the api's plain data and LSP's shapes."""

from typing import Any

from lsprotocol.types import SymbolKind

from cqs_lsp.api import targets
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json
from cqs_lsp.resolve.definitions import Meaning, meaning_at
from cqs_lsp.resolve.units import Unit

_KINDS = {
    "module": SymbolKind.Module,
    "namespace": SymbolKind.Namespace,
    "class": SymbolKind.Class,
    "interface": SymbolKind.Interface,
    "trait": SymbolKind.Interface,
    "struct": SymbolKind.Struct,
    "enum": SymbolKind.Enum,
    "object": SymbolKind.Object,
    "extension": SymbolKind.Object,
    "alias": SymbolKind.TypeParameter,
    "type_parameter": SymbolKind.TypeParameter,
    "function": SymbolKind.Function,
    "test": SymbolKind.Function,
    "lambda": SymbolKind.Function,
    "macro": SymbolKind.Function,
    "method": SymbolKind.Method,
    "constructor": SymbolKind.Constructor,
    "property": SymbolKind.Property,
    "field": SymbolKind.Field,
    "variant": SymbolKind.EnumMember,
    "constant": SymbolKind.Constant,
}


def symbol_kind(word: str) -> int:
    return _KINDS.get(word, SymbolKind.Variable).value


def hierarchy_item(item: Json) -> Json:
    """A call hierarchy or type hierarchy item."""
    kept = {key: item[key] for key in ("name", "uri", "range", "selectionRange")}
    return kept | {"kind": symbol_kind(item["kind"]), "detail": item["container"] or ""}


def symbol_information(item: Json) -> Json:
    return {
        "name": item["name"],
        "kind": symbol_kind(item["kind"]),
        "containerName": item["container"] or "",
        "location": {"uri": item["uri"], "range": item["selectionRange"]},
    }


def word_at(analysis: Analysis, params: Any) -> tuple[Unit, Meaning] | None:
    """The unit and the meaning at a request's position; None in a file that has no facts."""
    position = params.position
    found = targets.unit_at(analysis, params.text_document.uri, position.line, position.character)
    return (found[0], meaning_at(analysis.resolver, *found)) if found else None
