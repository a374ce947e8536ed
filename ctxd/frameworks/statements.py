"""What a framework says about one file. All of it is plain data, so it can be stored.

A `Key` here may also name some lines, such as those of a lambda: see `resolve.span_key`.
"""

from typing import Literal

from msgspec import Struct

from ctxd.resolve import Key

EntryKind = Literal["route", "command", "job", "event", "main"]
EdgeKind = Literal["request", "hook", "event", "injection", "template", "schema", "setting"]

_REVERSES = {"request": "asks for its URL", "hook": "has it run", "event": "sets it off"}

Router = str
"""Any text that tells one group of routes from all others, as a rule `Code.identity`."""
ROOT: Router = ""  # where a whole path starts


class Statement(Struct, array_like=True, tag=True, frozen=True):
    path: str  # with `line`, where the code says so
    line: int


class Route(Statement, frozen=True):
    router: Router
    methods: tuple[str, ...]  # in capitals; none for any
    pattern: str  # as `urls.pattern` writes it
    handler: Key
    name: str = ""
    is_page: bool = False  # only a browser's visit asks for it


class Mount(Statement, frozen=True):
    """The routes of `child` are also those of `router`, behind a prefix."""

    router: Router
    child: Router
    prefix: str = ""
    namespace: str = ""  # goes before the names of the routes, with its separator
    is_default: bool = False  # it holds only if the program mounts the child nowhere else


class Hook(Statement, frozen=True):
    """Runs for each route of a router, however deep. On ROOT, for all in the same program."""

    router: Router
    hook: Key
    why: str  # such as "middleware that runs for it"
    only_below: bool = False  # only for what the same file adds to the router further down
    within: tuple[
        str, ...
    ] = ()  # if any, only for routes that fit one of these, from the router on
    without: tuple[str, ...] = ()  # and not for those that fit one of these


class Entry(Statement, frozen=True):
    """A place other than a route where the program is entered."""

    kind: EntryKind
    label: str
    handler: Key


class Request(Statement, frozen=True):
    """Code that asks for a URL, or for a route by its name."""

    source: Key
    method: str = ""
    url: str = ""  # with a HOLE for each part that is not known
    name: str = ""
    is_visit: bool = False


class Emit(Statement, frozen=True):
    source: Key
    topic: str  # what its listeners also state: a definition's key, or a name with its kind


class Listen(Statement, frozen=True):
    handler: Key
    topic: str
    what: str  # the topic in words, such as "the signal `post_save` of `Order`"
    kind: EdgeKind = "event"  # or "request"; or "hook", for a part of the sender's own work


class Edge(Statement, frozen=True):
    """Through a framework, `source` runs `target` or depends on it."""

    kind: EdgeKind
    source: Key
    target: Key
    why: str  # what the target is to the source, such as "a filter that runs before it"
    by_convention: bool = False  # rests on how things are named or placed
    passes: tuple[str, ...] = ()  # the variables that a template is given
    methods: tuple[str, ...] = ()  # if any, of the source's routes only those with one take it

    @property
    def reverse(self) -> str:
        """What the source is to the target."""
        return _REVERSES.get(self.kind, "depends on it") + f" ({self.why})"


AnyStatement = Route | Mount | Hook | Entry | Request | Emit | Listen | Edge
