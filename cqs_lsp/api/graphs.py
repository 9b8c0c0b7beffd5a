"""The parts of the graph, each made when first needed and kept until a file changes."""

from functools import cached_property
from typing import TYPE_CHECKING

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.graph.calls import Calls
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.links import Links
from cqs_lsp.graph.public import PublicApi

if TYPE_CHECKING:
    from cqs_lsp.graph.hooks import Hooks


class Graphs:
    """Get it with `analysis.derived(Graphs)`."""

    def __init__(self, analysis: Analysis) -> None:
        self.codebase = Codebase(analysis.resolver, analysis.checkpoint)
        self.links = Links(self.codebase)
        self.calls = Calls(self.codebase, self.links)
        self.api = PublicApi(self.codebase)

    @cached_property
    def hooks(self) -> Hooks:
        from cqs_lsp.graph.hooks import Hooks

        return Hooks(self.codebase)


def unread_files(analysis: Analysis) -> list[str]:
    """A warning, if there are source files whose uses we cannot know."""
    workspace = analysis.workspace
    paths = [
        workspace.relative(f.path) for f in workspace.files.values() if f.language and f.skipped
    ]
    paths += [listing.root for listing in workspace.disk.listings if listing.truncated]
    return [f"Uses may be missing: not indexed in full: {listed(sorted(paths))}"] if paths else []


def listed(names: list[str], most: int = 3) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
