import pytest

from tests.support.project import Project


@pytest.fixture
def noted(shop):
    for fields in (
        {"title": "Coupons: they expire", "problem": "Stale coupon", "solution": "Check the date"},
        {"title": "Floats drift", "category": "mistake", "body": "A coupon was a cent off."},
        {"title": "Batch it", "category": "optimisation", "body": "One coupon query a cart."},
    ):
        shop.command("cqs.notes", action="add", **fields)
    return shop


def test_a_note_is_one_result_with_its_fields(noted, names):
    (found,) = noted.command("cqs.search", query="stale date", scope="notes")["results"]
    assert (found["name"], found["kind"]) == ("Coupons: they expire", "lesson")
    assert "Check the date" in found["code"]
    assert noted.command("cqs.notes", id=found["id"])["notes"][0]["uri"] == found["uri"]
    assert "Floats drift" in names("search", query="floats")
    assert names("search", query="floats", scope="docs") == []


def test_kind_and_category_filters(noted, names):
    asked = {"query": "coupon", "scope": "notes"}
    assert len(names("search", **asked)) == 3
    assert set(names("search", **asked, kinds=["insight"])) == {"Floats drift", "Batch it"}
    assert names("search", **asked, categories=["mistake"]) == ["Floats drift"]
    assert names("search", **asked, kinds=["lesson"], categories=["mistake"]) == []


def test_notes_of_further_projects(noted, names, tmp_path):
    other = Project(tmp_path.resolve() / "other")
    other.command("cqs.notes", action="add", title="Coupon leak", category="mistake")
    other.command("cqs.status", wait=True)
    other.close()
    found = names("search", query="coupon", categories=["mistake"], projects=[str(other.root)])
    assert set(found) == {"Floats drift", "Coupon leak"}


def test_a_malformed_note_is_found_by_its_words(project, names):
    project.write({".cqs/notes/bad.md": "---\n: [\n---\nzebra"})
    assert names("search", query="zebra", scope="notes") == ["bad.md"]


def test_ignored_notes_are_not_missed_silently(noted, names):
    noted.write({".gitignore": ".cqs/\n"})
    answer = noted.command("cqs.search", query="coupon", scope="notes")
    assert "add '.cqs/notes/*' to `include`" in answer["notices"][0]
    noted.write({"cqs.toml": "include = ['.cqs/notes/*']"})
    assert len(names("search", query="coupon", scope="notes")) == 3


def test_the_session_suggests_notes_and_symbols(noted):
    noted.command("cqs.session", action="set", task="rounding is a cent off")
    suggested = noted.command("cqs.session", action="suggest")["suggestions"]
    assert suggested["symbols"][0]["name"] == "round_to_cents"
    assert suggested["notes"][0]["title"] == "Floats drift"
