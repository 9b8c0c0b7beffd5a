"""The plugin in headless Neovim, with the real server."""

import re
import shutil

import pytest

from tests.editors import neovim, shop
from tests.editors.harness import REPOSITORY, SERVER, TY, new_user, wait_for

pytestmark = pytest.mark.editors


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    home = tmp_path_factory.mktemp("neovim")
    with neovim.start(new_user(home, SERVER), shop.create(home / "shop")) as nvim:
        yield nvim


@pytest.fixture
def nvim(started):
    """The cursor is on the call of `add_tax`."""
    started.go_to("shop/cart.py", "add_tax")
    return started


def places(lines):
    return [line.split(" col ")[0] for line in lines if not line.startswith("||")]


def test_definition(nvim):
    assert nvim.run("lua vim.lsp.buf.definition()") == "shop/prices.py:1:5"


def test_references(nvim):
    lines = nvim.run("lua vim.lsp.buf.references()")
    assert places(lines) == ["shop/cart.py|1", "shop/cart.py|9", "shop/prices.py|1"]
    assert nvim.run("cc 2") == "shop/cart.py:9:27"


def test_incoming_calls(nvim):
    [line] = nvim.run("lua vim.lsp.buf.incoming_calls()")
    assert line.startswith("shop/cart.py|9") and line.endswith("total")


def test_search_keeps_the_ranking_and_works_from_the_quickfix_window(nvim):
    lines = nvim.run("CqsSearch email the customer")
    assert lines[0] == "shop/mail.py|1 col 5| send_receipt: def send_receipt(address, outbox):"
    assert "remove_tax" in nvim.run("""CqsSearch take the "tax" off | a gross amount's""")[0]
    assert nvim.run("cfirst") == "shop/prices.py:6:5"


def test_similar(nvim):
    assert places(nvim.run("CqsSimilar"))[0] == "shop/prices.py|6"


@pytest.mark.parametrize("command", ["CqsImpact", "CqsImpact add_tax"])
def test_impact(nvim, command):
    lines = nvim.run(command)
    assert lines[0].startswith("|| Risk: ")
    assert "shop/cart.py|8 col 9| [caller, depth 1] Cart.total → add_tax" in lines
    assert "scripts/50% <b>off/checkout.py|4" in places(lines)
    assert [line for line in lines if "[test" in line] == [
        "tests/test_cart.py|4 col 5| [test, depth 2] test_total → Cart.total → add_tax"
    ]


@pytest.mark.parametrize("command", ["CqsImpact!", "CqsImpact! HEAD"])
def test_impact_of_changes(nvim, command):
    assert set(places(nvim.run(command))) == {"tests/test_mail.py|4"}


def test_a_code_action_opens_a_report_that_gF_follows(nvim):
    place = nvim.lua("""
        local function wanted(action) return action.title == 'cqs: Callers of add_tax' end
        vim.lsp.buf.code_action({ filter = wanted, apply = true })
        wait_for(function() return vim.fn.getline(1) == 'Callers of add_tax' end)
        vim.cmd('normal 3G0gF')
        return here()
    """)
    assert place.startswith("shop/cart.py:8:")


def test_an_unknown_symbol_is_an_error_message(nvim):
    message = nvim.run("CqsImpact add_taxes")
    assert message.startswith("cqs: ") and "add_taxes" in message


def test_dead_code(nvim):
    lines = nvim.run("CqsDead")
    assert any(
        line.startswith("shop/prices.py|11 col 5| [high] _legacy_discount") for line in lines
    )
    assert not any("add_tax" in line for line in lines)


def test_status_and_health(nvim):
    assert "files indexed" in nvim.run("CqsStatus")[0]
    report = nvim.health()
    assert "files indexed" in report and "ERROR" not in report and "WARNING" not in report


def test_the_help_file_covers_each_command(nvim, tmp_path):
    shutil.copytree(REPOSITORY / "editors/neovim/doc", tmp_path / "doc")
    commands = nvim.lua(f"""
        vim.cmd.helptags([[{tmp_path}/doc]])
        return vim.fn.getcompletion('Cqs', 'command')
    """)
    tags = re.findall(r"^:(\w+)", (tmp_path / "doc/tags").read_text(), re.MULTILINE)
    assert tags == commands and len(commands) == 5


def test_navigation_is_left_to_a_second_server_while_it_runs(nvim):
    nvim.lua(f"""
        vim.lsp.config.other = {{ cmd = {{ [[{TY}]], 'server' }}, root_markers = {{ '.git' }} }}
        vim.lsp.enable('other')
    """)
    nvim.go_to("shop/cart.py", "add_tax", servers=2)
    assert len(nvim.run("lua vim.lsp.buf.references()")) == 3
    nvim.go_to("shop/cart.py", "add_tax", servers=2)
    assert nvim.run("lua vim.lsp.buf.definition()") == "shop/prices.py:1:5"

    nvim.go_to("shop/cart.py", "add_tax", servers=2)
    nvim.lua("vim.g.cqs_defer = false")
    assert len(nvim.run("lua vim.lsp.buf.references()")) == 6
    nvim.lua("vim.g.cqs_defer = nil")
    assert "send_receipt" in nvim.run("CqsSearch email the customer")[0]

    nvim.lua("vim.lsp.enable('other', false)")
    nvim.go_to("shop/cart.py", "add_tax", servers=1)
    assert nvim.run("lua vim.lsp.buf.definition()") == "shop/prices.py:1:5"


def test_a_search_with_no_file_open_starts_the_server(tmp_path):
    with neovim.start(new_user(tmp_path, SERVER), shop.create(tmp_path / "shop")) as nvim:
        assert "send_receipt" in nvim.run("CqsSearch email the customer")[0]
        nvim.go_to("shop/cart.py", "add_tax")
        assert nvim.lua("return #vim.lsp.get_clients()") == 1


def test_a_wrong_setting_shows_in_the_health_check(tmp_path):
    with neovim.start(new_user(tmp_path, SERVER), shop.create(tmp_path / "shop")) as nvim:
        nvim.lua("vim.lsp.config('cqs_lsp', { settings = { cqs = { exclud = { 'a' } } } })")
        nvim.go_to("shop/cart.py", "add_tax")
        report = wait_for(nvim.health, lambda report: "exclud" in report)
        assert "WARNING editor settings: 'exclud': no such setting" in report


def test_a_missing_server_is_explained(tmp_path):
    with neovim.start(new_user(tmp_path), tmp_path) as nvim:
        assert "checkhealth cqs" in nvim.run("CqsSearch anything")
        assert "cqs-lsp was not found" in nvim.health()
