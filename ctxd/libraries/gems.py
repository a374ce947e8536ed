"""Ruby: the gems of `Gemfile.lock`, in `vendor/bundle` or wherever the user's Rubies keep them."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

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
    "/usr/share/rubygems-integration/*",
    "/opt/homebrew/lib/ruby/gems/*",
)
_SECTION = re.compile(r"^GEM\r?\n((?: .*\n)*)", re.MULTILINE)
_LOCKED = re.compile(r"^    (\w[\w.-]*) \((\d[\w.-]*)\)", re.MULTILINE)
_DECLARATION = re.compile(
    rb"\n[ \t]*(?:class |module |def (?:self\.)?|alias(?:_method)? :?|attr_\w+ :"
    rb"|(?=[A-Z]\w* *=))([\w:]+[?!]?)"
)


class Gems(Ecosystem):
    SOURCES = (".rb",)
    MARKERS = ("Gemfile.lock",)

    def stores(self, folder: str) -> list[Store]:
        host, prefix = self.host, folder and f"{folder}/"
        if not (locked := host.manifest(f"{prefix}Gemfile.lock", _locked)):
            return []
        bundle = f"{prefix}vendor/bundle/ruby"
        own = (host.own_folder(f"{bundle}/{v}/gems") for v in listing(f"{host.root}/{bundle}"))
        named = ("$GEM_HOME", *os.environ.get("GEM_PATH", "").split(os.pathsep))
        rubies = (f"{home}/lib/ruby/gems/*" for home in host.installations_of("ruby"))
        users = host.user_folders(*(f"{home}/gems" for home in (*named, *rubies, *_HOMES) if home))
        places = [
            p for p in (*filter(None, own), *users) if not locked.keys().isdisjoint(listing(p))
        ]
        return [_Gems(f"gems{number}", place, locked) for number, place in enumerate(places)]


class _Gems(Store):
    def __init__(self, name: str, folder: str, locked: dict[str, Release]) -> None:
        super().__init__(name, folder)
        self._locked = locked

    def holds(self, path: str) -> bool:
        return path.partition("/")[0] in self._locked

    def find(self, name: str, near: str) -> Sequence[str]:
        """The `lib` folders with a file or a folder that is named after a top-level constant."""
        return self._libraries.get(name.replace("_", "").lower(), ())

    def declaring(self, package: str, method: str) -> Sequence[tuple[str, str]]:
        return derived(self.folder, package, _declarations).get(method, ())

    def release(self, path: str) -> Release:
        return self._locked.get(path.partition("/")[0], Release(""))

    @cached_property
    def _libraries(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for gem in filter(self.holds, listing(self.folder)):
            names = listing(f"{self.folder}/{gem}/lib")
            for stem in {re.sub(r"\.rb$|[_-]", "", name).lower() for name in names}:
                found.setdefault(stem, []).append(f"{gem}/lib")
        return found


def _locked(root: str, path: str) -> dict[str, Release]:
    """By the name of each gem's folder."""
    sections = _SECTION.findall(read_text(root, path))
    found = (gem for section in sections for gem in _LOCKED.findall(section))
    return {f"{name}-{build}": Release(name, build.partition("-")[0]) for name, build in found}


def _declarations(root: str, folder: str) -> Declarations:
    return scan(root, sources_in(root, folder, ".rb", deep=True), _names)


def _names(text: bytes) -> list[bytes]:
    return [name for written in _DECLARATION.findall(text) for name in written.split(b"::")]
