"""Secrets out of records, before any of them is stored."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ctxd.captures.records import UNPARSED, Record, batches
from ctxd.redact import RedactingStream, Redactor
from ctxd.redact.json_values import redact_objects

_BLOCK_CHARS = 256_000


def redact_lines(lines: Iterable[str], redactor: Redactor, name: str) -> Iterator[str]:
    stream = RedactingStream(redactor, name)
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line) + 1
        if size >= _BLOCK_CHARS:
            yield from _through(stream, block)
            block, size = [], 0
    yield from _through(stream, block)


def _through(stream: RedactingStream, lines: list[str]) -> list[str]:
    redacted = stream.redact("\n".join([*lines, ""]).encode(errors="replace"))
    return redacted.data.decode(errors="replace").split("\n")[:-1] if redacted.found else lines


def redact_data(
    records: Iterable[Record], redactor: Redactor, as_text: Callable[[dict[str, Any]], str]
) -> Iterator[Record]:
    """Each value is judged beside its name, as JSON: a `password` column marks its cells."""
    leftovers = RedactingStream(redactor)
    for batch in batches(records):
        _redact_unparsed([record for record in batch if record.role == UNPARSED], leftovers)
        rows = [record for record in batch if record.role != UNPARSED]
        redacted = redact_objects([row.fields for row in rows], redactor)
        for row, fields in zip(rows, redacted, strict=True):
            if fields is not row.fields:
                row.fields, row.text = fields, as_text(fields)
        yield from batch


def _redact_unparsed(records: list[Record], stream: RedactingStream) -> None:
    if records:
        lines = iter(_through(stream, "\n".join(record.text for record in records).split("\n")))
        for record in records:
            record.text = "\n".join(next(lines) for _ in record.text.split("\n"))
