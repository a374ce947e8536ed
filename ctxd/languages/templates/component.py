"""What Vue's and Svelte's files have in common: scripts, and markup that sees their names.

The markup becomes a function that is named after the file and is its default export.
"""

import re
from bisect import bisect_right
from functools import cached_property

from ctxd.languages.templates.scanning import pascal_case, stem_of
from ctxd.languages.templates.script import Translated
from ctxd.model import Facts, TextAt, TextSpan

# The tag's attributes may hold ">" in quotes, as in Vue's generic="T extends A<B>".
_SCRIPT = re.compile(
    rb"""(?:^|(?<=</template>))[ \t]*<script\b((?:"[^"]*+"|'[^']*+'|[^>"'<])*+)>"""
    rb"(.*?)(?:</script>|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_TYPESCRIPT = re.compile(rb"""\blang\s*=\s*["']?(?:ts|typescript)\b""")
_BLANKED = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_STAND_IN = "component__"


class Component(Translated):
    @cached_property
    def scripts(self) -> list[re.Match[bytes]]:
        return list(_SCRIPT.finditer(self.source))

    @property
    def host(self) -> str:
        """The grammar that knows JSX cannot read a cast such as `<T>x`."""
        is_typescript = any(_TYPESCRIPT.search(script[1]) for script in self.scripts)
        return "typescript" if is_typescript else "tsx"

    @property
    def text_at(self) -> TextAt:
        return self._text_at

    def markup_span(self) -> tuple[int, int]:
        """Empty if the file has no markup."""
        raise NotImplementedError

    def translate_markup(self, start: int, end: int) -> None:
        raise NotImplementedError

    def parameters(self) -> bytes:
        return b""

    def translate(self) -> None:
        """The scripts keep their offsets, and the markup follows them."""
        code = bytearray(self.source.translate(_BLANKED))
        for found in self.scripts:
            code[found.start(2) : found.end(2)] = found[2]
        self.script.spell(bytes(code), 0)
        self.script.add(b"\n;\n")
        start, end = self.markup_span()
        if start >= end:
            return
        # A function cannot lie around the scripts' definitions without holding them.
        surrounds = any(start < found.start() < end for found in self.scripts)
        head = b"export default function %b(%b) " % (_STAND_IN.encode(), self.parameters())
        self.script.add(b"{\n" if surrounds else head + b"{\n", start)
        self.translate_markup(start, end)
        self.script.add(b"}\n", end - 1)

    def facts(self) -> Facts:
        found, name = super().facts(), stem_of(self.path)
        if name == "index":
            name = stem_of(self.path.rpartition("/")[0]) or name
        for symbol in found.symbols:
            if symbol.name == _STAND_IN:
                # As a method it is in no scope, so it does not hide an import of its name.
                symbol.name, symbol.kind = pascal_case(name), "method"
        return found

    def _text_at(self, offset: int) -> TextSpan | None:
        edges = self._edges
        after = bisect_right(edges, offset)
        if after % 2 == 1 and after < len(edges):
            return TextSpan("markup", edges[after - 1], edges[after])
        text_at = self.translation[1].text_at
        span = text_at(offset) if text_at else None
        return span and span._replace(end=min(span.end, len(self.source)))

    @cached_property
    def _edges(self) -> list[int]:
        return [0, *(edge for found in self.scripts for edge in found.span(2)), len(self.source)]
