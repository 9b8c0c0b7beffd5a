from tests.rename.test_rename import renamed
from tests.support.editor import editor_on

APP = {
    "config.ru": "run Till.new.pay",
    "lib/till.rb": """
        class Till
          include Rounding
          before_save :check
          def initialize = @total = 0
          def pay = round(sum)
          def sum = send("by_#{unit}")
          def to_s = ""
          def ==(other) = true

          private

          def unit = :weight
          def by_weight; end
          def digits; end
          def check; end
          def forgotten; end
        end
        module Rounding
          def round(amount) = digits
        end
        class Abandoned; end
    """,
    "spec/till_spec.rb": """
        RSpec.describe Till do
          let(:till) { described_class.new }
          it("sums") { till.sum }
          it("idles") { 1 }
        end
    """,
    "test/till_test.rb": """
        class TillTest < Minitest::Test
          def test_pays = Till.new.pay
          test("pays twice") { Till.new.pay }
          def test_idles; end
        end
    """,
}


def test_dead_code_spares_hooks_symbols_and_what_a_mixin_calls(project):
    dead = project.write(APP).command("cqs.deadCode", minConfidence="low")["results"]
    assert {item["name"] for item in dead} == {"forgotten", "Abandoned"}


def test_impact_finds_rspec_and_minitest_tests(project):
    tests = project.write(APP).command("cqs.impact", symbol="Till.sum")["tests"]
    assert {test["name"]: test["arguments"][-1] for test in tests} == {
        "sums": "spec/till_spec.rb:3",
        "test_pays": "test/till_test.rb",
        "pays twice": "test/till_test.rb",
    }


def test_new_calls_initialize(project):
    callers = project.write(APP).command(
        "cqs.related", symbol="Till.initialize", relation="callers"
    )
    assert {"test_pays", "till"} <= {item["name"] for item in callers["results"]}


async def test_an_attribute_is_renamed_with_its_variable(project):
    source = "class A\nattr_accessor :x\ndef f = ‹it›@x = x\nend\nA.new.x = {a: :x}"
    async with editor_on(project.write({"a.rb": source})) as editor:
        assert await renamed(editor, "it", "y") == {
            "a.rb": "class A\nattr_accessor :y\ndef f = @y = y\nend\nA.new.y = {a: :y?}"
        }


async def test_a_method_is_renamed_across_super_but_not_on_the_class(project):
    source = "class A\ndef ‹it›f; end\ndef self.f; end\nend\nclass B < A\ndef f = super\nend"
    async with editor_on(project.write({"a.rb": source})) as editor:
        assert await renamed(editor, "it", "g") == {
            "a.rb": "class A\ndef g; end\ndef self.f; end\nend\nclass B < A\ndef g = super\nend"
        }


async def test_a_shorthand_keeps_the_half_that_is_not_renamed(project):
    source = "def f(‹key›x:); end\n‹value›x = 1\nf(x:)"
    async with editor_on(project.write({"a.rb": source})) as editor:
        assert await renamed(editor, "key", "y") == {"a.rb": "def f(y:); end\nx = 1\nf(y: x)"}
        assert await renamed(editor, "value", "y") == {"a.rb": "def f(x:); end\ny = 1\nf(x: y)"}


async def test_outline_holds_only_what_is_written(project):
    source = "module M\nclass A\nB = 1\nattr_reader :c\ndef initialize = @c = yield(1)\nend\nend"
    async with editor_on(project.write({"a.rb": source})) as editor:
        document = {"textDocument": {"uri": project.uri("a.rb")}}
        (module,) = await editor.request("textDocument/documentSymbol", document)
    (class_,) = module["children"]
    assert [member["name"] for member in class_["children"]] == ["B", "c", "initialize"]


async def test_an_edit_inside_a_hook_changes_the_classes_that_include_it(project):
    files = {
        "a.rb": "module M\ndef self.included(base)\nbase.extend(A)\nend\nend\n",
        "b.rb": "module A; def ‹a›f; end; end\nmodule B; def ‹b›f; end; end\n"
        "class C; include M; ‹use›f; end",
    }
    async with editor_on(project.write(files)) as editor:
        editor.open("a.rb")
        assert await editor.definition("use") == ["a"]
        editor.change("a.rb", "B", (2, 12), (2, 13))
        assert await editor.definition("use") == ["b"]
