import random
import re
from textwrap import dedent

import pytest

from ctxd.languages import parse, why_no_parser
from ctxd.languages.catalog import OPTIONAL_GRAMMARS
from ctxd.languages.docs import doc_text
from ctxd.languages.paths import is_test
from tests.resolve.test_fixtures import FIXTURES


def symbols(path, text):
    return parse(path, dedent(text).lstrip("\n").encode()).facts().symbols


def outline(path, text):
    return [(s.qualified_name, s.kind, s.start_line, s.end_line) for s in symbols(path, text)]


def test_a_definition_takes_in_its_comment_and_decorators():
    text = """
        x = 1  # not about the class
        # About it.
        @register
        class Cart:
            def total(
                self,
            ):
                '''The sum.'''
                net = 1
        """
    assert outline("a.py", text) == [
        ("x", "variable", 1, 1),
        ("Cart", "class", 2, 9),
        ("Cart.total", "method", 5, 9),
    ]
    assert symbols("a.py", text)[2].head_end == 7


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def f():\n    """The sum."""\n'),
        ("a.ts", "/**\n * The sum.\n */\nexport function f() {}\n"),
        ("a.go", "// The sum.\nfunc f() {}\n"),
        ("a.rs", "/// The sum.\n#[inline]\nfn f() {}\n"),
        ("a.c", "/* The sum. */\nint f(void) {}\n"),
    ],
)
def test_docs_lose_their_marks(path, text):
    assert doc_text(text.split("\n"), symbols(path, text)[0]) == "The sum."


def test_markdown_is_cut_by_heading():
    text = """
        Intro.

        # Shop
        ```sh
        # not a heading
        ```
        ## Tax

        Fees
        ====
        """
    assert outline("a.md", text) == [
        ("Intro.", "block", 1, 1),
        ("Shop", "section", 3, 7),
        ("Tax", "section", 7, 7),
        ("Fees", "section", 9, 10),
    ]


def test_other_text_is_cut_into_bounded_blocks():
    blocks = symbols("a.log", "line\n" * 100)
    assert [(b.start_line, b.end_line) for b in blocks] == [(1, 40), (41, 80), (81, 100)]


def test_a_syntax_error_costs_only_its_own_definition():
    names = [s.name for s in symbols("a.py", "def a(): ...\ndef b(:\n    pass\ndef c(): ...\n")]
    assert {"a", "c"} <= set(names)


def test_c_macros_for_loops_and_specifiers_cost_no_definition():
    body = "\tdo {\n\t\tfor_each_cpu(n, all) n->a = 1;\n\t} while_each_task(t);\n"
    loops = "int f(void)\n{\n" + body * 3 + "}\n"
    method = "LIB_INLINE Log::Log(int a) LIB_NOEXCEPT\n  : a_(a)\n{\n}\n"
    assert outline("a.c", loops + "int g(void) {}\n") == [
        ("f", "function", 1, 12),
        ("g", "function", 13, 13),
    ]
    assert outline("a.cpp", method) == [("Log.Log", "constructor", 1, 4)]


def test_text_is_told_from_code():
    source = b"<p>one</p>\n<script>\nlet two = `three ${four}` // five\n</script>\n"
    text_at = parse("a.vue", source).text_at
    spans = [text_at(source.index(word)) for word in b"one two three four five".split()]
    assert [span and span.kind for span in spans] == ["markup", None, "string", None, "comment"]


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_damaged_source_gives_symbols_within_the_file(fixture):
    chance = random.Random(fixture.stem)
    _, *files = re.split(r"^#- (.+)\n", fixture.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for path, text in list(zip(files[::2], files[1::2], strict=True)) * 20:
        tokens = re.findall(r"\w+|\s+|.", text.replace("$0", ""))
        damaged = "".join(token for token in tokens if chance.random() > 0.05)
        for symbol in parse(path, damaged.encode()).facts().symbols:
            assert (
                1 <= symbol.start_line <= symbol.line <= symbol.end_line <= damaged.count("\n") + 1
            )


@pytest.mark.parametrize(
    "path",
    [
        "tests/a.py",
        "a/test_b.py",
        "a_test.go",
        "a.spec.ts",
        "src/CartTest.java",
        "app/tests_e2e/a.py",
        "unit-tests/a.js",
    ],
)
def test_tests_are_known_by_their_paths(path):
    assert is_test(path)


@pytest.mark.parametrize("path", ["latest.py", "contest/a.py", "src/Protest.java"])
def test_other_paths_are_not_tests(path):
    assert not is_test(path)


def test_a_script_without_a_suffix_is_known_by_its_first_line():
    script = "#!/usr/bin/env python3\n\ndef main():\n    pass\n"
    assert outline("bin/deploy", script) == [("main", "function", 3, 4)]


def test_a_very_long_comment_loses_no_function_and_hides_no_secret(open_project, tree):
    comment = '    # """Old code."""\n' * 10_000
    secret = "    # the password is k7wq2zx9mp\n"
    string = 'NOTES = """\n' + "# one\n" * 300 + '# two"""\n' + "# three\n" * 300
    tree.write(
        "a.py",
        f"def f():\n    x = 1\n{comment}{secret}{comment}    return x\n{string}def g(): pass\n",
    )
    with open_project().snapshot() as snapshot:
        assert [symbol.name for symbol in snapshot.facts("a.py").symbols] == ["f", "NOTES", "g"]
        assert snapshot.lines("a.py")[10_002] == "    # the password is [REDACTED]"


def test_matlab_is_not_taken_for_objective_c():
    assert parse("a.m", b"function y = f(x)\n  y = x';\nend\n").facts().language == "text"


def test_a_file_whose_grammar_is_not_installed_says_so(monkeypatch):
    assert not why_no_parser("a.dart")
    monkeypatch.setitem(OPTIONAL_GRAMMARS, "dart", "tree_sitter_absent")
    assert "not installed" in why_no_parser("a.dart")
