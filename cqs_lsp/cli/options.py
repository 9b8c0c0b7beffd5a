"""Turns the fields of a command's arguments into command-line parameters, and back."""

import os
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
from pydantic.fields import FieldInfo

_SHORT = {"limit": "-n", "languages": "-l", "paths": "-p", "kinds": "-k", "context_lines": "-C"}
_ROOTED = ("symbol", "symbols", "path", "files", "start", "end")
_ABSOLUTE = ("paths", "exclude", "projects")


def option_for(name: str, field: FieldInfo) -> click.Option:
    """An option that is not given has no value, so that defaults stand in one place."""
    kind = _plain(field.annotation)
    is_repeated = get_origin(kind) in (list, dict)
    flag = "--" + (name.removesuffix("s") if is_repeated else name).replace("_", "-")
    has_default = not (field.is_required() or is_repeated or field.default in (None, False, ""))
    text = (field.description or "") + (f" [default: {field.default}]" if has_default else "")
    names = [*filter(None, [_SHORT.get(name)]), flag, name]
    if kind is bool:
        names[-2] += f"/--no-{flag[2:]}" if field.default else ""
        return click.Option(names, is_flag=True, default=None, help=text)
    if get_origin(kind) is dict:
        text = "A key to set; with no `=`, to remove."
        return click.Option(names, multiple=True, metavar="KEY=VALUE", callback=_pairs, help=text)
    if is_repeated:
        return click.Option(names, multiple=True, type=_type(get_args(kind)[0]), help=text)
    return click.Option(names, type=_type(kind), help=text)


def argument_for(name: str, field: FieldInfo, metavar: str) -> click.Argument:
    """`metavar` is in brackets where the argument is optional."""
    is_required = not metavar.startswith("[")
    kind = _type(field.annotation)
    shown = None if isinstance(kind, click.Choice) else metavar
    return click.Argument([name], type=kind, required=is_required, metavar=shown)


def given(values: Mapping[str, Any], root: str) -> dict[str, Any]:
    """What the user gave, with paths from the working folder made plain to the project."""
    return {
        name: [_placed(name, one, root) for one in value]
        if isinstance(value, tuple)
        else _placed(name, value, root)
        for name, value in values.items()
        if value not in (None, (), {})
    }


def _placed(name: str, value: Any, root: str) -> Any:
    if name not in _ROOTED + _ABSOLUTE or not isinstance(value, str):
        return value
    path, colon, rest = value.partition(":")
    if name in _ABSOLUTE:
        return os.path.abspath(value) if os.path.exists(value) else value
    if not os.path.isfile(path):
        return value
    return os.path.relpath(os.path.realpath(path), root).replace(os.sep, "/") + colon + rest


def _plain(annotation: Any) -> Any:
    """Without `Annotated` and `| None`."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return _plain(next(part for part in get_args(annotation) if part is not NoneType))
    return annotation


def _type(annotation: Any) -> Any:
    kind = _plain(annotation)
    if get_origin(kind) is Literal:
        return click.Choice(get_args(kind))
    return kind if kind in (int, float) else str


def _pairs(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str | None]:
    parts = (pair.partition("=") for pair in pairs)
    return {key: value if equals else None for key, equals, value in parts}
