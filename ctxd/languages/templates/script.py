"""A template's code as one program, and the way back to the template's own lines."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import ClassVar, NamedTuple

from ctxd.languages import facts
from ctxd.languages.code import Code
from ctxd.languages.prose import Prose
from ctxd.languages.templates.scanning import Lines, with_plain_spaces
from ctxd.model import Facts, Symbol, TextAt

NOWHERE = -1


class Piece(NamedTuple):
    text: bytes
    at: int  # in the template
    is_written: bool  # there; a name in any other piece is only implied


class Script:
    """A line of it counts as the template's line on which its first placed piece stands."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.pieces: list[Piece] = []

    def add(self, text: bytes, at: int = NOWHERE) -> None:
        self.pieces.append(Piece(text, at, False))

    def spell(self, text: bytes, at: int) -> None:
        """Add what the template writes at an offset, if perhaps in another way."""
        self.pieces.append(Piece(text, at, True))

    def copy(self, start: int, end: int, before: bytes = b"", after: bytes = b"") -> None:
        self.add(before)
        self.spell(self.source[start:end], start)
        self.add(after)


class SourceMap:
    def __init__(self, script: Script) -> None:
        self._pieces = [piece for piece in script.pieces if piece.text]
        self.text = b"".join(piece.text for piece in self._pieces)
        self._offsets = [0, *accumulate(len(piece.text) for piece in self._pieces)]
        self._rows = Lines(self.text).starts
        self._template = Lines(script.source)
        self._lines = self._map_lines(script.source.removesuffix(b"\n").count(b"\n") + 1)

    def _map_lines(self, last: int) -> list[int]:
        placed: dict[int, int] = {}
        row = 1
        for text, at, is_written in self._pieces:
            breaks = text.count(b"\n")
            if at != NOWHERE:
                line = self._template.place(at)[0]
                for n in range(breaks + (not text.endswith(b"\n")) if is_written else 1):
                    placed.setdefault(row + n, min(line + n, last))
            row += breaks
        later = accumulate(range(1, row + 2), lambda above, n: placed.get(n, above), initial=1)
        return [facts.UNWRITTEN, *list(later)[1:]]

    def restore(self, found: Facts) -> None:
        """Turn the places in the script's facts into the template's."""
        found.detail = self._detail(found.detail)
        ends = ([self._lines[row] for row in gap] for gap in found.gaps)
        found.gaps = sorted((min(gap), max(gap)) for gap in ends)
        for symbol in found.symbols:
            self._symbol(symbol)

    def _symbol(self, symbol: Symbol) -> None:
        lines = self._lines
        line = symbol.line = lines[symbol.line]
        symbol.start_line = min(line, lines[symbol.start_line])
        symbol.end_line = max(line, lines[symbol.end_line])
        symbol.head_end = min(max(line, lines[symbol.head_end]), symbol.end_line)
        symbol.doc_start, symbol.doc_end = lines[symbol.doc_start], lines[symbol.doc_end]
        symbol.detail = self._detail(symbol.detail)

    def _detail(self, packed: bytes) -> bytes:
        if not packed:
            return packed
        detail, lines = facts.decode(packed), self._lines
        for expression in detail.table:
            if isinstance(expression, facts.Name | facts.Member):
                if expression.line:
                    expression.line, expression.column = self._place(expression)
            elif isinstance(expression, facts.Literal):
                expression.line = lines[expression.line]
            elif isinstance(expression, facts.Function):
                expression.lines = lines[expression.lines[0]], lines[expression.lines[1]]
        for sort in facts.Landmarks.__struct_fields__ if detail.landmarks else ():
            marks = getattr(detail.landmarks, sort)
            marks[:] = [lines[row] for row in marks]
        return facts.encode(detail)

    def _place(self, mention: facts.Name | facts.Member) -> tuple[int, int]:
        offset = self._rows[mention.line - 1] + mention.column
        index = min(bisect_right(self._offsets, offset), len(self._pieces)) - 1
        piece = self._pieces[index]
        if not piece.is_written:
            return facts.UNWRITTEN, 0
        return self._template.place(piece.at + offset - self._offsets[index])


class Translated:
    """A file whose code is read as a program in another language."""

    HOST: ClassVar[str]

    def __init__(self, path: str, source: bytes, language: str) -> None:
        self.mentions: set[str] = set()
        self.path, self.source, self.language = path, with_plain_spaces(source), language
        self.script = Script(self.source)

    @property
    def text_at(self) -> TextAt | None:
        """All of it is checked for secrets as text."""
        return None

    @property
    def host(self) -> str:
        return self.HOST

    def translate(self) -> None:
        """Fill `script`."""
        raise NotImplementedError

    @cached_property
    def translation(self) -> tuple[SourceMap, Code]:
        self.translate()
        source_map = SourceMap(self.script)
        return source_map, Code(self.path, source_map.text, self.host)

    def facts(self) -> Facts:
        try:
            source_map, code = self.translation
        except RecursionError:
            return Prose(self.path, self.source).facts()
        found = code.facts()
        if not found.detail:
            return Prose(self.path, self.source).facts()
        source_map.restore(found)
        found.language, self.mentions = self.language, code.mentions
        return found
