"""All that frameworks state about a project, joined: its entry points, and its edges both ways.

It holds only plain data, so requests and threads can share it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ctxd.frameworks import urls
from ctxd.frameworks.routing import Endpoint, Routing
from ctxd.frameworks.statements import (
    AnyStatement,
    Edge,
    Emit,
    Entry,
    EntryKind,
    Hook,
    Listen,
    Mount,
    Request,
    Route,
)
from ctxd.languages.facts import HOLE
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key, span_of

_Sort = TypeVar("_Sort")


class EntryPoint(NamedTuple):
    kind: EntryKind
    label: str
    handler: Key
    path: str  # with `line`, where it is declared
    line: int
    is_whole: bool = True  # false for a route that may lie behind a prefix that was not found


class Application:
    def __init__(
        self, statements: Iterable[AnyStatement], stops: Sequence[str], *, has_tests: bool
    ) -> None:
        self.has_tests = has_tests
        self.stops = stops  # why some may be missing
        self._statements = sorted(dict.fromkeys(statements), key=lambda s: (s.path, s.line))
        self.routing = Routing(self._of(Route), self._of(Mount), self._of(Hook))
        self.entries = list(dict.fromkeys(self._entry_points()))
        self.unanswered: list[Request] = []  # no route fits them, or several do
        self._entries: dict[Key, list[EntryPoint]] = defaultdict(list)
        for entry in self.entries:
            self._entries[entry.handler].append(entry)
        self._outgoing: dict[Key, list[Edge]] = defaultdict(list)
        self._incoming: dict[Key, list[Edge]] = defaultdict(list)
        edges = [*self._of(Edge), *self._hooks(), *self._events(), *self._requests()]
        self.edges = [
            e for e in dict.fromkeys(edges) if e.source and e.target not in ("", e.source)
        ]
        for edge in self.edges:
            self._outgoing[edge.source].append(edge)
            self._incoming[edge.target].append(edge)
        self._spans: dict[str, list[tuple[int, int, Key]]] = defaultdict(list)
        for key in dict.fromkeys([*self._entries, *self._incoming]):
            if span := span_of(key):
                self._spans[span[0]].append((span[1], span[2], key))

    def entries_of(self, handler: Key) -> list[EntryPoint]:
        return self._entries.get(handler, [])

    def find(self, text: str) -> list[EntryPoint]:
        """The entry points with a label, or those that a URL such as `GET /items/7` reaches."""
        method, _, path = text.rpartition(" ")
        if labelled := [entry for entry in self.entries if entry.label == text]:
            return labelled
        url = re.sub(r"\{[^{}]*\}", HOLE, urls.pattern(path))
        found = (
            self.routing.fitting(Request("", 0, "", method.upper(), url)) if path[:1] == "/" else []
        )
        return [_entry_point(endpoint) for endpoint in found]

    def outgoing(self, source: Key) -> list[Edge]:
        return self._outgoing.get(source, [])

    def incoming(self, target: Key) -> list[Edge]:
        return self._incoming.get(target, [])

    def leading_to(self, target: Definition) -> list[Edge]:
        """For some lines, also the edges into the handlers without a name that they hold."""
        if target.symbol.kind != "block":
            return self.incoming(target.key)
        first, last = target.symbol.start_line, target.symbol.end_line
        spans = self._spans.get(target.path, ())
        held = (key for start, end, key in spans if first <= start and end <= last)
        return [edge for key in dict.fromkeys([target.key, *held]) for edge in self.incoming(key)]

    def lambdas(self, path: str, first: int, last: int) -> list[Key]:
        """The handlers without a name that have some of these lines, innermost first."""
        if not (spans := self._spans.get(path)):
            return []
        around = [(end - start, key) for start, end, key in spans if start <= last and first <= end]
        return [key for _, key in sorted(around)]

    def _of(self, sort: type[_Sort]) -> list[_Sort]:
        return [statement for statement in self._statements if isinstance(statement, sort)]

    def _entry_points(self) -> Iterator[EntryPoint]:
        yield from map(_entry_point, self._served())
        for entry in self._of(Entry):
            if not is_test(entry.path):
                yield EntryPoint(entry.kind, entry.label, entry.handler, entry.path, entry.line)

    def _served(self) -> list[Endpoint]:
        return [e for e in self.routing.endpoints if e.route.handler and not e.is_for_tests]

    def _hooks(self) -> Iterator[Edge]:
        for endpoint in self._served():
            for hook in self.routing.hooks(endpoint):
                handler = endpoint.route.handler
                yield Edge(hook.path, hook.line, "hook", handler, hook.hook, hook.why)

    def _events(self) -> Iterator[Edge]:
        listeners: dict[str, list[Listen]] = defaultdict(list)
        for listener in self._of(Listen):
            listeners[listener.topic].append(listener)
        for sent in self._of(Emit):
            for listener in listeners.get(sent.topic, ()):
                if is_test(sent.path) or not is_test(listener.path):
                    why = f"handles {listener.what}"
                    yield Edge(
                        sent.path, sent.line, listener.kind, sent.source, listener.handler, why
                    )

    def _requests(self) -> Iterator[Edge]:
        declared = {(route.path, route.line) for route in self._of(Route)}
        for request in self._of(Request) if declared else ():
            if (request.path, request.line) not in declared:
                if not (answering := self.routing.answering(request)):
                    self.unanswered.append(request)
                for endpoint in answering:
                    source, handler = request.source, endpoint.route.handler
                    why = f"serves {endpoint.label}"
                    yield Edge(request.path, request.line, "request", source, handler, why)


def _entry_point(endpoint: Endpoint) -> EntryPoint:
    route = endpoint.route
    return EntryPoint(
        "route", endpoint.label, route.handler, route.path, route.line, endpoint.is_whole
    )
