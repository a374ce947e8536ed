"""axum's routers, which are built by chains of calls, and their layers."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.handlers import MIDDLEWARE
from ctxd.frameworks.statements import ROOT, AnyStatement, Edge, Hook, Mount, Route, Router
from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve import Key
from ctxd.resolve.core.files import File

MOST_STEPS = 64  # from a router's use to where it is made

_VERBS = {method.lower(): (method,) for method in METHODS} | {"any": ()}
_LAYERS = names("layer route_layer")
_ADDING = names("route nest nest_service merge")
_THE_SAME = _ADDING | names(
    "route_service fallback fallback_service method_not_allowed_fallback with_state clone into "
    "into_make_service into_make_service_with_connect_info unwrap expect"
)
_FROM_FUNCTION = names("from_fn from_fn_with_state map_request map_request_with_state map_response")


class Axum(Framework):
    NAME = "axum"
    SERVES = True
    MARKS = names("axum")
    WORDS = _ADDING | {"serve"}

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, self.WORDS):
            stated: list[AnyStatement] = []
            place, given = (call.path, call.line), call.arguments
            if not given:
                continue
            if call.name == "serve":
                if not is_test(call.path) and (child := self._router(given[-1], stated)):
                    stated.append(Mount(*place, ROOT, child))
            elif router := self._router(call.receiver, stated):
                path = urls.pattern(given[0].text or facts.HOLE) if len(given) > 1 else ""
                if call.name == "route":
                    stated += self._routes(given[-1], router, path)
                elif child := self._router(given[-1], stated):
                    stated.append(Mount(*place, router, child, path))
            yield from stated
        for maker in file.inside(file.top):
            result = self.code(maker, maker.function.returns if maker.function else facts.UNKNOWN)
            if result.name == "Router":
                self._router(result, stated := [])  # for its last layers, even if it is not mounted
                yield from stated

    def _router(self, code: Code, stated: list[AnyStatement], steps: int = MOST_STEPS) -> Router:
        """A layer makes a new router around its receiver, so that later routes go without it."""
        routers: list[Code] = []
        source = code.source
        while source.call and source.name in _THE_SAME | _LAYERS | {"Ok"}:
            routers += [source] if source.name in _LAYERS else []
            source = (source.argument(0) if source.name == "Ok" else source.receiver).source
        if source.call and source.receiver.name == "Router":
            inner = source.identity
        else:
            given = [source.returned] if source.call else source.passed
            inner = self._router(given[0], stated, steps - 1) if steps and len(given) == 1 else ""
            routers += [source] if source.call else []  # each call gets a router of its own
        for outer in reversed(routers) if inner else ():
            stated.append(Mount(outer.path, outer.line, outer.identity, inner))
            # Its hooks go on the inner router, as routes may still be added to the outer one.
            stated += [Hook(outer.path, outer.line, inner, k, MIDDLEWARE) for k in _layers(outer)]
            inner = outer.identity
        return inner

    def _routes(self, chain: Code, router: Router, path: str) -> Iterator[AnyStatement]:
        """From `get(a).layer(x).post(b)`, last call first."""
        layers: list[Key] = []
        while (call := chain.source).call:
            layers += _layers(call)
            if call.name in _VERBS:
                handler = call.argument(0)
                key = handler.function or handler.receiver.function
                yield Route(call.path, call.line, router, _VERBS[call.name], path, key)
                for layer in (*layers, *_layers(handler)):
                    yield Edge(call.path, call.line, "hook", key, layer, MIDDLEWARE)
            chain = call.receiver


def _layers(call: Code) -> Iterator[Key]:
    """The project's own middleware that a call of `layer` adds, through any `ServiceBuilder`."""
    layer = call.argument(0).source if call.name in _LAYERS else call.at(facts.UNKNOWN)
    while layer.call and layer.name in _LAYERS:
        yield from _layers(layer)
        layer = layer.receiver.source
    if layer.name in _FROM_FUNCTION:
        yield from (given.function for given in layer.arguments[-1:])
    elif layer and (own := layer.kind or layer.definition):
        yield own.key
