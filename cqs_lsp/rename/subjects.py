"""Everything that must change its name together with one symbol."""

from collections.abc import Callable, Iterator

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import ANONYMOUS, ENTRY, OVERRIDE, PROVIDER, TYPE_KINDS
from cqs_lsp.rename import Refusal
from cqs_lsp.resolve.references import find_references
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol


def subjects_of(resolver: Resolver, symbol: Symbol, checkpoint: Callable[[], None]) -> list[Symbol]:
    subjects, seen = [symbol], {symbol}
    unsearched: list[Symbol] = []

    def add(others: Iterator[Symbol]) -> None:
        for other in others:
            if other not in seen and other.name == symbol.name:
                seen.add(other)
                subjects.append(other)

    for subject in subjects:
        checkpoint()
        _check(resolver, subject)
        add(_tied_to(resolver, subject, checkpoint))
        if subject.owner is not None and subject.unit.language.open_types:
            unsearched.append(subject)
        if unsearched and subject is subjects[-1]:  # one search serves a whole hierarchy
            add(_sharing_a_word(resolver, unsearched, checkpoint))
            unsearched = []
    return subjects


def _check(resolver: Resolver, symbol: Symbol) -> None:
    definition = symbol.definition
    is_named_by_the_language = definition.kind == "constructor" and not (
        symbol.owner and symbol.owner.name == symbol.name
    )
    if symbol.index == 0 or definition.kind in ("module", "namespace"):
        raise Refusal("modules and namespaces cannot be renamed")
    if symbol.unit.is_prelude or definition.flags & ENTRY or is_named_by_the_language:
        raise Refusal(f"the language gives '{symbol.name}' its meaning")
    if definition.flags & ANONYMOUS:
        raise Refusal("this has no name")
    if definition.flags & OVERRIDE and not resolver.overrides.overridden(symbol):
        raise Refusal(f"'{symbol.name}' overrides something outside the project")
    if not resolver.workspace.is_listed(symbol.unit.path) and symbol.unit.file.buffer is None:
        raise Refusal(f"'{symbol.name}' is not defined in the project")


def _tied_to(
    resolver: Resolver, symbol: Symbol, checkpoint: Callable[[], None]
) -> Iterator[Symbol]:
    definition, unit = symbol.definition, symbol.unit
    yield from resolver.groups.of(symbol)
    yield from resolver.groups.named_together(symbol)
    if symbol.owner is not None:
        yield from _overriding_either_way(resolver, symbol)
    if definition.kind in TYPE_KINDS:
        for part in resolver.hierarchy.parts(symbol):
            constructors = part.unit.constructors(part.definition.body)
            yield from (one for one in constructors if not one.definition.flags & ANONYMOUS)
    elif definition.kind == "constructor":
        yield from filter(None, [resolver.hierarchy.type_of_member(symbol)])
    elif definition.kind == "parameter":
        if definition.value > 0 and unit.uses[definition.value] == x.INJECTED:
            providers = resolver.bind(unit, definition.value).symbols
            if not providers:
                raise Refusal(f"'{symbol.name}' is filled by its name from outside the project")
            yield from providers
        if unit.language.named_arguments:
            function = next(unit.owners(definition.scope))
            for other in (
                *resolver.groups.of(function),
                *_overriding_either_way(resolver, function),
            ):
                yield from other.parameters if not other.unit.is_prelude else ()
    if definition.flags & PROVIDER:
        for use, _ in find_references(resolver, [symbol], checkpoint):
            if use.form == x.INJECTED:
                yield from use.unit.symbols_at(use.at)


def _sharing_a_word(
    resolver: Resolver, members: list[Symbol], checkpoint: Callable[[], None]
) -> Iterator[Symbol]:
    """A use on a union means several members, and a literal's key both uses and defines one."""
    for use, certainty in find_references(resolver, members, checkpoint):
        if certainty == "resolved" and use.form == x.MEMBER:
            defined = use.unit.symbols_at(use.at) if use.traits & x.WRITE else ()
            symbols = (*resolver.bind(use.unit, use.row).symbols, *defined)
            yield from (symbol for symbol in symbols if symbol.owner is not None)


def _overriding_either_way(resolver: Resolver, member: Symbol) -> list[Symbol]:
    if member.owner is None:
        return []
    return [*resolver.overrides.overridden(member), *resolver.overrides.overriders(member)]
