"""Reads Cargo manifests: a package's targets, and which dependencies are in the workspace."""

import posixpath
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from cqs_lsp.languages.language import Project
from cqs_lsp.text.paths import parent

MANIFEST = "Cargo.toml"
_TARGETS = ("bin", "test", "bench", "example")
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")

Table = dict[str, Any]


class Package(NamedTuple):
    name: str
    crate: str  # what code calls its library
    library: str  # that crate's root, which need not exist
    roots: frozenset[str]  # of the targets whose paths the manifest spells out
    is_2015: bool  # so paths in `use` start at the crate's root
    is_published: bool


def package(manifest: str, project: Project) -> Package:
    return project.remember(("cargo package", manifest), lambda: _package(manifest, project))


def crates(manifest: str, project: Project) -> dict[str, str]:
    """The roots of the libraries that a package can name, its own included."""
    return project.remember(("cargo crates", manifest), lambda: dict(_crates(manifest, project)))


def joined(folder: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))


def _package(manifest: str, project: Project) -> Package:
    content, folder = _content(manifest, project), parent(manifest)
    header, library = _table(content, "package"), _table(content, "lib")
    lists = (content.get(kind) for kind in _TARGETS)
    targets = [library, *(target for some in lists if isinstance(some, list) for target in some)]
    paths = [*(_text(target, "path") for target in targets), _text(header, "build")]
    name = _text(header, "name")
    return Package(
        name,
        (_text(library, "name") or name).replace("-", "_"),
        joined(folder, _text(library, "path") or "src/lib.rs"),
        frozenset(joined(folder, path) for path in paths if path),
        header.get("edition", "2015") == "2015",
        header.get("publish") not in (False, []),
    )


def _crates(manifest: str, project: Project) -> Iterator[tuple[str, str]]:
    content, own = _content(manifest, project), package(manifest, project)
    platforms = [content, *_table(content, "target").values()]
    for table in (_table(platform, kind) for platform in platforms for kind in _DEPENDENCIES):
        for key, spec in table.items():
            home = manifest
            if _table(table, key).get("workspace"):
                home, spec = _inherited(key, manifest, project)
            if path := _text(spec, "path"):
                found = package(f"{joined(parent(home), path)}/{MANIFEST}", project)
            else:  # one that is required by version is best read in this checkout, if it is here
                found = _by_name(project).get(_text(spec, "package") or key, own)
            if found is not own and project.has_file(found.library):
                name = key.replace("-", "_") if _text(spec, "package") else found.crate
                yield name, found.library
    if project.has_file(own.library):
        yield own.crate, own.library


def _inherited(key: str, manifest: str, project: Project) -> tuple[str, object]:
    """The workspace's manifest, and what it says of a dependency."""
    for folder in project.folders_above(manifest):
        home = f"{folder}/{MANIFEST}"
        if workspace := _table(_content(home, project), "workspace"):
            return home, _table(workspace, "dependencies").get(key)
    return manifest, None


def _by_name(project: Project) -> dict[str, Package]:
    def read() -> dict[str, Package]:
        deepest_first = sorted(project.files_named(MANIFEST), key=len, reverse=True)
        packages = (package(manifest, project) for manifest in deepest_first)
        return {found.name: found for found in packages}

    return project.remember("cargo packages", read)


def _content(manifest: str, project: Project) -> Table:
    return project.table(manifest, tomllib.loads)


def _table(holder: object, key: str) -> Table:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def _text(holder: object, key: str) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""
