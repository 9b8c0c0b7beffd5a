import pytest

from cqs_lsp.languages.c.repairs import prepared
from tests.rename.test_rename import renamed
from tests.support.editor import editor_on

LIBRARY = {
    "CMakeLists.txt": "add_library(shop src/till.cc)",
    "include/shop/till.h": """
        #ifndef SHOP_TILL_H
        #define SHOP_TILL_H
        namespace shop {
        class SHOP_EXPORT Till {
         public:
          Till();
          ~Till();
          /// Takes the money.
          int pay(int amount);
          int refund();
          bool operator==(const Till& other) const;
         private:
          virtual int round(int amount);
          int forgotten();
        };
        SHOP_EXPORT int version();
        }
        #endif
    """,
    "src/drawer.h": """
        #define HANDLER(event) on_##event
        #define NO_COPIES(type) type(const type&) = delete
        typedef struct coin_s { int value; } coin;
        template <class T> struct Worth { static int of() { return 0; } };
        template <> struct Worth<coin> { static int of() { return 1; } };
        class Drawer { NO_COPIES(Drawer); };
        namespace shop { int count(); int abandoned(); }
    """,
    "src/till.cc": """
        #include "shop/till.h"
        #include "drawer.h"
        namespace shop {
        static int on_open() { return 1; }
        static int unused() { return 2; }
        __attribute__((constructor)) static void load() {}
        int count() { Drawer* drawer; return HANDLER(open)() + Worth<coin>::of(); }
        int abandoned() { return 0; }
        int version() { return 1; }
        Till::Till() {}
        Till::~Till() {}
        int Till::pay(int amount) { return round(amount) + count(); }
        int Till::refund() { return 0; }
        int Till::round(int amount) { return amount; }
        int Till::forgotten() { return 0; }
        bool Till::operator==(const Till& other) const { return true; }
        }
    """,
    "tests/till_test.cc": """
        #include "shop/till.h"
        class Coarse : public shop::Till { int round(int amount) override { return 0; } };
        class TillTest : public testing::Test {
         protected:
          void SetUp() override { till.refund(); }
          Coarse till;
        };
        TEST_F(TillTest, Pays) { EXPECT_EQ(till.pay(1), 1); }
        TEST(Version, IsOne) { EXPECT_EQ(shop::version(), 1); }
        TEST_CASE("pays (twice)", "[till]") { shop::Till().pay(2); }
    """,
}
PROGRAM = {
    "sum.h": "int sum(int a, int b);\nint product(int a, int b);",
    "sum.c": """
        #include "sum.h"
        int sum(int a, int b) { return a + b; }
        int product(int a, int b) { return a * b; }
    """,
    "main.c": """
        #include "sum.h"
        static int compare(const void *a, const void *b) { return 0; }
        static const struct { int (*run)(int, int); } table[] = { { sum } };
        int main(void) { qsort(0, 0, 0, compare); return table[0].run(1, 2); }
    """,
    "test/test_sum.c": """
        #include "../sum.h"
        void setUp(void) {}
        void test_adds(void) { TEST_ASSERT_EQUAL(3, sum(1, 2)); }
        void test_idles(void) {}
    """,
}


def dead_in(project, files):
    results = project.write(files).command("cqs.deadCode", minConfidence="medium")["results"]
    return {one["name"] for one in results}


def test_a_librarys_public_headers_keep_their_functions_alive(project):
    assert dead_in(project, LIBRARY) == {"unused", "abandoned", "forgotten"}


def test_a_program_keeps_only_what_main_and_its_tests_reach(project):
    assert dead_in(project, PROGRAM) == {"product"}


@pytest.mark.parametrize(
    ("files", "symbol", "tests"),
    [
        (LIBRARY, "Till.pay", {"TillTest.Pays", "pays (twice)"}),
        (LIBRARY, "Coarse.round", {"TillTest.Pays"}),
        (LIBRARY, "Till.refund", {"TillTest.Pays"}),
        (LIBRARY, "version", {"Version.IsOne"}),
        (PROGRAM, "sum", {"test_adds"}),
    ],
)
def test_impact_finds_the_tests_of_each_framework(project, files, symbol, tests):
    impact = project.write(files).command("cqs.impact", symbol=symbol)
    assert {test["name"] for test in impact["tests"]} == tests


@pytest.mark.parametrize(
    "code",
    [
        b"int a = (int) LIMIT;",
        b"void f() { if (ready()) FINISH(now); }",
        b"bool b = empty(q) && IS_EMPTY(r);",
        b"BOOL\nready(void);",
        b"struct POINT origin;",
        b"enum { ONLY\n};",
        b"int n = a * b * c;",
        b"void f(Item *, int);",
    ],
)
def test_sound_code_is_not_repaired(code):
    assert prepared(code, True).text == code


SHAPES = {
    "shape.h": """
        class API ‹class›Shape {
         public:
          Shape();
          virtual ~Shape();
          /// In square metres.
          API virtual int area(int scale) const = 0;
         private:
          int ‹field›sides GUARDED_BY(lock);
        };
        #define AREA(shape) static_cast<Shape*>(shape)->area(1)
        class Square : public Shape { int area(int scale) const override; };
    """,
    "shape.cc": """
        #include "shape.h"
        Shape::Shape() : sides(0) {}
        Shape::~Shape() {}
        int Square::area(int scale) const { return scale; }
        int measure(Shape* shape) { return shape->‹call›area(2); }
    """,
}


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [("class", "Shape", "Figure"), ("call", "area", "extent"), ("field", "sides", "edges")],
)
async def test_rename_covers_declarations_bodies_overrides_and_macros(project, label, old, new):
    project.write(SHAPES)
    wanted = {path: (project.root / path).read_text().replace(old, new) for path in SHAPES}
    async with editor_on(project, encoding="utf-16") as editor:
        assert await renamed(editor, label, new) == wanted


async def test_hover_outline_and_implementation(project):
    project.write(SHAPES)
    async with editor_on(project) as editor:
        hover = await editor.request("textDocument/hover", project.at("call"))
        assert "API virtual int area(int scale) const = 0;" in hover["contents"]["value"]
        assert "In square metres." in hover["contents"]["value"]

        bodies = await editor.request("textDocument/implementation", project.at("call"))
        assert [project.place(body) for body in bodies] == [("shape.cc", 3, 12)]

        document = {"textDocument": {"uri": project.uri("shape.cc")}}
        outline = await editor.request("textDocument/documentSymbol", document)
        assert [(s["name"], [c["name"] for c in s.get("children") or ()]) for s in outline] == [
            ("Shape", ["Shape", "~Shape"]),
            ("Square", ["area"]),
            ("measure", []),
        ]


def test_impact_passes_through_a_template_method_defined_outside_its_class(project):
    source = """
        int allocate() { return 1; }
        template <class T> struct List { int add(); };
        template <class T>
        int List<T>::add() { return allocate(); }
        TEST(List, Adds) { List<int> list; list.add(); }
    """
    impact = project.write({"list_test.cc": source}).command("cqs.impact", symbol="allocate")
    assert [test["name"] for test in impact["tests"]] == ["List.Adds"]
