"""Java and Kotlin: the source jars of Maven and Gradle, and the JDK's `src.zip`."""

import os
import re
import threading
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ctxd.libraries.builds import build_of
from ctxd.libraries.host import LARGEST_FILE, Host, derived, listing, read_text, real
from ctxd.libraries.poms import Artifact, Repositories
from ctxd.libraries.stores import Ecosystem, Release, Store
from ctxd.workspace import files

_BUILDS = ("pom.xml", "build.gradle", "build.gradle.kts")
_GRADLE = "caches/modules-2/files-2.1"
_JAVA_VERSION = re.compile(r'^JAVA_VERSION="([^"]+)"', re.MULTILINE)
# The JDK has a folder for each module, and Kotlin for each set of platforms, as "commonMain".
_ROOT_FOLDER = re.compile(r"(?:\w+\.[\w.]+|[a-z]+[A-Z]\w*|main)/")
_PACKAGE = re.compile(rb"^package +([\w.]+)", re.MULTILINE)
_KOTLIN_DECLARATION = re.compile(
    rb"\n(?:[a-z]+ )*(?:class|interface|object|typealias|fun|val|var) (?:<[^\n(]*?> )?"
    rb"(?:[\w.]+(?:<[^\n(]*>)?\??\.)?(\w+)"
)
_DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)

_reading = threading.Lock()  # an open archive is shared by all requests


class Jvm(Ecosystem):
    SOURCES = (".java", ".kt")
    MARKERS = _BUILDS

    def stores(self, folder: str) -> list[Store]:
        host = self.host
        if set(_BUILDS).isdisjoint(listing(f"{host.root}/{folder}")):
            return []
        jars = _class_path(host, folder)
        found: list[Store] = [_Archive(":".join(a[:2]), jar, a.version) for a, jar in jars.items()]
        for home in host.user_folders("$JAVA_HOME", *host.installations_of("java"))[:1]:
            archives = (f"{f}/src.zip" for f in (f"{home}/lib", home) if "src.zip" in listing(f))
            version = _JAVA_VERSION.search(derived(home, "release", read_text))
            there = filter(os.path.isfile, archives)  # Debian leaves a link to nothing
            found += [_Archive("jdk", real(a), version[1] if version else "") for a in there][:1]
        return found

    def describe(self, folder: str, stores: list[Store]) -> list[str]:
        jars = sum(not store.is_standard for store in stores)
        return [f"source jars ({jars})"] * bool(jars) + [s.folder for s in stores if s.is_standard]

    def why_missing(self, folder: str) -> str:
        return "Only source jars are read, which `mvn dependency:sources` or an IDE downloads."


class _Contents(NamedTuple):
    entries: dict[str, str]  # the name in the archive of each source file, by its path
    folders: dict[str, list[str]]
    declared: dict[str, dict[str, list[tuple[str, str]]]]  # filled for each package when asked


class _Archive(Store):
    """Its `folder` is the archive's file. Paths start at the root of Java's packages."""

    def __init__(self, name: str, file: str, version: str) -> None:
        super().__init__(name, file, is_standard=name == "jdk")
        self._version = version

    def stamp(self, path: str) -> int | None:
        return self._stamp if path in self._contents.entries else None

    def witness(self, path: str) -> str:
        return self.folder

    def read(self, path: str) -> bytes:
        return _read(
            self.folder, self._stamp, self._contents.entries.get(path, ""), LARGEST_FILE + 1
        )

    def names(self, folder: str) -> Sequence[str]:
        return self._contents.folders.get(folder, ())

    def find(self, name: str, near: str) -> list[str]:
        """A package's folder. No artifact may add to the JDK's own packages."""
        folder = name.replace(".", "/")
        may_hold = name.startswith(("java.", "javax.", "jdk.", "org.w3c.", "org.xml.", "com.sun."))
        may_hold = may_hold if self.is_standard else not name.startswith("java.")
        return [folder] if may_hold and folder in self._contents.folders else []

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """The files that may declare a name at their top level."""
        if (path := f"{package}/{method}.java") in self._contents.entries:
            return [("", path)]
        if package not in self._contents.declared:
            self._contents.declared[package] = self._kotlin_declarations(package)
        return self._contents.declared[package].get(method, ())

    def release(self, path: str) -> Release:
        return Release(self.name, self._version)

    def uri(self, path: str) -> str:
        return f"jar:{Path(self.folder).as_uri()}!/{quote(self._contents.entries.get(path, path))}"

    def _kotlin_declarations(self, package: str) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for path in (f"{package}/{name}" for name in self.names(package) if name.endswith(".kt")):
            try:
                names = set(_KOTLIN_DECLARATION.findall(self.read(path)))
            except files.Skip:
                continue
            for name in names:
                found.setdefault(name.decode(), []).append(("", path))
        return found

    @cached_property
    def _stamp(self) -> int:
        status = files.status_of(*os.path.split(self.folder))
        return files.stamp_of(status) if status else files.UNKNOWN

    @cached_property
    def _contents(self) -> _Contents:
        return derived(files.parent_of(self.folder), files.name_of(self.folder), _contents)


@lru_cache(maxsize=8)
def _opened(file: str, stamp: int) -> zipfile.ZipFile:
    """Kept open, as the list of the JDK's files takes longer to read than any one of them."""
    return zipfile.ZipFile(file)


def _read(archive: str, stamp: int, entry: str, most: int) -> bytes:
    try:
        with _reading, _opened(archive, stamp).open(entry) as file:
            return file.read(most)
    except _DAMAGE:
        raise files.Skip("its archive is damaged") from None


def _contents(folder: str, name: str) -> _Contents:
    found, status = _Contents({}, {}, {}), files.status_of(folder, name)
    if not status or files.why_irregular(status):
        return found
    archive = f"{folder}/{name}", files.stamp_of(status)
    packages: dict[str, str] = {}  # by the folder in the archive
    with suppress(*_DAMAGE, files.Skip):
        for entry in _opened(*archive).namelist():
            if entry.endswith(Jvm.SOURCES):
                place, _, file = entry.rpartition("/")
                if place not in packages:
                    packages[place] = _package_folder(archive, entry)
                package = packages[place]
                if f"{package}/{file}" in found.entries:  # for another platform
                    file = f"{entry.partition('/')[0]}.{file}"
                found.entries[f"{package}/{file}"] = entry
                found.folders.setdefault(package, []).append(file)
    return found


def _package_folder(archive: tuple[str, int], entry: str) -> str:
    """Kotlin's folders need not be named after their packages, so a file of each is asked."""
    if entry.endswith(".kt") and (declared := _PACKAGE.search(_read(*archive, entry, 4096))):
        return declared[1].decode().replace(".", "/")
    return files.parent_of(entry[root.end() :] if (root := _ROOT_FOLDER.match(entry)) else entry)


def _class_path(host: Host, folder: str) -> dict[Artifact, str]:
    """The source jars of a module's build."""
    maven = host.user_folders("~/.m2/repository")
    caches = host.user_folders(f"$GRADLE_USER_HOME/{_GRADLE}", f"~/.gradle/{_GRADLE}")[:1]
    repositories = Repositories(maven, caches)
    artifacts = repositories.closure(*build_of(host, folder)) if maven or caches else []
    jars = {artifact: repositories.file(artifact, "-sources.jar") for artifact in artifacts}
    return {artifact: jar for artifact, jar in jars.items() if jar}
