"""What one use may run or read."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import FUNCTION_KINDS, STATIC, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS
from cqs_lsp.resolve.types import Binding, Function, Hit, Instance, Meta, Super, options_of
from cqs_lsp.resolve.units import Symbol, Unit

LinkKind = Literal[
    "call",
    "constructor",
    "property",
    "override",  # a call or read that dispatch may bring here
    "fixture",
    "reference",  # a function or type as a value: whoever gets it may call it
    "instance",  # the target is a type, and an instance of it may be made
    "read",
    "write",
    "type",
    "import",
    "name",  # the receiver is unknown, and the target has the name
    "computed",  # the target's name fits a string that is looked up
    "string",  # a string spells the target's name, or the key that it is filed under
    "hook",
    "registration",
    "set-up",
    "part",
    "entry",  # from a table to what it holds under a key; searches leave these out by default
    "junction",  # no step of its own: it leads to edges that have a kind
]
CALL_KINDS: frozenset[LinkKind] = frozenset(
    {"call", "constructor", "property", "override", "fixture"}
)


class Link(NamedTuple):
    target: Symbol
    kind: LinkKind


class Links:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._overriders: dict[tuple[Symbol, Symbol | None], list[Symbol]] = {}
        self._unlike: dict[tuple[str, str, bool], list[Symbol]] = {}
        self._kin: dict[tuple[str, str], dict[Symbol, list[Symbol]]] = {}
        self._relatives: dict[tuple[Symbol, bool, str], list[Symbol]] = {}

    def of(self, unit: Unit, row: Expr) -> list[Link]:
        """Those that binding shows. Where `is_open` holds, any member of the name may be meant."""
        binding, uses = self._resolver.bind(unit, row), unit.uses
        traits, call = uses[row + x.USE_TRAITS], uses[row + x.USE_CALL]
        links: list[Link] = []
        is_indirect = False
        for hit in binding.hits:
            symbol = hit.symbol
            kind = symbol.definition.kind
            is_indirect |= kind not in FUNCTION_KINDS
            if not self._codebase.is_node(symbol):
                continue
            if traits & x.IMPORT or not symbol.index:
                links.append(Link(symbol, "import"))
            elif kind in RUNNING_KINDS or kind in DATA_KINDS:
                links.append(Link(symbol, _kind_of_use(kind, uses[row], traits, call)))
                if symbol.scope.kind == "class" and kind != "constructor":
                    links += [Link(s, "override") for s in self._dispatched(unit, row, hit)]
            else:
                links.append(Link(symbol, "type"))
                if kind in TYPE_KINDS and not call and self._may_construct(unit, row, symbol):
                    constructors = self._resolver.members.constructors(Instance(symbol))
                    links += self._each(constructors, "reference")
                    links.append(Link(symbol, "instance"))
        if call and is_indirect:
            links += self.of_call(unit, call)
        return links

    def of_call(self, unit: Unit, call: Expr) -> list[Link]:
        """What calling a type, a variable or any other value runs."""
        resolver = self._resolver
        links: list[Link] = []
        for callee in options_of(resolver.type_of(unit, unit.expressions[2 - call])):
            if isinstance(callee, Meta) and isinstance(callee.type, Instance):
                if self._codebase.is_node(callee.type.symbol):
                    links.append(Link(callee.type.symbol, "instance"))
            elif isinstance(callee, Super):
                bases = resolver.hierarchy.lineage(callee.instance.symbol).ancestors[1:2]
                links += self._each(
                    (h for b in bases for h in resolver.members.constructors(b)), "constructor"
                )
            elif not isinstance(callee, Function | Instance):
                continue
            for link in self._each(resolver.calls.targets(unit, call), "call"):
                is_constructor = link.target.definition.kind == "constructor"
                links.append(Link(link.target, "constructor") if is_constructor else link)
        return links

    def is_open(self, unit: Unit, row: Expr) -> bool:
        binding = self._resolver.bind(unit, row)
        if unit.uses[row] not in (x.MEMBER, x.NAME):
            return False
        if not binding.hits:
            return binding.is_partial or binding.certainty == "unknown"
        return binding.is_partial or self._is_structural(unit, binding)

    def in_relatives(self, unit: Unit, row: Expr) -> list[Symbol]:
        """Members that a subclass or a mixin may put before what the receiver's own type has."""
        found: list[Symbol] = []
        for type_, is_super in self._receivers(unit, row):
            name = unit.names[unit.uses[row + x.USE_NAME]]
            self._resolver.note((type_, name))
            kin = self._by_kin(unit.family, name).get(type_, ())
            if kin and (key := (type_, is_super, name)) not in self._relatives:
                self._relatives[key] = [s for s in kin if self._is_relative(s, type_, is_super)]
            found += self._relatives[key] if kin else ()
        return found

    def _by_kin(self, family: str, name: str) -> dict[Symbol, list[Symbol]]:
        """The members of a name, under each type that theirs derives from or is mixed with."""
        if (family, name) not in self._kin:
            codebase, by_kin = self._codebase, dict[Symbol, list[Symbol]]()
            for member in codebase.named(family, name):
                for kin in codebase.kin(owner) if (owner := codebase.type_of(member)) else ():
                    by_kin.setdefault(kin, []).append(member)
            self._kin[family, name] = by_kin
        return self._kin[family, name]

    def relatives_among(self, unit: Unit, row: Expr, members: list[Symbol]) -> list[Symbol]:
        receivers = list(self._receivers(unit, row))
        return [s for s in members if any(self._is_relative(s, *one) for one in receivers)]

    def _receivers(self, unit: Unit, row: Expr) -> Iterator[tuple[Symbol, bool]]:
        """The types of a member's receiver, each with whether it is `super`."""
        if unit.uses[row] == x.MEMBER and self._codebase.file(unit).conventions.is_duck_typed:
            for option in options_of(self._resolver.type_of(unit, unit.uses[row + x.USE_RECEIVER])):
                held = option.instance if type(option) is Super else option
                held = held.type if type(held) is Meta else held
                if type(held) is Instance and not held.symbol.unit.is_prelude:
                    yield held.symbol, type(option) is Super

    def _is_relative(self, member: Symbol, type_: Symbol, is_super: bool) -> bool:
        codebase = self._codebase
        owner = codebase.type_of(member)
        if owner is None or owner is type_ or owner in codebase.ancestors(type_):
            return False
        if type_ in codebase.ancestors(owner):
            return not is_super
        return type_ in codebase.mixed_with(owner)

    def _dispatched(self, unit: Unit, row: Expr, hit: Hit) -> list[Symbol]:
        receiver = hit.receiver
        if unit.operator(unit.uses[row + x.USE_RECEIVER]) == x.SUPER:
            return []
        if isinstance(receiver, Meta):  # `Base.run(self)` is exact; `cls.make()` is not
            is_named = self._names_a_type(unit, unit.uses[row + x.USE_RECEIVER])
            if is_named and not self._is_abstract(hit.symbol):
                return []
            receiver = receiver.type
        elif hit.symbol.definition.flags & STATIC and unit.language.overloads:
            return []
        type_ = receiver.symbol if isinstance(receiver, Instance) else None
        key = hit.symbol, type_
        self._resolver.note((self._codebase.type_of(hit.symbol) or hit.symbol, hit.symbol.name))
        if key not in self._overriders:
            overriders = filter(
                self._codebase.is_node, self._resolver.overrides.overriders(hit.symbol)
            )
            is_narrower = type_ is not None and type_.definition.kind not in ("interface", "trait")
            self._overriders[key] = [
                s for s in overriders if not (type_ and is_narrower) or self._descends(s, type_)
            ]
            if self._is_abstract(hit.symbol) and not unit.language.structural_interfaces:
                self._overriders[key] += self.joined_with(hit.symbol)
        return self._overriders[key]

    def joined_with(self, member: Symbol) -> list[Symbol]:
        """Namesakes in unrelated types with a common subtype, where one implements the other."""
        codebase, type_ = self._codebase, self._codebase.type_of(member)
        if type_ is None or member.definition.kind not in RUNNING_KINDS | DATA_KINDS:
            return []
        lineage, found = codebase.ancestors(type_), []
        is_abstract = self._is_abstract(member)
        if (key := (member.unit.family, member.name, is_abstract)) not in self._unlike:
            named = codebase.named(*key[:2])
            self._unlike[key] = [s for s in named if self._is_abstract(s) != is_abstract]
        for other in self._unlike[key]:
            owner = codebase.type_of(other)
            if owner is None or owner in lineage or type_ in codebase.ancestors(owner):
                continue
            interface, rest = (type_, owner) if is_abstract else (owner, type_)
            is_implicit = member.unit.language.structural_interfaces
            found += [other] * (is_implicit or rest in codebase.mixed_with(interface))
        return found

    def _descends(self, member: Symbol, type_: Symbol) -> bool:
        owner = self._codebase.type_of(member)
        return owner is not None and type_ in self._codebase.ancestors(owner)

    def _is_abstract(self, member: Symbol) -> bool:
        owner = member.owner
        return owner is not None and owner.definition.kind in ("interface", "trait")

    def _names_a_type(self, unit: Unit, expr: Expr) -> bool:
        symbols = self._resolver.bind(unit, expr).symbols if expr > 0 else []
        return any(symbol.definition.kind in TYPE_KINDS for symbol in symbols)

    def _is_structural(self, unit: Unit, binding: Binding) -> bool:
        """Whether anything with such a member will do, whatever it derives from."""
        owner = binding.hits[0].symbol.owner
        if (
            owner is None
            or owner.unit.is_prelude
            or not self._codebase.file(unit).conventions.is_duck_typed
        ):
            return False
        return owner.definition.kind == "interface" or binding.hits[0].symbol.is_declaration

    def _may_construct(self, unit: Unit, row: Expr, type_: Symbol) -> bool:
        file = self._codebase.file(unit)
        if type_.definition.kind in ("object", "enum", "struct"):  # made with no call
            return True
        return row not in file.naming_only

    def _each(self, hits: Iterable[Hit], kind: LinkKind) -> list[Link]:
        return [Link(hit.symbol, kind) for hit in hits if self._codebase.is_node(hit.symbol)]


def _kind_of_use(kind: str, form: int, traits: int, call: Expr) -> LinkKind:
    if kind in DATA_KINDS:
        return "write" if traits & x.WRITE or form == x.KEYWORD else "read"
    if kind == "property":
        return "property"
    if form == x.INJECTED:
        return "fixture"
    if call or kind == "macro" or traits & x.IMPLICIT:
        return "constructor" if kind == "constructor" else "call"
    return "reference"
