"""Reads the Markdown pages of resolution cases. `tests/resolution/README.md` has the format."""

import re
from pathlib import Path

_PAGES = Path(__file__).parent.parent / "resolution" / "cases"
_FILE = re.compile(r"^```\w+ (\S+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def resolution_cases():
    """`page: heading` -> path -> marked-up text."""
    cases = {}
    for page in sorted(_PAGES.glob("*.md")):
        for section in re.split(r"^## ", page.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            name = f"{page.stem}: {section.splitlines()[0]}"
            assert name not in cases, f"two cases are named {name}"
            cases[name] = dict(_FILE.findall(section))
    return cases
