"""Laravel's Blade. A directive becomes a call, so `@include('a')` is `blade_include('a')`."""

import re

from ctxd.languages.facts import PASSED
from ctxd.languages.templates.scanning import INTERPOLATION, closing
from ctxd.languages.templates.script import Translated

_PART = re.compile(
    rb"\{\{--.*?(?:--\}\}|\Z)|@verbatim\b.*?(?:@endverbatim|\Z)|@\{\{|@@"
    rb"|%b|\{!!(.*?)(?:!!\}|\Z)|<\?=(.*?)(?:\?>|\Z)|\s:[\w.-]++=\"([^\"]*\$[^\"]*+)\""
    rb"|(?P<php><\?php\b|@php\b(?!\s*+\())(?P<code>.*?)(?:\?>|@endphp|\Z)"
    rb"|(?<!\w)@(?P<directive>\w++)(?P<arguments>[ \t]*+\()?" % INTERPOLATION,
    re.DOTALL,
)
_VARIABLE = re.compile(rb"\$(?!this\b)([A-Za-z_]\w*+)")
_IMPORT = re.compile(rb"""\s*+["']\\?([\w\\]++)["']\s*+(?:,\s*+["'](\w++))?""")
_USE = re.compile(rb"(?<![\w$@])use \\?[A-Z][\w\\]*+(?: as \w++)?;")
_LOOPS = {b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for", b"while": b"while"}
_LOOP_ENDS = {b"end" + name for name in _LOOPS}


class Blade(Translated):
    HOST = "php"

    def translate(self) -> None:
        """All but its imports is in a closure, whose variables start as what it is passed."""
        source, script, at = self.source, self.script, 0
        script.add(b"<?php\n")
        self._imports()
        script.add(b"function () {\n")
        for name in dict.fromkeys(_VARIABLE.findall(source)):
            script.add(b"$%b = %b%b;\n" % (name, PASSED.encode(), name))
        self._loops = 0
        while found := _PART.search(source, at):
            at = found.end()
            if found["directive"]:
                at = self._directive(found)
            elif found["php"]:
                script.spell(_USE.sub(_blanked, found["code"]), found.start("code"))
                script.add(b"\n;\n")  # the end of a block also ends its last statement
            elif found.lastindex:
                script.copy(*found.span(found.lastindex), after=b"\n;\n")
        script.add(b"}" * self._loops + b"};\n")

    def _imports(self) -> None:
        for found in _USE.finditer(self.source):
            self.script.copy(*found.span(), after=b"\n")
        for found in re.finditer(rb"@use\(", self.source):
            if named := _IMPORT.match(self.source, found.end()):
                alias = b" as " + named[2] if named[2] else b""
                self.script.copy(*named.span(1), b"use ", alias + b";\n")

    def _directive(self, found: re.Match[bytes]) -> int:
        name, start = found["directive"], found.end()
        end = closing(self.source, start - 1) if found["arguments"] else 0
        if name in _LOOP_ENDS and self._loops:
            self._loops -= 1
            self.script.add(b"}\n", found.start())
        elif end and name in _LOOPS:
            self._loops += 1
            self.script.copy(start, end, _LOOPS[name] + b" (", b") {\n")
        elif end:
            self.script.spell(b"blade_" + name, found.start())
            self.script.copy(start, end, b"(", b");\n")
        return end or start


def _blanked(found: re.Match[bytes]) -> bytes:
    return b" " * len(found[0])
