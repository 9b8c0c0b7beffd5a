"""Turns ranked blocks into an answer: merged, cut to the limit and to the budgets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pydantic import Field

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Budgets
from cqs_lsp.api.items import Json
from cqs_lsp.api.search_notes import note_fields
from cqs_lsp.facts.records import FUNCTION_KINDS
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.search.budgets import Budget
from cqs_lsp.search.cards import summary
from cqs_lsp.search.corpus import Corpus
from cqs_lsp.search.outline import KINDS

LONG_TYPE_LINES = 120  # past this, a class is shown by its head


class Presentation(Budgets):
    limit: int = Field(10, ge=1, le=1000, description="The most results.")
    files_only: bool = Field(False, description="One result a file, without code.")
    merge_lines: int | None = Field(
        None, ge=0, le=1000, description="Join results that are at most this many lines apart."
    )


@dataclass
class Hit:
    page: Page
    entry: Outlined
    score: float
    head_end: int | None = None  # where its code stops, if before its end
    extra: Json = field(default_factory=dict)


def hits(analysis: Analysis, corpus: Corpus, ranked: Iterable[tuple[int, float]]) -> Iterator[Hit]:
    pages: dict[str, Page] = {}
    for block, score in ranked:
        place = corpus.place(block)
        if place.path not in pages:
            pages[place.path] = Page(analysis, place.path, place.catalog.workspace)
        segment = place.shelf.segment
        row = segment.blocks[place.row]
        spans = (int(row[column]) for column in ("at", "name_end", "start", "end"))
        entry = Outlined(segment.names[place.row], KINDS[row["kind"]], *spans)  # type: ignore[arg-type]
        entry = entry._replace(
            container=segment.containers[place.row] or None,
            doc=(int(row["doc"]), int(row["doc_end"])),
        )
        is_long = row["lines"] > LONG_TYPE_LINES and entry.kind not in FUNCTION_KINDS
        is_cut = is_long and entry.start < row["head_end"] < entry.end
        hit = Hit(pages[place.path], entry, score, int(row["head_end"]) if is_cut else None)
        if entry.kind == "note":
            hit.head_end, hit.extra = None, note_fields(place.path)
        yield hit


def present(found: Iterable[Hit], wishes: Presentation) -> Json:
    """A block is never cut to fit: one that is too large is counted in `omitted`."""
    chosen: list[Hit] = []
    for hit in found:
        if wishes.files_only and any(hit.page.file is other.page.file for other in chosen):
            continue
        chosen.append(hit)
        if wishes.merge_lines is not None and not wishes.files_only:
            chosen = _merged(chosen, wishes.merge_lines)
        if len(chosen) >= wishes.limit:
            break
    budget, results = Budget(wishes.max_bytes, wishes.max_tokens), []
    for hit in chosen:
        page, entry = hit.page, hit.entry
        result: Json = page.item(entry) | hit.extra | {"score": hit.score}
        if not wishes.files_only:
            result["code"] = page.code(entry.start, hit.head_end or entry.end).rstrip()
            if hit.head_end:
                result["truncated"] = True
            if 0 < entry.doc[1] <= entry.start:
                result["doc"] = summary(page.source[slice(*entry.doc)])
        if budget.take(result.get("code", "") + result.get("doc", "")):
            results.append(result)
    return {"results": results, "omitted": len(chosen) - len(results)}


def _merged(chosen: list[Hit], distance: int) -> list[Hit]:
    """Joins the last hit with those near it. The best of them gives the name and the rank."""
    last = chosen[-1]
    line = last.page.lines.line

    def is_near(hit: Hit) -> bool:
        start, end = max(hit.entry.start, last.entry.start), min(hit.entry.end, last.entry.end)
        return hit.page.file is last.page.file and line(start) - line(end) - 1 <= distance

    best, *others = near = [
        hit for hit in chosen if not (hit.head_end or last.head_end) and is_near(hit)
    ] or [last]
    if others:
        start, end = min(h.entry.start for h in near), max(h.entry.end for h in near)
        best.entry = best.entry._replace(start=start, end=end)
        best.extra["merged"] = [n for h in near for n in h.extra.get("merged", [h.entry.name])]
    return [hit for hit in chosen if not any(hit is other for other in others)]
