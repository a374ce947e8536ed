"""Finding records by their words. A hit is a whole record, or says which record it is from."""

from typing import Any

import msgspec

from ctxd.captures.capture import Capture
from ctxd.captures.formats import PROSE_FORMATS
from ctxd.captures.ranking import rank
from ctxd.captures.records import UNPARSED
from ctxd.captures.text import counted, size
from ctxd.config import Preset

DEFAULT_HITS = 5
_HIT_BYTES = 500
_LONE_HIT_BYTES = 1500


class Hit(msgspec.Struct):
    type: str
    role: str
    content: str
    metadata: dict[str, Any]


class Hits(msgspec.Struct, rename="camel"):
    items: list[Hit]
    total: int
    is_exact: bool  # they have all the words
    text: str


def search(capture: Capture, capture_id: str, query: str, limit: int = DEFAULT_HITS) -> Hits:
    preset: Preset = "prose" if capture.about.format in PROSE_FORMATS else "logs"
    ids, total, is_exact = rank(capture.db, "words", query, limit, preset)
    room = _HIT_BYTES if capture.is_data else max(_HIT_BYTES, _LONE_HIT_BYTES // max(len(ids), 1))
    items = [_hit(capture, capture_id, id_, query, room) for id_ in ids]
    title = counted(total, "record") + ("" if is_exact else " with some of the words")
    title += f", the best {len(ids)}:" if total > len(ids) else ":"
    lines = [title, *capture.header] if ids else ["No record has these words."]
    for item in items:
        label = " ".join(filter(None, (f"L{item.metadata['line']}", item.metadata["name"])))
        lines.append(item.content if item.metadata["isRow"] else f"[{label}] {item.content}")
    return Hits(items, total, is_exact, "\n".join(lines))


def _hit(capture: Capture, capture_id: str, id_: int, query: str, room: int) -> Hit:
    from ctxd.captures import excerpts  # imports ctxd.search, which `ctxd run` has no use for

    entry = "SELECT role, line, label, text FROM entries WHERE id = ?"
    role, line, label, text = capture.db.execute(entry, (id_,)).get
    is_row = capture.is_data and role != UNPARSED
    if size(text) <= room:
        content = text
    elif is_row:
        content = excerpts.of_fields(capture.fields(text), query, room)
    else:
        content = excerpts.of_lines(text.split("\n"), query, room)
    metadata = {
        "capture": capture_id,
        "line": line,
        "name": "unparsed" if role == UNPARSED else label,
        "isRow": is_row,
        "truncated": content != text,
    }
    return Hit("record", "match", content, metadata)
