"""Numbers for definitions, which stay the same while the code around them changes."""

from array import array
from collections import Counter

from xxhash import xxh3_64_intdigest

from cqs_lsp.graph.sheets import of_word
from cqs_lsp.resolve.units import Symbol, Unit


class Identities(dict[Unit, "array[int]"]):
    """For each definition, a hash of its owner's, its name, and how many namesakes precede it."""

    def of(self, symbol: Symbol) -> int:
        return self[symbol.unit][symbol.index]

    def __missing__(self, unit: Unit) -> array[int]:
        owners: list[int] = []  # of each scope
        for scope in unit.scopes:
            is_owned = scope.owner >= 0 or scope.parent < 0
            owners.append(scope.owner if is_owned else owners[scope.parent])
        found = self[unit] = array("Q", [of_word(unit.path)])
        namesakes = Counter[tuple[int, str]]()
        for index, definition in enumerate(unit.definitions[1:], 1):
            owner, name = owners[definition.scope], definition.name
            key = found[owner if 0 < owner < index else 0], name
            namesakes[key] = count = namesakes.get(key, 0) + 1
            # As a seed, the count would cancel a small difference between two short names.
            found.append(xxh3_64_intdigest(f"{count} {name}".encode(errors="replace"), key[0]))
        return found
