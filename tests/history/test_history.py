import random

import pytest

from ctxd.history import lines, store
from ctxd.index.jobs import Policy
from ctxd.workspace.git import Lines, Repository
from tests.support import eventually
from tests.support.git import Git

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


class Log:
    def __init__(self, root, file):
        self.git, self.file = Git(root), file
        self.policy = Policy(str(root), (), (), 1 << 20)

    @property
    def repository(self):
        return Repository.at(self.git.root)

    def commit(self, message, rows, path="a.txt"):
        (self.git.root / path).write_text("".join(f"{row}\n" for row in rows))
        self.git.commit(message)

    def update(self):
        store.update(self.file, self.repository, self.policy)

    def stored(self, first, last, path="a.txt", text=None):
        span = Lines(path, first, last)
        return lines.log(self.file, self.repository, self.policy, span, 50, text)

    def messages(self, *span, **options):
        self.update()
        return [commit.message for commit in self.stored(*span, **options)]

    def by_git(self, first, last, path="a.txt"):
        return self.repository.head(30).log(Lines(path, first, last), 50)


@pytest.fixture
def log(tree, tmp_path_factory):
    return Log(tree.root, tmp_path_factory.mktemp("cache") / store.FILE_NAME)


def numbered(count, **changed):
    return [changed.get(f"n{n}", f"line {n}") for n in range(1, count + 1)]


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_git_after_random_edits(log, seed):
    chance, rows = random.Random(seed), numbered(30)
    for step in range(12):
        for place in range(chance.randint(1, 3)):
            at = chance.randrange(len(rows))
            new = [f"step {step} {place} {n}" for n in range(chance.randint(not place, 3))]
            rows[at : at + chance.randint(0, 2)] = new
        log.commit(f"Step {step}", rows)
        if step % 5 == 0:
            log.update()
    log.update()
    for _ in range(8):
        first = chance.randint(1, len(rows) - 5)
        span = first, first + chance.randint(0, 5)
        assert log.stored(*span) == log.by_git(*span)


def test_lines_are_followed_through_both_sides_of_a_merge_and_a_rename(log):
    log.commit("Begin", numbered(30))
    log.git("checkout", "-b", "side")
    log.commit("Side", ["first", *numbered(30, n10="side")][:-2])
    log.git("checkout", "-")
    log.commit("Trunk", [row for row in numbered(30, n20="trunk") if row != "line 5"])
    log.git("merge", "--no-edit", "side")
    log.git("mv", "a.txt", "b.txt")
    log.git.commit("Move")
    assert log.messages(9, 11, path="b.txt") == ["Side", "Begin"]
    assert log.messages(19, 21, path="b.txt") == ["Trunk", "Begin"]
    assert set(log.messages(10, 20, path="b.txt")) == {"Side", "Trunk", "Begin"}
    assert log.stored(24, 25, "b.txt") == log.by_git(24, 25, "b.txt")


def test_lines_keep_their_own_history_when_line_ends_are_converted(log):
    log.commit("Start", numbered(9))
    log.commit("Second", numbered(9, n2="two"))
    log.commit("Eighth", numbered(9, n2="two", n8="eight"))
    log.commit("Convert", [f"{row}\r" for row in ["new", *numbered(9, n2="two", n8="eight")]])
    assert log.messages(3, 3) == ["Second", "Start"]
    assert log.messages(1, 1) == ["Convert"]


def test_a_commit_that_was_rewritten_is_forgotten(log):
    log.commit("Begin", numbered(9))
    log.commit("Tpyo", numbered(9, n2="two"))
    assert log.messages(1, 3) == ["Tpyo", "Begin"]
    log.git("commit", "--amend", "-m", "Typo")
    assert log.stored(1, 3) is None
    assert log.messages(1, 3) == ["Typo", "Begin"]
    log.git("reset", "--hard", "HEAD^")
    assert log.messages(1, 3) == ["Begin"]


def test_it_does_not_answer_for_what_it_lacks(log, monkeypatch):
    monkeypatch.setattr(store, "MOST_COMMITS", 1)
    log.commit("Begin", numbered(9))
    log.commit("Add", [*numbered(9), "more"])
    assert log.messages(10, 10, text=[*numbered(9), "more"]) == ["Add"]
    assert log.stored(10, 10, text=[*numbered(9), "edited"]) is None
    assert log.stored(1, 3) is None


def test_a_message_that_looks_like_a_patch_stays_a_message(log):
    message = "Quote\n\ndiff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@"
    log.commit(message, ["diff --git a b", "-- a/x", "++ b/x"])
    log.commit("Change", ["diff --git a b", "++ b/y"])
    assert log.messages(1, 2) == ["Change", message]


def test_no_secret_and_no_code_is_stored(log):
    log.commit(f"Drop {TOKEN} for Falcon", numbered(3, n1="private words"))
    assert log.messages(1, 1) == ["Drop [REDACTED] for Falcon"]
    assert not any(word.encode() in log.file.read_bytes() for word in (TOKEN, "private"))
    log.policy = Policy(log.policy.root, ("Falcon",), (), 1 << 20)
    assert log.stored(1, 1) is None
    log.update()
    assert b"Falcon" not in log.file.read_bytes()


def test_a_damaged_log_is_read_again(log):
    log.commit("Begin", numbered(3))
    log.update()
    log.file.write_bytes(b"?" * 5000)
    assert log.stored(1, 2) is None
    assert log.messages(1, 2) == ["Begin"]


def test_the_daemon_reads_ahead_so_that_a_first_pack_needs_no_git(tree, cli):
    git = Git(tree.root)
    for number, message in enumerate(["Open", "Raise the rate"]):
        tree.write("tax.py", f"def rate():\n    return {number}\n")
        git.commit(message)
        eventually(lambda: cli.json("status")["historyRead"])
    (tree.root / ".git" / "objects").rename(tree.root / ".git" / "gone")
    pack = cli.json("context", "rate")
    commits = [item["content"] for item in pack["items"] if item["type"] == "commit"]
    assert commits == ["Raise the rate", "Open"]


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_a_root_inside_a_repository_and_odd_names(tree, tmp_path_factory, hashing):
    git, path = Git(tree.root), "my café/a b.txt"
    git("init", f"--object-format={hashing}")
    for message, rows in [("Begin", numbered(3)), ("Change", numbered(3, n2="two"))]:
        tree.write(f"app/{path}", "".join(f"{row}\n" for row in rows))
        git.commit(message)
    log = Log(tree.root / "app", tmp_path_factory.mktemp("cache") / store.FILE_NAME)
    assert log.messages(2, 2, path=path, text=rows) == ["Change", "Begin"]
