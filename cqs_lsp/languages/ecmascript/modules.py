"""Maps module specifiers to files, as TypeScript and Node do."""

from collections.abc import Iterator, Sequence
from posixpath import normpath

from cqs_lsp.languages.ecmascript import packages, tsconfig
from cqs_lsp.languages.language import Project, nearest
from cqs_lsp.text.paths import parent

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
# What a specifier's suffix may stand for, sources first.
_SOURCES = {
    ".d.ts": (".ts", ".tsx", ".js", ".d.ts"),
    ".d.mts": (".mts", ".ts", ".mjs", ".d.mts"),
    ".d.cts": (".cts", ".ts", ".cjs", ".d.cts"),
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts", ".ts", ".tsx"),
    ".cjs": (".cts", ".cjs", ".d.cts", ".ts", ".tsx"),
    **{suffix: (suffix,) for suffix in (".ts", ".tsx", ".mts", ".cts")},
}
_DECLARATIONS = {"js": "d.ts", "jsx": "d.ts", "mjs": "d.mts", "cjs": "d.cts"}
_BUILD_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs", "es", "types")


def resolve(specifier: str, importer: str, project: Project) -> str | None:
    def find() -> str | None:
        return next(filter(None, _attempts(specifier.partition("?")[0], importer, project)), None)

    return project.remember(("ecmascript module", specifier, parent(importer)), find)


def with_declarations(module: str, project: Project) -> Sequence[str]:
    """A script, and the declaration file beside it."""
    stem, _, suffix = module.rpartition(".")
    declarations = f"{stem}.{_DECLARATIONS.get(suffix, suffix)}"
    return list(filter(project.has_file, dict.fromkeys((module, declarations))))


def built_from(package: str, target: str, project: Project) -> list[str]:
    """The source files behind a path that package.json offers. A `*` may stand for several."""
    if "*" not in target:
        found = _built(package, target, project)
        if found is None and target.removeprefix("./").partition("/")[0] in _BUILD_FOLDERS:
            found = _module(f"{package}/src", project)  # a bundle has a name of its own
        return [found] if found else []
    folders = [parent(source.partition("*")[0]) for source in _sources(package, target, project)]
    indexes = [path for suffix in _SUFFIXES for path in project.files_named(f"index{suffix}")]
    nested = [path for path in indexes if parent(parent(path)) in folders]
    return [*(path for folder in folders for path in project.files_in(folder)), *nested]


def _attempts(specifier: str, importer: str, project: Project) -> Iterator[str | None]:
    if specifier.partition("/")[0] in (".", ".."):
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        yield (_folder if is_folder else _module)(f"{parent(importer)}/{specifier}", project)
        return
    for path in tsconfig.aliased(specifier, importer, project):
        yield _module(path, project)
    if specifier.startswith("#"):
        if manifest := nearest("package.json", importer, project):
            for target in packages.imported(specifier, manifest, project):
                if target.startswith("."):
                    yield _built(parent(manifest), target, project)
                elif not target.startswith("#"):
                    yield from _attempts(target, importer, project)
    elif found := packages.named(specifier, importer, project):
        folder, subpath = found
        for target in packages.exported(subpath, folder, project):
            yield _built(folder, target, project)


def _module(path: str, project: Project) -> str | None:
    return _file(path, project) or _folder(path, project)


def _file(path: str, project: Project) -> str | None:
    path = normpath(path)
    written = next((suffix for suffix in _SOURCES if path.endswith(suffix)), "")
    stem = path.removesuffix(written)
    paths = [stem + suffix for suffix in _SOURCES.get(written, ())]
    return next(filter(project.has_file, paths + [path + suffix for suffix in _SUFFIXES]), None)


def _folder(path: str, project: Project) -> str | None:
    path = normpath(path)
    entries = (f"{path}/{entry}" for entry in packages.entry_points(path, project))
    files = [file for entry in entries for file in (entry, f"{entry}/index")]
    return next(filter(None, (_file(file, project) for file in (*files, f"{path}/index"))), None)


def _built(package: str, target: str, project: Project) -> str | None:
    found = (_module(source, project) for source in _sources(package, target, project))
    return next(filter(None, found), None)


def _sources(package: str, target: str, project: Project) -> list[str]:
    """A package's entry usually names build output; its source is what a person wants."""
    path = normpath(f"{package}/{target}")
    sources = list(tsconfig.sources_of(path, package, project))
    parts = path.removeprefix(f"{package}/").split("/")
    while len(parts) > 1 and parts[0] in _BUILD_FOLDERS:
        is_source = parts[0] == "lib" and not sources and _file(path, project)
        parts = parts[1:]
        sources += [] if is_source else ["/".join((package, s, *parts)) for s in ("src", "lib")]
    return [*sources, path]
