"""Spreads life from the roots along uses.

Most nodes are alive at once, as tests or public API, so a use is bound only while some node of
its name has yet to be reached. A node's *guard* is the nearest judged node among itself and its
holders: it is alive exactly when that one is, or always if there is none.
"""

import re
from collections.abc import Iterable, Iterator

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import STATIC
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.links import Links
from cqs_lsp.graph.nodes import DATA_KINDS, FileNodes
from cqs_lsp.graph.roots import Roots
from cqs_lsp.resolve.mentions import used_names
from cqs_lsp.resolve.types import Outside
from cqs_lsp.resolve.units import Symbol, Unit, Use

Guard = Symbol | None
_INSTANCE_MEMBERS = frozenset({"method", "property", "field", "constructor"})


class Liveness:
    def __init__(
        self, codebase: Codebase, links: Links, roots: Roots, files: Iterable[FileNodes]
    ) -> None:
        """Only the nodes of `files` are judged; all others count as alive."""
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._links = links
        self.unreached: dict[Symbol, None] = {}
        self.users: dict[Symbol, dict[Symbol, None]] = {}
        """For each node that is dead, the dead ones that use it."""
        self._is_settled = False
        self._guards: dict[Symbol, Guard] = {}
        self._wanted: dict[tuple[str, str], set[Symbol]] = {}  # by family and name
        self._names_of: dict[Symbol, list[tuple[str, str]]] = {}
        self._uses: dict[Guard, list[tuple[Unit, Expr]]] = {}
        self._imports: list[tuple[Unit, Expr]] = []
        self._followers: dict[Guard, list[Symbol]] = {}
        self._fresh: list[Guard] = [None]
        self._held: list[Symbol] = []
        sure = [root for file in files for root in self._judge(file, roots)]
        self._judged = set(self.unreached)
        for root in sure:
            self.reach(root)
        self._gather(self._want((symbol, symbol) for symbol in self.unreached))
        # A type can be used through what it holds, as an enum is through its constants.
        held = ((s, guard) for s in self._held if (guard := self.guard(s)) in self.unreached)
        self._gather(self._want((s, guard) for s, guard in held if guard))
        self.spread()

    def _judge(self, file: FileNodes, roots: Roots) -> Iterator[Symbol]:
        """Yields those roots that stand in something judged."""
        self._codebase.checkpoint()
        unit, guarded = file.unit, {0: False}
        for index, parent in file.parents.items():
            standing, definition = roots.standing(file, index), unit.definitions[index]
            guarded[index] = (
                standing == "judged" or guarded[parent] or definition.kind == "extension"
            )
            if standing == "judged":
                self.unreached[unit.symbol(index)] = None
            elif guarded[index] and standing == "root":
                yield unit.symbol(index)
            elif guarded[index] and definition.kind != "extension":
                is_of_instance = definition.kind in _INSTANCE_MEMBERS and not definition.receiver
                if not is_of_instance or definition.flags & STATIC:
                    self._held.append(unit.symbol(index))

    def guard(self, node: Symbol) -> Guard:
        if node in self._judged:
            return node
        if node not in self._guards:
            self._guards[node] = None  # an extension block may hold the type that it extends
            self._guards[node] = self.guard_above(node)
        return self._guards[node]

    def guard_above(self, node: Symbol) -> Guard:
        return self.guard(self._codebase.holder(node)) if node.index else None

    # Finding the uses that matter

    def _want(self, named: Iterable[tuple[Symbol, Symbol]]) -> set[tuple[str, str]]:
        """A use of each first one's name may reach the second. Returns the names that are new."""
        known = set(filter(self._is_gathered, self._wanted))
        for symbol, guard in named:
            for spelled in used_names(symbol):
                self._want_name((symbol.unit.family, spelled), guard)
        return {key for key, guards in self._wanted.items() if guards} - known

    def _is_gathered(self, key: tuple[str, str]) -> bool:
        """In every file: a local's name is looked for in its own alone."""
        return any(guard.is_shared for guard in self._wanted.get(key, ()))

    def _want_name(self, key: tuple[str, str], guard: Symbol) -> None:
        self._wanted.setdefault(key, set()).add(guard)
        self._names_of.setdefault(guard, []).append(key)

    def _gather(self, keys: set[tuple[str, str]]) -> None:
        """Files the uses of some names under the guards of the code that they stand in.

        Life spreads after each file, so that files whose names are all reached are never loaded.
        """
        while keys:
            aliases: set[tuple[str, str]] = set()
            near = next(iter(self.unreached)).unit.path if self.unreached else ""
            for family in sorted({family for family, _ in keys}):
                names = {name for of, name in keys if of == family}
                for file in self._codebase.mentioning(family, names, near=near):
                    self._gather_in(file, names)
                    aliases.update(self._aliases(file.unit, names))
                    self.spread()
                    names -= {
                        n
                        for n in names.intersection(file.unit.names)
                        if not self._wanted[family, n]
                    }
            keys = aliases

    def _gather_in(self, file: FileNodes, names: set[str]) -> None:
        unit, guards, seen = file.unit, dict[int, Guard](), set[object]()
        wanted, plain = set(), set()
        for index, name in enumerate(unit.names):
            if name in names and any(
                s.unit is unit or s.is_shared for s in self._wanted[unit.family, name]
            ):
                wanted.add(index)
                if _is_defined_once_at_top(unit, name):
                    plain.add(index)  # it means the same wherever it stands alone
        for owner, row in file.owned_uses(wanted) if wanted else ():
            form, name_index = unit.uses[row], unit.uses[row + x.USE_NAME]
            if unit.uses[row + x.USE_TRAITS] & x.IMPORT:
                self._imports.append((unit, row))
                continue
            if owner not in guards:
                guards[owner] = guard = self.runner(unit.symbol(owner))
                self._fresh += [guard] * (guard not in self.unreached)
            if form == x.NAME and name_index in plain:
                if (key := (name_index, unit.uses[row + x.USE_TRAITS], guards[owner])) in seen:
                    continue
                seen.add(key)
            self._uses.setdefault(guards[owner], []).append((unit, row))

    def runner(self, node: Symbol) -> Guard:
        """The guard of a node's code. An initialiser that calls something runs, used or not."""
        if node in self._judged and node.definition.kind in DATA_KINDS:
            if node.unit.operator(node.definition.value) == x.CALL:
                return self.guard_above(node)
        return self.guard(node)

    def _aliases(self, unit: Unit, names: set[str]) -> Iterator[tuple[str, str]]:
        for original, aliases in unit.renaming_imports.items():
            for alias in aliases if original in names or not original else ():
                key = unit.family, alias.name
                for symbol in filter(
                    self._codebase.is_node, self._resolver.scopes.imported(alias).symbols
                ):
                    guard = self.guard(symbol)
                    if guard in self.unreached and guard and guard not in self._wanted.get(key, ()):
                        if not self._is_gathered(key):
                            yield key
                        self._want_name(key, guard)

    # Spreading

    def follow(self, leader: Guard, node: Symbol) -> None:
        """Makes a judged node alive once both the leader and its own holder are."""
        if leader is not None and self._is_settled and node in self.users:
            self.users[node][leader] = None
        if node in self.unreached:
            waits_for = leader if leader in self.unreached else self.guard_above(node)
            if waits_for in self.unreached:
                self._followers.setdefault(waits_for, []).append(node)
            else:
                self.reach(node)

    def reach(self, node: Symbol, user: Guard = None) -> None:
        """Makes a node alive, and its holders with it."""
        guard = self.guard(node)
        while guard is not None:
            if user is not None and guard in self.users:
                self.users[guard][user] = None
            if guard not in self.unreached:
                return
            del self.unreached[guard]
            self._fresh.append(guard)
            for key in () if self._is_settled else self._names_of.get(guard, ()):
                self._wanted[key].discard(guard)
            guard = self.guard_above(guard)

    def spread(self) -> None:
        while self._fresh:
            guard = self._fresh.pop()
            for follower in self._followers.pop(guard, ()):
                self.follow(guard, follower)
            for part in self._codebase.group(guard) if guard else ():
                self.reach(part)
            for unit, row in self._uses.pop(guard, ()):
                if wanted := self._wanted.get(
                    (unit.family, unit.names[unit.uses[row + x.USE_NAME]])
                ):
                    self._codebase.checkpoint()
                    self._take(guard, unit.use(row), wanted)

    def _take(self, user: Guard, use: Use, wanted: set[Symbol]) -> None:
        codebase, links = self._codebase, self._links
        for symbol in filter(codebase.is_node, self._resolver.bind(use.unit, use.row).symbols):
            self.reach(symbol, user)
        if wanted and links.is_open(use.unit, use.row):
            is_loose = use.form == x.NAME or codebase.file(use.unit).conventions.is_duck_typed
            for node in list(wanted):
                if is_loose or node.owner or node.definition.receiver or not self._is_of_value(use):
                    self.follow(user, node)
        elif wanted:
            for node in self._mistaken(use, wanted):
                self.follow(user, node)
            for node in links.relatives_among(use.unit, use.row, list(wanted)):
                self.follow(user, node)

    def _mistaken(self, use: Use, wanted: set[Symbol]) -> list[Symbol]:
        """What a use may mean though it seems not to: a macro, a name that only expanding one
        brings into scope, or our own file, found through a search path that is set at run time."""
        binding = self._resolver.bind(use.unit, use.row)
        outside = binding.value
        if use.form == x.NAME and not binding.hits and not binding.via:
            return [node for node in wanted if not node.owner]
        if not isinstance(outside, Outside):
            return [node for node in wanted if node.definition.kind == "macro"]
        module = re.split(r"[./]", outside.name)[-2:][0]
        return [
            node
            for node in wanted
            if not node.owner and module in re.split(r"[./]", node.unit.path)[-3:-1]
        ]

    def _is_of_value(self, use: Use) -> bool:
        """Otherwise the receiver may be a module that we could not find."""
        return (
            use.receiver < 0 or bool(self._resolver.bind(use.unit, use.receiver).hits)
            if use.receiver
            else False
        )

    def settle(self) -> None:
        """What is unreached now is dead. Spreading further only finds who uses whom."""
        self._is_settled = True
        self.users = {node: {} for node in self.unreached}

    def imports(self) -> dict[Symbol, list[Use]]:
        """The imports and exports that name each unreached node."""
        found: dict[Symbol, list[Use]] = {}
        for unit, row in dict.fromkeys(self._imports):
            if self._wanted.get((unit.family, unit.use(row).name)):
                for symbol in filter(
                    self._codebase.is_node, self._resolver.bind(unit, row).symbols
                ):
                    if (guard := self.guard(symbol)) and guard in self.unreached:
                        found.setdefault(guard, []).append(unit.use(row))
        return found


def _is_defined_once_at_top(unit: Unit, name: str) -> bool:
    """Where members are plain names, or a name is overloaded, its place matters all the same."""
    scopes = unit.by_scope(name)
    is_simple = unit.language.class_scope != "implicit" and not unit.language.overloads
    return is_simple and len(scopes) == 1 and len(scopes.get(0, ())) == 1
