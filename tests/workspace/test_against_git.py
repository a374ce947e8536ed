"""Odd patterns, read by ctxd and by git. Set CTXD_FUZZ_ROUNDS for a longer search."""

import os
import random
import sys
from contextlib import suppress

import pytest

from ctxd.errors import CtxdError
from ctxd.workspace.globs import Globs
from tests.support.git import Git
from tests.workspace.test_scope import scope_of, walked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs odd names, in both cases")

ROUNDS = int(os.environ.get("CTXD_FUZZ_ROUNDS", "60"))
NAMES = ["a", "b", "ab", "A", "a b", " a", "a ", "#a", "!a", "[a]", "a*", "-", "]", "é", "a.b", "1"]
PIECES = [
    *("a", "b", "a", "*", "*", "**", "***", "?", "/", "/", ".", " ", "é", "#", "!", "-", "]", "["),
    *("[ab]", "[!a]", "[^a]", "[a-c]", "[]a]", "[a-]", "[z-a]", "[[:alpha:]]", "[[:punct:]]"),
    *("\\ ", "\\#", "\\!", "\\*", "\\[", "[\\]]", "[+-9]"),
]


@pytest.fixture
def files(tree):
    Git(tree.root)("init")
    folders = ["", "aa/", "aa/bb/", "b b/"]
    paths = {folder + name for folder in folders for name in NAMES}
    for path in paths:
        tree.write(path, "")
    return paths


def pattern(rng, pieces):
    return "".join(rng.choices(pieces, k=rng.randint(1, 4)))


def kept_by_git(tree, lines):
    tree.write(".git/info/exclude", "".join(f"{line}\n" for line in lines))
    listed = Git(tree.root)("ls-files", "-z", "-t", "--others", "--exclude-standard")
    return {entry[2:] for entry in listed.split("\0") if entry}


def test_ignore_files_hide_what_git_hides(tree, files):
    rng, wrong = random.Random(0), []
    for _ in range(ROUNDS):
        lines = [pattern(rng, [*PIECES, "\\", "\\a", "\t"]) for _ in range(rng.randint(1, 3))]
        if different := kept_by_git(tree, lines) ^ walked(scope_of(tree.root)):
            wrong.append((lines, min(different)))
    assert wrong == []


def test_a_glob_selects_what_git_would_hide(tree, files):
    rng, wrong = random.Random(1), []
    for _ in range(ROUNDS):
        glob = pattern(rng, PIECES)
        if glob.lstrip("!").startswith("./") or "\\**" in glob or "\\*." in glob:
            continue  # read as a shell completes a path, on Windows too
        selected = set(filter(Globs([glob]).matches, files))
        if different := selected ^ (files - kept_by_git(tree, [glob])):
            wrong.append((glob, min(different)))
    assert wrong == []


def test_any_glob_is_read_or_refused():
    rng = random.Random(2)
    for _ in range(5 * ROUNDS):
        with suppress(CtxdError):
            globs = Globs([pattern(rng, [*PIECES, *"{},\\\n\0\ud800()|", "{a,b}", "{1..3}"])])
            assert not globs.matches("a/b") or globs.may_match_in("a")
