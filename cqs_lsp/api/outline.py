"""The outline of a file, and the workspace's symbols by name."""

import re
from heapq import nsmallest

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, item
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import ASSIGNED
from cqs_lsp.resolve.naming import container_of, is_outlined
from cqs_lsp.resolve.units import Symbol, Unit

MAX_WORKSPACE_SYMBOLS = 100
MAX_QUERY_LENGTH = 200
_ASSIGNABLE = ("variable", "field", "constant")


def outline(analysis: Analysis, unit: Unit) -> list[Json]:
    """Items in source order, each with its `children`. A variable stands once."""
    top: list[Json] = []
    listed: dict[Symbol, Json] = {}
    assigned = set()
    for symbol in map(unit.symbol, range(1, len(unit.definitions))):
        definition = symbol.definition
        key = definition.scope, definition.name
        if not is_outlined(symbol) or (definition.kind in _ASSIGNABLE and key in assigned):
            continue
        assigned.add(key)
        holder = next((listed[o] for o in unit.owners(definition.scope) if o in listed), None)
        listed[symbol] = item(analysis, symbol) | {"children": []}
        (holder["children"] if holder else top).append(listed[symbol])
    return top


def workspace_symbols(analysis: Analysis, query: str) -> list[Symbol]:
    """Exact names first, then prefixes, parts and scattered letters. `Type.name` narrows."""
    container, _, name = query[:MAX_QUERY_LENGTH].strip().replace("::", ".").rpartition(".")
    lowered = name.lower().replace(" ", "")
    # Each gap excludes the next letter, so that matching never backtracks.
    scattered = "".join(f"[^{c}\n]*+{c}" for c in map(re.escape, lowered))
    names = re.findall(f"(?im)^({scattered}[^\n]*)$", analysis.derived(_all_names))

    def rank(found: str) -> tuple[bool, bool, bool, bool, int, str]:
        low = found.lower()
        is_prefix = low.startswith(lowered)
        return found != name, low != lowered, not is_prefix, lowered not in low, len(low), found

    resolver, symbols = analysis.resolver, []
    families = sorted({f.language.family for f in analysis.workspace.files.values() if f.language})
    for found in nsmallest(5 * MAX_WORKSPACE_SYMBOLS, filter(None, names), rank):
        analysis.checkpoint()
        named = [s for f in families for s in resolver.defined(f, definition_key(found), found)]
        symbols += [
            symbol
            for symbol in sorted(named, key=lambda s: s.definition.kind in _ASSIGNABLE)
            if symbol.is_shared
            and symbol.definition.kind != "extension"
            and (not container or container.lower() in (container_of(symbol) or "").lower())
            and not (
                symbol.definition.flags & ASSIGNED and resolver.groups.leader(symbol) != symbol
            )
        ]
        if len(symbols) >= MAX_WORKSPACE_SYMBOLS:
            break
    return symbols[:MAX_WORKSPACE_SYMBOLS]


def _all_names(analysis: Analysis) -> str:
    keys = {key for _, key in analysis.workspace.index.all_keys()}
    return "\n".join(key for key in keys if "/" not in key and not key.startswith("+"))
