"""Python: regular and namespace packages, beside the importer or under any source root."""

import re
import sys
from collections.abc import Iterator, Sequence

from ctxd.languages.facts import Import
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.paths import folders_above, join, nearest_first
from ctxd.resolve.core.values import Foreign, Object, Package, Values

_INIT = "__init__.py"
_FORMS = (f"/{_INIT}", ".py", "/__init__.pyi", ".pyi")
_INSTALLED_FORMS = ("/__init__.pyi", f"/{_INIT}", ".pyi", ".py")
_STANDARD = sys.stdlib_module_names | {"typing_extensions"}
# Their source tells nothing of types, or misleads. ctxd's own stub describes them.
_STUBBED = re.compile(
    r"(abc|asyncio|builtins|collections|concurrent|contextvars|copy|dataclasses|enum|itertools"
    r"|queue|types|typing|typing_extensions|weakref|unittest\.mock|__future__)\b"
)


class PythonModules(Modules):
    FOLDER_FILES = ("__init__",)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._roots: dict[str, list[str]] = {}
        self._imported: dict[File, list[str]] = {}
        self._tops: dict[str, set[str]] = {}
        self._installed: dict[tuple[str, ...], File | None] = {}

    def locate(self, origin: File, module: str) -> Values:
        name = module.lstrip(".")
        path, top = name.replace(".", "/"), name.partition(".")[0]
        if dots := len(module) - len(name):
            stem = join(origin.folder, *[".."] * (dots - 1), path)
            file = self._installed_at(stem) if origin.is_library else self._at([stem])
            return [Object(file.top) if file else Package(module, origin)]
        file = None
        if not origin.is_library:
            file = self._at([f"{root}{path}" for root in self._source_roots(origin)])
            file = file or (None if top in _STANDARD else self._anywhere(origin, path))
        if file is None and not _STUBBED.match(name):
            file = self._in_stores(self.files.sources.libraries.stores("python", origin.path), path)
        if file:
            return [Object(file.top)]
        return [Foreign(name, is_type=True) if top in _STANDARD else Package(module, origin)]

    def missing(self, origin: File, module: str) -> str:
        top, libraries = module.partition(".")[0], self.files.sources.libraries
        # A namespace package and a compiled module are there, though they have no source.
        stores = libraries.stores("python", origin.path)
        if not top or top in _STANDARD or any(top in self._top_names(store) for store in stores):
            return ""
        is_ours = any(self.files.sources.folder(root + top) for root in self._source_roots(origin))
        return "" if is_ours or type(self.locate(origin, module)[0]) is not Package else top

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        steps, sources = qualified_name.split("."), self.files.sources
        manifests = (*sources.named("pyproject.toml"), *sources.named("requirements.txt"))
        for near in ("", *manifests):
            for length in range(len(steps) - 1, 0, -1):
                stores = sources.libraries.stores("python", near)
                if file := self._in_stores(stores, "/".join(steps[:length])):
                    yield file.top, steps[length:]

    def imported_packages(self, file: File) -> list[str]:
        if file not in self._imported:
            self._imported[file] = self._find_imported(file)
        return self._imported[file]

    def _find_imported(self, file: File) -> list[str]:
        imports = (x for x in file.top.table.expressions if isinstance(x, Import))
        tops = sorted({x.module.partition(".")[0] for x in imports} - _STANDARD - {""})
        modules = (m for top in tops for m in self.locate(file, top) if isinstance(m, Object))
        files = (module.definition.file for module in modules)
        return [f.folder for f in files if f.is_library and "/__init__." in f.path]

    def module_name(self, file: File) -> str:
        stem = file.path[1:].partition("/")[2].rpartition(".")[0].removesuffix("/__init__")
        return stem.replace("-stubs", "", 1).replace("/", ".")

    def _in_stores(self, stores: Sequence[str], path: str) -> File | None:
        """A package of stubs comes before the package that it describes."""
        if (key := (path, *stores)) not in self._installed:
            top, slash, rest = path.partition("/")
            tops = (f"{top}-stubs", top)
            stems = (
                f"{store}/{name}{slash}{rest}"
                for name in tops
                for store in stores
                if name in self._top_names(store)
            )
            self._installed[key] = next(filter(None, map(self._installed_at, stems)), None)
        return self._installed[key]

    def _top_names(self, store: str) -> set[str]:
        if store not in self._tops:
            names = self.files.sources.libraries.names(store)
            self._tops[store] = {name.partition(".")[0] for name in names}
        return self._tops[store]

    def _installed_at(self, stem: str) -> File | None:
        return self.files.first(stem + form for form in _INSTALLED_FORMS)

    def inside_package(self, package: Package, name: str) -> Values:
        dot = "" if package.name.endswith(".") else "."
        found = self.locate(package.origin, f"{package.name}{dot}{name}")
        is_class = isinstance(found[0], Package) and name[:1].isupper()
        return [Foreign(name, is_type=True)] if is_class else found

    def inside_module(self, module: Definition, name: str) -> Values:
        if module.path.rpartition("/")[2].startswith("__init__."):
            is_installed = module.file.is_library
            package = self.module_name(module.file) if is_installed else ""
            found = self.locate(module.file, f"{package}.{name}")
            # A library may make a name as it runs, so one that is not found is not a package.
            is_unknown = is_installed and isinstance(found[0], Package)
            return [Foreign(name, is_type=True, is_opaque=name.islower())] if is_unknown else found
        return []

    def _at(self, stems: list[str]) -> File | None:
        return self.files.first(f"{stem}{form}".lstrip("/") for stem in stems for form in _FORMS)

    def _source_roots(self, origin: File) -> list[str]:
        """The folders above a file that are not packages, as prefixes."""
        if origin.folder not in self._roots:
            above = [folder and f"{folder}/" for folder in folders_above(origin.path)]
            roots = [prefix for prefix in above if not self.files.sources.has(prefix + _INIT)]
            self._roots[origin.folder] = roots + [f"{root}src/" for root in roots]
        return self._roots[origin.folder]

    def _anywhere(self, origin: File, path: str) -> File | None:
        sources = self.files.sources
        if sources.has(_INIT):  # the root is itself the package, under a name that is not known
            return self._at([path.partition("/")[2]]) if "/" in path else None
        candidates = [*sources.named(f"{path.rpartition('/')[2]}.py"), *sources.named(_INIT)]
        return self.files.first(nearest_first(self._importable(candidates, path), origin.path))

    def _importable(self, candidates: list[str], path: str) -> Iterator[str]:
        for ending in (f"/{path}.py", f"/{path}/{_INIT}"):
            for candidate in candidates:
                root = candidate.removesuffix(ending)
                if root != candidate and not self.files.sources.has(f"{root}/{_INIT}"):
                    yield candidate
