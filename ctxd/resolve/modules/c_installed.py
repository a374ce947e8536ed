"""What the installed headers that a file includes declare."""

from collections.abc import Callable, Iterable

from ctxd.model import is_library
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.paths import join
from ctxd.resolve.core.values import Declared, Package, Values

MOST_PARSED = 6  # of the headers that seem to declare one name


class InstalledHeaders:
    def __init__(self, files: Files, not_ours: Callable[[File], Iterable[str]]) -> None:
        """`not_ours` gives what a file includes from outside the project, however indirectly."""
        self._files = files
        self._not_ours = not_ours
        self._included: dict[File, list[str]] = {}

    def declared(
        self, package: Package, name: str, is_in: Callable[[Definition, Package], bool]
    ) -> Values:
        if name == "std" or package.name.partition(".")[0] == "std":
            return []
        files, origin = self._files, package.origin
        paths = (path for header in self._seen_by(origin) for path in files.declaring(header, name))
        for file in filter(None, map(files.get, list(dict.fromkeys(paths))[:MOST_PARSED])):
            named = file.named(name)
            found = [d for d in named if not d.detail.is_macro and is_in(d, package)]
            if found and found[0].symbol.kind == "namespace":  # any included header may add to it
                return [Package(f"{package.name}.{name}".lstrip("."), origin)]
            if found := found or [d for d in named if d.detail.is_macro and not package.name]:
                return [Declared(found)]
        return []

    def _seen_by(self, origin: File) -> list[str]:
        if origin not in self._included:
            written = () if origin.is_library else dict.fromkeys(self._not_ours(origin))
            found = filter(None, (self._located(header, origin) for header in written))
            self._included[origin] = [origin.path] if origin.is_library else list(found)
        return self._included[origin]

    def _located(self, written: str, origin: File) -> str | None:
        libraries, has = self._files.sources.libraries, self._files.sources.has
        paths = map(libraries.followed, libraries.find("headers", join("", written), origin.path))
        return next((path for path in paths if path and is_library(path) and has(path)), None)
