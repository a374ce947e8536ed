"""Patterns of routes, and which one a URL asks for.

Every framework's notation is brought to one: `/items/{id}`, and `/files/{path*}` for a parameter
that takes the rest. `{id#int}` and `{id#uuid}` take only what looks so, and are shown as `{id}`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ctxd.languages.facts import HOLE

_NOTATIONS = [
    (re.compile(notation), mark)
    for notation, mark in [
        (r"<int:(\w+)>|\{(\w+):(?:int|long|\\d\+|\[0-9\]\+)\}", "#int"),
        (r"<uuid:(\w+)>|\{(\w+):guid\}", "#uuid"),
        (r"<path:(\w+)>|\{\*{1,2}(\w+)\}|\{(\w+)(?::path|\.\.\.)\}|\[{1,2}\.\.\.(\w+)\]{1,2}", "*"),
        (r"<(?:[^<>:]+:)?(\w+)>|\{(\w+)[:?=](?:[^{}]|\{[^{}]*\})*\}|\[{1,2}(\w+)\]{1,2}", ""),
        (r"(?<![\w}]):(\w+)(?:\([^()]*\))?\??", ""),
        (r"(?<=/)\*{1,2}(\w*)$", "*"),
    ]
]
_GROUP = re.compile(r"\((?:\?P?<(\w+)>)?(?:[^()]|\([^()]*\))*\)")
_ORIGIN = re.compile(rf"^(?:\w+:|{HOLE})?//([^/]*)")
_OWN_HOST = re.compile(rf"(?:[\w{HOLE}-]+|[\d.]+|.*\b(?:example\.\w+|test|localhost))(?::.*)?")
_PARAMETER = re.compile(r"\{[^{}]*\}")
_CONSTRAINT = re.compile(r"#(?:int|uuid)(?=\})")
_CONSTRAINED = {"#int}": r"-?\d+", "#uuid}": r"[\da-f-]{32,36}"}


class Url(NamedTuple):
    segments: tuple[str, ...]
    is_whole: bool  # it starts at the server's root, so nothing unknown stands before it


def pattern(written: str) -> str:
    """From any of the usual notations: `<int:id>`, `:id`, `[id]`, `{id:int}`, `*rest`."""
    for notation, mark in _NOTATIONS:
        names = "".join(f"\\g<{group + 1}>" for group in range(notation.groups))
        written = notation.sub(f"{{{names}{mark}}}", written)
    return written.replace(HOLE, "{…}")


def shown(pattern: str) -> str:
    return _CONSTRAINT.sub("", pattern)


def pattern_of_regex(written: str) -> str:
    named = _GROUP.sub(lambda group: f"{{{group[1] or ''}}}", written.lstrip("^"))
    named = re.sub(r"\.[*+]", "{*}", re.sub(r"\$$|\\Z$|(?<=[/}])\?", "", named))
    return named.replace("\\", "").replace(HOLE, "{…}")


def joined(prefix: str, rest: str) -> str:
    if not prefix or not rest:
        return prefix or rest
    return f"{prefix.rstrip('/')}/{rest.lstrip('/')}"


def parse(written: str) -> Url | None:
    """None for a text that does not look like a URL of the project's own."""
    if (origin := _ORIGIN.match(written)) and not _OWN_HOST.fullmatch(origin[1]):
        return None
    path = re.split(r"[?#]", _ORIGIN.sub("", written), maxsplit=1)[0]
    if "/" not in path or any(character.isspace() for character in path):
        return None
    is_whole = path.startswith("/")
    return Url(segments(path if is_whole else path.lstrip(HOLE)), is_whole)


def segments(path: str) -> tuple[str, ...]:
    return tuple(filter(None, path.lower().split("/")))


def fit(route: tuple[str, ...], asked: tuple[str, ...]) -> int | None:
    """How many fixed segments of a route a URL spells out; None if it is not that route."""
    if route and route[-1].endswith("*}") and len(asked) >= len(route) - 1:
        route, asked = route[:-1], asked[: len(route) - 1]
    if len(route) != len(asked):
        return None
    fixed = 0
    for expected, given in zip(route, asked, strict=True):
        if "{" not in expected:
            if expected != given and not _may_spell(given, expected):
                return None
            fixed += 1
        elif HOLE not in given and not _segment(expected).fullmatch(given):
            return None
    return fixed


def _may_spell(given: str, word: str) -> bool:
    """`v{version}` may be `v1`, and `items{query}` may be `items`."""
    start, hole, rest = given.partition(HOLE)
    return (
        bool(start and hole)
        and word.startswith(start)
        and not rest.strip(HOLE)
        and (word == start or word[len(start)].isdigit())
    )


@lru_cache(maxsize=1024)
def _segment(expected: str) -> re.Pattern[str]:
    fixed = _PARAMETER.split(expected)
    middle = next((form for end, form in _CONSTRAINED.items() if expected.endswith(end)), ".+")
    return re.compile(f"{re.escape(fixed[0])}{middle}{re.escape(fixed[-1])}")
