import pytest

from cqs_lsp.extract.extractor import parse
from cqs_lsp.languages.kotlin.syntax import simplified

MISREAD = [
    "class A\n  @Inject\n  constructor(val b: B)\n",
    "class A(b: B) : B by b {\n  val c get() = 1\n}\n",
    "class A { fun f() {}; class B { val c = 1 } }\n",
    "fun f() {\n  when (a) {\n    1 -> if (b) {}\n    else -> {}\n  }\n}\n",
    "fun f() {\n  when (a) {\n    1 -> b\n    in 0..<c -> {}\n    is D if e -> {}\n  }\n}\n",
    "fun f() {\n  val a = b\n    as C?\n  (a as D).e = 1\n}\n",
    "fun f() = all.map { annotation -> annotation.name }\n",
]


@pytest.mark.parametrize("text", MISREAD)
def test_what_the_grammar_misreads_parses_once_simplified(text):
    source = text.encode()
    assert len(simplified(source)) == len(source)
    assert not parse(simplified(source), "kotlin").root_node.has_error


def test_open_strings_do_not_abort_the_parser(project):
    project.write({"a.kt": "fun before() {}\nval x = " + '"${' * 1100})
    assert [r["name"] for r in project.command("cqs.symbols", query="before")["results"]] == [
        "before"
    ]
