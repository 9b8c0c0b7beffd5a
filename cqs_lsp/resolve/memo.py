"""Memoises computations that may depend on themselves."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

MAX_DEPTH = 500
_NO_CYCLE = MAX_DEPTH + 1


def forget[K](table: dict[K, Any], keys: Iterable[K]) -> None:
    for key in keys:
        table.pop(key, None)


class Memo:
    """A computation that meets itself gets a stand-in value.

    What is computed from a stand-in is kept only until the computation that the cycle began with
    ends, so a half-informed result never answers a later question.
    """

    def __init__(self) -> None:
        self._active: dict[tuple[int, Hashable], int] = {}  # -> depth
        self._provisional: dict[tuple[int, Hashable], Any] = {}
        self._cycle_depth = _NO_CYCLE
        self._stand_ins = 0

    @property
    def is_idle(self) -> bool:
        return not self._active

    def get[K: Hashable, V](
        self, table: dict[K, V], key: K, stand_in: V, compute: Callable[..., V], *of: Any
    ) -> V:
        if key in table:
            return table[key]
        slot, active = (id(table), key), self._active
        depth = len(active)
        if slot in active or depth > MAX_DEPTH:
            self._cycle_depth = min(self._cycle_depth, active.get(slot, 0))
            self._stand_ins += 1
            return stand_in
        if self._provisional and slot in self._provisional:
            self._stand_ins += 1
            kept: V = self._provisional[slot]
            return kept
        before = self._stand_ins
        active[slot] = depth
        try:
            value = compute(*of)
        except BaseException:
            self._end_cycle(before)
            raise
        finally:
            del active[slot]
        if self._stand_ins == before:
            table[key] = value
        elif self._cycle_depth >= depth:
            table[key] = value
            self._end_cycle(before)
        else:
            self._provisional[slot] = value
        return value

    def _end_cycle(self, stand_ins: int) -> None:
        self._provisional.clear()
        self._cycle_depth = _NO_CYCLE
        self._stand_ins = stand_ins
