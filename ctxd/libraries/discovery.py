"""Which stores a project folder has, worked out again only when something that led to them changes.

So `Ecosystem.stores` must look at the disk only through `host.py`, which notes each path.
"""

import time
from dataclasses import dataclass

from ctxd.libraries import host
from ctxd.libraries.host import Host, Setup
from ctxd.libraries.stores import Ecosystem, Store
from ctxd.workspace import files

MOST_KEPT = 4096
# A Maven build rests on hundreds of downloads, which are too many to check for each request.
MANY_PATHS = 100
SECONDS_BETWEEN_CHECKS = 1.0


@dataclass
class Discovery:
    stores: list[Store]  # shared by all requests, so each uses copies
    manifests: set[str]
    always_checked: dict[str, int]
    seldom_checked: dict[str, int]
    checked_at: float

    def holds(self) -> bool:
        if time.monotonic() - self.checked_at > SECONDS_BETWEEN_CHECKS:
            if not _unchanged(self.seldom_checked):
                return False
            self.checked_at = time.monotonic()
        return _unchanged(self.always_checked)


_kept: dict[tuple[Setup, type[Ecosystem], str], Discovery] = {}


def discover(setup: Setup, ecosystem: type[Ecosystem], folder: str) -> Discovery:
    known = _kept.get(key := (setup, ecosystem, folder))
    if known and known.holds():
        return known
    seen = Host(setup)
    with host.noting_paths() as stamps:
        stores = ecosystem(seen).stores(folder)
    outside = [path for path in stamps if not seen.is_inside(path)]
    seldom = {path: stamps.pop(path) for path in outside} if len(outside) > MANY_PATHS else {}
    if len(_kept) >= MOST_KEPT:
        _kept.clear()
    found = _kept[key] = Discovery(stores, seen.consulted, stamps, seldom, time.monotonic())
    return found


def _unchanged(stamps: dict[str, int]) -> bool:
    return all(host.stamp(path) == stamp != files.UNKNOWN for path, stamp in stamps.items())
