import re

import pytest

from cqs_lsp.languages.python import PYTHON

PROSE = ["# a Till", "'open the Till'", "'''\nThe Till.\n'''", "x = '/Till/' # Till", "'a {Till}'"]
CODE = [
    "'a Till'; Till()",
    "def f(x: 'Till'): ...",
    "def f(x: 'shop.Till'): ...",
    "def f(x: '''dict[int,\n Till]'''): ...",
    "def f(x: 'None | Till'): ...",
    "__all__ = ['Till']",
    "f'a {Till}'",
    "rT'''\n# {Till}'''",
    'f"{a["x"] + Till + a["y"]}"',
    "'#'; Till",
    "'''unclosed\na Till",
]


@pytest.mark.parametrize("text", PROSE + CODE)
def test_a_word_in_prose_needs_no_parse(text):
    offsets = [found.start() for found in re.finditer("Till", text)]
    assert PYTHON.is_prose(text.encode(), offsets) == (text in PROSE)
