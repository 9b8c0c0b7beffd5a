import pytest
from pygls.exceptions import JsonRpcException

from tests.rename.test_rename import renamed
from tests.support.editor import editor_on

APP = {
    "composer.json": '{"name": "shop/site", "type": "project"}',
    "public/index.php": "<?php (new Shop\\Till())->pay();",
    "src/Till.php": """
        <?php
        namespace Shop;
        class Till extends Drawer {
            function __toString() { return ''; }
            function pay() { parent::pay(); return array_map([$this, 'round'], [$this->sum()]); }
            private function round($n) {}
            function sum() { return $this->{'by' . $this->unit}(); }
            private function byWeight() {}
            private function forgotten() {}
            #[Route('/')] function index() {}
        }
        class Drawer { function pay() {} }
        class Abandoned {}
    """,
    "tests/TillTest.php": """
        <?php
        class TillTest extends \\PHPUnit\\Framework\\TestCase {
            /** @dataProvider amounts */
            function testSums() { (new Shop\\Till())->sum(); }
            #[Test] function pays() { (new Shop\\Till())->pay(); }
            function testIdles() {}
            static function amounts() {}
        }
        it('adds up', fn() => (new Shop\\Till())->sum());
    """,
}


def test_dead_code_spares_what_is_found_by_a_string_or_an_attribute(project):
    dead = project.write(APP).command("cqs.deadCode", minConfidence="low")["results"]
    assert {item["name"] for item in dead} == {"forgotten", "Abandoned"}


def test_impact_finds_phpunit_and_pest_tests(project):
    tests = project.write(APP).command("cqs.impact", symbol="Till.sum")["tests"]
    filters = {test["arguments"][-1] for test in tests}
    assert filters == {"TillTest::testSums", "TillTest::pays", "adds up"}


def test_a_parent_call_reaches_no_override(project):
    called = project.write(APP).command("cqs.related", symbol="Till.pay", relation="callees")
    assert [item["container"] for item in called["results"] if item["name"] == "pay"] == ["Drawer"]


async def test_a_docblock_is_renamed_but_is_no_reference(project):
    source = "<?php class ‹it›Cat {}\n/** @return ‹doc›Cat[] */\nfunction f(‹code›Cat $c) {}"
    async with editor_on(project.write({"a.php": source})) as editor:
        assert await editor.definition("doc") == ["it"]
        assert await editor.references("it") == ["code"]
        assert await renamed(editor, "it", "Pet") == {
            "a.php": "<?php class Pet {}\n/** @return Pet[] */\nfunction f(Pet $c) {}"
        }


async def test_a_promoted_property_is_renamed_from_its_dollar_sign(project):
    source = "<?php class A { function __construct(public ‹it›$x) { $x; } }\n(new A(x: 1))->x;"
    async with editor_on(project.write({"a.php": source})) as editor:
        assert await renamed(editor, "it", "y") == {
            "a.php": "<?php class A { function __construct(public $y) { $y; } }\n(new A(y: 1))->y;"
        }


async def test_a_variable_that_is_also_a_key_keeps_its_name(project):
    source = "<?php function f($‹it›user) { return compact('user'); }"
    async with editor_on(project.write({"a.php": source})) as editor:
        with pytest.raises(JsonRpcException, match="by its name"):
            await renamed(editor, "it", "person")
