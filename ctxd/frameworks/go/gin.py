"""Gin's routes, groups and middleware, and the structs that it fills from a request."""

from collections.abc import Iterator

from ctxd.frameworks.clients import METHODS, method_of
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.go.shared import GoRouters, pattern, qualified
from ctxd.frameworks.statements import AnyStatement, Edge, Router
from ctxd.resolve.core.files import File


class Gin(GoRouters):
    NAME = "Gin"
    PACKAGES = names("github.com/gin-gonic")
    SERVES = True
    MARKS = names("gin")
    WORDS = frozenset(METHODS) | names("Any Handle Match Use Group")

    def added(
        self, call: Code, router: Router, stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        given = call.arguments
        match call.name:
            case "Use":
                yield from self.hooks(call, router, given)
            case "Group":
                yield from self.hooks(call, self.router(call, stated), given[1:])
            case "Handle" | "Match" if len(given) > 2:
                listed = list(given[0].fields.values()) or given[:1]
                methods = tuple(map(method_of, listed))
                if all(methods):
                    yield from self.route(call, router, methods, pattern(given[1]), given[2:])
            case name if name in (*METHODS, "Any"):
                methods = () if name == "Any" else (name,)
                yield from self.route(call, router, methods, pattern(given[0]), given[1:])


class GinBinding(Framework):
    NAME = "Gin: binding"
    MARKS = names("gin")
    WORDS = frozenset(
        verb + source
        for verb in ("Bind", "ShouldBind", "MustBind")
        for source in ("", "JSON", "Query", "Uri", "Header", "XML", "With", "BodyWith")
    )

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, self.WORDS):
            if qualified(call.receiver) == "gin.Context":
                filled = call.argument(0)
                # A helper that takes any struct binds it on behalf of each of its callers.
                for given in [filled] if filled.kind else filled.passed:
                    if kind := given.kind:
                        site = call if given is filled else given
                        why = "what the request is checked against"
                        yield Edge(site.path, site.line, "schema", site.holder, kind.key, why)
