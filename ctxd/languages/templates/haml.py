"""Ruby in Haml and Slim, where indentation ends a block."""

import re

from ctxd.languages.templates.erb import RubyTemplate
from ctxd.languages.templates.scanning import closing

_LINE = re.compile(rb"^([ \t]*+)(\S(?:[^\n]*+(?<=[,\\])\n)*+[^\n]*+)", re.MULTILINE)
_ELEMENT = re.compile(rb"(?:[%.#]?\w[\w-]*+(?::\w[\w-]*+)?)*+")
_CODE = re.compile(rb"-|[<> ]*+[!&]?(?:==?[<>']*+|~)")
_OPENS = re.compile(
    rb"^\s*+(?:if|unless|case|while|until|for|begin)\b|\bdo(?:\s*+\|[^|]*+\|)?\s*+$"
)
_GOES_ON = re.compile(rb"-\s*+(?:else|elsif|when|in|rescue|ensure)\b")
_INSIDE = re.compile(rb"#(\{)|[\w-]=(?==?[@\w(])=?")
_VALUE = re.compile(rb"[\w@.:?!]*+")


class Haml(RubyTemplate):
    def translate(self) -> None:
        blocks: list[int] = []  # the indentation of each that is open
        comment = None
        for line in _LINE.finditer(self.source):
            depth, text = len(line[1]), line[2]
            if comment is not None and depth > comment:
                continue
            comment = depth if text.startswith((b"-#", b"/")) else None
            while blocks and blocks[-1] >= depth + bool(_GOES_ON.match(text)):
                blocks.pop()
                self.script.add(b"end\n")
            if comment is None and self._line(*line.span(2)):
                blocks.append(depth)
        self.script.add(b"end\n" * len(blocks))

    def _line(self, at: int, end: int) -> bool:
        """Returns whether it opens a block."""
        source = self.source
        element = _ELEMENT.match(source, at, end)
        at = element.end() if element else at
        if source.startswith(b"{", at) and (last := closing(source, at)):
            self.code(at, at := last + 1)
        while not (code := _CODE.match(source, at, end)):
            inside = _INSIDE.search(source, at, end)
            if inside is None:
                break
            at = self._interpolation(inside) if inside[1] else self._value(inside.end())
        if code is None:
            return False
        self.code(code.end(), end)
        return bool(_OPENS.search(source[code.end() : end]))

    def _interpolation(self, opening: re.Match[bytes]) -> int:
        last = closing(self.source, opening.start(1))
        self.code(opening.end(), last or opening.end())
        return last or opening.end()

    def _value(self, start: int) -> int:
        """An attribute's, which goes on to the first space outside brackets."""
        end = start
        while value := _VALUE.match(self.source, end):
            end = value.end()
            if not self.source.startswith((b"(", b"["), end) or not closing(self.source, end):
                break
            end = closing(self.source, end) + 1
        self.code(start, end)
        return end
