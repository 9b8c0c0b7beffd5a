"""Names that mislead a tool which only matches them, and definitions that go round in circles."""

import pytest

from tests.support.samples import SAMPLE_PATHS, sample
from tests.support.snapshots import snapshot

BUILT_IN = {
    "a.py": "class A:\n    def ‹own›update(self): ...\nd = {}\nd.update()",
    "a.js": "class A { ‹own›push() {} }\nconst d = []; d.push(1);",
    "a.ts": "class A { ‹own›push() {} }\nfunction f(d: number[]) { d.push(1); }",
    "a.go": 'package a\nimport "sync"\ntype A int\nfunc (A) ‹own›Lock() {}\n'
    "func f(d sync.Mutex) { d.Lock() }",
    "lib.rs": "struct A; impl A { fn ‹own›push(&self) {} }\nfn f() { String::new().push('a'); }",
    "A.java": "class A { void ‹own›add() {} void f(java.util.List<A> d) { d.add(this); } }",
    "a.kt": "class A { fun ‹own›add() {} }\nfun f() { mutableListOf(1).add(2) }",
    "A.cs": "class A { public void ‹own›Add() {} void F(List<int> d) { d.Add(1); } }",
    "a.c": "struct a { int ‹own›tv_sec; };\nint f(struct timeval d) { return d.tv_sec; }",
    "a.cpp": "struct A { void ‹own›clear(); };\nvoid f(std::string d) { d.clear(); }",
    "a.php": "<?php class A { function ‹own›format() {} }\n(new DateTime())->format('c');",
    "a.rb": "class A\n  def ‹own›update; end\nend\nd = {}\nd.update(a: 1)",
}
CIRCULAR = {
    "a.py": "from b import *\nfrom b import x, B\nclass A(B): ...\ny = y.z\nx.q, A().q",
    "b.py": "from a import *\nfrom a import x, A\nclass B(A): ...",
    "a.ts": "export * from './b'; import { x, B } from './b'; export class A extends B {}\n"
    "type T = U[] | T; type U = T; let t: T; t.q; x.q; new A().q",
    "b.ts": "export * from './a'; import { A } from './a'; export class B extends A {}",
    "tsconfig.json": '{"extends": "./tsconfig.json"}',
    "a.go": "package a\ntype A struct{ B }\ntype B struct{ *A }\ntype T = U\ntype U = T\n"
    "func f(a A, t T) { a.q(); t.q() }",
    "lib.rs": "mod lib; mod a { pub use super::b::*; } mod b { pub use super::a::*; }\n"
    "use x as y; use y as x; type T = T; trait P: P {} struct D;\n"
    "impl Deref for D { type Target = D; } macro_rules! m { () => { m!(); } } m!();\n"
    "fn f(t: T, d: D, p: &dyn P) { a::q(); x(); t.q(); d.q(); p.q(); }",
    "A.java": "class A extends B { <T extends T> void f(T t) { q(); t.q(); } }\n"
    "class B extends A.C {}",
    "k.kt": "typealias T = T\nopen class K : L() { val v = v.q }\nopen class L : K()\n"
    "fun f(t: T) = t.q",
    "A.cs": "using T = T; class A : B { void F(T t) { Q(); t.Q(); } } class B : A {}",
    "a.h": '#include "a.h"\n#define M N\n#define N M\ntypedef T T;\nstruct B; struct A : B {};\n'
    "struct B : A { B operator->(); };\nint f(T t, B b) { return t.q + M + b->q; }",
    "a.php": "<?php trait T { use T; } class A extends B { use T; } class B extends A {}\n"
    "(new A)->q();",
    "a.rb": "module M; include M; end\nclass A < B; include M; alias p q; alias q p; end\n"
    "class B < A; end\nC = C\nA.new.q; C::Q",
}


@pytest.mark.parametrize("path", SAMPLE_PATHS)
def test_delegation_is_not_recursion(project, path):
    project.write({path: sample(path)})
    callees = project.command("cqs.related", relation="callees", **project.at("shop"))["results"]
    assert project.labels(callees) == ([] if path == "shop.c" else ["till"]), "C's is a pointer"


@pytest.mark.parametrize("path", BUILT_IN)
def test_a_built_ins_member_is_no_reference(project, path):
    project.write({path: BUILT_IN[path]})
    assert project.command("cqs.related", relation="references", **project.at("own"))["total"] == 0


def test_circles_end(project):
    answers = project.write(CIRCULAR).analysis.answer(snapshot)
    assert len({path for _, path, _ in answers}) == len(CIRCULAR) - 1
    assert project.command("cqs.deadCode", includePublic=True, minConfidence="low")["results"]
    assert not project.analysis.workspace.skipped()
