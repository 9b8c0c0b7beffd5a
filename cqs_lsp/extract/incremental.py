"""Extracts successive versions of one buffer, reparsing only what changed."""

from tree_sitter import Tree

from cqs_lsp.extract.extractor import lower, parse
from cqs_lsp.extract.trees import changed_span, edited
from cqs_lsp.facts.records import Facts
from cqs_lsp.languages.language import Language


class IncrementalExtractor:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._last: tuple[str, bytes, Tree] | None = None  # grammar, what was parsed, its tree

    def extract(self, source: bytes) -> Facts:
        grammar, text = self._language.grammar(source), self._language.prepare(source)
        last, self._last = self._last, None
        tree = None
        if last and last[0] == grammar:
            tree = parse(text, grammar, edited(last[2], last[1], text, changed_span(last[1], text)))
        # Error recovery depends on the old tree, and answers must not depend on history.
        if tree is None or tree.root_node.has_error:
            tree = parse(text, grammar)
        self._last = grammar, text, tree
        return lower(source, text, tree, self._language)
