"""`cqs.search` and `cqs.similar`."""

import re
from typing import Literal

import numpy as np
from pydantic import Field

from cqs_lsp.api.activity import Activity
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Target
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.api.search_notes import unsearched_notes
from cqs_lsp.api.search_recent import recent_work
from cqs_lsp.api.search_results import hits, present
from cqs_lsp.api.search_routes import route
from cqs_lsp.api.search_selection import Selection
from cqs_lsp.api.search_service import SearchService
from cqs_lsp.api.text_targets import find_block
from cqs_lsp.search import ranking
from cqs_lsp.search.corpus import Corpus, Mask
from cqs_lsp.search.zones import EMBEDDED, Zone, zone_of
from cqs_lsp.text.source import source_of_text


class SearchArguments(Selection):
    query: str = Field(
        min_length=1, max_length=4000, description="A question, keywords, or a name."
    )
    mode: Literal["auto", "semantic", "keyword", "exact"] = Field(
        "auto", description="By meaning and words, by either alone, or by the literal text."
    )
    ranker: Literal["hybrid", "bm25", "tfidf"] = Field(
        "hybrid", description="`bm25` and `tfidf` rank by that score alone."
    )
    match: Literal["any", "all"] = Field("any", description="Of the query's terms.")
    file_names: bool = Field(False, description="Put files whose path holds every term first.")
    remember: bool = Field(True, description="Add the query to the session's recent ones.")


class SimilarArguments(Target, Selection):
    pass


def search(analysis: Analysis, arguments: SearchArguments) -> Json:
    """Finds the functions, classes and doc sections that best answer a question or keywords."""
    query = arguments.query
    if not query.strip():
        raise UserError("query: it is blank")
    if arguments.mode == "semantic" and arguments.ranker != "hybrid":
        raise UserError(
            f"ranker: '{arguments.ranker}' ranks by words, and mode 'semantic' does not"
        )
    is_auto = arguments.mode == "auto"
    if is_auto and (answer := recent_work(analysis, query, arguments)):
        return answer
    answer = (is_auto and _routed(analysis, query, arguments)) or _ranked(
        analysis, query, arguments
    )
    if arguments.remember:
        analysis.service(Activity).searched(query)
    return answer


def _ranked(analysis: Analysis, query: str, arguments: SearchArguments) -> Json:
    state = analysis.service(SearchService).state
    by_meaning = arguments.mode in ("auto", "semantic") and arguments.ranker == "hybrid"
    if by_meaning:
        state.start_model()
    asked = ranking.zones_asked_for(query) if arguments.tests == "auto" else frozenset()
    level = frozenset({Zone.TEST, Zone.EXAMPLE} if arguments.tests == "include" else ())
    is_narrow = arguments.file_test(analysis.workspace) or arguments.zones().isdisjoint(EMBEDDED)
    needed = {*EMBEDDED, *asked, *level}
    is_thorough = is_narrow or arguments.mode == "exact"
    corpus = state.corpus(arguments.zones() if is_thorough else needed, arguments.projects)
    request = ranking.Request(
        query.strip(),
        arguments.allowed(analysis, corpus),
        count=arguments.limit * (20 if arguments.files_only else 2),
        by_words=arguments.mode != "semantic",
        all_terms=arguments.match == "all",
        file_names=arguments.file_names,
        favoured_zones=asked,
        level_zones=level,
    )
    if arguments.mode == "exact":
        request.allowed &= _holding(analysis, corpus, query, request.allowed)
        request.keep_unmatched = True
    meaning = None
    if by_meaning and (semantics := state.semantics(corpus)):
        on_demand = corpus.wants_vector | corpus.in_zones(needed - set(EMBEDDED))
        if not (request.allowed & corpus.wants_vector).any():
            on_demand = request.allowed
        vector = semantics.query(ranking.model_query(request.query))
        meaning = semantics.meaning(corpus, vector, on_demand)
    request.by_words |= meaning is None
    if arguments.ranker == "hybrid":
        ranked = ranking.rank(corpus, request, meaning)
    else:
        ranked = ranking.rank_plainly(corpus, request, arguments.ranker)
    mode = "exact" if arguments.mode == "exact" else "keyword"
    if meaning:
        mode = "hybrid" if request.by_words else "semantic"
    notices = state.notices(by_meaning, meaning is not None)
    if arguments.scope == "notes":
        notices += unsearched_notes(corpus)
    return present(hits(analysis, corpus, ranked), arguments) | {"mode": mode, "notices": notices}


def similar(analysis: Analysis, arguments: SimilarArguments) -> Json:
    """Finds the code that is most like a definition, such as its near copies."""
    page, entry = find_block(analysis, arguments)
    state = analysis.service(SearchService).state
    state.start_model()
    zone = zone_of(page.path)
    corpus = state.corpus({*EMBEDDED, zone}, arguments.projects)
    allowed = arguments.allowed(analysis, corpus)
    own = corpus.blocks_of_file(corpus.file_numbers.get(page.file.path, -1))
    allowed[own[(corpus["start"][own] < entry.end) & (entry.start < corpus["end"][own])]] = False
    card = state.catalog.text(page.file.path).card_of(entry)
    card = card.brief if state.catalog in corpus.large_catalogs else card
    words = f"{entry.name} {page.code(entry.start, entry.end)[:4000]}"
    request = ranking.Request(
        words, allowed, count=20 * arguments.limit, level_zones=frozenset({zone})
    )
    meaning = None
    if semantics := state.semantics(corpus):
        is_saved = analysis.workspace.is_listed(page.file.path) and state.catalog.is_saved(
            page.file.path
        )
        on_demand = corpus.wants_vector | corpus.in_zones({zone} - set(EMBEDDED))
        meaning = semantics.meaning(corpus, semantics.vector_of(card, is_saved), on_demand)
    ranked = ranking.rank_by_likeness(corpus, request, meaning)
    answer = present(hits(analysis, corpus, ranked), arguments)
    mode = "hybrid" if meaning else "keyword"
    return answer | {"mode": mode, "notices": state.notices(True, meaning is not None)}


def _routed(analysis: Analysis, query: str, arguments: SearchArguments) -> Json | None:
    is_for_code = arguments.scope in ("all", "code") and not arguments.categories
    routed = route(analysis, query) if is_for_code and not arguments.projects else None
    if routed is None:
        return None
    found = arguments.among(analysis, routed.hits)
    description = routed.description | {"total": len(found)}
    about = {"mode": "graph", "route": description, "notices": routed.notices}
    return present(found, arguments) | about


def _holding(analysis: Analysis, corpus: Corpus, text: str, allowed: Mask) -> Mask:
    """The innermost block at each place where the text stands, letter for letter."""
    needle, found = source_of_text(text), np.zeros(corpus.size, bool)
    for file in np.unique(corpus.file[allowed]).tolist():
        analysis.checkpoint()
        blocks = corpus.blocks_of_file(file)
        place = corpus.place(int(blocks[0]))
        workspace = place.catalog.workspace
        source = workspace.source(workspace.files[place.path])
        if needle in source:
            found[
                corpus.innermost(
                    blocks, [m.start() for m in re.finditer(re.escape(needle), source)]
                )
            ] = True
    return found
