"""The languages that get an outline and nothing more."""

from textwrap import dedent

import pytest

CASES = {
    "a.sql": (
        """
        CREATE TABLE IF NOT EXISTS app.users (id INT PRIMARY KEY, "email" TEXT);
        CREATE UNIQUE INDEX by_email ON users (email);
        CREATE OR REPLACE VIEW active AS SELECT * FROM users;
        CREATE FUNCTION touch() RETURNS trigger AS $$ BEGIN RETURN NEW; END; $$ LANGUAGE plpgsql;
        CREATE TRIGGER on_edit BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch();
        CREATE TYPE mood AS ENUM ('sad', 'ok');
        """,
        "table users, field users.id, field users.email, index by_email, view active, "
        "function touch, trigger on_edit, alias mood",
    ),
    "a.sh": (
        """
        export TARGET=prod
        deploy() { local step=1; }
        function clean-up { :; }
        """,
        "variable TARGET, function deploy, function clean-up",
    ),
    "a.lua": (
        """
        local M = { on_load = function() end }
        local function helper() end
        function M.setup() end
        function M:close() end
        M.open = function() end
        """,
        "function on_load, function helper, function setup, method close, function open",
    ),
    "a.swift": (
        """
        protocol Shape { func area() -> Double }
        struct Box: Shape {
            let side: Double
            init(side: Double) { self.side = side }
            func area() -> Double { side * side }
        }
        enum Way { case up, down }
        extension Box { func grow() async throws {} }
        actor Bank {}
        """,
        "interface Shape, method Shape.area, struct Box, property Box.side, constructor Box.init, "
        "method Box.area, enum Way, variant Way.up, variant Way.down, extension Box, "
        "method Box.grow, class Bank",
    ),
    "a.scala": (
        """
        trait Shape { def area: Double }
        object Shapes:
          val unit = 1
          def make(n: Int) = n
        enum Way:
          case Up, Down
        """,
        "trait Shape, method Shape.area, object Shapes, field Shapes.unit, method Shapes.make, "
        "enum Way, variant Way.Up, variant Way.Down",
    ),
    "a.md": (
        """
        ---
        title: no heading
        ---
        # One

        ```sh
        # a comment
        ```

        ## Two ##

        Three
        =====
        """,
        "section One, section One.Two, section Three",
    ),
    "a.rst": ("Top\n===\n\ntext\n\nUnder\n-----\n", "section Top, section Top.Under"),
}


@pytest.mark.parametrize("path", CASES)
def test_outline(project, path):
    source, expected = CASES[path]
    found = project.write({path: source}).command("cqs.symbols", paths=[path])["results"]
    dotted = [(i["kind"], ".".join(filter(None, [i["container"], i["name"]]))) for i in found]
    assert ", ".join(map(" ".join, dotted)) == expected


def test_truncated_files_are_still_searched(project):
    for path, (source, _) in CASES.items():
        text = dedent(source)
        project.write({f"{n}/{path}": f"zebra\n{text[:n]}".encode() for n in range(0, 160, 13)})
    found = project.command("cqs.search", query="zebra", filesOnly=True, limit=1000)["results"]
    assert len(found) == 13 * len(CASES)


def test_absurd_nesting_is_searched_as_plain_text(project, names):
    deep = "".join(f"{' ' * n}object A:\n" for n in range(1500))
    nested = {"a.scala": deep, "a.swift": "/*" * 3000, "a.md": ">" * 1100}
    project.write({path: f"{text}\nzebra".encode() for path, text in nested.items()})
    assert set(names("search", query="zebra")) == set(nested)


def test_a_comment_describes_the_definition_below_it(project, names):
    project.write({"a.lua": "-- Brews espresso.\nfunction go() end\n\nfunction stop() end\n"})
    assert names("search", query="espresso") == ["go"]


def test_other_text_is_cut_into_short_blocks(project):
    project.write({"a.hs": "".join(f"value{n} = {n}\n" for n in range(300)) + "zebra = 1\n"})
    (found,) = project.command("cqs.search", query="zebra")["results"]
    assert found["kind"] == "text"
    assert found["code"].endswith("zebra = 1")
    assert found["code"].count("\n") < 50
