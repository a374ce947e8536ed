"""SvelteKit's routes, loaders, form actions and hooks."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import MIDDLEWARE, middleware
from ctxd.frameworks.javascript.file_routes import FileRoutes
from ctxd.frameworks.statements import AnyStatement, Edge, Hook
from ctxd.resolve import Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join

_ROUTES = ("src/routes",)
_HOOKS = "src/hooks.server"


class SvelteKit(FileRoutes):
    NAME = "SvelteKit"
    MARKS = names("sveltekit")
    FILES = names("svelte.config.js svelte.config.mjs svelte.config.ts")

    def paths(self) -> Iterator[str]:
        yield from (p for p in self.files_in(_ROUTES) if "/+page" in p or "/+server." in p)
        hooks = (self.script(join(root, _HOOKS)) for root in self.configs or [""])
        yield from (file.path for file in hooks if file)

    def read(self, file: File) -> Iterator[AnyStatement]:
        *steps, name = self.place(file.path, _ROUTES) or [""]
        if name == "+server":
            yield from self.by_method(file, steps)
        elif name.startswith("+page") and file.path.endswith(".svelte"):
            if not self._loaders(file.folder, "+page"):
                yield from self.routes(file, steps, ("GET",), file.top.key, is_page=True)
                yield from self._layouts(file, file.top.key, steps)
        elif name in ("+page", "+page.server"):
            yield from self._page_script(file, steps)
        elif not name:
            key, line = self.export(file, "handle")
            handle = self.exported(file, "handle")
            keys = map(middleware, handle.arguments) if handle.name == "sequence" else [key]
            router = self.application(file.path)
            yield from (Hook(file.path, line, router, key, MIDDLEWARE) for key in keys)

    def _page_script(self, file: File, steps: list[str]) -> Iterator[AnyStatement]:
        yield from self.exported_route(file, "load", steps, ("GET",), is_page=True)
        load, line = self.export(file, "load")
        yield from self._layouts(file, load, steps)
        if page := self.evaluator.files.first([join(file.folder, "+page.svelte")]):
            yield Edge(
                file.path, line, "template", load, page.top.key, "the page that it fills", True
            )
        for name, action in self.exported(file, "actions").fields.items():
            named = steps if name == "default" else [*steps, f"?/{name}"]
            line = action.definition.symbol.line if action.definition else action.line
            handler = self.served(action, []).handler
            yield from self.routes(file, named, ("POST",), handler, line, is_page=True)

    def _layouts(self, file: File, page: Key, steps: list[str]) -> Iterator[Edge]:
        for folder in list(folders_above(file.path))[: len(steps) + 1]:
            for path, key, line in self._loaders(folder, "+layout"):
                yield Edge(path, line, "hook", page, key, "loads for a layout around it", True)

    def _loaders(self, folder: str, stem: str) -> list[tuple[str, Key, int]]:
        files = filter(None, (self.script(join(folder, stem + end)) for end in (".server", "")))
        found = ((file.path, *self.export(file, "load")) for file in files)
        return [loader for loader in found if loader[1]]
