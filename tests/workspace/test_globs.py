import pytest

from ctxd.errors import BadRequest
from ctxd.workspace.globs import Globs


@pytest.mark.parametrize(
    ("patterns", "selected", "left"),
    [
        ("*.log", "a.log x/y/a.log", "a.logs"),
        ("secrets/", "secrets/a x/secrets/y/a", "secrets"),
        ("src/*.py", "src/a.py", "src/x/a.py x/src/a.py"),
        ("src/**/*.{js,ts}", "src/a.js src/x/y/a.ts", "src/a.py a.js"),
        ("**/generated/**", "generated/a x/generated/y/a", "generated x/generated.py"),
        ("./src", "src/a.py", "x/src/a.py"),
        (r".\src\a.py gen\ lib\**\*.js", "src/a.py gen/b lib/x/c.js", "srca.py lib/c.ts"),
        (r"a\* \[id\].ts", "a* [id].ts", "ab a/b i.ts"),
        ("src/ !src/gen/", "src/a.py", "src/gen/a.py"),
        ("v[[:digit:]].txt", "v1.txt", "va.txt"),
        ("订单/*", "订单/支付.py", "支付.py"),
        ("[z-a] ! foo\\ a", "a z", "b foo"),
    ],
)
def test_globs_select(patterns, selected, left):
    globs = Globs(patterns.split())
    assert [p for p in f"{selected} {left}".split() if globs.matches(p)] == selected.split()


@pytest.mark.parametrize(
    ("pattern", "whole"),
    [("logs", True), ("logs/", True), ("logs/**", True), ("logs/*", True), ("logs/x*", False)],
)
def test_a_folder_is_selected_only_with_all_that_it_could_hold(pattern, whole):
    assert bool(Globs([pattern]).selecting("logs", is_folder=True)) == whole


def test_globs_that_match_nothing_are_named():
    assert Globs(["*.{js,ts}", "scr/**"]).unmatched(["src/a.ts"]) == ["scr/**"]


def test_a_pattern_that_would_backtrack_for_ever_is_answered():
    assert not Globs(["*a" * 40 + "b"]).matches("a" * 200)


def test_too_many_alternatives_are_refused():
    with pytest.raises(BadRequest, match="alternatives"):
        Globs(["{a,b}" * 40])
