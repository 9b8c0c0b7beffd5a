"""Which paths under a root the ignore files, the settings and our own lists let through."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import rignore

from cqs_lsp.text.paths import as_text, parent

ALWAYS_IGNORED = (
    ".git/", ".hg/", ".svn/", ".jj/", "node_modules/", "bower_components/", "site-packages/",
    "__pycache__/", ".venv/", ".tox/", ".nox/", ".cache/", ".*_cache/", ".idea/", ".gradle/",
)  # fmt: skip
SECRETS = (
    ".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".htpasswd", ".pgpass",
    ".git-credentials", ".ssh/", ".aws/", ".gnupg/", ".kube/", ".docker/config.json", "id_rsa*",
    "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.p12", "*.pfx", "*.keystore",
    "*.tfvars", "*.tfstate", "*.tfstate.*", "credentials.json", "secrets.json", "secrets.toml",
    "secrets.yaml", "secrets.yml", ".*_history",
)  # fmt: skip


class Walk:
    """Links are never followed: they lead to duplicates or out of the root."""

    def __init__(self, root: str, include: Sequence[str], exclude: Sequence[str]) -> None:
        self.root = root
        self.undecided: list[str] = []  # names that are not UTF-8, and may or may not be ignored
        self._include = list(include)
        self._excluding = [f"!{glob}" for glob in exclude]

    def entries(self, settled: set[str]) -> Iterator[tuple[str, bool]]:
        """Each path outside the settled folders, and whether `include` asked for it."""
        yield from ((path, False) for path in self._unignored(settled))
        if self._include:
            secrets = [f"!{glob}" for glob in SECRETS if glob not in self._include]
            walk = rignore.walk(
                Path(self.root),
                ignore_hidden=False,
                read_ignore_files=False,
                read_git_ignore=False,
                read_global_git_ignore=False,
                read_git_exclude=False,
                overrides=[*self._include, "!.git/", *secrets, *self._excluding],
            )
            yield from ((path, True) for path in _paths(walk) if path)

    def outer_rules(self) -> Iterator[str]:
        """The ignore files that apply but that no walk lists."""
        if top := self._repository():
            yield f"{top}/.git/info/exclude"
            folder = self.root
            while folder != top:
                folder = parent(folder)
                yield f"{folder}/.gitignore"

    def _unignored(self, settled: set[str]) -> Iterator[str]:
        """rignore cannot spell a name that is not UTF-8, but an unfiltered walk counts them."""
        in_repository = self._repository() is not None
        walk = rignore.walk(
            Path(self.root),
            ignore_hidden=False,
            require_git=in_repository,  # which also stops the rules at the repository's top
            read_parents_ignores=in_repository,
            overrides=[*(f"!{glob}" for glob in ALWAYS_IGNORED + SECRETS), *self._excluding],
            should_exclude_entry=(lambda e: e.parent.as_posix() in settled) if settled else None,
        )
        paths = []
        for path in _paths(walk):
            paths.append(path)
            yield from filter(None, [path])
        if settled or "" in paths:
            odd = [one for path in paths if path not in settled for one in _oddly_named(path)]
            if odd and settled:
                yield from self._unignored(set())
            elif odd:
                self.undecided = [] if len(odd) == paths.count("") else odd
                yield from () if self.undecided else odd

    def _repository(self) -> str | None:
        folder = self.root
        while folder and not os.path.exists(f"{folder}/.git"):
            folder = parent(folder)
        return folder or None


def _paths(walk: rignore.Walker) -> Iterator[str]:
    """Empty for an entry whose name is not UTF-8."""
    while True:
        try:
            if (entry := next(walk, None)) is None:
                return
            yield entry.as_posix()
        except ValueError:
            yield ""
        except OSError:  # one unreadable entry; the walk goes on
            continue


def _oddly_named(folder: str) -> Iterator[str]:
    try:
        names = [] if os.path.islink(folder) else os.listdir(folder)
    except OSError:
        return
    for path in (f"{folder}/{name}" for name in names):
        if as_text(path) != path:
            yield path
            yield from _oddly_named(path)
