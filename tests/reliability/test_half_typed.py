import pytest

from cqs_lsp.api import navigation, targets
from tests.support.samples import SAMPLE_PATHS, sample

TYPED = ["first(", "first(first(1, ", "first([1, 2", "first(1, // and", "if (first(1)) {", "first("
         "1).", 'first("a', "x = {"]  # fmt: skip


@pytest.mark.parametrize("path", SAMPLE_PATHS)
def test_the_rest_of_the_file_still_navigates(path, project):
    lost = []
    for typed in TYPED:
        typed = typed.replace("//", "#") if path.endswith((".py", ".rb")) else typed
        analysis = project.write({path: sample(path, typed)}).analysis
        use = project.mark("use")
        meant = targets.meaning(analysis, project.uri(path), use.line, use.character)
        found = project.labels(navigation.definition(analysis, meant))
        if (found, meant.certainty) != (["till"], "resolved"):
            lost.append(typed)
    assert not lost
