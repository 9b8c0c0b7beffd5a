"""Search's background work: segments first, then the model, then vectors.

This module loads in every server, so it imports nothing of search before the work starts.
"""

from time import monotonic
from typing import TYPE_CHECKING, Any

from cqs_lsp.api.analysis import Analysis, Service

if TYPE_CHECKING:
    from cqs_lsp.api.search_state import SearchState

UNASKED_DELAY_SECONDS = 60  # the editor and other servers are starting too


class SearchService(Service):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._state: SearchState | None = None
        self._starts = monotonic() + UNASKED_DELAY_SECONDS

    @property
    def state(self) -> SearchState:
        if self._state is None:
            from cqs_lsp.api.search_state import SearchState

            self._state = SearchState(self.analysis)
        return self._state

    def hurry(self) -> None:
        self.state.hurry()

    def step(self) -> float | None:
        return None if self._state is None and monotonic() < self._starts else self.state.step()

    def status(self) -> dict[str, Any]:
        return self.state.status()

    def progress(self) -> tuple[str, int, int] | None:
        return self._state.progress() if self._state else None

    def close(self) -> None:
        if self._state is not None:
            self._state.close()
