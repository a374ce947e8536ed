"""Angular's `inject`, and the interceptors that the requests of its `HttpClient` pass."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import type_names
from ctxd.frameworks.clients import METHODS
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.javascript.providers import provided, providers
from ctxd.frameworks.statements import Edge
from ctxd.frameworks.wiring import Attached, ProgramFramework
from ctxd.languages.facts import Ref
from ctxd.languages.paths import is_test
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Object, Values, instances

_AN_INTERCEPTOR = "an interceptor that its request passes"


class AngularServices(ProgramFramework):
    NAME = "Angular: services"
    MARKS = names("HTTP_INTERCEPTORS withInterceptors")
    WORDS = names("HttpClient")
    CALLS = names("inject")
    STARTS = names("bootstrapApplication bootstrapModule")
    SHARED = MARKS

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        asked = code.argument(0).values if code.origin.startswith("@angular/") else []
        return instances([v for v in asked if isinstance(v, Object | Foreign) and v.is_type])

    def read(self, file: File) -> Iterator[Edge]:
        verbs = {"request", *(method.lower() for method in METHODS)}
        for call in self.calls(file, verbs) if not is_test(file.path) else ():
            if "HttpClient" in type_names(call.receiver):
                yield from (hook.to(call.holder) for hook in self.shared_hooks(file))

    def attached_in(self, file: File) -> Iterator[Attached]:
        for provider in providers(self, file):
            if provider.field("provide").name == "HTTP_INTERCEPTORS":
                given = provided(provider)
                yield from self.attach(given, given.kind, {"intercept"}, _AN_INTERCEPTOR)
        for call in self.calls(file, {"withInterceptors"}):
            for function in filter(None, (item.definition for item in call.argument(0).listed)):
                yield Attached(call.path, call.line, function, _AN_INTERCEPTOR)
