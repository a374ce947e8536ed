"""Python: regular and namespace packages, beside the importer or under any source root."""

import sys
from collections.abc import Iterator

from ctxd.resolve.core.files import Definition, File, Files, folders_above, join, nearest_first
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.values import Foreign, Object, Package, Values

_INIT = "__init__.py"
_FORMS = (f"/{_INIT}", ".py", "/__init__.pyi", ".pyi")
_STANDARD = sys.stdlib_module_names | {"typing_extensions"}


class PythonModules(Modules):
    FOLDER_FILES = ("__init__",)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._roots: dict[str, list[str]] = {}

    def locate(self, origin: File, module: str) -> Values:
        name = module.lstrip(".")
        path = name.replace(".", "/")
        if dots := len(module) - len(name):
            file = self._at([join(origin.folder, *[".."] * (dots - 1), path)])
        else:
            file = self._at([f"{root}{path}" for root in self._source_roots(origin)])
            if file is None and name.partition(".")[0] in _STANDARD:
                return [Foreign(name, is_type=True)]
            file = file or self._anywhere(origin, path)
        return [Object(file.top) if file else Package(module, origin)]

    def inside_package(self, package: Package, name: str) -> Values:
        dot = "" if package.name.endswith(".") else "."
        found = self.locate(package.origin, f"{package.name}{dot}{name}")
        is_class = isinstance(found[0], Package) and name[:1].isupper()
        return [Foreign(name, is_type=True)] if is_class else found

    def inside_module(self, module: Definition, name: str) -> Values:
        if module.path.rpartition("/")[2].startswith("__init__."):
            return self.locate(module.file, f".{name}")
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
