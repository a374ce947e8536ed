"""Spring's functional endpoints, in Java's builder and in Kotlin's `router { }`."""

from collections.abc import Iterator

from ctxd.frameworks import urls
from ctxd.frameworks.annotated import strings
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.jvm.shared import SpringFramework
from ctxd.frameworks.statements import ROOT, Route
from ctxd.languages import facts
from ctxd.resolve.core.files import File

_ROUTES = names("route andRoute")
_NESTS = names("nest andNest path")


class SpringFunctions(SpringFramework):
    NAME = "Spring: functional endpoints"
    WORDS = names("RouterFunction RouterFunctions coRouter router")

    def read(self, file: File) -> Iterator[Route]:
        nests = self.calls(file, _NESTS)
        for call in self.calls(file, {*METHODS, *_ROUTES}):
            asked = _innermost(call.argument(0)) if call.name in _ROUTES else call
            handler = call.arguments[-1].function if call.arguments else ""
            if asked.name not in METHODS or not handler:
                continue
            own = [nest for nest in nests if nest.table is call.table and nest.arguments]
            around = [nest for nest in own if _holds(nest.arguments[-1], call)]
            prefixes = [*map(_prefix, around), asked.argument(0).text]
            pattern = self.behind_base("/" + "/".join(filter(None, map(_bare, prefixes))), file)
            # Without a lambda, what a `nest` holds is not known.
            is_known = all(nest.name == "path" or _is_lambda(nest.arguments[-1]) for nest in own)
            router = ROOT if is_known else call.holder
            yield Route(file.path, call.line, router, (asked.name,), urls.pattern(pattern), handler)


def _innermost(predicate: Code) -> Code:
    """`GET("/a")` of `GET("/a").and(accept(JSON))`."""
    return _innermost(predicate.receiver) if predicate.name == "and" else predicate


def _is_lambda(code: Code) -> bool:
    return isinstance(code.expression, facts.Function)


def _holds(block: Code, call: Code) -> bool:
    """A lambda follows its body in the table, and the call that it is given to comes before."""
    function = block.expression
    is_inside = isinstance(function, facts.Function) and function.lines[0] <= call.line
    return is_inside and call.ref < block.ref


def _prefix(nest: Code) -> str:
    """Of `path("/a", …)`, `nest(path("/a"), …)` and `"/a".nest { }`."""
    given = _innermost(nest.argument(0) if len(nest.arguments) > 1 else nest.receiver)
    if given.call:
        return given.argument(0).text if given.name == "path" else ""
    return next(iter(strings(given)), "")


def _bare(path: str) -> str:
    return path.strip("/")
