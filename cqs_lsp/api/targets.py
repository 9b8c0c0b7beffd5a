"""Turns a caller's target into symbols. Nothing is ever picked silently."""

import os
import re
from typing import TYPE_CHECKING

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import place
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.resolve.definitions import Meaning, meaning_at
from cqs_lsp.resolve.naming import enclosing_symbol, is_outlined, qualified_name
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import canonical, path_of_uri

if TYPE_CHECKING:
    from cqs_lsp.api.arguments import Target

MAX_LISTED = 12
_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?")


def unit_at(analysis: Analysis, uri: str, line: int, character: int) -> tuple[Unit, int] | None:
    unit = analysis.resolver.unit(path_of_uri(uri))
    return (unit, unit.lines.offset(line, character, analysis.encoding)) if unit else None


def meaning(analysis: Analysis, uri: str, line: int, character: int) -> Meaning:
    found = unit_at(analysis, uri, line, character)
    return meaning_at(analysis.resolver, *found) if found else Meaning([], "unknown")


def find_path(analysis: Analysis, spelled: str) -> str | None:
    """The workspace's file for a URI, an absolute path or one relative to a root."""
    workspace = analysis.workspace
    if "\0" in spelled:
        return None
    paths = [path_of_uri(spelled), *(canonical(os.path.join(r, spelled)) for r in workspace.roots)]
    return next((path for path in paths if path in workspace.files), None)


def find_target(analysis: Analysis, target: Target) -> Symbol:
    """The leader of the target's group. Away from any name, a position means what encloses it."""
    if target.symbol:
        return _named(analysis, target.symbol)
    if target.text_document is None or target.position is None:
        raise UserError("give 'symbol', or both 'textDocument' and 'position'")
    uri, position = target.text_document.uri, target.position
    found = unit_at(analysis, uri, position.line, position.character)
    if found is None:
        raise UserError(f"textDocument: {uri} is not an indexed source file")
    return _at(analysis, *found)


def _at(analysis: Analysis, unit: Unit, offset: int) -> Symbol:
    meant = meaning_at(analysis.resolver, unit, offset)
    if meant.start == meant.end and not meant.symbols:
        return analysis.resolver.groups.leader(enclosing_symbol(unit, offset))
    word = analysis.workspace.source(unit.file)[meant.start : meant.end].decode(errors="replace")
    if not meant.symbols or meant.certainty == "outside":
        raise UserError(f"'{word}' is not defined in this project")
    if meant.certainty == "possible":
        raise UserError(f"'{word}' is uncertain here; it may be {_listed(analysis, meant.symbols)}")
    return _only(analysis, word, meant.symbols)


def _named(analysis: Analysis, spelled: str) -> Symbol:
    resolver = analysis.resolver
    if find_path(analysis, spelled):
        return _unit(analysis, spelled).symbol(0)
    if match := _PLACE.fullmatch(spelled):
        unit, line = _unit(analysis, match[1]), max(int(match[2]) - 1, 0)
        if match[3]:
            return _at(analysis, unit, unit.lines.offset(line, max(int(match[3]) - 1, 0), "utf-32"))
        symbols = map(unit.symbol, range(1, len(unit.definitions)))
        here = (s for s in symbols if unit.lines.line(s.definition.at) == line and is_outlined(s))
        last = unit.lines.offset(line, 1 << 30, "utf-8") - 1
        return resolver.groups.leader(next(here, None) or enclosing_symbol(unit, last))
    path, _, dotted = spelled.replace("::", ".").rpartition(":")
    name = dotted.rpartition(".")[2]
    if path:
        named = _unit(analysis, path).symbols_named(name)
    else:
        families = {f.language.family for f in analysis.workspace.files.values() if f.language}
        named = [
            s for f in sorted(families) for s in resolver.defined(f, definition_key(name), name)
        ]
    named = [s for s in named if is_outlined(s) and s.definition.kind != "extension"]
    matching = [s for s in named if _full_name(analysis, s).endswith(f".{dotted}")]
    if path:  # `file:name` can then say the top-level one, beside a method of that name
        matching = [s for s in matching if qualified_name(s) == dotted] or matching
    types = {s for s in matching if s.definition.kind != "constructor"}
    matching = [s for s in matching if s.definition.kind != "constructor" or s.owner not in types]
    if not matching:
        near = named or _near(analysis, name)
        hint = f"; near it: {_listed(analysis, near)}" if near else ""
        raise UserError(f"symbol: nothing is named '{spelled}'{hint}")
    return _only(analysis, spelled, matching)


def _unit(analysis: Analysis, spelled: str) -> Unit:
    path = find_path(analysis, spelled)
    if unit := analysis.resolver.unit(path) if path else None:
        return unit
    raise UserError(f"symbol: {spelled} is not an indexed source file")


def _full_name(analysis: Analysis, symbol: Symbol) -> str:
    """With the file's path as a module name before it."""
    module = analysis.workspace.relative(symbol.unit.path).rpartition(".")[0].replace("/", ".")
    return f".{module}.{qualified_name(symbol)}"


def _only(analysis: Analysis, spelled: str, symbols: list[Symbol]) -> Symbol:
    leaders = list(dict.fromkeys(map(analysis.resolver.groups.leader, symbols)))
    if len(leaders) > 1:
        raise UserError(f"'{spelled}' is ambiguous; it may be {_listed(analysis, leaders)}")
    return leaders[0]


def _near(analysis: Analysis, name: str) -> list[Symbol]:
    from difflib import get_close_matches

    families = {
        key: family for family, key in analysis.workspace.index.all_keys() if key.isidentifier()
    }
    close = sorted(
        (key for key in families if name.lower() in key.lower()), key=lambda k: (len(k), k)
    )
    close = close[:MAX_LISTED] or get_close_matches(name[:100], families, cutoff=0.75)
    defined = analysis.resolver.defined
    return [s for key in close for s in defined(families[key], key, key) if is_outlined(s)]


def _listed(analysis: Analysis, symbols: list[Symbol]) -> str:
    shown = [f"{qualified_name(s)} ({place(analysis, s)})" for s in symbols[:MAX_LISTED]]
    more = len(symbols) - MAX_LISTED
    return ", ".join(shown) + (f" and {more} more" if more > 0 else "")
