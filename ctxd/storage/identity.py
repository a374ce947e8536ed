"""How a project is known again under another path, with nothing written inside it."""

import hashlib
import os
import re
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_WITNESSES = 8
_REMOTE = re.compile(rb'^\[remote "origin"\]\s+url = (.+)', re.MULTILINE)


class FolderId(NamedTuple):
    """Outlives a rename. File systems give a deleted folder's inode to a new one, born later."""

    inode: str  # may not fit SQLite's integers
    born: int  # 0 where the file system does not say


def folder_id(root: Path) -> FolderId:
    status = root.stat()
    if sys.platform == "linux":
        born = _linux_birth(root)
    elif sys.platform == "win32":
        born = int(getattr(status, "st_birthtime", status.st_ctime) * 1000)
    else:
        born = int(getattr(status, "st_birthtime", 0) * 1e6)
    return FolderId(str(status.st_ino), born)


def witnesses(root: Path) -> set[str]:
    """The oldest files at the top. A move to another disk, or a restore, keeps their times."""
    found = []
    with suppress(OSError):
        for file in (*root.iterdir(), root / ".git/description"):
            with suppress(OSError):
                if file.is_file():
                    status = file.stat()
                    found.append((status.st_mtime_ns, status.st_size, file.name))
    return {_hashed(ascii(file).encode()) for file in sorted(found)[:_WITNESSES]}


def origin(root: Path) -> str:
    """Shared by every clone of a repository; "" without one. Hashed: a URL can hold a password."""
    config = root / ".git/config"
    with suppress(OSError):
        if config.is_file() and (url := _REMOTE.search(config.read_bytes())):
            return _hashed(url[1].strip())
    return ""


def _hashed(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _linux_birth(path: Path) -> int:
    """From statx(2), which `os` lacks before Python 3.15. Its layout is the same on every CPU."""
    import ctypes

    at_fdcwd, statx_btime, btime_offset = -100, 0x800, 80
    reply = ctypes.create_string_buffer(256)
    statx = getattr(ctypes.CDLL(None), "statx", None)
    if statx is None or statx(at_fdcwd, os.fsencode(path), 0, statx_btime, reply):
        return 0
    (given,) = struct.unpack_from("I", reply)
    seconds, nanoseconds = struct.unpack_from("qI", reply, btime_offset)
    return int(seconds * 10**9 + nanoseconds) if given & statx_btime else 0
