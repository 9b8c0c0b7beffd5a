"""Drives the packaged extension in code-server, under Chromium."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

from tests.editors.harness import REPOSITORY, TIMEOUT, TOOLS, wait_for

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "window.dialogStyle": "custom",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def expect(locator):
    # Imported late: the default suite collects these tests without Playwright.
    from playwright.sync_api import expect

    expect.set_options(timeout=TIMEOUT * 1000)
    return expect(locator)


class Window:
    def __init__(self, page):
        self.page = page
        self.status = page.locator('[id="cqs-lsp.cqs-lsp.status"]')
        self.cursor = page.locator('[id="status.editor.selection"]')
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.input = page.locator(".quick-input-box input")
        self.choices = page.locator(".quick-input-list .monaco-list-row")
        self.notifications = page.locator(".notifications-toasts")

    def pick(self, text, label):
        self.page.keyboard.press("F1")
        self.input.fill(text)
        self.choices.filter(has_text=label).first.click()

    def command(self, title):
        self.pick(f">{title}", title)

    def go_to(self, name, line, column):
        self.pick(f"{name}:{line}:{column}", name)
        self.expect_at(name, line)

    def expect_at(self, name, line):
        expect(self.tab).to_contain_text(name)
        expect(self.cursor).to_contain_text(f"Ln {line},")

    def pane(self, view):
        header = self.page.locator(".pane-header .title", has_text=view)
        return self.page.locator(".pane", has=header)

    def fill_view(self, command, view):
        """Runs the command; the view takes the focus once it holds the result."""
        self.command(command)
        expect(self.pane(view).get_by_role("tree")).to_be_focused()
        return self.pane(view).get_by_role("treeitem")

    def graph(self):
        return self.page.frame_locator("iframe.webview").frame_locator("#active-frame")


@contextmanager
def code_server(home, environment, settings, *options):
    """Yields the address of a server that has the extension installed."""
    # To code-server, settings that only the user may choose are the remote machine's.
    for folder, values in ("User", SETTINGS), ("Machine", settings):
        (home / folder).mkdir(parents=True)
        (home / folder / "settings.json").write_text(json.dumps(values))
    programs = TOOLS / "code-server/bin"
    environment = {
        **environment,
        "PATH": f"{programs}:{environment['PATH']}:/usr/bin:/bin",
        "VSCODE_CLI": "1",  # keeps this PATH instead of asking a login shell for one
        "EXTENSIONS_GALLERY": "{}",
    }
    command = [programs / "code-server", "--user-data-dir", home, "--extensions-dir", home / "ext"]
    install = ["--install-extension", REPOSITORY / "editors/vscode/cqs-lsp.vsix"]
    subprocess.run(command + install, env=environment, check=True, capture_output=True)

    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry"]
    command += ["--disable-update-check", *options]
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        marker = "HTTP server listening on "
        wait_for(log.read_text, lambda text: marker in text)
        yield log.read_text().split(marker)[1].split()[0]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def window(home, environment, workspace, *, trusted=True, settings=None):
    """Opens a folder or a .code-workspace file."""
    from playwright.sync_api import sync_playwright

    with ExitStack() as stack:
        options = ["--disable-workspace-trust"] if trusted else []
        address = stack.enter_context(code_server(home, environment, settings or {}, *options))
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = stack.enter_context(chromium.launch(executable_path=shutil.which("chromium")))
        page = browser.new_page(viewport={"width": 1400, "height": 800})
        page.set_default_timeout(TIMEOUT * 1000)
        page.goto(
            f"{address}?{urlencode({'folder' if workspace.is_dir() else 'workspace': workspace})}"
        )
        page.locator(".explorer-item").first.wait_for()
        yield Window(page)
