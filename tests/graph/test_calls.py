import pytest

from cqs_lsp.api.errors import UserError
from tests.graph.support import names
from tests.support.editor import editor_on

SHOP = {
    "shop.py": """
        def logged(function):
            return function

        class Till:
            def __init__(self):
                self.sum = 0

            def ‹pay›pay(self):
                self.sum += 1

            @property
            def total(self):
                return self.sum

        class CardTill(Till):
            def pay(self):
                pass

        class Shop:
            def __init__(self):
                self.till = Till()

            @logged
            def ‹shop›pay(self):
                self.till.pay()
                return self.till.total

        Register = CardTill

        def open_register():
            return Register()

        def checkout():
            Shop().pay()
    """
}


def related(project, symbol, relation, **more):
    return project.command("cqs.related", symbol=symbol, relation=relation, **more)["results"]


@pytest.mark.parametrize(
    ("symbol", "callers"),
    [
        ("Till.pay", ["Shop.pay"]),
        ("CardTill.pay", ["Shop.pay"]),
        ("Shop.pay", ["checkout"]),
        ("Till.total", ["Shop.pay"]),
        ("Till.__init__", ["Shop.__init__", "open_register"]),
        ("logged", ["Shop.pay"]),
    ],
)
def test_callers(project, symbol, callers):
    assert names(related(project.write(SHOP), symbol, "callers")) == callers


def test_depth_follows_callers_and_ends_on_cycles(project):
    project.write({"a.py": "def a(): b()\ndef b(): c()\ndef c(): a()\n"})
    found = related(project, "c", "callers", depth=50)
    assert [(one["name"], one["depth"]) for one in found] == [("b", 1), ("a", 2), ("c", 3)]


def test_a_call_on_an_unknown_receiver_is_only_possible(project):
    project.write({"a.py": "class A:\n  def frob(self): ...\ndef f(x): x.frob()\ndef g(): f(1)\n"})
    found = related(project, "A.frob", "callers", depth=2)
    assert [(one["name"], one["certainty"]) for one in found] == [
        ("f", "possible"),
        ("g", "possible"),
    ]


def test_a_test_that_cannot_have_the_subtype_does_not_call_its_override(project):
    project.write(
        {
            "base.py": "class Page:\n  def show(self): ...\ndef make() -> Page: ...\n",
            "wide.py": "from base import Page\nclass Wide(Page):\n  def show(self): ...\n",
            "test_base.py": "from base import make\ndef test_plain(): make().show()\n",
            "test_wide.py": "from wide import Wide\ndef test_wide(): Wide().show()\n",
        }
    )
    assert names(related(project, "Wide.show", "callers")) == ["test_wide"]


def test_references_say_their_kind(project):
    project.write(
        {
            "a.py": "class Box:\n  size = 1\n",
            "b.py": """
                from a import ‹import›Box
                def f(box: ‹type›Box):
                    box.‹write›size = ‹call›Box().‹read›size
            """,
        }
    )
    found = related(project, "Box", "references") + related(project, "Box.size", "references")
    assert [one["referenceKind"] for one in found] == project.labels(found)
    assert len(found) == 5


def test_implementations_and_imports(project):
    project.write(
        {
            "pkg/__init__.py": "",
            "pkg/a.py": "class A:\n  def m(self): ...\n",
            "pkg/b.py": "from .a import A\nclass B(A):\n  def m(self): ...\n",
            "c.py": "import os\nimport pkg.b\n",
        }
    )
    assert names(related(project, "A.m", "implementations")) == ["B.m"]
    assert names(related(project, "c.py", "imports", depth=2)) == ["b.py", "a.py"]
    assert names(related(project, "pkg/a.py", "importedBy")) == ["b.py"]
    assert names(related(project, "pkg/a.py", "importedBy", depth=2)) == ["b.py", "c.py"]


def test_trace_gives_each_way_and_says_when_there_is_none(project):
    project.write({"a.py": "def a(): b(); c()\ndef b(): d()\ndef c(): b()\ndef d(): ...\n"})
    paths = project.command("cqs.trace", **{"from": "a", "to": {"symbol": "d"}})["paths"]
    assert [names(path["steps"]) for path in paths] == [["a", "b", "d"], ["a", "c", "b", "d"]]
    assert [step["edge"] for step in paths[0]["steps"]] == ["call", "call", None]
    assert project.command("cqs.trace", **{"from": "d", "to": "a"})["paths"] == []
    with pytest.raises(UserError, match="to: nothing is named 'e'"):
        project.command("cqs.trace", **{"from": "a", "to": "e"})


async def test_call_hierarchy_survives_an_edit(project):
    async with editor_on(project.write(SHOP)) as editor:
        editor.open("shop.py")
        (pay,) = await editor.request("textDocument/prepareCallHierarchy", project.at("shop"))
        outgoing = await editor.request("callHierarchy/outgoingCalls", {"item": pay})
        called = {(call["to"]["detail"], call["to"]["name"]) for call in outgoing}
        assert called == {("Till", "pay"), ("CardTill", "pay"), ("Till", "total"), ("", "logged")}
        editor.change("shop.py", "import os\n\n", (0, 0))
        (call,) = await editor.request("callHierarchy/incomingCalls", {"item": pay})
        assert call["from"]["name"] == "checkout"
        assert [found["start"] for found in call["fromRanges"]] == [{"line": 35, "character": 11}]
