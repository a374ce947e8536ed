"""PHP: the packages in `vendor`, found as Composer's autoloader finds them."""

import re
from collections.abc import Iterator

import msgspec

from ctxd.libraries.host import read_text
from ctxd.libraries.scanning import Declarations, scan, sources_in
from ctxd.libraries.stores import Ecosystem, Release, Store

_DECLARATION = re.compile(
    rb"\n[ \t]*(?:(?:final|abstract|readonly) )*(?:class|interface|trait|enum|function) &?(\w+)"
)

# PHP writes an empty map as a list.
_Prefixes = dict[str, str | list[str]] | list[str]


class _Autoload(msgspec.Struct, rename={"psr4": "psr-4", "psr0": "psr-0"}):
    psr4: _Prefixes = {}
    psr0: _Prefixes = {}
    classmap: list[str] = []
    files: list[str] = []


class _Package(msgspec.Struct):
    name: str
    version: str = ""
    autoload: _Autoload | list[str] = []


class _Listing(msgspec.Struct):
    packages: list[_Package]


class _Autoloader:
    def __init__(self, vendor: str, packages: list[_Package]) -> None:
        self.versions = {package.name: package.version for package in packages}
        self._vendor = vendor
        self._folders: dict[str, list[str]] = {}  # by namespace
        self._unnamed: list[str] = []  # files and folders whose names do not tell what they hold
        self._declared: Declarations | None = None
        for package in packages:
            if isinstance(rules := package.autoload, _Autoload):
                self._add(package.name, rules.psr4, keeps_prefix=False)
                self._add(package.name, rules.psr0, keeps_prefix=True)
                self._unnamed += (_joined(package.name, p) for p in rules.files + rules.classmap)

    def _add(self, package: str, prefixes: _Prefixes, keeps_prefix: bool) -> None:
        for prefix, folders in prefixes.items() if isinstance(prefixes, dict) else ():
            namespace = prefix.strip("\\").replace("\\", ".")
            below = namespace.replace(".", "/") if keeps_prefix else ""
            self._folders.setdefault(namespace, []).extend(
                _joined(package, folder, below)
                for folder in ([folders] if isinstance(folders, str) else folders)
            )

    def paths(self, name: str) -> Iterator[str]:
        steps = name.split(".")
        for length in range(len(steps) - 1, -1, -1):
            for folder in self._folders.get(".".join(steps[:length]), ()):
                yield f"{folder}/{'/'.join(steps[length:])}.php"
        if self._declared is None:
            self._declared = scan(self._vendor, self._unnamed_files(), _DECLARATION.findall)
        yield from (path for _, path in self._declared.get(steps[-1], ()))

    def _unnamed_files(self) -> Iterator[str]:
        for path in self._unnamed:
            if ".." not in path and "\\" not in path:
                is_file = path.endswith(".php")
                yield from [path] if is_file else sources_in(self._vendor, path, ".php", deep=True)


class Composer(Ecosystem):
    SOURCES = (".php",)
    MARKERS = ("composer.json",)

    def stores(self, folder: str) -> list[Store]:
        path = f"{folder}/vendor".lstrip("/")
        autoloader = self.host.manifest(f"{path}/composer/installed.json", _autoloader)
        return [_Vendor(f"{self.host.root}/{path}", autoloader)] if autoloader else []


class _Vendor(Store):
    def __init__(self, folder: str, autoloader: _Autoloader) -> None:
        super().__init__("vendor", folder)
        self._autoloader = autoloader

    def holds(self, path: str) -> bool:
        return self.release(path).package in self._autoloader.versions

    def find(self, name: str, near: str) -> Iterator[str]:
        return self._autoloader.paths(name)

    def release(self, path: str) -> Release:
        package = "/".join(path.split("/")[:2])
        return Release(package, self._autoloader.versions.get(package, ""))


def _autoloader(root: str, path: str) -> _Autoloader | None:
    try:
        listed = msgspec.json.decode(read_text(root, path), type=_Listing | list[_Package])
    except (msgspec.DecodeError, RecursionError):
        return None
    vendor = f"{root}/{path}".removesuffix("/composer/installed.json")
    return _Autoloader(vendor, listed if isinstance(listed, list) else listed.packages)


def _joined(*parts: str) -> str:
    return "/".join(step for part in parts for step in part.split("/") if step not in ("", "."))
