"""From what a user types to a file, a folder or the whole project."""

import os
import posixpath

from ctxd import graph
from ctxd.context.request import Area, Target
from ctxd.context.targets import LONGEST_TARGET, ambiguous, find_file, find_target
from ctxd.errors import NotFound
from ctxd.index.snapshot import Snapshot
from ctxd.survey.maps.usage import files_below


def find_subject(snapshot: Snapshot, text: str) -> Target | Area:
    """A bare word means a definition before it means a folder."""
    text = text.strip()
    if text and len(text) <= LONGEST_TARGET:
        path = _from_root(snapshot, text)
        area = _exactly(snapshot, path)
        is_file = ":" not in text and "." in text and snapshot.named(posixpath.basename(path))
        is_path = text == "." or "/" in text or "\\" in text
        if (area or is_file) and (is_path or not graph.resolver(snapshot).find(text)):
            return area or Area(find_file(snapshot, text))
    return find_target(snapshot, text)


def find_area(snapshot: Snapshot, text: str) -> Area:
    """A path from the root, or else the end of one."""
    path = _from_root(snapshot, text.strip().removesuffix("*"))
    if area := _exactly(snapshot, path):
        return area
    inner = f"/{path}/"
    folders = {"".join(p.partition(inner)[:2]) for p in files_below(snapshot, "") if inner in p}
    if len(folders) > 1:
        raise ambiguous(path, "folders", sorted(folders), "Pick one by its whole path.")
    if folders:
        return Area(folders.pop())
    if not path.startswith(("/", "..")) and os.path.isdir(snapshot.root / path):
        raise NotFound(f"No file in {path!r} is indexed.", "`ctxd files --skipped` says why.")
    return Area(find_file(snapshot, path))


def _from_root(snapshot: Snapshot, text: str) -> str:
    if os.path.isabs(text) and "\0" not in text:
        real = os.path.join(os.path.realpath(text), "")
        inside = real.removeprefix(os.path.join(snapshot.root, ""))
        text = text if inside == real else inside
    return posixpath.normpath(text if snapshot.has(text) else text.replace("\\", "/"))


def _exactly(snapshot: Snapshot, path: str) -> Area | None:
    if path == ".":
        return Area("")
    if snapshot.has(path):
        return Area(path)
    return Area(f"{path}/") if files_below(snapshot, f"{path}/") else None
