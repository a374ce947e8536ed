"""JavaScript and TypeScript: from an import to a file in `node_modules`, declarations first."""

from collections.abc import Iterable, Iterator

from ctxd.model import is_library
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.paths import folders_above, join
from ctxd.resolve.modules.node_manifests import (
    COMPILED,
    Json,
    as_object,
    exported,
    parse,
    split,
    strings,
    targets,
)

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx")
_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx")


class InstalledPackages:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._libraries = files.sources.libraries
        self._searched: dict[str, tuple[str, ...]] = {}
        self._found: dict[tuple[str, ...], Definition | None] = {}

    def locate(self, origin: str, module: str) -> Definition | None:
        """The top level of a file, or the `declare module` in it."""
        if module.startswith("."):
            stems = [join(origin.rpartition("/")[0], module)]
            file = self._first(stems, _DECLARATIONS) or self._first(stems, _SCRIPTS)
            return file.top if file else None
        if module.startswith("#"):
            return self._private(origin, module)
        key = (module, *self._search_path(origin))
        if key not in self._found:
            self._found[key] = self._package(origin, module) if key[1:] else None
        return self._found[key]

    def has(self, origin: str, package: str) -> bool:
        return any(self._folder(origin, name) for name in (package, _types_of(package)))

    def _package(self, origin: str, module: str) -> Definition | None:
        name, inner = split(module)
        own = None if module.startswith("node:") else self._folder(origin, name)
        file = (
            self._entry(own, inner, _DECLARATIONS)
            or self._entry(self._folder(origin, _types_of(name)), inner, _DECLARATIONS)
            or self._entry(own, inner, _SCRIPTS)
        )
        if file:
            return _declared_module(file, module) or file.top
        # Node's own modules are declared in files of their names.
        bare, node = module.removeprefix("node:"), self._folder(origin, "@types/node")
        file = self._files.first([f"{node}/{bare}.d.ts"]) if node else None
        if file is None:
            return None
        return _declared_module(file, f"node:{bare}") or _declared_module(file, bare)

    def _entry(self, folder: str | None, inner: str, suffixes: tuple[str, ...]) -> File | None:
        if folder is None:
            return None
        manifest = self._manifest(folder)
        entries = [*exported(manifest, inner), *([] if inner else _main(manifest)), inner]
        stems = [join(folder, entry) for entry in entries]
        if inner:  # it may be a folder with a manifest of its own
            stems += (join(folder, inner, e) for e in _main(self._manifest(join(folder, inner))))
        return self._first(stems, suffixes)

    def _private(self, origin: str, module: str) -> Definition | None:
        for folder in folders_above(origin):
            if manifest := self._manifest(folder):
                stems = [join(folder, path) for path in targets(manifest.get("imports"), module)]
                file = self._first(stems, _DECLARATIONS) or self._first(stems, _SCRIPTS)
                return file.top if file else None
        return None

    def _first(self, stems: Iterable[str], suffixes: tuple[str, ...]) -> File | None:
        return self._files.first(p for s in stems if is_library(s) for p in _forms(s, suffixes))

    def _manifest(self, folder: str) -> Json:
        return as_object(parse(self._libraries.manifest(f"{folder}/package.json")))

    def _folder(self, origin: str, package: str) -> str | None:
        """Where its links lead, since that is where its own dependencies are sought."""
        places = (self._libraries.followed(f"{p}/{package}") for p in self._search_path(origin))
        found = next(filter(None, places), None)
        return found if found and is_library(found) else None

    def _search_path(self, origin: str) -> tuple[str, ...]:
        """Each `node_modules` at or above a file."""
        start = origin.rpartition("/")[0]
        if start not in self._searched:
            stores = self._libraries.stores("node", origin)
            path = origin if is_library(origin) or not stores else f"{stores[0]}/{origin}"
            above = filter(None, folders_above(path) if stores else ())
            places = (self._libraries.followed(f"{folder}/node_modules") for folder in above)
            self._searched[start] = tuple(p for p in places if p and is_library(p))
        return self._searched[start]


def _declared_module(file: File, name: str) -> Definition | None:
    declared = (d for quote in "\"'" for d in file.top.children(f"{quote}{name}{quote}"))
    return None if file.top.detail.exports else next(declared, None)


def _forms(stem: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    if stem.endswith(suffixes):
        yield stem
    yield from (COMPILED.sub("", stem) + suffix for suffix in suffixes)
    yield f"{stem}/index{suffixes[0]}"


def _main(manifest: Json) -> Iterator[str]:
    return strings([manifest.get(key) for key in ("types", "typings", "main", "module")])


def _types_of(package: str) -> str:
    return f"@types/{package.removeprefix('@').replace('/', '__')}"
