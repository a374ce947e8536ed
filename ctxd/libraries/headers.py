"""C and C++: the headers on the user's include path, and those that vcpkg puts in the project."""

import os
import posixpath
import re
import sysconfig
from collections.abc import Iterator, Sequence

from ctxd import platform
from ctxd.libraries.host import derived, listing, read_text, real, within
from ctxd.libraries.scanning import Declarations, scan
from ctxd.libraries.stores import Ecosystem, Release, Store

MOST_INCLUDED = 300  # headers that are read for one `#include`

_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "INCLUDE")
_SYSTEM = ("$CONDA_PREFIX/include", "/usr/local/include", "/opt/homebrew/include", "/usr/include")
_SDK = ("$SDKROOT/usr/include", "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include")
_SOURCES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
# What the languages themselves define is as well known as a built-in. C++'s has no suffix.
_EVERYDAY = re.compile(
    r"(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|std\w+"
    r"|string|time|uchar|wchar|wctype|features|sys/(cdefs|types))\.h"
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*[<"]([\w./+-]+)[>"]', re.MULTILINE)
_COMMENT = re.compile(rb"/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)
_DECLARATION = re.compile(
    rb"\b(?:define|struct|class|union|enum|namespace|using)[ \t]+(?:[A-Z_]+_[A-Z]+ )?(\w+)"
    rb"|[\w*&>)}][ \t\n*&]{1,40}\b(\w+)\)?[ \t]*(?:OF[ \t]*)?[(;]|[{,]\s{0,40}(\w+)[ \t]*[=,\r\n}]"
)
_PACKAGE_VERSION = re.compile(r"^Version: *(\S+)", re.MULTILINE)
_FLAG = re.compile(r'[ "]-(?:I|isystem)(?:", *"| )?(/[^\s"\\]+)')


class Headers(Ecosystem):
    SOURCES = _SOURCES

    def stores(self, folder: str) -> list[Store]:
        if folder:
            return []
        host = self.host
        own = [
            host.own_folder(f"{place}/{triplet}/include")
            for place in ("vcpkg_installed", "build/vcpkg_installed")
            for triplet in listing(f"{host.root}/{place}")
        ]
        named = (p for name in _VARIABLES for p in os.environ.get(name, "").split(os.pathsep))
        system = [*_SYSTEM, *_SDK * platform.MACOS]
        if machine := sysconfig.get_config_var("MULTIARCH"):
            system.append(f"/usr/include/{machine}")
        users = host.user_folders(*named, *system)
        built = (
            place
            for path in ("compile_commands.json", "build/compile_commands.json")
            for place in host.manifest(path, _include_flags) or ()
        )
        further = [p for p in map(real, built) if within(p, [*users, *host.allowed])]
        places = dict.fromkeys([*filter(None, own), *further, *users])
        found: list[Store] = [_Headers(f"include{n}", place) for n, place in enumerate(places)]
        cellars = host.user_folders(
            *(f"{place.removesuffix('/include')}/Cellar" for place in users)
        )
        return found + [_Cellar(f"cellar{n}", place) for n, place in enumerate(cellars)]

    def describe(self, folder: str, stores: list[Store]) -> list[str]:
        return []  # every project has them, whatever its language


class _Headers(Store):
    def find(self, name: str, near: str) -> list[str]:
        return [name] if _is_wanted(name) else []

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        """Among a header and those that it includes."""
        return derived(self.folder, package, _declarations).get(method, ())

    def release(self, path: str) -> Release:
        name, prefix = re.split(r"[/.]", path)[0], self.folder.rpartition("/include")[0]
        folders = ("lib", f"lib/{sysconfig.get_config_var('MULTIARCH')}", "share")
        described = (f"{f}/pkgconfig/{lib}{name}.pc" for f in folders for lib in ("", "lib"))
        texts = (derived(prefix, file, read_text) for file in described if prefix)
        return Release(name, next((v[1] for v in map(_PACKAGE_VERSION.search, texts) if v), ""))


class _Cellar(_Headers):
    """Homebrew's `include` holds only links, which lead to "package/version/include" here."""

    def find(self, name: str, near: str) -> list[str]:
        return []

    def release(self, path: str) -> Release:
        return Release(*path.split("/")[:2])


def _is_wanted(header: str) -> bool:
    is_below = not header.startswith(("/", ".."))
    return is_below and header.endswith(_SOURCES) and not _EVERYDAY.fullmatch(header)


def _include_flags(root: str, path: str) -> list[str]:
    return list(dict.fromkeys(_FLAG.findall(read_text(root, path))))[:100]


def _declarations(root: str, header: str) -> Declarations:
    return scan(root, _with_included(root, header), _names)


def _with_included(root: str, header: str) -> Iterator[str]:
    found, base = [header], "".join(header.rpartition("/include/")[:2])
    for path in found:
        yield path
        for written in _INCLUDE.findall(read_text(root, path)):
            places = map(
                posixpath.normpath, (f"{posixpath.dirname(path) or '.'}/{written}", base + written)
            )
            there = next((p for p in places if _is_wanted(p) and os.path.isfile(f"{root}/{p}")), "")
            if there and there not in found and len(found) < MOST_INCLUDED:
                found.append(there)


def _names(text: bytes) -> list[bytes]:
    return [b"".join(groups) for groups in _DECLARATION.findall(_COMMENT.sub(b" ", text))]
