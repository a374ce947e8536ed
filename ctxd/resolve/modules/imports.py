"""Languages whose imports name files: Dart, Haskell, Zig and Terraform."""

import re

from ctxd.resolve.core.files import Definition, File
from ctxd.resolve.core.modules import Modules, module_or_foreign
from ctxd.resolve.core.paths import folders_above, join, nearest_first
from ctxd.resolve.core.values import Declared, Object, Package, Values


class FileModules(Modules):
    """A file sees the names of the modules in its `includes`, and does not pass them on."""

    def beside(self, scope: Definition, name: str) -> Values:
        if scope is not scope.file.top or not self.files.defining(name):
            return []
        exported = scope.file.rules.evaluator.scopes.exported
        found = (exported(module.top, name) for module in self.seen_by(scope.file))
        return next((values for values in found if values and type(values[0]) is Declared), [])

    def seen_by(self, file: File) -> list[File]:
        located = (value for name in file.top.detail.includes for value in self.locate(file, name))
        return [value.definition.file for value in located if isinstance(value, Object)]

    def ending_in(self, ending: str, origin: File) -> list[str]:
        named = self.files.sources.named(ending.rpartition("/")[2])
        return nearest_first((p for p in named if f"/{p}".endswith(f"/{ending}")), origin.path)


class DartModules(FileModules):
    def locate(self, origin: File, module: str) -> Values:
        paths = [join(origin.folder, module)]
        if module.startswith("package:"):
            package, _, path = module.removeprefix("package:").partition("/")
            paths = [
                p for p in self.ending_in(f"lib/{path}", origin) if self._package(p) == package
            ]
        return module_or_foreign(self.files.first(paths), module)

    def _package(self, path: str) -> str:
        manifest = self.files.first(join(folder, "pubspec.yaml") for folder in folders_above(path))
        lines = self.files.sources.lines(manifest.path) if manifest else ()
        names = (re.match(r"""name:\s*["']?(\w+)""", line) for line in lines)
        return next((name[1] for name in names if name), "")

    def seen_by(self, file: File) -> list[File]:
        """A part sees what its library does."""
        if file.top.detail.package:
            paths = self.files.sources.mentioning(file.path.rpartition("/")[2])
            for library in self.files.each(nearest_first(paths, file.path), file):
                if file in (seen := super().seen_by(library)):
                    return [library, *seen]
        return super().seen_by(file)


class HaskellModules(FileModules):
    def locate(self, origin: File, module: str) -> Values:
        paths = self.ending_in(module.replace(".", "/") + ".hs", origin)
        own = (path for path in paths if self._is_named(path, module))
        return module_or_foreign(self.files.first(own), module)

    def _is_named(self, path: str, module: str) -> bool:
        file = self.files.get(path)
        return file is not None and file.top.detail.package == module


class ZigModules(FileModules):
    def locate(self, origin: File, module: str) -> Values:
        """`build.zig` names the other modules; by custom, each is named like its root file."""
        if module == ".":
            return [Object(origin.top)]
        is_path = module.endswith(".zig")
        paths = (
            [join(origin.folder, module)] if is_path else self.ending_in(f"{module}.zig", origin)
        )
        return module_or_foreign(self.files.first(paths), module)


class TerraformModules(Modules):
    """A module is a folder, and each prefix, such as `var`, is a package in it."""

    def locate(self, origin: File, module: str) -> Values:
        return [Package(module, origin)]

    def inside_package(self, package: Package, name: str) -> Values:
        owner, _, relative = package.name.partition("@")
        folder = join(package.origin.folder, relative)
        paths = (path for path in self.files.defining(name) if path.rpartition("/")[0] == folder)
        files = self.files.each(paths, package.origin)
        found = [d for file in files for d in file.named(name) if d.symbol.owner == owner]
        return [Declared(found)] if found else []
