"""Finds the definitions in a syntax tree with the language's query."""

from functools import cache
from pathlib import Path

from tree_sitter import Language as Grammar
from tree_sitter import Query, QueryCursor, Tree

from cqs_lsp.facts.records import TYPE_KINDS, Definition
from cqs_lsp.languages.language import Language
from cqs_lsp.languages.outlines import Outlined, OutlineLanguage

MAX_DEPTH = 40  # queries are quadratic in depth, and no outline goes deeper


def definitions(source: bytes, tree: Tree, language: OutlineLanguage) -> list[Outlined]:
    cursor = QueryCursor(_query(tree.language, language.name))
    cursor.set_max_start_depth(MAX_DEPTH)
    spans = {}
    for _, captures in cursor.matches(tree.root_node):
        name = captures.pop("name")[0]
        kind, (node,) = captures.popitem()
        spans[node.start_byte, -node.end_byte, name.start_byte, name.end_byte] = kind
    comments = Language()
    comments.comment_marks, comments.annotation_marks = language.comment_marks, (b"@",)
    found: list[Outlined] = []
    around: list[Outlined] = []
    for (start, negated_end, at, name_end), kind in sorted(spans.items()):
        # `case up, down` is two definitions with one span.
        around = [o for o in around if start < o.end and (start, -negated_end) != (o.start, o.end)]
        if kind == "function" and around and around[-1].kind in TYPE_KINDS | {"extension"}:
            kind = "method"
        text, end = source[at:name_end].decode().strip('"`'), -negated_end
        container = ".".join(outer.name for outer in around) or None
        doc = comments.documentation_span(source, Definition(text, "function", 0, at, start, end))
        found.append(Outlined(text, kind, at, name_end, start, end, container, doc))
        around.append(found[-1])
    return found


@cache
def _query(grammar: Grammar, name: str) -> Query:
    return Query(grammar, Path(__file__).with_name(f"{name}.scm").read_text("utf-8"))
