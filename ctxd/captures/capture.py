"""One capture: an SQLite file of its own, so that a query can reach no other.

`entries` holds every record. Its rows gain a column for each field; the `records` view names and
types those, and `parts` and `unparsed` show the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
import msgspec

from ctxd.captures.formats import DATA_FORMATS, delimited
from ctxd.captures.numbers import compare_numerals, read_number
from ctxd.captures.records import PART, ROW, UNPARSED
from ctxd.captures.text import clip, counted
from ctxd.index.terms import TOKENIZER
from ctxd.storage.database import open_database

MIGRATIONS = (
    f"""
    CREATE TABLE entries(id INTEGER PRIMARY KEY, role INTEGER, line INTEGER, text TEXT, label TEXT);
    CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='{TOKENIZER}');
    CREATE VIEW unparsed AS SELECT line, text FROM entries WHERE role = {UNPARSED};
    CREATE VIEW parts AS SELECT line, label, text FROM entries WHERE role = {PART};
    CREATE TABLE about(json TEXT);
    """,
)


class About(msgspec.Struct):
    """Stored with the capture: a field that is added later needs a default."""

    format: str
    columns: list[str]
    records: int
    unparsed: int
    redactions: int
    notes: list[str]
    caveats: dict[str, str]  # by column
    decimals: dict[str, int] = {}  # by column, where the file always showed the same number
    parts: int = 0


class Capture:
    def __init__(self, db: apsw.Connection) -> None:
        self.db = db
        self.about = msgspec.json.decode(db.execute("SELECT json FROM about").get, type=About)

    @property
    def is_data(self) -> bool:
        return self.about.format in DATA_FORMATS

    @property
    def header(self) -> list[str]:
        """The line that a table's rows are read by; none for other formats."""
        is_table = self.about.format in ("csv", "sqlite")
        return [delimited.as_text(self.about.columns)] if is_table else []

    def fields(self, text: str) -> dict[str, Any]:
        """Of a record of data, from its text."""
        if not self.header:
            return msgspec.json.decode(text, type=dict[str, Any])
        return dict(zip(self.about.columns, delimited.cells_of(text), strict=False))

    def samples(self, count: int) -> list[str]:
        """The first record, the last, and some between."""
        last_id = self.db.execute("SELECT coalesce(max(id), 0) FROM entries").get
        after = f"SELECT id, text FROM entries WHERE role = {ROW} AND id >= ? ORDER BY id LIMIT 1"
        found = dict(
            row
            for step in range(count - 1)
            for row in self.db.execute(after, (last_id * step // (count - 1),))
        )
        last = f"SELECT id, text FROM entries WHERE role = {ROW} ORDER BY id DESC LIMIT 1"
        return list((found | dict(self.db.execute(last))).values())

    def unparsed_samples(self, count: int) -> list[str]:
        if not self.about.unparsed:
            return []
        return [text for (text,) in self.db.execute("SELECT text FROM unparsed LIMIT ?", (count,))]

    def omissions(self) -> list[str]:
        """What the file has that `records` has not, or not as written."""
        about = self.about
        elsewhere = {"unparsed": about.unparsed, "parts": about.parts if self.is_data else 0}
        return [
            f"Not among the records: {counted(count, 'row')} in the table `{table}`."
            for table, count in elsewhere.items()
            if count
        ] + about.notes

    def evidence(self) -> str:
        """Stands beside whatever was computed from the records, so a wrong assumption shows."""
        about = self.about
        lines = [f"From {counted(about.records, 'record')}, {about.unparsed:,} unparsed. Raw:"]
        lines += [clip(text.replace("\n", "⏎"), 130) for text in self.samples(2)]
        lines += [f"Unparsed: {clip(text, 100)!r}" for text in self.unparsed_samples(1)]
        return "\n".join(f"# {line}" for line in lines + about.notes)

    def export(self) -> Iterator[str]:
        """The redacted output again: text line for line, a table as CSV, JSON as its records."""
        rows = f"SELECT text FROM entries WHERE role = {ROW} ORDER BY id"
        if self.about.format == "json":
            yield "["
            yield from (
                f"{',' * bool(n)}\n{text}" for n, (text,) in enumerate(self.db.execute(rows))
            )
            yield "\n]\n"
        elif self.is_data:
            yield from (f"{header}\n" for header in self.header)
            yield from (f"{text}\n" for (text,) in self.db.execute(rows))
        else:
            next_line = 1
            for line, text in self.db.execute("SELECT line, text FROM entries ORDER BY line"):
                yield "\n" * (line - next_line) + text + "\n"
                next_line = line + text.count("\n") + 1


@contextmanager
def open_capture(file: Path) -> Iterator[Capture]:
    with open_database(file, MIGRATIONS, create=False) as db:
        db.pragma("query_only", True)
        db.create_collation("numerals", compare_numerals)
        for arguments in (1, 2):
            db.create_scalar_function("number", _sql_number, arguments, deterministic=True)
        yield Capture(db)


def _sql_number(*arguments: Any) -> int | float | None:
    return read_number(*arguments)
