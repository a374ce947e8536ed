"""Python: an environment's packages, what is installed there for editing, and its own library."""

import os
import re
from collections.abc import Iterator, Sequence

from ctxd.libraries.host import Host, derived, listing, read_text, real, within
from ctxd.libraries.python_environments import Environments
from ctxd.libraries.python_methods import methods_in
from ctxd.libraries.stores import Ecosystem, Release, Store

_INFO = re.compile(r"([^-]+)-([^-]+?)(?:-py[\d.]+)?\.(?:dist|egg)-info")
_MAPPING = re.compile(r"^MAPPING\b.*", re.MULTILINE)  # in setuptools' finder of editable packages
_MAPPED = re.compile(r"'(\w+)': '([^'\0]+)'")
_VERSION = re.compile(r"(?<=python)3\.\d+")


class Python(Ecosystem):
    SOURCES = (".py", ".pyi")
    MARKERS = ("pyproject.toml", "requirements.txt", "setup.py", "environment.yml", "Pipfile")

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._environments = Environments(host)

    def stores(self, folder: str) -> list[Store]:
        environments = self._environments
        prefix, folders = environments.packages_of(folder)
        if not folders:
            return []
        standard = environments.standard_library(prefix, folders[0])
        found: list[Store] = [_Standard("standard", standard, is_standard=True)] if standard else []
        if standard and environments.shares_system_packages(prefix):
            shared = real(f"{standard}/site-packages")
            folders += [shared] if within(shared, [standard]) else []
        found += [_Packages(f"site{n}", packages) for n, packages in enumerate(folders)]
        return found + list(self._editable(folders[0]))

    def _editable(self, packages: str) -> Iterator[Store]:
        """One in the project is indexed already. An environment in the project is not trusted."""
        host = self.host
        if host.is_inside(packages) and not host.allowed:
            return
        for file in derived(packages, "", _path_files):
            for number, (target, only) in enumerate(derived(packages, file, _editable_folders)):
                is_trusted = not host.is_inside(packages) or within(target, host.allowed)
                if is_trusted and not host.is_inside(f"{target}/{only}"):
                    yield _Editable(f"{file}{number}", target, only, _installer(packages, file))


class _Packages(Store):
    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        return derived(self.folder, package, methods_in).get(method, ())

    def release(self, path: str) -> Release:
        top = path.partition("/")[0]
        name = _canonical(re.sub(r"\.pyi?$", "", top))
        releases = derived(self.folder, "", _releases)
        # As a rule a package is named like its folder, which spares reading the lists of files.
        for info in sorted(releases, key=lambda info: _canonical(releases[info].package) != name):
            is_namesake = _canonical(releases[info].package) == name
            if is_namesake or top in derived(self.folder, f"{info}/RECORD", _top_names):
                return releases[info]
        return Release(name)


class _Standard(Store):
    def holds(self, path: str) -> bool:
        return not path.startswith(("site-packages/", "dist-packages/"))

    def release(self, path: str) -> Release:
        version = _VERSION.search(self.folder.rpartition("/")[2])
        return Release("python", version[0] if version else "")


class _Editable(Store):
    def __init__(self, name: str, folder: str, only: str, installed_as: Release | None) -> None:
        super().__init__(name, folder)
        self._only, self._installed_as = only, installed_as

    def holds(self, path: str) -> bool:
        return not self._only or re.split(r"[/.]", path)[0] == self._only

    def release(self, path: str) -> Release:
        return self._installed_as or super().release(path)


def _releases(packages: str, _: str) -> dict[str, Release]:
    found = filter(None, map(_INFO.fullmatch, listing(packages)))
    return {info[0]: Release(info[1].replace("_", "-"), info[2]) for info in found}


def _top_names(packages: str, record: str) -> set[str]:
    return set(re.findall(r"^[^/,\n]+", read_text(packages, record), re.MULTILINE))


def _installer(packages: str, file: str) -> Release | None:
    releases = derived(packages, "", _releases)
    likely = (info for info in releases if _canonical(releases[info].package) in _canonical(file))
    info = max(likely, key=lambda info: len(releases[info].package), default=None)
    return releases[info] if info else None


def _path_files(packages: str, _: str) -> list[str]:
    return [name for name in listing(packages) if name.endswith((".pth", "_finder.py"))]


def _editable_folders(packages: str, file: str) -> list[tuple[str, str]]:
    """Each folder that a file adds, and the one package in it that counts, if not all do."""
    text = read_text(packages, file)
    if file.endswith(".py"):
        mapped = (found for line in _MAPPING.findall(text) for found in _MAPPED.findall(line))
        return [(real(f"{target}/.."), name) for name, target in mapped]
    lines = (line.strip() for line in text.replace("\0", "").splitlines())
    folders = (line for line in lines if line and not line.startswith(("#", "import ", "import\t")))
    return [(real(os.path.join(packages, folder)), "") for folder in folders]


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
