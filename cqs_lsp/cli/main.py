"""The `cqs-lsp` command group, and what its exit statuses mean."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from cqs_lsp import __version__
from cqs_lsp.api.errors import UserError
from cqs_lsp.cli.catalogue import SUBCOMMANDS

FAILED = 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals
_ROOT_MARKERS = ("cqs.toml", ".git", ".hg", ".jj")
_EPILOG = """\b
With no command, cqs-lsp is a language server on standard input and output.
A TARGET is Class.method, path.py:Class.method, path:line[:column] or a path.
Exit status: 0 done, 1 a --check found something, 2 a wrong call or a failure.
Completion: eval "$(_CQS_LSP_COMPLETE=bash_source cqs-lsp)" (or zsh_, fish_)."""


class Subcommands(click.Group):
    """Builds only the subcommand that runs, since each loads a different part of the api."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from cqs_lsp.cli.subcommands import build

        return build(cmd_name) if cmd_name in SUBCOMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in SUBCOMMANDS.items()])


@click.group(
    cls=Subcommands,
    epilog=_EPILOG,
    no_args_is_help=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-C",
    "folder",
    type=click.Path(exists=True, file_okay=False),
    help="The project, and where to run. [default: the repository around the working folder]",
)
@click.version_option(__version__, prog_name="cqs-lsp")
@click.pass_context
def cli(context: click.Context, folder: str | None) -> None:
    """Navigation, search, change impact and dead code for a whole repository."""
    if folder:
        os.chdir(folder)
    here = Path.cwd()
    # A repository of dotfiles does not make the home folder the project.
    around = [] if folder else [p for p in (here, *here.parents) if p != Path.home()]
    roots = (p for p in around if any((p / marker).exists() for marker in _ROOT_MARKERS))
    context.obj = next(roots, here).as_posix()


def run() -> NoReturn:
    gc.set_threshold(100_000, 50, 100)
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    status = _status()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):
            stream.flush()
    if "multiprocessing" in sys.modules:  # it has semaphores to give back
        sys.exit(status)
    os._exit(status)  # freeing an index object by object takes as long as a warm answer


def _status() -> int:
    try:
        return cli.main(prog_name="cqs-lsp", standalone_mode=False) or 0
    except click.ClickException as error:
        message = error.format_message()
    except click.Abort:
        return INTERRUPTED
    except SystemExit as exit:  # click leaves so after completing, and when the pipe has closed
        return PIPE_CLOSED if exit.code else 0
    except (UserError, OSError) as error:
        message = str(error)
    except Exception as error:
        message = f"internal error: {error!r}"
    from cqs_lsp.api.rendering import without_controls

    print(f"cqs-lsp: {without_controls(message)}", file=sys.stderr)
    return FAILED
