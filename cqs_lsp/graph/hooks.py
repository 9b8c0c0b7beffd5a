"""What runs without being named: hooks on instances, and registered functions."""

from typing import Literal

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.expressions import Expr
from cqs_lsp.facts.records import OVERRIDE, STATIC
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.nodes import RUNNING_KINDS
from cqs_lsp.languages.conventions import head_use
from cqs_lsp.resolve.types import Tuple, name_of
from cqs_lsp.resolve.units import Symbol, Unit

Sureness = Literal["surely", "perhaps", "no"]


class Hooks:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._resolver = codebase.resolver
        self._outside_bases: dict[Symbol, str] = {}
        self._super_uses: dict[tuple[Unit, str], list[int]] = {}

    # Instances

    def is_hook(self, member: Symbol) -> Sureness:
        """We cannot see outside types, so without a mark an override of one is only a guess."""
        file, definition = self._codebase.file(member.unit), member.definition
        conventions, declared = file.conventions, file.declared(member.index)
        if member.owner is None or definition.kind == "constructor":
            return "no"
        if conventions.is_special(declared):
            return "surely"
        if definition.flags & OVERRIDE or self._calls_super(member):
            overridden = self._resolver.overrides.overridden(member)
            if not any(map(self._codebase.is_node, overridden)) or any(
                s.unit.is_prelude for s in overridden
            ):
                return "surely"
        if conventions.marks_overrides or conventions.visibility(declared) == "private":
            return "no"
        if member.unit.language.structural_interfaces:
            return "perhaps" if conventions.visibility(declared) == "public" else "no"
        is_static = definition.flags & STATIC and not conventions.is_duck_typed
        return "perhaps" if not is_static and self.outside_base_of(member) else "no"

    def is_likely_hook(self, member: Symbol) -> bool:
        """Less those that could only override what the prelude is known to lack."""
        sureness, type_ = self.is_hook(member), self._codebase.type_of(member)
        if sureness != "perhaps" or type_ is None or member.unit.language.structural_interfaces:
            return sureness != "no"
        prelude = self._resolver.prelude(member.unit)
        types = (type_, *self._codebase.mixed_with(type_))
        is_unseen = any(self._resolver.hierarchy.lineage(one).others for one in types)
        return is_unseen or (prelude is not None and member.name in prelude.named)

    def outside_base_of(self, member: Symbol) -> str:
        """The name of an outside type whose member this one could override."""
        codebase, owner = self._codebase, member.owner
        type_ = codebase.type_of(member)
        if owner is None or type_ is None or type_.unit.is_prelude:
            return owner.name if owner and owner.definition.bases else ""
        mixed = codebase.mixed_with
        return self.outside_base(type_) or max(map(self.outside_base, mixed(type_)), default="")

    def outside_base(self, type_: Symbol) -> str:
        if type_ not in self._outside_bases:
            lineage = self._resolver.hierarchy.lineage(type_)
            bases = [a for a in lineage.ancestors if a.symbol.unit.is_prelude] + [*lineage.others]
            inert = (
                ()
                if type_.unit.is_prelude
                else self._codebase.file(type_.unit).conventions.inert_bases
            )
            names = (
                name_of(base) or "an unknown type" for base in bases if type(base) is not Tuple
            )
            root = type_.unit.language.root_type
            self._outside_bases[type_] = next(
                (n for n in names if n not in inert and n != root), ""
            )
        return self._outside_bases[type_]

    def _calls_super(self, member: Symbol) -> bool:
        unit, definition = member.unit, member.definition
        if definition.kind not in RUNNING_KINDS:
            return False
        if (key := (unit, member.name)) not in self._super_uses:
            uses = map(unit.use, unit.rows_named(member.name))
            self._super_uses[key] = [u.at for u in uses if unit.operator(u.receiver) == x.SUPER]
        return any(definition.start < at < definition.end for at in self._super_uses[key])

    # Registration

    def registrars(self, symbol: Symbol) -> list[Expr]:
        """The uses that head those of its decorators which may keep it to call later."""
        unit, inert = symbol.unit, self._codebase.file(symbol.unit).conventions.inert_decorators
        heads = (head_use(unit.facts, decorator) for decorator in symbol.definition.decorators)
        return [row for row in heads if not row or unit.use(row).name not in inert]
