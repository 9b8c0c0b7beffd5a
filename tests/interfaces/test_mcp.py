import os
import re

import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.support.cli import EXECUTABLE
from tests.support.editor import editor_on

SAME_QUESTIONS = [
    ("search", "search", {"query": "add up prices"}),
    ("search", "similar", {"symbol": "Cart.total"}),
    ("grep", "grep", {"pattern": "total"}),
    ("read", "symbols", {"query": "Cart"}),
    ("related", "related", {"symbol": "Cart.total", "relation": "references"}),
    ("related", "related", {"symbol": "Cart.total", "relation": "callers", "depth": 2}),
    ("dead_code", "deadCode", {}),
]


def agent_on(root, *options):
    arguments = ["-C", str(root), "mcp", *options]
    return Client(StdioServerParameters(command=EXECUTABLE, args=arguments, env=dict(os.environ)))


async def call(agent, tool, is_error=False, **arguments):
    result = await agent.call_tool(tool, arguments)
    assert result.is_error == is_error, result
    return result.content[0].text


async def test_answers_are_what_an_editor_gets(root, project):
    async with agent_on(root) as agent, editor_on(project, encoding="utf-32") as editor:
        await editor.command("cqs.status", wait=True)
        for tool, command, asked in SAME_QUESTIONS:
            found = (await editor.command(f"cqs.{command}", **asked))["results"]
            places = re.findall(r"^(\S+):(\d+):(\d+): ", await call(agent, tool, **asked), re.M)
            assert found
            assert [(p, int(n) - 1, int(c) - 1) for p, n, c in places] == list(
                map(project.place, found)
            )
        assert (await call(agent, "read", symbol="main")).endswith("    checkout(Cart())\n")
        assert "## Path 1" in await call(agent, "related", **{"from": "main", "to": "checkout"})
        assert "## Tests (1)" in await call(agent, "impact", symbol="Cart.total")
        await call(agent, "notes", action="add", title="Cents", body="Prices are never floats.")
        assert "never floats" in await call(agent, "search", query="floats", scope="notes")
        await call(agent, "session", action="set", id="mine", task="round prices")
        assert "round prices" in await call(agent, "session", id="mine")
        assert "ambiguous" in await call(agent, "impact", is_error=True, symbol="total")
        assert "limit" in await call(agent, "grep", is_error=True, pattern="x", limit="all")


async def test_a_budget_keeps_blocks_whole_and_says_what_was_cut(root):
    body = "".join(f"    price_{n} = {n}\n" for n in range(100))
    (root / "prices.py").write_text("".join(f"def prices_{n}():\n{body}" for n in range(3)))
    async with agent_on(root) as agent:
        text = await call(agent, "search", query="prices", paths=["prices.py"], maxTokens=1000)
        assert text.count("price_0 =") == text.count("price_99 =") == 1
        assert "[cut: the code of 2 of these" in text
        assert re.search(r"\[cut: \d+ more", await call(agent, "grep", pattern="pri", maxTokens=99))
        assert "[cut after line" in await call(agent, "read", path="prices.py", maxTokens=50)


async def test_paths_outside_are_refused(root, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (root / "link.txt").symlink_to(tmp_path / "private.txt")
    async with agent_on(root) as agent:
        for tool, arguments in [
            ("read", {"path": "../private.txt"}),
            ("read", {"path": "link.txt"}),
            ("read", {"symbol": (tmp_path / "private.txt").as_uri()}),
            ("grep", {"pattern": "private", "paths": [str(tmp_path)]}),
            ("search", {"query": "private", "projects": str(tmp_path)}),
        ]:
            assert "outside the served" in await call(agent, tool, is_error=True, **arguments)


async def test_tools_that_write_say_so_and_can_be_switched_off(root, tmp_path):
    async with agent_on(root, "--read-only") as agent:
        reading = {tool.name for tool in (await agent.list_tools()).tools}
        await call(agent, "search", query="prices")
        with pytest.raises(MCPError, match="no tool"):
            await agent.call_tool("notes", {"action": "add", "title": "x"})
    assert not (tmp_path / "state").exists()
    async with agent_on(root) as agent:
        tools = (await agent.list_tools()).tools
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == reading
    assert {tool.name for tool in tools} - reading == {"notes", "session"} and len(tools) == 8
    for tool in tools:
        assert all("type" in field for field in tool.input_schema["properties"].values()), tool
