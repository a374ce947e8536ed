"""Read-only SQL over one capture, limited in time and in what it returns."""

import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import apsw
import msgspec

from ctxd.captures.capture import Capture
from ctxd.captures.formats import delimited
from ctxd.captures.text import clip, one_line, size, sql_name
from ctxd.errors import BadRequest, Cancelled, TooLarge

DEFAULT_ROWS = 200
MAX_ROWS = 10_000
MAX_SECONDS = 10.0
_MIN_BYTES = 16_000
_BYTES_PER_ROW = 80
_MAX_CAVEATS = 6
_MAX_VALUE_BYTES = 64_000_000
_READING = (apsw.SQLITE_SELECT, apsw.SQLITE_READ, apsw.SQLITE_FUNCTION, apsw.SQLITE_RECURSIVE)


class Answer(msgspec.Struct):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    text: str  # the rows as CSV; beside anything computed, the evidence
    notes: list[str]  # what could make the rows mislead; the text has them too


class _Plan(NamedTuple):
    columns: list[str]  # of the result
    read: set[str]  # the columns of `records` that it uses
    aggregates: bool


def query(
    capture: Capture,
    sql: str,
    limit: int = DEFAULT_ROWS,
    cancelled: Callable[[], bool] = lambda: False,
    seconds: float = MAX_SECONDS,
) -> Answer:
    if not 1 <= limit <= MAX_ROWS:
        raise BadRequest(f"A limit of {limit} rows is out of range.", f"Use 1 to {MAX_ROWS:,}.")
    evidence = capture.evidence()
    deadline = time.monotonic() + seconds
    db = capture.db
    typed = "SELECT name FROM pragma_table_info('records') WHERE type = 'TEXT'"
    text_columns = {name for (name,) in db.execute(typed)}
    _confine(db)
    db.set_progress_handler(lambda: cancelled() or time.monotonic() > deadline, 200)
    try:
        plan = _inspect(db, sql)
        rows, truncated = _fetch(db.execute(sql), limit)
    except apsw.InterruptError:
        if cancelled():
            raise Cancelled from None
        raise TooLarge(f"The query ran for over {seconds:g} seconds.", "Simplify it.") from None
    except (apsw.AuthError, apsw.ReadOnlyError):
        raise BadRequest("A query can only read its own capture.", "Use SELECT.") from None
    except (apsw.SQLError, apsw.TooBigError, apsw.BindingsError, ValueError) as error:
        names = clip(", ".join(map(sql_name, capture.about.columns)), 600)
        raise BadRequest(
            f"The query failed: {one_line(str(error), 200)}.", f"`records` has the columns {names}."
        ) from None
    decimals = [capture.about.decimals.get(name, 0) for name in plan.columns]
    lines = [delimited.as_text(plan.columns)]
    lines += [delimited.as_text(map(_as_written, row, decimals)) for row in rows]
    notes = ["Cut short: narrow the query, or raise the limit."] if truncated else []
    notes += _caveats(capture, sql, plan.read, text_columns)
    if plan.aggregates or not rows:  # the evidence has the omissions
        lines += [*(f"# {note}" for note in notes), evidence]
    else:
        lines += [f"# {note}" for note in notes + capture.omissions()]
    return Answer(plan.columns, rows, truncated, "\n".join(lines), notes + capture.omissions())


def _as_written(cell: Any, decimals: int) -> Any:
    """3.10 as the file had it, and not as 3.1."""
    if decimals and type(cell) is float and float(text := f"{cell:.{decimals}f}") == cell:
        return text
    return cell


def _caveats(capture: Capture, sql: str, read: set[str], text_columns: set[str]) -> list[str]:
    caveats = []
    for name in filter(read.__contains__, capture.about.columns):
        if name in capture.about.caveats:
            caveats.append(capture.about.caveats[name])
        elif name in text_columns and _is_used_as_number(name, sql):
            remedy = f"For its numbers, use number({sql_name(name)})."
            caveats.append(f"{name} is text, but the query takes it for numbers. {remedy}")
    if len(caveats) > _MAX_CAVEATS:
        more = len(caveats) - _MAX_CAVEATS + 1
        caveats[-more:] = [f"{more} more columns have notes: select fewer to see them."]
    return caveats


def _is_used_as_number(name: str, sql: str) -> bool:
    column = rf"""["`[]?(?<!\w){re.escape(name)}(?!\w)["`\]]?"""
    uses = (
        rf"(?:sum|avg|total|abs|round|cast)\s*\(\s*(?:\w+\.)?{column}",
        rf"{column}\s*(?:(?:[<>]=?|between)\s*-?\.?\d|[+*/]|-(?![->]))",
        rf"\d\s*[<>]=?\s*{column}",
    )
    return any(re.search(use, sql, re.IGNORECASE) for use in uses)


def _confine(db: apsw.Connection) -> None:
    def authorize(action: int, name: str | None, *_: str | None) -> int:
        describes = action == apsw.SQLITE_PRAGMA and (name or "").lower() == "table_info"
        # SQLite asks this as it sets up json_each and its kin; query_only stops real writes.
        sets_up = action == apsw.SQLITE_UPDATE and name == "sqlite_master"
        return apsw.SQLITE_OK if action in _READING or describes or sets_up else apsw.SQLITE_DENY

    db.authorizer = authorize
    db.limit(apsw.SQLITE_LIMIT_ATTACHED, 0)
    db.limit(apsw.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    # Else a misspelt "column" is taken for a string, and gives a wrong answer instead of an error.
    db.config(apsw.SQLITE_DBCONFIG_DQS_DML, 0)


def _inspect(db: apsw.Connection, sql: str) -> _Plan:
    from apsw.ext import query_info  # slow to import, and `ctxd run` has no use for it

    details = query_info(db, sql, actions=True, explain=True)
    if not details.description:
        raise BadRequest("That is not a query.", "Use SELECT … FROM records.")
    if (details.query_remaining or "").strip("; \n"):
        raise BadRequest("That is more than one statement.", "Send one at a time.")
    aggregates = any(step.opcode in ("AggStep", "Count") for step in details.explain or ())
    actions = details.actions or ()
    read = {action.column_name or "" for action in actions if action.table_name == "records"}
    return _Plan([name for name, _ in details.description], read, aggregates)


def _fetch(cursor: apsw.Cursor, limit: int) -> tuple[list[list[Any]], bool]:
    rows: list[list[Any]] = []
    room = max(_MIN_BYTES, limit * _BYTES_PER_ROW)
    for row in cursor:
        cells = [cell.hex() if isinstance(cell, bytes) else cell for cell in row]
        cost = sum(size(str(cell)) + 1 for cell in cells)
        if not rows and cost > room:
            each = room // len(cells)
            return [[clip(cell, each) if isinstance(cell, str) else cell for cell in cells]], True
        if len(rows) == limit or cost > room:
            return rows, True
        rows.append(cells)
        room -= cost
    return rows, False
