"""Code between `<%` and `%>`: Ruby in ERB, and JavaScript in EJS."""

import re

from ctxd.languages.facts import PASSED
from ctxd.languages.templates.script import Translated

_TAG = re.compile(rb"<%(?![%#])[=_-]*+(.*?)(?:[_-]?%>|\Z)", re.DOTALL)
_INSTANCE_VARIABLE = re.compile(rb"(?<![\w@])@(\w++)(?!\s*+(?:\|\||[+-])?=(?![=~>]))")


class RubyTemplate(Translated):
    HOST = "ruby"

    def code(self, start: int, end: int) -> None:
        """The instance variables that it reads are those of whatever renders it."""
        for found in _INSTANCE_VARIABLE.finditer(self.source, start, end):
            self.script.copy(start, found.start())
            self.script.add(PASSED.encode() + found[1], found.start())
            start = found.end()
        self.script.copy(start, end, after=b"\n")


class Erb(RubyTemplate):
    def translate(self) -> None:
        for tag in _TAG.finditer(self.source):
            self.code(*tag.span(1))


class Ejs(Translated):
    HOST = "javascript"

    def translate(self) -> None:
        for tag in _TAG.finditer(self.source):
            is_value = tag[0].startswith((b"<%=", b"<%-"))
            self.script.copy(*tag.span(1), b";" * is_value, b"\n" + b";" * is_value)
