"""Uses of a name that resolving cannot see: in strings, computed, or by outside code."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import PRIVATE, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.spellings import unrecorded
from cqs_lsp.resolve.accessors import foreign_mentions
from cqs_lsp.resolve.naming import place_of
from cqs_lsp.resolve.references import Site
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import Symbol, Unit

_FEW_WORDS = 10


def spelled_in_strings(
    resolver: Resolver, symbol: Symbol, checkpoint: Callable[[], None]
) -> Iterator[Site]:
    """Strings that are the name or a path to it, as reflection takes them, or that hold code."""
    name = re.escape(symbol.name.encode())
    whole = re.compile(symbol.unit.language.name_literal.replace(b"NAME", name))
    for unit, source in _sources_holding(resolver, symbol, [symbol.name], whole, checkpoint):
        yield from (Site(unit, *match.span(1)) for match in whole.finditer(source))
    codebase = Codebase(resolver, checkpoint)
    for _, file, at in unrecorded(codebase, [symbol.name] if symbol.owner else []):
        holder = resolver.unit(file.path)
        if holder and holder.family == symbol.unit.family and at:
            if codebase.source(holder).startswith(b".", at - 1):
                yield Site(holder, at, at + len(symbol.name.encode()))


def _in_other_files(codebase: Codebase, name: str) -> Iterator[str]:
    """Templates and manifests, which name a member after a dot and a function after a colon."""
    workspace, reached = codebase.workspace, re.compile(rf"[\w)\]][.:]{re.escape(name)}\b".encode())
    for _, file, _ in unrecorded(codebase, [name]):
        if not file.language and reached.search(workspace.source(file)):
            yield f"{workspace.relative(file.path)} may name it too"


def general_doubts(
    resolver: Resolver, subjects: Sequence[Symbol], checkpoint: Callable[[], None]
) -> list[str]:
    """Reasons why the name itself may matter, though no edit can be made for them."""
    doubts = [f"{path} is not indexed ({why})" for path, why in _unindexed(resolver, subjects[0])]
    members = [subject for subject in subjects if subject.owner is not None]
    name = subjects[0].name
    doubts += _computed(resolver, subjects[0], checkpoint)
    codebase = Codebase(resolver, checkpoint)
    if subjects[0].is_shared:
        doubts += islice(_in_other_files(codebase, name), 3)
    if not members:
        return doubts
    doubts += _spelled_otherwise(resolver, members)
    if name.startswith("__") and name.endswith("__"):
        doubts.append(f"the language or a library may call '{name}' by its name")
    hooks = Hooks(codebase)
    for member in members:
        if not member.definition.flags & PRIVATE and (base := hooks.outside_base_of(member)):
            doubts.append(f"'{name}' may override a member of {base}, which is outside the project")
            break
    if any(_is_key_of_outside_type(resolver, member) for member in members):
        doubts.append(f"code outside the project may read '{name}' from an object that it is given")
    for key in _keys_of_fitting_literals(resolver, members):
        place = place_of(resolver, key.unit, key.definition.at)
        doubts.append(f"the object at {place} has '{name}' too, and may stand for this type")
    return doubts


def _computed(resolver: Resolver, symbol: Symbol, checkpoint: Callable[[], None]) -> Iterator[str]:
    """A member may be found by a prefix; a type may name another's member, as in `visit_Call`."""
    name = symbol.name
    prefixes = {name[: name.find("_", 1) + 1]} if symbol.owner else set()
    if symbol.definition.kind in TYPE_KINDS:
        keys = (key for _, key in resolver.workspace.index.all_keys() if key.isidentifier())
        prefixes |= {key[: -len(name)] for key in keys if key.lower().endswith(name.lower())}
    prefixes = {prefix for prefix in prefixes if len(prefix) > 1}
    if options := "|".join(map(re.escape, prefixes)):
        built = re.compile(rb"""["'`](%s)(?:["'`]\s*[+.]|[{%%]|[$#]\{)""" % options.encode())
        for unit, source in _sources_holding(resolver, symbol, prefixes, built, checkpoint):
            for match in islice(built.finditer(source), 1):
                place = place_of(resolver, unit, match.start())
                yield f"{place} computes names that start with '{match[1].decode()}'"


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


def _spelled_otherwise(resolver: Resolver, members: Sequence[Symbol]) -> Iterator[str]:
    """Uses of a getter as a property, or the reverse, from another language."""
    for unit, name in dict.fromkeys(m for s in members for m in foreign_mentions(resolver, s)):
        for use in map(unit.use, unit.rows_named(name) if name != members[0].name else ()):
            if not set(members).isdisjoint(resolver.bind(unit, use.row).symbols):
                place = place_of(resolver, unit, use.at)
                yield f"{place} uses it as '{name}', which is left as it is"


def _unindexed(resolver: Resolver, symbol: Symbol) -> Iterator[tuple[str, str]]:
    workspace = resolver.workspace
    if symbol.is_shared:
        for path, why in workspace.skipped():
            language = workspace.files[path].language if path in workspace.files else None
            if language and language.family == symbol.unit.family:
                yield workspace.relative(path), why


def _sources_holding(
    resolver: Resolver,
    symbol: Symbol,
    words: Iterable[str],
    pattern: re.Pattern[bytes],
    checkpoint: Callable[[], None],
) -> Iterator[tuple[Unit, bytes]]:
    """Each match holds one of the words, which are far quicker to look for."""
    workspace, needles = resolver.workspace, [word.encode() for word in words]
    for path, file in sorted(workspace.files.items()):
        if file.language and file.language.family == symbol.unit.family:
            checkpoint()
            source = workspace.source(file)
            may_match = len(needles) > _FEW_WORDS or any(word in source for word in needles)
            if may_match and pattern.search(source) and (unit := resolver.unit(path)):
                yield unit, source
