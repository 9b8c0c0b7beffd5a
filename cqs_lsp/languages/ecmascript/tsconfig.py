"""The compiler options that bear on finding modules, from tsconfig.json or jsconfig.json."""

from collections.abc import Iterator
from posixpath import join, normpath
from typing import Any, NamedTuple

from cqs_lsp.languages.ecmascript import manifests, packages
from cqs_lsp.languages.language import Project
from cqs_lsp.text.paths import is_within, parent

_NAMES = ("tsconfig.json", "jsconfig.json")


class Option(NamedTuple):
    value: Any
    folder: str  # of the file that sets it, which its paths are relative to


class Config(NamedTuple):
    folder: str
    options: dict[str, Option]

    def path(self, value: str, base: str) -> str:
        return normpath(join(base, value.replace("${configDir}", self.folder).replace("\\", "/")))

    def folder_option(self, name: str) -> str | None:
        value, base = self.options.get(name, (None, ""))
        return self.path(value, base) if isinstance(value, str) else None


def aliased(specifier: str, importer: str, project: Project) -> Iterator[str]:
    """Where `paths` and `baseUrl` say that a module may be."""
    for config in _configs_above(importer, project):
        base_url = config.folder_option("baseUrl")
        patterns, base = config.options.get("paths", (None, ""))
        for targets, starred in list(manifests.matching(manifests.table(patterns), specifier))[:1]:
            for target in manifests.strings(targets):
                yield config.path(target.replace("*", starred), base_url or base)
        if base_url:
            yield f"{base_url}/{specifier}"


def sources_of(built: str, package: str, project: Project) -> Iterator[str]:
    """Where a file in a package's `outDir` may have been compiled from."""
    for config in _configs(f"{package}/tsconfig.json", project):
        for output in filter(None, map(config.folder_option, ("outDir", "declarationDir"))):
            if is_within(built, output):
                for root in (config.folder_option("rootDir") or f"{package}/src", package):
                    yield root + built.removeprefix(output)


def _configs_above(path: str, project: Project) -> list[Config]:
    paths = (f"{folder}/{name}" for folder in project.folders_above(path) for name in _NAMES)
    nearest = next(filter(project.has_file, paths), None)
    return _configs(nearest, project) if nearest else []


def _configs(path: str, project: Project) -> list[Config]:
    """A config, then those beside it that it only lists, as a `tsconfig.app.json` is listed."""

    def load() -> list[Config]:
        listed = manifests.read(path, project).get("references")
        paths = [path]
        for reference in listed if isinstance(listed, list) else ():
            for name in manifests.strings(manifests.table(reference).get("path")):
                paths.append(normpath(join(parent(path), name)))
        beside = [other for other in paths if parent(other) == parent(path)]
        return [Config(parent(path), _options(other, project, ())) for other in beside]

    return project.remember(("tsconfig", path), load)


def _options(path: str, project: Project, extending: tuple[str, ...]) -> dict[str, Option]:
    manifest = manifests.read(path, project)
    options: dict[str, Option] = {}
    for name in manifests.strings(manifest.get("extends")):
        base = next(filter(project.has_file, _bases(name, path, project)), None)
        if base and base != path and base not in extending:
            options |= _options(base, project, (*extending, path))
    own = manifests.table(manifest.get("compilerOptions"))
    return options | {name: Option(value, parent(path)) for name, value in own.items()}


def _bases(name: str, path: str, project: Project) -> Iterator[str]:
    stems = [join(parent(path), name)]
    if not name.startswith(".") and (found := packages.named(name, path, project)):
        folder, subpath = found
        stems = [join(folder, t) for t in (*packages.exported(subpath, folder, project), subpath)]
    for stem in map(normpath, stems):
        yield from (stem, f"{stem}.json", f"{stem}/tsconfig.json")
