"""The callers and callees of one symbol. Only the files that could matter are read."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.links import CALL_KINDS, Link, LinkKind, Links
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS
from cqs_lsp.resolve.definitions import could_mean
from cqs_lsp.resolve.mentions import mentions
from cqs_lsp.resolve.types import Certainty, Instance
from cqs_lsp.resolve.units import Symbol, Unit, Use

MAX_RIVALS = 3
"""A call on an unknown receiver is shown for a method that at most this many could be meant by."""


class Call(NamedTuple):
    caller: Symbol
    callee: Symbol
    use: Use
    kind: LinkKind
    certainty: Certainty


class Calls:
    def __init__(self, codebase: Codebase, links: Links) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._links = links

    def incoming(self, symbol: Symbol) -> Iterator[Call]:
        codebase, group = self._codebase, self._codebase.group(symbol)
        targets, seen = set(group), set()
        is_obtainable = self._obtainable(symbol)
        for unit, row in self._candidate_uses(symbol, group) if group else ():
            if (unit, row) not in seen:
                seen.add((unit, row))
                for link, certainty in self._called(unit.use(row)):
                    if link.target in targets:
                        if link.kind == "override" and not is_obtainable(unit):
                            break
                        use = unit.use(row)
                        caller = codebase.file(unit).caller_at(use.at)
                        yield Call(caller, symbol, use, link.kind, certainty)
                        break

    def outgoing(self, symbol: Symbol) -> Iterator[Call]:
        leader = self._resolver.groups.leader
        for part in self._codebase.group(symbol):
            file, definition = self._codebase.file(part.unit), part.definition
            for use in map(part.unit.use, file.rows_within(definition.start, definition.end)):
                if file.caller_at(use.at) is part:
                    self._codebase.checkpoint()
                    called = {leader(link.target): (link, c) for link, c in self._called(use)[::-1]}
                    if len(called) > 1:  # a type stands for its constructor only if it has none
                        called = {
                            s: v for s, v in called.items() if v[0].kind != "instance"
                        } or called
                    for callee, (link, certainty) in called.items():
                        yield Call(symbol, callee, use, link.kind, certainty)

    def _obtainable(self, override: Symbol) -> Callable[[Unit], bool]:
        """Tells the files whose code could hold an object of an override's type.

        The product may be handed anything. But where only its own file and some tests name the
        types in that file, no other test can come by one, short of a framework that injects it.
        """
        codebase, home, owner = self._codebase, override.unit, override.owner
        bases = self._resolver.overrides.overridden(override)
        if owner is None or owner.definition.decorators or any(b.is_declaration for b in bases):
            return lambda _: True
        if not bases or any(base.unit is home for base in bases):
            return lambda _: True
        top = (
            s for s in map(home.symbol, codebase.file(home).parents) if s.is_shared and not s.owner
        )
        naming = set()
        for unit, _ in (mention for s in top for mention in mentions(self._resolver, [s])):
            if unit is not home:
                naming.add(codebase.file(unit))
                if not codebase.file(unit).tests:
                    return lambda _: True
        if not naming:
            return lambda _: True
        return lambda unit: (
            unit is home or not (file := codebase.file(unit)).tests or file in naming
        )

    def _called(self, use: Use) -> list[tuple[Link, Certainty]]:
        links = self._links.of(use.unit, use.row)
        is_run = any(link.kind in CALL_KINDS - {"override"} for link in links)
        called: list[tuple[Link, Certainty]] = [
            (link, "resolved")
            for link in links
            if (
                (link.kind in CALL_KINDS and link.target.definition.kind in RUNNING_KINDS)
                and (is_run or use.call or link.target.definition.kind == "property")
            )
            or (link.kind == "instance" and use.call)
        ]
        if not use.traits & x.IMPLICIT and self._links.is_open(use.unit, use.row):
            called += [(Link(symbol, "name"), "possible") for symbol in self._guesses(use)]
        return called

    def _guesses(self, use: Use) -> list[Symbol]:
        prelude = self._resolver.prelude(use.unit)
        if prelude is not None and use.name in prelude.named:
            return []
        named = [s for s in self._codebase.named(use.unit.family, use.name) if could_mean(use, s)]
        # An override is no rival of what it overrides.
        overridden, leader = self._resolver.overrides.overridden, self._resolver.groups.leader
        if len({leader(symbol) for symbol in named if not overridden(symbol)}) > MAX_RIVALS:
            return []
        return [
            s
            for s in named
            if s.definition.kind == "property" or (use.call and s.definition.kind in RUNNING_KINDS)
        ]

    def _candidate_uses(self, symbol: Symbol, group: list[Symbol]) -> Iterator[tuple[Unit, int]]:
        """Uses of its names, and of the variables that it is assigned to."""
        codebase = self._codebase
        owner = codebase.type_of(symbol) if symbol.definition.kind == "constructor" else None
        spelled, homes = [group], dict.fromkeys(s.unit for s in group)
        if owner is not None and not owner.unit.is_prelude:
            heirs = self._heirs(owner, symbol)
            spelled = [[type_] for type_ in heirs]
            if symbol.name in symbol.unit.renaming_imports:  # as Ruby's `new` stands for it
                spelled.append(group)
            homes |= dict.fromkeys(
                heir.unit for heir in self._resolver.overrides.descendants(owner)
            )
            yield from ((unit, row) for unit in homes for row in unit.rows_named(symbol.name))
        if owner is not None or symbol.definition.kind in TYPE_KINDS:  # `cls()`, `new Self`
            yield from (
                (u, row)
                for u in homes
                for row in u.rows()
                if u.uses[row] == x.NAME and u.uses[row + x.USE_CALL]
            )
        known = {s for symbols in spelled for s in symbols}
        for symbols in spelled:
            for unit, name in mentions(self._resolver, symbols):
                codebase.checkpoint()
                for row in unit.rows_named(name):
                    yield unit, row
                    if not unit.uses[row + x.USE_CALL] and (alias := self._alias(unit, row)):
                        is_ours = not known.isdisjoint(self._resolver.bind(unit, row).symbols)
                        if is_ours and alias not in known:
                            known.add(alias)
                            spelled.append([alias])

    def _heirs(self, owner: Symbol, constructor: Symbol) -> list[Symbol]:
        """The types whose construction runs a constructor."""
        if not owner.unit.language.inherits_constructors:
            return [owner]
        types = [owner]
        for type_ in types:
            for subtype in self._resolver.overrides.subtypes(type_):
                hits = self._resolver.members.constructors(Instance(subtype))
                if subtype not in types and any(hit.symbol is constructor for hit in hits):
                    types.append(subtype)
        return types

    def _alias(self, unit: Unit, row: int) -> Symbol | None:
        """The variable whose whole value a use is."""
        index = self._codebase.file(unit).assigned.get(row)
        return (
            None
            if index is None or unit.definitions[index].kind not in DATA_KINDS
            else unit.symbol(index)
        )
