"""`cqs.status` and `cqs.reindex`."""

from collections import Counter

from pydantic import Field

from cqs_lsp import __version__
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.arguments import Arguments
from cqs_lsp.api.errors import NotYet
from cqs_lsp.api.items import Json
from cqs_lsp.store.blobs import Store, cache_folder


class StatusArguments(Arguments):
    wait: bool = Field(False, description="Answer once the files and vectors are indexed.")


def status(analysis: Analysis, arguments: StatusArguments) -> Json:
    analysis.start_standing_services()
    if arguments.wait:
        for service in analysis.services.values():
            service.hurry()
        if analysis.step() is not None:
            raise NotYet
    return report(analysis)


def reindex(analysis: Analysis, arguments: Arguments) -> Json:
    """Walks and reads every file again, trusting no time stamp or watcher."""
    analysis.workspace.rescan()
    analysis.refresh()
    analysis.workspace.index.complete()
    return status(analysis, StatusArguments(wait=False))


def clear_cache() -> None:
    store = Store(cache_folder())
    store.clear()
    store.close()


def report(analysis: Analysis) -> Json:
    workspace, index = analysis.workspace, analysis.workspace.index
    languages = Counter(f.language.name for f in workspace.files.values() if f.language)
    progress = analysis.progress()
    looked_up = index.hits + index.misses
    result = {
        "version": __version__,
        "roots": [workspace.uri(root) for root in workspace.roots],
        "files": languages.total(),
        "indexed": index.indexed,
        "otherFiles": len(workspace.files) - languages.total(),
        "languages": dict(languages.most_common()),
        "progress": progress and dict(zip(("title", "done", "total"), progress, strict=True)),
        "skipped": [
            {"path": workspace.relative(path) or path, "uri": workspace.uri(path), "reason": reason}
            for path, reason in workspace.skipped()
        ],
        "problems": workspace.problems,
        "watching": workspace.disk.is_watched,
        "cache": {
            "folder": str(workspace.store.folder),
            "bytes": workspace.store.size(),
            "hits": index.hits,
            "misses": index.misses,
            "hitRate": index.hits / looked_up if looked_up else None,
        },
    }
    for service in analysis.services.values():
        result |= service.status()
    return result
