"""Uses of a name that resolving cannot see: in strings, computed, or by outside code."""

import re
from collections.abc import Callable, Iterator, Sequence

from cqs_lsp.facts.records import PRIVATE
from cqs_lsp.resolve.references import Site
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.types import Instance, Outside, Unknown
from cqs_lsp.resolve.units import Symbol, Unit


def spelled_in_strings(
    resolver: Resolver, symbol: Symbol, checkpoint: Callable[[], None]
) -> Iterator[Site]:
    """Strings that are the name, or a dotted path that ends in it, as reflection takes them."""
    name = re.escape(symbol.name.encode())
    pattern = re.compile(rb"""["'`](?:\w+[.:]+)*(%s)["'`]""" % name)
    for unit, source in _sources_holding(resolver, symbol, symbol.name, checkpoint):
        yield from (Site(unit, *match.span(1)) for match in pattern.finditer(source))


def general_doubts(
    resolver: Resolver, subjects: Sequence[Symbol], checkpoint: Callable[[], None]
) -> list[str]:
    """Reasons why the name itself may matter, though no edit can be made for them."""
    doubts = [f"{path} is not indexed ({why})" for path, why in _unindexed(resolver, subjects[0])]
    members = [subject for subject in subjects if subject.owner is not None]
    if not members:
        return doubts
    name = members[0].name
    if name.startswith("__") and name.endswith("__"):
        doubts.append(f"the language or a library may call '{name}' by its name")
    for member in members:
        if base := _outside_base(resolver, member):
            doubts.append(f"'{name}' may override a member of {base}, which is outside the project")
            break
    if prefix := name[: name.find("_", 1) + 1]:
        computed = re.compile(
            rb"""["'`]%s(?:["'`]\s*[+.]|[{%%]|[$#]\{)""" % re.escape(prefix.encode())
        )
        for unit, source in _sources_holding(resolver, members[0], prefix, checkpoint):
            if match := computed.search(source):
                line = unit.lines.line(match.start()) + 1
                place = f"{resolver.workspace.relative(unit.path)}:{line}"
                doubts.append(f"{place} computes names that start with '{prefix}'")
    return doubts


def _outside_base(resolver: Resolver, member: Symbol) -> str:
    own = resolver.hierarchy.type_of_member(member)
    if own is None or member.definition.flags & PRIVATE:
        return ""
    lineage = resolver.hierarchy.lineage(own)
    for base in (*lineage.others, *lineage.ancestors):
        if isinstance(base, Outside | Unknown):
            return getattr(base, "name", "") or "a base"
        if isinstance(base, Instance) and base.symbol.unit.is_prelude:
            if base.symbol.name != member.unit.language.root_type:
                return base.symbol.name
    return ""


def _unindexed(resolver: Resolver, symbol: Symbol) -> Iterator[tuple[str, str]]:
    workspace = resolver.workspace
    if symbol.is_shared:
        for path, why in workspace.skipped():
            language = workspace.files[path].language if path in workspace.files else None
            if language and language.family == symbol.unit.family:
                yield workspace.relative(path), why


def _sources_holding(
    resolver: Resolver, symbol: Symbol, text: str, checkpoint: Callable[[], None]
) -> Iterator[tuple[Unit, bytes]]:
    workspace, wanted = resolver.workspace, text.encode()
    for path, file in sorted(workspace.files.items()):
        if file.language and file.language.family == symbol.unit.family:
            checkpoint()
            source = workspace.source(file)
            if wanted in source and (unit := resolver.unit(path)):
                yield unit, source
