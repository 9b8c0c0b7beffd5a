"""The shipped languages.toml in Helix, alone and beside ty."""

import re
from contextlib import contextmanager

import pytest

from tests.editors import helix, shop
from tests.editors.harness import SERVER, TY, new_user, wait_for

pytestmark = pytest.mark.editors


@contextmanager
def opened(home, *servers):
    with helix.start(new_user(home, *servers), shop.create(home / "shop")) as hx:
        hx.go_to("shop/cart.py", 1, 1)
        log = home / ".cache/helix/helix.log"
        wait_for(log.read_text, lambda text: text.count("textDocument/didOpen") >= len(servers))
        yield hx


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("helix"), SERVER) as hx:
        yield hx


@pytest.fixture
def hx(alone):
    """The cursor is on the call of `add_tax`."""
    alone.go_to("shop/cart.py", 9, 25)
    return alone


def references(hx):
    hx.keys("g", "r")
    screen = hx.expect(r"(\d+)/\1 │")
    hx.close_picker()
    return sorted(re.findall(r"shop/\w+\.py:\d+", screen))


def search(hx, query, best):
    hx.keys("Space", "S")
    hx.type(query)
    hx.expect(rf"> .*{best}")
    hx.keys("Enter")


def report(hx, title):
    hx.keys("Space", "a")
    offered = re.findall(r"cqs: (.+?)(?:  |$)", hx.expect("cqs: Dead code"), re.MULTILINE)
    hx.keys(*["Down"] * offered.index(title), "Enter")
    return hx.expect(rf"(?s) 1  {title}.*\.cqs-report")


def select_entry(hx, text):
    hx.enter(f"/{text}")
    hx.keys("g", "h")


def test_definition(hx):
    hx.keys("g", "d")
    hx.expect_at("shop/prices.py", 1)


def test_references(hx):
    assert references(hx) == ["shop/cart.py:1", "shop/cart.py:9", "shop/prices.py:1"]


def test_search_in_the_symbol_picker(hx):
    search(hx, "?email the customer", "send_receipt")
    hx.expect_at("shop/mail.py", 1)


def test_callers_and_gf(hx):
    assert "/shop/cart.py:8:9  method Cart.total" in report(hx, "Callers of add_tax")
    select_entry(hx, "Cart.total")
    hx.keys("g", "f")
    hx.expect(r"NOR .*shop/cart.py")


def test_impact_and_gd(hx):
    screen = report(hx, "Impact of add_tax")
    assert "risk: " in screen and "test_receipt" not in screen
    assert "/tests/test_cart.py:4:5  test_total → Cart.total → add_tax" in screen
    select_entry(hx, "checkout →")
    hx.keys("g", "d")
    hx.expect_at("50% <b>off/checkout.py", 4)


def test_impact_of_the_uncommitted_changes(hx):
    screen = report(hx, "Impact of the uncommitted changes")
    assert "test_receipt → send_receipt" in screen and "test_total" not in screen


def test_similar(hx):
    entries = re.findall(r"/(\w+\.py:\d+:\d+  \w+ \w+)", report(hx, "Code similar to add_tax"))
    assert entries[0] == "prices.py:6:5  function remove_tax"


def test_dead_code(hx):
    assert "/prices.py:11:5  function _legacy_discount (high): " in report(hx, "Dead code")


def test_status(hx):
    assert "indexed: 7 of 7 source files" in report(hx, "State of the index")


def test_beside_ty_each_place_is_listed_once_and_commands_stay_on(tmp_path):
    with opened(tmp_path, SERVER, TY) as hx:
        hx.go_to("shop/cart.py", 9, 25)
        assert references(hx) == ["shop/cart.py:1", "shop/cart.py:9", "shop/prices.py:1"]
        hx.keys("g", "d")
        hx.expect_at("shop/prices.py", 1)
        search(hx, "?email the customer", "send_receipt")
        hx.expect_at("shop/mail.py", 1)
        assert "test_receipt → send_receipt" in report(hx, "Impact of send_receipt")
        select_entry(hx, "test_receipt")
        hx.keys("g", "d")
        hx.expect_at("tests/test_mail.py", 4)
