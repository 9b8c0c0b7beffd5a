"""In each case, exactly the marked definitions are dead; a marker gives the confidence."""

import pytest

from cqs_lsp.api.formats import sarif
from tests.graph.support import LIBRARY, commit, names

CASES = {
    "chains, cycles and recursion": {
        "app.py": """
            def live(): ...
            def ‹high›first(): second()
            def ‹high›second(): live()
            def ‹high›ping(): pong()
            def ‹high›pong(): ping()
            def ‹high›again(): again()
            class ‹high›Unused:
                def method(self): helper()
            def ‹high›helper(): ...
            live()
        """
    },
    "a namesake of a live method, or of a built-in's": {
        "app.py": """
            class A:
                def _step(self): ...
            class B:
                def ‹high›_step(self): ...
            def ‹high›update(): ...
            A()._step(); B(); {}.update()
        """
    },
    "overrides, mixins and unknown receivers": {
        "app.py": """
            class Base:
                def go(self): self._hook(); self._later()
                def _hook(self): ...
            class Mixin:
                def _later(self): ...
            class Child(Mixin, Base):
                def _hook(self): ...
                def _duck(self): ...
                def __eq__(self, other): other._duck()
            Child().go()
        """
    },
    "a library keeps its API, through private modules": LIBRARY
    | {
        "lib/__init__.py": "def api(): ...\ndef ‹high›_unused(): ...\n",
        "lib/tools.py": "from ._impl import Tool\n",
        "lib/_impl.py": "class Tool:\n  def use(self): ...\ndef ‹high›left_over(): ...\n",
    },
    "registration, outside bases and serialised fields": {
        "app.py": """
            import dataclasses, logging, textwrap, web
            @web.route("/")
            def index(): ...
            @dataclasses.dataclass
            class Row:
                size: int
            class Handler(logging.Handler):
                def emit(self, record): ...
            class Wrapper(textwrap.TextWrapper):
                def _split(self, text): ...
            class Plugin:
                def __init_subclass__(cls): ...
            class Found(Plugin): ...
            Handler(Row, Wrapper)
        """
    },
    "names in strings, templates, manifests and prefixes": {
        "pyproject.toml": "[project.scripts]\ntool = 'app:start'\n",
        "page.html": "{{ user.nickname }}",
        "README.md": "Call `described`.",
        "app.py": """
            def start():
                '''Unlike described().'''
                User().visit("app.by_path")  # described
            def by_path(): ...
            def ‹high›described(): print("only_dead_code_spells")
            def ‹high›only_dead_code_spells(): ...
            class User:
                def nickname(self): ...
                def visit(self, kind): getattr(self, "visit_" + kind)()
                def visit_name(self): ...
        """,
    },
    "tests, paths, patterns, comments and other people's code": {
        "cqs.toml": 'entryPoints = ["jobs.py:run_*", "lambda_handler", "plugins/"]\n',
        "jobs.py": """
            def run_daily(): ...
            def lambda_handler(): ...
            # cqs: keep (for the debugger)
            def dump(): kept_too()
            def kept_too(): ...
            def ‹high›runner(): ...
        """,
        "plugins/one.py": "def setup(): ...",
        "shop/migrations/0001.py": "class Migration: ...",
        "vendor/six.py": "def unused(): ...",
        "made.py": "# Generated. DO NOT EDIT.\ndef unused(): ...",
        "test_it.py": "def test_it(): used()\ndef used(): ...\ndef ‹high›stale(): ...",
    },
    "aliases, modules as values, and search paths": {
        "a.py": "def original(): ...",
        "b.py": "from a import original as renamed",
        "handlers.py": "def any_of_these(): ...",
        "docs/ext/links.py": "def resolve(): ...",
        "c.py": "from b import renamed as f\nimport handlers, links\nf(handlers)\nlinks.resolve()",
    },
    "what doubtful code uses is as doubtful": {
        "app.py": """
            import web
            def ‹medium›callback(): ...
            ‹medium›TABLE = [callback]
            def build(): ...
            ‹medium›BUILT = build()
            class View(web.View):
                def ‹medium›_maybe_an_override(self): ...
            View()
        """
    },
    "half-typed code keeps what it names": {
        "app.py": "def used(): ...\ndef main():\n    x = (1 +\n    if used(\nmain()\n"
    },
    "dynamic imports, re-exports and pages": {
        "package.json": '{"name": "lib", "main": "index.js"}',
        "index.js": "export * from './one.js'\nconst m = await import('./lazy.js')\nm.load()",
        "one.js": "export * from './two.js'",
        "two.js": "export function api() { go(() => import('./page.js')) }",
        "lazy.js": "export function load() {}",
        "page.js": "export default function Page() {}",
        "pages/about.js": "export default function About() {}",
        "other.js": "export function ‹high›unused() {}",
    },
    "interfaces and embedding": {
        "go.mod": "module example.com/m\n",
        "main.go": """
            package main
            type shape interface{ area() int }
            type square struct{}
            func (square) area() int { return 1 }
            func (square) String() string { return "" }
            func (square) ‹high›sides() int { return 4 }
            type ‹high›circle struct{}
            func (circle) area() int { return 3 }
            func main() { var s shape = square{}; s.area() }
        """,
    },
    "an inherited method that implements a subclass's interface": {
        "App.java": """
            class App {
                interface Named { String name(); int age(); }
                static class Base { public String name() { return ""; } }
                static class Both extends Base implements Named { public int age() { return 1; } }
                public static void main(String[] args) { Named n = new Both(); n.name(); n.age(); }
            }
        """,
        "go.mod": "module m\n",
        "main.go": """
            package main
            type named interface { name(); age() }
            type base struct{}
            func (base) name() {}
            type both struct{ base }
            func (both) age() {}
            func main() { var _ named = both{} }
        """,
    },
    "annotations and overloads": {
        "App.java": """
            public class App implements Runnable {
                private static final long serialVersionUID = 1;
                @Column private int stored;
                public static void main(String[] args) { new App().log(1); }
                public void run() {}
                @Scheduled void tick() {}
                private void log(int n) {}
                private void ‹medium›log(String s) {}
                private void ‹high›unused() {}
            }
        """
    },
}


def dead(project, **arguments):
    return project.command("cqs.deadCode", **arguments)["results"]


@pytest.mark.parametrize("case", CASES)
def test_dead_code(project, case):
    found = dead(project.write(CASES[case]))
    reported = [(project.place(item), item["confidence"]) for item in found]
    assert sorted(reported) == sorted((mark.place, mark.label) for mark in project.marks), found


def test_reasons_name_the_dead_users(project):
    found = dead(project.write(CASES["chains, cycles and recursion"]))
    reasons = {item["name"]: item["reason"] for item in found}
    assert reasons["first"] == "Nothing uses it"
    assert reasons["again"] == "Only it uses itself"
    assert reasons["helper"] == "Only dead code uses it (Unused)"


def test_public_api_confidence_and_filters_are_arguments(project):
    project.write(LIBRARY | {"a.py": "def api(): ...", "b.py": "def _own(): ..."})
    assert names(dead(project)) == ["_own"]
    assert names(dead(project, includePublic=True)) == ["api", "_own"]
    assert names(dead(project, includePublic=True, minConfidence="high")) == ["_own"]
    assert names(dead(project, includePublic=True, paths=["a.py"])) == ["api"]


def test_a_skipped_file_lowers_confidence_and_is_named(project):
    project.write({"a.py": "def unused(): ...", "big.py": "x = '" + "x" * 300_000 + "'"})
    result = project.command("cqs.deadCode")
    assert [item["confidence"] for item in result["results"]] == ["medium"]
    assert "big.py" in result["warnings"][0]


def test_base_gives_only_what_has_died_since(project):
    project.write(
        {
            "a.py": "def old(): ...\ndef used(): ...",
            "b.py": "import a\na.used()",
            "c.py": "def moved(): ...",
        }
    )
    commit(project)
    assert dead(project, base="HEAD") == []
    (project.root / "c.py").rename(project.root / "d.py")
    project.write({"b.py": "\ndef new(): ...\n"})
    result = project.command("cqs.deadCode", base="HEAD")
    assert names(result["results"]) == ["used", "new"]
    first = sarif(result, project.root.as_uri())["runs"][0]["results"][0]
    place = first["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a.py", 2)
