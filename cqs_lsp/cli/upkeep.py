"""The subcommands that are not one workspace command."""

import click

from cqs_lsp.api import status as api
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.graph_service import GraphService
from cqs_lsp.api.items import Json
from cqs_lsp.cli import call

_json_option = click.option("--json", "as_json", is_flag=True, help="Print the status as JSON.")


@click.command()
@click.option("--no-embed", is_flag=True, help="Build only what navigation needs.")
@_json_option
@click.pass_obj
def index(root: str, no_embed: bool, as_json: bool) -> None:
    def build(analysis: Analysis) -> Json:
        analysis.workspace.index.complete()
        if no_embed:
            return api.report(analysis)
        if (graph := analysis.service(GraphService)).is_affordable:
            graph.current()
        return api.status(analysis, api.StatusArguments(wait=True))

    call.show("cqs.status", call.ask(root, build, as_json), as_json)


@click.command()
@click.option("--clear-cache", is_flag=True, help="First empty the cache of every project.")
@_json_option
@click.pass_obj
def status(root: str, clear_cache: bool, as_json: bool) -> None:
    if clear_cache:
        api.clear_cache()
    result = call.ask(root, lambda a: api.status(a, api.StatusArguments(wait=False)), as_json)
    call.show("cqs.status", result, as_json)


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False))
@click.option("--read-only", is_flag=True, help="Leave out the tools that write: notes, session.")
@click.pass_obj
def mcp(root: str, folders: tuple[str, ...], read_only: bool) -> None:
    from cqs_lsp.mcp.server import serve

    serve(folders or [root], read_only)
