"""Every line that holds a literal text or matches a regular expression, by definition.

It reads the same redacted text as any other answer, so no pattern can tell what a secret is. RE2
never backtracks and is asked once for each matching line, so time is linear in the text.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import re2

from ctxd.errors import BadRequest
from ctxd.index.snapshot import Snapshot
from ctxd.model import Item, Symbol
from ctxd.search.filters import Filters
from ctxd.search.request import MatchMetadata, SearchRequest
from ctxd.search.snippets import CUT, Span

USUAL_LIMIT = 100  # lines
LONGEST_PATTERN = 2_000


class Hit(NamedTuple):
    path: str
    line: int
    span: Span  # of the line's first match, in code points
    symbol: Symbol | None  # the innermost definition around it


class Matcher:
    def __init__(self, request: SearchRequest, room: int) -> None:
        self._request = request
        self._room = room
        pattern = request.query.rstrip("\r\n")
        if not 0 < len(pattern) <= LONGEST_PATTERN or "\n" in pattern:
            raise BadRequest(
                f"An exact search takes one line of 1 to {LONGEST_PATTERN:,} characters.",
                "Search for one line of the text, or for its words.",
            )
        options = re2.Options()
        options.log_errors, options.never_nl, options.never_capture = False, True, True
        options.case_sensitive = not request.ignore_case
        source = pattern.encode(errors="replace")
        try:
            source = re2.escape(source) if request.exact == "literal" else source
            self._search = re2.compile(b"(?m)" + source, options).search
        except re2.error as error:
            # RE2 goes on to quote the pattern, which may be a secret.
            cause = error.args[0].decode(errors="replace").partition(":")[0]
            raise BadRequest(
                f"The regular expression is not valid: {cause}.",
                "Use RE2 syntax, which has no look-around and no back-references, or a literal.",
            ) from None
        finally:
            re2.purge()  # its cache would keep the pattern

    def hits(self, snapshot: Snapshot, filters: Filters, paths: Sequence[str]) -> Iterator[Hit]:
        for path in paths:
            snapshot.check_cancelled()
            text = snapshot.indexed_text(path)
            found = self._lines("\n".join(snapshot.lines(path)) if text is None else text)
            around: list[Symbol | None] = []
            for line, span in found:
                around = around or _innermost_symbols(snapshot, path)
                # A file that was saved just now may no longer have that line.
                if line <= len(around):
                    symbol = around[line - 1]
                    if filters.admits_kind(symbol.kind if symbol else "block"):
                        yield Hit(path, line, span, symbol)

    def items(self, snapshot: Snapshot, hits: Iterable[Hit]) -> Iterator[Item]:
        for _, group in groupby(hits, lambda hit: (hit.path, hit.symbol)):
            yield self._item(snapshot, list(group))

    def _lines(self, text: str) -> Iterator[tuple[int, Span]]:
        data, line, start = text.encode(errors="replace"), 1, 0
        while start < len(data) and (found := self._search(data, start)):
            first, last = found.span()
            line += data.count(b"\n", start, first)
            start = max(data.rfind(b"\n", start, first) + 1, start)
            if start < len(data):
                yield line, (_length(data[start:first]), _length(data[start:last]))
            line, start = line + 1, data.find(b"\n", first) + 1 or len(data)

    def _item(self, snapshot: Snapshot, hits: list[Hit]) -> Item:
        path, first, _, symbol = hits[0]
        symbol = symbol or Symbol("", "block", first, first, hits[-1].line, first)
        lines, spans = snapshot.lines(path), {hit.line: hit.span for hit in hits}
        is_full = self._request.context_mode == "full"
        extent = range(symbol.start_line, symbol.end_line + 1)
        numbers = list(extent if is_full else spans)
        shown, highlights, offset = [], [], 0
        for number in numbers:
            text, span = lines[number - 1], spans.get(number, (0, 0))
            text, (start, end) = (text, span) if is_full else _clipped(text, span, self._room)
            if start < end:
                highlights.append((offset + start, offset + end))
            shown.append(text)
            offset += len(text) + 1
        metadata = MatchMetadata(
            path,
            snapshot.require(path).language,
            symbol.name,
            symbol.line,
            symbol.start_line,
            symbol.end_line,
            shown != list(lines[extent.start - 1 : extent.stop - 1]),
            "has that very text" if self._request.exact == "literal" else "matches the pattern",
            symbol.kind,
            symbol.owner,
            lines=numbers,
            highlights=highlights,
        )
        return Item("code", "match", "\n".join(shown), metadata)


def _innermost_symbols(snapshot: Snapshot, path: str) -> list[Symbol | None]:
    """For each line. A field's lines count as its type's."""
    around: list[Symbol | None] = [None] * len(snapshot.lines(path))
    facts = snapshot.facts(path)
    for symbol in facts.symbols if facts else ():
        if symbol.kind != "field":
            span = slice(symbol.start_line - 1, symbol.end_line)
            around[span] = [symbol] * len(around[span])
    return around


def _clipped(line: str, span: Span, room: int) -> tuple[str, Span]:
    """As much of a line as fits around a match, and where the match then is."""
    start, end = span
    if len(line) > room and end >= room and (skipped := start - room // 4) > 1:
        line, start, end = CUT + line[skipped:], start - skipped + 1, end - skipped + 1
    if len(line) > room:
        line, end = line[: room - 1] + CUT, min(end, room - 1)
    return line, (start, end)


def _length(data: bytes) -> int:
    return len(data.decode(errors="ignore"))
