"""Questions that the graph or the session answers."""

import pytest


@pytest.mark.parametrize(
    ("query", "relation", "expected"),
    [
        ("what calls round_to_cents?", "callers", ["total"]),
        ("Who calls `Cart.total()`", "callers", ["checkout"]),
        ("what does Cart.total call", "callees", ["round_to_cents"]),
        ("who implements Cart", "implementations", ["GiftCart"]),
        ("what imports shop.money", "importedBy", ["cart.py"]),
        ("what does cart.py import", "imports", ["money.py"]),
        ("where is verifyPassword defined", "definition", ["verifyPassword"]),
        ("who calls with_backoff", "callers", []),
    ],
)
def test_structural_questions_go_to_the_graph(shop, query, relation, expected):
    answer = shop.command("cqs.search", query=query)
    assert (answer["mode"], answer["route"]["relation"]) == ("graph", relation)
    assert [found["name"] for found in answer["results"]] == expected


def test_a_shared_name_is_not_picked_silently(shop):
    answer = shop.command("cqs.search", query="what calls total")
    assert [target["container"] for target in answer["route"]["targets"]] == ["Cart", "GiftCart"]
    assert "2 things are named total" in answer["notices"][0]


@pytest.mark.parametrize(
    "query", ["what calls nothing_here", "what implements checkout", "where is a coupon applied"]
)
def test_other_questions_are_ranked(shop, query):
    assert shop.command("cqs.search", query=query)["mode"] == "keyword"


def test_the_session_says_what_was_last_looked_at(shop):
    shop.command("cqs.session", action="set", files=["docs/guide.md", "shop/net.py"])
    shop.command("cqs.search", query="coupon")
    shop.command("cqs.search", query="parcels", remember=False)
    for query in "What did I last look at?", "what was I working on", "my recent files":
        answer = shop.command("cqs.search", query=query)
        assert answer["mode"] == "session"
        assert [found["path"] for found in answer["results"]] == ["docs/guide.md", "shop/net.py"]
        assert answer["session"]["queries"] == ["coupon"]
