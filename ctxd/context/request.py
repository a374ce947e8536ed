"""What a pack is asked to hold. All of it is plain data."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from ctxd.model import ContextMode

DEFAULT_MAX_CHARS = 12_000
LARGEST_PACK = 1_000_000  # characters

Part = Literal[
    "uses",  # what the focus calls or names
    "entries",  # the routes, commands and jobs that lead to it
    "framework",  # the hooks, handlers, views and schemas that frameworks join to it
    "libraries",  # what it names in installed packages
    "callers",
    "tests",
    "related",  # its class, overrides, implementations, guesses and similar code
    "errors",  # what raises below it and what catches above it
    "branches",  # its decisions, as a checklist
    "fixtures",  # what its tests rely on
    "trace",  # the frames of a stack trace in the question
    "history",  # the last commits to its lines
    "diff",  # the uncommitted changes, and the callers that they affect
    "captures",
]
Depth = Literal["brief", "normal", "deep"]
FocusKind = Literal["function", "class", "selection", "definition"]


class Recipe(Struct, frozen=True):
    """Which parts to gather, and each one's share of the room that the focus leaves.

    A part without a share is not gathered. Room that a part does not need goes to the others.
    """

    shares: Mapping[Part, float]
    depth: Depth = "normal"


DEFAULT_RECIPE = Recipe(
    {
        "entries": 0.03,
        "uses": 0.34,
        "framework": 0.1,
        "callers": 0.22,
        "tests": 0.11,
        "related": 0.1,
        "libraries": 0.06,
        "history": 0.04,
    }
)


class Target(Struct, frozen=True):
    """A place in a file."""

    path: str
    line: int
    column: int = 0  # in characters, from 0; picks the name for the focus "definition"
    end_line: int = 0  # a selection's last line
    name: str = ""  # the definition on that line, where the user named one


class Area(Struct, frozen=True):
    """A whole file, a folder with its last slash, or "" for the project."""

    path: str


class Branch(Struct, frozen=True):
    """All that has changed since a base, committed or not."""

    base: str | None = None  # by default the branch's upstream, or the main branch


class CapturedText(Struct, frozen=True):
    """Output that the user kept, such as a failed test run, or an excerpt of it."""

    name: str
    text: str


class PackRequest(Struct, frozen=True):
    target: Target | Area | Branch
    focus: FocusKind = "function"
    max_chars: int | None = None  # by default DEFAULT_MAX_CHARS, or LARGEST_PACK in mode "full"
    context_mode: ContextMode = "auto"
    paths: tuple[str, ...] = ()  # globs that all but the focus must match
    question: str = ""  # searched for a stack trace, and never quoted
    captures: tuple[CapturedText, ...] = ()
    wait_for_history: bool = False  # for a client that will not ask again, such as a command
