"""JavaScript and TypeScript: relative paths, `tsconfig.json` and `package.json`."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ctxd.languages.facts import DEFAULT_EXPORT
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules, attached, module_or_foreign
from ctxd.resolve.core.paths import folders_above, join
from ctxd.resolve.core.values import Declared, Object, Values, partly
from ctxd.resolve.modules.node_installed import InstalledPackages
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

_SUFFIXES = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mts",
    ".cts",
    ".mjs",
    ".cjs",
    ".d.ts",
    ".vue",
    ".svelte",
)
_PACKAGE = re.compile(r"@?\w")  # any other specifier means a file of the project
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)(?:/(?:esm|cjs|types|modern|legacy))?/")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_CUSTOMARY_ALIASES = {"@": "", "~": "", "$lib": "lib/", "~~": "", "@@": "", "#shared": "shared/"}


class NodeModules(Modules):
    FOLDER_FILES = ("index",)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._installed = InstalledPackages(files)
        self._json_files: dict[str, Json] = {}
        self._is_file_name: dict[str, bool] = {}

    def locate(self, origin: File, module: str) -> Values:
        if origin.is_library:
            installed = self._installed.locate(origin.path, module)
            return [Object(installed)] if installed else module_or_foreign(None, module)
        if module.startswith("."):
            stems: Iterable[str] = self._relative(join(origin.folder, module))
        else:
            stems = self._bare(origin, module)
        file = self.files.first(path for stem in stems for path in _forms(stem))
        if file is None and not _PACKAGE.match(module):
            return []
        if file is None and (installed := self._installed.locate(origin.path, module)):
            return [Object(installed)]
        found = module_or_foreign(file, module)
        return partly(found) if file is None and self._may_be_alias(origin, module) else found

    def missing(self, origin: File, module: str) -> str:
        """Only one that a manifest lists: any other may be Node's own, or a bundler's alias."""
        package = split(module)[0]
        is_there = not self._is_listed(origin, package) or self._installed.has(origin.path, package)
        is_found = is_there or any(isinstance(v, Object) for v in self.locate(origin, module))
        return "" if is_found else package

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        steps = qualified_name.split(".")
        for near in ("", *self.files.sources.named("package.json")):
            for length in range(len(steps) - 1, 0, -1):
                module = ".".join(steps[:length])
                if _PACKAGE.match(module) and (found := self._installed.locate(near, module)):
                    yield found, steps[length:]

    def module_name(self, file: File) -> str:
        return split(file.path.rpartition("/node_modules/")[2])[0].removeprefix("@types/")

    def _is_listed(self, origin: File, package: str) -> bool:
        manifests = map(self._json, self._manifests_above(origin))
        return any(package in as_object(m.get(key)) for m in manifests for key in _DEPENDENCIES)

    def _may_be_alias(self, origin: File, module: str) -> bool:
        """Whether a bundler may map it to a file: no manifest lists it, and a file has its name."""
        if self._is_listed(origin, split(module)[0]):
            return False
        stem, named = COMPILED.sub("", module.rpartition("/")[2]), self.files.sources.named
        if stem not in self._is_file_name:
            candidates = (
                p for suffix in _SUFFIXES for n in (stem, "index") for p in named(n + suffix)
            )
            self._is_file_name[stem] = stem in map(self.name_of, candidates)
        return self._is_file_name[stem] and not module.startswith("node:")

    def _manifests_above(self, origin: File) -> Iterator[str]:
        above = (join(folder, "package.json") for folder in folders_above(origin.path))
        return filter(self.files.sources.has, above)

    def beside(self, scope: Definition, name: str) -> Values:
        """A global, declared in a `.d.ts` file or defined by the one plain script that has it."""
        paths = (
            self.files.defining(name)
            if scope is scope.file.top and not scope.file.is_library
            else ()
        )
        likely = [path for path in paths if len(paths) == 1 or path.endswith(".d.ts")]
        for file in self.files.each(likely, scope.file):
            is_global = not file.top.detail.is_private and (
                file.path.endswith(".d.ts") or not scope.detail.is_private
            )
            if is_global and (found := [d for d in file.top.children(name) if not d.symbol.owner]):
                return [Declared(found)]
        return []

    def inside_module(self, module: Definition, name: str) -> Values:
        if name == DEFAULT_EXPORT:
            return [Object(module)]  # CommonJS, imported as a whole
        # The methods of an exported object, such as a Vue component, reach each other by `this`.
        methods = [d for d in module.children(name) if d.is_callable and not d.symbol.owner]
        return [Declared(methods)] if methods else []

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        file = holder.file
        if not file.is_library or holder.symbol.kind != "interface":
            return attached([file], holder, name)
        # The files that it reads in may add to an interface.
        paths = (join(file.folder, path) for path in file.top.detail.includes)
        found = (d for other in self.files.each(paths, file) for d in other.named(name))
        return [member for member in found if member.symbol.owner == holder.symbol.name]

    def _relative(self, stem: str) -> Iterator[str]:
        yield stem
        if self.files.sources.has(manifest := join(stem, "package.json")):
            yield from _sources(stem, _entry_points(self._json(manifest), ""))

    def _bare(self, origin: File, module: str) -> Iterator[str]:
        configs = list(self._configs(origin))
        for config in configs:
            yield from self._mapped(config, module)
        yield from (
            self._private(origin, module) if module[:1] == "#" else self._in_workspace(module)
        )
        # A bundler's settings are code, and a config may lie above the root. Both follow custom.
        head, _, rest = module.partition("/")
        if rest and (head in _CUSTOMARY_ALIASES or not configs):
            inner = _CUSTOMARY_ALIASES.get(head, f"{head}/") + rest
            for folder in folders_above(origin.path):
                yield from (join(folder, "src", inner), join(folder, inner))

    def _configs(self, origin: File) -> Iterator[str]:
        names = ("tsconfig.json", "jsconfig.json")
        above = (join(folder, name) for folder in folders_above(origin.path) for name in names)
        waiting = list(filter(self.files.sources.has, above))
        for config in waiting:
            yield config
            content = self._json(config)
            for link in strings([content.get("extends"), content.get("references")]):
                path = join(posixpath.dirname(config), link)
                path = path if path.endswith(".json") else f"{path}.json"
                if path not in waiting and self.files.sources.has(path):
                    waiting.append(path)

    def _mapped(self, config: str, module: str) -> Iterator[str]:
        options = as_object(self._json(config).get("compilerOptions"))
        base = join(posixpath.dirname(config), str(options.get("baseUrl", ".")))
        yield from (join(base, target) for target in targets(options.get("paths"), module))
        if "baseUrl" in options:
            yield join(base, module)

    def _private(self, origin: File, module: str) -> Iterator[str]:
        """A `#name`, which the `imports` of the nearest package.json map."""
        for manifest in islice(self._manifests_above(origin), 1):
            for target in targets(self._json(manifest).get("imports"), module):
                if target.startswith("."):
                    yield from _sources(posixpath.dirname(manifest), [target])
                else:
                    yield from self._in_workspace(target)

    def _in_workspace(self, module: str) -> Iterator[str]:
        name, inner = split(module)
        for manifest in self._manifests(name):
            content, folder = self._json(manifest), posixpath.dirname(manifest)
            if content.get("name") == name:
                yield from _sources(folder, _entry_points(content, inner))

    def _manifests(self, name: str) -> list[str]:
        """Those in a folder named like the package first, so that few need to be read."""
        folder = f"{name.rpartition('/')[2]}/package.json"
        return sorted(
            self.files.sources.named("package.json"), key=lambda p: not p.endswith(folder)
        )

    def _json(self, path: str) -> Json:
        if path not in self._json_files:
            content = parse("\n".join(self.files.sources.lines(path)))
            if content is None:
                self.files.stop(f"`{path}` is not valid JSON, so imports may be missed.")
            self._json_files[path] = content or {}
        return self._json_files[path]


def _forms(stem: str) -> Iterator[str]:
    bare = COMPILED.sub("", stem)  # TypeScript imports "./a.js" for a.ts
    if stem.endswith(_SUFFIXES):
        yield stem
    yield from (bare + suffix for suffix in _SUFFIXES)
    yield from (join(stem, f"index{suffix}") for suffix in _SUFFIXES)


def _entry_points(manifest: Json, inner: str) -> Iterator[str]:
    yield from exported(manifest, inner)
    if not inner:
        yield from strings([manifest.get(key) for key in ("source", "module", "main", "types")])
    yield from (f"src/{inner}", inner)


def _sources(folder: str, entries: Iterable[str]) -> Iterator[str]:
    """A manifest names built files, but their sources are what a reader wants."""
    for entry in entries:
        yield join(folder, _BUILD_FOLDER.sub("src/", entry))
        yield join(folder, entry)
