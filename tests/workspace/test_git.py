import os
import shutil
import sys

import pytest

from ctxd.workspace.git import ForeignRepository, GitFailed, Lines, Repository
from tests.support.git import Git

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script or a FIFO")


@pytest.fixture
def git(tree):
    git = Git(tree.root)
    tree.write("src/a.py", "one\ntwo\nthree\n")
    git.commit("Start")
    tree.write("src/a.py", "one\n2\nthree\n")
    git.commit("Use a digit\n\nIt is shorter.")
    return git


def checkout(root, timeout=30, path="a.py"):
    return Repository.around(root, path).head(timeout)


def messages(root, path="src/a.py", line=2):
    commits = checkout(root, path=path).log(Lines(path, line, line), 5)
    return [commit.message for commit in commits]


def test_log_has_only_the_commits_to_those_lines(git):
    assert messages(git.root) == ["Use a digit\n\nIt is shorter.", "Start"]
    assert messages(git.root, line=3) == ["Start"]


def test_log_follows_a_rename_and_says_where_the_lines_were(git):
    git("mv", "src/a.py", "src/b é.py")
    git.commit("Rename")
    newest, oldest = checkout(git.root).log(Lines("src/b é.py", 2, 2), 5)
    assert (newest.author, newest.date) == ("Ada", "2024-05-06")
    assert newest.before == newest.after == Lines("src/a.py", 2, 2)
    assert oldest.before is None


def test_changed_lists_edited_staged_deleted_and_new_files(git, tree):
    for name in ("staged.py", "deleted.py", "touched.py"):
        tree.write(name, "x\n")
    tree.write(".gitignore", "*.log\n")
    git.commit("More")
    for name in ("src/a.py", "staged.py", "new file.py", "ignored.log"):
        tree.write(name, "changed\n")
    git("add", "staged.py")
    (tree.root / "deleted.py").unlink()
    os.utime(tree.root / "touched.py", (1, 1))
    assert checkout(tree.root).changed() == ["deleted.py", "new file.py", "src/a.py", "staged.py"]


def test_a_root_below_the_top_sees_nothing_above_it(git, tree):
    tree.write("private.py", "a\nb\nc\nd\n")
    git.commit("Outside")
    git("mv", "private.py", "src/public.py")
    tree.write("src/public.py", "a\nb\nc\nD\n")
    git.commit("Move in")
    tree.write("other.py", "new\n")
    tree.write("src/a.py", "edited\n")
    below = checkout(tree.root / "src")
    assert below.changed() == ["a.py"]
    assert below.read("a.py") == b"one\n2\nthree\n"
    [commit] = below.log(Lines("public.py", 1, 4), 5)
    assert (commit.message, commit.before) == ("Move in", None)


def test_linked_work_trees_shallow_clones_and_submodules(git, tmp_path):
    git("worktree", "add", tmp_path / "linked")
    git("clone", "--depth=1", git.root.as_uri(), tmp_path / "shallow")
    outer = Git(tmp_path / "shallow")
    outer("-c", "protocol.file.allow=always", "submodule", "add", git.root, "inner")
    assert len(messages(tmp_path.resolve() / "linked")) == 2
    assert len(messages(tmp_path.resolve() / "shallow")) == 1
    assert len(messages(tmp_path.resolve() / "shallow" / "inner")) == 2


def test_a_submodule_seen_from_the_project_around_it(git, tmp_path):
    git("worktree", "add", tmp_path / "linked")
    outer = Git(tmp_path.resolve() / "linked")
    outer("-c", "protocol.file.allow=always", "submodule", "add", git.root, "lib/inner")
    path = "lib/inner/src/a.py"
    (outer.root / path).write_text("edited\n")
    inner = checkout(outer.root, path=path)
    assert inner.changed() == [path] and inner.read(path) == b"one\n2\nthree\n"
    assert inner.log(Lines(path, 2, 2), 1)[0].before == Lines(path, 2, 2)
    assert inner.holds(path) and not inner.holds("src/a.py")


def test_a_separate_git_dir_is_read_once_it_names_its_work_tree(git, tmp_path):
    git("init", "--separate-git-dir", tmp_path / "apart")
    with pytest.raises(ForeignRepository, match=r"core\.worktree"):
        checkout(git.root)
    git("config", "core.worktree", git.root)
    assert len(messages(git.root)) == 2


def test_sha256_repository(tree):
    git = Git(tree.root)
    git("init", "--object-format=sha256")
    tree.write("a.py", "x\n")
    git.commit("Start")
    assert messages(tree.root, "a.py", 1) == ["Start"]


def test_no_repository_no_commit_and_no_git_are_no_errors(tree, monkeypatch):
    assert Repository.around(tree.root, "a.py") is None
    (tree.root / ".git").mkdir()
    assert checkout(tree.root) is None
    git = Git(tree.root)
    git("init")
    assert checkout(tree.root) is None
    tree.write("a.py", "x\n")
    git.commit("Start")
    monkeypatch.setenv("PATH", "")
    assert checkout(tree.root) is None


def test_stamp_changes_only_when_head_moves(git, tree):
    repository = Repository.around(tree.root, "a.py")
    before = repository.stamp()
    tree.write("src/a.py", "edited\n")
    assert repository.stamp() == before
    git.commit("Edit")
    assert repository.stamp() != before


@pytest.mark.parametrize("pointer", [".git", ".git/commondir"])
def test_a_pointer_to_another_repository_is_not_followed(git, tmp_path, pointer):
    other = git.root / ".git"
    text = f"gitdir: {other}" if pointer == ".git" else other
    file = tmp_path / "cloned" / pointer
    file.parent.mkdir(parents=True)
    file.write_text(f"{text}\n")
    if pointer != ".git":
        shutil.copy(other / "HEAD", file.parent)
    with pytest.raises(ForeignRepository):
        checkout(tmp_path.resolve() / "cloned")


@posix_only
def test_objects_of_another_repository_are_not_read(git, tmp_path):
    borrowing, linking = tmp_path.resolve() / "borrowing", tmp_path.resolve() / "linking"
    git("gc")
    git("clone", "--shared", git.root, borrowing)
    git("clone", git.root, linking)
    shutil.rmtree(linking / ".git/objects/pack")
    (linking / ".git/objects/pack").symlink_to(git.root / ".git/objects/pack")
    for root in (borrowing, linking):
        assert "Start" in Git(root)("log")
        with pytest.raises(ForeignRepository):
            checkout(root)


class Trap:
    """A program that notes that it ran."""

    def __init__(self, folder):
        self.program, self._mark = folder / "trap", folder / "sprung"
        self.program.write_text(f"#!/bin/sh\ntouch '{self._mark}'\nexit 1\n")
        self.program.chmod(0o755)

    @property
    def sprung(self):
        return self._mark.exists()


@posix_only
@pytest.mark.parametrize(
    "setting",
    [
        "core.fsmonitor",
        "diff.external",
        "diff.trap.textconv",
        "diff.trap.command",
        "filter.trap.clean",
        "filter.trap.process",
        "gpg.program",
        "core.hooksPath",
    ],
)
def test_no_setting_of_the_repository_runs_a_program(git, tree, tmp_path, setting):
    trap = Trap(tmp_path)
    header, _, message = git("cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----"
    (tmp_path / "signed").write_text(f"{header}\n{signature}\n\n{message}\n")
    git("update-ref", "HEAD", git("hash-object", "-wt", "commit", tmp_path / "signed"))
    shutil.copy(trap.program, tmp_path / "post-index-change")
    git("config", "log.showSignature", "true")
    git("config", setting, tmp_path if setting == "core.hooksPath" else trap.program)
    tree.write(".gitattributes", "*.py diff=trap filter=trap\n")
    tree.write("src/a.py", "one\n3\nthree\n")

    assert len(messages(tree.root)) == 2
    assert checkout(tree.root).changed() == [".gitattributes", "src/a.py"]
    assert checkout(tree.root).read("src/a.py") == b"one\n2\nthree\n"
    assert not trap.sprung

    for command in ("diff", "log", "add ."):
        git(*command.split(), check=False)
    assert trap.sprung, "plain git should have run it"


@posix_only
def test_a_missing_object_is_not_fetched(git, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    trap = Trap(tmp_path)
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", git.root.as_uri(), tmp_path / "partial")
    partial = Git(tmp_path.resolve() / "partial")
    partial("config", "remote.origin.uploadpack", trap.program)

    with pytest.raises(GitFailed, match="partial clone"):
        messages(partial.root)
    assert not trap.sprung

    partial("log", "--patch", check=False)
    assert trap.sprung, "plain git should have tried to fetch"


@posix_only
def test_a_git_program_inside_the_project_is_not_run(git, monkeypatch):
    trap = Trap(git.root)
    trap.program.rename(git.root / "git")
    monkeypatch.setenv("PATH", f"{git.root}{os.pathsep}{os.environ['PATH']}")
    assert checkout(git.root) is None
    assert not trap.sprung


@posix_only
def test_git_that_blocks_is_stopped(git, tmp_path):
    os.mkfifo(tmp_path / "never")
    git("config", "include.path", tmp_path / "never")
    with pytest.raises(GitFailed, match="took more than"):
        checkout(git.root, timeout=0.2)
