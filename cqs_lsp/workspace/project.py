"""The layout of the workspace's files, for languages to map modules to them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from cqs_lsp.text.paths import basename, is_within, parent
from cqs_lsp.workspace.files import File


class ProjectLayout:
    """Replaced when a file comes or goes, or when one of `manifests` changes."""

    def __init__(
        self, roots: Sequence[str], files: Mapping[str, File], source: Callable[[File], bytes]
    ) -> None:
        self.roots = roots
        self.manifests: set[str] = set()
        self.malformed: dict[str, str] = {}  # manifest -> what is wrong with it
        self._files = files
        self._source = source
        self._remembered: dict[Hashable, Any] = {}

    def has_file(self, path: str) -> bool:
        return path in self._files

    def has_folder(self, path: str) -> bool:
        return path in self._by_folder

    def files_in(self, folder: str) -> Sequence[str]:
        return self._by_folder.get(folder, ())

    def files_named(self, name: str) -> Sequence[str]:
        return self._by_name.get(name, ())

    def folders_above(self, path: str) -> Iterator[str]:
        folder = parent(path)
        yield folder
        while (folder := parent(folder)) and any(is_within(folder, root) for root in self.roots):
            yield folder

    def read(self, path: str) -> str | None:
        self.manifests.add(path)
        file = self._files.get(path)
        return None if file is None else self._source(file).decode()

    def table(self, path: str, parse: Callable[[str], object]) -> dict[str, Any]:
        def read() -> dict[str, Any]:
            try:
                parsed = parse(text) if (text := self.read(path)) else None
            except Exception as error:  # each parser has its own
                self.malformed[path] = f"it is malformed: {getattr(error, 'message', error)}"
                return {}
            return parsed if isinstance(parsed, dict) else {}

        return self.remember(("table", path), read)

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._remembered:
            self._remembered[key] = compute()
        remembered: T = self._remembered[key]
        return remembered

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in sorted(self._files):
            folders.setdefault(parent(path), []).append(path)
        for folder in list(folders):
            while (folder := parent(folder)) and folder not in folders:
                folders[folder] = []
        return folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in sorted(self._files):
            names.setdefault(basename(path), []).append(path)
        return names
