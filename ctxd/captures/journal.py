"""What a project remembers: notes, which stay until deleted, and a trail of recent work.

Text reaches these functions redacted.
"""

import time
from collections.abc import Iterable
from typing import Literal

import apsw
import msgspec

from ctxd.captures.ranking import rank
from ctxd.captures.text import Section, counted, fit, one_line
from ctxd.index.terms import spaced

Kind = Literal["note", "decision", "function", "question", "capture"]
MAX_TRAIL = 5000  # functions and questions
RESUME_BYTES = 1990

_ENTRIES = """
    SELECT coalesce('c' || captures.id, 'm' || entries.id), kind, conversation, text, time
    FROM entries LEFT JOIN captures ON captures.entry = entries.id
"""


class Entry(msgspec.Struct):
    id: str
    kind: Kind
    conversation: str
    text: str
    time: float


def add(db: apsw.Connection, kind: Kind, text: str, conversation: str) -> int:
    """Saying the same again makes it the latest, not a second entry."""
    with db:
        if kind != "capture":
            same = "DELETE FROM entries WHERE kind = ? AND conversation = ? AND text = ?"
            db.execute(same, (kind, conversation, text))
        insert = "INSERT INTO entries(kind, conversation, text, time) VALUES (?, ?, ?, ?)"
        db.execute(insert, (kind, conversation, text, time.time()))
        entry = db.last_insert_rowid()
        db.execute("INSERT INTO entry_words(rowid, text) VALUES (?, ?)", (entry, spaced(text)))
        old = "DELETE FROM entries WHERE id <= ? AND kind IN ('function', 'question')"
        db.execute(old, (entry - MAX_TRAIL,))
    return entry


def latest(
    db: apsw.Connection, kinds: Iterable[Kind], limit: int, conversation: str = ""
) -> list[Entry]:
    rows = db.execute(
        f"""{_ENTRIES} WHERE kind IN (SELECT value FROM json_each(?1)) AND ?2 IN ('', conversation)
        ORDER BY entries.id DESC LIMIT ?3""",
        (msgspec.json.encode(list(kinds)).decode(), conversation, limit),
    )
    return [Entry(*row) for row in rows]


def find(db: apsw.Connection, query: str, limit: int) -> tuple[list[Entry], int]:
    ids, total, _ = rank(db, "entry_words", query, limit, "prose")
    one = f"{_ENTRIES} WHERE entries.id = ?"
    return [Entry(*row) for id_ in ids for row in db.execute(one, (id_,))], total


def resume(db: apsw.Connection, conversation: str) -> str:
    """The latest of each kind. Notes belong to the project; the trail can be one conversation's."""
    counts = dict(db.execute("SELECT kind, count(*) FROM entries GROUP BY kind"))
    if not counts:
        return "ctxd remembers nothing about this project yet."

    def section(title: str, kind: Kind, most: int, width: int, share: float) -> Section:
        is_note = kind in ("note", "decision")
        entries = latest(db, [kind], most, "" if is_note else conversation)
        labelled = is_note or kind == "capture"
        lines = (f"- {f'[{e.id}] ' * labelled}{one_line(e.text, width)}" for e in entries)
        return Section(title, list(dict.fromkeys(lines)), share)

    sections = [
        section("Decisions", "decision", 100, 400, 0.35),
        section("Notes", "note", 100, 400, 0.35),
        section("Questions", "question", 5, 140, 0.1),
        section("Functions", "function", 8, 100, 0.1),
        section("Captures", "capture", 5, 140, 0.1),
    ]
    held = ", ".join(counted(count, kind) for kind, count in counts.items())
    opening = f"ctxd's memory of this project ({held}), latest first."
    return fit(opening, sections, "More: `resume` with words searches it all.", RESUME_BYTES)
