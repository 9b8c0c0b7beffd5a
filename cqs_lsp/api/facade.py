"""What `import cqs_lsp` offers. docs/python.md describes it."""

import os
from collections.abc import Mapping
from typing import Any, Literal, Self, TypedDict, cast

from cqs_lsp.api.errors import UserError
from cqs_lsp.api.host import Host
from cqs_lsp.text.lines import Range

__all__ = ["Item", "Repository", "UserError"]
Relation = Literal["references", "callers", "callees", "implementations", "imports", "importedBy"]


class Item(TypedDict):
    """A definition. Lines and columns count from 0, and columns count characters."""

    name: str
    kind: str
    container: str | None
    uri: str
    range: Range
    selectionRange: Range


class Hit(Item):
    score: float
    code: str


class Related(Item):
    certainty: Literal["resolved", "possible"]
    depth: int


class Affected(Related):
    via: list[Item]


class Risk(TypedDict):
    level: str
    reasons: list[str]


class Impact(TypedDict):
    callers: list[Affected]
    tests: list[Affected]
    untested: list[Item]
    risk: Risk


class Dead(Item):
    confidence: Literal["low", "medium", "high"]
    reason: str


class Repository:
    """Every answer reflects the files as they are at that moment. A wrong call raises `UserError`.

    `options` are the command's further arguments, in snake_case.
    """

    def __init__(
        self, *folders: str | os.PathLike[str], settings: Mapping[str, Any] | None = None
    ) -> None:
        self._host = Host(folders or ["."], "utf-32", is_lasting=False, settings=settings)

    def search(self, query: str, **options: Any) -> list[Hit]:
        return cast(list[Hit], self.command("cqs.search", query=query, **options)["results"])

    def symbols(self, query: str = "", **options: Any) -> list[Item]:
        return cast(list[Item], self.command("cqs.symbols", query=query, **options)["results"])

    def read(self, symbol: str, **options: Any) -> str:
        return cast(str, self.command("cqs.read", symbol=symbol, **options)["code"])

    def related(self, symbol: str, relation: Relation, **options: Any) -> list[Related]:
        found = self.command("cqs.related", symbol=symbol, relation=relation, **options)
        return cast(list[Related], found["results"])

    def impact(self, symbol: str | None = None, **options: Any) -> Impact:
        """With no symbol, `base` or `diff`: of the uncommitted changes."""
        return cast(Impact, self.command("cqs.impact", symbol=symbol, **options))

    def dead_code(self, **options: Any) -> list[Dead]:
        return cast(list[Dead], self.command("cqs.deadCode", **options)["results"])

    def command(self, name: str, /, **arguments: Any) -> dict[str, Any]:
        """Any workspace command, with its whole result."""
        return self._host.run(name, arguments)

    def close(self) -> None:
        self._host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
