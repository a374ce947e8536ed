"""What differs between Linux, macOS and Windows: programs, processes and the names of files.

Every command imports this module, so it stays light.
"""

import errno
import os
import stat
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

LINUX = sys.platform == "linux"
MACOS = sys.platform == "darwin"
WINDOWS = sys.platform == "win32"
# Whether `Tax.py` opens `tax.py`. On macOS, "é" also opens "e" with a combining accent.
LOOSE_NAMES = MACOS or WINDOWS
# Below the home folder, unless a variable moves it.
CONFIG_FOLDER = {"darwin": "Library/Application Support", "win32": "AppData/Local"}.get(
    sys.platform, ".config"
)
# `creationflags` for the leader of a `process_group`: on Windows, CREATE_SUSPENDED.
GROUP_FLAGS = 0x4 if WINDOWS else 0

Priority = Literal["low", "idle"]

_NICENESS = {"low": 5, "idle": 19}
_USUAL_EXTENSIONS = ".COM;.EXE;.BAT;.CMD"
_WINDOWS_FIELDS = ("st_mtime", "st_mtime_ns", "st_file_attributes", "st_reparse_tag")


def find_program(name: str, folders: str | None = None) -> str | None:
    """On PATH, and never through the working directory, where `shutil.which` looks on Windows."""
    listed = os.environ.get("PATH", os.defpath) if folders is None else folders
    for entry in listed.split(os.pathsep):
        folder = entry.strip('"') if WINDOWS else entry
        if os.path.isabs(folder) and (program := _runnable(os.path.join(folder, name))):
            return program
    return None


def located(command: Sequence[str]) -> Sequence[str]:
    """A user's command, for `subprocess`. Raises FileNotFoundError.

    Left to itself, Windows looks in the working directory first, and finds no `npm.cmd`.
    """
    if not WINDOWS:
        return command
    name, *arguments = command
    if program := _runnable(name) if os.path.dirname(name) else find_program(name):
        return [os.path.abspath(program), *arguments]
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)


def shell_variables() -> dict[str, str]:
    """With these, cmd.exe keeps to PATH as other shells do."""
    return {"NoDefaultCurrentDirectoryInExePath": "1"} if WINDOWS else {}


def _runnable(file: str) -> str | None:
    files = [file]
    if WINDOWS:  # beside `npm.cmd` lies an `npm` that is for other shells
        extensions = (os.environ.get("PATHEXT") or _USUAL_EXTENSIONS).lower().split(";")
        if not file.lower().endswith(tuple(filter(None, extensions))):
            files = [file + extension for extension in extensions if extension]
    return next((f for f in files if os.path.isfile(f) and os.access(f, os.X_OK)), None)


def background_flags(priority: Priority | None = None) -> int:
    """`creationflags` for a child that has no window, and that a console's Ctrl-C spares."""
    if sys.platform == "win32":
        import subprocess

        low, idle = subprocess.BELOW_NORMAL_PRIORITY_CLASS, subprocess.IDLE_PRIORITY_CLASS
        apart = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        return apart | {None: 0, "low": low, "idle": idle}[priority]
    return 0


def lower_priority(pid: int, priority: Priority) -> None:
    """On Windows, `background_flags` has done so."""
    if sys.platform != "win32":
        with suppress(OSError):
            own = os.getpriority(os.PRIO_PROCESS, 0)
            os.setpriority(os.PRIO_PROCESS, pid, own + _NICENESS[priority])


def process_group(pid: int) -> Callable[[], None]:
    """Gives what ends a child and all that it starts.

    The child must have been started with `start_new_session` and GROUP_FLAGS.
    """
    if sys.platform == "win32":
        from ctxd import win32

        return win32.ProcessTree(pid).end
    import signal

    def end() -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)

    return end


def die_of_interrupt() -> None:
    """A shell stops its loop or script only if the command died of Ctrl-C, not if it exited 130."""
    if sys.platform != "win32":
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGINT)


def set_cpu_timer(seconds: float) -> None:
    """This process dies when it has used so much more; 0 stops the timer. Windows has none."""
    if sys.platform != "win32":
        import signal

        signal.setitimer(signal.ITIMER_PROF, seconds)


def died_of_cpu_timer(status: int) -> bool:
    if sys.platform != "win32":
        import signal

        return status == -signal.SIGPROF
    return False


def limit_this_process(memory: int) -> None:
    """macOS enforces no limit on memory."""
    if sys.platform == "win32":
        from ctxd import win32

        win32.limit_memory(memory)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core would hold unredacted text
        with suppress(ValueError, OSError):  # a lower limit is in force, or macOS refuses
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def with_change_time(status: os.stat_result, path: str | os.PathLike[str]) -> os.stat_result:
    """So that `st_ctime_ns` moves with every change. On Windows it is the time of creation."""
    if sys.platform == "win32":
        from ctxd import win32

        fields = {name: getattr(status, name) for name in _WINDOWS_FIELDS}
        changed = win32.change_time(os.fspath(path)) or status.st_mtime_ns  # FAT keeps none
        return os.stat_result(status, fields | {"st_ctime_ns": changed})
    return status


def birth_time(path: os.PathLike[str], status: os.stat_result) -> int:
    """0 where the file system does not say. It is stored, so each system's unit must stay."""
    if sys.platform == "linux":
        return _linux_birth(path)
    if sys.platform == "win32":
        born = getattr(status, "st_birthtime", status.st_ctime)
        # A drive that keeps none may give the time of the last change in its place, as Wine's do.
        return 0 if born == status.st_mtime else int(born * 1000)
    return int(getattr(status, "st_birthtime", 0) * 1e6)


def _linux_birth(path: os.PathLike[str]) -> int:
    """From statx(2), which `os` lacks before Python 3.15. Its layout is the same on every CPU."""
    import ctypes
    import struct

    at_fdcwd, statx_btime, btime_offset = -100, 0x800, 80
    reply = ctypes.create_string_buffer(256)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    if statx is None or statx(at_fdcwd, os.fsencode(path), 0, statx_btime, reply):
        return 0
    (given,) = struct.unpack_from("I", reply)
    seconds, nanoseconds = struct.unpack_from("qI", reply, btime_offset)
    return int(seconds * 10**9 + nanoseconds) if given & statx_btime else 0


def is_open_to_others(path: os.PathLike[str]) -> bool:
    """Windows has no such modes: the access lists of the user's profile guard the files in it."""
    return not WINDOWS and bool(os.stat(path).st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def lasts_until_changed(error: OSError) -> bool:
    """Whether a file stays unreadable until its change time moves, as a chmod moves it.

    Windows gives the same error while another program holds the file open.
    """
    return error.errno == errno.EACCES and not WINDOWS


def is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link passes for a folder."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def real_path(path: str | os.PathLike[str]) -> str:
    """Through links, `subst` and mapped drives, and spelled as the disk and its events spell it."""
    real = os.path.realpath(path)
    if sys.platform == "darwin":  # where realpath keeps the spelling that it was given
        import fcntl

        with suppress(OSError):
            descriptor = os.open(real, os.O_EVTONLY | os.O_NONBLOCK)
            try:
                reply = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024))
            finally:
                os.close(descriptor)
            spelled = os.fsdecode(reply.partition(b"\0")[0])
            return spelled if folded(spelled) == folded(real) else real  # or another hard link
    return real


def name_on_disk(path: str) -> str:
    """The last part of the path of something that exists, as its folder lists it."""
    name = os.path.basename(path)
    if not LOOSE_NAMES:
        return name
    actual = os.path.basename(real_path(path))
    return actual if folded(actual) == folded(name) and not os.path.islink(path) else name


def composed(path: str) -> str:
    """One form for both ways to write an accent. Finder takes accents apart; editors do not."""
    if not LOOSE_NAMES or path.isascii():
        return path
    import unicodedata

    return unicodedata.normalize("NFC", path)


def folded(path: str) -> str:
    """The same for all spellings of one path."""
    return composed(path).lower() if LOOSE_NAMES else path
