from tests.graph.support import names
from tests.support.editor import editor_on

CRATE = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": """
        mod hidden;
        pub mod till;
        pub use hidden::offered;
    """,
    "src/hidden.rs": """
        pub fn offered() {}
        pub fn withheld() {}
        #[no_mangle] extern "C" fn from_c() {}
        #[get("/")] fn page() {}
        #[allow(dead_code)] mod spare { fn part() {} }
        fn _kept() {}
        #[inline] fn forgotten() {}
    """,
    "src/till/mod.rs": """
        /// Takes money.
        #[derive(Debug)]
        pub struct ‹till›Till { ‹field›total: u32 }
        pub trait ‹trait›Pay { fn ‹required›pay(&self) -> u32; }

        impl Pay for Till { fn ‹pay›pay(&self) -> u32 { sum(self.total) } }
        impl Drop for Till { fn drop(&mut self) {} }
        impl Till {
            pub fn new(total: u32) -> Self { Till { total } }
            pub(crate) fn stale(&self) {}
        }
        fn sum(total: u32) -> u32 { total }

        #[cfg(test)]
        mod tests {
            use super::*;
            macro_rules! case { ($name:ident, $n:expr) => { #[test] fn $name() { sum($n); } } }
            case!(generated, 1);
            #[tokio::test] async fn pays() { assert_eq!(Till::new(1).pay(), 1); }
            #[test] fn idles() {}
        }
    """,
}


def test_dead_code_follows_what_the_root_makes_public(project):
    dead = project.write(CRATE).command("cqs.deadCode", minConfidence="low")["results"]
    assert set(names(dead)) == {"withheld", "forgotten", "Till.stale"}


def test_impact_names_tests_by_their_module_path(project):
    tests = project.write(CRATE).command("cqs.impact", symbol="sum")["tests"]
    assert {test["arguments"][-1] for test in tests} == {
        "till::tests::pays",
        "till::tests::generated",
    }


async def test_hover_and_implementation(project):
    async with editor_on(project.write(CRATE)) as editor:
        hover = await editor.request("textDocument/hover", project.at("till"))
        types = await editor.request("textDocument/implementation", project.at("trait"))
        methods = await editor.request("textDocument/implementation", project.at("required"))
    assert "pub struct Till" in hover["contents"]["value"]
    assert "Takes money." in hover["contents"]["value"]
    assert project.labels(types + methods) == ["till", "pay"]


async def test_renaming_a_field_spells_out_its_shorthand(project):
    async with editor_on(project.write(CRATE)) as editor:
        request = project.at("field") | {"newName": "amount"}
        (edits,) = (await editor.request("textDocument/rename", request))["changes"].values()
    assert [edit["newText"] for edit in edits] == ["amount", "amount", "amount: total"]


def test_macros_that_never_end_and_broken_manifests_are_survived(project):
    source = """
        macro_rules! grow { ($($x:tt)*) => { fn f() {} grow!($($x)* $($x)*); grow!($($x)*); } }
        grow!(a);
        mod a { pub use crate::b::*; }
        mod b { pub use crate::a::*; pub use self::gone; }
        fn unused() { a::gone() }
    """
    project.write({"Cargo.toml": "package = 1\n[[[", "src/main.rs": source})
    assert names(project.command("cqs.deadCode")["results"]) == ["unused"]
