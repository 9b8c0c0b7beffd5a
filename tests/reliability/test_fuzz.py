"""Damaged source goes through every request with no exception and no position out of range."""

from pathlib import Path

import pytest

from cqs_lsp.api import hover, navigation, outline
from cqs_lsp.api.errors import UserError
from cqs_lsp.languages.registry import ENTRIES, entry_for_path
from cqs_lsp.resolve.definitions import meaning_at
from cqs_lsp.text.source import source_of_file
from tests.support.cases import resolution_cases
from tests.support.markup import strip_markers
from tests.support.mutation import mutated

MAX_SOURCE_BYTES = 40_000


def workspaces(language, folders):
    """Each is path -> text: the resolution cases, or else the files in the folders given."""
    if folders:
        paths = (path for folder in folders for path in sorted(Path(folder).rglob("*")))
        return [
            {path.name: source_of_file(path.read_bytes()).decode()}
            for path in paths
            if entry_for_path(path.name) is language and path.is_file()
            if path.stat().st_size < MAX_SOURCE_BYTES
        ]
    return [
        {path: strip_markers(path, text)[0] for path, text in files.items()}
        for files in resolution_cases().values()
        if language in map(entry_for_path, files)
    ]


def ranges_in(answer):
    if isinstance(answer, dict):
        yield from [answer] if answer.keys() == {"start", "end"} else ()
        answer = list(answer.values())
    if isinstance(answer, list):
        for part in answer:
            yield from ranges_in(part)


def ask_everything(analysis, unit, random):
    """Returns the answers whose positions are all in this file."""
    resolver, answers = analysis.resolver, [outline.outline(analysis, unit)]
    for row in unit.rows():
        resolver.type_of(unit, row)
    offsets = [unit.use(row).at for row in unit.rows()] + [d.at for d in unit.definitions]
    for offset in random.sample(offsets, min(len(offsets), 25)):
        meaning = meaning_at(resolver, unit, offset)
        places = [
            *navigation.definition(analysis, meaning),
            *navigation.implementation(analysis, meaning),
            *navigation.type_definition(analysis, unit, meaning),
            *navigation.references(analysis, meaning, True),
        ]
        answers += [place for place in places if place["uri"] == analysis.workspace.uri(unit.path)]
        hover.describe(analysis, unit, meaning)
    return answers


@pytest.mark.parametrize("language", ENTRIES, ids=lambda entry: entry.name)
def test_damaged_source(language, project, request, random, rounds):
    pool = workspaces(language, request.config.getoption("--sources"))
    if not pool:
        pytest.skip("the folders hold no source in this language")
    for _ in range(25 * rounds):
        files = dict(random.choice(pool))
        for path in random.choices(list(files), k=random.randint(1, 8)):
            files[path] = mutated(files[path], random)
        analysis = project.write({path: text.encode() for path, text in files.items()}).analysis
        for unit in analysis.resolver.all_units():
            lines = analysis.workspace.source(unit.file).decode().split("\n")
            for found in ranges_in(ask_everything(analysis, unit, random)):
                start, end = (tuple(found[key].values()) for key in ("start", "end"))
                assert (0, 0) <= start <= end, files
                assert end[1] <= len(lines[end[0]].encode("utf-16-le")) // 2, files
        project.command("cqs.deadCode", includePublic=True, minConfidence="low")
        assert not [why for _, why in analysis.workspace.skipped() if "malformed" not in why], files
        for path in files:
            (project.root / path).unlink()


DIFF = """diff --git a/a.py b/b.py
similarity index 80%
rename from a.py
rename to b.py
--- a/a.py
+++ b/b.py
@@ -1,3 +1,3 @@
 def load():
-    return 1
+    return 2
 load()
diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"
deleted file mode 100644
--- "a/caf\\303\\251.py"
+++ /dev/null
@@ -1 +0,0 @@
-def gone(): ...
\\ No newline at end of file
"""


def test_a_damaged_diff_is_read_or_refused(project, random, rounds):
    project.write({"b.py": "def load():\n    return 2\nload()\n"})
    outcomes = set()
    for _ in range(300 * rounds):
        try:
            project.command("cqs.impact", diff=mutated(mutated(DIFF, random), random))
            outcomes.add("read")
        except UserError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_damaged_manifests(project, random, rounds):
    for files in resolution_cases().values():
        if manifests := [path for path in files if not entry_for_path(path)]:
            project.write(files)
            for path in manifests * 10 * rounds:
                text = mutated(mutated(strip_markers(path, files[path])[0], random), random)
                resolver = project.write({path: text.encode()}).analysis.resolver
                for unit in resolver.all_units():
                    assert all(resolver.bind(unit, row).certainty for row in unit.rows())
            project.command("cqs.deadCode")
            for path in files:
                (project.root / path).unlink()
