from tests.support.editor import editor_on

APP = {
    "Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />',
    "Shop/Program.cs": """
        using Shop;
        using var till = new Till();
        Console.WriteLine(JsonSerializer.Serialize(till.Pay()));
    """,
    "Shop/Till.cs": """
        namespace Shop;
        public record Receipt(int Total) { public string Note { get; init; } }
        public class Till : IDisposable
        {
            public Receipt Pay() => new(Prices.Sum().Total);
            public void Dispose() { }
            private void Forgotten() { }
        }
        static class Prices { public static (int Total, int Count) Sum() => (1, 1); }
        public class Abandoned { }
        public class OrdersController : ControllerBase { public void Index() { } void Stale() { } }
        class Mapping : Profile { }
    """,
    "Shop/Window.xaml.cs": "partial class Window { void OnClick() { } }",
    "Lib/Lib.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
    "Lib/Api.cs": "public class Api { protected void Hook() { } internal void Unused() { } }",
    "Shop.Tests/TillTests.cs": """
        namespace Shop.Tests;
        public class TillTests
        {
            [Fact] public void Pays() => new Till().Pay();
            [Fact] public void Idles() { }
            public class Sums { [Xunit.Theory] public void Adds(int n) => Prices.Sum(); }
        }
        public abstract class Contract { [Test] public void Holds() => Prices.Sum(); }
    """,
}


def test_dead_code_spares_what_frameworks_and_other_projects_use(project):
    dead = project.write(APP).command("cqs.deadCode", minConfidence="low")["results"]
    assert {item["name"] for item in dead} == {"Forgotten", "Abandoned", "Stale", "Unused"}


def test_impact_finds_tests_by_their_attributes(project):
    tests = project.write(APP).command("cqs.impact", symbol="Prices.Sum")["tests"]
    assert {test["arguments"][-1].removeprefix("FullyQualifiedName~") for test in tests} == {
        "Shop.Tests.TillTests.Pays",
        "Shop.Tests.TillTests+Sums.Adds",
        ".Holds",
    }


async def test_renaming_an_attribute_covers_its_short_form(project):
    source = """
        class ‹it›RetryAttribute : System.Attribute { }
        [Retry] class Job { [RetryAttribute] void Run() { } }
    """
    async with editor_on(project.write({"a.cs": source})) as editor:
        request = project.at("it") | {"newName": "AgainAttribute"}
        (edits,) = (await editor.request("textDocument/rename", request))["changes"].values()
    assert [edit["newText"] for edit in edits] == ["AgainAttribute", "Again", "AgainAttribute"]


async def test_outline_holds_only_written_members(project):
    async with editor_on(project.write({"a.cs": "record Pair((int A, int B) Both);"})) as editor:
        document = {"textDocument": {"uri": project.uri("a.cs")}}
        (pair,) = await editor.request("textDocument/documentSymbol", document)
    assert [member["name"] for member in pair["children"]] == ["Both"]
