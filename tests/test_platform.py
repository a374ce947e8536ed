"""Windows' and macOS' ways: real where the tests run there, and simulated elsewhere."""

import errno
import faulthandler
import os
import subprocess
import sys
import unicodedata
from contextlib import closing
from io import BytesIO
from pathlib import Path, PureWindowsPath
from queue import SimpleQueue

import pytest
from msgspec.msgpack import encode
from watchdog import events

from ctxd import paths, platform
from ctxd.index import ingest, worker
from ctxd.index.jobs import Job, Policy
from ctxd.index.pool import Pool
from ctxd.index.process import WorkerProcess
from ctxd.index.serving import MEMORY_LIMIT
from ctxd.wire import uris
from ctxd.workspace import files, watcher
from ctxd.workspace.globs import Rules
from tests.index.support import running
from tests.support import eventually
from tests.support.processes import at_start_up
from tests.support.projects import SHOP

needs_links = pytest.mark.skipif(platform.WINDOWS, reason="needs links")
CAFE, CAFE_APART = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))


def programs(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).touch(0o755)
    return folder


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(platform, "WINDOWS", True)
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.CMD;")


@pytest.fixture
def loose_names(monkeypatch):
    """A disk on which any spelling of a name finds the file."""
    if platform.LOOSE_NAMES:
        return

    def spelled(path):
        found = "/"
        for part in Path(os.path.realpath(path)).parts[1:]:
            listed = os.listdir(found) if os.path.isdir(found) else []
            alike = [name for name in listed if platform.folded(name) == platform.folded(part)]
            found = os.path.join(found, part if part in alike or not alike else alike[0])
        return found

    status_of = files.status_of
    monkeypatch.setattr(platform, "LOOSE_NAMES", True)
    monkeypatch.setattr(platform, "real_path", spelled)
    monkeypatch.setattr(files, "status_of", lambda root, p: status_of("", spelled(f"{root}/{p}")))


def test_no_program_is_found_through_the_working_directory(windows, tmp_path, monkeypatch):
    monkeypatch.chdir(programs(tmp_path / "clone", "git.exe", "make.exe"))
    tools = programs(tmp_path / "tools", "git.exe")
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", f'"{tools}"']))
    assert platform.find_program("git") == str(tools / "git.exe")
    with pytest.raises(FileNotFoundError):
        platform.located(["make"])
    assert platform.located(["./make"]) == [str(tmp_path / "clone/make.exe")]


def test_the_main_job_follows_an_edit_and_starts_programs_only_by_full_path(cli, tree, tmp_path):
    record = tmp_path / "programs"
    spy = f"""
import sys
def spy(event, arguments):
    if event == "subprocess.Popen":  # Windows gives the command as one line
        with open({str(record)!r}, "a", encoding="utf-8") as file:
            print(arguments[0] or arguments[1].lstrip('"'), file=file)
sys.addaudithook(spy)
"""
    env = at_start_up(tmp_path / "site", spy)
    programs(tree.add(SHOP).root, "git", "git.exe", "taskkill.exe")
    (tree.root / ".git").mkdir()
    assert "tax.py:1" in cli("explain", "total", env=env).stdout
    tree.write("tax.py", "# Zoë's\r\ndef rate():\r\n    return 0.25\r\n")
    assert "return 0.25" in cli("context", "total", env=env).stdout
    started = record.read_text(encoding="utf-8").splitlines()
    assert started and all(map(os.path.isabs, started))


def test_a_command_is_found_by_pathext(windows, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(programs(tmp_path, "npm", "npm.cmd", "python3.12.exe")))
    assert platform.located(["npm", "test"]) == [str(tmp_path / "npm.cmd"), "test"]
    assert platform.located(["python3.12"]) == [str(tmp_path / "python3.12.exe")]


def test_a_file_that_another_program_holds_is_read_again(windows, tree, monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    tree.write("tax.py", "")
    monkeypatch.setattr(files, "settled_stamp", files.stamp_of)
    monkeypatch.setattr(files, "read", locked)
    outcome = ingest.ingest(Job(Policy(str(tree.root), (), (), 100), "tax.py"))
    assert outcome.skipped
    assert outcome.stamp == files.UNKNOWN


def before_parsing(tmp_path, monkeypatch, action):
    """Has each worker run `action`, a line of Python, when it comes to hard.py."""
    code = f"""
import faulthandler, os, time
from ctxd import languages
def parse(path, source, parse=languages.parse, **options):
    if path == "hard.py":
        {action}
    return parse(path, source, **options)
languages.parse = parse
"""
    monkeypatch.setenv("PYTHONPATH", at_start_up(tmp_path / "site", code)["PYTHONPATH"])


def parsed(tree, path):
    """The outcome, and the number of workers that it cost."""
    with closing(WorkerProcess()) as parser:
        [outcome] = parser.run([Job(Policy(str(tree.root), (), (), 100), path)])
        parser.stop()
        return outcome, parser.deaths


def test_a_file_whose_parser_stalled_once_is_parsed_again(tree, tmp_path, monkeypatch):
    """As when the machine sleeps. Wall time is the only limit on Windows."""
    sign = str(tree.write("stall", ""))
    stall = "faulthandler.dump_traceback_later(0.01, exit=True); time.sleep(600)"
    before_parsing(
        tmp_path, monkeypatch, f"if os.path.exists({sign!r}): os.remove({sign!r}); {stall}"
    )
    tree.write("hard.py", "def rate(): pass")
    outcome, deaths = parsed(tree, "hard.py")
    assert (outcome.content.unparsed, deaths) == ("", 1)


def test_on_windows_each_file_of_a_batch_gets_the_whole_time(windows, monkeypatch):
    timers = []
    batch = [Job(Policy("", (), (), 100), f"{name}.py", b"") for name in "abc"]
    monkeypatch.setattr(faulthandler, "dump_traceback_later", lambda s, **_: timers.append(s))
    monkeypatch.setattr(faulthandler, "cancel_dump_traceback_later", lambda: None)
    monkeypatch.setattr(worker, "serve", lambda _, answer: answer(encode(batch), BytesIO()))
    worker.main(60)
    assert timers == [60 * worker.STALL_FACTOR] * 3


@pytest.mark.skipif(platform.MACOS, reason="it enforces no limit")
def test_a_file_that_takes_too_much_memory_is_indexed_as_text(tree, tmp_path, monkeypatch):
    before_parsing(tmp_path, monkeypatch, f"bytes({MEMORY_LIMIT})")
    tree.write("hard.py", "def rate(): pass")
    outcome, deaths = parsed(tree, "hard.py")
    assert (outcome.content.unparsed, deaths) == ("its parser crashed", 2)


@pytest.mark.skipif(sys.platform != "win32", reason="asks Windows")
def test_windows_accepts_the_memory_limit():
    """A process joins the job only if the limit was accepted. Wine checks no more than that."""
    program = """
import ctypes
from ctxd import platform, win32
job_for, jobs, inside = win32._job_for, [], ctypes.c_int()
win32._job_for = lambda *arguments: jobs.append(job_for(*arguments))
platform.limit_this_process(2 << 30)
ctypes.windll.kernel32.IsProcessInJob(ctypes.c_void_p(-1), jobs[0], ctypes.byref(inside))
print(inside.value)
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"1"


def test_an_edit_that_keeps_size_and_time_changes_the_stamp(tree):
    file = tree.root / "tax.py"
    file.write_text("rate = 1")
    before = files.status_of(str(tree.root), "tax.py")
    eventually(lambda: files.settled_stamp(before))
    file.write_text("rate = 2")
    os.utime(file, ns=(before.st_mtime_ns, before.st_mtime_ns))
    assert files.stamp_of(files.status_of(str(tree.root), "tax.py")) != files.stamp_of(before)


@pytest.mark.parametrize(
    ("old", "new", "file"),
    [("tax.py", "Tax.py", "Tax.py"), ("shop", "Shop", "Shop/cart.py")],
)
def test_a_rename_that_changes_only_case_leaves_one_file(
    loose_names, tree, tmp_path, monkeypatch, old, new, file
):
    tree.add("#- tax.py\ndef rate(): pass\n#- shop/cart.py\ndef total(): pass\n")
    with running(tree.root, tmp_path / "cache") as index:
        # Workers are not simulated: under the old name they would find nothing, and hide a fault.
        read, submit = [], Pool.submit

        def spy(pool, tasks, **options):
            read.extend(task.job.path for task in tasks)
            submit(pool, tasks, **options)

        index.wait_until_current()
        with monkeypatch.context() as patch:
            patch.setattr(Pool, "submit", spy)
            # Wine ignores a rename that changes only case.
            moved = (
                (tree.root / old).rename(tmp_path / old) if platform.WINDOWS else tree.root / old
            )
            moved.rename(tree.root / new)
            eventually(lambda: file in index.files() and len(index.files()) == 2)
    assert platform.name_on_disk(f"{tree.root}/{old}") == new
    assert old not in read


@pytest.mark.parametrize(("pattern", "name"), [(CAFE, CAFE_APART), (CAFE_APART, CAFE)])
def test_a_pattern_excludes_either_form_of_an_accent(loose_names, pattern, name):
    assert Rules([f"{pattern}/"]).deciding(name, is_folder=True)


@needs_links
def test_a_root_has_one_spelling_by_every_way_to_it(loose_names, tmp_path):
    root = tmp_path / "private/Shop"
    (root / ".git").mkdir(parents=True)
    (tmp_path / "tmp").symlink_to("private")  # as /tmp and /var are on macOS
    assert paths.find_root(tmp_path / "tmp/shop") == root
    assert uris.inside(root, tmp_path / "tmp/shop/tax.py") == "tax.py"


@pytest.mark.skipif(sys.platform == "win32", reason="simulates drives")
def test_a_mapped_drive_is_followed_and_a_strange_server_is_not(monkeypatch):
    asked = []

    def real_path(path):
        asked.append(path)
        return str(path).replace("Z:", r"\\files\code")

    monkeypatch.setattr(uris, "Path", PureWindowsPath)
    monkeypatch.setattr(platform, "real_path", real_path)
    root = PureWindowsPath(r"\\files\code\shop")
    assert uris.inside(root, PureWindowsPath(r"Z:\shop\tax.py")) == "tax.py"
    assert uris.inside(root, PureWindowsPath(r"\\other\code\shop\tax.py")) is None
    assert len(asked) == 1


def test_whole_tree_events_become_hints(tmp_path):
    hints = SimpleQueue()
    with closing(watcher._WholeTree(str(tmp_path), hints.put)) as source:
        for event in [
            events.DirModifiedEvent(str(tmp_path)),  # FSEvents adds one to every change
            events.FileMovedEvent(str(tmp_path / "a/tax.py"), str(tmp_path / "a/Tax.py")),
            events.DirMovedEvent(str(tmp_path / "b"), str(tmp_path.parent / "b")),
            events.EventsLostEvent(str(tmp_path)),
        ]:
            source._on_event(event)
    assert [hints.get() for _ in range(hints.qsize())] == ["a/tax.py", "a/Tax.py", "b", ""]
