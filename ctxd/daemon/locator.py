"""Where an editor finds a definition or a name: its URI, and columns as that editor counts them."""

import re
from collections.abc import Sequence

from ctxd.daemon.session import Session
from ctxd.model import Metadata, Sources, Symbol
from ctxd.wire.navigation import Located
from ctxd.wire.positions import Position, Range, split_lines, to_character


class Locator:
    def __init__(self, session: Session, sources: Sources) -> None:
        self._session = session
        self._sources = sources
        self._lines: dict[str, Sequence[str]] = {}

    def definition(self, path: str, symbol: Symbol | Metadata) -> Located:
        end = self._position(path, symbol.end_line, len(self._text(path, symbol.end_line)))
        extent = Range(Position(symbol.start_line - 1, 0), end)
        name = self.name(path, symbol.line, symbol.name)
        uri = self._session.uri_of(path)
        return Located(symbol.name, symbol.kind, symbol.owner, path, uri, extent, name)

    def name(self, path: str, line: int, name: str) -> Range:
        """Where `name` stands on that line; the line's start if it does not."""
        found = re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", self._text(path, line))
        start, end = found.span() if found else (0, 0)
        return Range(self._position(path, line, start), self._position(path, line, end))

    def _position(self, path: str, line: int, column: int) -> Position:
        character = to_character(self._text(path, line), column, self._session.encoding)
        return Position(line - 1, character)

    def _text(self, path: str, line: int) -> str:
        """Measured, never quoted. Redaction moves columns, so the editor's text comes first."""
        if path not in self._lines:
            opened = self._session.overlays.text(path)
            self._lines[path] = self._sources.lines(path) if opened is None else split_lines(opened)
        return "".join(self._lines[path][line - 1 : line])
