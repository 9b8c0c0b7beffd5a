"""Compares two versions of a file, node by node."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cqs_lsp.facts import expressions as x
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import FileNodes
from cqs_lsp.resolve.units import Symbol, Unit, Use

Key = tuple[str, ...]
_PUNCTUATION = re.compile(rb"[\s;,(){}]*")


class Version(NamedTuple):
    """A file's nodes by key, with each one's own code: less comments, and the nodes within it."""

    symbols: dict[Key, list[Symbol]]
    code: dict[Key, list[bytes]]
    imports: dict[str, list[str]]  # each imported name, and the path of names that it comes by


def key_of(file: FileNodes, index: int) -> Key:
    """What a node is known by in any version. Overloads share a key."""
    names = []
    while index:
        names.append(file.unit.definitions[index].name)
        index = file.parents[index]
    return tuple(reversed(names))


def version_of(codebase: Codebase, unit: Unit | None) -> Version:
    version = Version({}, {}, {})
    if unit is None:
        return version
    file, source = codebase.file(unit), codebase.workspace.source(unit.file)
    code = bytearray(source)
    for found in file.conventions.comments_and_strings.finditer(source):
        if found["comment"]:
            code[found.start() : found.end()] = b" " * len(found[0])
    for start, end in _import_lines(file, source):
        code[start:end] = b" " * (end - start)
    for index, start, end in file.stretches(len(source)):
        key = key_of(file, index)
        symbols = version.symbols.setdefault(key, [])
        symbols += [unit.symbol(index)] * (unit.symbol(index) not in symbols)
        lines = [bytes(line.rstrip()) for line in code[start:end].split(b"\n") if line.strip()]
        is_between_nodes = not index or index in file.children
        version.code.setdefault(key, []).extend(
            line for line in lines if not (is_between_nodes and _PUNCTUATION.fullmatch(line))
        )
    for definition in unit.definitions:
        if definition.kind == "import":
            chain = [use.name for use in _chain(unit, definition.value)]
            version.imports.setdefault(definition.name, []).extend(chain)
    return version


def changed_nodes(codebase: Codebase, ours: Version, theirs: Version) -> Iterator[Symbol]:
    """Those of our nodes that the other version has too, but with other code or imports."""
    moved = {
        n for n in {*ours.imports, *theirs.imports} if ours.imports.get(n) != theirs.imports.get(n)
    }
    for key, symbols in ours.symbols.items():
        if key in theirs.code and ours.code[key] != theirs.code[key]:
            yield from symbols
    for top in ours.symbols.get((), []):
        file, unit = codebase.file(top.unit), top.unit
        wanted = {index for index, name in enumerate(unit.names) if name in moved}
        for owner, row in file.owned_uses(wanted):
            is_use = unit.uses[row] == x.NAME and not unit.uses[row + x.USE_TRAITS] & x.IMPORT
            if is_use and key_of(file, owner) in theirs.code:
                yield unit.symbol(owner)


def _import_lines(file: FileNodes, source: bytes) -> Iterator[tuple[int, int]]:
    """Imports count by the names that they give, so that adding one changes nothing else."""
    unit = file.unit
    imports = [d for d in unit.definitions if d.kind == "import" and d.name not in ("", "_", ".")]
    named = {d.at for d in imports} | {use.at for d in imports for use in _chain(unit, d.value)}
    for at in named:
        if not file.owner_at(at):
            end = source.find(b"\n", at)
            yield source.rfind(b"\n", 0, at) + 1, len(source) if end < 0 else end


def _chain(unit: Unit, row: int) -> Iterator[Use]:
    while row > 0:
        yield unit.use(row)
        row = unit.uses[row + x.USE_RECEIVER]
