"""The app and pages routers of Next.js, its middleware and its server actions."""

import re
from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import MIDDLEWARE
from ctxd.frameworks.javascript.environment import settings_read
from ctxd.frameworks.javascript.file_routes import SCRIPTS, FileRoutes
from ctxd.frameworks.statements import AnyStatement, Edge, Entry, Hook
from ctxd.languages.facts import DEFAULT_EXPORT, HOLE, Literal
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join

_APP = ("app", "src/app")
_PAGES = ("pages", "src/pages")
_MIDDLEWARE = ("middleware", "src/middleware", "proxy", "src/proxy")
_SERVER = "use server"
_ALL_BUT = re.compile(r"/\(\(\?!(.*)\)\.\*\)")  # the matcher `/((?!api|static).*)`
_PLAIN = re.compile(r"[\w/.:*+?-]+")
_REST = re.compile(r"(?::\w+[*+]|\(\.\*\))$")


class NextJs(FileRoutes):
    NAME = "Next.js"
    PACKAGES = names("next")
    MARKS = names("NextResponse NextRequest NextApiRequest NextPage getServerSideProps")
    FILES = names("next.config.js next.config.mjs next.config.cjs next.config.ts")
    WORDS = frozenset({_SERVER})

    def paths(self) -> Iterator[str]:
        sources = self.evaluator.files.sources
        for path in self.files_in(_APP + _PAGES):
            is_route = self.place(path, _APP)[-1:] in (["route"], ["page"])
            if path.endswith(SCRIPTS) and (is_route or self.place(path, _PAGES)):
                yield path
        stems = (join(root, stem) for root in self.configs or [""] for stem in _MIDDLEWARE)
        yield from filter(sources.has, (stem + suffix for stem in stems for suffix in SCRIPTS))

    def base(self, path: str) -> str:
        given = self.option(path, "basePath")
        return given.text if given and HOLE not in given.text else ""

    def read(self, file: File) -> Iterator[AnyStatement]:
        stem = file.path.rpartition(".")[0]
        if steps := self.place(file.path, _APP):
            yield from self._in_app(file, steps[:-1], steps[-1])
        elif steps := self.place(file.path, _PAGES):
            yield from self._in_pages(file, steps[:-1] if steps[-1] == "index" else steps)
        elif stem in (join(self.root_of(file.path), name) for name in _MIDDLEWARE):
            yield from self._middleware(file, stem.rpartition("/")[2])
        yield from _actions(file)

    def _in_app(self, file: File, steps: list[str], name: str) -> Iterator[AnyStatement]:
        if any(step.startswith(("_", "(.")) for step in steps):  # private, or another's URL
            return
        shown = [step for step in steps if not step.startswith("@")]
        if name == "route":
            yield from self.by_method(file, shown)
        elif name == "page":
            yield from self.exported_route(file, DEFAULT_EXPORT, shown, ("GET",), is_page=True)
            page, line = self.export(file, DEFAULT_EXPORT)
            for folder in list(folders_above(file.path))[: len(steps) + 1]:
                if layout := self.script(join(folder, "layout")):
                    key, line = self.export(layout, DEFAULT_EXPORT)
                    yield Edge(layout.path, line, "hook", page, key, "a layout around it", True)

    def _in_pages(self, file: File, steps: list[str]) -> Iterator[AnyStatement]:
        if steps[:1] == ["api"]:
            yield from self.exported_route(file, DEFAULT_EXPORT, steps, ())
        elif steps not in (["_app"], ["_document"], ["_error"]):
            yield from self.exported_route(file, DEFAULT_EXPORT, steps, ("GET",), is_page=True)
            page, _ = self.export(file, DEFAULT_EXPORT)
            for name in ("getServerSideProps", "getStaticProps"):
                key, line = self.export(file, name)
                yield Edge(file.path, line, "hook", page, key, "gives it its props", True)

    def _middleware(self, file: File, name: str) -> Iterator[Hook]:
        key, line = max(self.export(file, name), self.export(file, DEFAULT_EXPORT))
        place = file.path, line, self.application(file.path), key, MIDDLEWARE
        matchers = self.exported(file, "config").field("matcher")
        if not matchers:
            yield Hook(*place)
        for matcher in matchers.items:
            text = matcher.text or matcher.field("source").text
            if all_but := _ALL_BUT.fullmatch(text):
                starts = (start.replace("\\", "") for start in all_but[1].split("|"))
                without = (urls.joined(f"/{s}", "{*}") for s in starts if _PLAIN.fullmatch(s))
                yield Hook(*place, without=tuple(without))
            elif _PLAIN.fullmatch(_REST.sub("", text)):  # any other expression is left out
                yield Hook(*place, within=(urls.pattern(_REST.sub("{*}", text)),))


class NextJsSettings(FileRoutes):
    NAME = "Next.js: settings"
    MARKS, FILES = NextJs.MARKS, NextJs.FILES
    WORDS = names("env")

    def read(self, file: File) -> Iterator[Edge]:
        if defined := self.option(file.path, "env"):
            yield from settings_read(self, file, defined.fields)


def _actions(file: File) -> Iterator[Entry]:
    """The directive marks the function that it begins, or all that its file exports."""
    tables = [file.definition(host).table for host in file.hosts_of(_SERVER)]
    literals = (x for table in tables for x in table.expressions if isinstance(x, Literal))
    for line in sorted({literal.line for literal in literals if literal.text == _SERVER}):
        outermost = (d for d in file.inside(file.top) if d.parent is file.top)
        for action in file.around(line)[-1:] or (d for d in outermost if not d.detail.is_private):
            symbol = action.symbol
            if action.is_callable and line <= symbol.head_end + 1:
                yield Entry(
                    file.path, symbol.line, "event", f"server action {symbol.name}", action.key
                )
