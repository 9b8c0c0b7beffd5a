"""The extension with the server on PATH, in a trusted workspace of two folders."""

import json
import re

import pytest

from tests.editors import shop, vscode
from tests.editors.harness import MODEL, SERVER, new_user
from tests.editors.vscode import expect

pytestmark = pytest.mark.editors


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    shop.create(home / "shop")
    (home / "depot").mkdir()
    (home / "depot/stock.go").write_text("package depot\n\nfunc RestockShelves() {}\n")
    workspace = home / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": "shop"}, {"path": "depot"}]}))
    settings = {"cqs.model": MODEL, "cqs.codeLens": True}
    with vscode.window(
        home / "code", new_user(home, SERVER), workspace, settings=settings
    ) as window:
        window.go_to("cart.py", 1, 1)
        expect(window.status).to_contain_text("cqs")
        yield window


@pytest.fixture
def window(opened, tmp_path):
    """The cursor is on the call of `add_tax`."""
    opened.page.keyboard.press("Escape")
    opened.command("View: Close All Editor Groups")
    opened.go_to("cart.py", 9, 26)
    expect(opened.status.locator(".codicon-check")).to_be_visible()
    yield opened
    opened.page.screenshot(path=tmp_path / "last.png")


def search(window, query):
    window.command("cqs: Search Code")
    window.page.get_by_placeholder("A question").press_sequentially(query)


def test_definition(window):
    window.page.keyboard.press("F12")
    window.expect_at("prices.py", 1)


def test_references(window):
    window.page.keyboard.press("Shift+F12")
    expect(window.page.locator(".peekview-title")).to_contain_text("References (3)")
    rows = window.page.locator(".zone-widget .monaco-list-row")
    expect(rows).to_contain_text(["cart.py", "import add_tax", "add_tax(sum", "prices.py"])


def test_search_previews_then_opens_the_best_hit(window):
    search(window, "email the customer")
    expect(window.choices.first).to_contain_text(re.compile("send_receipt.*shop/mail.py:1"))
    expect(window.tab).to_contain_text("mail.py")
    window.page.keyboard.press("Enter")
    expect(window.input).to_be_hidden()
    window.expect_at("mail.py", 1)


def test_search_covers_every_folder_and_escape_returns(window):
    search(window, "restock shelves")
    expect(window.choices.first).to_contain_text(re.compile("RestockShelves.*depot/stock.go:3"))
    expect(window.tab).to_contain_text("stock.go")
    window.page.keyboard.press("Escape")
    window.expect_at("cart.py", 9)


def test_similar(window):
    window.command("cqs: Find Similar Code")
    expect(window.choices.first).to_contain_text("remove_tax")
    window.page.keyboard.press("Enter")
    window.expect_at("prices.py", 6)


def test_impact_lists_callers_by_depth_and_why_a_test_is_reached(window):
    rows = window.fill_view("cqs: Show Impact of Symbol", "Impact")
    expect(rows).to_contain_text(
        ["Risk:", "Direct callers", "Cart.total", "depth 2", "checkout", "Tests", "test_total"]
    )
    expect(rows.filter(has_text="test_receipt")).to_have_count(0)
    rows.filter(has_text="test_total").locator(".monaco-tl-twistie").click()
    expect(rows).to_contain_text(["Tests", "test_total", "Cart.total", "add_tax"])
    rows.filter(has_text="checkout").first.click()
    window.expect_at("checkout.py", 4)


def test_the_nodes_of_the_impact_graph_open_the_code(window):
    window.fill_view("cqs: Show Impact of Symbol", "Impact")
    window.command("cqs: Show Impact Graph")
    graph = window.graph()
    expect(graph.locator(".node.changed")).to_contain_text(["add_tax"])
    expect(graph.locator(".node.test")).to_contain_text(["test_total"])
    expect(graph.locator("polyline[points*=',']")).to_have_count(4)
    checkout = graph.locator(".node.caller", has_text="checkout.py:4")
    expect(checkout).to_have_attribute("title", re.compile("50% <b>off/checkout.py:4"))
    checkout.click()
    window.expect_at("checkout.py", 4)


def test_a_code_lens_fills_the_impact_view(window):
    window.page.locator(".codelens-decoration a", has_text="2 references · 1 test").last.click()
    expect(window.pane("Impact").locator(".pane-header")).to_contain_text("Cart.total")
    expect(window.pane("Impact").get_by_role("treeitem")).to_contain_text(["checkout", "Tests"])


def test_impact_of_the_uncommitted_changes(window):
    rows = window.fill_view("cqs: Show Impact of Uncommitted Changes", "Impact")
    expect(rows).to_contain_text(["Changed", "send_receipt", "Tests", "test_receipt"])
    expect(rows.filter(has_text="test_total")).to_have_count(0)


def test_dead_code(window):
    rows = window.fill_view("cqs: Find Dead Code", "Dead Code")
    expect(rows).to_contain_text(["Confidence: high", "shop/prices.py", "_legacy_discount"])
    rows.filter(has_text="_legacy_discount").click()
    window.expect_at("prices.py", 11)
    faded = window.page.locator(".squiggly-inline-unnecessary")
    expect(faded.filter(has_text="_legacy_discount")).to_be_visible()


def test_status_bar_restart_reindex_and_log(window):
    window.status.click()
    window.choices.filter(has_text="Restart Server").click()
    expect(window.status).to_contain_text("starting")
    window.command("cqs: Reindex Workspace")
    expect(window.status).to_contain_text("cqs: cpu")
    expect(window.status).to_have_attribute("aria-label", re.compile("8 of 8 files indexed"))
    window.command("cqs: Show Log")
    expect(window.page.locator(".output-view")).to_contain_text("Starting")
    window.command("View: Toggle Panel Visibility")
