"""What a large output holds, in at most 2 KB. Every count in it is exact."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice

from ctxd.captures.capture import Capture
from ctxd.captures.columns import Column
from ctxd.captures.formats import PROSE_FORMATS
from ctxd.captures.records import ROW
from ctxd.captures.templates import Template
from ctxd.captures.text import (
    CUT,
    Section,
    clip,
    counted,
    fit,
    one_line,
    readable_size,
    size,
    sql_name,
    verbatim,
)
from ctxd.captures.writer import Outline

MAX_BYTES = 1990  # with the line end that prints it, under 2 KB however that is counted
_FRAME_BYTES = 170  # the id, the last line and the titles of the first sections
_RARE = 2
_VALUE_CHARS = 40
_PROFILED_COLUMNS = 24
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# In a log the lines themselves say more than these fields' values would.
_WORDY_IN_LOGS = frozenset(("kind", "message", "msg", "cause", "test", "file_line"))


def summary(capture: Capture, name: str, raw_bytes: int, outcome: str) -> str:
    about = capture.about
    facts = [
        f"{readable_size(raw_bytes)} of {about.format}",
        counted(about.records, "record"),
        f"{about.unparsed:,} unparsed",
        f"{about.redactions:,} redacted" if about.redactions else "",
        outcome,
    ]
    return f"{one_line(name, 100)}: {', '.join(filter(None, facts))}"


def digest(summary: str, capture: Capture, outline: Outline) -> Callable[[str], str]:
    """All but the capture's id, which it gets last: the function that adds it is quick."""
    notes = [clip(f"Note: {note}", 160) for note in capture.about.notes]
    caveats = [clip(f"Note: {caveat}", 160) for caveat in capture.about.caveats.values()]
    opening = f"{summary}\n{_column_names(capture, outline)}"
    unparsed = [one_line(text, 120) for text in capture.unparsed_samples(2)]
    is_log = capture.about.format == "log"
    sections = [
        Section("", notes + caveats[:3], 0.3),
        Section("Values", list(_profiles(capture, outline)), 0.15 if is_log else 0.45),
        Section("Unparsed (table `unparsed`)", unparsed, 0.15),
    ]
    if is_log:
        taken = size("\n".join([opening, *notes])) + _FRAME_BYTES
        sections += _log_sections(capture, outline, MAX_BYTES - taken)
    else:
        sections += _row_sections(capture, outline)

    def with_id(id_: str) -> str:
        more = f'More: ctxd search WORDS --capture {id_}; ctxd query {id_} "SELECT … FROM records"'
        return fit(f"[{id_}] {opening}", sections, more, MAX_BYTES)

    return with_id


def _log_sections(capture: Capture, outline: Outline, room: int) -> list[Section]:
    templates = outline.lines.folded()
    totals = [verbatim(line, 150) for line in outline.totals]
    last_lines = _last_lines(capture, outline)
    ending = [verbatim(line, 150) for line in last_lines]
    room -= min(size("\n".join(totals)), room // 4) + size("\n".join(ending)) * (not totals)
    failures = outline.failures.section(room, 0.5)
    repeated = sorted((t for t in templates if t.count > _RARE), key=lambda t: -t.count)
    # Lines that look like nothing else matter only where most lines look alike.
    rare = [text for t in templates if t.count <= _RARE for _, text in t.examples[:1]]
    rare = [text for text in rare if text not in last_lines and re.search(r"\w\w", text)]
    rare.sort(key=lambda text: "warn" not in text.lower())
    rare_count = f"{'over ' * bool(outline.lines.uncounted)}{len(rare):,}"
    return [
        Section("Totals", totals, 0.2, is_essential=True),
        Section("Last lines", ending, 0.2, not totals),
        failures,
        outline.failures.suspects(last_lines),
        Section("Repeated", [f"{t.count:,}× {clip(_shown(t), 110)}" for t in repeated[:8]], 0.15),
        Section(f"Rare ({rare_count})", [verbatim(text, 130) for text in rare[:12]], 0.15),
    ]


def _shown(template: Template) -> str:
    """The line itself if it never varies, or if its template says nothing."""
    first = template.examples[0][1].strip()
    if all(text.strip() == first for _, text in template.examples):
        return first
    is_telling = re.search(r"^\W?\w\w|\w\w.* .*\w\w", str(template))
    return str(template) if is_telling else f"like {first}"


def _last_lines(capture: Capture, outline: Outline) -> list[str]:
    """Where a tool gives its verdict, or what follows its totals: two lines, or more if short."""
    last = capture.db.execute(
        "SELECT text FROM entries WHERE line > ? ORDER BY id DESC LIMIT 8", (outline.last_told,)
    )
    lines = [line for (text,) in last for line in reversed(text.split("\n")[-8:])]
    worded = [line for line in lines if re.search(r"\w", line)][:8]
    sizes = accumulate(map(len, worded))
    return worded[: max(2, sum(total <= 130 for total in sizes))][::-1]


def _row_sections(capture: Capture, outline: Outline) -> list[Section]:
    is_git_log = capture.about.format == "git-log"
    samples = _commits(capture) if is_git_log else [clip(text, 200) for text in capture.samples(3)]
    if capture.about.format in PROSE_FORMATS:
        return [Section("Sections", _headings(capture), 0.6), Section("Start", samples[:1], 0.2)]
    failures = outline.failures.section(0, 0.25)
    rare = dict.fromkeys(islice(_rare_rows(capture, outline), 4))
    parts = capture.db.execute("SELECT text FROM parts LIMIT 4") if outline.is_data else ()
    return [
        Section("Samples", samples, 0.3),
        failures,
        Section("Around the records (table `parts`)", [clip(text, 200) for (text,) in parts], 0.1),
        Section("Rare", [text for text in rare if text not in failures.items], 0.1),
    ]


def _commits(capture: Capture) -> list[str]:
    """The newest. In a commit's raw text, a sample's room would end before the subject."""
    if "subject" not in capture.about.columns:
        return []
    newest = capture.db.execute("SELECT substr(hash, 1, 10), subject FROM records LIMIT 6")
    return [clip(f"{commit} {subject or ''}", 110) for commit, subject in newest]


def _headings(capture: Capture) -> list[str]:
    """As many levels as may fit, a few headings to a line."""
    query = "SELECT depth, line, heading FROM records WHERE depth > 0 ORDER BY depth, line LIMIT 70"
    rows = list(capture.db.execute(query)) if capture.about.records else []
    shallow = [row for row in rows if row[0] < rows[-1][0]] if len(rows) == 70 else rows
    chosen = sorted(shallow if len(shallow) > 10 else rows, key=lambda row: row[1])
    titles = [f"{'#' * depth} {clip(heading, 50)}" for depth, _, heading in chosen]
    return [" ".join(titles[at : at + 4]) for at in range(0, len(titles), 4)]


def _rare_rows(capture: Capture, outline: Outline) -> Iterator[str]:
    """Rows with a seldom value in a column that has only a few."""
    for column in outline.columns.by_field.values():
        if column.counts and len(column.counts) <= 12 and column.filled >= 100:
            for value, count in column.counts.items():
                if count <= _RARE:
                    query = (
                        f"SELECT text FROM entries WHERE role = {ROW} AND {column.stored_as} = ?"
                    )
                    for (text,) in capture.db.execute(f"{query} LIMIT 1", (value,)):
                        yield clip(text, 200)


def _column_names(capture: Capture, outline: Outline) -> str:
    columns = {column.name: column for column in outline.columns.by_field.values()}
    names = [_described(name, columns.get(name)) for name in capture.about.columns]
    if len(", ".join(names)) > 500:
        names = [sql_name(name) for name in capture.about.columns]
    listed = clip(", ".join(names), 600)
    if listed != ", ".join(names):
        listed += f" ({len(names)} in all: PRAGMA table_info(records))"
    nested = any(column.is_nested for column in columns.values())
    return f"Columns: {listed}" + (" (nested JSON: column->>'member')" if nested else "")


def _described(name: str, column: Column | None) -> str:
    if column and column.members:
        return f"{sql_name(name)}{{{clip(','.join(column.members), 40)}}}"
    return sql_name(name) + ("[]" if column and column.is_nested else "")


def _profiles(capture: Capture, outline: Outline) -> Iterator[str]:
    """A line for each column that has something to tell; those with few values first."""
    is_log = capture.about.format == "log"
    columns = [
        column
        for column in outline.columns.by_field.values()
        if column.filled and not column.is_nested and not (is_log and column.name in _WORDY_IN_LOGS)
    ][:_PROFILED_COLUMNS]
    if not columns or capture.about.format in PROSE_FORMATS:
        return
    extremes = ", ".join(f"min({n}), max({n})" for n in (sql_name(c.name) for c in columns))
    ranges = capture.db.execute(f"SELECT {extremes} FROM records").get
    described = [
        (column, _profile(column, ranges[2 * at], ranges[2 * at + 1]))
        for at, column in enumerate(columns)
    ]
    described.sort(key=lambda pair: not 1 < len(pair[0].counts or ()) <= 30)
    for column, profile in described:
        empty = outline.rows - column.filled
        nulls = f"; {empty:,} NULL" if empty and not is_log else ""
        if profile:
            yield f"{one_line(sql_name(column.name), 60)}: {profile}{nulls}"


def _profile(column: Column, least: object, most: object) -> str:
    counts = column.counts
    is_ordered = column.type in ("INTEGER", "REAL", "NUMERIC") or _DATE.match(str(least))
    if is_ordered and (counts is None or len(counts) > 10 or len(counts) > column.filled / 2 > 1):
        return f"{one_line(str(least), 30)} to {one_line(str(most), 30)}"
    if counts is None or (len(counts) > 3 and len(counts) > column.filled * 0.7):
        return ""
    top = counts.most_common(10 if len(counts) <= 10 else 4)
    if top[0][1] < column.filled / 100:
        return f"{len(counts):,} distinct"
    values = ", ".join(f"{_spelled(value)} ×{count:,}" for value, count in top)
    return values if len(top) == len(counts) else f"{values}, … ({len(counts):,} distinct)"


def _spelled(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value) or "''"
    is_long_path = len(text) > _VALUE_CHARS and "/" in text and " " not in text
    # Paths differ at their ends.
    return CUT + text[-_VALUE_CHARS:] if is_long_path else one_line(text, _VALUE_CHARS)
