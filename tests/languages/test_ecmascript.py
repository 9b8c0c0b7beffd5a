"""TypeScript and JavaScript beyond binding: manifests, rename, outline, tests and dead code."""

import random
from textwrap import dedent

import pytest

from cqs_lsp.api import hover, navigation, outline, rename, targets
from cqs_lsp.api.errors import UserError
from cqs_lsp.extract.extractor import extract
from cqs_lsp.languages.registry import entry_for_path, load
from tests.support.cases import resolution_cases
from tests.support.markup import strip_markers

MONOREPO = {
    "packages/web/tsconfig.json": '{"extends": "../../tsconfig.base.json"}',
    "packages/core/src/index.ts": "export function ‹core›total() {}",
    "packages/decoy/src/index.ts": "export function ‹decoy›total() {}",
    "packages/web/page.ts": 'import { total } from "@shop/sums";\n‹use›total();',
}
BASE_CONFIG = '{"compilerOptions": {"paths": {"@shop/sums": ["./packages/%s/src"]}}}'


def at(project, label):
    analysis, mark = project.analysis, project.mark(label)
    unit = analysis.resolver.unit((project.root / mark.path).as_posix())
    meaning = targets.meaning(analysis, project.uri(mark.path), mark.line, mark.character)
    return analysis, unit, meaning


def definition(project, label):
    analysis, _, meaning = at(project, label)
    return project.labels(navigation.definition(analysis, meaning))


def renamed(project, label, new):
    """The text of each file that a rename changes."""
    can = rename.ClientCan(confirm=False, move_files=False)
    texts = {}
    for uri, edits in rename.rename(*at(project, label), new, can)["changes"].items():
        name = uri.rpartition("/")[2]
        lines = (project.root / name).read_text().split("\n")
        for edit in reversed(edits):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line = lines[start["line"]]
            head, tail = line[: start["character"]], line[end["character"] :]
            lines[start["line"]] = head + edit["newText"] + tail
        texts[name] = "\n".join(lines)
    return texts


def dead(project, **arguments):
    return {item["name"] for item in project.command("cqs.deadCode", **arguments)["results"]}


# Manifests


def test_editing_an_alias_in_the_base_config_changes_the_definition(project):
    project.write(MONOREPO | {"tsconfig.base.json": BASE_CONFIG % "core"})
    assert definition(project, "use") == ["core"]
    project.write({"tsconfig.base.json": BASE_CONFIG % "decoy"})
    assert definition(project, "use") == ["decoy"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_may_have_comments_a_bom_and_crlf(project, encoding):
    text = f"/* Café */\r\n// Shared\r\n{BASE_CONFIG[:-1] % 'core'},\r\n}}\r\n"
    project.write(MONOREPO | {"tsconfig.base.json": text.encode(encoding)})
    assert definition(project, "use") == ["core"]


@pytest.mark.parametrize(
    "config",
    [
        '{"compilerOptions": {"paths": {',
        "[1]",
        "[" * 100_000,
        '{"extends": ["./packages/web/tsconfig.json", 1]}',
        '{"compilerOptions": {"baseUrl": 1, "paths": {"@shop/*": {"a": null}}}}',
    ],
    ids=["unclosed", "list", "deep", "loop", "wrong types"],
)
def test_a_broken_config_leaves_the_import_outside(project, config):
    project.write(MONOREPO | {"tsconfig.base.json": config, "package.json": config})
    assert at(project, "use")[2].certainty == "outside"


# Rename


def test_rename_spells_out_a_shorthand(project):
    source = "interface O { ‹key›a: number }\nconst f = ({ a }: O): O => ({ ‹value›a });"
    project.write({"a.ts": source})
    assert renamed(project, "key", "$b") == {
        "a.ts": "interface O { $b: number }\nconst f = ({ $b: a }: O): O => ({ $b: a });"
    }


def test_rename_follows_commonjs_exports(project):
    project.write(
        {
            "a.js": "function ‹f›f() {}\nmodule.exports = { f };",
            "b.js": 'const { f } = require("./a");\nf(require("./a").f);',
        }
    )
    assert renamed(project, "f", "g") == {
        "a.js": "function g() {}\nmodule.exports = { g };",
        "b.js": 'const { g } = require("./a");\ng(require("./a").g);',
    }


def test_rename_takes_a_type_with_its_value_and_leaves_a_default_import(project):
    project.write(
        {
            "a.ts": "export const ‹u›U = 1;\nexport type U = typeof U;\nexport default U;",
            "b.ts": 'import V, { U } from "./a";\nlet u: U = V;',
        }
    )
    assert renamed(project, "u", "W") == {
        "a.ts": "export const W = 1;\nexport type W = typeof W;\nexport default W;",
        "b.ts": 'import V, { W } from "./a";\nlet u: W = V;',
    }


def test_rename_covers_a_union_and_a_literal_that_is_checked_against_it(project):
    source = "type U = { %s: 1 } | { %s: 2 };\n(u: U) => u.%s + ({ %s: 1 } satisfies U).%s;"
    project.write({"a.ts": source % ("‹a›a", *"aaaa")})
    assert renamed(project, "a", "b") == {"a.ts": source % tuple("bbbbb")}


def test_rename_warns_of_a_literal_that_fits_the_interface(project):
    project.write({"a.ts": "interface O { ‹a›a: 1; b: 2 }\nconst o = { a: 1, b: 2 };\nuse(o);"})
    with pytest.raises(UserError, match=r"the object at a\.ts:2"):
        renamed(project, "a", "c")


def test_rename_warns_of_a_key_that_outside_code_reads(project):
    project.write({"a.js": 'fetch("/", { ‹key›method: "POST" });'})
    with pytest.raises(UserError, match="outside the project may read"):
        renamed(project, "key", "verb")


def test_rename_of_a_parameter_property(project):
    project.write({"a.ts": "class A { constructor(private ‹a›a: 1) { f(a, this.a); } }"})
    assert renamed(project, "a", "type") == {
        "a.ts": "class A { constructor(private type: 1) { f(type, this.type); } }"
    }


def test_rename_of_a_private_name(project):
    project.write({"a.js": "class A { ‹a›#a = 1; has(o) { return #a in o && this.#a; } }"})
    assert renamed(project, "a", "#b") == {
        "a.js": "class A { #b = 1; has(o) { return #b in o && this.#b; } }"
    }


@pytest.mark.parametrize("name", ["class", "1a", "a-b", "#a", "await"])
def test_rename_refuses_what_is_no_name(project, name):
    project.write({"a.js": "let ‹v›v;"})
    with pytest.raises(UserError, match=r"valid name|keyword"):
        renamed(project, "v", name)


# Outline, hover and hierarchies


def test_outline(project):
    project.write(
        {
            "a.ts": """
            ‹file›import { x } from "x";
            export class Till { #sum = 0; constructor(readonly id: 1) {} get total() {} pay() {} }
            export interface Priced { price(): number }
            export type Id = string;
            export enum Coin { Cent }
            export const add = (a: number) => { const local = a; };
            export const config = { port: 1, start() {} };
            export { add as plus };
            export default function () {}
            """
        }
    )
    analysis, unit, _ = at(project, "file")

    def spelled(items):
        return [
            f"{item['kind']} {item['name']}" + (f" {inner}" if inner else "")
            for item in items
            for inner in [spelled(item["children"])]
        ]

    assert spelled(outline.outline(analysis, unit)) == [
        "class Till ['field #sum', 'constructor constructor', 'field id', 'property total', "
        "'method pay']",
        "interface Priced ['method price']",
        "alias Id",
        "enum Coin ['variant Cent']",
        "function add",
        "object config ['field port', 'method start']",
        "function <default>",
    ]


@pytest.mark.parametrize(
    ("source", "signature"),
    [
        ("export async function ‹f›f(a: 1): P<1> {}", "export async function f(a: 1): P<1>"),
        ("export const ‹f›f = (a: 1) => {};", "export const f = (a: 1) =>"),
        ("@sealed\nexport class ‹f›F<T> extends G {}", "@sealed\nexport class F<T> extends G"),
        ("export default function ‹f›f() {}", "export default function f()"),
    ],
)  # fmt: skip
def test_hover(project, source, signature):
    project.write({"a.ts": f"/**\n * Adds up.\n */\n{source}"})
    (described,) = hover.describe(*at(project, "f"))
    assert (described.signature, described.doc) == (signature, "Adds up.")


def test_implementations(project):
    project.write(
        {
            "a.ts": """
            export interface ‹type›Payable { ‹method›pay(): void }
            class ‹card›Card implements Payable { ‹cardPay›pay() {} }
            class ‹gold›Gold extends Card { ‹goldPay›pay = () => {} }
            """
        }
    )
    for label, wanted in ("type", ["card", "gold"]), ("method", ["cardPay", "goldPay"]):
        analysis, _, meaning = at(project, label)
        assert sorted(project.labels(navigation.implementation(analysis, meaning))) == wanted


# Tests and dead code


def test_impact_finds_the_tests_of_each_runner(project):
    project.write(
        {
            "sum.ts": "export const add = () => 1;\nexport function total() { return add(); }",
            "sum.test.ts": """
            import { total } from "./sum";
            describe("sums", () => {
              it("totals", async () => { total(); });
              it.each([1])(`totals %d`, () => total());
              test.skip("later", { timeout: 1 }, function () { total(); });
              it("is unrelated", () => {});
            });
            describe("set up", () => {
              beforeEach(() => { total(); });
              describe("within", () => { it("is prepared", () => {}); });
            });
            """,
            "test/node.js": """
            const test = require("node:test");
            const { total } = require("../sum");
            test("outer", async (t) => { await t.test("inner", () => total()); });
            """,
        }
    )
    tests = project.command("cqs.impact", symbol="add")["tests"]
    assert {test["name"] for test in tests} == {
        "totals", "totals %d", "later", "is prepared", "outer",
    }  # fmt: skip
    assert {test["id"] for test in tests} == {"sum.test.ts", "test/node.js"}


def test_a_library_is_alive_through_its_exports(project):
    project.write(
        {
            "package.json": """
            {"name": "shop", "exports": {".": "./dist/index.js", "./tools/*": "./dist/tools/*.js"}}
            """,
            "src/index.ts": 'export * from "./inner";\nexport { default as Till } from "./till";',
            "src/inner/index.ts": 'export * from "./sums";',
            "src/inner/sums.ts": """
            export function total() { return [1].map(function named() {}); }
            export namespace rounding { export function up() {} }
            function forgotten() {}
            """,
            "src/till.ts": "export default class Till { pay() {} private unused() {} }",
            "src/tools/print.ts": "export function print() {}",
            "src/internal.ts": "export function unreachable() {}",
        }
    )
    assert dead(project) == {"forgotten", "unused", "unreachable"}
    assert {"total", "Till", "print"} <= dead(project, includePublic=True)


def test_an_application_is_alive_through_its_framework(project):
    project.write(
        {
            "package.json": '{"private": true}',
            "app/shop/page.tsx": """
            import { Card } from "../../parts";
            export default function Page() { return <Card />; }
            export async function generateMetadata() { (await import("../../lazy")).load(); }
            function leftOver() {}
            """,
            "parts.tsx": """
            import { Component } from "react";
            export class Card extends Component { componentDidMount() {} render() {} }
            export function Unused() {}
            export function inTemplate() {}
            """,
            "lazy.ts": "export function load() {}\nexport function neverLoaded() {}",
            "Widget.vue": "<script setup>import { inTemplate } from './parts'</script>",
            "vite.config.ts": "const config = {};\nexport default config;",
            "globals.ts": "export {};\ndeclare global { interface Window { shop: 1 } }",
            "visit.js": """
            class Walker { walk(node) { this[`visit${node.type}`](); } visitCall() {} }
            new Walker().walk();
            """,
        }
    )
    assert dead(project) == {"leftOver", "Unused", "neverLoaded"}


def test_a_private_package_of_a_workspace_has_no_public_api(project):
    project.write(
        {
            "package.json": '{"private": true, "workspaces": ["*"]}',
            "ui/package.json": '{"name": "ui", "private": true, "main": "index.ts"}',
            "ui/index.ts": "export function used() {}\nexport function spare() {}",
            "web/main.ts": 'import { used } from "ui";\nused();',
        }
    )
    assert dead(project) == {"spare"}


# Strange source


def test_a_long_run_of_guards_still_resolves(project):
    guards = "".join(f"if (node.kind === {n}) return;\n" for n in range(2000))
    project.write({"a.ts": f"(node: {{ ‹kind›kind: number }}) => {{\n{guards}node.‹use›kind }}"})
    assert at(project, "use")[2].certainty == "resolved"
    assert definition(project, "use") == ["kind"]


def test_mutated_source_never_raises():
    chance = random.Random(0)
    for name, files in resolution_cases().items():
        for path, marked in files.items() if name.startswith(("typescript", "javascript")) else ():
            source = dedent(strip_markers(path, marked)[0]).encode()
            for _ in range(20 if (entry := entry_for_path(path)) else 0):
                start = chance.randrange(len(source))
                broken = source[:start] + source[start + chance.choice((1, 3, 10, 9999)) :]
                assert extract(broken, load(entry.name)).definitions[0].end == len(broken)
