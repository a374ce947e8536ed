"""Django's templates, and Jinja, Nunjucks and Twig, which grew from them."""

import re

from ctxd.languages.facts import INCLUDES, UNKNOWN, Call, Record, Ref, Refined
from ctxd.languages.templates.reader import Reader, words
from ctxd.languages.templates.scanning import INTERPOLATION, WORD

_PART = re.compile(
    rb"\{#(?:[^{#]++|\{(?!#)|#(?!\}))*+#\}"
    rb"|\{%%[-+]?\s*+(comment|verbatim|raw)\b.*?(?:\{%%[-+]?\s*+end\1|\Z)"
    rb"|%b|\{%%[-+~]?\s*+(\w++)((?:[^{%%]++|\{(?!%%)|%%(?!\}))*+)%%\}" % INTERPOLATION,
    re.DOTALL,
)
_LOOP = re.compile(rb"([\w\s,()]+?)\sin\b")
_RESULT = re.compile(rb"\sas\s++(%b)[\s-]*+$" % WORD)
_SCOPES = words("for with macro blocktrans blocktranslate")
_INCLUDING = words("include extends embed")
_NO_CODE = words("load block import from use autoescape templatetag")
_PLAIN = words("if elif elseif else empty do print call firstof cycle ifchanged")


class Jinja(Reader):
    KEYWORDS = words(
        "and or not in is if else as with only reversed recursive true false none True False None"
    )
    PASSING_FILTERS = words("sort reverse list slice default dictsort selectattr rejectattr unique")

    def scan(self) -> None:
        for found in _PART.finditer(self.source):
            if found[2]:
                self.read(*found.span(2))
            elif name := found[3]:
                self._tag(name, found.start(3), *found.span(4))

    def attribute(self, of: Ref, name: bytes, at: int) -> Ref:
        """Django calls whatever can be called."""
        member = self.member(of, name, at)
        value = self.emit(Refined(member + 2, member))
        self.emit(Call(member, []))
        return value

    def _tag(self, name: bytes, at: int, start: int, end: int) -> None:
        if name.startswith(b"end") and name[3:] in _SCOPES:
            self.leave()
        if name.startswith(b"end") or name in _NO_CODE:
            return
        if name in _SCOPES:
            self.enter()
        result = _RESULT.search(self.source, start, end)
        loop = _LOOP.match(self.source, start, end) if name == b"for" else None
        self.begin(loop.end() if loop else start, result.start() if result else end)
        if name == b"macro":
            self.locals.update(dict.fromkeys(re.findall(WORD, self.source[start:end]), UNKNOWN))
            return
        if name in _INCLUDING:
            value = self._included()
        elif name in _SCOPES or name in _PLAIN or name == b"set":
            values, named = self.sequence()
            self.locals.update({key.encode(): ref for key, ref in named.items()})
            value = values[0] if values else UNKNOWN
        else:
            value = self.call(self.helper(name, at))
        if loop:
            self.loop(re.findall(WORD, loop[1]), value)
        elif result:
            self.locals[result[1]] = value

    def _included(self) -> Ref:
        """The other template is given the variables that are in scope here."""
        self.mentions.add(INCLUDES)
        values, named = self.sequence()
        given = {name.decode(): ref for name, ref in self.locals.items()} | named
        for value in values:
            if isinstance(record := self.table[value], Record):
                given |= record.fields
        return self.emit(Call(self.implied(INCLUDES), values[:1], keywords=given))


class Twig(Jinja):
    KEYWORDS = Jinja.KEYWORDS | words("null matches")

    def attribute(self, of: Ref, name: bytes, at: int) -> Ref:
        return self.through_getters(of, name, at, b"has", b"is", b"get", b"")
