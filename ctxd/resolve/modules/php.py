"""A PHP name is of its own namespace or of the global one, and never of one in between."""

from collections.abc import Iterable

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.values import Package, Values
from ctxd.resolve.modules.packages import PackageModules

FEW_FILES = 4  # that define a name, and are all read


class PhpModules(PackageModules):
    def beside(self, scope: Definition, name: str) -> Values:
        if scope.symbol.kind != "namespace":
            return []
        return self.inside_module(scope, name) or self._declared(Package("", scope.file), name)

    def candidates(self, package: Package, name: str) -> Iterable[str]:
        paths = self.files.defining(name)
        if len(paths) <= FEW_FILES or not package.name:
            return paths
        return set(paths) & set(self.files.sources.mentioning(name, *package.name.split(".")))

    def members_apart(self, holder: Definition, name: str) -> list[Definition]:
        return []
