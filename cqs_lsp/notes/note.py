"""One note: Markdown under YAML front matter. docs/notes.md describes the format."""

import io
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

FORMAT_VERSION = 1
NoteKind = Literal["lesson", "insight", "summary"]
INSIGHT_CATEGORIES = ("mistake", "discovery", "backtrack", "optimisation")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)\n?", re.DOTALL)


class MalformedNote(Exception):
    """The message says what is wrong with it."""


class Header(BaseModel):
    """Keys of the user's own are allowed, and kept."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    version: int = FORMAT_VERSION
    kind: NoteKind
    title: str = Field(min_length=1)
    category: str | None = None
    symbols: list[str] = []
    files: list[str] = []
    tags: list[str] = []

    @field_validator("symbols", "files", "tags", mode="before")
    @classmethod
    def _as_list(cls, value: object) -> object:
        return [] if value is None else [value] if isinstance(value, str) else value


class Note:
    def __init__(self, front_matter: CommentedMap, body: str) -> None:
        self.front_matter = front_matter  # with the user's comments, order and own keys
        self.body = body
        version = front_matter.get("version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise MalformedNote(f"its format version {version} needs a newer cqs-lsp")
        try:
            self.header = Header.model_validate(dict(front_matter))
        except ValidationError as error:
            first = error.errors()[0]
            raise MalformedNote(f"'{first['loc'][0]}': {first['msg']}") from None

    @classmethod
    def new(cls, fields: Mapping[str, Any], body: str) -> Note:
        return cls(CommentedMap({"version": FORMAT_VERSION, **fields}), body)

    @classmethod
    def parse(cls, text: str) -> Note:
        match = _FRONT_MATTER.match(text)
        if match is None:
            raise MalformedNote("it does not start with front matter between two '---' lines")
        try:
            front_matter = YAML().load(match[1])
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            problem = getattr(error, "problem", None) or error
            raise MalformedNote(f"its front matter is not valid YAML: {problem}") from None
        if not isinstance(front_matter, CommentedMap):
            raise MalformedNote("its front matter is not a mapping")
        return cls(front_matter, text[match.end() :])

    def changed(self, fields: Mapping[str, Any], body: str | None) -> Note:
        front_matter = self.front_matter.copy()
        front_matter.update(fields)
        return Note(front_matter, self.body if body is None else body)

    def text(self) -> str:
        yaml, stream = YAML(), io.StringIO()
        yaml.width = 1 << 20  # a folded title would be awkward to edit
        yaml.dump(self.front_matter, stream)
        return f"---\n{stream.getvalue()}---\n\n{self.body.rstrip()}\n"
