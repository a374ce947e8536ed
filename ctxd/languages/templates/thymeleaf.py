"""Thymeleaf, with Spring's expressions."""

import re

from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.languages.templates.reader import Reader, words
from ctxd.languages.templates.scanning import WORD, Attribute, End, Tag, Text, closing, markup

_EXPRESSION = re.compile(rb"(?:(%b)\s*+=\s*+)?([$*])\{" % WORD)
_INLINE = re.compile(rb"\[[\[(](?:[^\[\]]++|\[[^\[\]]*+\])*+\]")
_LOOP = re.compile(rb"\s*+(%b)\s*+(?:,\s*+(%b)\s*+)?:" % (WORD, WORD))
_SELECTED = b"*"  # among the variables, the object of `th:object`
_FIRST = (b"each", b"object", b"with")  # in the order in which they apply


class Thymeleaf(Reader):
    KEYWORDS = words("and or not eq ne lt gt le ge div mod true false null new instanceof matches")

    _is_selecting = False

    def scan(self) -> None:
        for part in markup(self.source, 0, len(self.source)):
            if type(part) is Tag:
                self.enter()
                own = {_processor(a.name): a for a in part.attributes if b"th" in a.name[:7]}
                for name in dict.fromkeys([*_FIRST, *own]):
                    if name and name in own:
                        self._attribute(name, own[name])
            elif type(part) is End:
                self.leave()
            elif type(part) is Text:
                for inline in _INLINE.finditer(self.source, *part):
                    self._expressions(*inline.span())

    def variable(self, name: bytes, at: int) -> Ref:
        if self.source[at - 1] in b"#@":  # one of Thymeleaf's own objects, or a bean
            return UNKNOWN
        if self._is_selecting:
            return self.attribute(self.locals.get(_SELECTED, UNKNOWN), name, at)
        return super().variable(name, at)

    def function(self, name: bytes, at: int) -> Ref:
        return self.member(self.locals.get(_SELECTED, UNKNOWN), name, at)

    def attribute(self, of: Ref, name: bytes, at: int) -> Ref:
        return self.through_getters(of, name, at, b"", b"is", b"get")

    def _attribute(self, name: bytes, attribute: Attribute) -> None:
        value = self._expressions(attribute.start, attribute.end, binds=name == b"with")
        if name == b"object":
            self.locals[_SELECTED] = value
        elif name == b"each" and (loop := _LOOP.match(self.source, attribute.start, attribute.end)):
            self.loop([loop[1]], value)
            self.locals[loop[2] or loop[1] + b"Stat"] = UNKNOWN

    def _expressions(self, at: int, end: int, *, binds: bool = False) -> Ref:
        value = UNKNOWN
        while found := _EXPRESSION.search(self.source, at, end):
            at = min(end, closing(self.source, found.end() - 1) or end)
            self._is_selecting = found[2] == b"*"
            start = found.end() + self.source.startswith(b"{", found.end())  # as in `${{a}}`
            value = self.read(start, at)
            if binds and found[1]:
                self.locals[found[1]] = value
        return value


def _processor(name: bytes) -> bytes:
    """`text` of `th:text` or `data-th-text`; empty for any other attribute."""
    rest = name.removeprefix(b"th:").removeprefix(b"data-th-")
    return b"" if rest == name else rest
