"""Reading a file that a stranger may have put there.

Nothing is read through a link, so nothing is read outside the root. Only regular files are read,
so a pipe or a device cannot block.
"""

import os
import stat
import time

from ctxd import platform

UNKNOWN = 0  # a stamp that no file has
LINK = "it is a symbolic link, or lies behind one, and ctxd follows none"
SPECIAL = "it is not a regular file"

_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))
_SECOND = 10**9


class Skip(Exception):
    """A file is left out. `reason` completes "It is not indexed: ...", and quotes no content."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


def stamp_of(status: os.stat_result) -> int:
    """A number that changes when the file does."""
    inode = 0 if platform.WINDOWS else status.st_ino  # its folder listings give none
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, inode)) or 1


def settled_stamp(status: os.stat_result) -> int:
    """UNKNOWN while the file could still change within the same tick of its file system's clock."""
    tick = _SECOND // 50 if status.st_ctime_ns % _SECOND else 2 * _SECOND
    return UNKNOWN if abs(time.time_ns() - status.st_ctime_ns) < tick else stamp_of(status)


def status_of(root: str, path: str) -> os.stat_result | None:
    """Of the entry itself, even if it is a link; None if there is none."""
    full = f"{root}/{path}"
    try:
        return platform.with_change_time(os.lstat(full), full)
    except (OSError, ValueError):
        return None


def why_irregular(status: os.stat_result) -> str | None:
    if stat.S_ISREG(status.st_mode):
        return None
    return LINK if stat.S_ISLNK(status.st_mode) else SPECIAL


def is_direct(root: str, path: str) -> bool:
    """Whether `path` is reached through no link. `root` is a real path itself."""
    if platform.WINDOWS:  # it has junctions and short names too
        full = os.path.normpath(f"{root}/{path}")
        return os.path.normcase(os.path.realpath(full)) == os.path.normcase(full)
    while path and not os.path.islink(f"{root}/{path}"):
        path = parent_of(path)
    return not path


def read(root: str, path: str, limit: int) -> bytes:
    """At most `limit` bytes. Raises Skip or OSError."""
    if not is_direct(root, path):
        raise Skip(LINK)
    descriptor = os.open(f"{root}/{path}", _FLAGS)
    try:
        status = os.fstat(descriptor)
        if reason := why_irregular(status):
            raise Skip(reason)
        with open(descriptor, "rb", closefd=False) as file:
            return file.read(min(limit, status.st_size))
    finally:
        os.close(descriptor)


def why_unreadable(error: OSError) -> str:
    return f"it cannot be read ({error.strerror})"


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]
