"""A PHP name is of its own namespace or of the global one, and never of one in between."""

from collections.abc import Iterable, Iterator

from ctxd.resolve.core.files import Definition, File
from ctxd.resolve.core.values import Declared, Package, Values
from ctxd.resolve.modules.packages import PackageModules

FEW_FILES = 4  # that define a name, and are all read


class PhpModules(PackageModules):
    def beside(self, scope: Definition, name: str) -> Values:
        if scope.symbol.kind != "namespace":
            return []
        return self.inside_module(scope, name) or self._declared(Package("", scope.file), name)

    def candidates(self, package: Package, name: str) -> Iterable[str]:
        paths = () if package.origin.is_library else self.files.defining(name)
        if len(paths) <= FEW_FILES or not package.name:
            return paths
        return set(paths) & set(self.files.sources.mentioning(name, *package.name.split(".")))

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        return []

    def missing(self, origin: File, module: str) -> str:
        """A namespace. PHP's own classes have none."""
        top = module.partition(".")[0]
        is_own = top == origin.top.detail.package.partition(".")[0]
        libraries = self.files.sources.libraries
        places = libraries.find("composer", f"{module}.Any", origin.path)
        is_there = any(libraries.names(path.rpartition("/")[0]) for path in places)
        return "" if is_own or is_there else "\\".join(module.split(".")[:3])

    def installed(self, qualified_name: str) -> Iterator[tuple[Definition, list[str]]]:
        name, _, member = qualified_name.strip("\\").replace("::", ".").partition(".")
        steps = [name.rpartition("\\")[2], *filter(None, [member])]
        for near in self.files.sources.named("composer.json"):
            for file in self._autoloaded(name.replace("\\", "."), near):
                yield file.top, steps

    def module_name(self, file: File) -> str:
        return file.top.detail.package

    def _declared(self, package: Package, name: str) -> Values:
        if own := super()._declared(package, name):
            return own
        for file in self._autoloaded(f"{package.name}.{name}".lstrip("."), package.origin.path):
            if found := [d for d in file.named(name) if self._is_in(d, package)]:
                return [Declared(found)]
        return []

    def _autoloaded(self, name: str, near: str) -> Iterator[File]:
        sources = self.files.sources
        # A polyfill stands in for one of PHP's built-ins.
        paths = (p for p in sources.libraries.find("composer", name, near) if "/polyfill-" not in p)
        return filter(None, map(self.files.get, filter(sources.has, paths)))
