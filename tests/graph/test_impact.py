from textwrap import dedent

import pytest

from cqs_lsp.api.errors import UserError
from cqs_lsp.api.formats import mermaid, runner_arguments
from tests.graph.support import commit, git, names

OTHER = "\ndef test_other(): ...\n"
WAYS = {
    "callback": ("def run(): return sorted([], key=goal)\ndef goal(x): ...", "run()"),
    "inherited constructor": (
        "class A:\n  def __init__(self): goal()\nclass B(A): ...\ndef goal(): ...",
        "B()",
    ),
    "decorator's wrapper": (
        "def goal(): ...\ndef timed(f):\n  def inner(): goal(); f()\n  return inner\n"
        "@timed\ndef run(): ...",
        "run()",
    ),
    "special method": ("class A:\n  def __len__(self): goal()\ndef goal(): ...", "len(A())"),
    "computed name": (
        "class A:\n  def visit(self, k): getattr(self, 'visit_' + k)()\n"
        "  def visit_if(self): goal()\ndef goal(): ...",
        "A().visit('x')",
    ),
    "outside client": (
        "class App:\n  def __call__(self): goal()\ndef goal(): ...",
        "import webtest; webtest.Client(App()).get('/')",
    ),
    "object handed out": (
        "import signer\nclass Codec:\n  def dumps(self): goal()\ndef goal(): ...\n"
        "def run(): signer.Signer(codec=Codec()).sign()",
        "run()",
    ),
    "registry": (
        "STEPS = []\ndef step(f): STEPS.append(f)\n@step\ndef goal(): ...\n"
        "def run():\n  for s in STEPS: s()",
        "run()",
    ),
    "route": (
        "import web\napp = web.App()\n@app.route('/users/<id>')\ndef goal(): ...",
        "import web; web.get('/users/1')",
    ),
    "generated code": ("def goal(): ...\ndef run(): exec('x = goal()')", "run()"),
    "long chain": (
        "def goal(): ...\ndef f0(): goal()\n"
        + "".join(f"def f{n + 1}(): f{n}()\n" for n in range(60)),
        "f60()",
    ),
}


def impact(project, **arguments):
    return project.command("cqs.impact", **arguments)


@pytest.mark.parametrize("way", WAYS)
def test_a_test_reaches_code_through(project, way):
    product, body = WAYS[way]
    test = f"from app import *\ndef test_it():\n  {body}{OTHER}"
    (found,) = impact(project.write({"app.py": product, "test_app.py": test}), symbol="goal")[
        "tests"
    ]
    assert (found["via"][0]["name"], found["via"][-1]["name"]) == ("test_it", "goal")
    assert found["depth"] == len(found["via"]) - 1


def test_fixtures_and_set_up_lead_to_their_tests(project):
    project.write(
        {
            "app.py": "def goal(): ...",
            "tests/conftest.py": """
                import pytest, app
                @pytest.fixture
                def plain(): app.goal()
                @pytest.fixture(name="renamed")
                def _renamed(): app.goal()
            """,
            "tests/test_a.py": """
                import pytest, unittest, app
                def test_plain(plain): ...
                def test_renamed(renamed): ...
                @pytest.mark.usefixtures("plain")
                def test_marked(): ...
                def test_other(): ...
                class Base(unittest.TestCase):
                    def setUp(self): app.goal()
                class TestIt(Base):
                    def test_method(self): ...
                class Mixin:
                    def test_shared(self): app.goal()
                class TestOne(Mixin): ...
            """,
        }
    )
    found = impact(project, symbol="goal")
    expected = [
        "TestIt::test_method",
        "TestOne::test_shared",
        "test_marked",
        "test_plain",
        "test_renamed",
    ]
    ((arguments,),) = [runner_arguments(found)["pytest"]]
    assert sorted(arguments) == [f"tests/test_a.py::{name}" for name in expected]


def test_tests_that_lack_the_key_or_the_object_are_counted_but_not_listed(project):
    project.write(
        {
            "app.py": """
                def up(): ...
                def down(): ...
                def left(): ...
                def right(): ...
                MOVES = {"north": up, "south": down, "west": left, "east": right}
                class Walker:
                    def go(self, way): MOVES[way]()
                class Runner(Walker):
                    def go(self, way): ...
                def play(walker: Walker, way): walker.go(way)
            """,
            "test_app.py": """
                from app import *
                def test_a(): play(Walker(), "north")
                def test_b(): play(Runner(), "south")
            """,
        }
    )
    for symbol, test in (("up", "test_a"), ("Runner.go", "test_b")):
        found = impact(project, symbol=symbol)
        assert (names(found["tests"]), found["totals"]["unlikelyTests"]) == ([test], 1)
        assert len(impact(project, symbol=symbol, exhaustive=True)["tests"]) == 2
    assert "MOVES" in names(impact(project, symbol="up", depth=1)["callers"])


def test_behind_a_dispatcher_shared_words_rank_the_tests(project):
    tests = "".join(
        f"def test_{n}(): run('{word} x')\n" for n, word in enumerate(["if", "while", "try"])
    )
    project.write(
        {
            "app.py": "def run(s): globals()['on_' + s]()\ndef on_while(): ...\ndef on_try(): ...",
            "test_app.py": f"from app import run\n{tests}",
        }
    )
    first = impact(project, symbol="on_while")["tests"][0]
    assert (first["name"], first["certainty"]) == ("test_1", "possible")


CART = {
    "cart.py": """
        RATE = 2
        def tax(n):
            return n * RATE
        def total(n):
            return n + tax(n)
        def refund(n):
            return -tax(n)
        def label():
            return "cart"
    """,
    "test_cart.py": """
        import cart
        def test_total(): cart.total(1)
        def test_label(): cart.label()
    """,
}


def edit(project, old, new, path="cart.py"):
    project.write({path: (project.root / path).read_text().replace(old, new, 1).encode()})


def changed(found):
    return [(item["name"], item["change"]) for item in found["changed"]]


def test_depth_limits_callers_only_and_untested_code_raises_the_risk(project):
    project.write(CART).command(
        "cqs.notes", action="add", title="Set by law.", body="Ask first.", symbols=["RATE"]
    )
    found = impact(project, symbol="RATE", depth=1)
    assert (names(found["callers"]), names(found["tests"])) == (["tax"], ["test_total"])
    assert (names(found["untested"]), found["risk"]["level"]) == (["refund"], "medium")
    assert len(found["notes"]) == 1
    assert 'n1["tax"]' in mermaid(found) and "n1 --> n0" in mermaid(found)
    assert len(impact(project, symbol="cart.py")["tests"]) == 2
    cut = impact(project, symbol="RATE", limit=1)
    assert len(cut["callers"]) == 1 and "1 likeliest of 3 callers" in cut["warnings"][0]


def test_an_empty_answer_is_never_low_risk(project):
    commit(project.write(CART))
    assert impact(project, symbol="refund")["risk"]["level"] == "medium"
    assert impact(project)["risk"]["level"] == "unknown"
    project.write({"rates.json": "{}"})
    assert "rates.json" in impact(project)["risk"]["reasons"][0]


def test_uncommitted_changes_include_buffers_but_not_comments_or_new_imports(project):
    commit(project.write(CART))
    edit(project, "def label", "import os\n# A remark.\ndef label")
    assert changed(impact(project)) == []
    text = dedent(CART["cart.py"]).replace("n + tax", "n - tax") + "def extra(): ...\n"
    project.analysis.workspace.set_buffer(project.uri("cart.py"), text.encode())
    found = impact(project)
    assert changed(found) == [("total", "modified"), ("extra", "added")]
    assert names(found["tests"]) == ["test_total"]


def test_a_changed_import_changes_its_users(project):
    project.write({"a.py": "from json import loads\ndef f(): loads()\ndef g(): ...\n"})
    commit(project)
    edit(project, "json", "pickle", "a.py")
    assert changed(impact(project)) == [("f", "modified")]


def test_base_counts_from_where_the_branch_left_it(project):
    commit(project.write(CART))
    git(project, "branch", "feature")
    edit(project, '"cart"', '"basket"')
    commit(project)
    git(project, "checkout", "-q", "feature")
    edit(project, "RATE = 2", "RATE = 3")
    commit(project)
    assert changed(impact(project, base="main")) == [("RATE", "modified")]


@pytest.mark.parametrize("source", ["git", "applied diff", "unapplied diff"])
def test_a_renamed_function_reaches_the_callers_that_it_left_behind(project, source):
    commit(project.write(CART))
    edit(project, "def tax", "def levy")
    arguments = {} if source == "git" else {"diff": git(project, "diff")}
    if source == "unapplied diff":
        git(project, "checkout", ".")
    found = impact(project, **arguments)
    assert sorted(changed(found)) == [("levy", "added"), ("tax", "deleted")]
    assert names(found["callers"]) == ["total", "refund"]
    assert [names(test["via"]) for test in found["tests"]] == [["test_total", "total", "tax"]]
    assert found["risk"]["reasons"][0] == "Deleted or renamed, but still used: tax"


@pytest.mark.parametrize("is_diff", [False, True])
def test_a_deleted_or_moved_file_reaches_its_users(project, is_diff):
    commit(project.write(CART))
    git(project, "mv", "cart.py", "básket.py")
    found = impact(project, **{"diff": git(project, "diff", "HEAD")} if is_diff else {})
    assert sorted(names(found["tests"])) == ["test_label", "test_total"]
    assert found["risk"]["level"] == "high"


def test_reading_changes_runs_nothing_that_the_repository_names(project):
    commit(project.write(CART | {".gitattributes": "*.py filter=x diff=x\n"}))
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv"):
        git(project, "config", key, "touch ran; cat")
    edit(project, "RATE = 2", "RATE = 3")
    assert changed(impact(project)) == [("RATE", "modified")]
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"base": "nowhere"}, "git knows no revision 'nowhere'"),
        ({"base": "--output=x"}, "is not a revision"),
        ({"diff": "hello"}, "not a unified diff"),
        ({"diff": "--- a/cart.py\n+++ b/cart.py\n@@ -1,5 +1,5 @@\n-x\n"}, "malformed"),
        ({"diff": "--- a/cart.py\n+++ b/cart.py\n@@ -1 +1 @@\n-x\n+y\n"}, "does not match"),
        ({"diff": "--- a/../x.py\n+++ b/../x.py\n@@ -1 +1 @@\n-x\n+y\n"}, "outside the workspace"),
        ({"symbol": "tax", "base": "HEAD"}, "only one of"),
        ({"symbol": "ta"}, "nothing is named 'ta'"),
    ],
)
def test_bad_input_gets_a_clear_error(project, arguments, message):
    commit(project.write(CART))
    with pytest.raises(UserError, match=message):
        impact(project, **arguments)


def test_a_folder_without_git_gets_a_clear_error(project, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root.parent))
    with pytest.raises(UserError, match="not in a git repository"):
        impact(project.write(CART))
