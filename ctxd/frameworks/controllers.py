"""Frameworks whose routes are the annotated methods of controller classes."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Route
from ctxd.frameworks.wiring import Action, Attached, ProgramFramework
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File


class ControllerFramework(ProgramFramework):
    # A program that mentions one of these may put a prefix before its routes as it runs.
    PREFIXING: ClassVar[frozenset[str]] = frozenset()

    def actions(self, kind: Definition) -> Iterable[Action]:
        """None unless the type is a controller."""
        raise NotImplementedError

    def whole(self, action: Action) -> list[str]:
        """Its patterns behind what the program puts before them."""
        return [action.pattern]

    def hooks(self, action: Action) -> Iterable[Attached]:
        """Those that its controller, its method and its parameters ask for."""
        return ()

    def constrained(self, action: Action) -> Iterable[Definition]:
        """The fields of its input that are validated."""
        return ()

    def read(self, file: File) -> Iterator[AnyStatement]:
        actions = [action for kind in self.types(file) for action in self.actions(kind)]
        router = self.NAME if actions and self.in_program(file, self.PREFIXING) else ROOT
        for action in actions:
            handler, site = action.handler, action.site
            place = (site.path, site.line) if site else (handler.path, handler.symbol.line)
            for pattern in self.whole(action):
                yield Route(*place, router, action.methods, pattern, handler.key)
            if not is_test(file.path):
                shared = (hook for hook in self.shared_hooks(file) if hook.covers(action))
                yield from (hook.to(handler.key) for hook in (*self.hooks(action), *shared))
                for field in self.constrained(action):
                    why = "a constraint on its input"
                    yield Edge(field.path, field.symbol.line, "schema", handler.key, field.key, why)
