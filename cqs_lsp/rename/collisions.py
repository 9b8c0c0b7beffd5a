"""Refuses a new name that is no name, or that would change what some use means."""

import re
from collections.abc import Iterable, Sequence

from cqs_lsp.extract.extractor import grammar
from cqs_lsp.facts import expressions as x
from cqs_lsp.rename import Refusal
from cqs_lsp.resolve.naming import place_of
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Binding
from cqs_lsp.resolve.units import Symbol, Unit, Use

_LITERALS = frozenset({"true", "false", "null", "nil", "none", "this", "super"})
# Grammars know these as keywords, but only in one position, so they are fine as names.
_CONTEXTUAL = frozenset(
    {"add", "any", "data", "exec", "field", "file", "get", "group", "init", "join", "module"}
    | {"number", "of", "open", "param", "print", "property", "record", "remove", "set", "symbol"}
    | {"target", "to", "value"}
)


def check_spelling(symbol: Symbol, name: str) -> None:
    language = symbol.unit.language
    mark = language.private_mark
    if not re.fullmatch(language.identifier, name) or (
        name.startswith(mark) and not symbol.name.startswith(mark)
    ):
        raise Refusal(f"'{name}' is not a valid name in {language.name}")
    if name in language.contextual_keywords:
        return
    is_keyword = grammar(language.grammar(b"")).id_for_node_kind(name, False) is not None
    if (is_keyword and name not in _CONTEXTUAL) or name in _LITERALS | {"True", "False", "None"}:
        raise Refusal(f"'{name}' is a keyword in {language.name}")


def check_collisions(
    resolver: Resolver, subjects: Sequence[Symbol], uses: Sequence[Use], old: str, new: str
) -> None:
    """`subjects` are the definitions that are spelled `old`, imports included."""
    for subject in subjects:
        for other in _neighbours(resolver, subject, new):
            if other.definition.space & subject.definition.space:
                raise _collision(resolver, other.unit, other.definition.at, new)
    renamed = set(subjects)
    for use in uses:  # would something nearer capture a renamed use?
        if use.form == x.NAME:
            rival = _lookup(resolver, use, new)
            if _nearness(rival, use.unit) >= max(
                _nearness(_lookup(resolver, use, old), use.unit), 0
            ):
                raise _collision(resolver, use.unit, use.at, new)
    family = subjects[0].unit.family
    for unit in resolver.units_of(resolver.workspace.index.mentioning(family, new)):
        for use in map(unit.use, unit.rows_named(new)):  # would we capture another's use?
            ours = _lookup(resolver, use, old) if use.form == x.NAME else None
            if ours and (ours.via in renamed or renamed.intersection(ours.symbols)):
                if _nearness(ours, unit) >= _nearness(resolver.bind(unit, use.row), unit):
                    raise _collision(resolver, unit, use.at, new)


def _neighbours(resolver: Resolver, symbol: Symbol, name: str) -> Iterable[Symbol]:
    """What is called `name` in the symbol's own scope, or anywhere in its type's hierarchy."""
    yield from resolver.groups.beside(symbol, name)
    if own := resolver.hierarchy.type_of_member(symbol):
        for type_ in (own, *resolver.overrides.descendants(own)):
            receiver = resolver.hierarchy.self_type(type_)
            yield from (
                h.symbol for h in resolver.members.find(receiver, Request(symbol.unit, name)).hits
            )


def _lookup(resolver: Resolver, use: Use, name: str) -> Binding:
    return resolver.scopes.find(Request(use.unit, name, use.traits, use.at, use.scope))


def _nearness(binding: Binding, unit: Unit) -> int:
    """An inner scope has a higher number than those around it; -1 for what no scope holds."""
    found = [binding.via] if binding.via else binding.symbols
    return max((s.definition.scope if s.unit is unit else 0 for s in found), default=-1)


def _collision(resolver: Resolver, unit: Unit, at: int, name: str) -> Refusal:
    if unit.is_prelude:
        return Refusal(f"'{name}' would collide with a built-in member")
    return Refusal(f"'{name}' would collide with the '{name}' at {place_of(resolver, unit, at)}")
