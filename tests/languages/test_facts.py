"""The facts that frameworks are recognised from, in the languages other than Python."""

import pytest

from ctxd.languages import facts
from ctxd.languages.code import Code


def details(path, source):
    known = Code(path, source.encode()).facts()
    return {"": facts.decode(known.detail)} | {
        s.name: facts.decode(s.detail) for s in known.symbols if s.kind != "constructor"
    }


def shown(table, ref):
    """An expression, written in one way for all languages."""

    def each(refs):
        return [shown(table, ref) for ref in refs]

    match found := table[ref]:
        case facts.Literal(type_name="bool" | "boolean"):
            return found.text
        case facts.Literal():
            return repr(found.text.replace(facts.HOLE, "{%s}") % tuple(each(found.holes or ())))
        case facts.Name():
            return found.name
        case facts.Member():
            return f"{shown(table, found.of)}.{found.name}"
        case facts.Call():
            keywords = [f"{k}={shown(table, v)}" for k, v in (found.keywords or {}).items()]
            return f"{shown(table, found.callee)}({', '.join(each(found.arguments) + keywords)})"
        case facts.Builtin():
            return f"{found.name}[{'; '.join(each(found.arguments))}]"
        case facts.Either():
            return ", ".join(each(found.options)) or "?"
        case facts.Function():
            return f"fn({', '.join(found.names)})"
    return "?"


def expressions(path, source):
    for detail in details(path, source).values():
        for ref, expression in enumerate(detail.table):
            yield expression, shown(detail.table, ref)


CALLS = {
    "A.java": (
        'class A { void f() { g("a" + B + "c", true, x -> 1); } }',
        "g('a{B}c', true, fn(x))",
    ),
    "a.rs": (
        'fn f() { g(format!("a{}c", B), true, [r#"d"#], |x| 1) }',
        "g('a{B}c', true, list['d'], fn(x))",
    ),
    "a.rb": (
        'g "a#{B}" + "c", {d: 1, E => :f}, only: %i[h i], "j" => true do |x| end',
        "g('a{B}c', dict['d', E; ?, 'f'], fn(x), only=list['h', 'i'], j=true)",
    ),
    "a.php": (
        "<?php g(\"a{$b->c}\" . 'd', [E::class, 'f'], ['h' => TRUE], n: fn($x) => 1);",
        "g('a{?.c}d', list[E.class, 'f'], dict['h'; true], n=fn(x))",
    ),
    "a.cs": (
        'class A { void F() { g($"a{B}" + @"c", new[] {"d"}, ["e"], x => 1, n: true); } }',
        "g('a{B}c', list['d'], list['e'], fn(x), n=true)",
    ),
    "a.kt": ('fun f() { g("a${B}$C d" + "e", n = true) }', "g('a{B}{C} de', n=true)"),
    "a.scala": ('def f() = g(s"a${B}$C d" + "e", n = true)', "g('a{B}{C} de', n=true)"),
    "a.swift": ('func f() { g("a\\(B)" + "c", ["d": true]) }', "g('a{B}c', dict['d'; true])"),
    "a.lua": ('g("a" .. B, true, {"c"})', "g('a{B}', true, list['c'])"),
    "a.c": ('void f() { g("a", true); }', "g('a', true)"),
    "a.cpp": ('void f() { g(B + "a", {"c", "d"}); }', "g('{B}a', list['c', 'd'])"),
    "a.sh": ("g \"a$(h)\" 'b' c", "g('a{?}', 'b', 'c')"),
}
DECORATED = {
    "A.java": '@T("t") class A { @K int k; @M(n = {"x"}) void m(@P int p) {} }',
    "a.cs": '[T("t")] class A { [K] int j, k; [M(n = ["x"])] void m([P] int p) {} }',
    "a.kt": '@T("t") class A(@field:K val k: Int) {\n@M(n = ["x"]) fun m(@P p: Int) {}\n}',
    "a.php": "<?php #[T('t')] class A { #[K] public $k; #[M(n: ['x'])] function m(#[P] $p) {} }",
}
WRITES = {
    "A.java": "class A { void f() { var v = a.read; v = b; a.set = 1; a.step++; } }",
    "a.rs": "fn f() { let v = a.read; v = b; a.set = 1; a.step += 1; }",
    "a.cs": "class A { void F() { var v = a.read!; v = b; a.set = 1; ++a.step; } }",
    "a.kt": "fun f() { var v = a.read; v = b; a.set = 1; a.step++ }",
    "a.scala": "def f() = { var v = a.read; v = b; a.set = 1; a.step = 2 }",
    "a.swift": "func f() { var v = a.read; v = b; a.set = 1; a.step += 1 }",
    "a.php": "<?php $v = $a->read; $v = $b; $a->set = 1; $a->step++;",
    "a.rb": "v = a.read; v = b; a.set = 1; a.step += 1",
    "a.lua": "function f() local v = a.read; v = b; a.set = 1; a.step = 2 end",
    "a.c": "void f() { int v = a.read; v = b; a.set = 1; a->step++; }",
}
IMPORTS = {
    "A.java": "\nimport shop.Cart;",
    "a.rs": "\nuse shopp::{Cart};",
    "a.kt": "\nimport shop.Cart",
    "a.scala": "\nimport shop.Cart",
    "a.php": "<?php\nuse My\\Shop\\Cart;",
}


@pytest.mark.parametrize("path", CALLS)
def test_a_call_keeps_its_literals_keywords_and_callbacks(path):
    source, expected = CALLS[path]
    assert expected in [text for _, text in expressions(path, source)]


@pytest.mark.parametrize("path", DECORATED)
def test_annotations_belong_to_their_definition(path):
    found = details(path, DECORATED[path])
    decorators = [[shown(found[n].table, ref) for ref in found[n].decorators] for n in "Akm"]
    assert decorators == [["T('t')"], ["K"], ["M(n=list['x'])"]]
    assert shown(found["m"].table, found["m"].value) == "fn(p)"


def test_rust_attributes_are_calls():
    found = details(
        "a.rs",
        """
        #[allow(unused)] use a::b;
        #[derive(Debug, serde::Serialize)]
        /// A comment.
        #[cfg(any(feature = "a", feature = "b"))]
        struct A { #[serde(default, rename = "id")] k: u8, plain: u8 }
        """,
    )
    assert {name: [shown(d.table, r) for r in d.decorators] for name, d in found.items()} == {
        "": [],
        "A": ["derive(Debug, serde.Serialize)", "cfg(any(feature='a', 'b'))"],
        "k": ["serde(default, rename='id')"],
        "plain": [],
    }


@pytest.mark.parametrize("path", WRITES)
def test_writes_are_told_from_reads(path):
    mentions = (x for x, _ in expressions(path, WRITES[path]) if isinstance(x, facts.Member))
    assert {x.name for x in mentions if x.usage == facts.WRITE} == {"set", "step"}


@pytest.mark.parametrize("path", IMPORTS)
def test_an_import_has_its_place(path):
    top = details(path, IMPORTS[path])[""]
    found = top.table[top.aliases["Cart"]]
    assert (found.line, found.column, found.usage) == (2, 12, facts.IMPORT)


def test_a_java_constant_keeps_its_text():
    constant = details("A.java", 'class A { static final String URL = "/a"; }')["URL"]
    assert shown(constant.table, constant.value) == "'/a'"
