"""Parsed library files on disk, by content, for all projects.

Each entry is one file, put in place whole, so daemons need no lock. Losing one costs a parse.
"""

import itertools
import os
import tempfile
from contextlib import suppress

from ctxd import paths

MOST_BYTES = 256 << 20
WRITES_BETWEEN_TRIMS = 200

_writes = itertools.count()


def get(key: bytes) -> bytes | None:
    file = paths.cache_home() / "libraries" / key.hex()
    try:
        os.utime(file)  # the least recently used go first
        return file.read_bytes()
    except OSError:
        return None


def put(key: bytes, entry: bytes) -> None:
    with suppress(OSError):  # a full disk costs speed alone
        folder = paths.private_dir(paths.cache_home() / "libraries")
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
            draft.write(entry)
        os.replace(draft.name, folder / key.hex())
        if next(_writes) % WRITES_BETWEEN_TRIMS == 0:
            _trim(str(folder))


def _trim(folder: str) -> None:
    entries = [(entry.stat(), entry.path) for entry in os.scandir(folder)]
    room = MOST_BYTES
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        room -= status.st_size
        if room < 0:
            os.remove(path)
