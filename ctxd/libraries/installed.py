"""The libraries as one request sees them.

A library's file has a path that no project file has: "/ecosystem,project folder,store/" and then
its path in that store. It is the same in every process, and holds no home folder.
"""

import copy
import functools
import importlib
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

import msgspec

from ctxd.libraries.discovery import discover
from ctxd.libraries.host import Host, Setup, derived, read_text, real, within
from ctxd.libraries.stores import Ecosystem, Store
from ctxd.model import Sources
from ctxd.workspace import files

# Each is a module of this package, and the class in it.
ECOSYSTEMS = {
    "python": "Python",
    "node": "Node",
    "go": "Go",
    "cargo": "Cargo",
    "jvm": "Jvm",
    "composer": "Composer",
    "gems": "Gems",
    "headers": "Headers",
}
BUNDLED = "bundled"  # ctxd's own stubs, which no setting turns off

_PLAIN = re.compile(r"[\w@][\w.+@/:!~-]{0,119}")  # a manifest's words reach a model
_ODD_STEP = re.compile(r"(?:^|/)\.{0,2}(?:/|$)|[\x00-\x1f\\:\ud800-\udfff]")


class Origin(NamedTuple):
    path: str  # from the folder of installed packages
    package: str
    version: str
    uri: str
    is_standard: bool


class Source(NamedTuple):
    store: Store
    path: str  # in the store
    stamp: int

    @property
    def is_current(self) -> bool:
        return self.stamp in (files.UNKNOWN, self.store.stamp(self.path))


class _Evidence(msgspec.Struct, array_like=True):
    setup: Setup
    groups: list[tuple[str, str, list[str]]]  # an ecosystem, a project folder, its stores' folders
    stamps: dict[str, int]


class Libraries:
    """Implements `model.Installed`. For one thread at a time."""

    def __init__(self, setup: Setup) -> None:
        self.is_on = setup.is_on
        self._setup = setup
        self._host = Host(setup)
        self._began = time.time_ns()
        self._asked: set[str] = set()  # since the last evidence
        self._witnessed: set[str] = set()
        self._witnesses: dict[str, int] = {}  # with the stamps that they first had
        self._origins: dict[str, Origin] = {}
        self._stamps: dict[str, int] = {}
        self._ecosystems: dict[str, Ecosystem] = {}
        self._found: dict[tuple[str, str], list[Store]] = {}
        self._groups: dict[tuple[str, str], dict[str, Store]] = {}
        self._mounted: dict[str, Store] = {}
        self._sources: dict[str, Source | None] = {}

    def stores(self, ecosystem: str, near: str) -> Sequence[str]:
        if near.startswith(f"/{ecosystem},"):
            return list(self._group(ecosystem, unquote(near.split(",", 2)[1])))
        folder = "" if near.startswith("/") else near
        while True:
            folder = files.parent_of(folder)
            if (group := self._group(ecosystem, folder)) or not folder:
                return list(group)

    def source(self, path: str) -> Source | None:
        """None unless it is a file that may be read."""
        if path not in self._sources:
            store, inner = self._split(path)
            is_source = store and inner.endswith(self._ecosystem_of(path).SOURCES)
            stamp = store.stamp(inner) if store and is_source else None
            is_open = store and stamp is not None and self._is_open(store, inner)
            self._sources[path] = Source(store, inner, stamp or 0) if store and is_open else None
        return self._sources[path]

    def find(self, ecosystem: str, name: str, near: str, user: str = "") -> Iterator[str]:
        asking = user or (near[1:].partition("/")[2] if near.startswith("/") else "")
        for prefix in self.stores(ecosystem, near):
            self._asked.add(prefix)  # a package that comes later changes the store's folder
            found = (f"{prefix}/{inner}" for inner in self._mounted[prefix].find(name, asking))
            yield from (path for path in found if self._split(path)[0])

    def names(self, folder: str) -> Sequence[str]:
        store, inner = self._split(folder)
        return store.names(inner) if store else ()

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        store, inner = self._split(package)
        found = store.declaring(inner, method) if store and self._is_open(store, inner) else ()
        return [(owner, package.removesuffix(inner) + path) for owner, path in found]

    def shown(self, path: str) -> str:
        store, inner = self._split(path) if path.startswith("/") else (None, "")
        return store.shown(inner) if store else path

    def manifest(self, path: str) -> str:
        store, inner = self._split(path)
        is_open = store and self._is_open(store, inner)
        return derived(store.folder, inner, read_text) if store and is_open else ""

    def followed(self, path: str) -> str | None:
        store, inner = self._split(path)
        if store is None or not files.status_of(store.folder, inner):
            return None
        if files.is_direct(store.folder, inner):
            return path
        target, root = real(f"{store.folder}/{inner}"), self._host.root
        for prefix in self.stores(_ecosystem_name(path), path):
            other = self._mounted[prefix]
            there = target[len(other.folder) + 1 :]
            if within(target, [other.folder]) and other.holds(there):
                return f"{prefix}/{there}"
        return target[len(root) + 1 :] if self._host.is_inside(target) else None

    def origin(self, path: str) -> Origin:
        """Of a file that has a `source`."""
        if path not in self._origins:
            store, inner = self._split(path)
            assert store
            package, version = (w if _PLAIN.fullmatch(w) else "" for w in store.release(inner))
            self._origins[path] = Origin(
                store.shown(inner), package, version, store.uri(inner), store.is_standard
            )
        return self._origins[path]

    def locate(self, file: str, project: Sources) -> str | None:
        """The library's path for a file on this machine."""
        target = real(file)
        for ecosystem, folder in self._places(project):
            for prefix, store in self._group(ecosystem, folder).items():
                path = prefix + target[len(store.folder) :]
                if within(target, [store.folder]) and self.source(path):
                    return path
        return None

    def ending_like(self, written: str, project: Sources) -> str | None:
        """The file that a pack, or a stack trace from any machine, means by a path."""
        steps, stores = written.split("/"), self._every_store(project)
        for start in range(len(steps)):
            for prefix in stores:
                # A lone file name counts only below a folder that is named as the store is.
                folder = files.name_of(self._mounted[prefix].folder)
                is_telling = not start or start < len(steps) - 1 or steps[start - 1] == folder
                for inner in self._mounted[prefix].paths_shown_as("/".join(steps[start:])):
                    if is_telling and self.source(f"{prefix}/{inner}"):
                        return f"{prefix}/{inner}"
        return None

    def _every_store(self, project: Sources) -> list[str]:
        return [prefix for place in self._places(project) for prefix in self._group(*place)]

    def describe(self, project: Sources) -> Iterator[str]:
        for ecosystem, folder in self._places(project):
            stores = list(self._group(ecosystem, folder).values())
            if found := self._ecosystem(ecosystem).describe(folder, stores):
                yield f"{ECOSYSTEMS[ecosystem]}{folder and f' in {folder}'}: {', '.join(found)}."

    def why_missing(self, path: str) -> str:
        """For the imports of one of the project's files. Empty if nothing special is known."""
        kinds = (kind for kind in map(self._ecosystem, ECOSYSTEMS) if path.endswith(kind.SOURCES))
        return next((kind.why_missing(files.parent_of(path)) for kind in kinds), "")

    def evidence(self) -> bytes:
        """The state of all that the answers so far have rested on."""
        new, self._asked = self._asked - self._witnessed, set()
        self._witnessed |= new
        asked = map(self._split, new)
        witnesses = {
            store.witness(inner) for store, inner in asked if store and store.name != BUNDLED
        }
        self._witnesses |= self._stamped(
            (witnesses | self._host.consulted) - self._witnesses.keys()
        )
        return self._evidence(self._witnesses, self._groups)

    def brief_evidence(self) -> bytes:
        """What an install changes: which stores there are, and their folders.

        It leaves out all that the watcher would report, and what `Source.is_current` checks.
        """
        stores = (store for store in self._mounted.values() if store.name != BUNDLED)
        places = [place for place, group in self._groups.items() if group or not place[1]]
        stamps = self._stamped({folder for store in stores for folder in store.install_folders()})
        return self._evidence(stamps, (place for place in places if place[0] != BUNDLED))

    def _stamped(self, witnesses: set[str]) -> dict[str, int]:
        return {path: _stamp(path, unchanged_since=self._began) for path in sorted(witnesses)}

    def _evidence(self, stamps: dict[str, int], places: Iterable[tuple[str, str]]) -> bytes:
        groups = [(*place, self._folders(*place)) for place in places]
        return msgspec.msgpack.encode(_Evidence(self._setup, groups, stamps))

    def holds(self, evidence: bytes) -> bool:
        """Whether the answers that had this evidence would be the same now."""
        then, stamps = msgspec.msgpack.decode(evidence, type=_Evidence), self._stamps
        stamps |= {path: _stamp(path) for path in then.stamps.keys() - stamps.keys()}
        return (
            then.setup == self._setup
            and then.stamps.items() <= stamps.items()
            and all(self._folders(name, folder) == found for name, folder, found in then.groups)
        )

    def _folders(self, ecosystem: str, folder: str) -> list[str]:
        return [ascii(store.folder) for store in self._discovered(ecosystem, folder)]

    def _places(self, project: Sources) -> Iterator[tuple[str, str]]:
        for name in ECOSYSTEMS if self.is_on else ():
            markers = self._ecosystem(name).MARKERS
            marked = {files.parent_of(path) for file in markers for path in project.named(file)}
            yield from ((name, folder) for folder in sorted({"", *marked}))

    def _is_open(self, store: Store, inner: str) -> bool:
        host, file = self._host, f"{store.folder}/{inner}"
        if store.name == BUNDLED:
            return True
        # A store around the project is no way past the project's scope.
        if host.is_inside(file) and (
            not host.is_inside(store.folder) or host.rules_out(file[len(host.root) + 1 :])
        ):
            return False
        return store.holds(inner) and not host.rules_out(store.shown(inner))

    def _split(self, path: str) -> tuple[Store | None, str]:
        self._asked.add(path)
        mount, _, inner = path[1:].partition("/")
        if f"/{mount}" not in self._mounted and mount.count(",") >= 2:
            self.stores(_ecosystem_name(path), path)
        return None if inner and _ODD_STEP.search(inner) else self._mounted.get(f"/{mount}"), inner

    def _group(self, ecosystem: str, folder: str) -> dict[str, Store]:
        """A project folder's own stores, by the prefix of their paths."""
        if (ecosystem, folder) not in self._groups:
            stores = map(copy.copy, self._discovered(ecosystem, folder))
            group = {f"/{ecosystem},{_escaped(folder)},{_escaped(s.name)}": s for s in stores}
            self._groups[ecosystem, folder] = group
            self._mounted |= group
        return self._groups[ecosystem, folder]

    def _discovered(self, ecosystem: str, folder: str) -> list[Store]:
        if (key := (ecosystem, folder)) not in self._found:
            self._found[key] = []
            is_known = ecosystem == BUNDLED or (self.is_on and ecosystem in ECOSYSTEMS)
            is_ours = not folder or (
                not _ODD_STEP.search(folder) and files.is_direct(self._host.root, folder)
            )
            if is_known and is_ours:
                found = discover(self._setup, _class_of(ecosystem), folder)
                self._found[key] = found.stores
                self._host.consulted |= found.manifests
        return self._found[key]

    def _ecosystem_of(self, path: str) -> Ecosystem:
        return self._ecosystem(_ecosystem_name(path))

    def _ecosystem(self, name: str) -> Ecosystem:
        if name not in self._ecosystems:
            self._ecosystems[name] = _class_of(name)(self._host)
        return self._ecosystems[name]


@functools.cache
def _class_of(ecosystem: str) -> type[Ecosystem]:
    module = importlib.import_module(f"ctxd.libraries.{ecosystem}")
    found: type[Ecosystem] = getattr(module, ECOSYSTEMS.get(ecosystem, "Bundled"))
    return found


def _stamp(path: str, unchanged_since: int | None = None) -> int:
    """-1 for what is not there. What changed while it was being read matches nothing later."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return -1
    is_racing = (
        unchanged_since is not None and unchanged_since <= status.st_ctime_ns <= time.time_ns()
    )
    return files.UNKNOWN if is_racing else files.stamp_of(status)


def _ecosystem_name(path: str) -> str:
    return path[1:].partition(",")[0]


def _escaped(text: str) -> str:
    return quote(text, safe="")
