"""The keys of JSON and YAML, told by their indentation, so that a half-typed file has them too."""

import re
from collections.abc import Sequence

from msgspec import Struct

KEYED_LANGUAGES = ("json", "yaml")

_KEY = re.compile(
    r"""([ \t{\[,-]*)(?:"([^"]{1,200})" *:|'([^']{1,200})' *:|([\w$/][\w$/.{}-]{0,200}) *:(?!\S))"""
)
_OPENS_TEXT = re.compile(r"\s*[|>][\d+-]*\s*(#.*)?")


class Key(Struct):
    name: str
    path: str  # with dots, from the top; the items of a list are not numbered
    line: int
    end_line: int
    column: int
    holds_text: bool  # a block of YAML, in which nothing is a key


def keys_in(lines: Sequence[str]) -> list[Key]:
    """In source order."""
    found: list[Key] = []
    around: list[Key] = []
    for number, line in enumerate(lines, 1):
        text = line.lstrip()
        if not text or text.startswith(("#", "//")):
            continue
        written = _KEY.match(line)
        column = written.end(1) if written else len(line) - len(text)
        # A closing bracket, or an item of a list, may stand directly below its key.
        depth = column + (not written and text[0] in "}]-" and not line.startswith("---"))
        while around and around[-1].column >= depth:
            around.pop()
        for key in around:
            key.end_line = number
        if written and not (around and around[-1].holds_text):
            name = written[2] or written[3] or written[4]
            path = f"{around[-1].path}.{name}" if around else name
            holds_text = bool(_OPENS_TEXT.fullmatch(line, written.end()))
            around.append(Key(name, path, number, number, column, holds_text))
            found.append(around[-1])
    return found


def key_at(lines: Sequence[str], line: int) -> Key | None:
    """The innermost whose value holds a line."""
    return next((key for key in reversed(keys_in(lines)) if key.line <= line <= key.end_line), None)
