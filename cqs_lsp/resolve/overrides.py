"""Which types derive from which, and which members override which."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import FUNCTION_KINDS, PRIVATE, STATIC, TYPE_KINDS
from cqs_lsp.resolve.asked import BY_ROLE
from cqs_lsp.resolve.memo import forget
from cqs_lsp.resolve.mentions import mentions
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import Hit, Instance, Meta
from cqs_lsp.resolve.units import Symbol

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Overrides:
    """Results may include the prelude's symbols; `unit.is_prelude` tells."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._subtypes: dict[Symbol, list[Symbol]] = {}
        self._overridden: dict[Symbol, list[Symbol]] = {}
        self._overriders: dict[tuple[str, str], dict[Symbol, list[Symbol]]] = {}
        self._required: dict[Symbol, list[Symbol]] = {}

    def forget(self, symbols: Iterable[Symbol]) -> None:
        forget(self._overridden, symbols)

    def supertypes(self, symbol: Symbol) -> list[Symbol]:
        """The direct bases, and the interfaces that it fits without naming them."""
        hierarchy = self._resolver.hierarchy
        symbol = hierarchy.canonical(symbol)
        found = [base for part in hierarchy.parts(symbol) for base in self._named_bases(part)]
        if symbol.unit.language.structural_interfaces:
            names = sorted({method.name for method in self._methods(symbol)})
            owners = (hierarchy.type_of_member(s) for n in names for s in self._members(symbol, n))
            found += [owner for owner in owners if owner and self._fits(symbol, owner)]
        return list(dict.fromkeys(found))

    def subtypes(self, symbol: Symbol) -> list[Symbol]:
        """The direct ones. An extension block stands for an outside type that it extends."""
        symbol = self._resolver.hierarchy.canonical(symbol)
        if symbol not in self._subtypes:
            found = [*self._naming(symbol), *self._fitting(symbol)]
            self._subtypes[symbol] = [s for s in dict.fromkeys(found) if s is not symbol]
        return self._subtypes[symbol]

    def descendants(self, symbol: Symbol) -> list[Symbol]:
        found, seen = [symbol], {symbol}
        for current in found:
            fresh = [subtype for subtype in self.subtypes(current) if subtype not in seen]
            seen.update(fresh)
            found += fresh
        return found[1:]

    def overridden(self, member: Symbol) -> list[Symbol]:
        """The members of all ancestors that this one overrides or implements, nearest first."""
        if member not in self._overridden:
            self._overridden[member] = self._find_overridden(member)
        return self._overridden[member]

    def overriders(self, member: Symbol) -> list[Symbol]:
        """The members of all descendants that override or implement this one."""
        key = member.unit.family, member.name
        if key not in self._overriders:
            by_base: dict[Symbol, list[Symbol]] = {}
            for other in self._members(member, member.name):
                for base in self.overridden(other):
                    by_base.setdefault(base, []).append(other)
            self._overriders[key] = by_base
        group = self._resolver.groups.of(member)
        return list(dict.fromkeys(o for s in group for o in self._overriders[key].get(s, ())))

    def _find_overridden(self, member: Symbol) -> list[Symbol]:
        hierarchy, owner = self._resolver.hierarchy, member.owner
        if owner is None or member.definition.kind in TYPE_KINDS | {"constructor"}:
            return []
        own = hierarchy.type_of_member(member)
        ancestors = list(hierarchy.lineage(own).ancestors[1:]) if own else []
        if owner.definition.kind == "extension":  # it implements the traits that it names, only
            ancestors = [a for a in ancestors if a.symbol.definition.kind != "trait"]
            for base in self._named_bases(owner):
                ancestors += hierarchy.lineage(base).ancestors
        hits = [
            Hit(symbol, ancestor, hierarchy.generics_in_part(part, ancestor))
            for ancestor in ancestors
            for part in hierarchy.parts(ancestor.symbol)
            for symbol in part.unit.symbols_in(part.definition.body, member.name)
        ]
        if member.unit.language.structural_interfaces:
            # Embedding hides a method rather than overriding it; only interfaces dispatch.
            interfaces = (
                (s, hierarchy.type_of_member(s)) for s in self._members(member, member.name)
            )
            hits = [Hit(s) for s, of in interfaces if own and of and self._fits(own, of)]
        return list(dict.fromkeys(hit.symbol for hit in hits if self._overrides(member, hit)))

    def _overrides(self, member: Symbol, base: Hit) -> bool:
        ours, theirs, language = member.definition, base.symbol.definition, member.unit.language
        if not ours.space & theirs.space or theirs.kind in TYPE_KINDS:
            return False
        if not language.overloads:
            return not (language.class_type and (ours.flags ^ theirs.flags) & STATIC)
        if theirs.flags & PRIVATE and not language.private_members_dispatch:
            return False
        if (ours.kind in FUNCTION_KINDS) != (theirs.kind in FUNCTION_KINDS):
            return False
        key = self._resolver.overloads.signature_key
        return _alike(key(Hit(member)), key(base))

    def _named_bases(self, part: Symbol) -> list[Symbol]:
        bases = (b.type if isinstance(b, Meta) else b for b in self._resolver.hierarchy.bases(part))
        return [base.symbol for base in bases if isinstance(base, Instance)]

    def _naming(self, symbol: Symbol) -> Iterable[Symbol]:
        hierarchy = self._resolver.hierarchy
        group = self._resolver.groups.of(symbol)
        for unit in dict.fromkeys(unit for unit, _ in mentions(self._resolver, group)):
            for part in unit.deriving:
                if symbol in self._named_bases(part):
                    own = hierarchy.self_type(part)
                    yield own.symbol if isinstance(own, Instance) else part

    # Interfaces that a type implements by having their methods

    def _fitting(self, interface: Symbol) -> Iterable[Symbol]:
        required = self._requirements(interface)
        if required:
            members = self._members(interface, max((m.name for m in required), key=len))
            for holder in filter(None, map(self._resolver.hierarchy.type_of_member, members)):
                if holder is not interface:
                    embedders = [holder]
                    for current in embedders:
                        embedders += [s for s in self._naming(current) if s not in embedders]
                    yield from (s for s in embedders if self._fits(s, interface))

    def _fits(self, symbol: Symbol, interface: Symbol) -> bool:
        required = self._requirements(interface)
        if symbol is interface or not required or symbol.definition.kind == "interface":
            return False
        key = self._resolver.overloads.signature_key
        for method in required:
            found = self._resolver.members.find(Instance(symbol), Request(symbol.unit, method.name))
            wanted = key(Hit(method))
            offered = (key(hit) for hit in found.hits if hit.symbol.definition.kind == "method")
            if found.certainty != "outside" and not any(_alike(wanted, one) for one in offered):
                return False
        return True

    def _requirements(self, interface: Symbol) -> list[Symbol]:
        if interface.definition.kind != "interface":
            return []
        self._resolver.note((interface, BY_ROLE))
        if interface not in self._required:
            is_structural = interface.unit.language.structural_interfaces
            self._required[interface] = self._methods(interface) if is_structural else []
        return self._required[interface]

    def _methods(self, symbol: Symbol) -> list[Symbol]:
        hierarchy = self._resolver.hierarchy
        return [
            part.unit.symbol(index)
            for ancestor in hierarchy.lineage(symbol).ancestors
            for part in hierarchy.parts(ancestor.symbol)
            for index, definition in enumerate(part.unit.definitions)
            if definition.scope == part.definition.body and definition.kind == "method"
        ]

    def _members(self, user: Symbol, name: str) -> Iterable[Symbol]:
        self._resolver.note(name)
        named = self._resolver.each_defined(user.unit.family, definition_key(name), name)
        return (symbol for symbol in named if symbol.scope.kind == "class")


def _alike(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Parameter types agree, as far as both are known."""
    pairs = zip(ours, theirs, strict=False)
    heads = ((a.partition("<")[0], b.partition("<")[0]) for a, b in pairs)
    return len(ours) == len(theirs) and all(a == b or not a or not b for a, b in heads)
