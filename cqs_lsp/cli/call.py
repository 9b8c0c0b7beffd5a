"""One call of the CLI: its project, and the host that answers for it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.host import Host
from cqs_lsp.api.items import Json
from cqs_lsp.api.rendering import render
from cqs_lsp.cli import terminal
from cqs_lsp.text.lines import Encoding
from cqs_lsp.text.paths import spelled_path
from cqs_lsp.workspace.workspace import Workspace


def ask[T](root: str, question: Callable[[Analysis], T], as_json: bool) -> T:
    """JSON counts columns as LSP does by default; text counts characters."""
    with _host(root, "utf-16" if as_json else "utf-32") as host:
        answer, problems = host.ask(lambda a: (question(a), _problems(a.workspace)))
    terminal.print_notices(problems)
    return answer


def _problems(workspace: Workspace) -> list[str]:
    malformed = workspace.project.malformed.items()
    return workspace.problems + [f"{workspace.relative(path)}: {why}" for path, why in malformed]


def show(command: str, result: Json, as_json: bool, with_code: bool = True) -> None:
    if as_json:
        terminal.print_json(result)
    else:
        terminal.print_rendered(render(command, result, shown_path), with_code)


def shown_path(uri: str) -> str:
    """From the working folder, so that an editor or a terminal can open it."""
    path = spelled_path(uri) or uri
    with suppress(ValueError):  # on another drive
        return os.path.relpath(path)
    return path


@contextmanager
def _host(root: str, encoding: Encoding) -> Iterator[Host]:
    bar = terminal.ProgressBar()
    host = Host([root], encoding, is_lasting=False, on_progress=bar.observe)
    try:
        yield host
    finally:
        host.close()
        bar.close()
