"""What the installed headers that a file includes declare."""

import re
from collections.abc import Callable, Iterable, Iterator

from ctxd.languages.catalog import may_be_in_family
from ctxd.model import is_library
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.paths import join
from ctxd.resolve.core.values import Declared, Package, Values

MOST_PARSED = 6  # of the headers that seem to declare one name
MOST_USERS = 40  # of the project's files that mention a name, whose headers are searched for it

_FIRST_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z\d]+")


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
        # A macro often opens a library's namespace, which by custom is named like its folder.
        if not package.name and origin.rules.has_overloads and name in self._folders(origin):
            return [Package(name, origin)]
        outside = Package("", origin) if package.name in self._folders(origin) else package
        paths = (path for header in self._seen_by(origin) for path in files.declaring(header, name))
        for file in filter(None, map(files.get, list(dict.fromkeys(paths))[:MOST_PARSED])):
            named = file.named(name)
            plain = (d for d in named if not d.detail.is_macro)
            found = [d for d in plain if is_in(d, package) or is_in(d, outside)]
            if found and found[0].symbol.kind == "namespace":  # any included header may add to it
                return [Package(f"{package.name}.{name}".lstrip("."), origin)]
            if found := found or [d for d in named if d.detail.is_macro and not package.name]:
                return [Declared(found)]
        return []

    def users(self, name: str) -> Iterator[File]:
        """The project's files in which a name may mean a library's."""
        paths = [p for p in self._files.sources.mentioning(name) if may_be_in_family(p, "c")]
        return filter(None, map(self._files.get, paths[:MOST_USERS]))

    def missing_for(self, origin: File, name: str) -> str:
        """A header that is named like the first word of a name, as for `curl_easy_init`."""
        word, find = _FIRST_WORD.match(name), self._files.sources.libraries.find
        for header in self._not_ours(origin):
            if word and word[0].lower() == re.split(r"[/.]", header)[0].lower():
                is_built_in = not any(find("headers", header, origin.path))
                if not is_built_in and not self._located(header, origin):
                    return header
        return ""

    def _folders(self, origin: File) -> set[str]:
        paths = (header.split("/") for header in self._seen_by(origin))
        return {steps[2] for steps in paths if len(steps) > 3}  # after the store's own name

    def _seen_by(self, origin: File) -> list[str]:
        if origin not in self._included:
            written = () if origin.is_library else dict.fromkeys(self._not_ours(origin))
            found = filter(None, (self._located(header, origin) for header in written))
            # What `json_fwd.hpp` only declares, `json.hpp` defines.
            own = dict.fromkeys([origin.path, re.sub(r"_?fwd(?=\.\w+$)", "", origin.path)])
            self._included[origin] = list(own if origin.is_library else found)
        return self._included[origin]

    def _located(self, written: str, origin: File) -> str | None:
        libraries, has = self._files.sources.libraries, self._files.sources.has
        paths = map(libraries.followed, libraries.find("headers", join("", written), origin.path))
        return next((path for path in paths if path and is_library(path) and has(path)), None)
