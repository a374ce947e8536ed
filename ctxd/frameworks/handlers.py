"""Frameworks whose handlers and middleware are values, which functions make and wrap."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxd.frameworks.code import Code
from ctxd.frameworks.routers import RouterFramework
from ctxd.frameworks.statements import AnyStatement, Edge, Hook, Mount, Route, Router
from ctxd.languages.facts import Call
from ctxd.model import is_library
from ctxd.resolve import Key, span_of

MOST_WRAPPERS = 8
MIDDLEWARE = "middleware that runs for it"


class Served(NamedTuple):
    """What answers a request in the end: a function, or else a router."""

    handler: Key = ""
    router: Router = ""
    wrappers: tuple[Code, ...] = ()  # the calls that it is passed through, outermost first


class HandlerFramework(RouterFramework):
    def served_by_object(self, code: Code, stated: list[AnyStatement]) -> Served:
        """For a value that is no function, but has a method that takes requests."""
        return Served()

    def may_wrap(self, call: Code, given: Code) -> bool:
        """False for a function that a factory is given for some other purpose."""
        return True

    def is_factory(self, call: Code) -> bool:
        """Whether a function of the project is declared to make a handler."""
        return False

    def served(self, code: Code, stated: list[AnyStatement], steps: int = MOST_WRAPPERS) -> Served:
        source = code.source
        if not source or not steps:
            return Served()
        if key := _own(code.function):
            return Served(key)
        if not source.call and len(given := self.given(source)) == 1:
            return self.served(given[0], stated, steps - 1)
        if router := self.router(source, stated):
            return Served(router=router)
        if any(found := self.served_by_object(code, stated)):
            return found
        if source.call and source.name == "bind":
            return self.served(source.receiver, stated, steps - 1)
        for argument in (a for a in reversed(source.arguments) if self.may_wrap(source, a)):
            if any(inner := self.served(argument, stated, steps - 1)):
                # A lambda goes by the name of the constant that holds it, wrapped.
                held = None if code.call or not span_of(inner.handler) else code.definition
                handler = held.key if held else inner.handler
                return Served(handler, inner.router, (source, *inner.wrappers))
        made = self.served(source.returned, stated, steps - 1)
        if made.router:
            return made
        if _calls_its_argument(source):  # it only wraps a handler that was not found
            return Served(wrappers=(source,))
        factory = source.definition if made.handler or self.is_factory(source) else None
        return Served(_own(factory.key) if factory else "")

    def route(
        self, call: Code, router: Router, methods: tuple[str, ...], pattern: str, chain: list[Code]
    ) -> Iterator[AnyStatement]:
        """`chain` is the route's own middleware, and then its handler."""
        served = self.served(chain[-1], [])
        handler = served.handler or ("" if served.wrappers else middleware(chain[-1]))
        yield Route(call.path, call.line, router, methods, pattern, handler)
        for before in (*chain[:-1], *served.wrappers):
            yield Edge(call.path, call.line, "hook", handler, middleware(before), MIDDLEWARE)

    def mount(
        self, call: Code, router: Router, served: Served, prefix: str
    ) -> Iterator[AnyStatement]:
        """What wraps a router here does not run where else it is mounted."""
        site = f"{call.identity} {served.router}"
        yield Mount(call.path, call.line, router, site, prefix)
        yield Mount(call.path, call.line, site, self.whole(served.router))
        for wrapper in served.wrappers:
            yield Hook(wrapper.path, wrapper.line, site, middleware(wrapper), MIDDLEWARE)


def middleware(code: Code) -> Key:
    """The project's code behind it: the function, its factory, or the constant that holds it."""
    if key := _own(code.function):
        return key
    if code.call and code.name == "bind":
        return code.receiver.function
    source = code.source
    for named in (source, code):
        found = named.definition
        if found and _own(found.key) and found.symbol.kind not in ("namespace", "field"):
            return found.key
    if wrapped := next(filter(None, (given.function for given in source.arguments)), ""):
        return _own(wrapped)
    holder = None if code.call else code.receiver.definition
    return _own(holder.key) if holder and holder.symbol.kind == "constant" else ""


def _calls_its_argument(call: Code) -> bool:
    called = call.definition if call.arguments else None
    if called is None or called.function is None:
        return False
    first = called.function.parameters[:1]
    return any(isinstance(x, Call) and x.callee in first for x in called.table.expressions)


def _own(key: Key) -> Key:
    return "" if is_library(key) else key
