"""Definition and references."""

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.items import Json, location, name_location
from cqs_lsp.resolve.definitions import Meaning, definitions_of
from cqs_lsp.resolve.references import reference_sites


def definition(analysis: Analysis, meaning: Meaning) -> list[Json]:
    return [name_location(analysis, s) for s in definitions_of(analysis.resolver, meaning)]


def references(analysis: Analysis, meaning: Meaning, with_declarations: bool) -> list[Json]:
    if not meaning.symbols or (meaning.certainty == "possible" and len(meaning.symbols) > 1):
        return []
    resolver, checkpoint = analysis.resolver, analysis.checkpoint
    sites = reference_sites(resolver, meaning.symbols, with_declarations, checkpoint)
    return [location(analysis, *site) for site in sites]
