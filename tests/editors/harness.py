"""What the three editors' drivers share."""

import os
import re
import shutil
import sysconfig
import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
TOOLS = REPOSITORY / ".tools"
SERVER = Path(sysconfig.get_path("scripts"), "cqs-lsp")
TY = TOOLS / "python/bin/ty"  # stands for a full language server
MODEL = "Xenova/all-MiniLM-L6-v2"  # small; `run` fetches it
TIMEOUT = int(os.environ.get("EDITOR_TIMEOUT", 120))  # seconds; only a failing test waits so long


def new_user(home, *programs):
    """The environment of someone with no editor settings, and only git and `programs` installed."""
    folder = home / "bin"
    folder.mkdir(parents=True)
    for program in (shutil.which("git"), *programs):
        (folder / Path(program).name).symlink_to(program)
    # The model is the one thing kept from the real home.
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return {
        "HF_HOME": str(cache / "huggingface"),
        **inherited,
        "HOME": str(home),
        "PATH": str(folder),
        "CQS_CACHE_DIR": str(home / "cqs cache"),
        "CQS_STATE_DIR": str(home / "cqs state"),
        "CQS_MODEL": "none",
        "EDITOR_TIMEOUT": str(TIMEOUT),
    }


def documented(language, heading):
    """The first code block under a heading of the manual, so that tests follow it word for word."""
    manual = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    section = manual.split(f"\n## {heading}\n")[1]
    block = re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]
    return block.replace("/path/to/cqs-lsp", str(REPOSITORY))


def wait_for(read, accept):
    deadline = time.monotonic() + TIMEOUT
    while not accept(value := read()):
        assert time.monotonic() < deadline, f"gave up waiting; last saw:\n{value}"
        time.sleep(0.05)
    return value
