"""What the languages with classes, overloads and packages have in common."""

from typing import ClassVar

from ctxd.resolve.core.library import Library
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.packages import PackageModules
from ctxd.resolve.rules.library import Containers, names


class CollectionLibrary(Containers):
    A_LOOKUP = names("get first last front back at find pop peek remove lock")
    THE_SAME = names("filter sorted reversed distinct take toList toArray")
    MAPPED = names("map")
    FLAT_MAPPED = names("flatMap")


class ClassBased(Rules):
    MODULES: ClassVar[type[Modules]] = PackageModules
    LIBRARY: ClassVar[type[Library]] = CollectionLibrary
    has_implicit_this = True
    has_overloads = True
