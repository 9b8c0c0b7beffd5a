"""Maps Rust's module tree to files.

A file's place in the tree follows from its path. Source is read only where several files could
be its parent, because every edit to a file that was read here has the layout worked out again.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cqs_lsp.languages.language import Project, nearest
from cqs_lsp.languages.rust import cargo
from cqs_lsp.text.paths import basename, parent

# Specifiers. Any other is a child module, after the inline modules around it: `outer/child`.
CRATE = "<crate>"
SUPER = "<super>"  # once for each step
CRATES = "<crates>"  # a module whose members are the crates that a file can name
USE_ROOT = "<use>"  # where the paths of `use` start, besides the scopes around it
AT_PATH = "<path>"  # before the value of `#[path]`

_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "src/bin")


def resolve(specifier: str, importer: str, project: Project) -> str | None:
    if specifier in (CRATES, USE_ROOT):
        manifest = _manifest(importer, project)
        if specifier == CRATES:
            return CRATES + manifest
        is_2015 = manifest and cargo.package(manifest, project).is_2015
        return ancestry(importer, project)[-1] if is_2015 else CRATES
    if specifier == CRATE:
        return ancestry(importer, project)[-1]
    if specifier.startswith(SUPER):
        return next(iter(ancestry(importer, project)[specifier.count(SUPER) :]), None)
    # A root, a mod.rs or a file loaded by `#[path]` has its children beside it.
    folders = (importer.removesuffix(".rs"), parent(importer))
    if specifier.startswith(AT_PATH):
        paths = [cargo.joined(folder, specifier[len(AT_PATH) :]) for folder in folders[::-1]]
    else:
        child = specifier.replace("r#", "")
        paths = [f"{folder}/{child}{end}" for folder in folders for end in (".rs", "/mod.rs")]
    return next((path for path in paths if project.has_file(path) and path != importer), None)


def dependency(module: str, name: str, project: Project) -> str | None:
    if not module.startswith(CRATES) or module == CRATES:
        return None
    return cargo.crates(module[len(CRATES) :], project).get(name)


def ancestry(path: str, project: Project) -> Sequence[str]:
    """The file, then the files of the modules around it. The last is its crate's root."""

    def climb() -> list[str]:
        files = [path]
        while (above := _parent(files[-1], project)) and above not in files:
            files.append(above)
        return files

    return project.remember(("rust ancestry", path), climb)


def can_name_crate_of(path: str, other: str, project: Project) -> bool:
    root, manifest = ancestry(other, project)[-1], _manifest(path, project)
    if root == ancestry(path, project)[-1]:
        return True
    return bool(manifest) and root in cargo.crates(manifest, project).values()


def inherits_macros(path: str, home: str, project: Project) -> bool:
    """Macros flow down the tree, and up through each `#[macro_use] mod`."""
    ours, theirs = ancestry(path, project), ancestry(home, project)
    if ours[-1] != theirs[-1] and not _is_loose(theirs[-1], project):
        return False
    for child, above in zip(theirs, [*theirs[1:], ""], strict=True):
        if child in ours:
            return True
        # Each file of tests/ is a crate, and may declare the same helper module.
        declarer = ours[-1] if above == theirs[-1] else above
        if not above or "macro_use" not in (_attributes(child, declarer, project) or ""):
            return False
        if declarer in ours:
            return True
    return False


def placement(path: str, project: Project) -> list[str]:
    files, manifest = ancestry(path, project), _manifest(path, project)
    attributes = (_attributes(child, above, project) or "" for child, above in pairwise(files))
    crates = cargo.crates(manifest, project).items() if manifest else ()
    return [*files, *(str("macro_use" in one) for one in attributes), *map(repr, crates)]


def _manifest(path: str, project: Project) -> str:
    key = "rust manifest", parent(path)
    return project.remember(key, lambda: nearest(cargo.MANIFEST, path, project) or "")


def _is_loose(path: str, project: Project) -> bool:
    """Whether it lies where Cargo takes each file for a crate."""
    manifest = _manifest(path, project)
    return bool(manifest) and parent(path)[len(parent(manifest)) + 1 :] in _TARGET_FOLDERS


def _parent(path: str, project: Project) -> str | None:
    manifest = _manifest(path, project)
    roots = cargo.package(manifest, project).roots if manifest else frozenset()
    if basename(path) in _ROOTS or path in roots or path == f"{parent(manifest)}/build.rs":
        return None
    place = parent(path) if basename(path) == "mod.rs" else path
    for folder in project.folders_above(place):
        candidates = [c for c in dict.fromkeys(_owners(folder, roots)) if project.has_file(c)]
        if _is_loose(f"{folder}/", project):
            if place != path or folder != parent(path):
                candidates += [file for file in project.files_in(folder) if file.endswith(".rs")]
            return next((c for c in candidates if _attributes(path, c, project) is not None), None)
        candidates = [candidate for candidate in candidates if candidate != path]
        if len(candidates) > 1:
            candidates.sort(key=lambda candidate: _attributes(path, candidate, project) is None)
        if candidates or folder == parent(manifest):
            return next(iter(candidates), None)
    return None


def _owners(folder: str, roots: frozenset[str]) -> Iterator[str]:
    """The files whose child modules could lie in a folder."""
    yield from (f"{folder}/mod.rs", f"{folder}.rs", *(f"{folder}/{name}" for name in _ROOTS))
    yield from sorted(root for root in roots if parent(root) == folder)


def _attributes(child: str, declarer: str, project: Project) -> str | None:
    """Those of the `mod` that declares a file; None if the other file has no such `mod`."""

    def search() -> str | None:
        name = basename(child.removesuffix("/mod.rs").removesuffix(".rs"))
        source = project.read(declarer) or ""
        found = re.search(rf"\bmod\s+(?:r#)?{re.escape(name)}\s*;", source)
        return found and re.split(r"[;{}]\s*\n", source[: found.start()])[-1]

    return project.remember(("rust mod", child, declarer), search)
