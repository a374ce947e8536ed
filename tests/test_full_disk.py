"""A real full disk: a small tmpfs, where this user may mount one."""

import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.support.waiting import eventually


@pytest.fixture
def fill_disk(cli, tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    monkeypatch.setenv("CTXD_HOME", str(disk / "home"))

    def fill():
        with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        return disk / "filler"

    try:
        yield fill
        cli("stop")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_answers_go_on(cli, tree, fill_disk):
    tree.write("a.py", "def total(): return 1\n")
    cli("remember", "Prices are in cents")
    cli("index")
    filler = fill_disk()
    tree.write("b.py", "".join(f"def other{n}(): return {n}\n" for n in range(5000)))
    assert "space" in cli("index", status=1).stderr
    fill_disk()

    pack = cli.json("context", "total")
    assert "return 1" in pack["text"]
    assert not pack["complete"]
    assert "other2" in cli("context", "b.py:3").stdout
    assert "a.py" in cli("search", "total").stdout
    assert "a.py" in cli("explain", "total").stdout
    assert "not kept" in "".join(cli.json("explain", "total", "--conversation", "c")["notices"])
    assert "in cents" in cli("resume").stdout
    assert "free space" in cli("remember", "Not kept", status=1).stderr

    filler.unlink()
    eventually(lambda: cli("index", status=None).returncode == 0)
    assert cli.json("status")["files"] == 2
    assert cli.json("explain", "total", "--conversation", "c")["conversation"]


def test_a_daemon_starts(cli, tree, fill_disk):
    tree.write("a.py", "def total(): return 1\n")
    cli("index")
    for _ in range(2):
        cli("stop")
        fill_disk()
        assert "return 1" in cli("context", "total").stdout
