"""The controllers of NestJS, and the middleware, guards, pipes and interceptors around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.javascript.nest_settings import NestFramework
from ctxd.frameworks.javascript.validation import ValidatingControllers
from ctxd.frameworks.wiring import Action, Attached, Scope
from ctxd.resolve import Definition
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import File


class Sort(NamedTuple):
    """A sort of hook."""

    runs: str
    why: str


_ROUTES = {method.title(): (method,) for method in METHODS} | {"All": (), "Sse": ("GET",)}
_SORTS = {
    "Guard": Sort("canActivate", "a guard that runs before it"),
    "Interceptor": Sort("intercept", "an interceptor that runs around it"),
    "Pipe": Sort("transform", "a pipe that its input passes"),
    "Filter": Sort("catch", "a filter for what it throws"),
}
_DECORATORS = {f"Use{name}s": sort for name, sort in _SORTS.items()}
_GLOBALS = {f"useGlobal{name}s": sort for name, sort in _SORTS.items()}
_TOKENS = {f"APP_{name.upper()}": sort for name, sort in _SORTS.items()}
_MIDDLEWARE = Sort("use", "middleware that runs before it")


class _Layout(NamedTuple):
    """What a program puts before its controllers' paths."""

    prefix: str
    unprefixed: tuple[Scope, ...]
    versioning: Code | None  # the call that puts versions into paths
    modules: dict[Definition, str]  # by controller


class NestControllers(NestFramework, ValidatingControllers):
    NAME = "NestJS: controllers"
    PACKAGES = names("@nestjs")
    WORDS = names("Controller")
    SHARED = frozenset(_GLOBALS | _TOKENS) | names("forRoutes NestFactory")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._layouts: dict[str, _Layout] = {}

    def actions(self, kind: Definition) -> Iterator[Action]:
        for controller in self.annotations(kind, {"Controller"}):
            given = controller.argument(0)
            prefixes = strings(given.field("path") if given.fields else given) or [""]
            outer = self._layout(kind.file).modules.get(kind, "")
            for method in self.methods(kind):
                for route in self.annotations(method, _ROUTES):
                    for path in strings(route.argument(0)) or [""]:
                        for prefix in prefixes:
                            pattern = _pattern(urls.joined(outer, urls.joined(prefix, path)))
                            yield Action(kind, method, route, _ROUTES[route.name], pattern)

    def whole(self, action: Action) -> list[str]:
        layout = self._layout(action.controller.file)
        is_bare = any(scope.covers(action) for scope in layout.unprefixed)
        versions = self._versions(action, layout.versioning) if layout.versioning else [""]
        prefix = "" if is_bare else layout.prefix
        return [urls.joined(urls.joined(prefix, v), action.pattern.rstrip("/")) for v in versions]

    def _versions(self, action: Action, versioning: Code) -> list[str]:
        options = versioning.argument(0)
        given = (
            self.annotation(action.handler, {"Version"}).argument(0)
            or self.annotation(action.controller, {"Controller"}).argument(0).field("version")
            or options.field("defaultVersion")
        )
        mark = options.field("prefix").text or "v"
        return [
            "" if item.name == "VERSION_NEUTRAL" else urls.pattern(mark * (mark != "false") + text)
            for item in given.listed
            for text in [self.default_text(item)]
        ] or [""]

    def _layout(self, file: File) -> _Layout:
        program = self.program(file)
        if program not in self._layouts:
            prefixing = self._calls_in_program(file, "setGlobalPrefix")[:1]
            versioning = self._calls_in_program(file, "enableVersioning")
            in_path = (c for c in versioning if c.argument(0).field("type").name in ("URI", ""))
            modules: dict[Definition, str] = {}
            for other in self.in_program(file, {"RouterModule"}, "register"):
                for call in self.calls(other, {"register"}):
                    if call.receiver.name == "RouterModule":
                        modules |= self._routed(call.argument(0), "")
            self._layouts[program] = _Layout(
                "".join(_pattern(self.default_text(call.argument(0))) for call in prefixing),
                self._scopes([call.argument(1).field("exclude") for call in prefixing]),
                next(in_path, None),
                modules,
            )
        return self._layouts[program]

    def _calls_in_program(self, file: File, name: str) -> list[Code]:
        return [c for other in self.in_program(file, {name}) for c in self.calls(other, {name})]

    def _routed(self, routes: Code, outer: str) -> dict[Definition, str]:
        found: dict[Definition, str] = {}
        for route in routes.items:
            prefix = urls.joined(outer, route.field("path").text)
            if module := (route.field("module") or route).kind:
                listed = self.annotation(module, {"Module"}).argument(0).field("controllers")
                found |= {kind: prefix for item in listed.items if (kind := item.kind)}
            found |= self._routed(route.field("children"), prefix)
        return found

    # Hooks

    def hooks(self, action: Action) -> Iterator[Attached]:
        for holder in (*self.lineage(action.controller), action.handler):
            for written in self.decorators(holder):
                for use in self.meant(written, _DECORATORS):
                    for given in use.arguments:
                        yield from self._hook(written, given, _DECORATORS[use.name])
        for _, _, marks in self.annotated_parameters(action.handler):
            for mark in marks:
                for given in mark.arguments:
                    yield from self._hook(mark, given, _SORTS["Pipe"])
        for field in self.constrained(action):
            for rule in self.annotations(field, {"Validate"}):
                why = "validates its input"
                yield from self.attach(rule, rule.argument(0).kind, {"validate"}, why)

    def _hook(self, site: Code, given: Code, sort: Sort) -> Iterator[Attached]:
        kind = given.kind
        yield from self.attach(site, kind, {sort.runs}, sort.why)
        if sort is _MIDDLEWARE and (function := self.evaluator.files.definition(given.function)):
            yield Attached(site.path, site.line, function, sort.why)
        for guard in [given, *(self.bases(kind) if kind else ())]:
            if guard.name == "AuthGuard" and guard.call:
                for name in strings(guard.argument(0)):
                    why = f"checks the user for the `{name}` guard"
                    yield from self.attach(site, self._strategy(site, name), {"validate"}, why)

    def _strategy(self, site: Code, name: str) -> Definition | None:
        """Passport's strategy of a name. By default, that is its package's."""
        for file in self.in_program(site.table.file, {"PassportStrategy"}):
            for kind in self.types(file):
                for base in (base for base in self.bases(kind) if base.name == "PassportStrategy"):
                    package = base.argument(0).origin.partition(".")[0]
                    if name == (base.argument(1).text or package.removeprefix("passport-")):
                        return kind
        return None

    def attached_in(self, file: File) -> Iterator[Attached]:
        for call in self.calls(file, {*_GLOBALS, "use"}):
            if call.name != "use" or (len(call.arguments) == 1 and _is_application(call.receiver)):
                for given in call.arguments:
                    yield from self._hook(call, given, _GLOBALS.get(call.name, _MIDDLEWARE))
        for _, module in self.decorated(file, {"Module"}):
            for provider in module.argument(0).field("providers").items:
                token = provider.field("provide")
                given = provider.field("useClass") or provider.field("useExisting")
                if token.name in _TOKENS:
                    yield from self._hook(token, given, _TOKENS[token.name])
        for links in self.chains(file, {"forRoutes"}):
            only = self._scopes(links[-1].arguments, with_subpaths=True)
            but = self._scopes([a for c in links if c.name == "exclude" for a in c.arguments])
            for applied in [call for call in links if call.name == "apply"][-1:]:
                for given in applied.arguments:
                    for hook in self._hook(applied, given, _MIDDLEWARE):
                        yield hook._replace(only=only, but=but)

    def _scopes(self, given: list[Code], *, with_subpaths: bool = False) -> tuple[Scope, ...]:
        """Middleware for a path and no single method also runs for the paths below it."""
        found = []
        for item in (item for code in given for item in code.items):
            method = item.field("method").name.replace("ALL", "")
            if controller := item.kind:
                found.append(Scope(controller=controller.key))
            for text in (item.field("path") or item).texts:
                pattern = _pattern(text)
                is_open = with_subpaths and not item.fields and not pattern.endswith("*}")
                found.append(Scope(urls.joined(pattern, "{*}") if is_open else pattern, method))
        return tuple(found)


def _pattern(written: str) -> str:
    return urls.pattern(re.sub(r"/?(?:\(\.\*\)|\{/?\*\w*\})$", "/*", "/" + written.lstrip("/")))


def _is_application(code: Code) -> bool:
    return code.source.receiver.name == "NestFactory"
