"""Paths within a project: from its root, with forward slashes."""

import posixpath
from collections.abc import Iterable, Iterator


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, innermost first; the root is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, *parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if joined == "." else joined


def nearest_first(paths: Iterable[str], origin: str) -> list[str]:
    """Files in the order in which they are likely to matter to `origin`."""
    remaining = sorted(paths)
    ordered = [origin] if origin in remaining else []
    remaining = [path for path in remaining if path != origin]
    for folder in folders_above(origin):
        if len(remaining) <= 1:
            break
        prefix = folder and f"{folder}/"
        ordered += [path for path in remaining if path.startswith(prefix)]
        remaining = [path for path in remaining if not path.startswith(prefix)]
    return ordered + remaining
