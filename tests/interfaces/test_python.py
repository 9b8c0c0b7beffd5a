import re
import subprocess
import sys
from pathlib import Path

import pytest

from cqs_lsp import Repository, UserError

PAGE = Path(__file__).parents[2] / "docs/python.md"


def test_the_documented_example(root, tmp_path):
    example, output = re.findall(r"```\w+\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    for number in range(200):  # workers must not run the script again
        (root / f"shop/m{number}.py").write_text(f"# {number}\n")
    (tmp_path / "example.py").write_text(example)
    command = [sys.executable, tmp_path / "example.py"]
    assert subprocess.check_output(command, cwd=root, text=True) == output


def test_wrong_calls(root):
    with pytest.raises(UserError, match="not a folder"):
        Repository(root / "gone")
    with Repository(root, settings={"exclude": ["tests/"]}) as repository:
        assert repository.symbols("test_") == []
        with pytest.raises(UserError, match="ambiguous"):
            repository.read("total")
    with pytest.raises(UserError, match="closed"):
        repository.symbols()
