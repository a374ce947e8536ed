"""LSP positions. This is the one place where a client's columns become Python's.

Lines end at "\\n", "\\r\\n" or "\\r" and nowhere else: not at a form feed or U+2028.
"""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Encoding = Literal["utf-8", "utf-16", "utf-32"]
_Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n?|\n")


class Position(Struct):
    line: _Count
    character: _Count


class Range(Struct):
    start: Position
    end: Position


class TextDocument(Struct):
    uri: str


def choose_encoding(offered: Sequence[str]) -> Encoding:
    """The client's first choice among those that LSP defines."""
    known: tuple[Encoding, ...] = get_args(Encoding)
    return next((ours for theirs in offered for ours in known if ours == theirs), "utf-16")


def to_column(line: str, character: int, encoding: Encoding) -> int:
    """The index in `line` of a client's `character`; past the end means the end."""
    codec, width = _CODECS[encoding]
    return len(line.encode(codec)[: character * width].decode(codec, errors="ignore"))


def to_character(line: str, column: int, encoding: Encoding) -> int:
    """What a client calls the index `column` of `line`."""
    codec, width = _CODECS[encoding]
    return len(line[:column].encode(codec)) // width


def split_lines(text: str) -> list[str]:
    return _LINE_END.split(text)


def replace(text: str, span: Range, new: str, encoding: Encoding) -> str:
    return (
        text[: _offset(text, span.start, encoding)]
        + new
        + text[_offset(text, span.end, encoding) :]
    )


def _offset(text: str, position: Position, encoding: Encoding) -> int:
    start = 0
    if position.line:
        previous = next(islice(_LINE_END.finditer(text), position.line - 1, None), None)
        start = previous.end() if previous else len(text)
    line_end = _LINE_END.search(text, start)
    line = text[start : line_end.start() if line_end else None]
    return start + to_column(line, position.character, encoding)
