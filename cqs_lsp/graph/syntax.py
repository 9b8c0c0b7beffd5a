"""Where a file's syntax is broken."""

from cqs_lsp.extract.extractor import parse
from cqs_lsp.languages.language import Language


def syntax_errors(source: bytes, language: Language) -> list[tuple[int, int]]:
    root = parse(language.prepare(source), language.grammar(source)).root_node
    faulty = [root] * root.has_error
    for node in faulty:
        faulty += [child for child in node.children if child.has_error]
    return [(node.start_byte, node.end_byte) for node in faulty if node.is_error or node.is_missing]
