"""Listing what is in scope. A folder that is out is never listed, and no link is followed."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ctxd import platform
from ctxd.workspace import files
from ctxd.workspace.scope import Scope

_FOLDERS_TO_SAMPLE = 100


class Listing(NamedTuple):
    """One folder's entries, by their paths from the root."""

    files: dict[str, os.stat_result]
    folders: list[str]
    skipped: dict[str, str]  # with the reason; a folder's path ends in "/"


def list_folder(scope: Scope, folder: str) -> Listing:
    """Raises Skip if the folder turns out to be out of scope, or cannot be read."""
    if reason := scope.why_closed(folder):
        raise files.Skip(reason)
    try:
        with os.scandir(f"{scope.root}/{folder}") as found:
            entries = {entry.name: entry for entry in found}
    except OSError as error:
        raise files.Skip(files.why_unreadable(error)) from None
    if reason := scope.enter(folder, entries):
        raise files.Skip(reason)
    listing = Listing({}, [], {})
    prefix = f"{folder}/" if folder else ""
    for name, entry in entries.items():
        try:
            _sort_into(listing, scope, prefix + name, entry)
        except FileNotFoundError:
            continue
        except OSError as error:
            listing.skipped[prefix + name] = files.why_unreadable(error)
    return listing


def walk(scope: Scope) -> Iterator[Listing]:
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            listing = list_folder(scope, folder)
        except files.Skip as skip:
            listing = Listing({}, [], {f"{folder or '.'}/": skip.reason})
        folders += listing.folders
        yield listing


def why_empty(scope: Scope) -> str:
    """For a walk that finds no file: the reason that it gives most often, with an example."""
    listings = islice(walk(scope), _FOLDERS_TO_SAMPLE)
    skipped = {path: why for listing in listings for path, why in listing.skipped.items()}
    causes = {
        path: why.replace(path, "it", 1) if path.endswith("/") else why
        for path, why in sorted(skipped.items())
        if path.isprintable() and not path.startswith(".git")
    }
    if not causes:
        return "The project has no text file to index."
    counts = Counter(causes.values())
    example = max(causes, key=lambda path: counts[causes[path]])
    return f"No file is in scope. {example}, for one, is left out: {causes[example]}."


def _sort_into(listing: Listing, scope: Scope, path: str, entry: os.DirEntry[str]) -> None:
    if entry.is_dir(follow_symlinks=False):
        if reason := scope.why_closed(path) or (
            files.LINK if platform.is_junction(entry) else None
        ):
            listing.skipped[f"{path}/"] = reason
        else:
            listing.folders.append(path)
    elif reason := scope.why_skipped(path) or files.why_irregular(
        entry.stat(follow_symlinks=False)
    ):
        listing.skipped[path] = reason
    else:
        listing.files[path] = platform.with_change_time(entry.stat(follow_symlinks=False), entry)
