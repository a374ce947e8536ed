"""How a project is known again under another path, with nothing written inside it."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxd import platform

_WITNESSES = 8
_REMOTE = re.compile(rb'^\[remote "origin"\]\s+url = (.+)', re.MULTILINE)


class FolderId(NamedTuple):
    """Outlives a rename. File systems give a deleted folder's inode to a new one, born later."""

    inode: str  # may not fit SQLite's integers
    born: int  # 0 where the file system does not say


def folder_id(root: Path) -> FolderId:
    status = root.stat()
    return FolderId(str(status.st_ino), platform.birth_time(root, status))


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
