"""Finding places, brackets and tags in a template. Offsets count UTF-8 bytes."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_EXPRESSION = 20_000  # bytes; a bracket that is not closed by then is only text

WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
INTERPOLATION = rb"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}"

_BRACKET = re.compile(rb"%b|`[^`]*+`|([(\[{])|([)\]}])" % STRING)
_MARKUP = re.compile(
    rb"""<!--.*?(?:-->|\Z)|%b|<(/?)([A-Za-z][^\s/<>]*+)((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>"""
    % INTERPOLATION,
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rb"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
VOID = frozenset(b"area base br col embed hr img input link meta source track wbr".split())
_RAW = {name: re.compile(rb"(?i)</%b|\Z" % name) for name in (b"script", b"style")}


class Lines:
    def __init__(self, source: bytes) -> None:
        self.starts = [0, *(found.end() for found in re.finditer(b"\n", source))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1]


def with_plain_spaces(source: bytes) -> bytes:
    """A no-break space, as pasted text has, parts words like any other. Offsets do not change."""
    return source.replace("\N{NO-BREAK SPACE}".encode(), b"  ")


def closing(source: bytes, opening: int) -> int:
    """Where the bracket at an offset is closed; 0 if it is not."""
    depth = 0
    for found in _BRACKET.finditer(source, opening, opening + LONGEST_EXPRESSION):
        depth += bool(found[1]) - bool(found[2])
        if not depth:
            return found.start()
    return 0


class Attribute(NamedTuple):
    name: bytes
    at: int
    start: int  # with `end`, its value
    end: int


class Tag(NamedTuple):
    name: bytes
    at: int
    end: int
    attributes: list[Attribute]


class End(NamedTuple):
    at: int


class Text(NamedTuple):
    start: int
    end: int


class Interpolation(NamedTuple):
    start: int
    end: int


def markup(source: bytes, at: int, end: int) -> Iterator[Tag | End | Text | Interpolation]:
    """The parts of some HTML. Each `Tag` gets its `End`, whether that is written or not."""
    unclosed: list[bytes] = []
    counts: Counter[bytes] = Counter()
    while found := _MARKUP.search(source, at, end):
        yield Text(at, found.start())
        at, name = found.end(), found[3]
        if found[1] is not None:
            yield Interpolation(*found.span(1))
        elif found[2]:
            while counts[name]:
                counts[last := unclosed.pop()] -= 1
                yield End(found.start())
                if last == name:
                    break
        elif name:
            yield Tag(name, found.start(3), at, _attributes(source, *found.span(4)))
            if name in VOID or found[4].endswith(b"/"):
                yield End(at - 1)
                continue
            unclosed.append(name)
            counts[name] += 1
            if (raw := _RAW.get(name.lower())) and (stop := raw.search(source, at, end)):
                yield Text(at, at := stop.start())
    yield Text(at, end)
    yield from (End(end - 1) for _ in unclosed)


def _attributes(source: bytes, start: int, end: int) -> list[Attribute]:
    return [
        Attribute(found[1], found.start(), *found.span(last) if last > 1 else (0, 0))
        for found in _ATTRIBUTE.finditer(source, start, end)
        for last in [found.lastindex or 1]
    ]


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", name))


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
