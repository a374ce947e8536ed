"""Syntax that a grammar does not know costs only its own lines, and never in silence."""

import pytest

from ctxd.languages import parse

ODD = "%% odd ^^ rate ) ( ?? %%"
CLASSES = {
    "a.kt": ("class {name} {{", "fun {name}() {{"),
    "a.swift": ("class {name} {{", "func {name}() {{"),
    "a.scala": ("class {name} {{", "def {name}() = {{"),
    "a.cs": ("class {name} {{", "void {name}() {{"),
    "a.cpp": ("struct {name} {{", "void {name}() {{"),
    "a.ts": ("class {name} {{", "{name}() {{"),
}
PROJECT = """
    #- tax.ts
    export function ra$0te() { return 2 }
    #- cart.ts
    export function total() {
      %% rate ^^ ?? %%
    }
    """


@pytest.mark.parametrize("path", CLASSES)
@pytest.mark.parametrize("odd", [ODD, "when it is => class of { go() }", "if case ) ( { go() }"])
def test_an_odd_statement_costs_no_definition(path, odd):
    opens_class, opens_method = CLASSES[path]
    lines = []
    for name in ("First", "Second"):
        lines.append(opens_class.format(name=name))
        for method in ("one", "two"):
            lines += [opens_method.format(name=method), odd if len(lines) == 1 else "go();", "}"]
        lines.append("};")
    facts = parse(path, "\n".join(lines).encode()).facts()
    methods = [(s.qualified_name, s.line) for s in facts.symbols if s.name in ("one", "two")]
    assert methods == [("First.one", 2), ("First.two", 5), ("Second.one", 10), ("Second.two", 13)]
    assert facts.gaps in ([], [(3, 3)])


def test_a_line_that_is_kept_from_the_parser_is_checked_for_secrets_as_text():
    source = b'class A {\n fun a() {\n  when it is => class of { go("k7wq2zx9mp") }\n }\n}\n'
    assert parse("a.kt", source).text_at(source.index(b"k7wq")) is not None


def test_every_answer_that_touches_a_gap_names_it(cli, tree):
    tree.add(PROJECT)
    note = "could not parse line 2"
    references = cli("refs", "rate")
    assert "cart.ts" in references.stdout
    assert f"{note} of cart.ts" in references.stdout + references.stderr
    for question in ("context total", "context rate", "impact rate", "map cart.ts"):
        answer = cli(*question.split())
        assert f"{note} of cart.ts" in answer.stdout + answer.stderr, question
    assert f"cart.ts: ctxd {note}" in cli("status").stdout
