"""Files with a grammar."""

import functools
import importlib
import re

from ctxd.languages import gaps, recovery
from ctxd.languages.catalog import CODE, language_of
from ctxd.languages.facts import encode
from ctxd.languages.lowering import Lowering
from ctxd.languages.prose import Prose
from ctxd.model import Facts, TextAt, TextSpan

DEEPEST_LITERAL = 3  # nodes: a string, its content, an escape in that

_BLANK_LINE = re.compile(rb" ++$", re.MULTILINE)


class Code:
    def __init__(
        self, path: str, source: bytes, language: str = "", *, is_library: bool = False
    ) -> None:
        self._is_library = is_library
        self.mentions: set[str] = set()
        self._path = path
        self._source = source
        self._language = language or language_of(path, source)
        self._grammar = _load(CODE[self._language].grammar)
        self._script = self._grammar.prepared(source)
        self._reading = recovery.read(self._grammar, self._script)
        self._root = self._reading.root

    @property
    def text_at(self) -> TextAt | None:
        return self._text_at if self._grammar.TEXT else None

    def facts(self) -> Facts:
        lowering = self._grammar(self._script)
        lowering.is_library = self._is_library
        try:
            lowering.lower(self._root)
        except RecursionError:
            return Prose(self._path, self._source).facts()
        unparsed = gaps.note(lowering, self._reading)
        self.mentions = lowering.mentions
        found = Facts(self._language, lowering.symbols, encode(lowering.file), unparsed)
        if self._language == "typescript" and b"@Component" in self._source:
            from ctxd.languages.templates.angular import add_inline_templates

            self.mentions |= add_inline_templates(self._path, self._source, found)
        return found

    def _text_at(self, offset: int) -> TextSpan | None:
        if self._reading.seen[offset : offset + 1] != self._script[offset : offset + 1]:
            # The parser never saw it, so its line is checked as text.
            start, end = self._script.rfind(b"\n", 0, offset) + 1, self._script.find(b"\n", offset)
            return TextSpan("markup", start, end if end >= 0 else len(self._script))
        node = self._root.descendant_for_byte_range(offset, offset + 1)
        for _ in range(DEEPEST_LITERAL):
            if node is None or node.type in self._grammar.INTERPOLATIONS:
                break
            if kind := self._grammar.TEXT.get(node.type):
                return TextSpan(kind, node.start_byte, node.end_byte)
            if node.is_error:  # nothing says that this is code, so it is checked as text
                return TextSpan("markup", node.start_byte, node.end_byte)
            node = node.parent
        return self._blanked_line_at(offset)

    def _blanked_line_at(self, offset: int) -> TextSpan | None:
        """The parser never saw a line that `prepared` blanked, so it is checked as a comment."""
        if self._script is self._source or not self._script.startswith(b" ", offset):
            return None
        start = self._script.rfind(b"\n", 0, offset) + 1
        blank = _BLANK_LINE.match(self._script, start)
        return TextSpan("comment", start, blank.end()) if blank else None


@functools.cache
def _load(grammar: str) -> type[Lowering]:
    module, _, name = grammar.partition(":")
    found: type[Lowering] = getattr(
        importlib.import_module(f"ctxd.languages.grammars.{module}"), name
    )
    return found
