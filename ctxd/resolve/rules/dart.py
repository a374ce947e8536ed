"""Dart."""

from ctxd.resolve.core.files import Definition
from ctxd.resolve.modules.imports import DartModules
from ctxd.resolve.rules.extending import ExtendedLibrary, Extending


class DartLibrary(ExtendedLibrary):
    FAMILY = "dart"
    STUB = "dart.dart"
    WRAPPER = "Future"


class Dart(Extending):
    MODULES = DartModules
    LIBRARY = DartLibrary
    CALL_METHOD = "call"
    has_overloads = False

    def principal(self, definition: Definition) -> Definition:
        """A setter is reached through the getter of its name."""
        namesakes = definition.file.named(definition.symbol.name, definition.symbol.parent)
        return namesakes[0] if definition.symbol.kind == "method" else definition
