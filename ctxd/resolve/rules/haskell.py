"""Haskell."""

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.imports import HaskellModules


class Haskell(Rules):
    MODULES = HaskellModules
    has_extensions = True  # an instance

    def spilled(self, scope: Definition, name: str) -> list[Definition]:
        """Constructors, the fields of records and the methods of classes."""
        inner = ((d, d.parent) for d in scope.file.named(name))
        return [d for d, holder in inner if holder and holder.is_type and holder.parent is scope]
