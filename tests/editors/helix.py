"""Drives Helix in a tmux of its own, set up as the manual says."""

import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

from tests.editors.harness import documented, wait_for


class Helix:
    def __init__(self, tmux):
        self.tmux = tmux

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", text)

    def enter(self, command):
        self.type(command)
        self.keys("Enter")

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def expect(self, pattern):
        """Returns the screen once it matches."""
        return wait_for(self.screen, re.compile(pattern).search)

    def expect_at(self, path, line):
        self.expect(rf"NOR .*{re.escape(path)} .* {line}:\d+")

    def go_to(self, path, line, column):
        self.enter(f":open {path}:{line}:{column}")
        self.expect_at(path, line)

    def close_picker(self):
        self.keys("C-c")
        wait_for(self.screen, lambda screen: "┌" not in screen)


@contextmanager
def start(environment, project):
    shell = {**environment, "PATH": "/usr/bin:/bin"}
    subprocess.run(documented("sh", "Helix"), shell=True, env=shell, check=True)
    # A socket's path must be short, and pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:

        def tmux(*arguments):
            command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", f"{folder}/socket"]
            return subprocess.check_output(
                [*command, *arguments], env=environment, encoding="utf-8"
            )

        tmux("new-session", "-d", "-x", "240", "-y", "40", "-c", project, shutil.which("hx"), "-v")
        try:
            helix = Helix(tmux)
            helix.expect("NOR")
            yield helix
        finally:
            tmux("kill-server")
