"""Which format an output has, and its records.

No record leaves here unredacted. Text is redacted before it is cut, so that a secret of several
lines is seen whole. Data is parsed first and redacted value by value, so that a placeholder can
never break its syntax.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from ctxd.captures.formats import (
    access,
    delimited,
    git,
    json,
    log,
    log_levels,
    log_lines,
    prose,
    sqlite,
    table,
)
from ctxd.captures.records import Record
from ctxd.captures.redaction import redact_data, redact_lines
from ctxd.captures.source import Source
from ctxd.errors import BadRequest
from ctxd.redact import Redactor

_TEXT_READERS: dict[str, Callable[[Iterable[str]], Iterator[Record]]] = {
    "git-log": git.read_log,
    "git-oneline": git.read_one_line_log,
    "diff": git.read_diff,
    "access-log": access.read_access_log,
    "markdown": prose.read_markdown,
    "text": prose.read_prose,
}
DATA_FORMATS = ("json", "jsonl", "csv", "sqlite")
UNTYPED_FORMATS = ("csv", "log", "access-log")  # their numbers are text until a column is whole
PROSE_FORMATS = ("markdown", "text")
FORMATS = ("json", "jsonl", "csv", *_TEXT_READERS, "log")
_BY_SUFFIX = {".csv": "csv", ".tsv": "csv", ".md": "markdown"}


class Cut(NamedTuple):
    format: str
    records: Iterator[Record]
    notes: list[str]  # what a reader must know; complete once the records are read
    delimiter: str = ""
    names: Sequence[str] = ()  # of a table's columns, which it has even without a row


def check_format(format: str) -> None:
    if format and format not in FORMATS:
        raise BadRequest(f"There is no format {format!r}.", f"Use one of: {', '.join(FORMATS)}.")


def format_of(source: Source, name: str, format: str = "") -> str:
    check_format(format)
    suffix = PurePath(name).suffix.lower()
    named = format or _BY_SUFFIX.get(suffix)
    return named or _detect(source.head, source.head_lines(), suffix == ".json")


def cut(source: Source, name: str, redactor: Redactor, format: str = "") -> Cut:
    format = format_of(source, name, format)
    head, notes = source.head_lines(), source.notes
    if format == "csv" and (layout := table.find_layout(head, declared=True)):
        layout = _redacted(layout, redactor)
        rows = redact_data(table.read_table(source.lines(), layout, notes), redactor, _row_text)
        return Cut(format, rows, notes, layout.delimiter, layout.names)
    if format == "json":
        values = json.read_json(source.chunks(), source.head, notes)
        return Cut(format, redact_data(values, redactor, json.as_text), notes)
    if format == "jsonl":
        values = json.read_json_lines(source.lines(), notes)
        return Cut(format, redact_data(values, redactor, json.as_text), notes)
    read = _TEXT_READERS.get(format) or partial(log.read_log, head=head)
    records = read(redact_lines(source.lines(), redactor, name))
    return Cut(format if format in _TEXT_READERS else "log", records, notes)


def cut_sqlite(path: Path, name: str, redactor: Redactor) -> Cut:
    chosen = sqlite.find_table(path, name)
    rows = redact_data(sqlite.read_rows(chosen), redactor, _row_text)
    return Cut("sqlite", rows, [], names=chosen.columns)


def _row_text(fields: dict[str, object]) -> str:
    return delimited.as_text(fields.values())


def _redacted(layout: table.Layout, redactor: Redactor) -> table.Layout:
    """A first row of data can be mistaken for a header, so names can hold secrets too."""
    return layout._replace(names=table.unique_names(map(redactor.redact_text, layout.names)))


def _detect(text: str, lines: list[str], named_json: bool) -> str:
    filled = [line[: log_lines.LOOKED_AT_CHARS] for line in lines if line.strip()]

    def share(finds: Callable[[str], object]) -> float:
        return sum(bool(finds(line)) for line in filled[:300]) / max(len(filled[:300]), 1)

    def opens_with(pattern: re.Pattern[str], within: int) -> bool:
        return any(pattern.match(line) for line in filled[:within])

    if json.is_json_lines(lines):
        return "jsonl"
    if json.is_document(text) or (named_json and filled):
        return "json"
    if opens_with(git.COMMIT, 5):
        one_commit = sum(bool(git.COMMIT.match(line)) for line in filled) == 1
        return "diff" if one_commit and opens_with(git.HUNK, len(filled)) else "git-log"
    if opens_with(re.compile(r"diff |--- \S|Index: "), 3) and opens_with(git.HUNK, 200):
        return "diff"
    if sum(bool(access.REQUEST.match(line)) for line in lines[:300]) > len(filled[:300]) / 2:
        return "access-log"
    if share(git.ONE_LINE_COMMIT.match) > 0.9 and share(re.compile(r"\d+ ").match) < 0.5:
        return "git-oneline"
    if prose.is_markdown(lines):
        return "markdown"
    layout = table.find_layout(lines, declared=False)
    # A log's lines can hold a comma or a bar each, but no header tops them.
    if layout and (layout.header or share(log_levels.LEVEL.search) < 0.5):
        return "log" if share(log_lines.is_report) > 0.5 else "csv"
    return "text" if prose.is_prose(lines) and not log.has_reports(lines) else "log"
