"""chi's routes, subrouters and middleware."""

from collections.abc import Iterator

from ctxd.frameworks.clients import METHODS, method_of
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.go.shared import GoRouters, pattern
from ctxd.frameworks.statements import AnyStatement, Mount, Router

_VERBS = {method.title(): (method,) for method in METHODS}


class Chi(GoRouters):
    """`Handle` and `HandleFunc` are as in net/http."""

    NAME = "chi"
    PACKAGES = names("github.com/go-chi")
    SERVES = True
    MARKS = names("chi")
    WORDS = frozenset(_VERBS) | names("Method MethodFunc Use With Group Route Mount")

    def added(
        self, call: Code, router: Router, stated: list[AnyStatement]
    ) -> Iterator[AnyStatement]:
        given = call.arguments
        match call.name:
            case "Use":
                yield from self.hooks(call, router, given)
            case "With":
                yield from self.hooks(call, self.router(call, stated), given)
            case "Group" | "Route":
                filler = given[-1].definition
                if filler and filler.is_callable and not given[-1].call:
                    inner = self.router(call, stated)
                    for parameter in self.parameters(filler).values():
                        child = self.whole(parameter.identity)
                        yield Mount(call.path, call.line, inner, child)
            case "Mount":
                served = self.served(given[1], stated)
                if served.router:
                    yield from self.mount(call, router, served, pattern(given[0]))
                else:
                    yield from self.route(call, router, (), pattern(given[0]), given[1:])
            case "Method" | "MethodFunc":
                if len(given) > 2 and (method := method_of(given[0])):
                    yield from self.route(call, router, (method,), pattern(given[1]), given[2:])
            case verb:
                yield from self.route(call, router, _VERBS[verb], pattern(given[0]), given[1:])
