"""The pages of Nuxt and the server routes of Nitro, their middleware and their settings."""

from collections.abc import Iterator

from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import MIDDLEWARE
from ctxd.frameworks.javascript.environment import setting
from ctxd.frameworks.javascript.file_routes import SCRIPTS, FileRoutes
from ctxd.frameworks.statements import AnyStatement, Edge, Hook
from ctxd.languages.facts import DEFAULT_EXPORT, Member
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join

_SERVER = ("server", "src/server")
_SERVED = ("api", "routes", "middleware")
_PAGES = ("pages", "app/pages", "src/pages")
_PAGE_MIDDLEWARE = ("middleware", "app/middleware", "src/middleware")


class Nuxt(FileRoutes):
    NAME = "Nuxt"
    MARKS = names("defineNuxtConfig defineNitroConfig")
    FILES = names("nuxt.config.ts nuxt.config.js nuxt.config.mjs nitro.config.ts")

    def paths(self) -> Iterator[str]:
        yield from (path for path in self.files_in(_PAGES) if path.endswith(".vue"))
        for path in self.files_in(_SERVER + _PAGE_MIDDLEWARE + _SERVED):
            is_served = "".join(self._on_server(path)[:1]) in _SERVED
            if path.endswith(SCRIPTS) and (is_served or ".global." in path):
                yield path

    def application(self, path: str) -> str:
        """Pages and the server each have middleware of their own."""
        return f"{super().application(path)} {bool(self._on_server(path))}"

    def read(self, file: File) -> Iterator[AnyStatement]:
        served = self._on_server(file.path)
        if steps := self.place(file.path, _PAGES):
            yield from self._page(file, [step for step in steps if step != "index"])
        elif served[:1] in (["api"], ["routes"]):
            name, _, method = served[-1].rpartition(".")
            methods = (method.upper(),) if name and method.upper() in METHODS else ()
            last = name if methods else served[-1]
            steps = [*served[served[0] == "routes" : -1], *([] if last == "index" else [last])]
            yield from self.exported_route(file, DEFAULT_EXPORT, steps, methods)
        else:
            key, line = self.export(file, DEFAULT_EXPORT)
            yield Hook(file.path, line, self.application(file.path), key, MIDDLEWARE)

    def _on_server(self, path: str) -> list[str]:
        """The steps to a file from the server's folder. Nitro by itself may have no such folder."""
        steps = self.place(path, _SERVER)
        if not steps and self.configs.get(self.root_of(path), "").endswith("nitro.config.ts"):
            found = (
                [folder, *inner] for folder in _SERVED if (inner := self.place(path, (folder,)))
            )
            return next(found, [])
        return steps

    def _page(self, file: File, steps: list[str]) -> Iterator[AnyStatement]:
        metas = [call.argument(0) for call in self.calls(file, {"definePageMeta"})]
        if not any(meta.field("path") for meta in metas):  # or its place says nothing
            yield from self.routes(file, steps, ("GET",), file.top.key, is_page=True)
        for named in (item for meta in metas for item in meta.field("middleware").items):
            for folder in _PAGE_MIDDLEWARE:
                if found := self.script(join(self.root_of(file.path), folder, named.text)):
                    key, _ = self.export(found, DEFAULT_EXPORT)
                    yield Edge(file.path, named.line, "hook", file.top.key, key, MIDDLEWARE, True)


class NuxtSettings(FileRoutes):
    NAME = "Nuxt: settings"
    MARKS, FILES = Nuxt.MARKS, Nuxt.FILES
    WORDS = names("useRuntimeConfig")

    def read(self, file: File) -> Iterator[Edge]:
        if config := self.option(file.path, "runtimeConfig"):
            for table, ref, written in mentions.of_names(file, _leaves(config)):
                read = Code(self.evaluator, table, ref)
                if isinstance(written, Member) and (value := self._value(read, config)):
                    yield setting(read, value)

    def _value(self, read: Code, config: Code) -> Code | None:
        """What `useRuntimeConfig().a.b` is in the configuration."""
        if read.call:
            return config if read.name in self.WORDS else None
        holder = self._value(read.receiver.source, config) if read.receiver else None
        return holder.field(read.name) if holder else None


def _leaves(config: Code, depth: int = 4) -> frozenset[str]:
    fields = config.fields.items() if depth else ()
    return frozenset(n for name, value in fields for n in _leaves(value, depth - 1) or [name])
