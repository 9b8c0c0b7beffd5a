"""Looks a name up in whatever stands before the dot."""

from typing import TYPE_CHECKING

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import ASSIGNED, EXPORTED, FUNCTION_KINDS, STATIC, TYPE
from cqs_lsp.resolve import implementations
from cqs_lsp.resolve.accessors import through_accessor
from cqs_lsp.resolve.asked import BY_ROLE
from cqs_lsp.resolve.overloads import PERHAPS, UNLIKELY
from cqs_lsp.resolve.patterns import pointees
from cqs_lsp.resolve.request import Request
from cqs_lsp.resolve.singletons import on_class
from cqs_lsp.resolve.types import (
    NOTHING,
    OPAQUE,
    OUTSIDE,
    UNBOUND,
    UNFINISHED,
    UNKNOWN,
    Binding,
    Function,
    Hit,
    Instance,
    Meta,
    Module,
    Namespace,
    Outside,
    Signature,
    Super,
    Tuple,
    Type,
    Union,
    Variable,
    merged,
    substitute,
    union,
)
from cqs_lsp.resolve.units import Symbol, Use

if TYPE_CHECKING:
    from cqs_lsp.resolve.resolver import Resolver


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(self, receiver: Type, request: Request) -> Binding:
        binding = self.declared(receiver, receiver, request)
        language = request.unit.language
        if language.accessors != "none" and all(_is_out_of_reach(h, request) for h in binding.hits):
            binding = through_accessor(self._resolver, receiver, request) or binding
        if language.extensions == "none":
            return binding
        if not binding.hits:
            found = self._extension(receiver, request) or self._in_pointee(receiver, request)
            return found or binding
        if language.overloads and request.call:
            return self._fitter_extension(receiver, request, binding) or binding
        return binding

    def find_plain(self, holder: Type, request: Request) -> Binding:
        """For a name with no dot before it, in the type around it or in something opened."""
        language = request.unit.language
        if language.extensions_need_a_dot:
            binding = self.declared(holder, holder, request)
        else:
            binding = self.find(holder, request)
        if isinstance(binding.value, Namespace) and not language.opens_inner_namespaces:
            return OUTSIDE
        return binding

    def fallback(self, use: Use) -> Binding | None:
        """What stands for a member that is not declared, such as an index signature."""
        name = use.unit.language.fallback_member
        if not name or use.form != x.MEMBER or use.traits & x.IMPLICIT:
            return None
        found = self.find(self._resolver.type_of(use.unit, use.receiver), Request(use.unit, name))
        return found if found.hits else None

    def declared(self, type_: Type, receiver: Type, request: Request) -> Binding:
        """Looks in `type_`, which is the receiver's own type or one that it stands for."""
        resolver = self._resolver
        if type(type_) is Instance:
            return self._in_instance(type_, receiver, request)
        resolver.note(request.name)
        match type_:
            case Module():
                return resolver.modules.member(type_, request)
            case Outside():
                return self._in_outside(type_, receiver, request)
            case Meta(Union(options)):
                return merged(self.find(Meta(option), request) for option in options)
            case Meta(Instance(symbol) as own) if companion := resolver.hierarchy.companion(symbol):
                binding = self.declared(own, receiver, request)
                if binding.hits and binding.hits[0].symbol.definition.space & TYPE:
                    return binding
                shared = self.declared(companion, companion, request)
                return shared if shared.hits else binding
            case Meta(Instance() | Super() as inner) if request.unit.language.class_type:
                return on_class(resolver, inner, receiver, request)
            case Meta(inner):
                return self.declared(inner, receiver, request)
            case Union(options):
                return merged(self.find(option, request) for option in options)
            case Super(instance):
                return self._in_instance(instance, instance, request, skip=1)
            case Namespace(name):
                found = resolver.modules.in_namespace(name, request)
                if not found and request.unit.language.header_suffixes:
                    found = resolver.includes.elsewhere(request, name)
                return found or resolver.modules.outside_member(name, request)
            case Variable() if type_ not in request.visited:
                request.visited += (type_,)
                bound = resolver.hierarchy.bound(type_)
                if bound is None:
                    return self._in_root(receiver, request) or UNBOUND
                if isinstance(bound, Union):
                    return merged(self.declared(b, receiver, request) for b in bound.options)
                return self.declared(bound, receiver, request)
            case Tuple(items):
                name = request.unit.language.tuple_type
                return self.find(
                    resolver.inference.builtin(request.unit, name, (union(items),)), request
                )
            case Function(overloads) if request.unit.language.function_type and (
                found := self._on_function(overloads[0].symbol, receiver, request)
            ):
                return found
            case Function() | Signature():
                return OPAQUE if request.unit.language.open_types else OUTSIDE
        return UNFINISHED if type_ is NOTHING else UNBOUND

    def _in_instance(
        self, instance: Instance, receiver: Type, request: Request, skip: int = 0
    ) -> Binding:
        resolver, name = self._resolver, request.name
        hierarchy, language = resolver.hierarchy, request.unit.language
        resolver.note((instance.symbol, name))
        lineage = hierarchy.lineage(instance.symbol)
        hits: list[Hit] = []
        assigned: list[Hit] = []
        for ancestor in lineage.ancestors[skip:]:
            own: list[Hit] = []
            for part in hierarchy.parts(ancestor.symbol):
                if name in part.unit.named and (symbols := _members(part, request)):
                    seen_as = hierarchy.as_ancestor(instance, ancestor.symbol) or ancestor
                    generics = hierarchy.generics_in_part(part, seen_as)
                    own += [Hit(symbol, receiver, generics) for symbol in symbols]
            own = own and implementations.reachable(resolver, own, request)
            if own and language.class_type and not request.traits & TYPE:
                side = STATIC if isinstance(receiver, Meta) else 0
                own = [hit for hit in own if hit.symbol.definition.flags & STATIC == side]
            if own and all(hit.symbol.definition.flags & ASSIGNED for hit in own):
                assigned = own if language.assignments_yield else assigned or own
            elif assigned and not any(_is_declared(hit.symbol) for hit in own):
                continue
            elif own:
                hits += own if language.overloads else _on_the_right_side(own, receiver)
                # Only overloads of a function are gathered from further up.
                if not (language.overloads and own[0].symbol.definition.kind in FUNCTION_KINDS):
                    break
        hits = hits or assigned
        if len(hits) > 1 and language.distinct_extensions:
            hits = implementations.choose(resolver, hits, instance, request)
        if hits and language.overloads and not request.call:
            hits = resolver.overloads.without_overridden(hits)
        if hits and (found := resolver.scopes.settle_hits(hits, request)):
            return found
        missing = None
        for other in lineage.others:
            other = substitute(other, hierarchy.generics(instance))
            if other in request.visited:
                continue
            if not isinstance(other, Module):  # which keeps track by itself
                request.visited += (other,)
            binding = self.find(other, request)
            if binding.hits:
                is_root = isinstance(other, Outside) and not binding.symbols
                return (is_root and self._in_root(receiver, request)) or binding
            missing = OUTSIDE if isinstance(other, Outside) else missing or binding
        if instance.symbol.name != language.root_type and (
            root := self._in_root(receiver, request)
        ):
            return root
        is_builtin = any(ancestor.symbol.unit.is_prelude for ancestor in lineage.ancestors)
        return missing or (OUTSIDE if is_builtin else UNBOUND)

    def _in_pointee(self, pointer: Type, request: Request) -> Binding | None:
        binding = None
        for pointee in pointees(self._resolver, pointer, request.unit):
            binding = self.declared(pointee, pointee, request)
            if found := binding if binding.hits else self._extension(pointee, request):
                return found
        return binding

    def _on_function(self, function: Symbol, receiver: Type, request: Request) -> Binding | None:
        """A member that its file gives it, in an extension block or a namespace of its name."""
        resolver, unit = self._resolver, function.unit
        hits = []
        for part in unit.symbols_named(function.name) if request.name in unit.named else ():
            if part.definition.kind == "extension":
                own = resolver.hierarchy.self_type(part)
                is_part = isinstance(own, Function) and own.overloads[0].symbol is function
            else:
                is_part = part.definition.kind == "namespace" and part.scope is function.scope
            hits += [Hit(symbol, receiver) for symbol in _members(part, request) if is_part]
        return resolver.scopes.settle_hits(hits, request)

    def _in_root(self, receiver: Type, request: Request) -> Binding | None:
        prelude = self._resolver.prelude_naming(request.unit, request.unit.language.root_type)
        if prelude is None or request.name not in prelude.named:
            return None
        roots = self._resolver.inference.builtins(request.unit, request.unit.language.root_type)
        for root in roots:
            self._resolver.note((root, request.name))
        hits = [Hit(symbol, receiver) for root in roots for symbol in _members(root, request)]
        return self._resolver.scopes.settle_hits(hits, request)

    def _in_outside(self, outside: Outside, receiver: Type, request: Request) -> Binding:
        resolver = self._resolver
        if not outside.name:
            return OPAQUE
        for block in resolver.hierarchy.blocks_for_outside(outside, request.unit):
            hits = [Hit(symbol, receiver) for symbol in _members(block, request)]
            hits = implementations.reachable(resolver, hits, request)
            if found := resolver.scopes.settle_hits(hits, request):
                return found
            for base in resolver.hierarchy.bases(block):
                if isinstance(base, Instance):
                    if (inherited := self._in_instance(base, receiver, request)).hits:
                        return inherited
        if outside.is_instance:
            return self._in_root(receiver, request) or OUTSIDE
        return resolver.modules.outside_member(outside.name, request)

    def _fitter_extension(self, receiver: Type, request: Request, own: Binding) -> Binding | None:
        """A member yields to an extension function if the arguments suit that one alone."""
        resolver, unit = self._resolver, request.unit
        if not resolver.hierarchy.extensions(unit, request.name):
            return None
        worst = resolver.overloads.worst_fit
        if (fit := worst(own.hits[0], unit, request.call)) > UNLIKELY:
            return None
        found = self._extension(receiver, request)
        return (
            found
            if found and found.hits and worst(found.hits[0], unit, request.call) > fit
            else None
        )

    def _extension(self, receiver: Type, request: Request) -> Binding | None:
        """The extension functions that fit the receiver best."""
        resolver = self._resolver
        if isinstance(receiver, Module | Namespace | Union) or receiver in (UNKNOWN, NOTHING):
            return None
        ranked: dict[int, list[Hit]] = {}
        unsure = None
        for symbol in resolver.hierarchy.extensions(request.unit, request.name):
            if symbol.definition.kind != "extension":
                extended = resolver.type_of(symbol.unit, symbol.definition.receiver)
                fit = resolver.overloads.fit(extended, receiver, request.unit)
                if fit == PERHAPS:
                    unsure = unsure if symbol.unit.is_prelude else UNBOUND
                elif fit > UNLIKELY:
                    generics: dict[Symbol, Type] = {}
                    resolver.calls.unify(extended, receiver, generics)
                    ranked.setdefault(fit, []).append(Hit(symbol, receiver, generics))
        for fit in sorted(ranked, reverse=True):
            hits = implementations.reachable(resolver, ranked[fit], request)
            if found := resolver.scopes.settle_hits(hits, request):
                return found
        return unsure

    def inherited_type(self, symbol: Symbol) -> Type:
        """The nearest type that an ancestor declares for this member, or for this parameter."""
        resolver, hierarchy = self._resolver, self._resolver.hierarchy
        is_parameter = symbol.definition.kind == "parameter"
        member = next(symbol.unit.owners(symbol.definition.scope)) if is_parameter else symbol
        own = hierarchy.type_of_member(member)
        request = Request(member.unit, member.name, member.definition.space)
        for ancestor in hierarchy.lineage(own).ancestors[1:] if own else ():
            for base in _members(ancestor.symbol, request):
                for other in base.parameters if is_parameter else [base]:
                    declared = resolver.type_of(other.unit, other.definition.type)
                    if other.name == symbol.name and declared is not UNKNOWN:
                        declared = substitute(declared, hierarchy.generics(ancestor))
                        if not (other.unit.is_prelude and type(declared) is Variable):
                            return declared
        return UNKNOWN

    def constructors(self, instance: Instance) -> list[Hit]:
        """Those of the nearest type in the lineage that has any."""
        hierarchy = self._resolver.hierarchy
        self._resolver.note((instance.symbol, BY_ROLE))
        for ancestor in hierarchy.lineage(instance.symbol).ancestors:
            hits = [
                Hit(constructor, instance, hierarchy.generics_in_part(part, ancestor))
                for part in hierarchy.parts(ancestor.symbol)
                for constructor in part.unit.constructors(part.definition.body)
            ]
            if hits or not instance.symbol.unit.language.inherits_constructors:
                return hits
        return []


def _members(part: Symbol, request: Request) -> list[Symbol]:
    symbols = part.unit.symbols_in(part.definition.body, request.name)
    return [s for s in symbols if s.definition.space & request.traits]


def _is_out_of_reach(hit: Hit, request: Request) -> bool:
    """Such as the field behind another language's getter."""
    is_foreign = hit.symbol.unit.language is not request.unit.language
    return is_foreign and not hit.symbol.definition.flags & EXPORTED


def _is_declared(member: Symbol) -> bool:
    kind = member.definition.kind
    is_typed = kind not in FUNCTION_KINDS and member.definition.type != 0
    is_declared = is_typed or kind == "property" or member.unit.language.assignments_yield
    return is_declared and not member.unit.is_prelude


def _on_the_right_side(hits: list[Hit], receiver: Type) -> list[Hit]:
    """Where a static and an instance member share a name, the receiver decides."""
    if len(hits) == 1:
        return hits
    wanted = STATIC if isinstance(receiver, Meta) else 0
    return [hit for hit in hits if hit.symbol.definition.flags & STATIC == wanted] or hits
