"""C and C++."""

from typing import ClassVar

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.packages import PackageModules
from ctxd.resolve.rules.class_based import ClassBased, CollectionLibrary
from ctxd.resolve.rules.library import Containers, names


class C(Rules):
    MODULES: ClassVar[type[Modules]] = PackageModules
    LIBRARY: ClassVar[type[Library]] = Containers

    def spilled(self, scope: Definition, name: str) -> list[Definition]:
        """The constants of an enum."""
        return [
            constant
            for constant in scope.file.named(name)
            if (enum := constant.parent) and enum.symbol.kind == "enum" and enum.parent is scope
        ]


class CppLibrary(CollectionLibrary):
    TRANSPARENT = names("unique_ptr shared_ptr weak_ptr optional")


class Cpp(C, ClassBased):
    LIBRARY = CppLibrary

    def needs_body(self, members: list[Definition]) -> bool:
        return any(member.detail.is_signature for member in members)
