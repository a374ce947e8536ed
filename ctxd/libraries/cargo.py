"""Rust: `vendor`, Cargo's sources at the versions in `Cargo.lock`, and the standard library."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxd.libraries.host import derived, listing, read_text
from ctxd.libraries.scanning import Declarations, scan, sources_in
from ctxd.libraries.stores import Ecosystem, Release, Store

_LOCKED = re.compile(r'^name = "([\w-]+)"\s+version = "([\w.+-]+)"', re.MULTILINE)
_DEPENDENCY = re.compile(r'^ "([\w-]+) ([\w.+-]+)', re.MULTILINE)  # where several are locked
_VERSION = re.compile(r'^version = "([\w.+-]+)"', re.MULTILINE)
_FOLDER = re.compile(r"(.+?)-(\d+\.\d+\.\d+.*)")
_NAME = re.compile(r'^\[package\].*(?:\n(?!\[).*)*?\nname *= *"([\w-]+)"', re.MULTILINE)
_COMMIT = re.compile(r'^source = "git\+[^"]*#([0-9a-f]{40,})"', re.MULTILINE)
_CHANNEL = re.compile(r'^(?:(?:channel|default_toolchain) *= *")?([\w.-]+)"?\s*$', re.MULTILINE)
_STANDARD = "lib/rustlib/src/rust/library"
_DECLARATION = re.compile(rb"\bimpl\b([^{;]{0,400})|\bmacro_rules! *(\w+)")
_TYPE = re.compile(rb"\b[A-Z]\w*")


class _Lock(NamedTuple):
    versions: dict[str, list[str]]  # of each crate
    chosen: dict[tuple[str, str], str]  # by the user and the crate
    commits: dict[Release, str]  # of the crates from git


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
        for home in host.user_folders("$CARGO_HOME/git/checkouts", "~/.cargo/git/checkouts")[:1]:
            found += [_Checkouts("git", home, lock)] if lock.commits else []
        for standard in host.user_folders(*self._standard_libraries(prefix))[:1]:
            found.append(_Standard("standard", standard, is_standard=True))
        return found

    def _standard_libraries(self, prefix: str) -> Iterator[str]:
        """The project's toolchain file only chooses among those that rustup has installed."""
        host = self.host
        yield "$RUST_SRC_PATH"
        yield from (f"{home}/{_STANDARD}" for home in host.installations_of("rustc"))
        for home in host.user_folders("$RUSTUP_HOME", "~/.rustup")[:1]:
            files = (
                f"{above}rust-toolchain{end}" for above in (prefix, "") for end in ("", ".toml")
            )
            texts = [
                os.environ.get("RUSTUP_TOOLCHAIN"),
                *(host.manifest(f, read_text) for f in files),
            ]
            texts.append(derived(home, "settings.toml", read_text))
            for channel in (found[1] for text in texts if (found := _CHANNEL.search(text or ""))):
                names = (name for name in listing(f"{home}/toolchains") if name.startswith(channel))
                yield from (f"{home}/toolchains/{name}/{_STANDARD}" for name in names)


class _Sources(Store):
    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """The files with a macro of that name, or an `impl` block for that type."""
        return derived(self.folder, package, _declarations).get(method, ())


class _Standard(_Sources):
    def find(self, name: str, near: str) -> list[str]:
        return [name] if name in ("std", "core") else []

    def release(self, path: str) -> Release:
        toolchain = re.search(r"/toolchains/(\d[\d.]*|[a-z]+)", self.folder)
        return Release("rust", toolchain[1] if toolchain else "")


class _Crates(_Sources):
    def __init__(self, name: str, folder: str, lock: _Lock) -> None:
        super().__init__(name, folder)
        self._lock = lock

    def find(self, name: str, near: str) -> list[str]:
        """`near` is a file of the crate that asks, or the project's package as "name@"."""
        versions, chosen, _ = self._lock
        user = near.removesuffix("@") if near.endswith("@") else "-".join(self.release(near))
        only = versions.get(name, [])
        version = only[0] if len(only) == 1 else chosen.get((user, name))
        return self._folders(name, version) if version else []

    def _folders(self, name: str, version: str) -> list[str]:
        return [] if (name, version) in self._lock.commits else [f"{name}-{version}"]

    def release(self, path: str) -> Release:
        named = _FOLDER.fullmatch(top := path.partition("/")[0])
        return Release(*named.groups()) if named else Release(top)


class _Checkouts(_Crates):
    """Each is "repository/start of a commit's hash", and may hold several crates."""

    def holds(self, path: str) -> bool:
        commit = "".join(path.split("/")[1:2])
        return len(commit) >= 7 and any(c.startswith(commit) for c in self._lock.commits.values())

    def _folders(self, name: str, version: str) -> list[str]:
        commit = self._lock.commits.get(Release(name, version), "")
        checkouts = [
            f"{repository}/{start}"
            for repository in (listing(self.folder) if commit else ())
            for start in filter(commit.startswith, listing(f"{self.folder}/{repository}"))
        ]
        crates = (crate for at in checkouts for crate in derived(self.folder, at, _crates).items())
        return [folder for folder, crate in crates if crate == name]

    def release(self, path: str) -> Release:
        crates = derived(self.folder, "/".join(path.split("/")[:2]), _crates) if path else {}
        folder = max((f for f in crates if f"{path}/".startswith(f"{f}/")), key=len, default="")
        named = (crate for crate in self._lock.commits if crate.package == crates.get(folder))
        return next(named, Release(""))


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
    lock = _Lock({}, {}, {})
    for entry in read_text(root, path).split("[[package]]"):
        if locked := _LOCKED.search(entry):
            name, version = locked.groups()
            if "\nsource = " in entry:
                lock.versions.setdefault(name, []).append(version)
            if commit := _COMMIT.search(entry):
                lock.commits[Release(name, version)] = commit[1]
            user = f"{name}-{version}" if "\nsource = " in entry else name
            lock.chosen.update({(user, used): v for used, v in _DEPENDENCY.findall(entry)})
    return lock


def _crates(root: str, checkout: str) -> dict[str, str]:
    """The name of the crate in each folder that has one."""
    manifests = sources_in(root, checkout, "Cargo.toml", deep=True)
    named = {path.rpartition("/")[0]: _NAME.search(read_text(root, path)) for path in manifests}
    return {folder: name[1] for folder, name in named.items() if name}


def _declarations(root: str, folder: str) -> Declarations:
    return scan(root, sources_in(root, folder, ".rs", deep=True), _names)


def _names(text: bytes) -> list[bytes]:
    found = _DECLARATION.findall(text)
    return [name for head, macro in found for name in _implemented(head) or [macro + b"!"]]


def _implemented(head: bytes) -> list[bytes]:
    """The types that an `impl` block's head may be for."""
    return _TYPE.findall(head.partition(b"where")[0].rpartition(b" for ")[2])
