"""Looks a plain name up through the scopes around it, and follows imports."""

from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.keys import definition_key
from cqs_lsp.facts.records import (
    FUNCTION_KINDS,
    HIDDEN,
    INACTIVE,
    OTHER,
    PRIVATE,
    PROVIDER,
    Definition,
)
from cqs_lsp.resolve.memo import forget
from cqs_lsp.resolve.receivers import Lookup
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.types import (
    NOTHING,
    UNBOUND,
    UNFINISHED,
    UNKNOWN,
    VAGUE,
    Binding,
    Hit,
    Module,
    Outside,
    Type,
    name_of,
    options_of,
    union,
)
from cqs_lsp.resolve.units import Symbol, Unit

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Scopes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._imports: dict[Symbol, Binding] = {}
        self._global_imports: dict[Unit, tuple[list[Symbol], Sequence[str]]] = {}

    def forget(self, symbols: Iterable[Symbol]) -> None:
        forget(self._imports, symbols)

    def find(self, request: Request) -> Binding:
        resolver, unit = self._resolver, request.unit
        if unit.language.implicit_receivers:
            return Lookup(resolver, request).name()
        by_scope = unit.by_scope(request.name)
        class_scope = unit.language.class_scope
        unsure, is_textual = False, bool(unit.language.header_suffixes)
        innermost = -1  # of the "nested" classes around the use
        index = request.scope
        while index >= 0:
            scope = unit.scopes[index]
            if class_scope == "nested":
                if innermost < 0 and scope.kind == "class" and scope.namespace:
                    innermost = scope.owner
                elif index == 0 and innermost >= 0:
                    own = resolver.hierarchy.self_type(unit.symbol(innermost))
                    if (binding := resolver.members.find_plain(own, request)).hits:
                        return binding
            if scope.kind == "class" and class_scope == "implicit":
                own = resolver.hierarchy.self_type(unit.symbol(scope.owner))
                binding = resolver.members.find_plain(own, request)
                if binding.hits and _is_inherited_private(binding.hits[0].symbol, own, unit):
                    request.rejected = request.rejected or binding.hits
                elif binding.hits:
                    return binding
            elif is_textual and scope.namespace is not None:
                pass  # its own names compete with those of its includes
            elif index in by_scope and (
                scope.kind != "class" or (class_scope == "direct" and index == request.scope)
            ):
                if found := self.settle(self._visible(unit, index, request), request):
                    return found
            if scope.namespace is not None and (
                found := resolver.modules.in_namespace(scope.namespace, request)
            ):
                return found
            if scope.opens:
                if (found := self._in_opened(scope.opens, request)) is UNBOUND:
                    unsure = True
                elif found:
                    return found
            index = -1 if scope.kind == "module" else scope.parent
        if request.traits & OTHER and (found := self.macro_for(unit, request)):
            return found
        if is_textual and (found := resolver.includes.undeclared(request)):
            return found
        if found := self._in_global_imports(request) or self.builtin(request):
            return found
        if unit.language.has_globals and (found := resolver.modules.in_namespace("", request)):
            return found
        return UNBOUND if unsure or request.rejected else Binding(value=Outside(request.name))

    def _in_global_imports(self, request: Request) -> Binding | None:
        """Those of the nearest files come first."""
        resolver, unit = self._resolver, request.unit
        if not unit.language.global_imports or unit.is_prelude:
            return None
        if unit not in self._global_imports:
            blocks = resolver.hierarchy.extensions(unit, unit.language.global_imports)
            blocks.sort(key=lambda block: -len(commonprefix([block.unit.path, unit.path])))
            names = unit.language.implicit_namespaces(unit.path, resolver.workspace.project)
            self._global_imports[unit] = blocks, names
        blocks, names = self._global_imports[unit]
        for block in blocks:
            if block.unit is unit and block.definition.start <= request.at < block.definition.end:
                return None  # they do not see each other
        for block in blocks:
            home, body = block.unit, block.definition.body
            if found := self.settle(home.symbols_in(body, request.name), request):
                return found
            for expr, _ in home.scopes[body].opens:
                found = resolver.members.find_plain(resolver.type_of(home, expr), request)
                if found.symbols:
                    return found
        return next(filter(None, (resolver.modules.in_namespace(n, request) for n in names)), None)

    def macro_for(self, unit: Unit, request: Request) -> Binding | None:
        """The textual macro that a name means in a file: its own last, or else the nearest."""
        resolver, name, language = self._resolver, request.name, unit.language
        if not language.textual_macros or request.unit.is_prelude:
            return None
        if unit is request.unit:
            for symbol in sorted(unit.symbols_named(name), key=lambda s: -s.definition.at):
                macro = symbol.definition
                is_over = 0 < macro.block_end <= request.at
                if macro.kind == "macro" and macro.visible_from <= request.at and not is_over:
                    return Binding((Hit(symbol),))
        project = resolver.workspace.project
        macros = [
            symbol
            for symbol in resolver.defined(unit.family, definition_key(name), name)
            if symbol.definition.kind == "macro"
            and language.sees_macro(unit.path, symbol.unit.path, symbol.definition, project)
        ]
        if not macros:
            return None
        nearest = max(macros, key=lambda macro: len(commonprefix([macro.unit.path, unit.path])))
        return Binding((Hit(nearest),))

    def builtin(self, request: Request) -> Binding | None:
        prelude = self._resolver.prelude_naming(request.unit, request.name)
        symbols = prelude.symbols_in(0, request.name) if prelude else []
        return self.settle([s for s in symbols if not s.definition.receiver], request)

    def _visible(self, unit: Unit, scope: int, request: Request) -> list[Symbol]:
        symbols = [
            unit.symbol(index)
            for index in unit.by_scope(request.name)[scope]
            if (definition := unit.definitions[index]).visible_from <= request.at
            and not definition.flags & HIDDEN
            and definition.space & request.traits
        ]
        if len(symbols) > 1 and unit.language.redeclaration_shadows:
            latest = max(symbol.definition.visible_from for symbol in symbols)
            return [symbol for symbol in symbols if symbol.definition.visible_from == latest]
        return symbols

    def _in_opened(self, opens: Sequence[tuple[int, int]], request: Request) -> Binding | None:
        """UNBOUND where something opened is unknown, and so could hold any name."""
        resolver, missing = self._resolver, None
        for expr, visible_from in reversed(opens):
            if visible_from <= request.at:
                opened = resolver.type_of(request.unit, expr)
                request.is_wildcard = True
                binding = resolver.members.find_plain(opened, request)
                request.is_wildcard = False
                if binding.hits or binding.certainty == "resolved":
                    return binding
                if UNKNOWN in options_of(opened):
                    missing = UNBOUND
        return missing

    def settle(self, symbols: Sequence[Symbol], request: Request) -> Binding | None:
        """The binding that some same-named definitions make; None if none of them fits."""
        return self.settle_hits([Hit(symbol) for symbol in symbols], request)

    def settle_hits(self, candidates: Sequence[Hit], request: Request) -> Binding | None:
        hits: list[Hit] = []
        value = via = None
        for hit in candidates:
            definition = hit.symbol.definition
            if not definition.space & request.traits or definition.kind == "extension":
                continue
            if definition.flags & INACTIVE and not request.traits & x.INACTIVE_USE:
                request.rejected = request.rejected or (hit,)
                continue
            if request.unit.language.arity_names_types and not _has_arity(definition, request):
                continue
            if definition.kind != "import":
                hits.append(hit)
                continue
            imported = self.imported(hit.symbol)
            fitting = [h for h in imported.hits if h.symbol.definition.space & request.traits]
            if imported.value is NOTHING or (imported.hits and not fitting):
                continue  # it imports itself, as in `use log::log`, or is in another name space
            hits += [h for h in fitting if h not in hits]
            if fitting and value and imported.value and isinstance(options_of(value)[0], Module):
                value = union((value, imported.value))  # one for each platform, say
            elif value is None or fitting:
                value = imported.value
            if hit.symbol.unit is request.unit:
                via = via or hit.symbol
        if not hits:
            return None if value is None else Binding((), value, via)
        if request.call and request.unit.language.overloads:
            fitting = self._resolver.overloads.choose(hits, request.unit, request.call)
            if not fitting:
                request.rejected = request.rejected or tuple(hits)
                return None
            hits = fitting
        is_module = value is not None and hits[0].symbol.definition.kind == "module"
        return Binding(tuple(hits), value if is_module else None, via)

    def imported(self, symbol: Symbol) -> Binding:
        """What an import stands for, through any number of re-exports."""
        return self._resolver.memo.get(self._imports, symbol, UNFINISHED, self._follow, symbol)

    def _follow(self, symbol: Symbol) -> Binding:
        unit, expr = symbol.unit, symbol.definition.value
        if expr > 0:
            return self._resolver.bind(unit, expr)
        if unit.operator(expr) == x.FIRST:
            bindings = [self._resolver.bind(unit, use) for use in unit.operands(expr) if use > 0]
            for binding in bindings:
                if binding.certainty != "unknown":
                    return binding
        return Binding(value=self._resolver.type_of(unit, expr))

    def provider(self, request: Request) -> Binding:
        """What fills a parameter by its name: in the types around it, its file, then others."""
        resolver, unit = self._resolver, request.unit
        enclosing = list(unit.owners(request.scope))

        def providing(binding: Binding) -> tuple[Hit, ...]:
            return tuple(
                hit
                for hit in binding.hits
                if hit.symbol.definition.flags & PROVIDER and hit.symbol not in enclosing
            )

        for owner in enclosing:
            if unit.scopes[owner.definition.body].kind == "class":
                own = resolver.hierarchy.self_type(owner)
                if hits := providing(resolver.members.find(own, request)):
                    return Binding(hits)
        project = resolver.workspace.project
        for path in (unit.path, *unit.language.provider_files(unit.path, project)):
            if hits := providing(resolver.modules.member_of_file(path, request)):
                return Binding(hits)
        return Binding(value=VAGUE)  # a plugin's fixture, or whatever `parametrize` gives


def _is_inherited_private(member: Symbol, own: Type, user: Unit) -> bool:
    """A base's private member does not hide a name further out."""
    if not member.definition.flags & PRIVATE or user.language.private_members_dispatch:
        return False
    return (
        member.unit is not user and member.owner is not None and member.owner.name != name_of(own)
    )


def _has_arity(definition: Definition, request: Request) -> bool:
    arity = request.traits >> x.ARITY_SHIFT
    is_inferred = not arity and definition.kind in FUNCTION_KINDS
    return is_inferred or arity == len(definition.type_parameters)
