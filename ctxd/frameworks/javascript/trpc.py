"""tRPC's procedures, their middleware, and the clients that call them."""

import re
from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.handlers import MIDDLEWARE, middleware
from ctxd.frameworks.statements import AnyStatement, Edge, Emit, Entry, Listen
from ctxd.languages import facts
from ctxd.resolve import Key
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File

DEEPEST = 12  # routers within routers, and steps of a procedure's builder

_ROUTERS = names("router createTRPCRouter createRouter mergeRouters")
_PROCEDURES = names("query mutation subscription")
_HOOKS = names(
    "useQuery useSuspenseQuery useInfiniteQuery useSuspenseInfiniteQuery useMutation "
    "useSubscription queryOptions infiniteQueryOptions mutationOptions subscriptionOptions"
)
# Other libraries have these names too, so they count only on what is known to be a client.
_EVERYDAY = names("query mutate subscribe fetch fetchInfinite prefetch prefetchInfinite ensureData")
_CLIENT = re.compile(r"(?i)trpc|^useUtils$|^createServerSideHelpers$|^createHydrationHelpers$")
_CALLER = "createCaller"


class Trpc(Framework):
    NAME = "tRPC"
    MARKS = names("initTRPC")
    PACKAGES = names("@trpc")
    WORDS = _ROUTERS | _HOOKS | _EVERYDAY | {_CALLER}

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, _ROUTERS):
            if not call.table.host.is_callable and not self._is_nested(call):
                yield from self._router(call, [], DEEPEST)
        for call in self.calls(file, _HOOKS | _EVERYDAY):
            client, path = _chain(call.receiver)
            if path and (call.name in _HOOKS or _is_client(client)):
                yield Emit(file.path, call.line, call.holder, _topic(path))
        if self.calls(file, {_CALLER}):
            for table, ref, _ in mentions.every(file):
                call = Code(self.evaluator, table, table.call_ref(ref))
                caller, path = _chain(call.head)
                if path and caller.source.name == _CALLER:
                    yield Emit(file.path, call.line, call.holder, _topic(path))

    def _is_nested(self, router: Code) -> bool:
        files, file = self.evaluator.files, router.table.file
        name = router.table.host.symbol.name if router.table.host is not file.top else ""
        word = name or file.rules.modules.name_of(file.path)
        users = files.each(dict.fromkeys([file.path, *files.sources.mentioning(word)]), file)
        return any(
            part.identity == router.identity
            for user in users
            for outer in self.calls(user, _ROUTERS)
            for _, part in _parts(outer)
        )

    def _router(self, router: Code, path: list[str], depth: int) -> Iterator[AnyStatement]:
        for name, part in _parts(router) if depth else ():
            source, whole = part.source, [*path, name] if name else path
            if source.call and source.name in _PROCEDURES:
                yield from _procedure(part, whole)
            else:
                yield from self._router(source, whole, depth - 1)


def _parts(router: Code) -> list[tuple[str, Code]]:
    """What a router holds, each after its name. A plain object serves as one too."""
    if not router.call:
        return list(router.fields.items())
    if router.name == "mergeRouters":
        return [("", merged) for merged in router.arguments]
    return list(router.argument(0).fields.items()) if router.name in _ROUTERS else []


def _procedure(written: Code, path: list[str]) -> Iterator[AnyStatement]:
    call = written.source
    handler = _handler(written)
    if not handler or not call.receiver:
        return
    place, label = (call.path, call.line), f"{call.name} {'.'.join(path)}"
    yield Entry(*place, "route", label, handler)
    yield Listen(*place, handler, _topic(path), f"the {call.name} `{'.'.join(path)}`", "request")
    step = call
    for _ in range(DEEPEST):
        step = step.receiver.source
        if step.call and step.name == "use":
            yield Edge(
                step.path, step.line, "hook", handler, middleware(step.argument(0)), MIDDLEWARE
            )


def _handler(procedure: Code) -> Key:
    """A lambda goes by the name of the constant that holds its procedure."""
    resolver = procedure.source.argument(0)
    held = None if procedure.call else procedure.definition
    is_lambda = isinstance(resolver.expression, facts.Function)
    return held.key if held and is_lambda else resolver.function


def _chain(code: Code) -> tuple[Code, list[str]]:
    """`a` and `["b", "c"]` of `a.b.c`."""
    path: list[str] = []
    while isinstance(member := code.expression, facts.Member) and member.line:
        path.insert(0, member.name)
        code = code.at(member.of)
    return code, path


def _is_client(code: Code) -> bool:
    return any(_CLIENT.search(named.name) for named in (code, code.source))


def _topic(path: list[str]) -> str:
    return f"tRPC {'.'.join(path)}"
