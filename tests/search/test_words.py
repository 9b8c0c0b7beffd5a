"""Search without a model."""

import sys

import pytest

from cqs_lsp.api.errors import UserError
from cqs_lsp.search.budgets import estimate_tokens
from tests.support.project import Project


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("parsing an http header", "parseHTTPHeaders"),
        ("verify_password", "verifyPassword"),
        ("roundToCent", "round_to_cents"),
        ("backof", "with_backoff"),
        ("GiftCart.total", "total"),
        ("apply coupon", "apply_coupon"),
        ("tests of apply coupon", "test_apply_coupon"),
        ("when do parcels leave", "Shipping"),
        ("antarctica", "deploy.yaml"),
    ],
)
def test_the_best_block_comes_first(shop, names, query, first):
    assert names("search", query=query)[0] == first


def test_a_result_is_a_whole_item(shop):
    answer = shop.command("cqs.search", query="sum of the line prices")
    best = answer["results"][0]
    assert (best["kind"], best["container"], answer["mode"]) == ("method", "Cart", "keyword")
    assert best["code"].startswith("    def total(self):")
    assert best["code"].endswith("self.lines))")
    assert best["selectionRange"]["start"] == {"line": 6, "character": 8}
    scores = [found["score"] for found in answer["results"]]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"scope": "docs"}, {"Coupons"}),
        ({"scope": "code"}, {"apply_coupon", "test_apply_coupon"}),
        ({"tests": "only"}, {"test_apply_coupon"}),
        ({"tests": "exclude", "languages": ["py"]}, {"apply_coupon"}),
        ({"paths": ["shop"]}, {"apply_coupon"}),
        ({"paths": ["**/*.{md,rst}"]}, {"Coupons"}),
        ({"exclude": ["tests/", "*.md"]}, {"apply_coupon"}),
        ({"kinds": ["method", "section"]}, {"apply_coupon", "Coupons"}),
        ({"ranker": "bm25", "scope": "code", "limit": 1}, {"apply_coupon"}),
        ({"ranker": "tfidf", "scope": "docs"}, {"Coupons"}),
    ],
)
def test_filters(shop, names, options, expected):
    assert set(names("search", query="coupon", **options)) == expected


def test_all_terms_exact_text_and_file_names(shop, names):
    assert names("search", query="coupon price", match="all") == ["Coupons"]
    assert names("search", query="coupon unheard", match="all") == []
    assert names("search", query="2**n)", mode="exact") == ["with_backoff"]
    assert names("search", query="Sum Of", mode="exact") == []
    assert names("search", query="money", file_names=True, limit=1)[0] != "cart.py"
    files = shop.command("cqs.search", query="total", files_only=True)["results"]
    assert [(found["path"], "code" in found) for found in files] == [("shop/cart.py", False)]


def test_budgets_keep_blocks_whole(shop):
    every = [found["code"] for found in shop.command("cqs.search", query="total")["results"]]
    for budget, size in ("maxBytes", len), ("maxTokens", estimate_tokens):
        most = max(map(size, every))
        answer = shop.command("cqs.search", query="total", **{budget: most})
        kept = [found["code"] for found in answer["results"]]
        assert kept
        assert set(kept) < set(every)
        assert sum(map(size, kept)) <= most
        assert answer["omitted"] == len(every) - len(kept)


def test_near_blocks_merge(project):
    far = "\n" * 20
    project.write({"a.py": f"def zip_a(): pass\n\ndef zip_b(): pass\n{far}def zip_c(): pass\n"})
    found = project.command("cqs.search", query="zip files", mergeLines=2)["results"]
    assert [one["code"].count("def ") for one in found] == [2, 1]


@pytest.mark.parametrize(
    "query", ['"coupon', "coupon AND NOT (", "coupon*^:-", "\0coupon", "the", "?!"]
)
def test_a_query_is_only_text(shop, names, query):
    assert ("apply_coupon" in names("search", query=query)) == ("coupon" in query)


def test_other_scripts(project, names):
    project.write({"a.md": "# 安装\n\n数据库连接失败\n\n# Größe\n\nDie Überweisung\n"})
    assert names("search", query="连接数据库") == ["安装"]
    assert names("search", query="überweisung") == ["Größe"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": "\ud800"}, "query: "),
        ({"query": " "}, "query: it is blank"),
        ({"languages": ["cobol"]}, "languages: 'cobol' is not one of"),
        ({"kinds": ["fn"]}, "kinds: 'fn' is not one of"),
        ({"paths": ["*a" * 9]}, "paths: .* wildcards"),
        ({"mode": "semantic", "ranker": "bm25"}, "ranker:"),
        ({"projects": ["../elsewhere"]}, "projects: .* is not indexed"),
    ],
)
def test_wrong_calls(shop, options, message):
    with pytest.raises(UserError, match=message):
        shop.command("cqs.search", **{"query": "x"} | options)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(project, names):
    project.write({"caf\udce9.py": "def brew_espresso(): pass"})
    for command in "search", "symbols":
        assert names(command, query="espresso") == ["brew_espresso"]


def test_an_empty_project(project, names):
    assert names("search", query="anything") == []


def test_further_projects(shop, names, tmp_path):
    other = Project(tmp_path.resolve() / "other").write({"a.py": "def print_coupon(): pass"})
    other.command("cqs.status", wait=True)
    other.close()
    other.write({"b.py": "def scan_coupon(): pass"})
    found = names("search", query="coupon", projects=[str(other.root)])
    assert {"apply_coupon", "print_coupon", "scan_coupon"} <= set(found)
    assert "print_coupon" not in names("search", query="coupon")


def test_similar_finds_the_near_copy(shop, names):
    copy = "def read_headers(text):\n    return dict(l.split(':') for l in text.splitlines())\n"
    shop.write({"old.py": copy})
    found = names("similar", symbol="parseHTTPHeaders")
    assert found[0] == "read_headers"
    assert "parseHTTPHeaders" not in found
