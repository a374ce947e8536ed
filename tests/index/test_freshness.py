"""The index follows the disk, with events or without."""

import errno
import os
import shutil
import sys

import pytest

from ctxd.index import indexer, pool, scan_schedule
from ctxd.index.index import Index
from ctxd.workspace import watcher
from tests.index.support import bytes_on_disk, defining, ids, running, settings
from tests.support import eventually

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
TWO = "#- a.py\ndef one(): pass\n#- pkg/b.py\ndef two(): pass\n"


@pytest.fixture(autouse=True)
def no_periodic_scan(monkeypatch):
    monkeypatch.setattr(scan_schedule, "WATCHED", (3600.0, 1))


def holds(index, *paths):
    return eventually(lambda: index.files() == list(paths))


def test_an_edit_costs_one_file(open_index, tree):
    index = open_index(TWO)
    before = ids(index)
    tree.write("a.py", "def edited(): pass\n")
    assert eventually(lambda: defining(index, "edited")) == ["a.py"]
    assert defining(index, "one") == []
    assert ids(index)["pkg/b.py"] == before["pkg/b.py"]


def test_an_atomic_save_is_seen(open_index, tree):
    index = open_index(TWO)
    tree.write("a.py.new", "def saved(): pass\n").replace(tree.root / "a.py")
    assert eventually(lambda: defining(index, "saved") == ["a.py"])


def test_edits_are_seen_in_a_folder_that_has_moved(open_index, tree):
    index = open_index(TWO)
    (tree.root / "pkg").rename(tree.root / "lib")
    assert holds(index, "a.py", "lib/b.py")
    tree.write("lib/b.py", "def moved(): pass\n")
    assert eventually(lambda: defining(index, "moved")) == ["lib/b.py"]


def test_a_same_size_edit_that_keeps_the_time_is_seen(no_events, open_index, tree):
    index = open_index(TWO)
    for name in ("uno", "ein", "een"):
        status = (tree.root / "a.py").stat()
        file = tree.write("a.py", f"def {name}(): pass\n")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        index.wait_until_current()
        assert defining(index, name) == ["a.py"]


def test_status_advances_with_a_new_file(open_index, tree):
    index = open_index(TWO)
    before = index.status()
    tree.write("c.py", "")
    index.wait_until_current()
    after = index.status()
    assert (before.files, after.files) == (2, 3)
    assert after.updated_at > before.updated_at
    assert eventually(lambda: index.status().state == "ready")


def test_progress_counts_up_to_the_number_of_files(tree, cache):
    index, reports = Index(tree.add(TWO).root, cache, settings()), []
    index.listen(reports.append)
    index.start()
    eventually(lambda: reports and reports[-1].finished)
    index.close()
    assert (reports[0].done, reports[-1].done, reports[-1].total) == (0, 2, 2)


def test_a_file_that_becomes_ignored_leaves_without_a_trace(open_index, tree, cache):
    index = open_index(TWO + "# zanzibar\n")
    assert b"zanzibar" in bytes_on_disk(cache)
    tree.write(".gitignore", "pkg\n!keep.log\n")
    assert holds(index, ".gitignore", "a.py")
    tree.write("pkg/keep.log", "zanzibar\n")
    index.wait_until_current()
    assert index.files() == [".gitignore", "a.py"]
    assert eventually(lambda: b"zanzibar" not in bytes_on_disk(cache))
    (tree.root / ".gitignore").unlink()
    assert holds(index, "a.py", "pkg/b.py", "pkg/keep.log")


def test_a_new_exclude_applies_to_the_next_request(open_index):
    index = open_index(TWO)
    index.reconfigure(settings(include=("*.py", "scr/"), exclude=("pkg/**", "secret/")))
    with index.snapshot() as snapshot:
        assert snapshot.facts("pkg/b.py") is None
    assert holds(index, "a.py")
    assert eventually(lambda: index.status().unmatched_globs == ["scr/", "secret/"])


def test_a_periodic_scan_finds_what_no_event_announced(no_events, open_index, tree, monkeypatch):
    monkeypatch.setattr(scan_schedule, "WATCHED", (0.05, 1))
    index = open_index(TWO)
    tree.write("new/a.py", "")
    assert holds(index, "a.py", "new/a.py", "pkg/b.py")


def test_scans_quicken_after_a_surprise_and_slow_down_again():
    timer = scan_schedule.ScanSchedule()
    timer.begin(periodic=True)
    assert timer.seconds_left(watched=True) > 60
    timer.surprises += 1
    assert timer.seconds_left(watched=True) <= 2
    for _ in range(8):
        timer.begin(periodic=True)
    assert timer.seconds_left(watched=True) > 60


def test_a_flood_of_events_turns_into_a_scan(open_index, tree, monkeypatch):
    monkeypatch.setattr(indexer, "MAX_HINTS", 1)
    index = open_index()
    for number in range(200):
        tree.write(f"{number}.txt", "x")
    assert eventually(lambda: len(index.files()) == 200)


@linux
def test_lost_events_lead_to_a_scan(open_index, tree, monkeypatch):
    on_event = watcher._Inotify._on_event
    monkeypatch.setattr(watcher._Inotify, "_on_event", lambda self, *_: on_event(self, -1, ""))
    index = open_index(TWO)
    tree.write("pkg/c.py", "")
    assert holds(index, "a.py", "pkg/b.py", "pkg/c.py")


@linux
def test_ignored_folders_use_no_watches(open_index, tree):
    for number in range(500):
        (tree.root / f"ignored/{number}").mkdir(parents=True)
    for number in range(20):
        tree.write(f"{number}/a.py", "")
    index = open_index("#- .gitignore\nignored/\n")
    assert index.status().watches == 21
    tree.write(".gitignore", "ignored/\n1?\n")
    assert eventually(lambda: index.status().watches == 11)


@linux
def test_polling_covers_a_folder_past_the_watch_limit(open_index, tree, monkeypatch):
    def no_space(self, folder):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(scan_schedule, "POLLING", (0.05, 1))
    index = open_index(TWO)
    with monkeypatch.context() as limited:
        limited.setattr(watcher._Inotify, "watch", no_space)
        (tree.root / "new").mkdir()
        eventually(lambda: index.status().state == "degraded")
        assert "watch limit" in index.status().problems[0]
        assert [check.name for check in index.check() if not check.ok] == ["watcher"]
        tree.write("new/c.py", "")
        assert holds(index, "a.py", "new/c.py", "pkg/b.py")
    assert eventually(lambda: index.status().state == "ready")


@linux
def test_a_root_that_is_deleted_and_made_again_is_followed(open_index, tree, monkeypatch):
    monkeypatch.setattr(scan_schedule, "POLLING", (0.05, 1))
    index = open_index(TWO)
    shutil.rmtree(tree.root)
    assert holds(index)
    tree.write("c.py", "")
    assert holds(index, "c.py")


def test_a_restart_parses_only_what_changed(tree, cache):
    with running(tree.add(TWO + "#- gone.py\n").root, cache) as index:
        index.wait_until_current()
        before = ids(index)
    tree.write("a.py", "def offline(): pass\n")
    (tree.root / "pkg/b.py").touch()
    (tree.root / "gone.py").unlink()
    with running(tree.root, cache) as index:
        with index.snapshot() as snapshot:
            assert snapshot.complete
        index.wait_until_current()
        assert defining(index, "offline") == ["a.py"]
        assert ids(index).items() & before.items() == {("pkg/b.py", before["pkg/b.py"])}
        assert "gone.py" not in ids(index)


def test_workers_leave_when_idle_and_return_for_an_edit(open_index, tree, monkeypatch):
    monkeypatch.setattr(pool, "FIRST_STAYS_SECONDS", 0.05)
    index = open_index(TWO)
    eventually(lambda: not index.status().workers)
    tree.write("a.py", "def later(): pass\n")
    assert eventually(lambda: defining(index, "later")) == ["a.py"]


def test_doctor_finds_drift_and_mends_it(no_events, open_index, tree):
    index = open_index(TWO)
    eventually(lambda: index.status().state == "ready")
    assert all(check.ok for check in index.check())
    tree.write("c.py", "")
    [drift] = (check for check in index.check() if not check.ok)
    assert "c.py" in drift.detail
    assert holds(index, "a.py", "c.py", "pkg/b.py")


def test_two_roots_keep_apart_and_nothing_is_written_in_them(tmp_path):
    roots = [tmp_path / "first", tmp_path / "second"]
    for root in roots:
        root.mkdir()
        (root / "a.py").write_text(f"def {root.name}(): pass\n")
    for name in ("edited", "again"):
        with (
            running(roots[0], tmp_path / "1") as first,
            running(roots[1], tmp_path / "2") as second,
        ):
            first.wait_until_current()
            (roots[1] / "a.py").write_text(f"def {name}(): pass\n")
            assert eventually(lambda name=name: defining(second, name)) == ["a.py"]
            assert (defining(first, name), defining(first, "first")) == ([], ["a.py"])
            assert first.status().files == second.status().files == 1
    assert [file.name for root in roots for file in root.iterdir()] == ["a.py", "a.py"]


def test_an_empty_scope_is_pointed_out(open_index):
    index = open_index("#- .gitignore\n/*\n#- a.py\n")
    assert "--skipped" in eventually(lambda: index.status().problems)[0]
