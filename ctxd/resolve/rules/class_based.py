"""What the languages with classes, overloads and packages have in common."""

from typing import ClassVar

from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.packages import PackageModules


class ClassBased(Rules):
    MODULES: ClassVar[type[Modules]] = PackageModules
    has_implicit_this = True
    has_overloads = True
