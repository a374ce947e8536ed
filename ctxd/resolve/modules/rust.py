"""Rust: the tree of modules that `mod` declarations and file names make."""

import re

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, folders_above, join, nearest_first
from ctxd.resolve.core.modules import Modules, module_or_foreign
from ctxd.resolve.core.values import Declared, Object, Values

_CRATE_ROOTS = ("lib.rs", "main.rs")
_PACKAGE_NAME = re.compile(r'name\s*=\s*"([\w-]+)"')


class RustModules(Modules):
    FOLDER_FILES = ("mod",)

    def locate(self, origin: File, module: str) -> Values:
        folders = (origin.path.removesuffix(".rs"), origin.folder)
        forms = (f"{module}.rs", f"{module}/mod.rs")
        found = self.files.first(join(folder, form) for folder in folders for form in forms)
        return module_or_foreign(found, module)

    def keyword(self, scope: Definition, name: str) -> Values:
        if name not in ("self", "super", "crate"):
            return []
        module = _module_around(scope)
        if name == "super":
            module = self._parent(module) or module
        return [Object(self._crate(module) if name == "crate" else module)]

    def beside(self, scope: Definition, name: str) -> Values:
        """The workspace's other crates, and the library of a test's own package."""
        if scope is not scope.file.top or not name.islower() or name in ("std", "core", "alloc"):
            return []
        if name.endswith("!"):
            return self._macro(scope.file, name)
        endings = tuple(f"/{folder}/src/lib.rs" for folder in {name, name.replace("_", "-")})
        named = [p for p in self.files.sources.named("lib.rs") if f"/{p}".endswith(endings)]
        crate = self.files.first(named) or self._own_library(scope.file, name)
        return [Object(crate.top)] if crate else self._from_crate_root(scope.file, name)

    def _from_crate_root(self, origin: File, name: str) -> Values:
        """Before the 2018 edition, which brought `crate::`, a path started at the root."""
        if facts.encode("crate") in origin.facts.detail:
            return []
        root = self._crate(origin.top)
        if name in root.detail.modules:
            return self.locate(root.file, name)
        return [Object(inline) for inline in _inline_modules(root, name)]

    def _macro(self, origin: File, name: str) -> Values:
        paths = nearest_first(self.files.defining(name), origin.path)
        found = (file.top.children(name) for file in self.files.each(paths, origin))
        return next(([Declared(macros)] for macros in found if macros), [])

    def _own_library(self, origin: File, name: str) -> File | None:
        sources = self.files.sources
        for folder in folders_above(origin.path):
            if sources.has(manifest := join(folder, "Cargo.toml")):
                names = filter(None, map(_PACKAGE_NAME.match, sources.lines(manifest)))
                is_ours = next((found[1].replace("-", "_") for found in names), "") == name
                return self.files.first([join(folder, "src/lib.rs")]) if is_ours else None
        return None

    def _parent(self, module: Definition) -> Definition | None:
        if module.parent:
            return _module_around(module.parent)
        folder, _, file_name = module.path.rpartition("/")
        if file_name in _CRATE_ROOTS or module.path == "mod.rs":
            return None
        return self._module_of(folder.rpartition("/")[0] if file_name == "mod.rs" else folder)

    def _module_of(self, folder: str) -> Definition | None:
        """A folder has a file of its own, or a `mod name { ... }` in the module above."""
        inside = [join(folder, name) for name in ("mod.rs", *_CRATE_ROOTS)]
        if file := self.files.first([*inside, f"{folder}.rs"]):
            return file.top
        above, _, name = folder.rpartition("/")
        holder = self._module_of(above) if folder else None
        return next(iter(_inline_modules(holder, name)), None) if holder else None

    def _crate(self, module: Definition) -> Definition:
        while parent := self._parent(module):
            module = parent
        return module


def _inline_modules(holder: Definition, name: str) -> list[Definition]:
    return [child for child in holder.children(name) if child.symbol.kind == "namespace"]


def _module_around(scope: Definition) -> Definition:
    return next(around for around in scope.outward() if around.symbol.kind == "namespace")
