"""File URIs as editors spell them. One file has one path, however its URI was escaped."""

import os
import re
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import unquote, urlsplit

from ctxd import platform
from ctxd.errors import BadRequest

_DRIVE = re.compile(r"/[A-Za-z]:")


def path_of(uri: str) -> Path:
    return Path(parse(uri, PurePath))


def parse(uri: str, flavour: type[PurePath]) -> PurePath:
    """The path that `uri` names on a system with paths of that `flavour`."""
    try:
        scheme, host, *_ = urlsplit(uri)
    except ValueError:
        scheme = host = ""
    # Some editors leave "#" and "?" in file names unescaped, so all the rest is the path.
    rest = uri.partition(":")[2].removeprefix(f"//{host}")
    path = unquote(rest, errors="surrogateescape")
    if scheme != "file" or not path.startswith("/") or "\0" in path:
        raise BadRequest(
            f"{uri[:200]!r} is not the URI of a file.",
            "Save the document inside the project, and name it as file:///path/to/it.",
        )
    if host not in ("", "localhost"):
        return flavour(f"//{host}{path}")
    if isinstance(flavour(), PureWindowsPath) and _DRIVE.match(path):
        return flavour(path[1].upper() + path[2:])
    return flavour(path)


def inside(root: Path, path: Path) -> str | None:
    """`path` relative to `root`, also when a link leads to the root; None if it lies elsewhere."""
    path = Path(os.path.normpath(path))
    # A drive may stand for the root's folder. A server that only the URI names is never contacted.
    if not path.is_relative_to(root) and (path.anchor == root.anchor or path.drive.endswith(":")):
        path = Path(platform.real_path(path.parent), path.name)
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else None
