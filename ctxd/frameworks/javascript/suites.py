"""The hooks of Jest, Vitest and their kin, which hold for the suite around them."""

from collections.abc import Iterator
from math import inf

from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.languages.facts import Call, Defined, Function
from ctxd.languages.paths import is_test
from ctxd.resolve import span_of
from ctxd.resolve.core.files import File


class Suites(Framework):
    NAME = "test suites"
    WORDS = names("before beforeEach beforeAll")

    def read(self, file: File) -> Iterator[Edge]:
        top = file.top.table
        if not is_test(file.path):
            return
        callbacks = [x.lines for x in top.expressions if isinstance(x, Function)]
        arguments = {ref for x in top.expressions if isinstance(x, Call) for ref in x.arguments[1:]}
        given = (top.expressions[ref] for ref in sorted(arguments))
        tests = [file.definition(x.symbol) for x in given if isinstance(x, Defined)]
        for call in self.calls(file, self.WORDS):
            hook = call.arguments[-1].function if call.table is top and call.arguments else ""
            own = span_of(hook)
            suites = (s for s in callbacks if s[0] <= call.line <= s[1] and (file.path, *s) != own)
            first, last = max(suites, default=(1, inf))
            for test in (test for test in tests if hook and first <= test.symbol.line <= last):
                yield Edge(file.path, call.line, "hook", test.key, hook, "runs before it")
