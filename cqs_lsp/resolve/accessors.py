"""Joins a property `name` in one language to `getName` and `setName` in another."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import CALLABLE, OVERRIDE, PRIVATE, VALUE
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import Binding, Hit, Signature, Type
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver

_ACCESSOR = re.compile(r"(get|set|is)([A-Z]\w*)")
_LEADING_CAPITALS = re.compile(r"^[A-Z](?:[A-Z]*(?![a-z]))?")


def accessors_of(name: str) -> tuple[str, str]:
    """The getter and the setter."""
    if (match := _ACCESSOR.fullmatch(name)) and match[1] == "is":
        return name, f"set{match[2]}"
    stem = name[:1].upper() + name[1:]
    return f"get{stem}", f"set{stem}"


def properties_of(method: str) -> list[str]:
    if not (match := _ACCESSOR.fullmatch(method)):
        return []
    plain = _LEADING_CAPITALS.sub(lambda capitals: capitals[0].lower(), match[2])
    return {"get": [plain], "set": [plain, f"is{match[2]}"], "is": [method]}[match[1]]


def through_accessor(resolver: Resolver, receiver: Type, request: Request) -> Binding | None:
    """The member that another language declares in its own way."""
    unit = request.unit

    def found(name: str, space: int) -> list[Hit]:
        hits = resolver.members.declared(receiver, receiver, Request(unit, name, space)).hits
        return [hit for hit in hits if _style_seen_from(hit.symbol) == unit.language.accessors]

    if unit.language.accessors == "methods" and request.traits & CALLABLE:
        for name in properties_of(request.name):
            if hits := found(name, VALUE):
                return Binding(tuple(hits), Signature(resolver.inference.of_hits(hits), ()))
    elif unit.language.accessors == "properties" and request.traits & VALUE:
        getter, setter = accessors_of(request.name)
        if request.name not in properties_of(getter):
            return None  # `Type.A` does not mean `getType().A`
        for hit in found(getter, CALLABLE) or found(f"get{request.name.upper()}", CALLABLE):
            if not hit.symbol.definition.parameters:
                setters = found(setter, CALLABLE) if request.traits & x.WRITE else []
                hits = [s for s in setters if len(s.symbol.definition.parameters) == 1] or [hit]
                return Binding(tuple(hits), resolver.calls.returned(hit))
    return None


def foreign_names(symbol: Symbol) -> Sequence[str]:
    """What another language calls a member."""
    style = _style_seen_from(symbol)
    if style == "none":
        return ()
    return properties_of(symbol.name) if style == "properties" else accessors_of(symbol.name)


def foreign_mentions(resolver: Resolver, symbol: Symbol) -> Iterator[tuple[Unit, str]]:
    """Each unit that may use a member in the other way, with the name that it would use."""
    style, own = _style_seen_from(symbol), symbol.unit.file.language
    if style == "none" or own is None or not symbol.is_shared:
        return
    names = foreign_names(symbol)
    languages = {file.language for file in resolver.workspace.files.values()} if names else set()
    is_mixed = any(other and other.family == own.family and other != own for other in languages)
    if is_mixed or style == symbol.unit.language.accessors:
        for name in names:
            for unit in resolver.units_of(resolver.workspace.index.mentioning(own.family, name)):
                if unit.language.accessors == style:
                    yield unit, name


def _style_seen_from(symbol: Symbol) -> str:
    """That of the languages which spell a member otherwise than its own does."""
    style, definition = symbol.unit.language.accessors, symbol.definition
    if definition.flags & PRIVATE or style == "none":
        return "none"
    if definition.kind == "method":
        return "properties" if style == "methods" or definition.flags & OVERRIDE else "none"
    return "methods" if style == "properties" and definition.space == VALUE else "none"
