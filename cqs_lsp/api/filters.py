"""The arguments that choose files and kinds, and limit the size of an answer."""

import os
from collections.abc import Callable
from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from cqs_lsp.api.arguments import Arguments
from cqs_lsp.api.errors import UserError
from cqs_lsp.languages.outlines import OUTLINE_LANGUAGES
from cqs_lsp.languages.registry import ENTRIES
from cqs_lsp.search.globs import BadGlob, compile_globs
from cqs_lsp.search.outline import KINDS
from cqs_lsp.search.zones import language_of
from cqs_lsp.text.paths import canonical, is_within, spelled_path
from cqs_lsp.workspace.files import File
from cqs_lsp.workspace.workspace import Workspace

Words = Annotated[
    list[Annotated[str, StringConstraints(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given or []),
]
FileTest = Callable[[str, str], bool]  # of a path and its relative path


class Filters(Arguments):
    languages: Words = Field([], description="Only these, such as `python` or `markdown`.")
    paths: Words = Field([], description="Only these files, folders or globs.")
    exclude: Words = Field([], description="Not these files, folders or globs.")

    def file_test(self, workspace: Workspace) -> FileTest | None:
        """None if every file passes."""
        if not (self.languages or self.paths or self.exclude):
            return None
        languages = {_language(name) for name in self.languages}
        is_wanted = _path_test(workspace, "paths", self.paths or ["."])
        is_excluded = _path_test(workspace, "exclude", self.exclude)
        return lambda path, relative: (
            (not languages or language_of(path) in languages)
            and is_wanted(path, relative)
            and not is_excluded(path, relative)
        )

    def files(self, workspace: Workspace) -> list[File]:
        """By path. Buffers that are ignored or outside the workspace are never among them."""
        test = self.file_test(workspace)
        return [
            file
            for path, file in sorted(workspace.files.items())
            if (file.buffer is None or workspace.is_listed(path))
            and (test is None or test(path, workspace.relative(path)))
        ]


class Kinds(Arguments):
    kinds: Words = Field([], description="Only these, such as `function`, `class` or `section`.")

    def checked_kinds(self, *others: str) -> list[str]:
        known = sorted([*KINDS, *others])
        if unknown := [kind for kind in self.kinds if kind not in known]:
            raise UserError(f"kinds: '{unknown[0]}' is not one of {', '.join(known)}")
        return self.kinds


class Budgets(Arguments):
    max_bytes: int | None = Field(None, ge=1, description="The most bytes of code in the answer.")
    max_tokens: int | None = Field(None, ge=1, description="The most tokens of it, by estimate.")


def _language(spelled: str) -> str:
    """By its name or one of its file extensions."""
    known = {language_of(f".{e.extensions[0]}") for e in (*ENTRIES, *OUTLINE_LANGUAGES)}
    name = spelled.lower()
    if name in known or name == "text":
        return name
    if (name := language_of(f".{name}")) in known:
        return name
    raise UserError(f"languages: '{spelled}' is not one of {', '.join(sorted(known))}, text")


def _path_test(workspace: Workspace, field: str, given: list[str]) -> FileTest:
    places, globs = [], []
    for spelled in given:
        path = spelled_path(spelled) if spelled.startswith("file:") else spelled
        if path and os.path.isabs(path):
            places.append(canonical(path))
            if workspace.root_of(places[-1]):  # it may end in a glob
                globs += [f"/{workspace.relative(places[-1])}"] if "*" in path else []
            elif not os.path.exists(path):  # anchored at the root, as in .gitignore
                globs.append(path)
        else:
            globs.append(spelled.replace(os.sep, "/"))
    try:
        matches = compile_globs(globs).match
    except BadGlob as error:
        raise UserError(f"{field}: {error}") from None
    return lambda path, relative: bool(matches(relative)) or any(is_within(path, p) for p in places)
