"""The arguments that say which blocks `cqs.search` and `cqs.similar` may return."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.filters import Filters, Kinds, Words
from cqs_lsp.api.search_notes import NOTE_KINDS, notes_with
from cqs_lsp.api.search_results import Hit, Presentation
from cqs_lsp.search.corpus import Corpus, Mask
from cqs_lsp.search.zones import SCOPES, Zone, zone_of


class Selection(Filters, Kinds, Presentation):
    scope: Literal["all", "code", "docs", "notes"] = Field("all", description="What to search.")
    tests: Literal["auto", "include", "exclude", "only"] = Field(
        "auto", description="`auto` ranks tests and examples lower unless the query asks for them."
    )
    categories: Words = Field([], description="Only notes of these categories.")
    projects: Words = Field([], description="Further folders to search, each indexed before.")

    def zones(self) -> set[Zone]:
        zones = set(SCOPES[self.scope])
        if self.tests == "only":
            return zones & {Zone.TEST}
        return zones - {Zone.TEST, Zone.EXAMPLE} if self.tests == "exclude" else zones

    def allowed(self, analysis: Analysis, corpus: Corpus) -> Mask:
        allowed = corpus.live & corpus.in_zones(self.zones())
        if test := self.file_test(analysis.workspace):
            allowed &= corpus.in_files(test)
        if kinds := self.checked_kinds(*NOTE_KINDS):
            of_notes = [kind for kind in kinds if kind in NOTE_KINDS]
            allowed &= corpus.of_kinds(kinds) | notes_with(corpus, "kind", of_notes)
        if self.categories:
            allowed &= notes_with(corpus, "category", self.categories)
        return allowed

    def among(self, analysis: Analysis, hits: Iterable[Hit]) -> list[Hit]:
        """Filters what was found without the index."""
        zones, kinds = self.zones(), self.checked_kinds(*NOTE_KINDS)
        test = self.file_test(analysis.workspace)
        return [
            hit
            for hit in hits
            if zone_of(hit.page.path) in zones
            and (not kinds or hit.entry.kind in kinds)
            and (test is None or test(hit.page.file.path, hit.page.path))
        ]
