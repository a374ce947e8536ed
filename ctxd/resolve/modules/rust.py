"""Rust: the tree of modules that `mod` declarations and file names make."""

from collections.abc import Iterator, Sequence

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules, module_or_foreign
from ctxd.resolve.core.paths import join, nearest_first
from ctxd.resolve.core.values import Declared, Foreign, Object, Package, Values
from ctxd.resolve.modules.cargo import Cargo

_CRATE_ROOTS = ("lib.rs", "main.rs")
# The standard library's other modules count as built-ins, and a stub describes their types.
_STANDARD_MODULES = ("env", "ffi", "fs", "io", "net", "os", "path", "process", "thread", "time")


class RustModules(Modules):
    FOLDER_FILES = ("mod",)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._cargo = Cargo(files)
        self._parents: dict[File, Definition | None] = {}

    def features(self, file: File) -> set[str]:
        package = self._cargo.package_of(file.path)
        return package.default_features if package else set()

    def locate(self, origin: File, module: str) -> Values:
        if module.startswith("::"):
            return self.beside(origin.top, module[2:]) or module_or_foreign(None, module[2:])
        folders = (origin.path.removesuffix(".rs"), origin.folder)
        forms = (f"{module}.rs", f"{module}/mod.rs")
        found = self.files.first(join(folder, form) for folder in folders for form in forms)
        return module_or_foreign(found, module)

    def defining(self, name: str, near: File) -> Sequence[str]:
        package = self._cargo.package_of(near.path) if near.is_library else None
        if package is None:
            return self.files.defining(name)
        source = package.library.rpartition("/")[0]
        if package.name in ("std", "core"):  # too large to search, and kept in good order
            folders = {near.folder, f"{source}/os/unix", f"{source}/os/windows"} - {source}
            found = (path for f in sorted(folders) for path in self.files.declaring(f, name))
            installed = list(dict.fromkeys([near.path, *found]))
        else:
            installed = self.files.declaring(source, name)
        # The project's traits may extend its types.
        return installed if name.endswith("!") else [*installed, *self.files.defining(name)]

    def inside_package(self, package: Package, name: str) -> Values:
        """Of `std` or `core`."""
        found = self._standard_module(package.name, name)
        crate = Foreign(package.name.rpartition("/")[2], is_type=True)
        return [Object(found.top) if found else Foreign(name, is_type=True, of=crate)]

    def _standard_module(self, crate: str, name: str) -> File | None:
        forms = (f"{name}.rs", f"{name}/mod.rs") if name in _STANDARD_MODULES else ()
        return self.files.first(f"{crate}/src/{form}" for form in forms)

    def missing_for(self, origin: File, name: str) -> str:
        package = self._cargo.package_of(origin.path)
        is_absent = package and not self._libraries(origin, name)
        return self._cargo.dependency(package, name) if package and is_absent else ""

    def inside_module(self, module: Definition, name: str) -> Values:
        """A library's macros are at its root, and may make names that no source spells."""
        if not module.file.is_library:
            return []
        found = self._macro(module.file, f"{name}!") if name.islower() else []
        return found or [Foreign(name, is_type=True)]

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        crate, *steps = qualified_name.replace("::", ".").split(".")
        manifests = self.files.sources.named("Cargo.toml")
        for package in filter(None, map(self._cargo.package_of, manifests)):
            if file := self.files.first(filter(None, [self._cargo.installed(package, crate)])):
                yield file.top, steps
        for near in manifests if steps and crate in ("std", "core") else ():
            for folder in self.files.sources.libraries.find("cargo", crate, near):
                if file := self._standard_module(folder, steps[0]):
                    yield file.top, steps[1:]

    def module_name(self, file: File) -> str:
        package = self._cargo.package_of(file.path)
        return package.library_name if package else ""

    def keyword(self, scope: Definition, name: str) -> Values:
        if name not in ("self", "super", "crate"):
            return []
        module = _module_around(scope)
        if name == "super":
            module = self.parent(module) or module
        return [Object(self._crate(module) if name == "crate" else module)]

    def beside(self, scope: Definition, name: str) -> Values:
        """The workspace's other crates, and the library of a test's own package."""
        if scope is not scope.file.top or not name.islower() or name == "alloc":
            return []
        if name in ("std", "core"):
            found = self.files.sources.libraries.find("cargo", name, scope.path)
            return [Package(folder, scope.file) for folder in found]
        if name.endswith("!"):
            return self._macro(scope.file, name) or self._imported_macro(scope, name)
        crate = self.files.first(self._libraries(scope.file, name))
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
        paths = nearest_first(self.defining(name, origin), origin.path)
        found = (file.top.children(name) for file in self.files.each(paths, origin))
        return next(([Declared(macros)] for macros in found if macros), [])

    def _imported_macro(self, top: Definition, name: str) -> Values:
        imported = top.detail.aliases.get(name.removesuffix("!"), facts.UNKNOWN)
        found = top.file.rules.evaluator.referents(top.table, imported)
        return [v for v in found if type(v) is Declared and v.definitions[0].symbol.name == name]

    def _libraries(self, origin: File, name: str) -> list[str]:
        """Without a manifest, a crate is taken to be named after its folder."""
        if package := self._cargo.package_of(origin.path):
            library = self._cargo.libraries(package).get(name)
            library = library or self._cargo.installed(package, name)
            return [library] if library else []
        endings = tuple(f"/{folder}/src/lib.rs" for folder in {name, name.replace("_", "-")})
        return [p for p in self.files.sources.named("lib.rs") if f"/{p}".endswith(endings)]

    def parent(self, module: Definition) -> Definition | None:
        if module.parent:
            return _module_around(module.parent)
        if module.file not in self._parents:
            self._parents[module.file] = self._find_parent(module.file)
        return self._parents[module.file]

    def _find_parent(self, file: File) -> Definition | None:
        folder, _, file_name = file.path.rpartition("/")
        if self._is_root(file.path) or file.path == "mod.rs":
            return None
        above = folder.rpartition("/")[0] if file_name == "mod.rs" else folder
        return self._module_of(above, self.name_of(file.path))

    def _is_root(self, path: str) -> bool:
        package = self._cargo.package_of(path)
        return path.rpartition("/")[2] in _CRATE_ROOTS or bool(package and package.is_root(path))

    def _module_of(self, folder: str, child: str) -> Definition | None:
        """A folder has a file of its own, or a `mod name { ... }` in the module above.

        Of several crates in one folder, it is the first that declares the child.
        """
        first = None
        for file in self._files_of(folder):
            if child in file.top.detail.modules or _inline_modules(file.top, child):
                return file.top
            first = first or file.top
        above, _, name = folder.rpartition("/")
        holder = self._module_of(above, name) if folder and not first else None
        return next(iter(_inline_modules(holder, name)), None) if holder else first

    def _files_of(self, folder: str) -> Iterator[File]:
        sources = self.files.sources
        usual = [*(join(folder, name) for name in ("mod.rs", *_CRATE_ROOTS)), f"{folder}.rs"]
        yield from filter(None, map(self.files.get, filter(sources.has, usual)))
        beside = (path for path in sorted(sources.folder(folder)) if path.endswith(".rs"))
        yield from filter(None, map(self.files.get, filter(self._is_root, beside)))

    def _crate(self, module: Definition) -> Definition:
        while parent := self.parent(module):
            module = parent
        return module


def _inline_modules(holder: Definition, name: str) -> list[Definition]:
    return [child for child in holder.children(name) if child.symbol.kind == "namespace"]


def _module_around(scope: Definition) -> Definition:
    return next(around for around in scope.outward() if around.symbol.kind == "namespace")
