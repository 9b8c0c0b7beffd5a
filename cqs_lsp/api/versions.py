"""The workspace as it was, or would be, with some files different."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.text.paths import spelled_path


@contextmanager
def other_version(analysis: Analysis, sources: Mapping[str, bytes | None]) -> Iterator[Analysis]:
    """The files that differ are buffers, so nothing is checked out. A missing one is empty."""
    workspace = analysis.workspace
    other = Analysis(analysis.encoding, workspace.store.folder)
    other.on_checkpoint = lambda _: analysis.checkpoint()
    try:
        other.workspace.configure(
            [spelled_path(workspace.uri(root)) or root for root in workspace.roots],
            workspace.settings.model_dump(exclude_unset=True),
        )
        unsaved = {path: buffer.source for path, buffer in workspace.buffers.items()}
        for path, source in {**unsaved, **sources}.items():
            other.workspace.set_buffer(workspace.uri(path), source or b"")
        other.refresh()
        yield other
    finally:
        other.close()
