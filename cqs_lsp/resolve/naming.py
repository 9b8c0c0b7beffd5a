"""What symbols are called, and which one encloses a place."""

from cqs_lsp.facts.records import FUNCTION_KINDS, OUTLINED_ANYWHERE
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol, Unit
from cqs_lsp.text.paths import basename


def display_name(symbol: Symbol) -> str:
    if symbol.index == 0:
        return basename(symbol.unit.path)
    return symbol.name or "<anonymous>"


def container_of(symbol: Symbol) -> str | None:
    """The dotted names of the definitions around it."""
    owners = symbol.unit.owners(symbol.definition.scope)
    return ".".join([owner.name for owner in owners if owner.name and owner.index][::-1]) or None


def qualified_name(symbol: Symbol) -> str:
    container = container_of(symbol)
    return f"{container}.{display_name(symbol)}" if container else display_name(symbol)


def is_outlined(symbol: Symbol) -> bool:
    """Whether an outline lists it: not a local variable, a parameter or an import."""
    if symbol.owner and symbol.owner.definition.at == symbol.definition.at and symbol.owner.name:
        return False  # the compiler writes it, as it does a record's `Deconstruct`
    return bool(symbol.name) and (symbol.is_shared or symbol.definition.kind in OUTLINED_ANYWHERE)


def enclosing_symbol(unit: Unit, offset: int) -> Symbol:
    """The innermost outlined definition with a body or none that spans an offset; or the file."""
    spanning = [
        unit.symbol(index)
        for index, definition in enumerate(unit.definitions)
        if definition.start <= offset < definition.end and index
    ]
    outlined = [s for s in spanning if is_outlined(s) and not _is_assigned_in_a_method(s, spanning)]
    return min(  # of two with one span, the later is the inner
        reversed(outlined),
        key=lambda s: s.definition.end - s.definition.start,
        default=unit.symbol(0),
    )


def _is_assigned_in_a_method(symbol: Symbol, spanning: list[Symbol]) -> bool:
    return symbol.definition.body < 0 and any(s.definition.kind in FUNCTION_KINDS for s in spanning)


def place_of(resolver: Resolver, unit: Unit, at: int) -> str:
    """`path:line`, for messages."""
    return f"{resolver.workspace.relative(unit.path)}:{unit.lines.line(at) + 1}"
