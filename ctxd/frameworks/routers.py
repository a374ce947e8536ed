"""Frameworks whose routes are added to router objects, which are then mounted on each other."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks import urls
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework
from ctxd.frameworks.statements import ROOT, AnyStatement, Mount, Router

MOST_STEPS = 6  # through parameters and results, from a router's use to where it is made


class RouterFramework(Framework):
    APPLICATIONS: ClassVar[frozenset[str]] = frozenset()  # calls that make an outermost router
    ROUTERS: ClassVar[frozenset[str]] = frozenset()  # calls that make one that is to be mounted
    GROUPS: ClassVar[frozenset[str]] = frozenset()  # methods that make one inside their receiver

    def prefix(self, made: Code) -> str:
        """What a router that some call makes puts before its routes."""
        return urls.pattern(made.argument(0).text) if made.name in self.GROUPS else ""

    def router(self, code: Code, stated: list[AnyStatement], steps: int = MOST_STEPS) -> Router:
        """The router that some code stands for; "" if it is none of this framework's.

        The mounts that lead from it to where it is made are added to `stated`.
        """
        source = code.source
        if not source or not steps:
            return ""
        identity, place = source.identity, (source.path, source.line)
        if source.call and source.name in self.APPLICATIONS | self.ROUTERS:
            outer = [ROOT if source.name in self.APPLICATIONS else self.whole(identity)]
        elif source.call and source.name in self.GROUPS:
            outer = [found] if (found := self.router(source.receiver, stated, steps - 1)) else []
        elif source.call:
            return self.router(source.returned, stated, steps - 1)
        else:
            outer = [r for given in source.passed if (r := self.router(given, stated, steps - 1))]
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
