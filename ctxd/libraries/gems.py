"""Ruby: the gems of `Gemfile.lock`, in `vendor/bundle` or wherever the user's Rubies keep them."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ctxd.libraries.host import derived, listing, read_text
from ctxd.libraries.scanning import Declarations, scan, sources_in
from ctxd.libraries.stores import Ecosystem, Release, Store

# Each "*" stands for any one folder, which is named after a version of Ruby.
_HOMES = (
    "$BUNDLE_PATH/ruby/*",
    "~/.gem/ruby/*",
    "~/.local/share/gem/ruby/*",
    "~/.rbenv/versions/*/lib/ruby/gems/*",
    "~/.asdf/installs/ruby/*/lib/ruby/gems/*",
    "~/.local/share/mise/installs/ruby/*/lib/ruby/gems/*",
    "~/.rvm/gems/*",
    "/var/lib/gems/*",
    "/usr/local/lib/ruby/gems/*",
    "/usr/share/rubygems-integration/*",
    "/usr/lib/*-linux-*/rubygems-integration/*",
    "/opt/homebrew/lib/ruby/gems/*",
)
_SECTION = re.compile(r"^(?:GEM|GIT)\r?\n((?: .*\n)*)", re.MULTILINE)
_REVISION = re.compile(r"^  revision: ([0-9a-f]{12})", re.MULTILINE)
_BUNDLE_PATH = re.compile(r"""^BUNDLE_PATH: *["']?(?:\./)?([\w.][\w./-]*)""", re.MULTILINE)
_LOCKED = re.compile(r"^    (\w[\w.-]*) \((\d[\w.-]*)\)", re.MULTILINE)
_DECLARATION = re.compile(
    rb"\n[ \t]*(?:class |module |def (?:self\.)?|alias(?:_method)? :?|attr_\w+ :"
    rb"|(?=[A-Z]\w* *=))([\w:]+[?!]?)"
)


class _Lock(NamedTuple):
    gems: dict[str, Release]  # by the name of each one's folder
    commits: dict[str, list[Release]]  # by the start of the hash, which ends a checkout's name


class Gems(Ecosystem):
    SOURCES = (".rb",)
    MARKERS = ("Gemfile.lock",)

    def stores(self, folder: str) -> list[Store]:
        host, prefix = self.host, folder and f"{folder}/"
        if not (lock := host.manifest(f"{prefix}Gemfile.lock", _lock)):
            return []
        found: list[tuple[str, dict[str, Release]]] = []
        for place in self._folders(prefix, "gems"):
            found.append(
                (place, {gem: lock.gems[gem] for gem in lock.gems.keys() & listing(place)})
            )
        for place in self._folders(prefix, "bundler/gems") if lock.commits else ():
            found.append((place, dict(_checked_out(place, lock))))
        return [_Gems(f"gems{n}", *each) for n, each in enumerate(f for f in found if f[1])]

    def _folders(self, prefix: str, inside: str) -> list[str]:
        """The folder of that name in each home of gems."""
        host = self.host
        chosen = _BUNDLE_PATH.search(host.manifest(f"{prefix}.bundle/config", read_text) or "")
        bundle = chosen[1].rstrip("/") if chosen and ".." not in chosen[1] else "vendor/bundle"
        versions = listing(f"{host.root}/{prefix}{bundle}/ruby")
        own = (host.own_folder(f"{prefix}{bundle}/ruby/{v}/{inside}") for v in versions)
        named = ("$GEM_HOME", *os.environ.get("GEM_PATH", "").split(os.pathsep))
        rubies = (f"{home}/lib/ruby/gems/*" for home in host.installations_of("ruby"))
        homes = filter(None, (*named, *rubies, *_HOMES))
        return [*filter(None, own), *host.user_folders(*(f"{home}/{inside}" for home in homes))]


class _Gems(Store):
    def __init__(self, name: str, folder: str, gems: dict[str, Release]) -> None:
        super().__init__(name, folder)
        self._gems = gems  # by their folders

    def holds(self, path: str) -> bool:
        return self._gem_of(path) in self._gems

    def find(self, name: str, near: str) -> Sequence[str]:
        """The `lib` folders with a file or a folder that is named after a top-level constant."""
        return self._libraries.get(name.replace("_", "").lower(), ())

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        return derived(self.folder, package, _declarations).get(method, ())

    def release(self, path: str) -> Release:
        return self._gems.get(self._gem_of(path), Release(""))

    def _gem_of(self, path: str) -> str:
        folder = path.partition("/lib/")[0].removesuffix("/lib")
        return folder if folder in self._gems else path.partition("/")[0]

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for gem in sorted(self._gems):
            names = listing(f"{self.folder}/{gem}/lib")
            for stem in {re.sub(r"\.rb$|[_-]", "", name).lower() for name in names}:
                found.setdefault(stem, []).append(f"{gem}/lib")
        return found


def _lock(root: str, path: str) -> _Lock:
    lock = _Lock({}, {})
    for section in _SECTION.findall(read_text(root, path)):
        found = _LOCKED.findall(section)
        gems = {f"{name}-{build}": Release(name, build.partition("-")[0]) for name, build in found}
        if revision := _REVISION.search(section):
            lock.commits[revision[1]] = list(gems.values())
        else:
            lock.gems.update(gems)
    return lock


def _checked_out(place: str, lock: _Lock) -> Iterator[tuple[str, Release]]:
    """A repository's gem is at its top, or in a folder that is named after it."""
    for checkout in listing(place):
        for gem in lock.commits.get(checkout.rpartition("-")[2], ()):
            inner = (f"{checkout}/{gem.package}", f"{checkout}/gems/{gem.package}")
            yield next((f for f in inner if "lib" in listing(f"{place}/{f}")), checkout), gem


def _declarations(root: str, folder: str) -> Declarations:
    return scan(root, sources_in(root, folder, ".rb", deep=True), _names)


def _names(text: bytes) -> list[bytes]:
    return [name for written in _DECLARATION.findall(text) for name in written.split(b"::")]
