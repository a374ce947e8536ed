"""Frameworks whose routes are the annotated methods of controller classes."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Route
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File


class Action(NamedTuple):
    """One route of a controller's method."""

    controller: Definition
    handler: Definition
    site: Code  # its annotation, if it has one
    methods: tuple[str, ...]
    pattern: str  # with the controller's prefix, but not the program's


class Scope(NamedTuple):
    """Some of a program's routes. What is left empty takes all."""

    pattern: str = "{*}"
    method: str = ""
    controller: Key = ""

    def covers(self, action: Action) -> bool:
        wanted, path = urls.segments(self.pattern), urls.segments(action.pattern)
        return (
            self.controller in ("", action.controller.key)
            and (not self.method or self.method in (action.methods or (self.method,)))
            and urls.fit(wanted, path) is not None
        )


class Attached(NamedTuple):
    """A hook, and the place that attaches it."""

    path: str
    line: int
    hook: Definition
    why: str
    only: tuple[Scope, ...] = (Scope(),)
    but: tuple[Scope, ...] = ()

    @classmethod
    def itself(cls, hook: Definition, why: str) -> "Attached":
        """For one that is attached by what it is."""
        return cls(hook.path, hook.symbol.line, hook, why)

    def covers(self, action: Action) -> bool:
        is_left_out = any(scope.covers(action) for scope in self.but)
        return not is_left_out and any(scope.covers(action) for scope in self.only)

    def to(self, handler: Key) -> Edge:
        return Edge(self.path, self.line, "hook", handler, self.hook.key, self.why)


class ProgramFramework(AnnotatedFramework):
    """One tree may hold several programs, each with its own prefix, hooks and settings."""

    STARTS: ClassVar[frozenset[str]] = frozenset()  # a program's first file mentions one of these
    SHARED: ClassVar[frozenset[str]] = frozenset()  # as does one that attaches hooks to a program

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._starts: set[str] | None = None
        self._shared: dict[str, list[Attached]] = {}

    def module(self, path: str) -> str:
        """The folder that is built as one unit: by default, the one that holds `src`."""
        return f"/{path}".rpartition("/src/")[0].lstrip("/")

    def program(self, file: File) -> str:
        """Its own module or, in a tree that has just one program, that program's."""
        if self._starts is None:
            files = (found for word in self.STARTS for found in self.mentioning(file, word))
            self._starts = {self.module(found.path) for found in files}
        return min(self._starts) if len(self._starts) == 1 else self.module(file.path)

    def in_program(self, file: File, words: Iterable[str]) -> list[File]:
        """The files of the same program that mention one of some words."""
        found = {other.path: other for word in words for other in self.mentioning(file, word)}
        program = self.program(file)
        return [found[path] for path in sorted(found) if self.program(found[path]) == program]

    def shared_hooks(self, file: File) -> list[Attached]:
        """Those of the whole program that a file belongs to."""
        program = self.program(file)
        if program not in self._shared:
            files = self.in_program(file, self.SHARED)
            self._shared[program] = [hook for other in files for hook in self.attached_in(other)]
        return self._shared[program]

    def attached_in(self, file: File) -> Iterable[Attached]:
        """The hooks that a file attaches to its whole program."""
        return ()

    def attach(
        self, site: Code, kind: Definition | None, runs: Iterable[str], why: str
    ) -> list[Attached]:
        """The methods of a hook's class that the framework runs."""
        return [Attached(site.path, site.line, d, why) for d in self.methods_named(kind, set(runs))]


class ControllerFramework(ProgramFramework):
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
        for action in (action for kind in self.types(file) for action in self.actions(kind)):
            handler, site = action.handler, action.site
            place = (site.path, site.line) if site else (handler.path, handler.symbol.line)
            for pattern in self.whole(action):
                yield Route(*place, ROOT, action.methods, pattern, handler.key)
            if not is_test(file.path):
                shared = (hook for hook in self.shared_hooks(file) if hook.covers(action))
                yield from (hook.to(handler.key) for hook in (*self.hooks(action), *shared))
                for field in self.constrained(action):
                    why = "a constraint on its input"
                    yield Edge(field.path, field.symbol.line, "schema", handler.key, field.key, why)
