"""What users install holds all that the checkout does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import commit_all
from tests.support.samples import SAMPLE_PATHS, sample

CHECKOUT = Path(__file__).parents[2]


def contents(package):
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in files}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout(source, project, tmp_path):
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(CHECKOUT / "cqs_lsp", copy / "cqs_lsp")
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(CHECKOUT / name, copy)
    commit_all(copy)
    pip, wanted = [sys.executable, "-m", "pip", "-q"], f"git+{copy.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, copy], check=True)
        (wanted,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", site, wanted], check=True)
    assert contents(site / "cqs_lsp") == contents(CHECKOUT / "cqs_lsp")

    project.write({path: sample(path) for path in SAMPLE_PATHS} | {"a.lua": "function pay() end"})
    command = [site / "bin/cqs-lsp", "-C", project.root, "symbols", "pay"]
    listed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert {line.split(":")[0] for line in listed.splitlines()} == {*SAMPLE_PATHS, "a.lua"}
