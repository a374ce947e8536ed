"""Whole routes, from routers and their mounts, and the route that a request asks for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ctxd.frameworks import urls
from ctxd.frameworks.statements import ROOT, Hook, Mount, Request, Route, Router
from ctxd.languages.catalog import CODE, language_of
from ctxd.languages.facts import HOLE
from ctxd.languages.paths import is_test

MOST_WAYS = 32  # through which one router is mounted
TENANT_FILES = 5  # whose routes must share a base that has a parameter

_UNKNOWN_BASE = "/{…}"


class Endpoint(NamedTuple):
    route: Route
    mounts: tuple[Mount, ...]  # innermost first
    pattern: str
    name: str

    @property
    def label(self) -> str:
        return f"{'|'.join(self.route.methods)} {urls.shown(self.pattern)}".lstrip()

    @property
    def steps(self) -> list[Route | Mount]:
        return [self.route, *self.mounts]

    def pattern_from(self, step: Route | Mount) -> str:
        """As the router of one of its steps sees it."""
        pattern = self.route.pattern
        for mount in self.mounts[: self.steps.index(step)]:
            pattern = urls.joined(mount.prefix, pattern)
        return pattern

    @property
    def is_whole(self) -> bool:
        """False if its outermost router may be mounted somewhere that was not found."""
        return self.steps[-1].router == ROOT

    @property
    def is_for_tests(self) -> bool:
        return any(is_test(step.path) for step in self.steps)


class Routing:
    def __init__(self, routes: list[Route], mounts: list[Mount], hooks: list[Hook]) -> None:
        self._mounts: dict[Router, list[Mount]] = defaultdict(list)
        mounted = {m.child for m in mounts if not (m.is_default or is_test(m.path))}
        for mount in mounts:
            if not (mount.is_default and mount.child in mounted):
                self._mounts[mount.child].append(mount)
        self._hooks: dict[Router, list[Hook]] = defaultdict(list)
        for hook in hooks:
            self._hooks[hook.router].append(hook)
        self.endpoints = [endpoint for route in routes for endpoint in self._endpoints(route)]
        self._by_name: dict[str, list[Endpoint]] = defaultdict(list)
        self._by_word: dict[str, list[tuple[tuple[str, ...], Endpoint]]] = defaultdict(list)
        for endpoint in self.endpoints:
            self._by_name[endpoint.name].append(endpoint)
            segments = urls.segments(endpoint.pattern)
            word = next((segment for segment in reversed(segments) if "{" not in segment), "")
            self._by_word[word].append((segments, endpoint))

    def _endpoints(self, route: Route) -> list[Endpoint]:
        waiting: list[tuple[Mount, ...]] = [()]
        found: list[Endpoint] = []
        while waiting and len(found) < MOST_WAYS:
            way = waiting.pop(0)
            router = way[-1].router if way else route.router
            outer = [mount for mount in self._mounts.get(router, ()) if mount not in way]
            if router != ROOT and outer:
                waiting += [(*way, mount) for mount in outer[:MOST_WAYS]]
                continue
            found.append(_endpoint(route, way))
        if found and not is_test(route.path) and all(e.is_for_tests for e in found):
            # That tests mount it does not say where the program does.
            way = tuple(takewhile(lambda mount: not is_test(mount.path), found[0].mounts))
            found.append(_endpoint(route, way))
        return _without_optional_bases(found)

    def hooks(self, endpoint: Endpoint) -> list[Hook]:
        """Those of the nearest router first, as they say most about it."""
        return [
            hook
            for step in endpoint.steps
            for hook in self._hooks.get(step.router, ())
            if not (hook.only_below and hook.path == step.path and hook.line > step.line)
            if not (hook.within or hook.without) or _covers(hook, endpoint.pattern_from(step))
            if hook.router != ROOT or self._is_in_program(hook, step.path)
        ]

    def _is_in_program(self, hook: Hook, path: str) -> bool:
        """Of several programs in one tree, a route belongs to the one that is nearest."""
        rivals = [h.path for h in self._hooks[ROOT] if _family(h.path) == _family(path)]
        nearest = max((_nearness(rival, path) for rival in rivals), default=-1)
        return hook.path in rivals and _nearness(hook.path, path) == nearest

    def answering(self, request: Request) -> list[Endpoint]:
        """What a request reaches. Where it could be one of several, it is none."""
        if request.name:
            named = self._by_name.get(request.name, [])
            if named and not _taking(named, request):  # a name stands for a path, with any method
                paths = {endpoint.pattern for endpoint in named}
                named = [endpoint for endpoint in self.endpoints if endpoint.pattern in paths]
            found = _nearest(_taking(named, request), request.path)
            return found if len({e.route.router for e in found}) == 1 else []
        found = _nearest(self.fitting(request), request.path)
        # A router tries its routes in order, but those of other files have no known order.
        files = {frozenset(step.path for step in endpoint.steps) for endpoint in found}
        if len(files) != 1 and len({endpoint.route.handler for endpoint in found}) != 1:
            return []
        first = min(map(_order, found))
        return [endpoint for endpoint in found if _order(endpoint) == first]

    def fitting(self, request: Request) -> list[Endpoint]:
        """The routes that fit a request's URL best."""
        if (url := urls.parse(request.url)) is None:
            return []
        scored: dict[tuple[bool, int, bool], list[Endpoint]] = defaultdict(list)
        asked = url.segments
        for word in {"", *(segment.rstrip(HOLE) for segment in asked)}:
            for route, endpoint in self._by_word.get(word, ()):
                if not _taking([endpoint], request):
                    continue
                takes_rest = bool(route) and route[-1].endswith("*}")
                fixed = urls.fit(route, asked)
                is_vague = takes_rest or "{…}" in route
                if fixed or (fixed == 0 and url.is_whole and not is_vague):
                    scored[fixed > 0, fixed, True].append(endpoint)
                elif fixed := self._fit_of_ends(route, asked, endpoint.is_whole):
                    scored[True, fixed, False].append(endpoint)
        return scored[max(scored)] if scored else []

    def _fit_of_ends(
        self, route: tuple[str, ...], asked: tuple[str, ...], is_whole: bool
    ) -> int | None:
        """A client may add a base to its URLs, and a route may lie behind an unknown prefix."""
        extra = len(route) - len(asked)
        if extra > 0 and asked and route[:extra] in self._bases and "{" not in route[extra]:
            return urls.fit(route[extra:], asked)
        return urls.fit(route, asked[-extra:]) if extra < 0 and route and not is_whole else None

    @cached_property
    def _bases(self) -> set[tuple[str, ...]]:
        """The starts of paths that the routes of several files, or half of all routes, share."""
        routes = [(urls.segments(e.pattern), e.route) for e in self.endpoints]
        sharing: dict[tuple[str, ...], list[Route]] = defaultdict(list)
        for segments, route in routes:
            for length in range(1, len(segments)):
                sharing[segments[:length]].append(route)
        return {
            start
            for start, own in sharing.items()
            if 2 * len(own) >= len(routes) or len({route.path for route in own}) > 1
            if "{" not in "".join(start) or _is_a_tenants(own, len(routes))
        }


def _endpoint(route: Route, way: tuple[Mount, ...]) -> Endpoint:
    pattern, name = route.pattern, route.name
    for mount in way:
        pattern, name = urls.joined(mount.prefix, pattern), name and mount.namespace + name
    return Endpoint(route, way, "/" + pattern.lstrip("/"), name)


def _is_a_tenants(sharing: list[Route], total: int) -> bool:
    """Whether a start with a parameter is one that clients add, as `/{organization}` may be."""
    return 2 * len(sharing) >= total and len({route.path for route in sharing}) >= TENANT_FILES


def _without_optional_bases(endpoints: list[Endpoint]) -> list[Endpoint]:
    """A program that may also be put behind a base from its settings has each route once."""
    patterns = {endpoint.pattern for endpoint in endpoints if not endpoint.is_for_tests}
    return [
        endpoint
        for endpoint in endpoints
        if not endpoint.pattern.startswith(_UNKNOWN_BASE)
        or (endpoint.pattern.removeprefix(_UNKNOWN_BASE) or "/") not in patterns
    ]


def _covers(hook: Hook, pattern: str) -> bool:
    def fits(patterns: tuple[str, ...]) -> bool:
        return any(urls.fit(urls.segments(p), urls.segments(pattern)) is not None for p in patterns)

    return (not hook.within or fits(hook.within)) and not fits(hook.without)


def _order(endpoint: Endpoint) -> list[int]:
    return [step.line for step in reversed(endpoint.steps)]


def _taking(endpoints: Sequence[Endpoint], request: Request) -> list[Endpoint]:
    """Those that take a request's method. What only tests mount, only tests can ask for."""
    return [
        endpoint
        for endpoint in endpoints
        if not request.method or request.method in (endpoint.route.methods or (request.method,))
        if is_test(request.path) or not endpoint.is_for_tests
        if request.is_visit or not endpoint.route.is_page
    ]


def _nearest(endpoints: list[Endpoint], path: str) -> list[Endpoint]:
    def nearness(endpoint: Endpoint) -> int:
        return max(_nearness(step.path, path) for step in endpoint.steps)

    best = max(map(nearness, endpoints), default=0)
    return [endpoint for endpoint in endpoints if nearness(endpoint) == best]


def _nearness(one: str, other: str) -> int:
    steps = zip(one.split("/"), other.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], steps))


def _family(path: str) -> str:
    language = CODE.get(language_of(path))
    return language.family if language else ""
