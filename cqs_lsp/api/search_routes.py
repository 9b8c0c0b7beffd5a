"""Questions that something other than ranking answers better, such as "what calls X"."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.commands import run_command
from cqs_lsp.api.excerpts import Page
from cqs_lsp.api.filters import Filters
from cqs_lsp.api.items import Json, item
from cqs_lsp.api.search_results import Hit
from cqs_lsp.api.symbols import NameQuery, has_outline
from cqs_lsp.languages.outlines import Outlined
from cqs_lsp.search.zones import zone_of
from cqs_lsp.text.paths import path_of_uri

MAX_TARGETS = 8


class Routed(NamedTuple):
    hits: list[Hit]
    description: Json  # the answer's `route`
    notices: list[str]


class Route(NamedTuple):
    question: re.Pattern[str]
    answer: Callable[[Analysis, re.Match[str]], Routed | None]
    """None leaves the query to ranking, as when it names nothing in the project."""


def route(analysis: Analysis, query: str) -> Routed | None:
    query = " ".join(query.split()).rstrip("?. ")
    for question, answer in ROUTES:
        if (match := question.fullmatch(query)) and (routed := answer(analysis, match)):
            return routed
    return None


def _name_in(match: re.Match[str]) -> str:
    spelled = next(group for group in match.groups() if group)
    return spelled.replace("::", ".").replace("#", ".")


def _defined(analysis: Analysis, name: str) -> list[Hit]:
    query = NameQuery(name.rpartition(".")[2], regex=False, case="sensitive")
    files = [
        f
        for f in Filters.model_construct().files(analysis.workspace)
        if has_outline(f, with_sections=False)
    ]
    found = [
        Hit(page, entry, 1)
        for rank, page in query.pages(analysis, files)
        if rank[0] == 0
        for entry in page.outline
        if f".{_module(page.path)}.{_qualified(entry)}".endswith(f".{name}")
    ]
    return sorted(found, key=lambda hit: zone_of(hit.page.path))


def _qualified(entry: Outlined) -> str:
    return f"{entry.container}.{entry.name}" if entry.container else entry.name


def _module(relative_path: str) -> str:
    dotted = relative_path.rpartition(".")[0].replace("/", ".")
    return re.sub(r"\.(__init__|index|mod)$", "", dotted)


def _definition(analysis: Analysis, match: re.Match[str]) -> Routed | None:
    found = _defined(analysis, _name_in(match))
    description = {"relation": "definition", "name": _name_in(match)}
    return Routed(found, description, []) if found else None


def _modules(analysis: Analysis, name: str) -> list[Json]:
    workspace = analysis.workspace
    paths = (
        path
        for path, file in sorted(workspace.files.items())
        if file.language
        and (
            path.endswith(f"/{name}")
            or f".{_module(workspace.relative(path))}".endswith(f".{name.replace('/', '.')}")
        )
    )
    units = filter(None, map(analysis.resolver.unit, paths))
    return [item(analysis, unit.symbol(0)) for unit in units]


def _related(relation: str, analysis: Analysis, match: re.Match[str]) -> Routed | None:
    """Where several things bear the name, the answer is for all of them, and lists them."""
    name, asked = _name_in(match), relation
    targets = _modules(analysis, name) if relation in ("imports", "importedBy") else []
    if not targets and relation != "imports":
        targets = [h.page.item(h.entry) for h in _defined(analysis, name) if h.page.file.language]
        asked = "references" if relation == "importedBy" else relation
    if not targets:
        return None
    pages: dict[str, Page] = {}
    found: dict[tuple[str, int], Hit] = {}
    notices = []
    if len(targets) > 1:
        answered = "all" if len(targets) <= MAX_TARGETS else f"the first {MAX_TARGETS}"
        notices.append(f"{len(targets)} things are named {name}; this is for {answered} of them")
    for target in targets[:MAX_TARGETS]:
        place = {
            "textDocument": {"uri": target["uri"]},
            "position": target["selectionRange"]["start"],
        }
        if target["kind"] == "module" and relation in ("imports", "importedBy"):
            place = {"symbol": path_of_uri(target["uri"])}
        answer = run_command(analysis, "cqs.related", place | {"relation": asked})
        notices += answer["warnings"]
        for result in answer["results"]:
            path = path_of_uri(result["uri"])
            if path in analysis.workspace.files:
                page = pages[path] = pages.get(path) or Page(analysis, path)
                hit = _hit(analysis, page, result)
                if hit.score > found.setdefault((path, hit.entry.start), hit).score:
                    found[path, hit.entry.start] = hit
    if not found and asked in ("implementations", "references") and re.fullmatch("[a-z]+", name):
        return None  # "what implements retry" is likelier to mean the word
    ordered = sorted(found.values(), key=lambda hit: (-hit.score, zone_of(hit.page.path)))
    description = {"relation": asked, "name": name, "targets": targets[:MAX_TARGETS]}
    return Routed(ordered, description, list(dict.fromkeys(notices)))


def _hit(analysis: Analysis, page: Page, result: Json) -> Hit:
    def offset(which: str, end: str) -> int:
        position = (result.get(which) or result["range"])[end]
        return page.lines.offset(position["line"], position["character"], analysis.encoding)

    entry = Outlined(
        result.get("name", ""),
        result.get("kind", "text"),
        offset("selectionRange", "start"),
        offset("selectionRange", "end"),
        offset("range", "start"),
        offset("range", "end"),
        result.get("container"),
    )
    certainty = result["certainty"]
    return Hit(page, entry, 1 if certainty == "resolved" else 0.5, None, {"certainty": certainty})


def _asking(*forms: str) -> re.Pattern[str]:
    noun = "(?:function|method|class|interface|trait|module)"
    quoted = r"""[`'"]?([\w$][\w$./:#-]*[!?]?)(?:\(\))?[`'"]?"""
    name = f"(?:the )?(?:{noun} )?{quoted}(?: {noun})?"
    who = r"(?:who|what|which \w+|what \w+)"
    either = "|".join(form.replace("NAME", name).replace("WHO", who) for form in forms)
    return re.compile(
        f"(?:(?:find|show|list)(?: me)?(?: all)?(?: the)? )?(?:{either})", re.IGNORECASE
    )


def _relation(relation: str, *forms: str) -> Route:
    return Route(_asking(*forms), partial(_related, relation))


ROUTES = [
    Route(_asking("where is NAME (?:defined|declared)", "definition of NAME"), _definition),
    _relation(
        "callers",
        "WHO (?:calls?|invokes?) NAME",
        "callers of NAME",
        "where is NAME called(?: from)?",
    ),
    _relation("callees", "what does NAME call", "callees of NAME"),
    _relation(
        "implementations",
        "WHO (?:implements?|extends?|overrides?|subclass(?:es)?|inherits? from) NAME",
        "(?:implementations|subclasses|overrides) of NAME",
    ),
    _relation("importedBy", "WHO imports? NAME", "importers of NAME", "where is NAME imported"),
    _relation("imports", "what does NAME import", "imports of NAME"),
    _relation(
        "references",
        "WHO uses? NAME",
        "(?:uses|usages) of NAME",
        "references to NAME",
        "where is NAME used",
    ),
]
