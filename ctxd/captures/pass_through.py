"""An output in its own layout, with only its secrets removed. Nothing here touches a disk."""

from collections.abc import Iterable

from ctxd.captures import formats
from ctxd.captures.formats import delimited, table
from ctxd.captures.redaction import redact_data, redact_lines
from ctxd.captures.source import Source
from ctxd.redact import Redactor
from ctxd.redact.json_values import redact_json_text

MAX_BYTES = 5120  # of an output that is shown in place of its digest


def small(source: Source, name: str, redactor: Redactor, format: str) -> str:
    """With its colours and line ends, unless it held a secret."""
    redacted = _redacted(source.head.split("\n"), source, name, redactor, format)
    # An escape sequence can hold a secret of its own, such as a link's password.
    is_harmless = source.verbatim == source.head or (
        redactor.redact_text(source.verbatim) == source.verbatim
    )
    return source.verbatim if redacted == source.head and is_harmless else redacted


def whole(source: Source, redactor: Redactor, format: str) -> str:
    """Of any size, from a source that has not been read."""
    format = formats.format_of(source, "", format)
    if source.size <= MAX_BYTES:
        return small(source, "", redactor, format)
    return _redacted(source.lines(), source, "", redactor, format) + "\n"


def _redacted(
    lines: Iterable[str], source: Source, name: str, redactor: Redactor, format: str
) -> str:
    if format in ("json", "jsonl"):
        return redact_json_text("\n".join(lines), redactor)
    if format == "csv" and (layout := table.find_layout(source.head_lines(), declared=True)):
        # Only a table's rows show which cells are secret, by their column's name.
        rows = redact_data(
            table.read_as_written(lines, layout),
            redactor,
            lambda fields: delimited.as_text(fields.values(), layout.delimiter),
        )
        return "\n".join(row.text for row in rows)
    return "\n".join(redact_lines(lines, redactor, name))
