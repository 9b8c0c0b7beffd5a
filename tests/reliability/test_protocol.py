"""LSP 3.17's lifecycle, error codes, cancellation and progress."""

import pytest
from lsprotocol import types

from tests.support.editor import editor_on
from tests.support.wire import Wire

PARSE, INVALID, UNKNOWN, PARAMS, NOT_YET, CANCELLED = -32700, -32600, -32601, -32602, -32002, -32800


@pytest.fixture
def wire():
    with Wire() as wire:
        yield wire


def code(reply):
    return reply["error"]["code"]


def test_lifecycle(wire, project):
    assert code(wire.ask("workspace/symbol", {"query": ""})) == NOT_YET
    wire.open(project.uri("early.py"), "def early(): ...")
    assert wire.initialize(project.root)["serverInfo"]["name"] == "cqs-lsp"
    assert wire.ask("workspace/symbol", {"query": "early"})["result"] == []
    assert code(wire.ask("initialize", {"capabilities": {}})) == INVALID
    assert wire.ask("shutdown")["result"] is None
    assert code(wire.ask("workspace/symbol", {"query": ""})) == INVALID
    wire.notify("exit")
    assert wire.process.wait(60) == 0


@pytest.mark.parametrize("leave", [lambda w: w.notify("exit"), lambda w: w.process.stdin.close()])
def test_leaving_without_shutdown_is_a_failure(wire, project, leave):
    wire.initialize(project.root)
    leave(wire)
    assert wire.process.wait(60) == 1


def test_each_malformed_request_gets_one_reply(wire, project):
    capabilities = wire.initialize(project.write({"a.py": "x = 1\n"}).root)["capabilities"]
    for body, wanted in (b"{", PARSE), (b"\xff", PARSE), (b"[]", INVALID), (b"[" * 10**5, PARSE):
        wire.send(body)
        assert code(wire.reply_to(None)) == wanted
    assert code(wire.ask(7)) == INVALID
    assert code(wire.ask("no/such")) == code(wire.ask("$/optional")) == UNKNOWN
    wire.notify("no/such")
    wire.notify("textDocument/didChange", {"textDocument": 5})
    for params in None, [], {"position": {"line": -1, "character": "x"}}:
        assert code(wire.ask("textDocument/definition", params)) == PARAMS
    for uri in project.uri("gone.py"), "file://%00", "http://[", "":
        assert wire.definition(uri, 0, 0) == []
    assert wire.definition(project.uri("a.py"), 2**31 - 1, 2**31 - 1) == []
    assert code(wire.command("cqs.nothing")) == PARAMS
    for command in capabilities["executeCommandProvider"]["commands"]:
        for arguments in [1], [{"limit": "many", "bogus": 1}], [{}, {}]:
            asked = {"command": command, "arguments": arguments}
            assert code(wire.ask("workspace/executeCommand", asked)) == PARAMS, asked
    assert "limit" in wire.command("cqs.search", query="x", limit=0)["error"]["message"]
    assert [message for message in wire.unasked if "method" not in message] == []


def test_a_long_request_lets_others_pass_and_can_be_cancelled(wire, project):
    calls = "from library import load\n" + "load()\n" * 300
    users = {f"m{n}.py": f"{calls}# {n}".encode() for n in range(1000)}
    project.write({"library.py": "def ‹load›load(): ...\nload()\n", **users})
    wire.initialize(project.root, capabilities={"window": {"workDoneProgress": True}})
    everywhere = project.at("load") | {"context": {"includeDeclaration": True}}
    slow = wire.begin("textDocument/references", everywhere)
    assert wire.definition(project.uri("library.py"), 1, 0) == [(project.uri("library.py"), 0, 4)]
    wire.notify("$/cancelRequest", {"id": slow})
    wire.notify("$/cancelRequest", {"id": "never sent"})
    assert code(wire.reply_to(slow)) == CANCELLED

    stages = []
    while "end" not in stages:
        message = wire.unasked.pop(0) if wire.unasked else wire.receive()
        if message["method"] == "window/workDoneProgress/create":
            assert not stages
            wire.send({"id": message["id"], "result": None})
        elif message["method"] == "$/progress":
            stages.append(message["params"]["value"]["kind"])
    assert stages[0] == "begin" and set(stages[1:-1]) <= {"report"}


def test_settings_change_while_running(wire, project):
    wire.initialize(project.write({"a.py": "x = 1\n", "b.py": ""}).root)
    wire.notify("workspace/didChangeConfiguration", {"settings": {"cqs": {"exclude": ["b.py"]}}})
    assert wire.command("cqs.status")["result"]["files"] == 1
    wire.notify("workspace/didChangeConfiguration", {"settings": {"cqs": {}}})
    assert wire.command("cqs.status")["result"]["files"] == 2


@pytest.mark.parametrize("like", ["visual-studio-code", "neovim", "emacs", None])
async def test_answers_keep_to_each_clients_capabilities(project, like, recwarn):
    project.write({"a.py": "class A:\n    def ‹f›f(self): '''Doc.'''\ndef _g(): A().‹use›f()\n"})
    async with editor_on(project, like) as editor:
        editor.open("a.py")
        at, document = project.at("use"), {"textDocument": {"uri": project.uri("a.py")}}
        for method in "definition hover documentHighlight prepareCallHierarchy".split():  # noqa: SIM905
            assert await editor.request(f"textDocument/{method}", at), method
        outline = await editor.request("textDocument/documentSymbol", document)
        symbols = editor.client.capabilities.text_document
        is_nested = symbols and symbols.document_symbol.hierarchical_document_symbol_support
        assert ("children" in outline[0]) == bool(is_nested)
        assert await editor.request(types.TEXT_DOCUMENT_RENAME, at | {"newName": "h"})
    assert not [str(w.message) for w in recwarn if w.category.__name__ == "LspSpecificationWarning"]
