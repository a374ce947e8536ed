import os
import random
import sys

import pytest

from ctxd.config import ProjectConfig, Settings, UserConfig, UserScope
from ctxd.workspace import gitignore
from ctxd.workspace.scope import Scope
from ctxd.workspace.walk import walk, why_empty
from tests.support.git import Git

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes or odd names")


def scope_of(root, unignore=(), **project):
    user = UserConfig(scope=UserScope(unignore=unignore))
    return Scope(root, Settings(ProjectConfig(**project), user))


def walked(scope):
    return {path for listing in walk(scope) for path in listing.files}


@pytest.fixture
def check(tree):
    """Both the walk and a question about one path admit just the files in `kept`."""

    def check_(kept, left, **settings):
        paths = f"{kept} {left}".split()
        for path in paths:
            if not (tree.root / path).exists():
                tree.write(path, "x\n")
        scope = scope_of(tree.root, **settings)
        assert {path for path in paths if not scope.why_skipped(path)} == set(kept.split())
        assert walked(scope.renewed()) & set(paths) == set(kept.split())

    return check_


def test_real_source_under_a_suspicious_name_is_kept(check):
    check(
        """pyproject.toml build/__init__.py build/run.py env/config.py venv/__init__.py secrets.py
        app/credentials.ts app/env.py app/key.go app/dist/normal.py app/target/T.java id_rsa.py
        com/acme/vendor/V.java lib/lock.rs .github/workflows/ci.yml Makefile""",
        "",
    )


def test_junk_is_left_out(check):
    check(
        "package.json go.mod src/a.ts",
        """node_modules/x/i.js dist/a.js build/a.js vendor/x/x.go any/pyvenv.cfg any/lib/x.py
        app/static/vendor/jquery.js a.min.js a.js.map yarn.lock package-lock.json go.sum logo.PNG
        de/django.po __pycache__/a.py x.egg-info/PKG-INFO src/a.ts~ src/.a.ts.swp .git/config""",
    )


def test_a_build_folder_that_the_ignore_rules_spare_is_source(tree, check):
    tree.write(".gitignore", "out\n")
    check("package.json build/release.js", "out/a.js")


def test_no_setting_brings_in_a_key_file(check):
    keys = ".env .env.local prod.env a/server.PEM tls.key id_rsa .ssh/config .npmrc x.tfstate"
    check("a.py", keys, include=("**",), unignore=("**",))


def test_include_only_narrows(tree, check):
    tree.write(".gitignore", "gen/\n")
    check("src/a.ts", "src/gen/b.ts src/a.py lib/c.ts", include=("src/**/*.{js,ts}", "gen/"))


def test_the_user_can_bring_back_what_is_ignored_but_not_what_is_excluded(tree, check):
    tree.write(".gitignore", "gen/\n*.pb.go\n")
    check(
        "gen/api/a.py a.pb.go node_modules/mine/i.js",
        "gen/b.py gen/api/no.py node_modules/other/i.js",
        unignore=("gen/api/", "*.pb.go", "node_modules/mine/**"),
        exclude=("no.py",),
    )


def test_nested_ignore_files_are_anchored_to_their_folder(tree, check):
    tree.add("#- sub/.gitignore\n/a.py\n#- .gitignore\napps/**/.app\nbuild\n!keep.log\n")
    check("a.py sub/x/a.py keep.log", "sub/a.py apps/x/y/.app/b.py build/keep.log")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_an_ignore_file_is_obeyed_however_it_was_saved(tree, check, encoding, end):
    tree.write(".gitignore", f"a.py{end}b/ {end}".encode(encoding))
    check("c.py", "a.py b/c.py")


def test_an_ignore_file_too_large_to_obey_hides_its_folder(tree, check):
    tree.write("sub/.gitignore", "x\n" * gitignore.MAX_BYTES)
    check("a.py", "sub/a.py")


def test_the_rules_of_an_enclosing_repository_count(tree):
    Git(tree.root)("init", "-q")
    tree.add("#- .gitignore\n/pkg/a.py\ndeps/\n#- .git/info/exclude\nb.py\n")
    for path in ("pkg/a.py", "pkg/b.py", "pkg/c.py", "deps/lib/b.py"):
        tree.write(path, "")
    assert walked(scope_of(tree.root / "pkg")) == {"c.py"}
    assert walked(scope_of(tree.root / "deps/lib")) == {"b.py"}


@pytest.mark.parametrize("seed", range(40))
def test_random_rules_are_read_as_git_reads_them(tree, seed):
    rng = random.Random(seed)
    Git(tree.root)("init", "-q")
    folders = ["", "a/", "b/", "a/b/", "a/b/a/", "b/cc/"]
    for folder in folders:
        for name in ("x.py", "y.txt", "cc.py"):
            tree.write(folder + name, "")
    parts = ["a", "b", "cc", "*", "**", "*.py", "x.*", "?", "[ab]", "[!a]", "c*", "y.txt"]

    def rule():
        middle = "/".join(rng.choices(parts, k=rng.choice([1, 1, 2, 3])))
        return (
            rng.choice(["", "!"]) + rng.choice(["", "", "/"]) + middle + rng.choice(["", "", "/"])
        )

    for folder in rng.sample(folders, 3):
        tree.write(f"{folder}.gitignore", "".join(f"{rule()}\n" for _ in range(5)))
    expected = set(Git(tree.root)("ls-files", "--others", "--exclude-standard").split())
    assert walked(scope_of(tree.root)) == expected


def test_a_folder_that_is_out_is_never_listed(tree, monkeypatch):
    for path in ("src/a.py", "src/huge/x/a.py", "docs/a.md"):
        tree.write(path, "")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    walked(scope_of(tree.root, include=("src/**",), exclude=("**/huge/**",)))
    assert listed == [f"{tree.root}/", f"{tree.root}/src"]


def test_a_reason_names_the_rule(tree):
    tree.write(".gitignore", "# generated\ngen/\n")
    reason = scope_of(tree.root).why_skipped("gen/deleted.py")
    assert reason == "gen/ matches 'gen/' (.gitignore, line 2)"


def test_an_empty_scope_is_put_down_to_its_main_cause(tree):
    assert why_empty(scope_of(tree.root)) == "The project has no text file to index."
    tree.add("#- .gitignore\n/*\n#- .env\n#- kernel/a.c\n#- lib/b.c\n")
    assert why_empty(scope_of(tree.root)).endswith(
        "kernel/, for one, is left out: it matches '/*' (.gitignore, line 1)."
    )


@pytest.mark.parametrize("path", ["../a.py", "/a.py", "a/../../b", "", "a//b", "a\0", "a/" * 5000])
def test_a_path_that_leaves_the_root_is_refused(tree, path):
    assert scope_of(tree.root).why_skipped(path)


def test_ctxd_home_inside_the_project_is_left_out(tree, check, monkeypatch):
    monkeypatch.setenv("CTXD_HOME", str(tree.root / "home"))
    check("a.py", "home/config.toml home/cache/x/daemon.log .mcpconfig")


@posix
def test_links_pipes_and_unprintable_names_are_listed_with_a_reason(tree):
    os.mkfifo(tree.root / "pipe")
    os.mkfifo(tree.root / ".gitignore")
    (tree.root / "loop").symlink_to(tree.root)
    tree.write("two\nlines.py", "")
    [listing] = walk(scope_of(tree.root))
    assert not listing.files
    assert listing.skipped.keys() == {"pipe", ".gitignore", "loop", "two\nlines.py"}


def test_private_excludes_hold_in_a_linked_work_tree(tree, tmp_path):
    repository = Git(tree.add("#- a.py\n").root)
    repository.commit("first")
    repository("worktree", "add", tmp_path / "linked")
    tree.write(".git/info/exclude", "plan.py\n")
    (tmp_path / "linked/plan.py").write_text("")
    assert walked(scope_of(tmp_path / "linked")) == {"a.py"}


def test_private_excludes_hold_in_a_submodule(tree, tmp_path, check):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.py").write_text("")
    Git(tmp_path / "lib").commit("first")
    outer = Git(tree.root)
    outer("init")
    outer("-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "lib", "lib")
    tree.write(".git/modules/lib/info/exclude", "/plan.py\n")
    check("plan.py lib/a.py lib/x/plan.py", "lib/plan.py")
    assert walked(scope_of(tree.root / "lib")) == {"a.py", "x/plan.py"}


def test_the_excludes_file_is_the_one_that_git_reads_here(tree, tmp_path, check, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    (tmp_path / "global").write_text('[includeIf "gitdir:project/"]\npath = work\n')
    (tmp_path / "work").write_text(f"[core]\nexcludesFile = {(tmp_path / 'a').as_posix()}\n")
    for name in "ab":
        (tmp_path / name).write_text(f"{name}.py\n")
    Git(tree.root)("init")
    check("b.py", "a.py")
    Git(tree.root)("config", "core.excludesFile", "../b")
    check("a.py", "b.py")
