"""Whatever happens to a tree, its index and its graph end as a fresh build's would.

CTXD_TEST_HISTORIES sets how many seeded histories are tried.
"""

import os
import random
import shutil
import sys
import tempfile
from contextlib import ExitStack, suppress

import pytest

from ctxd.graph.popularity import popularity
from ctxd.index import scan_schedule
from ctxd.index.indexer import Indexer
from ctxd.index.overlays import Overlays
from ctxd.project import Project
from ctxd.workspace.watcher import Watcher
from tests.graph import programs
from tests.graph.support import answers, one_file_per_batch, vouched
from tests.index.support import dump, running, settings
from tests.support import eventually

SEEDS = range(int(os.environ.get("CTXD_TEST_HISTORIES", "5")))
FOLDERS = ["a", "b", "a/b", "b/c", "a/b/c"]
NAMES = ["x.py", "y.py", "z.md", "c", ".env"]
FILES = NAMES + [f"{folder}/{name}" for folder in FOLDERS for name in NAMES]
TEXTS = [b"def one(): two()\n", b"def two(): one()\n", b"# Title\ntext\n", b"", bytes(range(99))]
IGNORE_FILES = [".gitignore", "a/.gitignore", "b/.gitignore"]
RULES = ["*.py", "!x.py", "b/", "/c", "!b/", "*.md"]
EXCLUDES = [(), (), ("y.py",), ("a/b/",), ("**/c/**", "z.*")]


class History:
    """Each step is something that people and their tools do, without waiting for the index."""

    def __init__(self, seed, root, scratch):
        self.random = random.Random(seed)
        self.root = root
        self.scratch = scratch
        self.exclude = ()
        self.session = ExitStack()
        self.switch_branch()
        self.restart()

    def step(self):
        weights = {
            self.write: 30,
            self.save_atomically: 10,
            self.move: 12,
            self.delete: 8,
            self.ignore: 6,
            self.replace_with_link: 2,
            self.switch_branch: 3,
            self.reconfigure: 1,
            self.quote: 15,
            self.catch_up: 3,
            self.restart: 1,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        action()

    def write(self, path=None, content=None):
        file = self.root / (path or self.random.choice(FILES))
        with suppress(OSError):  # a file may be in a folder's way, or the reverse
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content or self.random.choice(TEXTS))

    def save_atomically(self):
        self.write("draft")
        with suppress(OSError):
            (self.root / "draft").replace(self.root / self.random.choice(FILES))

    def move(self):
        source, target = self.random.sample(self.random.choice([FILES, FOLDERS]), 2)
        with suppress(OSError):
            (self.root / source).replace(self.root / target)

    def delete(self):
        entry = self.root / self.random.choice(self.random.choice([FILES, FOLDERS, IGNORE_FILES]))
        shutil.rmtree(entry, ignore_errors=True)
        with suppress(OSError):
            entry.unlink()
        return entry

    def ignore(self):
        rules = self.random.sample(RULES, 2)
        self.write(self.random.choice(IGNORE_FILES), "\n".join(rules).encode())

    def replace_with_link(self):
        with suppress(OSError):
            self.delete().symlink_to(tempfile.mkdtemp(dir=self.scratch))

    def switch_branch(self):
        for path in self.random.sample(FILES, 15):
            self.write(path)

    def reconfigure(self):
        self.exclude = self.random.choice(EXCLUDES)
        self.index.reconfigure(settings(exclude=self.exclude))

    def quote(self):
        path = self.random.choice(FILES)
        with self.index.snapshot() as snapshot:
            if snapshot.facts(path):
                on_disk = (self.root / path).read_text()
                assert "\n".join(snapshot.lines(path)) == on_disk.removesuffix("\n")

    def catch_up(self):
        self.index.wait_until_current()

    def restart(self):
        self.session.close()
        opened = running(self.root, self.scratch / "index", exclude=self.exclude)
        self.index = self.session.enter_context(opened)


def state_of(index):
    return dump(index), index.status().files


@pytest.mark.parametrize("has_events", [True, False])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_index_equals_a_fresh_build(tree, tmp_path, monkeypatch, caplog, seed, has_events):
    monkeypatch.setattr(scan_schedule, "WATCHED", (3600.0, 1))
    if not has_events:
        monkeypatch.setattr(Watcher, "watch", lambda self, folder: None)
    history = History(seed, tree.root, tmp_path)
    with history.session:
        for _ in range(120):
            history.step()
        with running(tree.root, tmp_path / "fresh", exclude=history.exclude) as fresh:
            fresh.wait_until_current()
            expected = state_of(fresh)
        if has_events and sys.platform == "linux":  # events alone must be enough
            with suppress(AssertionError):
                eventually(lambda: state_of(history.index) == expected, timeout=10)
        else:
            history.catch_up()
        assert state_of(history.index) == expected
    assert not caplog.records


class Edits:
    """Changes to a program, saved or not. No event reports them: only a scan takes them in."""

    def __init__(self, seed, tree):
        self.random = random.Random(seed)
        self.tree = tree
        self.overlays = Overlays()
        self.texts = {path: programs.text(path, self.random) for path in programs.PATHS}
        for path, lines in self.texts.items():
            tree.write(path, "".join(lines))

    def step(self):
        path = self.random.choice(programs.PATHS)
        self.texts[path] = programs.edited(path, self.texts[path], self.random)
        self.overlays.close(path)
        match self.random.choices(["save", "type", "delete"], [6, 3, 1]):
            case ["save"]:
                self.tree.write(path, "".join(self.texts[path]))
            case ["type"]:
                self.overlays.open(path, "".join(self.texts[path]))
            case ["delete"]:
                (self.tree.root / path).unlink(missing_ok=True)

    def save_all(self):
        for path, overlay in self.overlays.frozen().items():
            self.tree.write(path, overlay.text)


@pytest.mark.parametrize("seed", SEEDS)
def test_links_are_the_same_cold_or_warm(tree, tmp_path, monkeypatch, caplog, no_events, seed):
    monkeypatch.setattr(scan_schedule, "WATCHED", (3600.0, 1))
    # A snapshot reports the changes that it meets, and would have files come and go as it is read.
    notice = Indexer.notice
    monkeypatch.setattr(Indexer, "notice", lambda self, path: path or notice(self, path))
    one_file_per_batch(monkeypatch)
    edits, reused = Edits(seed, tree), 0
    with Project(tree.root) as project:
        for _ in range(25):
            project.wait_until_current()
            project.graph.wait()
            edits.step()
            if edits.random.random() < 0.3:  # the index moves on, and the graph may be behind
                project.wait_until_current()
            with project.snapshot(edits.overlays) as snapshot:
                reused += len(vouched(snapshot, programs.PATHS))
                warm = answers(snapshot, programs.PATHS)
                assert warm == answers(snapshot, programs.PATHS, cold=True)
        project.wait_until_current()
        project.graph.wait()
        with project.snapshot(edits.overlays) as snapshot:
            weathered = answers(snapshot, programs.PATHS)
        edits.save_all()
        counts = settled(project)[1]
    monkeypatch.setenv("CTXD_HOME", str(tmp_path / "fresh"))
    with Project(tree.root) as fresh:
        assert settled(fresh) == (weathered, counts)
    assert reused > 25 and not caplog.records


def settled(project):
    project.wait_until_current()
    project.graph.wait()
    with project.snapshot() as snapshot:
        return answers(snapshot, programs.PATHS), popularity(snapshot)
