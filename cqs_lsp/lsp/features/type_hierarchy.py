"""Supertypes and subtypes."""

from collections.abc import Iterable

from lsprotocol import types

from cqs_lsp.api import targets
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, item
from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.lsp.conversions import hierarchy_item, word_at
from cqs_lsp.lsp.server import Server
from cqs_lsp.resolve.units import Symbol


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY)
    def prepare(analysis: Analysis, params: types.TypeHierarchyPrepareParams) -> list[Json] | None:
        word, hierarchy = word_at(analysis, params), analysis.resolver.hierarchy
        found = (
            hierarchy.canonical(s)
            if s.definition.kind in TYPE_KINDS
            else hierarchy.type_of_member(s)
            for s in (word[1].symbols if word else ())
        )
        return _items(analysis, filter(None, found)) or None

    @server.answers(types.TYPE_HIERARCHY_SUPERTYPES)
    def supertypes(analysis: Analysis, params: types.TypeHierarchySupertypesParams) -> list[Json]:
        find = analysis.resolver.overrides.supertypes
        return _items(analysis, (s for own in _types(analysis, params.item) for s in find(own)))

    @server.answers(types.TYPE_HIERARCHY_SUBTYPES)
    def subtypes(analysis: Analysis, params: types.TypeHierarchySubtypesParams) -> list[Json]:
        find = analysis.resolver.overrides.subtypes
        return _items(analysis, (s for own in _types(analysis, params.item) for s in find(own)))


def _types(analysis: Analysis, given: types.TypeHierarchyItem) -> list[Symbol]:
    start = given.selection_range.start
    meant = targets.meaning(analysis, given.uri, start.line, start.character)
    return [symbol for symbol in meant.symbols if symbol.definition.kind in TYPE_KINDS]


def _items(analysis: Analysis, symbols: Iterable[Symbol]) -> list[Json]:
    ours = (symbol for symbol in dict.fromkeys(symbols) if not symbol.unit.is_prelude)
    return [hierarchy_item(item(analysis, symbol)) for symbol in ours]
