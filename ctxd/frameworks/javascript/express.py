"""Express's routers and middleware."""

import re
from collections.abc import Iterator

from ctxd.frameworks import loops, urls
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import MIDDLEWARE, HandlerFramework, middleware
from ctxd.frameworks.statements import AnyStatement, Hook, Router
from ctxd.languages import facts
from ctxd.resolve.core.files import File
from ctxd.resolve.core.values import Closure, Declared

_VERBS = {method.lower(): (method,) for method in METHODS} | {"all": ()}
_EXPRESSION = re.compile(r"[(|+]")  # what is left of a regular expression in a path
_ROUTER_TYPES = names("express.Router express.Express express.Application express.IRouter")


class Express(HandlerFramework):
    NAME = "Express"
    PACKAGES = names("express")
    SERVES = True
    MARKS = names("express")
    WORDS = frozenset(_VERBS) | {"use"}
    ROUTERS = names("express.Router")
    APPLICATIONS = names("express")
    GROUPS = names("route")
    CHAINED = WORDS

    def maker(self, source: Code) -> str:
        return _origin(source) if source.call else ""

    def is_surely_router(self, source: Code) -> bool:
        if not isinstance(source.expression, facts.Parameter):
            return _origin(source) in _ROUTER_TYPES
        function = source.table.file.definition(source.expression.scope).function
        named = zip(function.parameters, function.names, strict=False) if function else ()
        return dict(named).get(source.ref) in ("app", "router")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for written in self.calls(file, self.WORDS):
            stated: list[AnyStatement] = []
            if _may_add(written) and (router := self.router(written.receiver, stated)):
                for call in loops.turns(written):
                    yield from self._added(call, router, stated)
                yield from stated

    def _added(
        self, call: Code, router: Router, stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        first, *rest = call.arguments
        texts = [text for item in first.items for text in item.texts]
        has_path = bool(texts) or (call.name != "use" and not _is_on_route(call))
        if call.name == "use" and rest and not (texts or middleware(first) or first.source.call):
            has_path = not isinstance(first.source.expression, facts.Builtin)  # one that is unknown
        paths = [urls.pattern("/*" if text == "*" else text) for text in texts or [facts.HOLE]]
        paths = [path for path in paths if not _EXPRESSION.search(path)]
        chain = [item for given in (rest if has_path else call.arguments) for item in _flat(given)]
        for path in (paths if has_path else [""]) if chain else ():
            if call.name == "use" or (call.name == "all" and not has_path):
                yield from self._used(call, router, path, chain, stated)
            else:
                yield from self.route(call, router, _VERBS[call.name], path, chain)

    def _used(
        self, call: Code, router: Router, path: str, chain: list[Code], stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        within = (path if path.endswith("*}") else urls.joined(path, "{*}"),) if path else ()
        for given in chain:
            if (served := self.served(given, stated)).router:
                yield from self.mount(call, router, served, path)
            elif key := middleware(given):
                is_for_errors = self._parameter_count(given) == 4
                why = "handles its errors" if is_for_errors else MIDDLEWARE
                yield Hook(call.path, call.line, router, key, why, not is_for_errors, within)

    def _parameter_count(self, function: Code) -> int:
        for value in function.values:
            if isinstance(value, Closure):
                return len(value.function.parameters)
            if isinstance(value, Declared):
                return self.evaluator.calls.parameter_count(value.definitions[0])
        return 0


def _origin(code: Code) -> str:
    return code.origin.replace(f".{facts.DEFAULT_EXPORT}", "")


def _may_add(call: Code) -> bool:
    """`get` is a common name, so this is told without resolving anything."""
    given = call.arguments
    if not given or isinstance(given[-1].expression, facts.Literal | facts.Record):
        return False
    if call.name == "use" or _is_on_route(call):
        return True
    path = given[0].expression
    is_key = isinstance(path, facts.Literal) and not path.text.startswith(("/", "*", facts.HOLE))
    # A regular expression leaves no fact.
    return len(given) > 1 and bool(given[0]) and not (is_key and given[0].text)


def _is_on_route(call: Code) -> bool:
    while call.call and call.name in _VERBS:
        call = call.receiver
    return call.name == "route"


def _flat(given: Code) -> list[Code]:
    """Middleware may come in lists."""
    if isinstance(given.expression, facts.Element) and not given.known:
        given = given.at(given.expression.of)
    is_list = isinstance(given.source.expression, facts.Builtin)
    return given.items if is_list else [given]
