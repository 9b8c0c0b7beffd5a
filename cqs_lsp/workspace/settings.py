"""Every setting, with its default and its checks."""

import os
import shutil
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.alias_generators import to_camel

DEFAULT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
USER_ONLY = frozenset({"model"})
"""Keys that an untrusted repository must not choose."""


class Settings(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, extra="forbid", frozen=True
    )

    include: list[str] = Field([], description="Globs to index even where ignore files list them.")
    exclude: list[str] = Field([], description="Globs to leave out, in .gitignore's syntax.")
    navigation: dict[str, bool | list[str]] = Field(
        {},
        description='Language -> whether to answer navigation requests; "*" is the rest. '
        "A list of programs means: unless one of them is on PATH.",
    )

    entry_points: list[str] = Field(
        [], description="What is never dead: globs of paths, of names, or `path:name`."
    )
    dead_code_hints: bool = Field(True, description="Fade dead code in open files.")
    code_lens: bool = Field(False, description="Show reference and test counts above definitions.")

    @field_validator("include", "exclude")
    @classmethod
    def _are_globs(cls, globs: list[str]) -> list[str]:
        if any(glob.startswith("!") or not glob.strip() for glob in globs):
            raise ValueError("a glob can neither be empty nor start with '!'")
        return globs

    model: str = Field(
        default_factory=lambda: os.environ.get("CQS_MODEL") or DEFAULT_MODEL,
        description='The embedding model: a hub name, an absolute folder, or "none".',
    )
    pooling: Literal["cls", "mean"] | None = Field(None, description="If not the model's own.")
    query_prefix: str = Field(
        "", max_length=200, description="What the model wants before a query."
    )
    document_prefix: str = Field("", max_length=200, description="And before a block.")
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="Where blocks are embedded.")

    def navigates(self, language: str) -> bool:
        language = "typescript" if language == "tsx" else language
        choice = self.navigation.get(language, self.navigation.get("*", True))
        return choice if isinstance(choice, bool) else not any(map(_is_installed, choice))


@cache
def _is_installed(program: str) -> bool:
    return shutil.which(program) is not None


def checked(
    origin: str, stored: Mapping[str, Any], overrides: Mapping[str, Any], problems: list[str]
) -> Settings:
    """`stored` are the repository's own, from the file `origin`."""
    values = _valid(stored, origin, problems)
    for key in USER_ONLY & values.keys():
        problems.append(f"{origin}: '{key}' can be set only in the editor or the environment")
        del values[key]
    return Settings(**values | _valid(overrides, "editor settings", problems))


def _valid(values: Mapping[str, Any], origin: str, problems: list[str]) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    for key, value in values.items():
        try:
            kept |= Settings.model_validate({key: value}).model_dump(exclude_unset=True)
        except ValidationError as error:
            first = error.errors()[0]
            reason = "no such setting" if first["type"] == "extra_forbidden" else first["msg"]
            problems.append(f"{origin}: '{key}': {reason}")
    return kept
