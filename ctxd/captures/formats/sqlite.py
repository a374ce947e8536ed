"""A table of an SQLite file."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from ctxd.captures.formats.delimited import as_text
from ctxd.captures.formats.table import unique_names
from ctxd.captures.records import Record
from ctxd.captures.text import sql_name
from ctxd.errors import BadRequest

MAGIC = b"SQLite format 3\0"


class SqliteTable(NamedTuple):
    file: Path
    name: str
    columns: list[str]


def find_table(file: Path, wanted: str) -> SqliteTable:
    """The table of that name, or with no name, the only one."""
    with _opened(file) as db:
        listed = db.execute(
            "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        )
        tables = sorted(str(name) for (name,) in listed)
        chosen = [name for name in tables if not wanted or name.lower() == wanted.lower()]
        if len(chosen) != 1:
            problem = f"has no table {wanted!r}" if wanted else f"has {len(tables)} tables"
            raise BadRequest(f"{file.name} {problem}.", f"Name a table: {', '.join(tables[:50])}.")
        columns = db.execute("SELECT name FROM pragma_table_xinfo(?)", chosen)
        return SqliteTable(file, chosen[0], unique_names(name for (name,) in columns))


def read_rows(table: SqliteTable) -> Iterator[Record]:
    with _opened(table.file) as db:
        for position, row in enumerate(db.execute(f"SELECT * FROM {sql_name(table.name)}"), 1):
            cells = [f"<{len(cell)} bytes>" if isinstance(cell, bytes) else cell for cell in row]
            yield Record(position, as_text(cells), dict(zip(table.columns, cells, strict=False)))


@contextmanager
def _opened(file: Path) -> Iterator[apsw.Connection]:
    try:
        with closing(apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            db.set_busy_timeout(2000)
            db.pragma("trusted_schema", False)
            yield db
    except apsw.Error as error:
        raise BadRequest(
            f"{file.name} cannot be read as an SQLite file: {error}.",
            "Check it with `PRAGMA integrity_check`, or close the program that locks it.",
        ) from None
    except UnicodeDecodeError:
        raise BadRequest(
            f"{file.name} holds text that is not in the database's encoding.",
            "Export the table with `sqlite3 -csv -header`, and capture that.",
        ) from None
