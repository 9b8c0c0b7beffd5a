"""Reads package.json and tsconfig.json, which may hold comments, mistakes or half an edit."""

from collections.abc import Iterator, Mapping
from typing import Any

from cqs_lsp.languages.language import Project

Manifest = Mapping[str, Any]


def read(path: str, project: Project) -> Manifest:
    import pyjson5

    return project.table(path, pyjson5.decode) if project.has_file(path) else {}


def table(value: object) -> Manifest:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Of a field that may hold one string or a list."""
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]


def matching(patterns: Manifest, name: str) -> Iterator[tuple[Any, str]]:
    """The values whose keys match a name, most specific first, each with what `*` stood for."""
    if name in patterns:
        yield patterns[name], ""
    for pattern in sorted(patterns, key=lambda key: (-key.find("*"), -len(key))):
        prefix, star, suffix = pattern.partition("*")
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            yield patterns[pattern], name[len(prefix) : len(name) - len(suffix)]
