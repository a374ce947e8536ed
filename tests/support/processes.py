"""The daemons that a test started, found by the root that only this test uses."""

from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.waiting import eventually


def daemons_of(root: Path) -> list[psutil.Process]:
    wanted = ["ctxd.daemon", str(root)]
    return [process for process in psutil.process_iter() if command_of(process)[-2:] == wanted]


def command_of(process: psutil.Process) -> list[str]:
    try:
        return process.cmdline()
    except (psutil.Error, OSError):  # under Wine, a process that is ending gives the latter
        return []


def is_gone(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).kill()
    eventually(lambda: is_gone(pid))


def suspend(process: psutil.Process) -> None:
    """The signal is only queued: until it lands, the process can still answer."""
    process.suspend()
    eventually(lambda: process.status() == psutil.STATUS_STOPPED)


def at_start_up(folder: Path, code: str) -> dict[str, str]:
    """An environment in which every Python process first runs `code`."""
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}
