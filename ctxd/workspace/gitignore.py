"""Ignore files, in the order of precedence that git gives them."""

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ctxd.errors import TooLarge
from ctxd.workspace import files
from ctxd.workspace.excludes import private_files
from ctxd.workspace.git import Repository
from ctxd.workspace.globs import Rules

FILE_NAME = ".gitignore"
MAX_BYTES = 256 * 1024


class IgnoreFile(NamedTuple):
    name: str
    rules: Rules
    below: int = 0  # the length of its folder's path from the root, with the final "/"
    above: str = ""  # for one outside the root: the way from its folder to the root


Chain = tuple[IgnoreFile, ...]  # the one with the last word comes first


def why_ignored(chain: Chain, path: str, is_folder: bool) -> str | None:
    for file in chain:
        if rule := file.rules.deciding(file.above + path[file.below :], is_folder):
            if rule.negated:
                return None
            return f"it matches {rule.pattern!r} ({file.name}, line {rule.line})"
    return None


def inside(root: str, folder: str) -> Chain:
    """Raises Skip if the folder's file cannot be obeyed: what it would hide must stay hidden."""
    prefix = f"{folder}/" if folder else ""
    path = prefix + FILE_NAME
    return (IgnoreFile(path, _load(root, path), below=len(prefix)),)


def private(root: str, folder: str) -> Chain:
    """The user's own rules for a submodule, or for any repository below the root."""
    repository = Repository.around(Path(root), f"{folder}/{FILE_NAME}")
    return tuple(
        IgnoreFile(str(file), rules, below=len(folder) + 1)
        for file in (private_files(repository) if repository else ())
        if (rules := _load(str(file.parent), file.name))
    )


def around(root: str) -> Chain:
    """The rules from outside the tree: the enclosing repository's, and the user's own."""
    folders = [Path(root), *Path(root).parents]
    if (repository := Repository.around(Path(root), FILE_NAME)) is None:
        return ()
    top = repository.top
    sources = [(folder, folder / FILE_NAME) for folder in folders[1 : folders.index(top) + 1]]
    sources += [(top, file) for file in private_files(repository)]
    chain = tuple(
        IgnoreFile(str(file), rules, above=_way(folder, Path(root)))
        for folder, file in sources
        if (rules := _load(str(file.parent), file.name))
    )
    # A root that the repository ignores, such as a package in .venv, is a project of its own.
    return () if _ignores_root(chain) else chain


def _ignores_root(chain: Chain) -> bool:
    ways = [file.above.rstrip("/") for file in chain]
    while any(ways):
        rules = (f.rules.deciding(way, True) for f, way in zip(chain, ways, strict=True) if way)
        if (rule := next(filter(None, rules), None)) and not rule.negated:
            return True
        ways = [files.parent_of(way) for way in ways]
    return False


def _way(folder: Path, root: Path) -> str:
    return "".join(f"{part}/" for part in root.relative_to(folder).parts)


def _load(folder: str, path: str) -> Rules:
    try:
        data = files.read(folder, path, MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, files.Skip):  # git follows no link either
        data = b""
    except OSError as error:
        raise files.Skip(f"its rules in {path} cannot be read ({error.strerror})") from None
    try:
        if len(data) <= MAX_BYTES:
            return _compile(data)
    except TooLarge:
        pass
    raise files.Skip(f"its rules in {path} are too many (the limit is {MAX_BYTES // 1024} KiB)")


@lru_cache(maxsize=1024)
def _compile(data: bytes) -> Rules:
    """Git takes the bytes as they are. Only a byte order mark says otherwise."""
    text = data.decode(json.detect_encoding(data), "replace")
    line_end = "\n" if "\n" in text else "\r"  # otherwise a CR can be part of a name, as on macOS
    return Rules(line.removesuffix("\r") for line in text.split(line_end))
