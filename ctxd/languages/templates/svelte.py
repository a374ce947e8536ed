"""Svelte's components."""

import re

from ctxd.languages.templates.component import Component
from ctxd.languages.templates.scanning import WORD, closing

_NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script>|\Z)|<style\b.*?(?:</style>|\Z)"
_PART = re.compile(
    rb"%b|(\{)|<([A-Z][\w.]*+)|\s(?:use|transition|in|out|animate):(%b)|\s(?:bind|class):(%b)[\s/>]"
    % (_NOT_MARKUP, WORD, WORD),
    re.DOTALL,
)
_OUTSIDE = re.compile(rb"%b|<svelte:options[^<>]*+>" % _NOT_MARKUP, re.DOTALL)
_BLOCK = re.compile(rb"\s*+([#:@/](?:else if|\w++)|\.\.\.)?\s*+")
_EACH = re.compile(
    rb"\sas\s++(?!const\b)(\{.*?\}|\[.*?\]|%b)\s*+(?:,\s*+(%b))?" % (WORD, WORD), re.S
)
_SETTLED = re.compile(rb"\s(?:then|catch)\b")
_STORE = re.compile(rb"(?<![\w$.])\$(?=[A-Za-z_])")


class Svelte(Component):
    def markup_span(self) -> tuple[int, int]:
        rest = _OUTSIDE.sub(lambda found: b" " * len(found[0]), self.source)
        return len(rest) - len(rest.lstrip()), len(rest.rstrip())

    def translate_markup(self, start: int, end: int) -> None:
        self._depth = 0
        while found := _PART.search(self.source, start, end):
            start = found.end()
            if found[1] and (last := closing(self.source, found.start())):
                self._tag(start, last)
                start = last + 1
            elif (group := found.lastindex or 0) > 1:
                self.script.copy(*found.span(group), b"", b";\n" if found[4] else b"(...[]);\n")
                start = found.end(group)
        self.script.add(b"}\n" * self._depth)

    def _tag(self, start: int, end: int) -> None:
        block = _BLOCK.match(self.source, start, end)
        assert block
        keyword, start, script = block[1] or b"", block.end(), self.script
        self._depth += keyword.startswith(b"#")
        if keyword.startswith(b"/"):
            if self._depth:
                self._depth -= 1
                script.add(b"}\n", start)
        elif keyword == b"#each" and (each := _EACH.search(self.source, start, end)):
            script.copy(*each.span(1), b"for (const ", b" of ")
            self._code(start, each.start(), b"(", b")) { let %b;\n" % (each[2] or b"_"))
            self._code(each.end(), end)
        elif keyword == b"#await" and (settled := _SETTLED.search(self.source, start, end)):
            script.add(b"{ const ")
            script.add(self.source[settled.end() : end].strip() or b"_")
            self._code(start, settled.start(), b" = await (")
        elif keyword == b"#snippet":
            script.copy(start, end, b"function ", b" {\n")
        elif keyword in (b":then", b":catch", b"@const"):
            self._code(start, end, b"let ", b";\n")
        else:
            self._code(start, end)
            script.add(b"{\n" * keyword.startswith(b"#"))

    def _code(self, start: int, end: int, before: bytes = b"(", after: bytes = b"\n);\n") -> None:
        """`$name` reads the store `name`."""
        if self.source[start:end].strip():
            self.script.add(before)
            self.script.spell(_STORE.sub(b" ", self.source[start:end]), start)
            self.script.add(after)
