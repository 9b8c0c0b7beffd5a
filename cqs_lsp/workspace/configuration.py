"""Settings as given: `cqs.toml` or `[tool.cqs]` in pyproject.toml, overridden by the editor's."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cqs_lsp.text.source import source_of_file

if TYPE_CHECKING:
    from cqs_lsp.workspace.settings import Settings

SETTINGS_FILES = ("cqs.toml", "pyproject.toml")


class Configuration:
    """pydantic would be a fifth of the server's start, so navigation avoids it if it can."""

    def __init__(self, root: str | None, overrides: Mapping[str, Any]) -> None:
        self.problems: list[str] = []  # a message for each setting that was left out as wrong
        self._origin, self._stored = self._read(root) if root else ("", {})
        self._overrides = overrides
        self._is_default = not (self._stored or overrides)
        self.include = [] if self._is_default else self.settings.include
        self.exclude = [] if self._is_default else self.settings.exclude

    @cached_property
    def settings(self) -> Settings:
        from cqs_lsp.workspace.settings import checked

        return checked(self._origin, self._stored, self._overrides, self.problems)

    def navigates(self, language: str) -> bool:
        return self._is_default or self.settings.navigates(language)

    def _read(self, root: str) -> tuple[str, Mapping[str, Any]]:
        for name in SETTINGS_FILES:
            path = Path(root, name)
            if path.is_symlink() or not path.is_file():
                continue
            try:
                text = source_of_file(path.read_bytes()).decode()
                if name == "cqs.toml":
                    return name, tomllib.loads(text)
                if "cqs" in text:
                    return name, dict(tomllib.loads(text).get("tool", {}).get("cqs", {}))
            except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
                self.problems.append(f"{name}: {error}")
                break
        return "", {}


def editor_settings(given: object) -> dict[str, Any]:
    """The overrides in what an editor sends, with or without a `cqs` key around them."""
    given = given.get("cqs", given) if isinstance(given, dict) else None
    return {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
