"""Frameworks whose routes are added to router objects, which are then mounted on each other."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks import urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework
from ctxd.frameworks.statements import ROOT, AnyStatement, Mount, Router
from ctxd.languages.facts import Call

MOST_STEPS = 12  # through parameters and results, from a router's use to where it is made


class RouterFramework(Framework):
    APPLICATIONS: ClassVar[frozenset[str]] = frozenset()  # calls that make an outermost router
    ROUTERS: ClassVar[frozenset[str]] = frozenset()  # calls that make one that is to be mounted
    GROUPS: ClassVar[frozenset[str]] = frozenset()  # methods that make one inside their receiver
    CHAINED: ClassVar[frozenset[str]] = frozenset()  # methods that give their receiver back

    def maker(self, source: Code) -> str:
        """What `APPLICATIONS` and `ROUTERS` know some code as."""
        return source.name if source.call else ""

    def is_surely_router(self, source: Code) -> bool:
        """Whether a parameter or a field is a router, even if what it is given is not found."""
        return False

    def given(self, source: Code) -> list[Code]:
        """What a parameter or a field is given."""
        return source.passed

    def prefix(self, made: Code) -> str:
        """What a router that some call makes puts before its routes."""
        return urls.pattern(made.argument(0).text) if made.name in self.GROUPS else ""

    def router(self, code: Code, stated: list[AnyStatement], steps: int = MOST_STEPS) -> Router:
        """The router that some code stands for; "" if it is none of this framework's.

        The mounts that lead from it to where it is made are added to `stated`.
        """
        source = code.source
        while source.call and source.name in self.CHAINED:
            source = source.receiver.source
        if not source or not steps:
            return ""
        identity, place = source.identity, (source.path, source.line)
        if (maker := self.maker(source)) in self.APPLICATIONS | self.ROUTERS:
            outer = [self.whole(identity)]
            if maker in self.APPLICATIONS:
                stated.append(Mount(*place, ROOT, self.whole(identity), is_default=True))
        elif source.call and source.name in self.GROUPS:
            outer = [found] if (found := self.router(source.receiver, stated, steps - 1)) else []
        elif source.call:
            return self.router(source.returned, stated, steps - 1)
        else:
            passed = [(g, self.router(g, stated, steps - 1)) for g in self.given(source)]
            if mounts := [Mount(*_handed(g, source), r, identity) for g, r in passed if r]:
                stated += mounts
                return identity
            outer = [self.whole(identity)] if self.is_surely_router(source) else []
        stated += [Mount(*place, router, identity, self.prefix(source)) for router in outer]
        return identity if outer else ""

    def whole(self, router: Router) -> Router:
        """A router with its own prefix, as it is mounted."""
        return f"{router} whole"

    def mounted(
        self, call: Code, child: Code, prefix: str, namespace: str = ""
    ) -> Iterator[AnyStatement]:
        """For a call that mounts `child` on its receiver."""
        stated: list[AnyStatement] = []
        outer, inner = self.router(call.receiver, stated), self.router(child, stated)
        if outer and inner:
            yield from stated
            yield Mount(call.path, call.line, outer, self.whole(inner), prefix, namespace)


def _handed(given: Code, taker: Code) -> tuple[str, int]:
    """Where a router is passed on, which decides the middleware that it has by then."""
    for ref, expression in enumerate(given.table.expressions):
        if isinstance(expression, Call) and given.ref in expression.arguments:
            call = given.at(ref)
            if any(called.table is taker.table for called in call.definitions):
                return call.path, call.line
    return given.path, max(given.line, given.table.host.symbol.end_line)
