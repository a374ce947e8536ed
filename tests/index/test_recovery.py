"""Each mishap costs at most one file or one request."""

import os
import random
import shutil
import subprocess
import sys
import sysconfig
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import apsw
import psutil
import pytest

from ctxd.errors import CtxdError, OutOfScope
from ctxd.index import ingest, process, readers, store
from ctxd.index.jobs import Job, Policy
from ctxd.workspace import files
from tests.index.support import defining, dump, ids, running
from tests.support import eventually
from tests.support.processes import at_start_up, suspend

posix = pytest.mark.skipif(sys.platform == "win32", reason="stops processes, removes open files")
GOOD = "#- good.py\ndef good(): pass\n"


def noise(seed, lines=400):
    rng = random.Random(seed)
    return "".join(f"def f{rng.randrange(10**9)}(): return g{n}()\n" for n in range(lines))


def failed_checks(index):
    return [check.name for check in index.check() if not check.ok]


def test_a_parser_crash_costs_its_file_the_structure_once(open_index, tree):
    nest = "".join(f"{' ' * depth}if x:\n" for depth in range(600))
    tree.write("deep.py", f"{nest}{' ' * 600}y = 'text'\n")
    index = open_index(GOOD)
    status = index.status()
    assert [(file.path, file.reason) for file in status.unparsed] == [
        ("deep.py", "its parser crashed")
    ]
    assert index.files() == ["deep.py", "good.py"]
    (tree.root / "deep.py").touch()
    index.wait_until_current()
    assert index.status().worker_deaths == status.worker_deaths
    tree.write("deep.py", "def flat(): pass\n")
    index.wait_until_current()
    assert (defining(index, "flat"), index.status().unparsed) == (["deep.py"], [])


def test_no_worker_dies_on_the_standard_library(cache):
    library = Path(sysconfig.get_path("stdlib"))
    with running(library, cache, include=("*.py",), exclude=("/test/", "/idlelib/")) as index:
        index.wait_until_complete()
        status = index.status()
    assert status.files > 400
    assert (status.worker_deaths, status.unparsed) == (0, [])


HANG_ON_SLOW_PY = """
from ctxd import languages
def parse(path, source, parse=languages.parse, **options):
    while path == "slow.py": pass
    return parse(path, source, **options)
languages.parse = parse
"""


def test_a_parser_hang_ends_at_the_deadline(open_index, tree, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", at_start_up(tmp_path / "site", HANG_ON_SLOW_PY)["PYTHONPATH"])
    monkeypatch.setattr(process, "CPU_SECONDS_PER_FILE", 1.0)
    tree.write("slow.py", "def f():\n    return 1\n")
    index = open_index(GOOD)
    assert [file.reason for file in index.status().unparsed] == ["its parser took over 1 s"]
    with index.snapshot() as snapshot:
        assert len(snapshot.lines("slow.py")) == 2
        assert snapshot.defining("good") == ["good.py"]


@posix
def test_a_request_is_answered_while_a_worker_is_stuck(open_index, tree):
    index = open_index(GOOD)
    [stuck] = eventually(lambda: len(pids := index.status().workers) == 1 and pids)
    suspend(psutil.Process(stuck))
    tree.write("first.py", "")
    eventually(lambda: index.status().pending)
    with index.snapshot() as snapshot:
        assert snapshot.ingest("a.py", b"x = 1") == ["x = 1"]


def test_a_killed_worker_costs_nothing(open_index, tree):
    index = open_index(GOOD)
    for number in range(30):
        tree.write(f"{number}.py", noise(number))
    for pid in index.status().workers:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(pid).kill()
    index.wait_until_current()
    status = index.status()
    assert (status.files, status.unparsed, status.skipped) == (31, [], [])


def test_a_worker_that_cannot_start_is_reported(tree, cache, monkeypatch):
    with monkeypatch.context() as broken, ExitStack() as stack:
        broken.setattr(sys, "executable", str(tree.root / "no-python"))
        index = stack.enter_context(running(tree.add(GOOD).root, cache))
        with pytest.raises(CtxdError, match="cannot start its parser"):
            index.wait_until_current()
        assert index.status().state == "degraded"
        broken.undo()
        index.wait_until_current()
        assert index.files() == ["good.py"]


def test_a_project_cannot_stand_in_for_a_workers_modules(open_index, tree, monkeypatch):
    monkeypatch.chdir(tree.root)
    assert open_index("#- msgspec.py\nraise SystemExit(3)\n").files() == ["msgspec.py"]


def test_what_is_skipped_is_named_with_the_reason(open_index, tree):
    tree.write("big.txt", "x" * 10_001)
    tree.write("blob", bytes(range(256)))
    tree.write("app.js", "var a=1;" * 1000)
    index = open_index(GOOD + "#- node_modules/a.js\n", max_file_bytes=10_000)
    status = index.status()
    reasons = {file.path: file.reason for file in status.skipped}
    assert (status.files, list(reasons)) == (1, ["app.js", "big.txt", "blob"])
    assert "max_file_bytes" in reasons["big.txt"]
    assert [file.path for file in index.skipped()] == [*reasons, "node_modules/"]
    with index.snapshot() as snapshot, pytest.raises(OutOfScope, match="10,001 bytes"):
        snapshot.require("big.txt")


def test_an_unreadable_file_is_skipped(tree, monkeypatch):
    def denied(*arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(files, "read", denied)  # no mode keeps root out
    outcome = ingest.ingest(Job(Policy(str(tree.add(GOOD).root), (), (), 100), "good.py"))
    assert outcome.skipped == "it cannot be read (Permission denied)"


def test_a_killed_build_resumes(tree, cache, tmp_path):
    for number in range(60):
        tree.write(f"{number}.py", noise(number))
    script = """if True:
        import sys, time, pathlib
        from ctxd.config import Settings
        from ctxd.index import index, indexer, store
        indexer.COMMIT_SECONDS, store.code_edition = 0, list
        built = index.Index(*map(pathlib.Path, sys.argv[1:]), Settings())
        built.listen(lambda now: now.done and (print(flush=True), time.sleep(600)))
        built.start()
        time.sleep(600)
    """
    command = [sys.executable, "-c", script, tree.root, cache]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon:
        daemon.stdout.readline()
        workers = psutil.Process(daemon.pid).children()
        daemon.kill()
    with closing(apsw.Connection(str(cache / store.FILE_NAME))) as db:
        committed = dict(db.execute("SELECT path, id FROM files"))
    assert 0 < len(committed) < 60
    with running(tree.root, cache) as resumed, running(tree.root, tmp_path / "fresh") as fresh:
        resumed.wait_until_current(), fresh.wait_until_current()
        assert ids(resumed).items() > committed.items()
        assert dump(resumed) == dump(fresh)
    assert eventually(lambda: all(map(has_ended, workers)))


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("start", [0, 100, 4096, 20_000])
def test_a_damaged_database_is_rebuilt(tree, cache, start):
    with running(tree.add(GOOD).root, cache) as index:
        index.wait_until_current()
        expected = dump(index)
    file = cache / store.FILE_NAME
    data = file.read_bytes()
    file.write_bytes(data[:start] + b"\xa5" * (len(data) - start))
    with running(tree.root, cache) as index:
        with suppress(CtxdError):
            defining(index, "good")
        index.wait_until_current()
        assert dump(index) == expected


def test_doctor_finds_damage_that_no_request_has_met(open_index, cache):
    index = open_index(GOOD)
    with closing(apsw.Connection(str(cache / store.FILE_NAME))) as db:
        db.set_busy_timeout(10_000)
        db.execute("UPDATE names_data SET block = zeroblob(40) WHERE id > 10")
    assert "integrity" in failed_checks(index)
    index.wait_until_current()
    assert failed_checks(index) == []


@posix
def test_a_deleted_database_is_rebuilt_for_its_owner_alone(open_index, cache):
    index = open_index(GOOD)
    shutil.rmtree(cache)
    with index.snapshot() as snapshot:
        assert snapshot.lines("good.py") == ["def good(): pass"]
    index.wait_until_current()
    assert defining(index, "good") == ["good.py"]
    assert failed_checks(index) == []
    os.chmod(cache / store.FILE_NAME, 0o644)
    assert failed_checks(index) == ["permissions"]


def test_an_index_made_by_other_code_is_rebuilt(tree, cache, monkeypatch):
    with running(tree.add(GOOD).root, cache) as index:
        index.wait_until_current()
    with closing(apsw.Connection(str(cache / store.FILE_NAME))) as db:
        db.execute("UPDATE files SET language = 'stale'")
    monkeypatch.setattr(store, "code_edition", lambda: ["next"])
    with running(tree.root, cache) as index:
        index.wait_until_current()
        assert dump(index)[0][0][:2] == ("good.py", "python")


def test_a_full_disk_is_reported_and_survived(open_index, tree, monkeypatch, no_events):
    with monkeypatch.context() as full:
        full.setattr(store, "_SETTINGS", store._SETTINGS + "PRAGMA max_page_count = 40;")
        index = open_index(GOOD)
        tree.write("big.py", noise(0, lines=5000))
        with pytest.raises(CtxdError, match="full"):
            index.wait_until_current()
        assert index.status().state == "degraded"
        assert index.status().files == 1
        with index.snapshot() as snapshot:
            assert snapshot.defining("good") == ["good.py"]
            assert len(snapshot.lines("big.py")) == 5000
    eventually(lambda: index.status().state == "ready")
    assert index.files() == ["big.py", "good.py"]


def test_a_stalled_reader_cannot_make_the_log_grow_for_ever(open_index, tree, cache, monkeypatch):
    monkeypatch.setattr(store, "WAL_BYTES", 300_000)
    monkeypatch.setattr(store, "MAX_WAL_BYTES", 600_000)
    monkeypatch.setattr(readers, "STALLED_SECONDS", 0)
    index = open_index(GOOD)
    with pytest.raises(CtxdError, match="left unread"), index.snapshot() as stalled:
        half_read = stalled.db.execute("SELECT name FROM sqlite_schema")
        next(half_read)
        for number in range(40):
            tree.write("a.py", noise(number))
            index.wait_until_current()
            assert (cache / f"{store.FILE_NAME}-wal").stat().st_size < 1_500_000
        next(half_read)


def test_the_size_levels_off_over_many_branches(open_index, tree):
    index = open_index()

    def switch(branch):
        for number in range(3):
            tree.write(f"{number}.py", noise(f"{branch}/{number}", lines=200))
        index.wait_until_current()

    def pages():
        with index.snapshot() as snapshot:
            return snapshot.db.pragma("page_count")

    switch(0)
    one_branch = pages()
    for branch in range(1, 50):
        switch(branch)
    eventually(lambda: pages() <= 3 * one_branch)


def test_a_very_long_sum_is_still_code(open_index):
    with open_index("#- a.py\ndef f(): return " + "+".join("x" * 1500)).snapshot() as snapshot:
        symbols = snapshot.require("a.py").symbols
    assert [(s.name, s.kind, s.start_line, s.end_line) for s in symbols] == [
        ("f", "function", 1, 1)
    ]


def test_a_healthy_index_passes_its_check_after_edits(open_index, tree):
    index = open_index(GOOD)
    for number in range(8):
        assert defining(index, "good") == ["good.py"]  # a pooled reader remembers FTS5's segments
        for edit in range(3):
            tree.write("a.py", noise(number * 3 + edit, lines=20))
            index.wait_until_current()
        assert [check.ok for check in index.check() if check.name == "integrity"] == [True]
