"""The arguments that several commands share."""

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class Arguments(BaseModel):
    """Fields are camelCase on the wire; snake_case is accepted too."""

    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, extra="forbid", defer_build=True
    )


class Document(Arguments):
    model_config = ConfigDict(extra="ignore")

    uri: str


class Position(Arguments):
    line: int = Field(ge=0)
    character: int = Field(ge=0)


class Target(Arguments):
    """Either a position or a symbol."""

    text_document: Document | None = None
    position: Position | None = None
    symbol: str | None = Field(
        None,
        max_length=4000,
        description="`Class.method`, `path.py:Class.method`, `path:line[:column]` or a path.",
    )

    @property
    def has_target(self) -> bool:
        return bool(self.symbol or self.text_document or self.position)
