FILES = {
    "src/main/Shop.kt": """
        package shop
        internal data class Price(val cents: Int) {
            operator fun plus(other: Price) = this
            fun orphan() = 0
            @Suppress("unused") fun reflected() = 0
        }
        internal class Till { val total get() = 0; val readByJava = 0 }
        fun main() { println(Price(Audit().readByKotlin)) }
    """,
    "src/main/Audit.java": """
        package shop;
        class Audit {
            public static void main(String[] words) {
                System.out.println(new Till().getTotal() + new Till().getReadByJava());
            }
            int getReadByKotlin() { return 0; }
            @SuppressWarnings("unused") private static void fromNativeCode() { }
            private static void forgotten() { }
        }
    """,
    "src/test/TillTest.kt": """
        package shop
        class TillTest { @Test fun `has a total`() { Till().total } }
    """,
}


def names(items):
    return sorted(item["name"] for item in items)


def test_dead_code_across_java_and_kotlin(project):
    found = project.write(FILES).command("cqs.deadCode")["results"]
    assert names(found) == ["forgotten", "orphan"]


def test_impact_reaches_java_through_a_getter_and_finds_the_test(project):
    impact = project.write(FILES).command("cqs.impact", symbol="Till.total")
    assert "main" in names(impact["callers"])
    assert names(impact["tests"]) == ["has a total"]
