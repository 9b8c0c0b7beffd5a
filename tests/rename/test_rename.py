import pytest
from pygls.exceptions import JsonRpcException

from tests.support.editor import editor_on
from tests.support.samples import SAMPLE_PATHS, sample


async def renamed(editor, label, name):
    """Each changed file's new text, with `?` after an edit that needs confirmation."""
    edit = await editor.request("textDocument/rename", editor.project.at(label) | {"newName": name})
    changes = edit.get("changes") or {
        change["textDocument"]["uri"]: change["edits"]
        for change in edit["documentChanges"]
        if "edits" in change
    }
    texts = {}
    for uri, edits in changes.items():
        path = editor.project.place({"uri": uri, "range": edits[0]["range"]})[0]
        text = (editor.project.root / path).read_text(encoding="utf-8")
        lines = [line.encode("utf-16-le") for line in text.split("\n")]
        for one in reversed(edits):
            start, end = one["range"]["start"], one["range"]["end"]
            line, new = lines[start["line"]], one["newText"] + "?" * ("annotationId" in one)
            parts = line[: 2 * start["character"]], line[2 * end["character"] :]
            lines[start["line"]] = new.encode("utf-16-le").join(parts)
        texts[path] = "\n".join(line.decode("utf-16-le") for line in lines)
    return texts


@pytest.fixture
async def editor(project):
    async with editor_on(project, encoding="utf-16") as editor:
        yield editor


async def test_a_method_and_not_its_namesake_in_every_language(editor, project):
    for path in SAMPLE_PATHS:
        project.marks = []
        project.write({path: sample(path)})
        wanted = sample(path).replace("‹shop›", "")
        wanted = wanted.replace("‹till›pay", "settle").replace("‹use›pay", "settle")
        assert await renamed(editor, "use", "settle") == {path: wanted}
        (project.root / path).unlink()


async def test_overrides_imports_aliases_and_keywords(editor, project):
    library = (
        "class A:\n  def ‹m›m(self, ‹p›p): p\nclass B(A):\n  def m(self, p): p\ndef ‹f›f(): 0\n"
    )
    user = "from a import B, f, f as ‹g›g\nB().m(p=f()), g()\n"
    project.write({"a.py": library, "b.py": user})
    assert await renamed(editor, "m", "n") == {
        "a.py": "class A:\n  def n(self, p): p\nclass B(A):\n  def n(self, p): p\ndef f(): 0\n",
        "b.py": "from a import B, f, f as g\nB().n(p=f()), g()\n",
    }
    assert await renamed(editor, "p", "q") == {
        "a.py": "class A:\n  def m(self, q): q\nclass B(A):\n  def m(self, q): q\ndef f(): 0\n",
        "b.py": "from a import B, f, f as g\nB().m(q=f()), g()\n",
    }
    assert (await renamed(editor, "f", "h"))[
        "b.py"
    ] == "from a import B, h, h as g\nB().m(p=h()), g()\n"
    assert await renamed(editor, "g", "h") == {
        "b.py": "from a import B, f, f as h\nB().m(p=f()), h()\n"
    }


async def test_shorthand_keeps_its_key(editor, project):
    project.write({"a.js": "const ‹x›x = 1; const o = { x }; o.x;\n"})
    assert await renamed(editor, "x", "$y") == {"a.js": "const $y = 1; const o = { x: $y }; o.x;\n"}


async def test_a_java_class_takes_its_file_along(editor, project):
    project.write({"Till.java": "public class ‹Till›Till { Till() {} }\n"})
    assert await renamed(editor, "Till", "Desk") == {
        "Till.java": "public class Desk { Desk() {} }\n"
    }
    edit = await editor.request("textDocument/rename", project.at("Till") | {"newName": "Desk"})
    assert edit["documentChanges"][-1]["newUri"] == project.uri("Desk.java")


async def test_refusals(editor, project):
    project.write(
        {
            "a.py": """
                import os
                ‹top›top = ‹outside›os.sep
                def ‹f›f(‹p›p, q):
                    return p, top, len(q)
                class A:
                    def ‹init›__init__(self): ...
                    def ‹m›m(self): ...
                class B(A):
                    def n(self): ...
            """
        }
    )
    for label, name, reason in [
        ("p", "q", "collide"),
        ("p", "top", "collide"),
        ("top", "q", "collide"),
        ("f", "len", "collide"),
        ("m", "n", "collide"),
        ("f", "class", "keyword"),
        ("f", "1st", "not a valid name"),
        ("init", "start", "the language"),
        ("outside", "system", "outside the project"),
    ]:
        with pytest.raises(JsonRpcException, match=reason):
            await renamed(editor, label, name)


async def test_a_fixture_s_other_name_is_refused(editor, project):
    project.write({"test_a.py": '@fixture(name="a")\ndef make(): 0\ndef test_a(‹a›a): a\n'})
    with pytest.raises(JsonRpcException, match="another name"):
        await renamed(editor, "a", "b")


UNCERTAIN = "class A:\n  def ‹m›m(self): ...\ndef f(x): x.m(), getattr(x, 'm'), A().m\n"


async def test_uncertain_uses_need_confirmation(editor, project):
    project.write({"a.py": UNCERTAIN})
    text = (await renamed(editor, "m", "n"))["a.py"]
    assert text.endswith("def n(self): ...\ndef f(x): x.n?(), getattr(x, 'n?'), A().n\n")


async def test_generated_code_and_computed_names_need_confirmation(editor, project):
    text = "class ‹Call›Call:\n  ‹m›m = 1\ndef visit_Call(n): exec('y = n.m'), f'visit_{n}'\n"
    project.write({"a.py": text})
    assert "y = n.k?" in (await renamed(editor, "m", "k"))["a.py"]
    assert "class Use?:" in (await renamed(editor, "Call", "Use"))["a.py"]


async def test_templates_need_confirmation(editor, project):
    project.write({"a.py": 'class A:\n  ‹m›m = 1\n  ‹n›n = 2\nt = """\n{{ a.m }}"""\n'})
    project.write({"page.html": "{{ a.n }}"})
    assert "{{ a.k? }}" in (await renamed(editor, "m", "k"))["a.py"]
    assert "  k? = 2" in (await renamed(editor, "n", "k"))["a.py"]


async def test_a_client_that_cannot_confirm_gets_the_list(project):
    async with editor_on(project.write({"a.py": UNCERTAIN}), like=None) as editor:
        with pytest.raises(JsonRpcException, match=r"uncertain: a\.py:3"):
            await renamed(editor, "m", "n")
