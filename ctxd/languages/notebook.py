"""A Jupyter notebook as a script: its cells in order, without their outputs.

A line of code keeps the number of the line of JSON that holds it. Where the JSON has several on one
line, as Colab saves it, they follow each other from there.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

SUFFIX = ".ipynb"

_TOKEN = re.compile(rb'("(?:[^"\\\n]++|\\.)*+")(\s*+:)?|[\[\]{}\n]')
_MARK = "# %% cell "
_CELL_MAGIC = re.compile(  # one whose cell is not Python
    rb"^%%(?!time|capture|prun|debug)\w.*?(?=^# %% cell |\Z)", re.MULTILINE | re.DOTALL
)
_MAGIC = re.compile(
    rb"^([ \t]*+)(?:(%%?time(?:it)? )(?!-)|(\w[\w, ]*+= *+)?"
    rb"(?:(?:%%?[A-Za-z]|!(?!=)|\?\??\w)(?:\\\n|[^\n])*+|[\w.*]++\?\??$|pip install [^\n]*+))",
    re.MULTILINE,
)


class _Cell(NamedTuple):
    line: int
    kind: list[str]
    source: list[tuple[int, str]]  # each string, after its line


def as_script(source: bytes) -> bytes:
    """Damaged JSON gives the cells that can still be told; a file without any, comments."""
    rows: list[str] = []

    def put(line: int, text: str) -> None:
        rows.extend([""] * (line - 1 - len(rows)))
        rows.append(text)

    for number, cell in enumerate(_cells(source), 1):
        is_code = cell.kind in ([], ["code"])
        put(cell.line, f"{_MARK}{number}" + ("" if is_code else f" [{cell.kind[0]}]"))
        if is_code and not (cell.source and cell.source[0][0] == len(rows) + 1):
            put(0, "")  # or the mark would pass for the doc of a function below it
        for line, text in _lines(cell.source):
            put(line, text if is_code else f"# {text}".rstrip())
    rows = rows or [f"# {line}" for line in source.decode(errors="replace").splitlines()]
    return "".join(f"{row}\n" for row in rows).encode(errors="replace")


def without_magics(script: bytes) -> bytes:
    """What IPython would not give to Python is blanked. Offsets do not change."""
    script = _CELL_MAGIC.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), script)
    return _MAGIC.sub(_plain_statement, script)


def cell_at(lines: Sequence[str], line: int) -> str:
    """Such as "cell 3"."""
    marks = (text for text in reversed(lines[:line]) if text.startswith(_MARK))
    return next(marks, "").removeprefix("# %% ")


def _plain_statement(magic: re.Match[bytes]) -> bytes:
    kept = magic[1] + (b"0;" if magic[2] else (magic[3] or b"") + b"0")
    return kept + re.sub(rb"[^\n]", b" ", magic[0][len(kept) :])


def _cells(source: bytes) -> Iterator[_Cell]:
    keys: list[bytes] = []  # under which each open bracket stands
    key, line, depth, cell = b"", 1, 0, None
    for token in _TOKEN.finditer(source):
        text = token[0]
        if token[2]:
            key, line = token[1], line + text.count(b"\n")
        elif text == b"\n":
            line += 1
        elif text in b"[{":
            if cell is None and keys[-1:] == [b'"cells"']:
                cell, depth = _Cell(line, [], []), len(keys)
            keys.append(key)
            key = b""
        elif text in b"]}":
            del keys[-1:]
            key = b""
            if cell and len(keys) == depth:
                yield cell
                cell = None
        elif cell:
            match [*keys[depth + 1 :], key]:
                case [b'"cell_type"']:
                    cell.kind.append(_decoded(text))
                case [b'"source"' | b'"input"'] | [b'"source"' | b'"input"', b""]:
                    cell.source.append((line, _decoded(text)))
    if cell:
        yield cell


def _lines(strings: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A string may hold several lines, or a part of one."""
    start, begun = 0, ""
    for line, text in strings:
        *whole, rest = re.split(r"\r\n?|\n", text)
        for row in whole:
            yield start or line, begun + row
            start, begun = 0, ""
        if rest:
            start, begun = start or line, begun + rest
    if begun:
        yield start, begun


def _decoded(string: bytes) -> str:
    try:
        return msgspec.json.decode(string, type=str)
    except msgspec.DecodeError:
        return string[1:-1].decode(errors="replace")
