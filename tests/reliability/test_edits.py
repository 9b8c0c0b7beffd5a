"""After any edits, renames and deletions, answers equal a fresh index's."""

from contextlib import closing

import pytest

from cqs_lsp.api.analysis import Analysis
from cqs_lsp.resolve import resolver
from tests.support.cases import resolution_cases
from tests.support.mutation import mutated
from tests.support.snapshots import assert_same, fresh_snapshot, snapshot

CASES = resolution_cases()


@pytest.mark.parametrize("name", CASES)
def test_answers_survive_units_falling_asleep(name, project, tmp_path, monkeypatch):
    expected = fresh_snapshot(project.write(CASES[name]).root, tmp_path / "other cache")
    monkeypatch.setattr(resolver, "MOST_USES", 0)
    monkeypatch.setattr(resolver, "MOST_USES_IF_HUGE", 0)
    analysis = Analysis()
    with closing(analysis):
        analysis.is_served = True
        analysis.workspace.configure([project.root.as_posix()], {})
        assert_same(analysis.answer(snapshot), expected, name)


@pytest.mark.parametrize("name", CASES)
def test_answers_do_not_depend_on_history(name, project, tmp_path, random, rounds):
    workspace = project.write(CASES[name]).analysis.workspace
    originals = {project.root / path: None for path in CASES[name]}
    originals = {path: path.read_text(encoding="utf-8") for path in originals}
    buffers = {}
    project.analysis.answer(snapshot)
    for step in range(10 * rounds):
        if step % 5 == 0:  # typing goes on in one file for a while
            path = random.choice(list(originals))
        uri, choice = path.as_uri(), random.random()
        if choice < 0.8:
            buffers[uri] = mutated(buffers.get(uri, originals[path]), random)
            buffers[uri] = buffers[uri] if choice < 0.6 else originals[path]
            workspace.set_buffer(uri, buffers[uri].encode())
        else:
            buffers.pop(uri, None)
            workspace.close_buffer(uri)
            if choice < 0.9 or not path.exists():
                path.write_bytes(mutated(originals[path], random).encode())
            elif choice < 0.95:
                path.replace(path.with_stem(random.choice(list(originals)).stem + "2"))
            else:
                path.unlink()
        fresh = fresh_snapshot(project.root, tmp_path / "other cache", buffers)
        assert_same(project.analysis.answer(snapshot), fresh, buffers)
        assert not [why for _, why in workspace.skipped() if "failed" in why], buffers
