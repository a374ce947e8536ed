"""Languages in which a file sees the rest of its package or namespace without importing it.

A language without packages, such as C or Ruby, has one whose name is "".
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ctxd.resolve.core.files import Definition, File, Files
from ctxd.resolve.core.modules import Modules, attached, module_or_foreign
from ctxd.resolve.core.paths import folders_above, nearest_first
from ctxd.resolve.core.values import Declared, Foreign, Object, Package, Values
from ctxd.resolve.modules.jars import Jars

_PACKAGE_ROOTS = ("com", "org", "net", "io", "java", "javax", "jdk", "sun")


class PackageModules(Modules):
    def locate(self, origin: File, module: str) -> Values:
        return [Package(module, origin)]

    def beside(self, scope: Definition, name: str) -> Values:
        if scope.symbol.kind != "namespace":
            return []
        package = _package_inside(scope).replace(".", "/")
        for outer in (package, *folders_above(package)):
            if found := self._declared(Package(outer.replace("/", "."), scope.file), name):
                return found
        is_first_name = name == package.partition("/")[0]
        return [Package(name, scope.file)] if is_first_name else []

    def inside_module(self, module: Definition, name: str) -> Values:
        return self._declared(Package(_package_inside(module), module.file), name)

    def inside_package(self, package: Package, name: str) -> Values:
        inner = Package(f"{package.name}.{name}".lstrip("."), package.origin)
        return self._declared(package, name) or [Foreign(name, is_type=True), inner]

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        """From partial and reopened classes, extension functions and C++ source files."""
        paths = set(self.files.defining(name))
        if len(paths) > 1:
            paths &= set(self.files.sources.mentioning(name, holder.symbol.name))
        files = list(self._nearest(paths, holder.file))
        reopened = [
            member
            for file in files
            for part in file.named(holder.symbol.name)
            if part is not holder and part.is_type and _address(part) == _address(holder)
            for member in part.children(name)
        ]
        return reopened or attached(files, holder, name)

    def candidates(self, package: Package, name: str) -> Iterable[str]:
        return self.files.defining(name)

    def _declared(self, package: Package, name: str) -> Values:
        for file in self._nearest(self.candidates(package, name), package.origin):
            if found := [d for d in file.named(name) if self._is_in(d, package)]:
                return [Declared(found)]
        return []

    def _is_in(self, definition: Definition, package: Package) -> bool:
        holder = definition.parent
        if definition.symbol.kind == "namespace":
            return _package_inside(definition).rpartition(".")[0] == package.name
        if (
            holder
            and (around := holder.parent)
            and definition in holder.file.rules.spilled(around, definition.symbol.name)
        ):
            holder = around
        elif definition.symbol.owner or definition.symbol.kind == "extension":
            return False
        if holder is None or holder.symbol.kind != "namespace":
            return False
        is_there = _package_inside(holder) == package.name
        return is_there and self._is_shared(definition, package.origin)

    def _is_shared(self, definition: Definition, origin: File) -> bool:
        return definition.file is origin or not definition.detail.is_private

    def _nearest(self, paths: Iterable[str], origin: File) -> Iterator[File]:
        includes = origin.top.detail.includes
        ordered = nearest_first(paths, origin.path)
        if includes and len(ordered) > 1:
            ordered.sort(key=lambda path: path != origin.path and _stem(path) not in includes)
        return self.files.each(ordered, origin)


class JavaModules(PackageModules):
    """A Java package holds only types, and its files lie in folders named after it."""

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._jars = Jars(files)

    def missing(self, origin: File, module: str) -> str:
        return self._jars.missing(origin, module)

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        return self._jars.installed(qualified_name)

    def module_name(self, file: File) -> str:
        return file.top.detail.package

    def beside(self, scope: Definition, name: str) -> Values:
        if scope is not scope.file.top:
            return []
        package = scope.detail.package
        if name in (package.partition(".")[0], *_PACKAGE_ROOTS):
            return [Package(name, scope.file)]  # the start of a fully qualified name
        return self._type_in(Package(package, scope.file), name)

    def _type_in(self, package: Package, name: str) -> Values:
        origin = package.origin
        if not origin.is_library:
            found = self._declared(package, name) or self._file_class(package, name)
            if found or package.name == origin.top.detail.package:
                return found
        installed = self._jars.declared(package.name, name, origin) if name[:1].isupper() else []
        return [Declared(installed)] if installed else []

    @cached_property
    def _has_named_files(self) -> bool:
        return bool(self.files.sources.mentioning("JvmName"))

    def _file_class(self, package: Package, name: str) -> Values:
        """The class that holds a Kotlin file's top-level functions."""
        sources = self.files.sources
        paths = list(sources.mentioning(name, "JvmName")) if self._has_named_files else []
        if name.endswith("Kt"):
            paths += [
                *sources.named(f"{name[:-2]}.kt"),
                *sources.named(f"{name[0].lower()}{name[1:-2]}.kt"),
            ]
        tops = (file.top for file in self.files.each(paths, package.origin))
        return [
            Object(top)
            for top in tops
            if top.detail.package == package.name
            and (name.endswith("Kt") or name in top.detail.exports)
        ]

    def inside_package(self, package: Package, name: str) -> Values:
        if name[:1].isupper():
            return self._type_in(package, name) or [Foreign(name, is_type=True)]
        return [Package(f"{package.name}.{name}", package.origin)]

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        return []

    def candidates(self, package: Package, name: str) -> Iterable[str]:
        if not name[:1].isupper():
            return ()
        folder = "/" + package.name.replace(".", "/")

        def in_package(path: str) -> bool:
            if not path.endswith(".java"):  # other languages do not tie packages to folders
                return True
            found = f"/{path}".rpartition("/")[0]
            is_root_inside = folder.endswith(found)
            return found.endswith(folder) or is_root_inside or found[1:] == package.origin.folder

        public = list(filter(in_package, self.files.sources.named(f"{name}.java")))
        return public or filter(in_package, self.files.defining(name))


class LuaModules(PackageModules):
    def locate(self, origin: File, module: str) -> Values:
        path = module.replace(".", "/")
        named = self.files.sources.named
        candidates = [*named(f"{path.rpartition('/')[2]}.lua"), *named("init.lua")]
        matching = [
            p for p in candidates if f"/{p}".endswith((f"/{path}.lua", f"/{path}/init.lua"))
        ]
        return module_or_foreign(self.files.first(nearest_first(matching, origin.path)), module)

    def inside_module(self, module: Definition, name: str) -> Values:
        return []

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        if holder.detail.is_private:
            return attached([holder.file], holder, name)
        return super().members_apart(holder, name)


class ShellModules(PackageModules):
    """A script sees the files that it sources, and a library those beside it."""

    def candidates(self, package: Package, name: str) -> Iterable[str]:
        origin = package.origin
        sourced = origin.top.detail.includes
        paths = self.files.defining(name)
        is_unique_nearby = len(paths) == 1 and paths[0].rpartition("/")[0] == origin.folder
        return [path for path in paths if is_unique_nearby or _stem(path) in sourced]


def _package_inside(scope: Definition) -> str:
    names = [around.symbol.qualified_name for around in scope.outward()]
    return ".".join(filter(None, [scope.file.top.detail.package, *reversed(names)]))


def _address(definition: Definition) -> tuple[str, str]:
    """What tells a type from others of its name, however its declaration is nested."""
    owner, parent = definition.symbol.owner, definition.parent
    return owner, "" if owner or parent is None else _package_inside(parent)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
