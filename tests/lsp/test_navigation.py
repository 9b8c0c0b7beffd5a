import pytest

from tests.support.editor import editor_on

FILES = {
    "shapes.py": '''
        class ‹Shape›Shape:
            def ‹area›area(self, scale: float = 1) -> float:
                """The size, as in ![x](http://example.invalid) *units*."""

        class ‹Square›Square(Shape):
            def ‹square area›area(self, scale=1): ...

        class ‹Tile›Tile(Square): ...

        def ‹make›make() -> list[Square]: ...
    ''',
    "shapes.pyi": "def ‹stub›make() -> list: ...\n",
    "main.py": """
        from shapes import ‹import›make
        from shapes import Tile
        ‹first›tile = Tile()
        'é😀'; ‹use›make(); ‹read›tile.‹call›area()
        ‹second›tile = None
    """,
}


@pytest.fixture(params=["visual-studio-code", "neovim"])
async def editor(project, request):
    async with editor_on(project.write(FILES), request.param, encoding="utf-16") as editor:
        yield editor


async def test_places(editor, project):
    async def places(method, label):
        return project.labels(await editor.request(f"textDocument/{method}", project.at(label)))

    assert await editor.definition("use") == ["make"]
    assert await editor.references("make") == ["import", "use"]
    assert await editor.references("use", declaration=True) == ["import", "use", "make", "stub"]
    assert await places("declaration", "use") == ["stub"]
    assert await places("typeDefinition", "read") == ["Tile"]
    assert await places("implementation", "Shape") == ["Square", "Tile"]
    assert await places("implementation", "area") == ["square area"]

    highlights = await editor.request("textDocument/documentHighlight", project.at("read"))
    assert [(h["range"]["start"]["line"], h["kind"]) for h in highlights] == [
        (2, 3),
        (3, 2),
        (4, 3),
    ]

    (square,) = await editor.request("textDocument/prepareTypeHierarchy", project.at("Square"))
    for method, wanted in ("supertypes", ["Shape"]), ("subtypes", ["Tile"]):
        found = await editor.request(f"typeHierarchy/{method}", {"item": square})
        assert project.labels(found) == wanted


async def test_hover_and_symbols(editor, project):
    shown = (await editor.request("textDocument/hover", project.at("call")))["contents"]["value"]
    assert shown.startswith("```python\ndef area(self, scale=1)\n```\n\nin Square")
    assert r"The size, as in !\[x\]" in shown, "the doc is inherited, and stays text"
    shown = (await editor.request("textDocument/hover", project.at("read")))["contents"]["value"]
    assert "inferred type: Tile" in shown

    document = {"textDocument": {"uri": project.uri("shapes.py")}}
    outline = await editor.request("textDocument/documentSymbol", document)
    assert [(s["name"], [c["name"] for c in s["children"]]) for s in outline] == [
        ("Shape", ["area"]),
        ("Square", ["area"]),
        ("Tile", []),
        ("make", []),
    ]
    for query, wanted in ("sqr", ["Square"]), ("Square.ar", ["square area"]), ("[(", []):
        found = await editor.request("workspace/symbol", {"query": query})
        assert project.labels(symbol["location"] for symbol in found) == wanted


async def test_navigation_can_be_off_while_commands_stay_on(project):
    options = {"navigation": {"python": False}}
    async with editor_on(project.write(FILES), options=options) as editor:
        assert await editor.definition("use") == []
        assert (await editor.command("cqs.status"))["files"] == 3
