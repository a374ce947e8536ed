"""Ruby has one space of constants, whatever the files. Any file may reopen a class."""

import re
from collections.abc import Iterator

from ctxd.languages.paths import is_test
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules, attached
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Declared, Package, Values

Address = tuple[str, ...]

FEW_FILES = 8  # that define a name, and are all read

_GEM = re.compile(r"""\s*gem[ (]+["']([\w-]+)""")


class RubyModules(Modules):
    ECOSYSTEM = "gems"

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._constants: dict[tuple[Address, str], Definition | None] = {}
        self._of_gems: dict[tuple[Address, str], Definition | None] = {}
        self._bundles: dict[File, str] = {}

    def locate(self, origin: File, module: str) -> Values:
        """What stands before the `::` of `::Name`."""
        return [Package("", origin)]

    def beside(self, scope: Definition, name: str) -> Values:
        """A method at the top of a file that is required, or of the only file that has it."""
        origin, paths = scope.file, () if scope.file.is_library else self.files.defining(name)
        required = [path for path in paths if _stem(path) in origin.top.detail.includes]
        only = [p for p in paths if len(paths) == 1 and (is_test(origin.path) or not is_test(p))]
        for file in self.files.each(
            [origin.path, *nearest_first(required or only, origin.path)], origin
        ):
            if found := [d for d in file.top.children(name) if d.symbol.kind == "function"]:
                return [Declared(found)]
        return []

    def constant(self, address: Address, origin: File) -> Definition | None:
        """The principal declaration: in the file that is named after it, or else the nearest."""
        if origin.is_library or not self.files.defining(address[-1]):
            return self._of_gem(address, origin)
        key = address, origin.path
        if key not in self._constants:
            own = next(self.declarations(address, origin), None)
            self._constants[key] = own or self._of_gem(address, origin)
        return self._constants[key]

    def _of_gem(self, address: Address, origin: File) -> Definition | None:
        """The same for all the files that have the same gems."""
        if origin not in self._bundles:
            stores = self.files.sources.libraries.stores("gems", origin.path)
            self._bundles[origin] = stores[0] if stores else ""
        key = address, self._bundles[origin]
        if key[1] and key not in self._of_gems:
            self._of_gems[key] = next(self._in_gems(address, origin.path), None)
        return self._of_gems.get(key)

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        written, _, method = qualified_name.partition(".")
        for near in self.files.sources.named("Gemfile"):
            for constant in self._in_gems(tuple(written.split("::")), near):
                if method:
                    yield constant, [method]
                elif constant.parent:
                    yield constant.parent, [constant.symbol.name]

    def missing_for(self, origin: File, name: str) -> str:
        """A gem in the `Gemfile` that is named like a constant."""
        sources = self.files.sources
        if not name[:1].isupper() or any(sources.libraries.find("gems", name, origin.path)):
            return ""
        paths = nearest_first(sources.named("Gemfile"), origin.path)[:1]
        listed = (found[1] for p in paths for found in map(_GEM.match, sources.lines(p)) if found)
        return next((gem for gem in listed if _folded(gem.replace("-", "")) == name.lower()), "")

    def _declaring(self, gem: str, names: Address) -> list[str]:
        """A gem's files that may define the last of some names, inside the one before it."""
        paths = self.files.declaring(gem, names[-1])
        outer = set(self.files.declaring(gem, names[-2])) if paths and len(names) > 1 else paths
        return [path for path in paths if path in outer]

    def _in_gems(self, address: Address, near: str) -> Iterator[Definition]:
        """The file that is named after the constant comes first, then that of its module."""
        name, gems = address[-1], self.files.sources.libraries.find("gems", address[0], near)
        if not (paths := [path for gem in gems for path in self._declaring(gem, address)]):
            return
        endings = [_folded(f"/{'/'.join(address[:n])}.rb") for n in range(len(address), 0, -1)]
        paths.sort(key=lambda p: [*(not _folded(p).endswith(e) for e in endings), p.count("/")])
        for file in filter(None, map(self.files.get, paths[:FEW_FILES])):
            for found in file.named(name):
                if found.symbol.kind in ("class", "constant") and address in addresses(found):
                    yield found

    def declarations(
        self, address: Address, origin: File, most: int | None = None
    ) -> Iterator[Definition]:
        name = address[-1]
        paths = set(self.files.defining(name))
        if len(paths) > FEW_FILES and len(address) > 1:
            paths &= set(self.files.sources.mentioning(*address))
        if origin.named(name):
            paths.add(origin.path)
        ordered = nearest_first(paths, origin.path)
        if len(ordered) > 1:
            folded = _folded(name)
            ordered.sort(
                key=lambda p: (is_test(p) and p != origin.path, _folded(_stem(p)) != folded)
            )
        for file in self.files.each(ordered[:most], origin):
            for found in file.named(name):
                if found.symbol.kind in ("class", "constant") and address in addresses(found):
                    yield found

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        """From the other places where a class is opened."""
        is_installed, kind = holder.file.is_library, holder.symbol.name
        # A model has hundreds of a gem's modules above it, and the project reopens few of them.
        paths = set(
            self.files.defining(name) if not is_installed or self.files.defining(kind) else ()
        )
        if len(paths) > 1:
            paths &= set(self.files.sources.mentioning(name, kind))
        gem = holder.path.partition("/lib/")[0] + "/lib"
        if is_installed:
            paths.update(self._declaring(gem, (kind, name)))
        if not paths:
            return []
        shared = (p for p in paths if p == holder.path or not is_test(p))
        files = list(self.files.each(nearest_first(shared, holder.path), holder.file))
        reopened = [
            member
            for file in files
            for part in file.named(holder.symbol.name)
            if part is not holder and part.is_type and is_same_constant(part, holder)
            for member in part.children(name)
        ]
        return reopened or attached(files, holder, name)


def addresses(constant: Definition) -> list[Address]:
    """Its whole name. In `module A; class B::C`, `B` may be `A`'s or one further out."""
    written = constant.detail.package
    own = (*filter(None, written.split("::")), constant.symbol.name)
    around = next(nesting(constant.parent), None)
    if around is None or written.startswith("::"):
        return [own]
    outer = addresses(around)[0]
    depths = range(len(outer), -1, -1) if written else [len(outer)]
    return [outer[:depth] + own for depth in depths]


def is_same_constant(one: Definition, other: Definition) -> bool:
    return not set(addresses(one)).isdisjoint(addresses(other))


def nesting(scope: Definition | None) -> Iterator[Definition]:
    """The classes and modules around some code, innermost first. Blocks do not count."""
    around = scope.outward() if scope else ()
    return (d for d in around if d.is_type and d.symbol.name[:1].isupper())


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
