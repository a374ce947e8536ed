"""JSON, on one line or many, and JSON Lines.

A document is walked from the top. Each element of an array is a record. So is each object small
enough to read at a glance; a larger one is taken for a wrapper or a map, and is walked in turn.
`_key` says where a record was found. A few objects around a longer list, such as a page's
`total_count`, are not rows of that list, and do not count as such.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, chain
from typing import Any, NamedTuple

import ijson
import msgspec

from ctxd.captures.formats.json_constants import as_nulls
from ctxd.captures.numbers import fits_a_float
from ctxd.captures.records import PART, Record, blocks, unparsed
from ctxd.captures.source import split_lines
from ctxd.redact.manifests import opens_one_secret

KEY = "_key"
SMALL_CHARS = 4000
MAX_RECORD_CHARS = 16_000_000
MAX_OWN_FIELDS = 100  # an object with more plain members is a map: each member is a record
MAX_WRAPPING = 30  # more objects than this outside of arrays are the data themselves
MAX_DEPTH = 100
_FEED_CHARS = 4096  # bounds how much text before a syntax error is kept twice

_OPENING = re.compile(r'^ {0,2}(?:\[\s*(?:[\[{"\]]|-?\d[\d.]*\s*,)|\{\s*["}])', re.MULTILINE)
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+')
_NEXT_DOCUMENT = re.compile(r"^\}\s*\{", re.MULTILINE)

Event = tuple[str, Any]


class Found(NamedTuple):
    key: str
    value: Any
    is_element: bool = False


class _OverLimit(Exception):
    pass


def as_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def is_json_lines(lines: list[str]) -> bool:
    sample = [line for line in lines[:200] if line.strip()]
    objects = sum(_object_on(line, []) is not None for line in sample)
    indented = any(line.startswith(" ") for line in sample[:3])
    return objects >= 2 and objects > len(sample) / 2 and not indented


def read_json_lines(lines: Iterable[str], notes: list[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if (fields := _object_on(line, notes)) is not None:
            yield Record(number, as_text(fields), fields)
        elif line.strip():
            yield unparsed(number, line)


def _object_on(line: str, notes: list[str]) -> dict[str, Any] | None:
    if not line.lstrip().startswith("{") or _nests_too_deep(line):
        return None
    if "NaN" in line or "Infinity" in line:
        line = "".join(as_nulls([line], notes))
    try:
        return _LINE_DECODER.decode(line)
    except (msgspec.DecodeError, ArithmeticError):
        return None


def _nests_too_deep(line: str) -> bool:
    """The decoder recurses in C, so a line is held to a document's limit before it gets there."""
    if line.count("{") + line.count("[") <= MAX_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", line))
    return max(accumulate(steps), default=0) > MAX_DEPTH


def is_document(head: str) -> bool:
    """A few lines of a tool's chatter may precede it."""
    start = _start(head)
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True, allow_comments=True)
    sample = next(as_nulls([head[start : start + _FEED_CHARS]], []))
    try:
        parser.send(sample.encode())
    except (ijson.JSONError, ValueError):
        return len(events) > 100  # one that breaks later on is worth reading as far as it goes
    return bool(_OPENING.match(sample)) and len(sample) > start


def _start(head: str) -> int:
    opening = _OPENING.search(head, 0, 2000)
    return opening.start() if opening else 0


def read_json(chunks: Iterable[str], head: str, notes: list[str]) -> Iterator[Record]:
    start = _start(head)
    for block in blocks(head[:start].split("\n"), lambda _: False):
        yield unparsed(block.line, block.text)
    rest = iter(chunks)
    feed = _Feed(as_nulls(chain([next(rest)[start:]], rest), notes))
    events = ijson.basic_parse(feed, multiple_values=True, allow_comments=True)
    kept_whole = bool(_NEXT_DOCUMENT.search(head)) or opens_one_secret(head[start:])
    count, fault = 0, ""
    wrapping: list[Record] | None = []
    try:
        for found in _documents(events, kept_whole):
            count += 1
            feed.forget()
            record = _record(count, found)
            if wrapping is None or found.is_element:
                yield record
                continue
            wrapping.append(record)
            if len(wrapping) > MAX_WRAPPING:
                yield from wrapping
                wrapping = None
    except (ijson.JSONError, ValueError, _OverLimit) as error:
        fault = (
            str(error)
            if isinstance(error, _OverLimit)
            else "is cut short or invalid (a stray comma?)"
        )
    wrapping = wrapping or []
    for record in wrapping:
        yield replace(record, role=PART) if count > 2 * len(wrapping) else record
    if fault:
        notes.append(f"After record {count:,} the JSON {fault}; the rest is unparsed.")
        for block in blocks(split_lines(feed.unread(), notes), lambda _: False):
            yield unparsed(count + block.line, block.text)


def _documents(events: Iterator[Event], kept_whole: bool) -> Iterator[Found]:
    for event in events:
        if kept_whole:
            yield Found("", _build(event, events), is_element=True)
        else:
            yield from _walk(event, events, "", 0)


class _Feed:
    """Hands text to the parser, and holds what has not yet become a record."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._pieces = (
            chunk[i : i + _FEED_CHARS]
            for chunk in chunks
            for i in range(0, len(chunk), _FEED_CHARS)
        )
        self._held: list[str] = []

    def read(self, size: int) -> bytes:
        if size == 0:  # ijson asks so to learn the type
            return b""
        if len(self._held) * _FEED_CHARS > MAX_RECORD_CHARS:
            raise _OverLimit(f"has a record of over {MAX_RECORD_CHARS:,} characters")
        piece = next(self._pieces, "")
        if piece:
            self._held.append(piece)
        return piece.encode()

    def forget(self) -> None:
        del self._held[:-1]

    def unread(self) -> Iterator[str]:
        return chain(self._held, self._pieces)


def _record(position: int, found: Found) -> Record:
    key, value, _ = found
    fields = value if isinstance(value, dict) else {"value": value}
    if key:
        fields = {KEY: key, **fields}
    return Record(position, as_text(fields), fields)


def _walk(event: Event, events: Iterator[Event], key: str, depth: int) -> Iterator[Found]:
    if event[0] == "start_array":
        for element in events:
            if element[0] == "end_array":
                return
            yield Found(key, _build(element, events, depth + 1), is_element=True)
    elif event[0] == "start_map":
        yield from _walk_object(events, key, depth)
    else:
        yield Found(key, _build(event, events))


def _walk_object(events: Iterator[Event], key: str, depth: int) -> Iterator[Found]:
    _check_depth(depth)
    prefix = f"{key}." if key else ""
    own: dict[str, Any] = {}  # plain members, which make one record together
    is_map = False
    for kind, name in events:
        if kind == "end_map":
            break
        first = next(events)
        ahead, small = _look_ahead(first, events)
        replayed = chain(ahead, events)
        holds_objects = bool(ahead) and (first[0], ahead[0][0]) == ("start_array", "start_map")
        if not small or holds_objects:
            yield from _walk(first, replayed, prefix + name, depth + 1)
        elif first[0] == "start_map":
            yield Found(prefix + name, _build(first, replayed, depth))
        else:
            own[name] = _build(first, replayed, depth)
        is_map = is_map or len(own) > MAX_OWN_FIELDS
        if is_map:
            yield from (Found(prefix + name, value) for name, value in own.items())
            own = {}
    if own:
        yield Found(key, own)


def _look_ahead(first: Event, events: Iterator[Event]) -> tuple[list[Event], bool]:
    """The events that finish the value, or if it is not small, the first of them."""
    ahead: list[Event] = []
    depth, size = int(first[0].startswith("start")), 0
    while depth and size < SMALL_CHARS:
        kind, value = event = next(events)
        ahead.append(event)
        depth += kind.startswith("start") - kind.startswith("end")
        size += 3 + (len(value) if isinstance(value, str) else 1)
    return ahead, depth == 0


def _build(event: Event, events: Iterator[Event], depth: int = 0) -> Any:
    kind, value = event
    if kind == "start_map":
        _check_depth(depth)
        members = {}
        for kind, name in events:
            if kind == "end_map":
                break
            members[name] = _build(next(events), events, depth + 1)
        return members
    if kind == "start_array":
        _check_depth(depth)
        elements = []
        for element in events:
            if element[0] == "end_array":
                break
            elements.append(_build(element, events, depth + 1))
        return elements
    return _fraction(str(value)) if type(value) is Decimal else value


def _fraction(text: str) -> float | str:
    """One that a float would change stays text. Up to 17 digits are a float, written in full."""
    number = float(text)
    is_in_range = 1e-300 < abs(number) < 1e300
    if is_in_range and len(text) <= 18:
        return number
    exact = Decimal(text)
    is_float = (is_in_range and len(exact.as_tuple().digits) <= 17) or fits_a_float(exact)
    return number if is_float else str(exact)


_LINE_DECODER = msgspec.json.Decoder(dict[str, Any], float_hook=_fraction)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise _OverLimit(f"nests deeper than {MAX_DEPTH} levels")
