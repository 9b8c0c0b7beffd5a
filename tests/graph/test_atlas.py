"""The graph is drawn again only where an edit reaches, and is kept between processes."""

from time import monotonic, sleep

import pytest

from cqs_lsp.api import graph_service
from cqs_lsp.graph import atlas
from tests.graph.support import names
from tests.support.project import Project
from tests.support.snapshots import assert_same, graph_snapshot

SHOP = {
    "till.py": "class Till:\n  def pay(self): ...\nclass Safe:\n  def pay(self): ...\n",
    "shop.py": "from till import Safe, Till\ndef counter(): return Till()\n",
    "clerk.py": "from shop import counter\ndef desk(): return counter()\n",
    "test_clerk.py": "from clerk import desk\ndef test_pay(): desk().pay()\n",
    "other.py": "class Other:\n  def run(self): self.name\n",
}


def reaching(project, symbol):
    return names(project.command("cqs.impact", symbol=symbol)["tests"])


def drawn(project):
    return project.command("cqs.status")["linked"]


@pytest.fixture
def shop(project):
    assert reaching(project.write(SHOP), "Till.pay") == ["test_pay"]
    assert drawn(project) == len(SHOP)
    return project


@pytest.mark.parametrize(
    ("path", "old", "new", "count"),
    [
        ("shop.py", "return Till()", "print(); return Till()", 1),
        ("shop.py", "def counter", "import other\ndef counter", 1),
        ("till.py", "class Safe:\n", "class Safe:\n  name = 1\n", 1),
        ("shop.py", "return Till()", "return Safe()", 3),
    ],
)
def test_an_edit_costs_the_files_that_can_tell(shop, path, old, new, count):
    shop.write({path: SHOP[path].replace(old, new)})
    assert reaching(shop, "Safe.pay") == ["test_pay"] * ("Safe()" in new)
    assert drawn(shop) == len(SHOP) + count


def test_an_import_that_an_earlier_file_followed_still_counts(project):
    project.write(
        {
            "a.py": "from test_b import pay\n",
            "test_b.py": "from till import pay\ndef test(): pay()\n",
            "till.py": "def pay(): ...\n",
        }
    )
    assert reaching(project, "pay") == ["test"]
    project.write({"till.py": "def other(): ...\npay = other\n"})
    assert reaching(project, "other") == ["test"]
    assert drawn(project) == 6


def test_a_variable_is_followed_through_a_re_export(project):
    inner = "class Till:\n  def pay(self): ...\nclass Safe:\n  def pay(self): ...\ndesk = Till()\n"
    project.write(
        {
            "shop/__init__.py": "from .back.office import desk\n",
            "shop/back/office.py": inner,
            "shop/clerk.py": "from shop import desk\ndesk.pay()\n",  # it fills the memos first
            "test_shop.py": "from shop import desk\ndef test(): desk.pay()\n",
        }
    )
    assert reaching(project, "Safe.pay") == []
    project.write({"shop/back/office.py": inner.replace("Till()", "Safe()")})
    assert reaching(project, "Safe.pay") == ["test"]


def test_a_new_manifest_brings_a_package_its_other_portion(project):
    project.write(
        {
            "core/pyproject.toml": "",
            "core/src/acme/base.py": "",
            "core/test_a.py": "from acme.mail import send\ndef test(): send()\n",
            "mail/src/acme/mail.py": "def send(): ...\n",
        }
    )
    assert reaching(project, "send") == []
    assert reaching(project.write({"mail/pyproject.toml": ""}), "send") == ["test"]


def test_the_next_process_draws_only_what_changed(shop):
    shop.close()
    later = Project(shop.root).write({"test_new.py": "import till\ndef test(): till.Safe().pay()"})
    assert reaching(later, "Safe.pay") == ["test"]
    assert drawn(later) == 1
    later.close()


def test_unsaved_text_is_linked_but_not_stored(shop):
    edited = SHOP["shop.py"].replace("Till()", "Safe()")
    while shop.analysis.step() is not None:
        pass
    shop.analysis.workspace.set_buffer(shop.uri("shop.py"), edited.encode())
    assert reaching(shop, "Safe.pay") == ["test_pay"]
    shop.close()
    later = Project(shop.root)
    assert reaching(later, "Safe.pay") == []
    assert drawn(later) == 0
    later.close()


def test_workers_draw_what_this_process_does(shop, monkeypatch, tmp_path):
    expected = shop.analysis.answer(graph_snapshot)
    monkeypatch.setenv("CQS_CACHE_DIR", str(tmp_path / "other cache"))
    monkeypatch.setattr(atlas, "EFFORT_WORTH_WORKERS", 1)
    monkeypatch.setattr("cqs_lsp.graph.drawer.Drawer.sheet", None)
    other = Project(shop.root)
    assert_same(other.analysis.answer(graph_snapshot), expected, "")
    other.close()


def test_a_server_links_unasked_though_files_change_meanwhile(project, monkeypatch):
    monkeypatch.setattr(graph_service, "UNASKED_DELAY_SECONDS", 0)
    analysis, deadline = project.write(SHOP).analysis, monotonic() + 60
    analysis.is_served = True
    while not (analysis.progress() or [""])[0].startswith("Linking"):
        analysis.step()
        assert monotonic() < deadline
    project.write({"shop.py": SHOP["shop.py"].replace("Till()", "Safe()")})
    while drawn(project) < len(SHOP) + 3:
        sleep(analysis.step() or 0.01)
        assert monotonic() < deadline
    assert reaching(project, "Safe.pay") == ["test_pay"]
    assert drawn(project) == len(SHOP) + 3
