"""Angular's templates, in files of their own or inside a component's decorator."""

import re

from ctxd.languages import facts
from ctxd.languages.facts import OWNER, PASSED, UNKNOWN, Call, Element, Ref, This
from ctxd.languages.templates.reader import Reader, words
from ctxd.languages.templates.scanning import (
    INTERPOLATION,
    WORD,
    Attribute,
    End,
    Interpolation,
    Tag,
    Text,
    closing,
    markup,
)
from ctxd.model import Facts

_INLINE = re.compile(rb"""\btemplate\s*+:\s*+(?:`([^`]*+)`|'([^'\n]*+)'|"([^"\n]*+)")""")
_SELECTOR = re.compile(rb"""\bselector\s*+:\s*+["'`]([\w-]++)""")
_BLOCK = re.compile(
    rb"@(?:if|else if|for|switch|case|defer)\s*+(\()|@let\s++(%b)\s*+=([^;]*+)|([{}])" % WORD
)
_LOOP = re.compile(rb"\s*+(?:let\s++)?(%b)\s++(?:of|in)\s" % WORD)
_BOUND = re.compile(rb"\b(as|let)\s++(%b)" % WORD)
_IN_VALUE = re.compile(INTERPOLATION)
_BINDINGS = (b"[", b"(", b"bind-", b"on-", b"ng-")


class Angular(Reader):
    KEYWORDS = words(
        "true false null undefined typeof in of let as else then track trackBy when on"
    )
    PASSING_FILTERS = words("slice")

    component = UNKNOWN

    def scan(self) -> None:
        self.component = self.implied(PASSED + OWNER)
        self.template(0, len(self.source))

    def template(self, start: int, end: int) -> None:
        read = start  # a block's head may hold what looks like a tag
        self.locals.update({b"this": self.component, b"$event": UNKNOWN, b"$any": UNKNOWN})
        for part in markup(self.source, start, end):
            if type(part) is Interpolation:
                self.read(*part)
            elif type(part) is Tag:
                self._element(part)
            elif type(part) is End:
                self.leave()
            elif type(part) is Text:
                read = self._blocks(max(read, part.start), part.end)

    def variable(self, name: bytes, at: int) -> Ref:
        return self.member(self.component, name, at)

    function = variable

    def filtered(self, value: Ref, name: bytes, result: Ref) -> Ref:
        if name == b"async":
            return self.emit(Element(value))
        return super().filtered(value, name, result)

    def _blocks(self, at: int, end: int) -> int:
        is_entered = False
        while found := _BLOCK.search(self.source, at, end):
            at = found.end()
            if found[1] and (last := closing(self.source, found.start(1))):
                self.enter()
                self._head(at, last)
                at, is_entered = last, True
            elif found[2]:
                self.locals[found[2]] = self.read(*found.span(3))
            elif found[4] == b"}":
                self.leave()
            elif found[4] and not is_entered:
                self.enter()
            else:
                is_entered = False
        return at

    def _head(self, start: int, end: int) -> None:
        """That of a block or a structural directive, which may declare variables."""
        bound = list(_BOUND.finditer(self.source, start, end))
        loop = _LOOP.match(self.source, start, end)
        self.locals.update({found[2]: UNKNOWN for found in bound})
        first_end = self.source.find(b";", start, end) % (end + 1)
        value = self.read(loop.end() if loop else start, first_end)
        if loop:
            self.loop([loop[1]], value)
        else:
            self.locals.update({found[2]: value for found in bound if found[1] == b"as"})
        self.read(first_end, end)

    def _element(self, tag: Tag) -> None:
        self.locals.update({a.name[1:]: UNKNOWN for a in tag.attributes if a.name[:1] == b"#"})
        self.enter()
        if b"-" in tag.name and not tag.name.startswith(b"ng-"):
            self.emit(Call(self.helper(tag.name, tag.at), [], counted=False))
        for attribute in sorted(tag.attributes, key=lambda a: not a.name.startswith(b"*")):
            self._attribute(attribute)

    def _attribute(self, attribute: Attribute) -> None:
        name, _, start, end = attribute
        if name.startswith((b"*", b"ng-repeat")):
            self._head(start, end)
        elif name.startswith(b"let-"):
            self.locals[name.removeprefix(b"let-")] = UNKNOWN
        elif name.startswith(_BINDINGS):
            self.read(start, end)
        else:
            for found in _IN_VALUE.finditer(self.source, start, end):
                self.read(*found.span(1))


def add_inline_templates(path: str, source: bytes, found: Facts) -> set[str]:
    """Make each a part of the class that it decorates. Returns the names that they mention.

    Those include `<app-list>` for a selector, so that a tag's component is quickly found.
    """
    reader = Angular(path, source, found.language)
    classes = [(i, symbol) for i, symbol in enumerate(found.symbols) if symbol.kind == "class"]
    for inline in _INLINE.finditer(source):
        line = reader.lines.place(inline.start())[0]
        for index, symbol in classes:
            if symbol.start_line <= line <= symbol.line:
                detail = facts.decode(symbol.detail)
                if detail.table:  # or the class is inside a function, and shares its table
                    reader.table, reader.scope = detail.table, index
                    reader.component = reader.emit(This(index))
                    reader.template(*inline.span(inline.lastindex or 0))
                    symbol.detail = facts.encode(detail)
                break
    return reader.mentions | {f"<{found[1].decode()}>" for found in _SELECTOR.finditer(source)}
