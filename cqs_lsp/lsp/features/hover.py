"""Hover. Users' text is escaped, so that a doc cannot make the editor load an image or a link."""

import re

from lsprotocol import types

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.hover import Description, describe
from cqs_lsp.api.items import Json
from cqs_lsp.lsp.conversions import word_at
from cqs_lsp.lsp.server import Server

NOTE_LENGTH = 600
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]")


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_HOVER)
    def hover(analysis: Analysis, params: types.HoverParams) -> Json | None:
        word = word_at(analysis, params)
        described = describe(analysis, *word) if word else []
        if word is None or not described:
            return None
        unit, meaning = word
        formats = server.supports("text_document.hover.content_format") or ()
        is_markdown = types.MarkupKind.Markdown in formats
        parts = [part for one in described for part in _parts(one, is_markdown)]
        if meaning.certainty == "possible":
            parts.insert(0, "The receiver is unknown, so this goes by the name alone.")
        return {
            "contents": {
                "kind": "markdown" if is_markdown else "plaintext",
                "value": "\n\n".join(parts),
            },
            "range": unit.lines.range(meaning.start, meaning.end, analysis.encoding),
        }


def _parts(described: Description, is_markdown: bool) -> list[str]:
    facts = [f"in {described.container}"] * bool(described.container)
    facts += [f"inferred type: {described.inferred}"] * bool(described.inferred)
    notes = [f"Note: {note['title']}\n{note['body'][:NOTE_LENGTH]}" for note in described.notes]
    texts = list(filter(None, ["; ".join(facts), described.doc, *notes]))
    if not is_markdown:
        return [described.signature, *texts]
    fence = "`" * max([2, *map(len, re.findall("`+", described.signature))]) + "`"
    code = f"{fence}{described.symbol.unit.language.name}\n{described.signature}\n{fence}"
    return [code, *(_MARKUP.sub(r"\\\g<0>", text).replace("\n", "  \n") for text in texts)]
