"""What frameworks have in common whose routes are the places of their files."""

import functools
import posixpath
import re
from collections.abc import Iterator
from itertools import product

from ctxd.frameworks import urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.handlers import MIDDLEWARE, HandlerFramework, middleware
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Mount, Route, Router
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Key, span_key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs")
MOST_OPTIONAL = 3  # segments of one route that are each tried with and without

_GROUP = re.compile(r"\([^.].*\)")
_OPTIONAL = re.compile(r"\[\[\w+\]\]")
_QUERY = re.compile(r"(?<=.)/\?")
_MATCHER = re.compile(r"=\w+(?=\])")


class FileRoutes(HandlerFramework):
    """Its `FILES` stand at the root of each application."""

    @functools.cached_property
    def configs(self) -> dict[str, str]:
        """By their folders."""
        named = self.evaluator.files.sources.named
        return {
            posixpath.dirname(path): path for name in sorted(self.FILES) for path in named(name)
        }

    def root_of(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self.configs), "")

    def files_in(self, folders: tuple[str, ...]) -> list[str]:
        under = self.evaluator.files.sources.under
        roots = self.configs or [""]
        return [path for root in roots for folder in folders for path in under(join(root, folder))]

    def place(self, path: str, folders: tuple[str, ...]) -> list[str]:
        """The steps to a file from the one of some folders that holds it, without its suffix."""
        for folder in (join(self.root_of(path), folder) for folder in folders):
            if path.startswith(f"{folder}/") and not is_test(posixpath.basename(path)):
                return posixpath.splitext(path[len(folder) + 1 :])[0].split("/")
        return []

    def option(self, path: str, name: str) -> Code | None:
        """From the configuration of the application that holds a file."""
        config = self.configs.get(self.root_of(path))
        file = self.evaluator.files.get(config) if config else None
        for host in (file.top, *file.inside(file.top)) if file else ():
            for record in host.detail.table:
                if isinstance(record, facts.Record) and record.fields.get(name):
                    return self.code(host, record.fields[name])
        return None

    def script(self, stem: str) -> File | None:
        return self.evaluator.files.first(stem + suffix for suffix in SCRIPTS)

    def application(self, path: str) -> Router:
        return f"{self.NAME} {self.root_of(path)}"

    def base(self, path: str) -> str:
        """What the application puts before all its routes."""
        return ""

    def routes(
        self,
        file: File,
        steps: list[str],
        methods: tuple[str, ...],
        handler: Key,
        line: int = 1,
        *,
        is_page: bool = False,
    ) -> Iterator[AnyStatement]:
        router = self.application(file.path)
        yield Mount(self.root_of(file.path), 0, ROOT, router, self.base(file.path))
        for pattern in _patterns(steps):
            yield Route(file.path, line, router, methods, pattern, handler, is_page=is_page)

    def exported_route(
        self,
        file: File,
        name: str,
        steps: list[str],
        methods: tuple[str, ...],
        *,
        is_page: bool = False,
    ) -> Iterator[AnyStatement]:
        handler, line = self.export(file, name)
        if handler:
            yield from self.routes(file, steps, methods, handler, line, is_page=is_page)
            for wrapper in self.served(self.exported(file, name), []).wrappers:
                yield Edge(file.path, line, "hook", handler, middleware(wrapper), MIDDLEWARE)

    def by_method(self, file: File, steps: list[str]) -> Iterator[AnyStatement]:
        """For a file that exports `GET`, `POST` and the like."""
        for method in METHODS:
            yield from self.exported_route(file, method, steps, (method,))

    def exported(self, file: File, name: str) -> Code:
        own = [d for d in file.top.children(name) if not d.detail.is_private]
        if own and name not in file.top.detail.exports:
            return self.code(own[0])
        return self.code(file.top, file.top.detail.exports.get(name, facts.UNKNOWN))

    def export(self, file: File, name: str) -> tuple[Key, int]:
        """What runs for an exported name, and the line that exports it."""
        code = self.exported(file, name)
        if code.table.host is not file.top:
            own = code.table.host
            is_alias = not own.is_callable and not code.call and code.function
            return (is_alias or own.key), own.symbol.line
        if named := None if code.call else code.definition:
            return named.key, named.symbol.line if named.file is file else code.line
        own_line = span_key(file.path, code.line, code.line) if code else ""
        return self.served(code, []).handler or own_line, code.line


def _patterns(steps: list[str]) -> list[str]:
    named = [_MATCHER.sub("", step) for step in steps if not _GROUP.fullmatch(step)]
    optional = [step for step in named if _OPTIONAL.fullmatch(step)][:MOST_OPTIONAL]
    choices = [("", step) if step in optional else (step,) for step in named]
    paths = ("/" + "/".join(filter(None, chosen)) for chosen in product(*choices))
    return [urls.pattern(_QUERY.sub("?", path.replace("[...]", "[...rest]"))) for path in paths]
