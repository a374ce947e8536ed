"""The controllers of routing-controllers, with their middleware, interceptors and checkers."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import middleware
from ctxd.frameworks.javascript.validation import ValidatingControllers
from ctxd.frameworks.wiring import Action, Attached
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File

_PACKAGE = "routing-controllers"
_ROUTES = {method.title(): (method,) for method in METHODS} | {"All": ()}
_RUN = names("use intercept error")
_USES = {
    "UseBefore": "middleware that runs before it",
    "UseAfter": "middleware that runs after it",
    "UseInterceptor": "an interceptor of its result",
}
_GLOBALS = {"Middleware": "middleware that runs for it", "Interceptor": _USES["UseInterceptor"]}
_CHECKERS = {"Authorized": "authorizationChecker", "CurrentUser": "currentUserChecker"}


class RoutingControllers(ValidatingControllers):
    NAME = _PACKAGE
    PACKAGES = MARKS = names(_PACKAGE)
    WORDS = names("Controller JsonController")
    STARTS = names("createExpressServer useExpressServer createKoaServer useKoaServer")
    SHARED = frozenset(_GLOBALS)

    def actions(self, kind: Definition) -> Iterator[Action]:
        for controller in filter(_is_own, self.annotations(kind, self.WORDS)):
            prefix = "".join(strings(controller.argument(0))[:1])
            for method in self.methods(kind):
                for route in self.annotations(method, _ROUTES):
                    path = urls.joined(prefix, "".join(strings(route.argument(0))[:1]))
                    yield Action(kind, method, route, _ROUTES[route.name], urls.pattern(path))

    def whole(self, action: Action) -> list[str]:
        prefix = "".join(strings(*self._options(action, "routePrefix"))[:1])
        return [urls.joined(urls.pattern(prefix), action.pattern)]

    def hooks(self, action: Action) -> Iterator[Attached]:
        marks = [mark for d in (action.controller, action.handler) for mark in self.decorators(d)]
        marks += [mark for *_, own in self.annotated_parameters(action.handler) for mark in own]
        for mark in marks:
            for given in mark.arguments if mark.name in _USES else ():
                yield from self._hook(mark, given, _USES[mark.name])
            for given in self._options(action, _CHECKERS.get(mark.name, "")):
                yield from self._hook(mark, given, f"checks `@{mark.name}`")

    def attached_in(self, file: File) -> Iterator[Attached]:
        for kind, mark in self.decorated(file, _GLOBALS):
            if _is_own(mark):
                yield from self.attach(mark, kind, _RUN, _GLOBALS[mark.name])

    def _hook(self, site: Code, given: Code, why: str) -> list[Attached]:
        if given.kind:
            return self.attach(site, given.kind, _RUN, why)
        function = self.evaluator.files.definition(key) if (key := middleware(given)) else None
        return [Attached(site.path, site.line, function, why)] if function else []

    def _options(self, action: Action, name: str) -> list[Code]:
        files = self.in_program(action.controller.file, self.STARTS) if name else []
        starts = (call for file in files for call in self.calls(file, self.STARTS))
        return [
            found for call in starts for given in call.arguments if (found := given.field(name))
        ]


def _is_own(mark: Code) -> bool:
    return mark.origin.startswith(_PACKAGE)
