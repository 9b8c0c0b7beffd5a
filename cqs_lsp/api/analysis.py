"""One workspace and all that is derived from it. It belongs to a single thread."""

import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from math import inf
from pathlib import Path
from typing import Any

from cqs_lsp.api.errors import Superseded
from cqs_lsp.resolve.edits import carry_over
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.store.blobs import Store, cache_folder
from cqs_lsp.text.lines import Encoding
from cqs_lsp.workspace.index import Outdated
from cqs_lsp.workspace.workspace import Workspace

STANDING_SERVICES = (
    "cqs_lsp.api.warming:Warming",
    "cqs_lsp.api.search_service:SearchService",
    "cqs_lsp.api.graph_service:GraphService",
)
"""Each "module:class" that starts by itself once the files are indexed."""
MAX_RESOLVED_USES = 2_000_000  # a unit that sleeps keeps its symbols
WORKER_POLL_SECONDS = 0.02
log = logging.getLogger(__name__)


def collect_garbage() -> None:
    gc.unfreeze()
    gc.collect()


class Service:
    """State that outlives a question, such as the search index. `Analysis.service` makes one."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    def step(self) -> float | None:
        """Does a little background work. Returns the seconds to the next step; None when done."""
        return None

    def hurry(self) -> None:
        """Someone is waiting for the background work: put none of it off."""

    def status(self) -> dict[str, Any]:
        """Fields to add to `cqs.status`."""
        return {}

    def progress(self) -> tuple[str, int, int] | None:
        """While there is long work: its title, how much is done, and of how much."""
        return None

    def close(self) -> None:
        pass


class Analysis:
    def __init__(self, encoding: Encoding = "utf-16", cache: Path | None = None) -> None:
        self.encoding = encoding
        self.workspace = Workspace(Store(cache or cache_folder()), self.checkpoint)
        self.on_checkpoint: Callable[[bool], None] | None = None
        self.is_served = False  # whether background work goes on between questions
        self.services: dict[type[Service], Service] = {}
        self._resolver = Resolver(self.workspace)
        self._derived: dict[object, Any] = {}
        self._is_refreshing = False
        self._is_saved = False

    @property
    def resolver(self) -> Resolver:
        return self._resolver

    def checkpoint(self) -> None:
        """Call this often in long work. It may raise `Interrupted`, or run other questions, so
        anything shared must be whole at that moment."""
        if self.on_checkpoint is not None:
            derived = self._derived
            self.on_checkpoint(self._resolver.memo.is_idle and not self._is_refreshing)
            if self._derived is not derived:
                raise Superseded

    def refresh(self, asked: float = inf) -> None:
        self._is_refreshing = True
        try:
            self.workspace.refresh(asked)
        finally:
            self._is_refreshing = False
        if self._resolver.revision != self.workspace.revision:
            self._derived = {}
            if not carry_over(self._resolver):
                self._resolver = Resolver(self.workspace, is_frugal=self.is_served)

    def shed(self) -> None:
        """Lets go of what has been loaded once it is too much. Call it between questions."""
        if self._resolver.loaded_uses > MAX_RESOLVED_USES:
            self._resolver, self._derived = Resolver(self.workspace, is_frugal=True), {}
            collect_garbage()

    def answer[T](self, question: Callable[[Analysis], T], asked: float = inf) -> T:
        """Runs a question on the files as they are, or were at some time since it was asked."""
        for time in asked, inf:
            self.refresh(time)
            with suppress(Outdated):
                result = question(self)
                if not self.workspace.index.outdated:  # no file changed under it
                    return result
        self.refresh()
        return question(self)

    def derived[T](self, make: Callable[[Analysis], T]) -> T:
        """What `make` returns, kept until a file changes."""
        if make not in self._derived:
            self._derived[make] = make(self)
        kept: T = self._derived[make]
        return kept

    def service[S: Service](self, kind: type[S]) -> S:
        if kind not in self.services:
            self.services[kind] = kind(self)
        service = self.services[kind]
        assert isinstance(service, kind)
        return service

    def start_standing_services(self) -> None:
        for home in STANDING_SERVICES:
            module, name = home.split(":")
            self.service(getattr(import_module(module), name))

    def step(self) -> float | None:
        """A little background work, most urgent first. Returns as `Service.step` does."""
        workspace = self.workspace
        if workspace.index.pending:
            workspace.index.step()
            return WORKER_POLL_SECONDS if workspace.index.waits_for_workers else 0
        if not self._is_saved:
            self._is_saved = True
            workspace.index.close()
            workspace.save()
            workspace.store.trim()
            workspace.index.prepare()
            return 0
        self.start_standing_services()
        pauses = [
            p for service in list(self.services.values()) if (p := service.step()) is not None
        ]
        return min(pauses, default=None)

    def progress(self) -> tuple[str, int, int] | None:
        if pending := self.workspace.index.pending:
            total = self.workspace.index.indexed + pending
            return "Indexing", total - pending, total
        return next(filter(None, (s.progress() for s in self.services.values())), None)

    def close(self) -> None:
        for service in self.services.values():
            service.close()
        self.workspace.close()
