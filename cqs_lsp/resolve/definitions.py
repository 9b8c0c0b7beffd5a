"""What stands at a position, and where it is defined."""

from os.path import commonprefix
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import ANONYMOUS, INACTIVE, PRIVATE
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Certainty
from cqs_lsp.resolve.units import Symbol, Unit, Use

MAX_CANDIDATES = 20


class Meaning(NamedTuple):
    symbols: list[Symbol]
    certainty: Certainty
    start: int = 0  # the word that was asked about
    end: int = 0


def meaning_at(resolver: Resolver, unit: Unit, offset: int) -> Meaning:
    """A word that both defines and uses, such as an imported name, means what it uses."""
    if sigils := unit.language.sigils:
        ahead = resolver.workspace.source(unit.file)[offset : offset + 2]
        offset += len(ahead) - len(ahead.lstrip(sigils))
    uses = unit.uses_at(offset)
    symbols = unit.symbols_at(offset)
    # Between two words, the one that starts here wins.
    start = max([use.at for use in uses] + [s.definition.at for s in symbols], default=0)
    symbols = [symbol for symbol in symbols if symbol.definition.at == start]
    for use in uses:
        if use.at == start:
            found, certainty = meaning_of(resolver, use)
            if certainty == "resolved" or not symbols:
                return Meaning(found, certainty, use.at, use.end)
    for symbol in symbols:
        found = [symbol]
        if symbol.definition.kind == "import":
            found = resolver.scopes.imported(symbol).symbols or found
        elif symbol.definition.kind == "extension":
            continue
        return Meaning(found, "resolved", start, symbol.definition.name_end)
    return Meaning([], "unknown")


def meaning_of(resolver: Resolver, use: Use) -> tuple[list[Symbol], Certainty]:
    binding = resolver.bind(use.unit, use.row)
    symbols = bound_symbols(resolver, use.unit, use.row)
    if symbols:
        # A constructor that its type's header declares has no name but the type's.
        is_unnamed = all(s.definition.flags & ANONYMOUS and s.owner for s in symbols)
        return (binding.symbols if is_unnamed and use.traits & x.CONSTRUCT else symbols), "resolved"
    if binding.via and use.form == x.NAME:  # an outside name leads to its import
        return [binding.via], "outside"
    if binding.certainty == "unknown" and (fallback := resolver.members.fallback(use)):
        is_key = use.unit.symbols_at(use.at)  # which defines a member itself
        if not is_key and (declared := [s for s in fallback.symbols if s.is_declaration]):
            return declared, "resolved"
    if binding.certainty == "unknown" and (found := candidates(resolver, use)):
        return found[:MAX_CANDIDATES], "possible"
    return [], binding.certainty


def bound_symbols(resolver: Resolver, unit: Unit, use: int) -> list[Symbol]:
    """The project's symbols that a use is bound to."""
    if unit.uses[use + x.USE_TRAITS] & x.CONSTRUCT and (call := unit.uses[use + x.USE_CALL]):
        hits = resolver.calls.targets(unit, call)
        if constructors := [hit.symbol for hit in hits if not hit.symbol.unit.is_prelude]:
            return constructors
    return list(dict.fromkeys(resolver.bind(unit, use).symbols))


def definitions_of(resolver: Resolver, meaning: Meaning) -> list[Symbol]:
    if meaning.certainty == "possible":
        return meaning.symbols
    groups = resolver.groups
    bodies = [
        s for s in meaning.symbols if s.unit.language.header_suffixes and not s.is_declaration
    ]
    if bodies:  # those that the includes reach, rather than every platform's
        return (
            bodies
            if any(s.definition.flags & INACTIVE for s in bodies)
            else groups.principal(bodies)
        )
    whole = dict.fromkeys(member for symbol in meaning.symbols for member in groups.of(symbol))
    return groups.principal(list(whole))


def candidates(resolver: Resolver, use: Use) -> list[Symbol]:
    """The members that a use on an unknown receiver could mean, likeliest first."""
    if use.form not in (x.MEMBER, x.NAME):
        return []
    named = resolver.defined(use.unit.family, definition_key(use.name), use.name)
    leaders = {resolver.groups.leader(s) for s in named if could_mean(use, s)}

    def distance(symbol: Symbol) -> tuple[bool, bool, int, tuple[str, int]]:
        owner = symbol.owner
        shared = len(commonprefix([symbol.unit.path.split("/"), use.unit.path.split("/")]))
        is_mentioned = owner is not None and owner.name in use.unit.names
        return symbol.unit is not use.unit, not is_mentioned, -shared, symbol.place

    return sorted(leaders, key=distance)


def could_mean(use: Use, symbol: Symbol) -> bool:
    """Whether a use whose receiver is unknown could be of this symbol."""
    definition = symbol.definition
    if not definition.space & use.traits or definition.kind == "extension" or not symbol.is_shared:
        return False
    if definition.flags & PRIVATE and symbol.unit is not use.unit:
        return False
    if use.form == x.NAME and use.unit.language.header_suffixes:  # as in a macro's body
        return symbol.scope.kind != "class" or use.unit.language.overloads
    return symbol.scope.kind == "class" or bool(definition.receiver)
