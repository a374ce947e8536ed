"""The programs of one tree, and the hooks that each attaches to some or all of its routes."""

import re
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File

# How Maven, Gradle and MSBuild name another module of the same tree.
_DEPENDENCY = re.compile(
    r"""<artifactId>([\w.-]+)<|project\(["'][\w:.-]*?([\w.-]+)["']|([\w.-]++)\.csproj"""
)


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

    @property
    def is_known(self) -> bool:
        return "{…}" not in self.pattern

    def covers(self, action: Action) -> bool:
        wanted, path = urls.segments(self.pattern), urls.segments(action.pattern)
        return (
            self.is_known
            and self.controller in ("", action.controller.key)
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
        doubt = "" if all(scope.is_known for scope in self.but) else ", unless it is excluded"
        return Edge(self.path, self.line, "hook", handler, self.hook.key, self.why + doubt)


class ProgramFramework(AnnotatedFramework):
    """One tree may hold several programs, each with its own prefix, hooks and settings."""

    STARTS: ClassVar[frozenset[str]] = frozenset()  # a program's first file mentions one of these
    SHARED: ClassVar[frozenset[str]] = frozenset()  # as does one that attaches hooks to a program
    SCANS_LIBRARIES: ClassVar[bool] = False  # what its modules declare holds without being called

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._starts: set[str] | None = None
        self._manifests: dict[str, list[str]] = {}
        self._dependencies: dict[str, set[str]] = {}
        self._shared: dict[str, list[Attached]] = {}

    def module(self, path: str) -> str:
        """The folder that is built as one unit: by default, the one that holds `src`."""
        return f"/{path}".rpartition("/src/")[0].lstrip("/")

    def is_manifest(self, path: str) -> bool:
        return False

    def manifests(self, module: str) -> list[str]:
        if module not in self._manifests:
            paths = self.evaluator.files.sources.folder(module)
            self._manifests[module] = list(filter(self.is_manifest, paths))
        return self._manifests[module]

    def depends(self, program: str, module: str) -> bool:
        """Whether a program's manifest names a module, which is taken to be named as its folder."""
        if program not in self._dependencies:
            lines = self.evaluator.files.sources.lines
            text = "\n".join(line for path in self.manifests(program) for line in lines(path))
            self._dependencies[program] = set(map("".join, _DEPENDENCY.findall(text)))
        return module.rpartition("/")[2] in self._dependencies[program]

    def program(self, file: File) -> str:
        """The module of the one program that it can belong to; failing that, its own."""
        if self._starts is None:
            files = (found for word in self.STARTS for found in self.mentioning(file, word))
            self._starts = {self.module(found.path) for found in files}
        own, users = self.module(file.path), self._starts
        if len(users) > 1 and own not in users:
            users = {start for start in users if self.depends(start, own)}
        return min(users) if len(users) == 1 else own

    def in_program(self, file: File, words: Iterable[str], *also: str) -> list[File]:
        """The files of the same program that mention one of some words, and all of `also`."""
        found = {f.path: f for word in words for f in self.mentioning(file, word, *also)}
        program = self.program(file)
        return [
            other
            for _, other in sorted(found.items())
            if self.program(other) == program
            or (self.SCANS_LIBRARIES and self.depends(program, self.module(other.path)))
        ]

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
