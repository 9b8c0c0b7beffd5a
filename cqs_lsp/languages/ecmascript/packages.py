"""The workspace's own packages: their names, and the files that package.json points to."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from posixpath import join, normpath
from typing import Any

from cqs_lsp.languages.ecmascript import manifests
from cqs_lsp.languages.language import Project, folders_holding

_ENTRY_FIELDS = ("source", "main", "module", "types", "typings", "browser")
_USUAL_ENTRIES = ("index", "src/index", "lib/index", "mod", "api")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies")
_LOCAL_PROTOCOLS = ("file:", "link:", "portal:")
_PNPM_PACKAGES = re.compile(r"^packages:\s*(\[[^\]]*\]|(?:[ \t]*(?:[-#].*)?\n?)+)", re.MULTILINE)
_PNPM_GLOB = re.compile(r"#.*|(?:-[ \t]+)?['\"]?([^\s,'\"\[\]]+)")


def named(specifier: str, importer: str, project: Project) -> tuple[str, str] | None:
    """The folder of the package that a specifier starts with, and the subpath within it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    name, subpath = "/".join(parts[:length]), "/".join((".", *parts[length:]))
    for folder in project.folders_above(importer):
        manifest = _manifest(folder, project)
        for field in _DEPENDENCY_FIELDS:
            version = manifests.table(manifest.get(field)).get(name)
            if isinstance(version, str) and version.startswith(_LOCAL_PROTOCOLS):
                return normpath(join(folder, version.partition(":")[2])), subpath
        if manifest.get("name") == name and "exports" in manifest:
            return folder, subpath
        if member := _workspace(folder, project).get(name):
            return member, subpath
    return None


def exported(subpath: str, folder: str, project: Project) -> Iterator[str]:
    """Paths within a package that a subpath such as "." or "./x" may mean, likeliest first."""
    exports = _manifest(folder, project).get("exports")
    if exports is not None:
        is_by_subpath = any(key.startswith(".") for key in manifests.table(exports))
        yield from _mapped(exports if is_by_subpath else {".": exports}, subpath)
    elif subpath == ".":
        yield from (*entry_points(folder, project), "index")
    else:
        yield from (subpath, f"src/{subpath}")
    if subpath == ".":
        yield "src/index"


def imported(specifier: str, manifest: str, project: Project) -> Iterator[str]:
    """What the `imports` field maps a "#name" to."""
    return _mapped(manifests.table(manifests.read(manifest, project).get("imports")), specifier)


def entry_points(folder: str, project: Project) -> list[str]:
    manifest = _manifest(folder, project)
    return [entry for field in _ENTRY_FIELDS for entry in manifests.strings(manifest.get(field))]


def public_targets(folder: str, project: Project) -> list[str]:
    """Every path that a package offers to others. One may hold a `*`."""
    exports = _manifest(folder, project).get("exports")
    return [*_targets(exports), *entry_points(folder, project)] or [*_USUAL_ENTRIES]


def is_published(folder: str, project: Project) -> bool:
    manifest = _manifest(folder, project)
    has_entry = "exports" in manifest or bool(entry_points(folder, project))
    has_entry |= project.has_file(f"{folder}/index.js")
    return has_entry and not manifest.get("private")


def is_internal(folder: str, project: Project) -> bool:
    """Whether only the other packages of its workspace can use it."""
    return bool(_manifest(folder, project).get("private")) and any(
        folder in _workspace(above, project).values() for above in project.folders_above(folder)
    )


def _manifest(folder: str, project: Project) -> manifests.Manifest:
    return manifests.read(f"{folder}/package.json", project)


def _mapped(patterns: manifests.Manifest, name: str) -> Iterator[str]:
    for target, starred in list(manifests.matching(patterns, name))[:1]:
        yield from (path.replace("*", starred) for path in _targets(target))


def _targets(target: Any) -> Iterator[str]:
    """Under every condition, since any of them may be the one that a build picks."""
    if isinstance(target, str):
        yield target
    elif isinstance(target, dict | list):
        for option in target.values() if isinstance(target, dict) else target:
            yield from _targets(option)


def _workspace(root: str, project: Project) -> dict[str, str]:
    """The folders of the packages that a folder lists as its workspace, by name."""

    def gather() -> dict[str, str]:
        globs = _workspace_globs(root, project)
        members: dict[str, str] = {}
        for folder in folders_holding("package.json", project) if globs else ():
            relative = folder.removeprefix(f"{root}/")
            verdicts = [glob[0] != "!" for glob in globs if _matches(relative, glob.lstrip("!"))]
            if folder != relative and verdicts and all(verdicts):
                for name in manifests.strings(_manifest(folder, project).get("name")):
                    members.setdefault(name, folder)
        return members

    return project.remember(("npm workspace", root), gather)


def _workspace_globs(root: str, project: Project) -> list[str]:
    listed = _manifest(root, project).get("workspaces")
    globs = manifests.strings(listed.get("packages") if isinstance(listed, dict) else listed)
    globs += manifests.strings(manifests.read(f"{root}/lerna.json", project).get("packages"))
    if project.has_file(path := f"{root}/pnpm-workspace.yaml"):
        if section := _PNPM_PACKAGES.search(project.read(path) or ""):
            globs += _PNPM_GLOB.findall(section[1])
    return list(filter(None, globs))


def _matches(folder: str, glob: str) -> bool:
    glob = normpath(glob)
    if "**" in glob:
        return fnmatchcase(f"/{folder}/", f"/{glob}/".replace("/**/", "/*").replace("/**/", "/*"))
    return fnmatchcase(folder, glob) and folder.count("/") == glob.count("/")
