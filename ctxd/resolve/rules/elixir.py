"""Elixir. Functions of one name differ by how many arguments they take."""

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Values
from ctxd.resolve.modules.packages import PackageModules


class ElixirModules(PackageModules):
    """A module sees nothing of those that its name begins with."""

    def beside(self, scope: Definition, name: str) -> Values:
        return []

    def inside_module(self, module: Definition, name: str) -> Values:
        return []


class Elixir(Rules):
    MODULES = ElixirModules
    has_overloads = True
    has_exact_arity = True
