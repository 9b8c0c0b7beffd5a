"""Carries a resolver across an edit that nothing outside the edited file could observe.

Two kinds of edit qualify: one that only moves text (comments, blank lines, most literals), and one
inside a function from whose body nothing was inferred. All else needs a new resolver.
"""

from bisect import bisect_left
from collections.abc import Iterator

from cqs_lsp.extract.trees import changed_span
from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import FUNCTION_KINDS, Definition, Facts
from cqs_lsp.resolve.overrides import Overrides
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.resolve.units import SleepingUnit, Unit
from cqs_lsp.workspace.files import File

MAX_CARRIED_EDITS = 200  # each leaves some unreachable memos behind


def carry_over(resolver: Resolver) -> bool:
    """Brings the resolver to the workspace's revision, if it can."""
    workspace = resolver.workspace
    if workspace.sole_edit is None or resolver.revision + 1 != workspace.revision:
        return False
    old, new = workspace.sole_edit
    unit, facts = resolver.units.get(new.path), workspace.index.facts(new)
    if unit is None or facts is None or resolver.carried_edits >= MAX_CARRIED_EDITS:
        return False
    if isinstance(unit, SleepingUnit) or _keys(old) != _keys(new):
        return False
    if _has_same_shape(unit.facts, facts):
        moved = {index: index for index in unit.symbols}
    elif (inside := _across_edit_in_function(unit, old, new, facts)) is not None:
        moved = inside
    else:
        return False
    resolver.groups.forget(unit.symbols.values())  # a parameter's holds the assignments to it
    unit.replace(new, facts, moved)
    resolver.overrides = Overrides(resolver)  # it knows local types too
    resolver.revision = workspace.revision
    resolver.carried_edits += 1
    return True


def _keys(file: File) -> set[str] | None:
    return set(file.summary.keys.split("\n")) if file.summary else None


def _has_same_shape(old: Facts, new: Facts) -> bool:
    if (old.names, old.expressions, len(old.uses)) != (new.names, new.expressions, len(new.uses)):
        return False
    ours, theirs = memoryview(old.uses).cast("i"), memoryview(new.uses).cast("i")
    columns = (
        slice(column, None, x.USE_WIDTH) for column in range(x.USE_WIDTH) if column != x.USE_AT
    )
    return (
        all(ours[column].tobytes() == theirs[column].tobytes() for column in columns)
        and list(map(_shape, old.definitions)) == list(map(_shape, new.definitions))
        and list(_scope_shapes(old)) == list(_scope_shapes(new))
        and _order(old, ours) == _order(new, theirs)
    )


def _shape(d: Definition) -> tuple[object, ...]:
    links = d.scope, d.value, d.type, d.body, d.parameters, d.bases, d.type_parameters, d.receiver
    return d.name, d.kind, d.space, d.flags, d.decorators, links


def _scope_shapes(facts: Facts) -> Iterator[tuple[object, ...]]:
    for s in facts.scopes:
        yield s.kind, s.parent, s.owner, s.namespace, s.reexports, [expr for expr, _ in s.opens]


def _order(facts: Facts, uses: memoryview) -> list[int]:
    """How many uses precede each bound of a name: indenting or moving a line can change that."""
    offsets = sorted(uses[x.USE_AT :: x.USE_WIDTH].tolist())
    bounds = [at for d in facts.definitions for at in (d.visible_from, d.end, d.block_end) if at]
    bounds += [at for scope in facts.scopes for _, at in scope.opens]
    return [bisect_left(offsets, at) for at in bounds]


def _across_edit_in_function(
    unit: Unit, old: File, new: File, facts: Facts
) -> dict[int, int] | None:
    """The new index of each definition that outlives the edit."""
    if old.buffer is None or new.buffer is None:
        return None
    start, end, new_end = changed_span(old.buffer, new.buffer)
    growth = new_end - end
    around = (
        index
        for index, d in enumerate(unit.definitions)
        if d.kind in FUNCTION_KINDS and d.at < d.header_end < start and end <= d.end
    )
    if (function := next(around, None)) is None or function >= len(facts.definitions):
        return None
    before, after = unit.definitions[function], facts.definitions[function]
    if (after.header_end, after.end, after.body) != (
        before.header_end,
        before.end + growth,
        before.body,
    ):
        return None
    kept, now = _outliving(unit.facts, before), _outliving(facts, after)
    if kept is None or now is None or len(kept) != len(now):
        return None
    for index, other in zip(kept, now, strict=True):
        ours, theirs = unit.definitions[index], facts.definitions[other]
        is_in_body = before.header_end < ours.at < before.end
        if (ours.name, ours.kind, ours.flags) != (theirs.name, theirs.kind, theirs.flags):
            return None
        if is_in_body and (ours.type or theirs.type or ours.kind not in ("field", "variable")):
            return None
        if not is_in_body and theirs.at != ours.at + growth * (ours.at >= before.end):
            return None
        if (is_in_body or index == function) and unit.symbols.get(index) in unit.inferred:
            return None
        if ours.kind == "module" and ours.body != theirs.body:  # types hold its scope's number
            return None
    return dict(zip(kept, now, strict=True))


def _outliving(facts: Facts, function: Definition) -> list[int] | None:
    """The definitions that are not the function's locals.

    None if it adds to a type, or if a local could capture a name that its signature uses.
    """
    uses = memoryview(facts.uses).cast("i")
    columns = zip(uses[x.USE_AT :: x.USE_WIDTH], uses[x.USE_NAME :: x.USE_WIDTH], strict=True)
    signed = {
        facts.names[n] for at, n in columns if at and function.start <= at < function.header_end
    }
    inner = {function.body}
    for index in range(function.body + 1, len(facts.scopes)):
        if facts.scopes[index].parent in inner:
            inner.add(index)
    outliving = []
    for index, definition in enumerate(facts.definitions):
        if definition.scope not in inner or definition.at < function.header_end:
            outliving.append(index)
        elif definition.receiver or definition.name in signed:
            return None
    return outliving
