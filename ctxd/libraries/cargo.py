"""Rust: `vendor`, and the registry's sources at the versions in `Cargo.lock`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxd.libraries.host import derived, listing, read_text
from ctxd.libraries.scanning import Declarations, scan, sources_in
from ctxd.libraries.stores import Ecosystem, Release, Store

_LOCKED = re.compile(r'^name = "([\w-]+)"\s+version = "([\w.+-]+)"', re.MULTILINE)
_DEPENDENCY = re.compile(r'^ "([\w-]+) ([\w.+-]+)', re.MULTILINE)  # where several are locked
_VERSION = re.compile(r'^version = "([\w.+-]+)"', re.MULTILINE)
_FOLDER = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*)")
_DECLARATION = re.compile(rb"\bimpl\b([^{;]{0,400})|\bmacro_rules! *(\w+)")
_TYPE = re.compile(rb"\b[A-Z]\w*")


class _Lock(NamedTuple):
    versions: dict[str, list[str]]  # of each crate
    chosen: dict[tuple[str, str], str]  # by the user and the crate


class Cargo(Ecosystem):
    SOURCES = (".rs",)
    MARKERS = ("Cargo.lock",)

    def stores(self, folder: str) -> list[Store]:
        host, prefix = self.host, folder and f"{folder}/"
        if not (lock := host.manifest(f"{prefix}Cargo.lock", _lock)):
            return []
        found: list[Store] = []
        if vendor := host.own_folder(f"{prefix}vendor"):
            found.append(_Vendor("vendor", vendor, lock))
        for home in host.user_folders("$CARGO_HOME/registry/src", "~/.cargo/registry/src")[:1]:
            found += [_Crates(name, f"{home}/{name}", lock) for name in listing(home)[::-1]]
        return found


class _Crates(Store):
    def __init__(self, name: str, folder: str, lock: _Lock) -> None:
        super().__init__(name, folder)
        self._lock = lock

    def find(self, name: str, near: str) -> list[str]:
        """`near` is a file of the crate that asks, or the project's package as "name@"."""
        versions, chosen = self._lock
        user = near.removesuffix("@") if near.endswith("@") else "-".join(self.release(near))
        only = versions.get(name, [])
        version = only[0] if len(only) == 1 else chosen.get((user, name))
        return self._folders(name, version) if version else []

    def _folders(self, name: str, version: str) -> list[str]:
        return [f"{name}-{version}"]

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """The files with a macro of that name, or an `impl` block that names that type."""
        return derived(self.folder, package, _declarations).get(method, ())

    def release(self, path: str) -> Release:
        named = _FOLDER.fullmatch(top := path.partition("/")[0])
        return Release(*named.groups()) if named else Release(top)


class _Vendor(_Crates):
    """Only where a crate is there twice does a folder's name have the version."""

    def holds(self, path: str) -> bool:
        return super().release(path).package in self._lock.versions

    def _folders(self, name: str, version: str) -> list[str]:
        return [f"{name}-{version}", *[name] * (self.release(name).version == version)]

    def release(self, path: str) -> Release:
        manifest = derived(self.folder, f"{path.partition('/')[0]}/Cargo.toml", read_text)
        version = _VERSION.search(manifest)
        return Release(super().release(path).package, version[1] if version else "")


def _lock(root: str, path: str) -> _Lock:
    lock = _Lock({}, {})
    for entry in read_text(root, path).split("[[package]]"):
        if locked := _LOCKED.search(entry):
            name, version = locked.groups()
            if '\nsource = "registry+' in entry or '\nsource = "sparse+' in entry:
                lock.versions.setdefault(name, []).append(version)
            user = f"{name}-{version}" if "\nsource = " in entry else name
            lock.chosen.update({(user, used): v for used, v in _DEPENDENCY.findall(entry)})
    return lock


def _declarations(root: str, folder: str) -> Declarations:
    return scan(root, sources_in(root, folder, ".rs", deep=True), _names)


def _names(text: bytes) -> list[bytes]:
    found = _DECLARATION.findall(text)
    return [name for head, macro in found for name in _TYPE.findall(head) or [macro + b"!"]]
