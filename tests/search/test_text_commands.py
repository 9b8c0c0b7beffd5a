"""`cqs.grep`, `cqs.symbols` and `cqs.read`."""

import pytest

from cqs_lsp.api.commands import COMMANDS, _function
from cqs_lsp.api.errors import UserError
from cqs_lsp.search import patterns


def lines(project, **arguments):
    return [found["text"].strip() for found in project.command("cqs.grep", **arguments)["results"]]


def test_grep_gives_context_and_the_enclosing_symbol(shop):
    (found,) = shop.command("cqs.grep", pattern=r"COUPONS\[\w+", contextLines=1)["results"]
    assert (found["item"]["container"], found["item"]["name"]) == ("Cart", "apply_coupon")
    assert (found["before"], found["after"]) == (["    def apply_coupon(self, code):"], [""])
    (found,) = shop.command("cqs.grep", pattern="Mondays")["results"]
    assert found["item"]["name"] == "Shipping"


def test_grep_options(shop):
    assert lines(shop, pattern="2**n", literal=True) == ["time.sleep(2**n)"]
    assert lines(shop, pattern="^region", paths=["*.yaml"]) == ["region: antarctica"]
    assert lines(shop, pattern="parcels") == ["Parcels leave on Mondays."]
    assert lines(shop, pattern="parcels", case="sensitive") == []
    assert lines(shop, pattern="PARCELS") == []
    assert shop.command("cqs.grep", pattern="def", limit=2)["truncated"]


def test_grep_columns_encodings_and_long_lines(project):
    project.write(
        {
            "a.txt": "é😀 needle\r\n".encode("utf-16"),
            "b.min.js": b"x" * 9000 + b" needle " + b"y" * 9000,
            "c.bin": b"\0\1needle",
            ".env": "needle=secret",
        }
    )
    wide, long = project.command("cqs.grep", pattern="needle")["results"]
    assert (wide["text"], wide["range"]["start"]["character"]) == ("é😀 needle", 4)
    assert "needle" in long["text"]
    assert len(long["text"]) < 600


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(", "not a regular expression"),
        ("(a{999}){999}", "counted repeats"),
        (r"(a|aa)+\1$", "stopped for taking too long"),
    ],
)
def test_bad_and_runaway_patterns(project, monkeypatch, pattern, message):
    monkeypatch.setattr(patterns, "SECONDS_PER_TEXT", 0.1)
    project.write({"a.py": f"def {'a' * 80}b(): pass"})
    with pytest.raises(UserError, match=f"pattern: .*{message}"):
        project.command("cqs.grep", pattern=pattern)
    with pytest.raises(UserError, match=f"query: .*{message}"):
        project.command("cqs.symbols", query=pattern, regex=True)


def test_symbols(shop, names):
    assert names("symbols", query="cart") == ["Cart", "GiftCart"]
    assert names("symbols", query="cart", case="sensitive") == []
    assert names("symbols", query="coupon") == ["apply_coupon", "test_apply_coupon"]
    assert names("symbols", query="^(with|round)_", regex=True) == [
        "with_backoff",
        "round_to_cents",
    ]
    assert names("symbols", query="GiftCart.total") == ["total"]
    assert names("symbols", paths=["shop/money.py"]) == ["round_to_cents", "parseHTTPHeaders"]
    assert names("symbols", kinds=["class"], paths=["web"]) == ["Login"]
    assert names("symbols", query="ship", kinds=["section"]) == ["Shipping"]


def test_symbols_that_are_local_unused_or_past_the_limit(project, names):
    project.write({f"m{n}.py": f"def get_{'x' * (9 - n)}(): pass" for n in range(9)})
    project.write({"z.py": "def outer():\n    def get(): pass", "tests/a.py": "def get_(): pass"})
    assert names("symbols", query="get", limit=3) == ["get", "get_x", "get_xx"]


def test_read(shop):
    def read(**arguments):
        return shop.command("cqs.read", **arguments)

    assert read(symbol="GiftCart.total")["code"] == "    def total(self):\n        return 0"
    assert read(symbol="docs/guide.md:Shipping")["code"].endswith("Mondays.")
    assert read(symbol="docs/guide.md:5")["name"] == "Coupons"
    assert read(path="deploy.yaml", startLine=2)["code"] == "region: antarctica"
    cut = read(path="deploy.yaml", maxBytes=15)
    assert (cut["code"], cut["endLine"], cut["truncated"]) == ("replicas: 3", 1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either 'path' or a target"),
        ({"symbol": "total"}, "ambiguous"),
        ({"path": "../outside.txt"}, "not a file of the workspace"),
        ({"path": ".env"}, "not a file of the workspace"),
        ({"path": "deploy.yaml", "startLine": 9}, "ends at line 2"),
        ({"symbol": "docs/guide.md:Returns"}, "nothing is named 'Returns'"),
    ],
)
def test_read_refuses(shop, arguments, message):
    shop.write({"../outside.txt": "private", ".env": "KEY=1"})
    with pytest.raises(UserError, match=message):
        shop.command("cqs.read", **arguments)


@pytest.mark.parametrize("name", ["search", "similar", "grep", "symbols", "read"])
def test_every_argument_is_described(name):
    assert f"cqs.{name}" in COMMANDS
    fields = _function(f"cqs.{name}").__annotations__["arguments"].model_fields
    undescribed = {key for key, field in fields.items() if not field.description}
    assert undescribed <= {"text_document", "position"}
