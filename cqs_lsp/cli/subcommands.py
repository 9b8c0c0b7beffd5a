"""Builds the subcommands. Their options are the fields of the workspace commands' arguments."""

import shlex
import sys
from typing import Any

import click

from cqs_lsp.api.commands import arguments_of, run_command
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.items import Json
from cqs_lsp.cli import call, options, terminal
from cqs_lsp.cli.catalogue import SUBCOMMANDS, Subcommand
from cqs_lsp.text.paths import uri_of_path
from cqs_lsp.text.source import source_of_file

_FOR_EDITORS = ("text_document", "position")
_JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print the result as JSON.")


def build(name: str) -> click.Command:
    entry = SUBCOMMANDS[name]
    if entry.command:
        command = _VARIANTS.get(name, Plain)(entry).as_click()
    else:
        from cqs_lsp.cli import upkeep

        command = getattr(upkeep, name)
    examples = "".join(f"\n  cqs-lsp {name} {example}".rstrip() for example in entry.examples)
    command.name, command.help, command.epilog = name, entry.summary, f"\b\nExamples:{examples}"
    return command


class Plain:
    """Passes the options to the command and prints its result."""

    extras: tuple[click.Option, ...] = ()
    """Options that the command does not know. They replace its fields of the same name."""

    def __init__(self, entry: Subcommand) -> None:
        self.entry = entry
        self.chosen: dict[str, Any] = {}  # the values of `extras`

    def as_click(self) -> click.Command:
        entry, fields = self.entry, arguments_of(self.entry.command).model_fields
        taken = {*_FOR_EDITORS, *entry.positional, *entry.fixed, *(e.name for e in self.extras)}
        parameters: list[click.Parameter] = [
            *(options.argument_for(n, fields[n], shown) for n, shown in entry.positional.items()),
            *(options.option_for(n, field) for n, field in fields.items() if n not in taken),
            *self.extras,
            _JSON,
        ]
        return click.Command(None, params=parameters, callback=click.pass_obj(self._run))

    def _run(self, root: str, /, as_json: bool, **values: Any) -> int:
        self.chosen = {str(extra.name): values.pop(str(extra.name)) for extra in self.extras}
        arguments = self.arguments(options.given(values, root) | dict(self.entry.fixed))
        command = self.entry.command
        result = call.ask(root, lambda a: run_command(a, command, arguments), as_json)
        return self.finish(result, as_json)

    def arguments(self, given: Json) -> Json:
        return given

    def finish(self, result: Json, as_json: bool) -> int:
        """Prints the result, and returns the exit status."""
        call.show(self.entry.command, result, as_json)
        return 0


class Search(Plain):
    extras = (
        click.Option(
            ["--code/--no-code"],
            default=None,
            help="Print each result's code. [default: on a terminal]",
        ),
    )

    def finish(self, result: Json, as_json: bool) -> int:
        with_code = sys.stdout.isatty() if self.chosen["code"] is None else self.chosen["code"]
        call.show(self.entry.command, result, as_json, with_code)
        return 0


class Deps(Plain):
    extras = (click.Option(["--reverse"], is_flag=True, help="List the files that import it."),)

    def arguments(self, given: Json) -> Json:
        return given | {"relation": "importedBy"} if self.chosen["reverse"] else given


class Impact(Plain):
    extras = (
        click.Option(
            ["--diff"], type=click.File("rb"), help="A file that holds a unified diff; - for input."
        ),
        click.Option(
            ["--format"],
            type=click.Choice(["text", "tests", "commands", "mermaid"]),
            default="text",
            help="`tests` prints a test runner's arguments; `commands` whole command lines.",
        ),
    )

    def arguments(self, given: Json) -> Json:
        if diff := self.chosen["diff"]:
            given["diff"] = source_of_file(diff.read()).decode()
        return given if self.chosen["format"] in ("text", "mermaid") else {"limit": 0} | given

    def finish(self, result: Json, as_json: bool) -> int:
        if as_json or self.chosen["format"] == "text":
            return super().finish(result, as_json)
        from cqs_lsp.api import formats

        if self.chosen["format"] == "mermaid":
            print(formats.mermaid(result))
            return 0
        by_runner = formats.runner_arguments(result)
        with_name = self.chosen["format"] == "commands"
        if len(by_runner) > 1 and not with_name:
            raise UserError(f"the tests need {' and '.join(by_runner)}: use --format commands")
        for runner, lines in by_runner.items():
            for line in lines:
                print(f"{runner} " * with_name + shlex.join(line))
        terminal.print_notices(result.get("warnings", ()))
        return 0


class Dead(Plain):
    extras = (
        click.Option(["--check"], is_flag=True, help="Exit with 1 if anything is listed."),
        click.Option(["--format"], type=click.Choice(["text", "sarif"]), default="text"),
    )

    def finish(self, result: Json, as_json: bool) -> int:
        if self.chosen["format"] == "sarif":
            from cqs_lsp.api.formats import sarif

            terminal.print_json(sarif(result, uri_of_path(click.get_current_context().obj)))
        else:
            super().finish(result, as_json)
        return int(self.chosen["check"] and bool(result["results"]))


_VARIANTS = {"search": Search, "similar": Search, "deps": Deps, "impact": Impact, "dead": Dead}
