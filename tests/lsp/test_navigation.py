import pytest

from tests.support.editor import editor_on

FILES = {
    "lib.py": "def ‹def›greet(): ...\n",
    "main.py": "from lib import ‹import›greet\n'é😀'; ‹use›greet()\n",
}


@pytest.mark.parametrize("like", ["visual-studio-code", "neovim"])
async def test_definition_and_references(project, like):
    async with editor_on(project.write(FILES), like, encoding="utf-16") as editor:
        assert await editor.definition("use") == ["def"]
        assert await editor.references("def") == ["import", "use"]
        assert await editor.references("use", declaration=True) == ["def", "import", "use"]
