"""JavaScript and TypeScript: relative paths, `tsconfig.json` and workspace packages."""

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from ctxd.languages.facts import DEFAULT_EXPORT
from ctxd.resolve.core.files import Definition, File, Files, folders_above, join
from ctxd.resolve.core.modules import Modules, attached, module_or_foreign
from ctxd.resolve.core.values import Declared, Object, Values

Json = dict[str, Any]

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
_COMPILED = re.compile(r"(?:\.d)?\.[mc]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)(?:/(?:esm|cjs|types|modern|legacy))?/")
# A string, which is kept; or a comment or a trailing comma, which tsconfig.json allows.
_LENIENCE = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
_CUSTOMARY_ALIASES = {"@": "", "~": "", "$lib": "lib/"}


class NodeModules(Modules):
    FOLDER_FILES = ("index",)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._json_files: dict[str, Json] = {}

    def locate(self, origin: File, module: str) -> Values:
        if module.startswith("."):
            stems: Iterable[str] = [join(origin.folder, module)]
        else:
            stems = self._bare(origin, module)
        file = self.files.first(path for stem in stems for path in _forms(stem))
        return module_or_foreign(file, module) if file or _PACKAGE.match(module) else []

    def beside(self, scope: Definition, name: str) -> Values:
        """A global, declared in a `.d.ts` file or defined by the one plain script that has it."""
        paths = self.files.defining(name) if scope is scope.file.top else ()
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
        return attached([holder.file], holder, name)

    def _bare(self, origin: File, module: str) -> Iterator[str]:
        configs = list(self._configs(origin))
        for config in configs:
            yield from self._mapped(config, module)
        yield from self._in_workspace(module)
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
            for link in _strings([content.get("extends"), content.get("references")]):
                path = join(posixpath.dirname(config), link)
                path = path if path.endswith(".json") else f"{path}.json"
                if path not in waiting and self.files.sources.has(path):
                    waiting.append(path)

    def _mapped(self, config: str, module: str) -> Iterator[str]:
        options = _object(self._json(config).get("compilerOptions"))
        base = join(posixpath.dirname(config), str(options.get("baseUrl", ".")))
        patterns = _object(options.get("paths"))
        for pattern in sorted(patterns, key=len, reverse=True):
            before, star, after = pattern.partition("*")
            if module == pattern or (star and module.startswith(before) and module.endswith(after)):
                middle = module[len(before) : len(module) - len(after)]
                for target in _list(patterns[pattern]):
                    yield join(base, str(target).replace("*", middle))
        if "baseUrl" in options:
            yield join(base, module)

    def _in_workspace(self, module: str) -> Iterator[str]:
        steps = module.split("/")
        length = 2 if module.startswith("@") else 1
        name, inner = "/".join(steps[:length]), "/".join(steps[length:])
        for manifest in self._manifests(name):
            content, folder = self._json(manifest), posixpath.dirname(manifest)
            if content.get("name") == name:
                for entry in _entry_points(content, inner):
                    yield join(folder, _BUILD_FOLDER.sub("src/", entry))
                    yield join(folder, entry)

    def _manifests(self, name: str) -> list[str]:
        """Those in a folder named like the package first, so that few need to be read."""
        folder = f"{name.rpartition('/')[2]}/package.json"
        return sorted(
            self.files.sources.named("package.json"), key=lambda p: not p.endswith(folder)
        )

    def _json(self, path: str) -> Json:
        if path not in self._json_files:
            content = _parse("\n".join(self.files.sources.lines(path)))
            if content is None:
                self.files.stop(f"`{path}` is not valid JSON, so imports may be missed.")
            self._json_files[path] = content or {}
        return self._json_files[path]


def _forms(stem: str) -> Iterator[str]:
    bare = _COMPILED.sub("", stem)  # TypeScript imports "./a.js" for a.ts
    if stem.endswith(_SUFFIXES):
        yield stem
    yield from (bare + suffix for suffix in _SUFFIXES)
    yield from (join(stem, f"index{suffix}") for suffix in _SUFFIXES)


def _entry_points(manifest: Json, inner: str) -> Iterator[str]:
    exports = manifest.get("exports")
    subpath = f"./{inner}" if inner else "."
    yield from _strings(_object(exports).get(subpath))
    if not inner:
        yield from _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
    yield from (f"src/{inner}", inner)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


@functools.lru_cache(maxsize=256)
def _parse(text: str) -> Json | None:
    plain = _TRAILING_COMMA.sub("", _LENIENCE.sub(lambda found: found[1] or "", text))
    try:
        return _object(msgspec.json.decode(plain.strip() or "{}"))
    except (msgspec.DecodeError, RecursionError):
        return None


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
