"""Maps Python's module names to files. A module is its file, or its folder if it has none."""

import sys

from cqs_lsp.languages.language import Project, folders_holding
from cqs_lsp.text.paths import basename, parent

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("", "/src", "/lib", "/python", "/typings", "/stubs")


def resolve(specifier: str, importer: str, project: Project) -> str | None:
    """The specifier is one name, or the dots of a relative import."""
    folder = parent(importer)
    if specifier.startswith("."):
        for _ in specifier[1:]:
            folder = parent(folder)
        return _package(folder, project) or (folder if project.has_folder(folder) else None)
    return project.remember(
        ("python module", specifier, folder), lambda: _absolute(specifier, importer, project)
    )


def submodule(module: str, name: str, project: Project) -> str | None:
    if project.has_file(module):
        if not basename(module).startswith("__init__."):
            return None
        module = parent(module)
    elif not _regular(module, name, project):
        return _in_portions(module, name, project)
    return _regular(module, name, project) or _namespace(module, name, project)


def dotted(name: str, importer: str, project: Project) -> str | None:
    first, *others = name.split(".")
    module = resolve(first, importer, project)
    for other in others:
        module = module and submodule(module, other, project)
    return module


def _in_portions(package: str, name: str, project: Project) -> str | None:
    """A namespace package has a portion under each source root."""
    roots = source_roots(project)
    home = max((root for root in roots if package.startswith(f"{root}/")), key=len, default=None)
    portions = [package, *(root + package[len(home) :] for root in roots)] if home else [package]
    found = (
        find(portion, name, project) for find in (_regular, _namespace) for portion in portions
    )
    return next(filter(None, found), None)


def _absolute(name: str, importer: str, project: Project) -> str | None:
    above = list(project.folders_above(importer))
    # A folder that is no package may be on the path: a script's own, a test root, a project's.
    loose = [folder for folder in above if not _package(folder, project)]
    shipped = [folder for folder in loose if _is_shipped(folder, project)]
    near = [f + s for f in loose if f not in shipped for s in _SOURCE_FOLDERS]
    if name in sys.stdlib_module_names:  # only a script's neighbour can hide one of these
        return _regular(above[0], name, project) if above[0] in near else None
    far = source_roots(project)
    for find in (_regular, _namespace):
        for root in (*near, *far):
            if found := find(root, name, project):
                return found
    return next(filter(None, (_regular(folder, name, project) for folder in shipped)), None)


def _is_shipped(folder: str, project: Project) -> bool:
    """Whether it lies inside a project's `src`, and so is rather a namespace package."""
    home, inside, _ = folder.rpartition("/src/")
    return bool(inside) and any(project.has_file(f"{home}/{name}") for name in _MANIFESTS)


def source_roots(project: Project) -> list[str]:
    return project.remember("python roots", lambda: _source_roots(project))


def _source_roots(project: Project) -> list[str]:
    projects = [folder for name in _MANIFESTS for folder in folders_holding(name, project)]
    roots = [f + s for f in sorted({*project.roots, *projects}) for s in _SOURCE_FOLDERS]
    # A package that is opened by itself is imported by its own name.
    roots += [parent(root) for root in project.roots if _package(root, project)]
    return list(filter(project.has_folder, roots))


def _package(folder: str, project: Project) -> str | None:
    return next(filter(project.has_file, (f"{folder}/__init__.py", f"{folder}/__init__.pyi")), None)


def _regular(folder: str, name: str, project: Project) -> str | None:
    stem = f"{folder}/{name}"
    return (
        _package(stem, project)
        or next(filter(project.has_file, (f"{stem}.py", f"{stem}.pyi")), None)
        or _package(f"{stem}-stubs", project)
    )


def _namespace(folder: str, name: str, project: Project) -> str | None:
    return f"{folder}/{name}" if project.has_folder(f"{folder}/{name}") else None
