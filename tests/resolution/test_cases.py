import pytest

from cqs_lsp.api import navigation, targets
from tests.support.cases import resolution_cases

CASES = resolution_cases()


@pytest.mark.parametrize("name", CASES)
def test_case(name, project):
    analysis = project.write(CASES[name]).analysis
    uses = [mark for mark in project.marks if mark.label[0] in ">?"]
    places = {m.label.rstrip("!"): m for m in project.marks if m not in uses}
    names = {mark.place: label for label, mark in places.items()}
    assert uses, "a case must mark a use"

    def meaning(mark):
        return targets.meaning(analysis, project.uri(mark.path), mark.line, mark.character)

    faults = []
    expected_references = {label: set() for label in places}
    for use in uses:
        wanted = set(filter(None, use.label[1:].split(",")))
        meant = meaning(use)
        found = [] if meant.certainty == "outside" else navigation.definition(analysis, meant)
        got = {names.get(project.place(one), project.place(one)) for one in found}
        if got != wanted or (meant.certainty == "possible") != (use.label[0] == "?"):
            faults.append(f"{use.place}: wanted {use.label}, got {meant.certainty} {got}")
        for label in wanted if use.label[0] == ">" else ():
            expected_references[label].add(use.place)
    for label, wanted in expected_references.items():
        mark = places[label]
        meant = meaning(mark)
        if meant.symbols:  # a file has no name to ask about
            got = {project.place(one) for one in navigation.references(analysis, meant, False)}
            if mark.place[1:] != (0, 0) and not wanted <= got:
                faults.append(f"references of {label} lack {sorted(wanted - got)}")
            if mark.label.endswith("!") and got - wanted:
                faults.append(f"references of {label} also hold {sorted(got - wanted)}")
    assert not faults, "\n".join(faults)
    assert not analysis.workspace.skipped()
