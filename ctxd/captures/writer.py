"""Records into a capture's file, a batch at a time, noting on the way what a digest will need."""

from collections import deque
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import apsw
import msgspec

from ctxd.captures.capture import MIGRATIONS, About
from ctxd.captures.columns import MAX_COLUMNS, Column, Columns
from ctxd.captures.failures import Failures
from ctxd.captures.formats import DATA_FORMATS, UNTYPED_FORMATS, Cut
from ctxd.captures.formats.log_levels import FAILING
from ctxd.captures.records import PART, ROW, UNPARSED, Record, batches
from ctxd.captures.templates import Templates
from ctxd.index.terms import spaced
from ctxd.redact import PLACEHOLDER
from ctxd.storage.database import open_database

_OUTCOME_FIELDS = frozenset(
    (
        "level",
        "levelname",
        "severity",
        "status",
        "status_code",
        "state",
        "result",
        "outcome",
        "action",
    )
)
_MESSAGE_FIELDS = ("message", "msg", "error", "path")


class Outline:
    """What was seen of the records. Its size does not depend on their number."""

    def __init__(self, cut: Cut) -> None:
        self.is_data = cut.format in DATA_FORMATS
        reserved = () if self.is_data else ("line", "text")
        self.columns = Columns(reserved, cut.format in UNTYPED_FORMATS, cut.delimiter)
        self.lines = Templates()
        self.failures = Failures()
        self.totals = deque[str](maxlen=30)  # a runner's own
        self.last_told = 0  # the line of the last record that is among the totals or named failures
        self.rows = self.parts = self.unparsed = self.redactions = 0

    def note(self, record: Record, outcome_fields: list[str]) -> None:
        self.redactions += record.text.count(PLACEHOLDER)
        self.parts += record.role == PART
        self.unparsed += record.role == UNPARSED
        if record.role != ROW:
            return
        self.rows += 1
        fields = record.fields
        if record.failure:
            self.failures.add(record)
            # Without totals, a report may have taken in whatever followed it.
            if fields["kind"] in ("test", "diagnostic") or (self.totals and "test" in fields):
                self.last_told = record.line
        elif not self.is_data and fields.get("kind") == "totals":
            self.totals.append(record.text)
            self.last_told = record.line
        elif record.headline:
            self.lines.add(record.headline, record.line, record.text.partition("\n")[0])
        elif any(_is_failing(name, fields.get(name)) for name in outcome_fields):
            names = (*outcome_fields, *_MESSAGE_FIELDS)
            subject = " ".join(str(fields[name]) for name in names if name in fields)
            self.failures.add_row(subject, record)


def _is_failing(name: str, value: Any) -> bool:
    text = str(value).lower()
    is_server_error = len(text) == 3 and "500" <= text <= "599" and "status" in name.lower()
    is_pino_error = name == "level" and text in ("50", "60")
    return is_server_error or is_pino_error or text in FAILING


def write(file: Path, cut: Cut) -> Outline:
    outline = Outline(cut)
    with open_database(file, MIGRATIONS) as db:
        # Nobody reads the file before it is complete and renamed.
        db.pragma("journal_mode", "off")
        db.execute("BEGIN")  # not `with db`: on a full disk, its rollback would hide the error
        for name in cut.names:
            outline.columns.admit(name, partial(_add_column, db))
        next_id = 1
        for batch in batches(cut.records):
            _insert(db, batch, next_id, outline)
            next_id += len(batch)
        _finish(db, cut, outline)
        db.execute("COMMIT")
    return outline


def _add_column(db: apsw.Connection, column: Column) -> None:
    db.execute(f"ALTER TABLE entries ADD COLUMN {column.stored_as}")


def _insert(db: apsw.Connection, batch: list[Record], first_id: int, outline: Outline) -> None:
    rows = [record.fields if record.role == ROW else {} for record in batch]
    columns: dict[str, list[Any]] = {}
    fields = dict.fromkeys(chain.from_iterable(rows))
    for field in fields:
        if column := outline.columns.admit(field, partial(_add_column, db)):
            values = columns[column.stored_as] = column.storable([row.get(field) for row in rows])
            column.observe(values)
    outcome_fields = [field for field in fields if field.lower() in _OUTCOME_FIELDS]
    for record in batch:
        outline.note(record, outcome_fields)

    ids = range(first_id, first_id + len(batch))
    columns["role"] = [record.role for record in batch]
    columns["line"] = [record.line for record in batch]
    columns["text"] = [record.text for record in batch]
    columns["label"] = [record.label for record in batch]
    db.executemany(
        f"INSERT INTO entries(id, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})",
        zip(ids, *columns.values(), strict=True),
    )
    searchable = (spaced(f"{record.label} {record.text}") for record in batch)
    db.executemany(
        "INSERT INTO words(rowid, text) VALUES (?, ?)", zip(ids, searchable, strict=True)
    )


def _finish(db: apsw.Connection, cut: Cut, outline: Outline) -> None:
    outline.columns.settle_decimal_mark()
    columns = list(outline.columns.by_field.values())
    notes = list(cut.notes)
    caveats = {column.name: column.caveat for column in columns if column.caveat}
    selected, names = [column.sql() for column in columns], [column.name for column in columns]
    if not outline.is_data or not columns:
        selected, names = ["line", *selected, "text"], ["line", *names, "text"]
    elif outline.columns.overflowed:
        selected.append("text AS _record")
        notes.append(f"Only {MAX_COLUMNS} fields have a column; _record holds them all.")
    db.execute(
        f"CREATE VIEW records AS SELECT {', '.join(selected)} FROM entries WHERE role = {ROW}"
    )
    counts = outline.rows, outline.unparsed, outline.redactions
    decimals = {column.name: column.decimals for column in columns if column.decimals}
    about = About(cut.format, names, *counts, notes, caveats, decimals, outline.parts)
    db.execute("INSERT INTO about VALUES (?)", (msgspec.json.encode(about).decode(),))
