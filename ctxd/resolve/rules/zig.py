"""Zig."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import Declared, Values
from ctxd.resolve.modules.imports import ZigModules
from ctxd.resolve.rules.stubs import StubLibrary


class Zig(Rules):
    MODULES = ZigModules
    LIBRARY = StubLibrary
    has_checked_members = True

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        """A container's declarations are in scope, and its fields are not."""
        found = [d for d in holder.children(name.name) if d.symbol.kind != "field"]
        return [Declared(found)] if found else []
