"""The minimal APIs of ASP.NET Core: `MapGet` and its like, groups, and endpoint filters."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import calling_back, chain, strings, type_names
from ctxd.frameworks.clients import METHODS, method_of
from ctxd.frameworks.code import Code
from ctxd.frameworks.dotnet.shared import PipelineFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.routers import MOST_STEPS, RouterFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Hook, Route, Router
from ctxd.resolve import Key
from ctxd.resolve.core.files import File

_MAPS = {f"Map{method.title()}": (method,) for method in METHODS[:5]} | {"MapMethods": ()}
_A_FILTER = "a filter that runs for it"


class MinimalApis(PipelineFramework, RouterFramework):
    NAME = "ASP.NET Core: minimal APIs"
    MARKS = frozenset(_MAPS)
    WORDS = MARKS | {"AddEndpointFilter"}
    APPLICATIONS = names("WebApplication")
    GROUPS = names("MapGroup")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, _MAPS):
            yield from self._route(call)
        for call in self.calls(file, {"AddEndpointFilter"}):
            kind = self.class_given(call)
            invoked = [method.key for method in self.methods_named(kind, {"InvokeAsync"})]
            mapped = next((c for c in reversed(chain(call)) if c.name in _MAPS), None)
            for key in invoked or filter(None, [call.argument(0).function]):
                if mapped:
                    yield Edge(file.path, call.line, "hook", _handler(mapped), key, _A_FILTER)
                elif group := self.router(call.receiver, []):
                    yield Hook(file.path, call.line, group, key, _A_FILTER)

    def _route(self, call: Code) -> Iterator[AnyStatement]:
        stated: list[AnyStatement] = []
        handler = _handler(call)
        if not handler:
            return
        router = self.router(call.receiver, stated) or call.identity
        written = [code for code in call.arguments[:2] if not code.function][:1]
        listed = call.argument(1).listed if call.name == "MapMethods" else []
        methods = _MAPS[call.name] or tuple(filter(None, map(method_of, listed)))
        yield from stated
        for text in strings(call.argument(None, "pattern"), *written) or [""]:
            pattern = urls.pattern(text).rstrip("/")
            yield Route(call.path, call.line, router, methods, pattern, handler)
        yield from (hook.to(handler) for hook in self.shared_hooks(call.table.file))

    # Tracing a group to its application

    def router(self, code: Code, stated: list[AnyStatement], steps: int = MOST_STEPS) -> Router:
        source = code.source
        while source.call and source.name != "MapGroup" and not self.maker(source):
            if source.definition:  # the project's own extension, which may make a group
                return ""
            source = source.receiver.source  # a library's conventions give their receiver back
        return super().router(source, stated, steps)

    def maker(self, source: Code) -> str:
        if source.call:
            is_application = source.name == "Build" or source.receiver.name == "WebApplication"
        else:
            is_given = calling_back(source).name == "UseEndpoints"
            is_application = is_given or "WebApplication" in type_names(source)
        return "WebApplication" if is_application else ""

    def prefix(self, made: Code) -> str:
        given = strings(made.argument(0, "prefix")) if made.name == "MapGroup" else []
        return urls.pattern(given[0]).rstrip("/") if given else ""

    def is_surely_router(self, source: Code) -> bool:
        return True

    def given(self, source: Code) -> list[Code]:
        """An extension method is given its receiver."""
        host = source.table.host
        if not host.function or host.function.receiver != source.ref:
            return source.passed
        name = host.symbol.name
        calls = (c for file in self.mentioning(host.file, name) for c in self.calls(file, {name}))
        return [call.receiver for call in calls if host in call.definitions]


def _handler(call: Code) -> Key:
    """It comes last, but the project's own overloads may take it first."""
    given = [call.argument(None, "handler"), *reversed(call.arguments)]
    return next(filter(None, (code.function for code in given)), "")
