"""The search index and the model of one analysis, and waiting for as much as a question needs."""

import math
import os
from collections.abc import Collection, Sequence
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any

from cqs_lsp.api.analysis import WORKER_POLL_SECONDS, Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.search.catalog import FILES_WORTH_WORKERS, Catalog, was_indexed
from cqs_lsp.search.corpus import Corpus
from cqs_lsp.search.embedding.loader import RETRY_SECONDS, Loader, is_known
from cqs_lsp.search.embedding.model import Choice
from cqs_lsp.search.zones import Zone
from cqs_lsp.text.paths import canonical, spelled_path
from cqs_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from cqs_lsp.search.embedding.semantics import Semantics

QUIET_SECONDS = 2  # after an edit, before the background takes it up
CARDS_PER_QUERY = 40  # if no more are missing, a query embeds them all
MODEL_WAIT_SECONDS = 5
NO_MODEL = "none"
_POLL_SECONDS = 0.005
_EMBEDDING_POLL_SECONDS = 0.1  # a job takes several times as long


class SearchState:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._workspace = analysis.workspace
        self._catalog: Catalog | None = None
        self._projects: dict[str, Catalog] = {}
        self._corpus = Corpus([])
        self._chosen: tuple[Choice, str] | None = None
        self._loader: Loader | None = None
        self._semantics: Semantics | None = None
        self._is_used = False  # until then, embedding takes one core
        self._is_awaited = False
        self._tried = 0.0
        self._last_change = self._workspace.revision, 0.0

    @property
    def catalog(self) -> Catalog:
        if self._catalog is None or self._catalog.roots != self._workspace.roots:
            if self._catalog is not None:
                self._catalog.close()
            self._catalog = Catalog(self._workspace, self._analysis.checkpoint)
        return self._catalog

    # Questions

    def corpus(self, zones: Collection[Zone], projects: Sequence[str] = ()) -> Corpus:
        """Waits for the files of these zones. A server may leave the others to the background."""
        self._is_used = True
        catalogs = [self.catalog, *map(self._project, dict.fromkeys(projects))]
        for catalog in dict.fromkeys(catalogs):
            catalog.sync()
            may_leave = self._analysis.is_served and catalog is self._catalog
            is_long = len(catalog.pending) > 4 * FILES_WORTH_WORKERS
            needed = set(zones if may_leave and is_long else Zone)
            while not needed.isdisjoint(catalog.pending.values()) and catalog.step():
                self._analysis.checkpoint()
                sleep(WORKER_POLL_SECONDS * catalog.waits_for_workers)
        return self._corpus_of(list(dict.fromkeys(catalogs)))

    def start_model(self, retry_after: float = math.inf) -> Loader | None:
        """Returns at once; the model loads beside whatever the caller does next. A failure that
        is older than `retry_after` seconds is tried again."""
        settings = self._workspace.settings
        chosen = Choice.of(settings), settings.device
        if chosen != self._chosen or (
            self.model_problem and monotonic() - self._tried > retry_after
        ):
            if self._semantics is not None:
                self._semantics.close()
            self._chosen, self._semantics, self._loader = chosen, None, None
            if settings.model != NO_MODEL:
                self._loader = Loader(chosen[0], self._workspace.store, self._is_awaited)
            self._tried = monotonic()
        return self._loader

    def semantics(self, corpus: Corpus) -> Semantics | None:
        """None without a model, and in a server while it downloads; `model_problem` says why."""
        self._wait_for(self.start_model(RETRY_SECONDS))
        semantics = self._loaded_semantics()
        if semantics is None:
            return None
        if self._workspace.settings.device == "cuda":
            while not semantics.probe_device():
                self._analysis.checkpoint()
                sleep(WORKER_POLL_SECONDS)
            if semantics.cuda_problem:
                raise UserError(self.model_problem)
        semantics.follow(corpus)
        if len(missing := semantics.missing()) <= CARDS_PER_QUERY:
            semantics.fill(missing)
        return semantics

    def notices(self, wants_meaning: bool, has_meaning: bool) -> list[str]:
        """Why the last answer may be short of the best."""
        notices = [self.catalog.problem]
        if pending := len(self.catalog.pending):
            notices.append(f"{pending:,} files of tests, examples and data are not indexed yet")
        if has_meaning and self._semantics:
            done, total = self._semantics.counts()
            remedy = "" if self._analysis.is_served else "; `cqs-lsp index` embeds the rest"
            if done < total:
                notices += [
                    f"{done:,} of {total:,} blocks are embedded{remedy}",
                    self.model_problem,
                ]
        elif wants_meaning and self._loader:
            reason = self.model_problem or "the model is still loading"
            notices.append(f"ranked by words alone: {reason}")
        return list(filter(None, notices))

    @property
    def model_problem(self) -> str:
        loader, semantics = self._loader, self._semantics
        if semantics and semantics.cuda_problem and self._workspace.settings.device == "cuda":
            return (
                f"device is 'cuda', but {semantics.cuda_problem}; install cqs-lsp's `cuda` extra "
                "and an NVIDIA driver, or set device to 'auto'"
            )
        return (semantics and semantics.problem) or (loader and loader.problem) or ""

    # Background work

    def hurry(self) -> None:
        if not self._is_awaited:
            self._is_used = self._is_awaited = True
            self.start_model(retry_after=10)

    def step(self) -> float | None:
        if self._last_change[0] != self._workspace.revision:
            self._last_change = self._workspace.revision, monotonic()
        if not self._is_awaited and monotonic() < self._last_change[1] + QUIET_SECONDS:
            return None
        catalog, loader = self.catalog, self.start_model()
        if catalog.step():
            return WORKER_POLL_SECONDS * catalog.waits_for_workers
        if loader and loader.is_pending():
            return WORKER_POLL_SECONDS
        if semantics := self._loaded_semantics():
            semantics.follow(self._corpus_of([catalog]))
            if self._workspace.settings.device == "cuda" and not semantics.probe_device():
                return WORKER_POLL_SECONDS
            if not self.model_problem and semantics.step(self._is_used):
                return _EMBEDDING_POLL_SECONDS * semantics.waits_for_workers
            semantics.close()
        if self._is_awaited:
            self._is_awaited, self._tried = False, monotonic()
        return None

    def progress(self) -> tuple[str, int, int] | None:
        if self._catalog and (pending := len(self._catalog.pending)) >= FILES_WORTH_WORKERS:
            total = len(self._workspace.files)
            return "Indexing for search", total - pending, total
        if self._loader and _is_downloading(self._loader):
            done, total = self._loader.downloaded
            return "Downloading the search model (MB)", done >> 20, total >> 20
        if self._semantics and self._semantics.waits_for_workers:
            return "Embedding", *self._semantics.counts()
        return None

    def status(self) -> dict[str, Any]:
        catalog, settings = self.catalog, self._workspace.settings
        catalog.sync()
        corpus = self._corpus_of([catalog])
        # Asking for the status starts no download.
        if is_known(Choice.of(settings), self._workspace.store):
            self._wait_for(self.start_model())
        semantics = self._loaded_semantics()
        if semantics:
            semantics.follow(corpus)
        wanted = 0 if settings.model == NO_MODEL else int(corpus.wants_vector.sum())
        vectors = semantics.counts()[0] if semantics else 0
        return {
            "model": None if settings.model == NO_MODEL else settings.model,
            "device": semantics and (semantics.device or "cpu"),
            "search": {
                "blocks": int(corpus.live.sum()),
                "pendingFiles": len(catalog.pending),
                "vectors": vectors,
                "pendingVectors": wanted - vectors,
                "embedded": semantics.embedded if semantics else 0,
                "indexDevice": semantics and semantics.index.device,
                "problem": self.model_problem or catalog.problem or None,
            },
        }

    def close(self) -> None:
        for catalog in filter(None, [self._catalog, *self._projects.values()]):
            catalog.close()
        for catalog in self._projects.values():
            catalog.workspace.save()
        if self._semantics:
            self._semantics.close()

    def _wait_for(self, loader: Loader | None) -> None:
        """A server does not wait for a download, nor long for anything else."""
        deadline = monotonic() + MODEL_WAIT_SECONDS
        while loader and loader.is_pending(_POLL_SECONDS):
            if self._analysis.is_served and (_is_downloading(loader) or monotonic() > deadline):
                return
            self._analysis.checkpoint()

    def _loaded_semantics(self) -> Semantics | None:
        loader = self._loader
        if self._semantics is None and loader and not loader.is_pending() and loader.loaded:
            from cqs_lsp.search.embedding.semantics import Semantics

            store, device = self._workspace.store, self._workspace.settings.device
            self._semantics = Semantics(loader.loaded, store, device, self._analysis.checkpoint)
        return self._semantics

    def _corpus_of(self, catalogs: list[Catalog]) -> Corpus:
        if self._corpus.versions != [(catalog, catalog.version) for catalog in catalogs]:
            self._corpus = Corpus(catalogs)
        return self._corpus

    def _project(self, spelled: str) -> Catalog:
        """Only a folder that the user has indexed, so that no caller can open any other."""
        store, roots = self._workspace.store, self._workspace.roots
        path = spelled_path(spelled) or os.path.expanduser(spelled).replace("\0", "")
        root = canonical(os.path.join(*roots[:1], path))
        if root in roots:
            return self.catalog
        if root not in self._projects:
            if not was_indexed(store, root):
                raise UserError(f"projects: {spelled} is not indexed; run `cqs-lsp index` in it")
            workspace = Workspace(store, lambda: None)
            workspace.configure([root], {})
            self._projects[root] = Catalog(workspace, self._analysis.checkpoint)
        self._projects[root].workspace.refresh()
        return self._projects[root]


def _is_downloading(loader: Loader) -> bool:
    done, total = loader.downloaded
    return done < total and not loader.problem
