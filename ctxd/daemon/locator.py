"""Where an editor finds a definition or a name: its URI, and columns as that editor counts them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ctxd.daemon.session import Session
from ctxd.index.snapshot import Snapshot
from ctxd.model import Metadata, Symbol, is_library
from ctxd.wire.frames import MAX_MESSAGE_BYTES
from ctxd.wire.navigation import Located
from ctxd.wire.positions import Position, Range, split_lines, to_character, to_column
from ctxd.workspace import files, text


class Locator:
    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        self._session = session
        self._snapshot = snapshot
        self._shown: dict[str, Sequence[str]] = {}

    def definition(self, path: str, symbol: Symbol | Metadata) -> Located:
        last = self._shown_line(path, symbol.end_line)
        end = self._position(last, symbol.end_line, len(last))
        extent = Range(Position(symbol.start_line - 1, 0), end)
        name = self.name(path, symbol.line, symbol.name)
        if is_library(path):
            path, _, _, uri, _ = self._snapshot.libraries.origin(path)
        else:
            uri = self._session.uri_of(path)
        return Located(symbol.name, symbol.kind, symbol.owner, path, uri, extent, name)

    def name(self, path: str, line: int, name: str, column: int = 0) -> Range:
        """Where `name` stands on a line, nearest to a column in UTF-8 bytes; else that column."""
        shown = self._shown_line(path, line)
        indexed = "".join(self._snapshot.lines(path)[line - 1 : line])
        start, end = (to_column(indexed, column, "utf-8"),) * 2
        if starts := _occurrences(name, shown):
            # Redaction may have moved the name, but it is still the first, or the second.
            before = _occurrences(name, indexed)
            measured = before if len(before) == len(starts) else starts
            nearest = min(measured, key=lambda each: abs(each - end))
            start = starts[measured.index(nearest)]
            end = start + len(name)
        return Range(self._position(shown, line, start), self._position(shown, line, end))

    def _position(self, shown: str, line: int, column: int) -> Position:
        return Position(line - 1, to_character(shown, column, self._session.encoding))

    def _shown_line(self, path: str, line: int) -> str:
        if path not in self._shown:
            self._shown[path] = self._shown_lines(path)
        return "".join(self._shown[path][line - 1 : line])

    def _shown_lines(self, path: str) -> Sequence[str]:
        """The text as the editor shows it. It is not redacted, so it is only ever measured."""
        if (opened := self._session.overlays.text(path)) is not None:
            return split_lines(opened)
        if self._snapshot.redactions(path) and not is_library(path):
            with suppress(OSError, files.Skip):
                data = files.read(self._snapshot.scope.root, path, MAX_MESSAGE_BYTES)
                return split_lines(text.read(data)[0])
        return self._snapshot.lines(path)


def _occurrences(name: str, line: str) -> list[int]:
    return [found.start() for found in re.finditer(rf"(?<!\w){re.escape(name)}(?![\w$])", line)]
