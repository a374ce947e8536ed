"""Go: `vendor`, the module cache at the versions in `go.mod`, and the standard library."""

import os
import re
from collections.abc import Iterator, Sequence

from ctxd.libraries.host import derived, listing, read_text
from ctxd.libraries.scanning import Declarations, scan, sources_in
from ctxd.libraries.stores import Ecosystem, Release, Store

_INSTALLATIONS = ("/usr/local/go", "/usr/lib/go", "$PROGRAMFILES/Go")
_REQUIRED = re.compile(
    r'^[ \t]*(?:require[ \t]+)?"?([\w.~/-]+)"?[ \t]+(v[\w.+-]+)[ \t\r]*(?://|$)', re.MULTILINE
)
_EXCLUDED = re.compile(r"^exclude[ \t]*\([^()]*\)", re.MULTILINE)
_REPLACED = re.compile(
    r"^[ \t]*(?:replace[ \t]+)?(\S+)[ \t]+(?:(v\S+)[ \t]+)?=>[ \t]*(\S+)(?:[ \t]+(v[\w.+-]+))?",
    re.MULTILINE,
)
_VENDORED = re.compile(r"^# (\S+) (?:.* )?(v\S+)\r?$", re.MULTILINE)
_DECLARATION = re.compile(rb"\n(?:func(?: \([^()\n]*\))?|type|var|const) (\w+)")
_GROUP = re.compile(rb"\n(?:type|var|const) \(.*((?:\n(?:[\t\r].*)?)*)")
_IN_GROUP = re.compile(rb"\n\t(\w+)")
_OTHER_BUILD = re.compile(rb"\n//go:build ignore\b")


class Go(Ecosystem):
    SOURCES = (".go",)
    MARKERS = ("go.mod",)

    def stores(self, folder: str) -> list[Store]:
        host, prefix = self.host, folder and f"{folder}/"
        if (required := host.manifest(f"{prefix}go.mod", _requirements)) is None:
            return []
        found: list[Store] = []
        if vendored := host.manifest(f"{prefix}vendor/modules.txt", _vendored):
            found.append(_Vendor(f"{host.root}/{prefix}vendor", vendored))
        paths = (f"{path}/pkg/mod" for path in os.environ.get("GOPATH", "").split(os.pathsep))
        for cache in host.user_folders("$GOMODCACHE", *paths, "~/go/pkg/mod")[:1]:
            found.append(_Cache(cache, required))
        homes = ("$GOROOT", *host.installations_of("go"), *_INSTALLATIONS)
        sources = host.user_folders(*(f"{home}{to}/src" for home in homes for to in ("", "/go")))
        standard = next((source for source in sources if "builtin" in listing(source)), None)
        return [*found, _Standard("standard", standard, is_standard=True)] if standard else found


class _Packages(Store):
    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        return derived(self.folder, package, _declarations).get(method, ())


class _Vendor(_Packages):
    def __init__(self, folder: str, versions: dict[str, Release]) -> None:
        super().__init__("vendor", folder)
        self._versions = versions

    def find(self, name: str, near: str) -> list[str]:
        return [name] if any(_modules_of(name, self._versions)) else []

    def release(self, path: str) -> Release:
        return self._versions.get(next(_modules_of(path, self._versions), ""), Release(""))


class _Cache(_Packages):
    def __init__(self, folder: str, versions: dict[str, Release]) -> None:
        super().__init__("modules", folder)
        self._versions = versions

    def holds(self, path: str) -> bool:
        return "@v" in path and not path.startswith("cache/")

    def find(self, name: str, near: str) -> list[str]:
        return [
            _escaped("@".join(release)) + name.removeprefix(module)
            for module in _modules_of(name, self._versions)
            if (release := self._versions[module]).version
        ]

    def release(self, path: str) -> Release:
        module, _, rest = re.sub(r"!(\w)", lambda letter: letter[1].upper(), path).partition("@")
        return Release(module, rest.partition("/")[0])


class _Standard(_Packages):
    def find(self, name: str, near: str) -> list[str]:
        return [] if "." in name.partition("/")[0] or name in ("C", "unsafe") else [name]

    def release(self, path: str) -> Release:
        version = derived(self.folder.rpartition("/")[0], "VERSION", read_text)
        return Release("go", version.partition("\n")[0].strip().removeprefix("go"))


def _requirements(root: str, path: str) -> dict[str, Release]:
    text = read_text(root, path)
    found = {line[0]: Release(*line) for line in _REQUIRED.findall(_EXCLUDED.sub("", text))}
    for module, only, other, version in _REPLACED.findall(text):
        if module in found and only in ("", found[module].version):
            found[module] = Release(other, version)  # a folder has no version
    return found


def _vendored(root: str, path: str) -> dict[str, Release]:
    return {found[0]: Release(*found) for found in _VENDORED.findall(read_text(root, path))}


def _modules_of(package: str, modules: dict[str, Release]) -> Iterator[str]:
    """Those that may hold a package, the longest first."""
    while package:
        if package in modules:
            yield package
        package = package.rpartition("/")[0]


def _escaped(module: str) -> str:
    return re.sub(r"[A-Z]", lambda letter: f"!{letter[0].lower()}", module)


def _declarations(root: str, package: str) -> Declarations:
    paths = sources_in(root, package, ".go", deep=False)
    return scan(root, (path for path in paths if not path.endswith("_test.go")), _names)


def _names(text: bytes) -> list[bytes]:
    if _OTHER_BUILD.search(text):
        return []
    grouped = (name for group in _GROUP.findall(text) for name in _IN_GROUP.findall(group))
    return [*_DECLARATION.findall(text), *grouped]
