"""Damaged source goes through every request with no exception and no position out of range."""

from pathlib import Path

import pytest

from cqs_lsp.api import hover, navigation, outline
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
        pytest.skip("no source in this language")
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
        assert not analysis.workspace.skipped(), files
        for path in files:
            (project.root / path).unlink()
