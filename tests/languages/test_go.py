from tests.graph.support import names
from tests.support.editor import editor_on

MODULE = {
    "go.mod": "module example.com/shop\n",
    "till/till.go": """
        package till

        type ‹payer›Payer interface{ ‹required›Pay() int }

        // Till takes money.
        type ‹till›Till struct{}

        func (t *Till) ‹pay›Pay() int { return sum() }
        func (t *Till) stale()      {}
        func sum() int              { return 1 }
        func init()                 {}
    """,
    "till/till_test.go": """
        package till

        func TestPay(t *testing.T)      { new(Till).Pay() }
        func TestIdle(t *testing.T)     {}
        func BenchmarkSum(b *testing.B) { sum() }
        func ExampleTill()              { sum() }
    """,
    "internal/wire/wire.go": "package wire\n\nfunc Send() {}\n",
    "main.go": "package main\n\nfunc main() {}\nfunc Forgotten() {}\n",
}


def test_dead_code_spares_only_what_other_modules_can_import(project):
    dead = project.write(MODULE).command("cqs.deadCode", minConfidence="low")["results"]
    assert set(names(dead)) == {"Till.stale", "Send", "Forgotten"}


def test_impact_gives_arguments_for_go_test(project):
    tests = project.write(MODULE).command("cqs.impact", symbol="sum")["tests"]
    assert {" ".join(test["arguments"]) for test in tests} == {
        "./till -run ^TestPay$",
        "./till -run ^ExampleTill$",
        "./till -run ^$ -bench ^BenchmarkSum$",
    }


async def test_interfaces_are_implemented_without_being_named(project):
    async with editor_on(project.write(MODULE)) as editor:
        hover = await editor.request("textDocument/hover", project.at("till"))
        types = await editor.request("textDocument/implementation", project.at("payer"))
        methods = await editor.request("textDocument/implementation", project.at("required"))
    assert "Till takes money." in hover["contents"]["value"]
    assert project.labels(types + methods) == ["till", "pay"]
