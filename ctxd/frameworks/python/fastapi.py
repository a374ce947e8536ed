"""FastAPI's routes, dependencies and background tasks."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.routers import RouterFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Entry, Hook, Route
from ctxd.languages.facts import HOLE, Instance, Parameter, Ref
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Values, union

_VERBS = {method.lower(): (method,) for method in METHODS}
_ROUTES = frozenset(_VERBS) | names("api_route route websocket")
_DEPENDS = names("Depends Security")
_A_DEPENDENCY = "a dependency that runs before it"


class FastApi(RouterFramework):
    NAME = "FastAPI"
    PACKAGES = names("fastapi")
    SERVES = True
    MARKS = names("FastAPI APIRouter")
    WORDS = _ROUTES | _DEPENDS | names("include_router add_api_route add_task FastAPI")
    CALLS = _DEPENDS
    APPLICATIONS = names("FastAPI Starlette")
    ROUTERS = names("APIRouter")

    def result(self, table: Table, call: Ref) -> Values:
        found = Code(self.evaluator, table, call).argument(0, "dependency").definition
        given = self.evaluator.calls.result_of(found) if found and found.is_callable else []
        elements = self.evaluator.members.elements
        return union(elements([v], table.file.rules) if _is_generator(v) else [v] for v in given)

    def prefix(self, made: Code) -> str:
        return _prefix(made.argument(None, "prefix"))

    def read(self, file: File) -> Iterator[AnyStatement]:
        for function, call in self.decorated(file, _ROUTES):
            yield from self._route(call, function.key)
        for function, call in self.decorated(file, {"middleware", "on_event"}):
            if call.name == "on_event":
                yield Entry(file.path, call.line, "event", call.argument(0).text, function.key)
            else:
                yield from self._hooks(
                    call, call.receiver, [function.key], "middleware that runs for it"
                )
        for call in self.calls(
            file,
            names("include_router mount add_api_route add_task APIRouter FastAPI add_middleware"),
        ):
            yield from self._call(call)
        for function in (d for d in file.inside(file.top) if d.is_callable):
            for declared in self.parameters(function).values():
                for key in self._dependencies(_markers(declared)):
                    yield Edge(
                        file.path, function.symbol.line, "hook", function.key, key, _A_DEPENDENCY
                    )

    def _call(self, call: Code) -> Iterator[AnyStatement]:
        listed = self._dependencies(call.argument(None, "dependencies").items)
        match call.name:
            case "include_router":
                child = call.argument(0, "router")
                yield from self.mounted(call, child, _prefix(call.argument(None, "prefix")))
                yield from self._hooks(call, child, listed, _A_DEPENDENCY)
            case "mount":
                yield from self.mounted(
                    call, call.argument(1, "app"), _prefix(call.argument(0, "path"))
                )
            case "add_api_route":
                yield from self._route(call, call.argument(1, "endpoint").function)
            case "add_task":
                task = call.argument(0, "func").function
                yield Edge(
                    call.path, call.line, "event", call.holder, task, "runs after the response"
                )
            case "add_middleware":
                kind = call.argument(0).kind
                found = kind and (self.find(kind, "dispatch") or self.find(kind, "__call__"))
                keys = [found.key] if found else []
                yield from self._hooks(call, call.receiver, keys, "middleware that runs for it")
            case _:
                yield from self._hooks(call, call, listed, _A_DEPENDENCY)

    def _route(self, call: Code, handler: Key) -> Iterator[AnyStatement]:
        stated: list[AnyStatement] = []
        if router := self.router(call.receiver, stated):
            given = tuple(item.text.upper() for item in call.argument(None, "methods").items)
            pattern = _prefix(call.argument(0, "path"))
            name = call.argument(None, "name").text or handler.rpartition("/")[2]
            yield from stated
            yield Route(
                call.path, call.line, router, _VERBS.get(call.name, given), pattern, handler, name
            )
            for key in self._dependencies(call.argument(None, "dependencies").items):
                yield Edge(call.path, call.line, "hook", handler, key, _A_DEPENDENCY)

    def _hooks(self, call: Code, router: Code, keys: list[Key], why: str) -> Iterator[Hook]:
        if keys and (found := self.router(router, [])):
            yield from (Hook(call.path, call.line, found, key, why) for key in keys)

    def _dependencies(self, markers: list[Code]) -> list[Key]:
        given = (marker.argument(0, "dependency") for marker in markers if marker.name in _DEPENDS)
        return [key for code in given if (key := code.function or self._runner(code.kind))]

    def _runner(self, kind: Definition | None) -> Key:
        return (self.find(kind, "__call__") or kind).key if kind else ""


def _markers(declared: Code) -> list[Code]:
    """A parameter's default, and what `Annotated` adds to its type, perhaps through an alias."""
    expression = declared.expression
    if isinstance(expression, Parameter):
        return declared.at(expression.default).sources
    written = declared.at(expression.of) if isinstance(expression, Instance) else declared
    return [*declared.sources, *(a for source in written.sources for a in source.type_arguments)]


def _prefix(given: Code) -> str:
    return urls.pattern(next(iter(given.texts), HOLE if given else ""))


def _is_generator(value: object) -> bool:
    return isinstance(value, Foreign) and value.name.endswith(("Iterator", "Generator"))
