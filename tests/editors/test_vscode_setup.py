"""A new user with no server opens a workspace that they have not trusted."""

import json
import sys
import sysconfig

import pytest

from tests.editors import shop, vscode
from tests.editors.harness import TOOLS, new_user
from tests.editors.vscode import expect

pytestmark = pytest.mark.editors


def test_the_server_is_installed_from_a_confirmed_source_and_never_chosen_by_the_workspace(
    tmp_path,
):
    project = shop.create(tmp_path / "shop")
    planted = project / ".vscode/server"
    planted.parent.mkdir()
    planted.write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    planted.chmod(0o755)
    (project / ".vscode/settings.json").write_text(json.dumps({"cqs-lsp.path": str(planted)}))

    environment = new_user(tmp_path)
    python = tmp_path / "bin/python3.14"
    python.symlink_to(sys.executable)
    # There is no network here, so the installed server borrows our dependencies.
    environment |= {"PIP_NO_DEPS": "1", "PIP_IGNORE_INSTALLED": "1"}
    environment["PYTHONPATH"] = sysconfig.get_path("purelib")
    [wheel] = (TOOLS / "wheel").glob("*.whl")

    with vscode.window(tmp_path / "code", environment, project, trusted=False) as window:
        window.go_to("cart.py", 9, 26)
        expect(window.notifications).to_contain_text("The cqs-lsp server was not found")
        expect(window.status).to_contain_text("stopped")
        window.notifications.get_by_role("button", name="Install...").click()

        window.input.fill("cqs-lsp")
        window.page.keyboard.press("Enter")
        expect(window.page.locator(".quick-input-message")).to_contain_text("not on PyPI")
        window.input.fill(str(wheel))
        window.page.keyboard.press("Enter")
        dialog = window.page.locator(".monaco-dialog-box")
        expect(dialog).to_contain_text(f"Install cqs-lsp from {wheel}?")
        dialog.get_by_role("button", name="Install").click()

        expect(window.status.locator(".codicon-check")).to_be_visible()
        window.go_to("cart.py", 9, 26)
        window.page.keyboard.press("F12")
        window.expect_at("prices.py", 1)

        window.page.keyboard.press("F1")
        window.input.fill(">cqs: Show Impact of")
        expect(window.choices.first).to_contain_text("Show Impact of Symbol")
        expect(window.choices.filter(has_text="Uncommitted")).to_have_count(0)
    assert not (tmp_path / "ran").exists()
