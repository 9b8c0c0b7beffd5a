"""The types that inference works with, and the results of lookups."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final, Literal

from msgspec import Struct

from cqs_lsp.resolve.units import Symbol

MAX_UNION_OPTIONS = 48
type Generics = Mapping[Symbol, Type]
Certainty = Literal["resolved", "possible", "outside", "unknown"]


class Type(Struct, frozen=True):
    pass


class Unknown(Type, frozen=True):
    pass


class Nothing(Type, frozen=True):
    """Null, or a value still being inferred: it adds nothing to a union."""


class Outside(Type, frozen=True):
    """Something that the project does not define, by its dotted name where that is known."""

    name: str = ""
    is_instance: bool = False


class Instance(Type, frozen=True):
    symbol: Symbol
    arguments: tuple[Type, ...] = ()
    is_self: bool = False  # stands for whatever receiver the method is called on


class Meta(Type, frozen=True):
    """A type as a value: what a class's name means."""

    type: Type
    parameters: tuple[Symbol, ...] = ()  # of a generic alias


class Super(Type, frozen=True):
    instance: Instance


class Variable(Type, frozen=True):
    symbol: Symbol


class Union(Type, frozen=True):
    options: tuple[Type, ...]


class Tuple(Type, frozen=True):
    items: tuple[Type, ...]


class Signature(Type, frozen=True):
    result: Type
    parameters: tuple[Type, ...]
    receiver: Type | None = None  # what `this` is in a lambda of this type


class Module(Type, frozen=True):
    path: str
    scope: int = 0  # of a module declared inside a file


class Namespace(Type, frozen=True):
    name: str


class Hit(Struct, frozen=True):
    symbol: Symbol
    receiver: Type | None = None
    generics: Generics | None = None


class Function(Type, frozen=True):
    overloads: tuple[Hit, ...]


class Binding(Struct, frozen=True):
    hits: tuple[Hit, ...] = ()
    value: Type | None = None  # what it means, where the hits do not say
    via: Symbol | None = None  # the import in the use's own file that it went through
    is_partial: bool = False  # the receiver may also be something unknown

    @property
    def symbols(self) -> list[Symbol]:
        """Those in the project."""
        return [hit.symbol for hit in self.hits if not hit.symbol.unit.is_prelude]

    @property
    def certainty(self) -> Certainty:
        if self.hits:
            return "resolved" if self.symbols else "outside"
        if isinstance(self.value, Outside):
            return "outside"
        return "resolved" if isinstance(self.value, Module | Namespace) else "unknown"


UNKNOWN: Final = Unknown()
NOTHING: Final = Nothing()
VAGUE: Final = Outside()
"""Whatever outside code returned: probably not the project's, though it could be."""
UNBOUND: Final = Binding(value=UNKNOWN)
UNFINISHED: Final = Binding(value=NOTHING)
OUTSIDE: Final = Binding(value=VAGUE)
OPAQUE: Final = Binding(value=VAGUE, is_partial=True)
"""A member of something VAGUE."""


def union(types: Iterable[Type]) -> Type:
    options: list[Type] = []
    for type_ in types:
        for option in options_of(type_):
            if option is not NOTHING and option not in options:
                options.append(option)
    if len(options) > MAX_UNION_OPTIONS:
        options[MAX_UNION_OPTIONS:] = [UNKNOWN]
    return Union(tuple(options)) if len(options) > 1 else options[0] if options else NOTHING


def merged(bindings: Iterable[Binding]) -> Binding:
    """The binding on a receiver that is one of several types."""
    options = list(bindings)
    hits = tuple(hit for binding in options for hit in binding.hits)
    unsure = any(b.is_partial or b.value is UNKNOWN for b in options)
    if hits:
        return Binding(hits, is_partial=unsure)
    known = [binding for binding in options if binding.certainty != "unknown"]
    if not known:
        return UNBOUND
    return Binding(value=known[0].value, is_partial=unsure)


def options_of(type_: Type) -> tuple[Type, ...]:
    return type_.options if type(type_) is Union else (type_,)


def is_known(type_: Type) -> bool:
    return type_ is not UNKNOWN and type_ is not NOTHING


def name_of(type_: Type) -> str:
    """A type's simple name; empty if it has none."""
    if isinstance(type_, Instance):
        return type_.symbol.name
    return type_.name.rpartition(".")[2] if isinstance(type_, Outside) else ""


def non_null(type_: Type) -> Type:
    """What a nullable struct or enum holds; any other type itself."""
    if type(type_) is Instance and type_.arguments and type_.symbol.unit.is_prelude:
        if type_.symbol.name == type_.symbol.unit.language.nullable_type:
            return type_.arguments[0]
    return type_


def pointee_of(type_: Type) -> Type | None:
    if type(type_) is Instance and type_.arguments and type_.symbol.unit.is_prelude:
        if type_.symbol.name == type_.symbol.unit.language.pointer_type:
            return type_.arguments[0]
    return None


def variables_in(type_: Type) -> Iterator[Symbol]:
    match type_:
        case Variable(symbol):
            yield symbol
        case Instance(_, parts) | Union(parts) | Tuple(parts):
            for part in parts:
                yield from variables_in(part)
        case Meta(inner):
            yield from variables_in(inner)
        case Signature(result, parameters, extended):
            for part in (*parameters, result, extended or NOTHING):
                yield from variables_in(part)


def substitute(type_: Type, generics: Generics | None, receiver: Type | None = None) -> Type:
    """Fills in type variables, and `self` with the receiver."""
    if type(type_) is Instance:
        if type_.is_self and receiver is not None:
            own = receiver.type if type(receiver) is Meta else receiver
            if type(own) in (Instance, Variable) or (type(own) is Outside and own.is_instance):
                return own
        if not type_.arguments:
            return type_
        return Instance(type_.symbol, _each(type_.arguments, generics, receiver), type_.is_self)
    match type_:
        case Variable(symbol):
            return generics.get(symbol, type_) if generics else type_
        case Union(options):
            return union(_each(options, generics, receiver))
        case Tuple(items):
            return Tuple(_each(items, generics, receiver))
        case Meta(inner, parameters):
            return Meta(substitute(inner, generics, receiver), parameters)
        case Signature(result, parameters, extended):
            result = substitute(result, generics, receiver)
            extended = extended and substitute(extended, generics, receiver)
            return Signature(result, _each(parameters, generics, receiver), extended)
        case Function(overloads) if generics:
            return Function(tuple(_within(hit, generics) for hit in overloads))
    return type_


def _each(types: tuple[Type, ...], generics: Generics | None, own: Type | None) -> tuple[Type, ...]:
    return tuple([substitute(type_, generics, own) for type_ in types])


def _within(hit: Hit, generics: Generics) -> Hit:
    inner = {name: substitute(value, generics) for name, value in (hit.generics or {}).items()}
    return Hit(hit.symbol, hit.receiver, {**generics, **inner})
