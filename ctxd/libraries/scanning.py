"""Which of a package's files may declare a name, found without parsing any."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ctxd.libraries.host import LARGEST_FILE
from ctxd.workspace import files

MOST_BYTES = 32 << 20  # of one package

Declarations = dict[str, list[tuple[str, str]]]  # as `Store.declaring` gives them, by name


def sources_in(root: str, folder: str, suffix: str, *, deep: bool) -> Iterator[str]:
    """No link is followed."""
    waiting = [folder] if files.is_direct(root, folder) else []
    for current in waiting:
        with suppress(OSError, ValueError):
            for entry in sorted(os.scandir(f"{root}/{current}"), key=lambda entry: entry.name):
                if entry.is_dir(follow_symlinks=False):
                    waiting += [f"{current}/{entry.name}"] * (deep and entry.name != ".git")
                elif entry.name.endswith(suffix):
                    yield f"{current}/{entry.name}"


def scan(
    root: str, paths: Iterable[str], names_in: Callable[[bytes], Iterable[bytes]]
) -> Declarations:
    found: Declarations = {}
    room = MOST_BYTES
    for path in paths:
        with suppress(OSError, ValueError, files.Skip):
            text, entry = files.read(root, path, LARGEST_FILE), ("", path)
            if (room := room - len(text)) < 0:
                break
            for name in set(names_in(b"\n" + text)):
                found.setdefault(name.decode(), []).append(entry)
    return found
