"""Maps Go's import paths to folders. A file stands for the package that it is part of."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from cqs_lsp.languages.language import Project, folders_holding, nearest
from cqs_lsp.text.paths import basename, parent

OWN_PACKAGE = "<package>"
_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!=>|//)[^\s()])+)')
_VERSION = re.compile(r"[./]v\d+$")

Mounts = list[tuple[str, str]]  # import path, folder


def resolve(specifier: str, importer: str, project: Project) -> str | None:
    if specifier == OWN_PACKAGE:
        return importer
    folder = parent(importer)
    mounts = project.remember(("go mounts", folder), lambda: _mounts(importer, project))
    if specifier.startswith("."):
        mounts = [(specifier, _joined(folder, specifier))]
    for prefix, home in mounts:
        if not prefix or f"{specifier}/".startswith(f"{prefix}/"):
            package = _joined(home, specifier[len(prefix) :].lstrip("/"))
            if files(package, project):
                return package
    return None


def files(module: str, project: Project) -> Sequence[str]:
    """The likeliest front page comes first. Package clauses then tell the files apart."""
    folder = parent(module) if project.has_file(module) else module
    fronts = (f"{folder}/doc.go", f"{folder}/{basename(folder)}.go")
    return project.remember(
        ("go files", folder),
        lambda: sorted(
            (path for path in project.files_in(folder) if path.endswith(".go")),
            key=lambda path: (path not in fronts, path.endswith("_test.go")),
        ),
    )


def usual_name(specifier: str) -> str:
    """What the package at an import path is called, by convention."""
    name = _VERSION.sub("", specifier).rpartition("/")[2]
    return re.split(r"[-.]", name.removeprefix("go-").removeprefix("go."))[0]


def _mounts(importer: str, project: Project) -> Mounts:
    """Longest path first; of equals, the one that the go command would take."""
    manifests = [nearest(name, importer, project) for name in ("go.work", "go.mod")]
    mounts: Mounts = []
    homes = [parent(manifests[1])] if manifests[1] else []
    for manifest in filter(None, manifests):
        for verb, *words in _directives(manifest, project):
            if verb == "use":
                homes.append(_joined(parent(manifest), words[0]))
            elif verb == "replace" and words[-1].startswith((".", "/")):
                mounts.append((words[0], _joined(parent(manifest), words[-1])))
    # A module that is required by version is best read in this checkout, if it is here at all.
    for home in dict.fromkeys([*homes, *folders_holding("go.mod", project)]):
        for verb, name, *_ in _directives(f"{home}/go.mod", project):
            if verb == "module":
                mounts.append(("" if name == "std" and home in homes else name, home))
    for folder in project.folders_above(importer):
        mounts.append(("", f"{folder}/vendor"))
        if not homes and basename(folder) == "src":  # GOPATH
            mounts.append(("", folder))
    return sorted(mounts, key=lambda mount: -len(mount[0]))


def _directives(manifest: str, project: Project) -> list[list[str]]:
    return project.remember(manifest, lambda: list(_parse(project.read(manifest) or "")))


def _parse(text: str) -> Iterator[list[str]]:
    """Each directive as its verb and at least one word, with blocks spread out."""
    block: list[str] = []
    for line in text.split("\n"):
        words = list(filter(None, map("".join, _WORD.findall(line))))
        if words[-1:] in (["("], [")"]):
            block = words[:1] if words[-1] == "(" else []
        elif len(block + words) > 1:
            yield block + words


def _joined(folder: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
