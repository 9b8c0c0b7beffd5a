"""What the benchmarks share: a scratch copy, questions to ask of it, clocks and memory."""

import os
import random
import shutil
import statistics
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import psutil

from benchmarks.corpora import folder_of
from cqs_lsp.api.host import Host
from cqs_lsp.facts import expressions as x
from cqs_lsp.resolve.naming import is_outlined
from tests.support.cli import EXECUTABLE


class Place(NamedTuple):
    path: Path
    line: int
    character: int
    name: str

    @property
    def at(self):
        position = {"line": self.line, "character": self.character}
        return {"textDocument": {"uri": self.path.as_uri()}, "position": position}

    @property
    def symbol(self):
        return f"{self.path}:{self.line + 1}:{self.character + 1}"


class Questions(NamedTuple):
    files: list[Path]
    uses: list[Place]
    functions: list[Place]
    types: list[Place]
    commonest: Place  # the type whose name the most files hold


@contextmanager
def scratch_copy(name):
    """With an empty cache of its own."""
    with TemporaryDirectory() as scratch:
        os.environ.update(CQS_CACHE_DIR=f"{scratch}/cache", CQS_STATE_DIR=f"{scratch}/state")
        yield shutil.copytree(folder_of(name), Path(scratch).resolve() / "project", symlinks=True)


def questions_for(root, count):
    """Seeded, and from as many different files as there are."""
    chance = random.Random(0)

    def choose(analysis):
        index = analysis.workspace.index
        index.complete()
        paths = sorted(path for path, file in analysis.workspace.files.items() if file.language)
        found = {"uses": [], "functions": [], "types": []}
        for unit in filter(None, map(analysis.resolver.unit, chance.choices(paths, k=8 * count))):
            uses = [u for u in map(unit.use, unit.rows()) if not u.traits & x.IMPLICIT]
            symbols = map(unit.symbol, range(1, len(unit.definitions)))
            named = [s.definition for s in symbols if is_outlined(s) and s.is_shared]
            for key, options in (
                ("uses", uses),
                ("functions", [d for d in named if d.kind in ("function", "method")]),
                ("types", [d for d in named if d.kind in ("class", "struct", "interface")]),
            ):
                if options and len(found[key]) < count:
                    found[key].append(_place(unit, chance.choice(options)))
        resolver, family = (
            analysis.resolver,
            analysis.resolver.unit(str(found["types"][0].path)).family,
        )
        names = (key for its, key in index.all_keys() if its == family and key[:1].isupper())
        counts = _file_counts(analysis)
        commonest = next(
            _place(symbol.unit, symbol.definition)
            for name in sorted(names, key=lambda name: (-counts[name], name))
            for symbol in resolver.defined(family, name, name)
            if symbol.definition.kind in ("class", "struct", "interface")
        )
        return Questions(list(map(Path, paths)), **found, commonest=commonest)

    host = Host([root], "utf-32", is_lasting=False)
    try:
        return host.ask(choose)
    finally:
        host.close()


def _file_counts(analysis):
    summaries = (file.summary for file in analysis.workspace.files.values() if file.summary)
    return Counter(word for summary in summaries for word in summary.words.split("\n"))


def _place(unit, named):
    return Place(Path(unit.path), *unit.lines.position(named.at, "utf-32").values(), named.name)


def milliseconds(action, /, *arguments, **options):
    start = perf_counter()
    action(*arguments, **options)
    return (perf_counter() - start) * 1000


def spread(times):
    """The median and the 95th percentile."""
    return statistics.median(times), sorted(times)[min(len(times) * 95 // 100, len(times) - 1)]


def megabytes(pid):
    """Resident, with its children."""
    total = 0
    with suppress(psutil.Error):
        for process in psutil.Process(pid), *psutil.Process(pid).children(recursive=True):
            total += process.memory_info().rss
    return total / 1e6


def timed_with_peak(*arguments):
    """Milliseconds and peak megabytes of one call of the CLI."""
    start, peak = perf_counter(), 0
    with subprocess.Popen([EXECUTABLE, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    assert process.returncode == 0
    return (perf_counter() - start) * 1000, peak
