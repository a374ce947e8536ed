"""What Go's routers share. Each is an `http.Handler`, so they can hold each other."""

import re
from collections.abc import Iterator

from ctxd.frameworks import loops, urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.handlers import MIDDLEWARE, MOST_WRAPPERS, HandlerFramework, Served, middleware
from ctxd.frameworks.routers import MOST_STEPS
from ctxd.frameworks.statements import AnyStatement, Hook, Router
from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.workspace.files import parent_of

_VERSION = re.compile(r"/v\d+(?=\.)")
_SERVE = "ServeHTTP"
_REQUEST_TYPES = names("Context Request ResponseWriter")
_ROUTER_TYPES = names(
    "gin.Engine gin.RouterGroup gin.IRouter gin.IRoutes chi.Router chi.Mux http.ServeMux"
)


class GoRouters(HandlerFramework):
    APPLICATIONS = names("gin.New gin.Default gin.CreateTestContext")
    ROUTERS = names("chi.NewRouter chi.NewMux http.NewServeMux")
    GROUPS = names("Group Route With")
    CHAINED = names("Use")

    def read(self, file: File) -> Iterator[AnyStatement]:
        for written in self.calls(file, self.WORDS):
            stated: list[AnyStatement] = []
            if written.arguments and (router := self.receiving(written, stated)):
                for call in loops.turns(written):
                    yield from self.added(call, router, stated)
                yield from stated

    def receiving(self, call: Code, stated: list[AnyStatement]) -> Router:
        """The router that a call adds to. `Get` is a common name, so the cheap test comes first."""
        may_add = len(call.arguments) > 1 or call.name in self.GROUPS | self.CHAINED
        return self.router(call.receiver, stated) if may_add else ""

    def added(
        self, call: Code, router: Router, stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        raise NotImplementedError

    def hooks(self, call: Code, router: Router, given: list[Code]) -> Iterator[Hook]:
        for code in given:
            yield Hook(call.path, call.line, router, middleware(code), MIDDLEWARE, only_below=True)

    def maker(self, source: Code) -> str:
        return qualified(source) if source.call else ""

    def prefix(self, made: Code) -> str:
        first = made.argument(0)
        has_path = made.call and made.name in ("Group", "Route") and not first.function
        return pattern(first) if has_path else ""

    def router(self, code: Code, stated: list[AnyStatement], steps: int = MOST_STEPS) -> Router:
        return super().router(_without_error(code), stated, steps)

    def served(self, code: Code, stated: list[AnyStatement], steps: int = MOST_WRAPPERS) -> Served:
        return super().served(_without_error(code), stated, steps)

    def is_surely_router(self, source: Code) -> bool:
        return qualified(source) in _ROUTER_TYPES

    def given(self, source: Code) -> list[Code]:
        if not isinstance(source.expression, facts.Instance):
            return []
        if source.table.host.symbol.kind == "field":
            return self._written_to(source)
        return source.passed or (_callers_back(source) if self.is_surely_router(source) else [])

    def _written_to(self, declared: Code) -> list[Code]:
        field, files = declared.table.host, self.evaluator.files
        paths = files.sources.mentioning(field.symbol.name, field.symbol.owner)
        package = (path for path in paths if parent_of(path) == field.file.folder)
        return [
            Code(self.evaluator, mention.table, mention.written.assigned)
            for file in files.each(package, field.file)
            for mention in mentions.of_name(file, field.symbol.name)
            if isinstance(mention.written, facts.Member) and mention.written.assigned
            if field in mention.targets(self.evaluator)
        ]

    def served_by_object(self, code: Code, stated: list[AnyStatement]) -> Served:
        kind = code.kind
        method = self.find(kind, _SERVE) if kind and kind.is_type else None
        if method is None or method.file.is_library:
            return Served()
        # A server's own type often only hands each request to the router that it holds.
        for call in self.calls(method.file, {_SERVE}):
            if call.table is method.table and (router := self._held(call.receiver, stated)):
                return Served(router=router)
        return Served(method.key)

    def _held(self, field: Code, stated: list[AnyStatement]) -> Router:
        given = self.given(field.source)
        return self.router(given[0] if len(given) == 1 else field, stated)

    def may_wrap(self, call: Code, given: Code) -> bool:
        if not self.is_factory(call):
            return True
        function = given.definition.function if given.definition else given.source.expression
        if given.call or not isinstance(function, facts.Function):
            return True
        table = given.definition.table if given.definition else given.source.table
        taken = (Code(self.evaluator, table, ref).name for ref in function.parameters)
        return not _REQUEST_TYPES.isdisjoint(taken)

    def is_factory(self, call: Code) -> bool:
        return call.returned.name in ("Handler", "HandlerFunc")


def _without_error(code: Code) -> Code:
    """For `r` of `r, err := f()`, the call."""
    source = code.source
    if isinstance(part := source.expression, facts.Part) and part.position == 0:
        return source.at(part.of)
    return code


def _callers_back(parameter: Code) -> list[Code]:
    """For the parameter of a callback, as in `Route("/a", func(r Router) {})`, that call."""
    expressions = list(enumerate(parameter.table.expressions))
    callbacks = {
        ref
        for ref, function in expressions
        if isinstance(function, facts.Function) and parameter.ref in function.parameters
    }
    return [
        parameter.at(ref)
        for ref, call in expressions
        if isinstance(call, facts.Call) and not callbacks.isdisjoint(call.arguments)
    ]


def qualified(code: Code) -> str:
    """Such as "chi.Router", whatever the file calls the package."""
    return _VERSION.sub("", code.origin).rpartition("/")[2]


def pattern(given: Code) -> str:
    return urls.pattern(next(iter(given.texts), facts.HOLE))
