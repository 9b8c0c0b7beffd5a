"""Uses of a name that resolving cannot see: in strings, computed, or by outside code."""

import re
from collections.abc import Callable, Iterator, Sequence

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import PRIVATE
from cqs_lsp.resolve.references import Site
from cqs_lsp.resolve.request import Request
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
    if any(_is_key_of_outside_type(resolver, member) for member in members):
        doubts.append(f"code outside the project may read '{name}' from an object that it is given")
    for key in _keys_of_fitting_literals(resolver, members):
        line = key.unit.lines.line(key.definition.at) + 1
        place = f"{resolver.workspace.relative(key.unit.path)}:{line}"
        doubts.append(f"the object at {place} has '{name}' too, and may stand for this type")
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


def _is_key_of_outside_type(resolver: Resolver, member: Symbol) -> bool:
    uses = member.unit.uses_at(member.definition.at)
    is_in_literal = member.owner is not None and member.owner.definition.kind == "object"
    keys = (use for use in uses if is_in_literal and use.form == x.MEMBER)
    return any(resolver.bind(key.unit, key.row).certainty == "outside" for key in keys)


def _keys_of_fitting_literals(resolver: Resolver, members: Sequence[Symbol]) -> Iterator[Symbol]:
    """Namesakes in literals that name no type, but whose every key one of the interfaces has."""
    name, owners = members[0].name, (member.owner for member in members)
    interfaces = [owner for owner in owners if owner and owner.definition.kind == "interface"]
    types = list(map(resolver.hierarchy.self_type, interfaces))
    for key in (
        resolver.defined(members[0].unit.family, definition_key(name), name) if types else ()
    ):
        unit, is_literal = key.unit, key.owner and key.owner.definition.kind == "object"
        if is_literal and key not in members and not key.definition.type:
            uses = (use for use in unit.uses_at(key.definition.at) if use.form == x.MEMBER)
            if any(resolver.bind(unit, use.row).hits for use in uses):
                continue  # it is another type's
            keys = [d.name for d in unit.definitions if d.scope == key.definition.scope]
            if len(keys) > 1 and any(
                all(resolver.members.find(type_, Request(unit, k)).hits for k in keys)
                for type_ in types
            ):
                yield key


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
