"""Which of a Python package's classes have a method of some name, found without parsing."""

import os
import re
from contextlib import suppress

from ctxd.libraries.host import LARGEST_FILE
from ctxd.workspace import files

MOST_BYTES = 24 << 20  # in a larger package, a name alone tells too little to be worth the time

_DEFINITION = re.compile(rb"\n(?:(class) |def |    (?:async )?def )(\w+)")
_UNUSED = ("test", "tests", "locale", "migrations", "_vendor")


def methods_in(packages: str, package: str) -> dict[str, list[tuple[str, str]]]:
    """For each name, the classes and their files."""
    found: dict[str, list[tuple[str, str]]] = {}
    for path in _sources(packages, package):
        with suppress(OSError, files.Skip):
            owner = ""
            for match in _DEFINITION.finditer(b"\n" + files.read(packages, path, LARGEST_FILE)):
                if not match[0].startswith(b"\n "):
                    owner = match[2].decode() if match[1] else ""
                elif owner:
                    found.setdefault(match[2].decode(), []).append((owner, path))
    return found


def _sources(packages: str, package: str) -> list[str]:
    """No link is followed."""
    found, size = [], 0
    waiting = [package] if files.is_direct(packages, package) else []
    for folder in waiting:
        with suppress(OSError):
            entries = {entry.name: entry for entry in os.scandir(f"{packages}/{folder}")}
            for name, entry in entries.items():
                if entry.is_dir(follow_symlinks=False):
                    is_used = name.isidentifier() and name not in (*_UNUSED, "__pycache__")
                    waiting += [f"{folder}/{name}"] * is_used
                elif name.endswith((".py", ".pyi")) and f"{name}i" not in entries:
                    found.append(f"{folder}/{name}")
                    size += entry.stat(follow_symlinks=False).st_size
        if size > MOST_BYTES:
            return []
    return sorted(found)
