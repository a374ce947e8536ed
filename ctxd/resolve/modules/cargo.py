"""What Cargo's manifests say: a package's crates, its dependencies and its default features."""

import functools
import tomllib
from collections.abc import Iterator
from typing import Any

from ctxd.model import is_library
from ctxd.resolve.core.files import Files
from ctxd.resolve.core.paths import folders_above, join

Toml = dict[str, Any]

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
# The folders in which each file is a crate, by the manifest's word for such crates
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}


class Manifest:
    def __init__(self, folder: str, toml: Toml) -> None:
        self.folder = folder
        self.toml = toml
        self._package, library = _table(toml, "package"), _table(toml, "lib")
        self.name = str(self._package.get("name", ""))
        self.library_name = _crate_name(library.get("name") or self.name)
        self.library = self.path(library.get("path", "src/lib.rs"))

    def path(self, written: object) -> str:
        return join(self.folder, str(written).replace("\\", "/"))

    @functools.cached_property
    def declared_roots(self) -> list[str]:
        roots = [self.library, self.path(self._package.get("build", "build.rs"))]
        for kind, folder in _TARGET_FOLDERS.items():
            listed = self.toml.get(kind)
            for target in listed if isinstance(listed, list) else ():
                if isinstance(target, dict):
                    roots.append(self.path(target.get("path", f"{folder}/{target.get('name')}.rs")))
        return roots

    def is_root(self, path: str) -> bool:
        """Whether a crate begins at a file."""
        return path in self.declared_roots or any(
            path.rpartition("/")[0] == self.path(folder)
            and self._package.get("autobenches" if kind == "bench" else f"auto{kind}s", True)
            for kind, folder in _TARGET_FOLDERS.items()
        )

    @functools.cached_property
    def default_features(self) -> set[str]:
        features, enabled, waiting = _table(self.toml, "features"), set(), ["default"]
        while waiting:
            # "serde/std" turns on "serde" as well. "serde?/std" and "dep:serde" do not.
            if (name := waiting.pop().partition("/")[0]) not in enabled:
                enabled.add(name)
                implied = features.get(name)
                waiting += map(str, implied) if isinstance(implied, list) else ()
        return enabled

    def dependencies(self) -> Iterator[tuple[str, Toml]]:
        targets = _table(self.toml, "target")
        for holder in (self.toml, *(_table(targets, target) for target in targets)):
            for listed in (_table(holder, kind) for kind in _DEPENDENCIES):
                yield from ((key, _table(listed, key)) for key in listed)


class Cargo:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._manifests: dict[str, Manifest | None] = {}
        self._packages: dict[Manifest, dict[str, str]] = {}  # by the names of their crates
        self._libraries: dict[Manifest, dict[str, str]] = {}

    def package_of(self, path: str) -> Manifest | None:
        return next((found for found in self._above(path) if "package" in found.toml), None)

    def libraries(self, package: Manifest) -> dict[str, str]:
        """The project's libraries that a package can name, and the files at which they begin."""
        if package not in self._libraries:
            found = {package.library_name: package.library}
            self._libraries[package] = found | dict(self._dependencies(package))
        return self._libraries[package]

    def dependency(self, package: Manifest, crate: str) -> str:
        """The package that a crate's name stands for; empty if there is none."""
        if package not in self._packages:
            entries = self._entries(package)
            self._packages[package] = {
                _crate_name(key): str(entry.get("package", key)) for key, _, entry in entries
            }
        return self._packages[package].get(crate, "")

    def installed(self, package: Manifest, crate: str) -> str | None:
        """The file at which a dependency from a registry or from git begins."""
        if not (name := self.dependency(package, crate)):
            return None
        user = "" if is_library(package.folder) else f"{package.name}@"
        find, near = self._files.sources.libraries.find, join(package.folder, "Cargo.toml")
        found = map(self._manifest, find("cargo", name, near, user))
        return next((manifest.library for manifest in found if manifest), None)

    def _workspace(self, package: Manifest) -> Manifest:
        path = join(package.folder, "Cargo.toml")
        above = () if is_library(path) else self._above(path)
        return next((found for found in above if "workspace" in found.toml), package)

    def _entries(self, package: Manifest) -> Iterator[tuple[str, Manifest, Toml]]:
        """Each dependency, with the manifest that describes it."""
        workspace = self._workspace(package)
        for key, entry in package.dependencies():
            if entry.get("workspace"):
                yield key, workspace, _table(workspace.toml, "workspace", "dependencies", key)
            else:
                yield key, package, entry

    def _dependencies(self, package: Manifest) -> Iterator[tuple[str, str]]:
        workspace = self._workspace(package)
        for key, base, entry in self._entries(package):
            is_renamed = "package" in entry
            if "path" not in entry:
                name = str(entry.get("package", key))
                base, entry = workspace, _table(workspace.toml, "patch", "crates-io", name)
            if "path" in entry and (used := self._manifest(base.path(entry["path"]))):
                yield _crate_name(key) if is_renamed else used.library_name, used.library

    def _above(self, path: str) -> Iterator[Manifest]:
        return filter(None, map(self._manifest, folders_above(path)))

    def _manifest(self, folder: str) -> Manifest | None:
        if folder not in self._manifests:
            self._manifests[folder] = self._read(folder)
        return self._manifests[folder]

    def _read(self, folder: str) -> Manifest | None:
        sources, path = self._files.sources, join(folder, "Cargo.toml")
        if is_library(path):
            text = sources.libraries.manifest(path)
        else:
            text = "\n".join(sources.lines(path)) if sources.has(path) else ""
        try:
            return Manifest(folder, _parsed(text)) if text else None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            shown = sources.libraries.shown(path)
            self._files.stop(f"{shown} is not valid TOML, so crates may be missed: {error}.")
            return None


_parsed = functools.lru_cache(maxsize=256)(tomllib.loads)


def _table(toml: Toml, *keys: str) -> Toml:
    for key in keys:
        inner = toml.get(key)
        toml = inner if isinstance(inner, dict) else {}
    return toml


def _crate_name(name: object) -> str:
    return str(name).replace("-", "_")
