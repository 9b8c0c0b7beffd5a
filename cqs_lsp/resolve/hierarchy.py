"""What a type is made of: its parts, its type parameters and its ancestors."""

from typing import TYPE_CHECKING, NamedTuple

from cqs_lsp.facts.keys import extension_key
from cqs_lsp.facts.records import PARTIAL, TYPE_KINDS
from cqs_lsp.resolve.types import (
    NOTHING,
    Generics,
    Instance,
    Meta,
    Outside,
    Type,
    Variable,
    is_known,
    name_of,
    options_of,
    substitute,
    variables_in,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Lineage(NamedTuple):
    ancestors: tuple[Instance, ...]
    """The type itself, then its bases, in terms of its own type parameters."""
    others: tuple[Type, ...] = ()
    """Bases that are no declared type: outside, unknown, a function type or a type parameter."""
    depths: tuple[int, ...] = (0,)
    """The fewest steps to each ancestor."""


class Hierarchy:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._lineages: dict[Symbol, Lineage] = {}
        self._parts: dict[Symbol, tuple[Symbol, ...]] = {}
        self._parameters: dict[Symbol, tuple[Symbol, ...]] = {}

    def canonical(self, symbol: Symbol) -> Symbol:
        """The one symbol that stands for a type which is declared in several places."""
        if symbol.definition.flags & PARTIAL or symbol.is_declaration:
            groups = self._resolver.groups
            types = [s for s in groups.of(symbol) if s.definition.kind in TYPE_KINDS]
            return groups.principal(types or [symbol])[0]
        return symbol

    def self_type(self, owner: Symbol) -> Type:
        """What `self` is in the body of a type or of an extension block."""
        if owner.definition.kind == "extension":
            return self._resolver.type_of(owner.unit, owner.definition.receiver)
        arguments = tuple(map(Variable, self.type_parameters(owner)))
        return Instance(self.canonical(owner), arguments, is_self=True)

    def companion(self, symbol: Symbol) -> Instance | None:
        """The object that a type's name stands for."""
        if not symbol.unit.language.implicit_receivers:
            return None
        self._resolver.note(symbol)
        companion = self._resolver.type_of(symbol.unit, symbol.definition.value)
        return companion if isinstance(companion, Instance) else None

    def type_of_member(self, member: Symbol) -> Symbol | None:
        """The type that a member belongs to, through any extension block."""
        owner = member.owner
        own = owner and self.self_type(owner)
        return own.symbol if isinstance(own, Instance) else None

    def parts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The definitions whose bodies hold a type's own members."""
        return self._parts.get(symbol) or self._resolver.memo.get(
            self._parts, symbol, (symbol,), self._find_parts, symbol
        )

    def _find_parts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        parts = [symbol]
        is_partial = symbol.definition.flags & PARTIAL
        if is_partial or symbol.unit.language.declaration_suffixes:
            parts += [
                other
                for other in self._resolver.groups.of(symbol)
                if other is not symbol
                and other.definition.kind in TYPE_KINDS
                and (is_partial or other.is_declaration)
            ]
        for block in self.extensions(symbol.unit, symbol.name):
            if block.definition.kind == "extension":
                extended = self.self_type(block)
                if isinstance(extended, Instance) and extended.symbol is symbol:
                    parts.append(block)
        return tuple(parts)

    def extensions(self, user: Unit, name: str) -> list[Symbol]:
        """The extension blocks and extension functions of a name that could reach a unit."""
        if user.language.extensions == "none" or not name:
            return []
        self._resolver.note(name)
        if user.language.extensions == "file":
            symbols = user.symbols_named(name)
        else:
            symbols = self._resolver.defined(user.family, extension_key(name), name)
        prelude = self._resolver.prelude_naming(user, name)
        symbols += prelude.symbols_named(name) if prelude else []
        return [symbol for symbol in symbols if symbol.definition.receiver]

    def blocks_for_outside(self, outside: Outside, user: Unit) -> list[Symbol]:
        return [
            block
            for block in self.extensions(user, name_of(outside))
            if block.definition.kind == "extension" and isinstance(self.self_type(block), Outside)
        ]

    def bases(self, part: Symbol) -> list[Type]:
        types = (self._resolver.type_of(part.unit, base) for base in part.definition.bases)
        return [option for type_ in types for option in options_of(type_) if option is not NOTHING]

    def type_parameters(self, symbol: Symbol) -> tuple[Symbol, ...]:
        definition = symbol.definition
        if not definition.type_parameters and not definition.bases:
            return ()
        memo = self._resolver.memo
        return memo.get(self._parameters, symbol, (), self._find_parameters, symbol)

    def _find_parameters(self, symbol: Symbol) -> tuple[Symbol, ...]:
        declared = [
            self._resolver.type_of(symbol.unit, e) for e in symbol.definition.type_parameters
        ]
        if not declared and symbol.unit.language.bases_declare_type_parameters:
            declared = self.bases(symbol)
        return tuple(dict.fromkeys(v for type_ in declared for v in variables_in(type_)))

    def generics(self, instance: Instance) -> Generics | None:
        if not instance.arguments:
            return None
        pairs = zip(self.type_parameters(instance.symbol), instance.arguments, strict=False)
        return dict(pairs)

    def generics_in_part(self, part: Symbol, instance: Instance) -> Generics | None:
        """Each part of a type names the type parameters in its own way."""
        if part is instance.symbol or not instance.arguments:
            return self.generics(instance)
        found: dict[Symbol, Type] = {}
        self._resolver.calls.unify(self.self_type(part), instance, found, exact=True)
        return found

    def lineage(self, symbol: Symbol) -> Lineage:
        self._resolver.note(symbol)
        return self._lineages.get(symbol) or self._resolver.memo.get(
            self._lineages, symbol, Lineage((Instance(symbol),)), self._linearise, symbol
        )

    def _linearise(self, symbol: Symbol) -> Lineage:
        own = Instance(symbol, tuple(map(Variable, self.type_parameters(symbol))))
        ancestors: dict[Symbol, Instance] = {symbol: own}
        others: list[Type] = []
        depths = {symbol: 0}
        for part in self.parts(symbol):
            renamed = None if part is symbol else self.generics_in_part(part, own)
            for base in self.bases(part):
                base = substitute(base.type if isinstance(base, Meta) else base, renamed)
                if not isinstance(base, Instance):
                    others.append(base)
                    continue
                inherited, generics = self.lineage(base.symbol), self.generics(base)
                for ancestor, depth in zip(inherited.ancestors, inherited.depths, strict=True):
                    if ancestor.symbol is not symbol:
                        depths[ancestor.symbol] = min(
                            depth + 1, depths.get(ancestor.symbol, depth + 1)
                        )
                        # A shared ancestor comes after all that derive from it, as in C3.
                        earlier = ancestors.pop(ancestor.symbol, None)
                        ancestors[ancestor.symbol] = earlier or _filled(ancestor, generics)
                others += [substitute(other, generics) for other in inherited.others]
        order = list(ancestors.values())
        if symbol.unit.language.nearest_base_wins:
            order.sort(key=lambda ancestor: depths[ancestor.symbol])
        steps = tuple(depths[ancestor.symbol] for ancestor in order)
        return Lineage(tuple(order), tuple(o for o in others if o != own), steps)

    def as_ancestor(self, instance: Instance, wanted: Symbol) -> Instance | None:
        """The instance seen as one of its ancestors, with that one's type arguments."""
        if instance.symbol is wanted:
            return instance
        for ancestor in self.lineage(instance.symbol).ancestors:
            if ancestor.symbol is wanted:
                return _filled(ancestor, self.generics(instance))
        return None

    def bound(self, variable: Variable) -> Type | None:
        bound = self._resolver.type_of(variable.symbol.unit, variable.symbol.definition.type)
        return bound if is_known(bound) else None


def _filled(instance: Instance, generics: Generics | None) -> Instance:
    if not generics:
        return instance
    return Instance(instance.symbol, tuple([substitute(a, generics) for a in instance.arguments]))
