"""Vue's single-file components."""

import re

from ctxd.languages.facts import LISTENS
from ctxd.languages.templates.component import Component
from ctxd.languages.templates.scanning import (
    WORD,
    Attribute,
    End,
    Interpolation,
    Tag,
    markup,
    pascal_case,
)

_TEMPLATE = re.compile(rb"(?:^[ \t]*|(?<=</script>))<template\b", re.MULTILINE)
_LOOP = re.compile(rb"\s*+\(?\s*+(\{.*?\}|\[.*?\]|%b)(.*?)\)?\s(?:in|of)\s" % WORD, re.DOTALL)
_PATH = re.compile(rb"\s*+%b(?:\??\.%b)*+\s*+" % (WORD, WORD))
_PROPS = re.compile(rb"\bdefineProps<(.{1,4000}?)>\(\)", re.DOTALL)
_COMMENT = re.compile(rb"(?<!:)//[^\n]*")
_SLOTS = (b"#", b"v-slot", b"slot-scope")
_EVENTS = (b"@", b"v-on:")
_OWN_DIRECTIVES = re.compile(
    rb"v-(?:if|else|else-if|for|show|bind|on|model|slot|html|text|once|memo|pre|cloak)(?![\w-])"
)


class Vue(Component):
    def markup_span(self) -> tuple[int, int]:
        for found in _TEMPLATE.finditer(self.source):
            if not any(script.start() < found.start() < script.end() for script in self.scripts):
                later = (s.start() for s in self.scripts if s.start() > found.start())
                limit = next(later, len(self.source))
                last = self.source.rfind(b"</template>", found.start(), limit)
                return found.start(), limit if last < 0 else last + len(b"</template>")
        return 0, 0

    def parameters(self) -> bytes:
        props = next(filter(None, (_PROPS.search(script[2]) for script in self.scripts)), None)
        return b"$props: " + _COMMENT.sub(b"", props[1]) if props else b""

    def translate_markup(self, start: int, end: int) -> None:
        closers = []
        for part in markup(self.source, start, end):
            if type(part) is Interpolation:
                self._expression(*part)
            elif type(part) is Tag:
                closers.append(self._element(part))
            elif type(part) is End and (closer := closers.pop()):
                self.script.add(closer, part.at)

    def _element(self, tag: Tag) -> bytes:
        """Returns what closes the scopes that it opens."""
        closer = b"".join(self._loop(a) for a in tag.attributes if a.name == b"v-for")
        component = b""
        if tag.name[:1].isupper() or b"-" in tag.name:
            component = _identifier(tag.name)
            self.script.spell(component, tag.at)
            self.script.add(b"(...[]);\n")
        for attribute in tag.attributes:
            self._attribute(attribute, component)
        for name, _, start, end in tag.attributes:
            if name.startswith(_SLOTS) and start < end:
                self.script.copy(start, end, b"((", b") => {\n")
                closer = b"});" + closer
        return closer and closer + b"\n"

    def _loop(self, attribute: Attribute) -> bytes:
        found = _LOOP.match(self.source, attribute.start, attribute.end)
        if found is None:
            return b""
        self.script.copy(*found.span(1), b"for (const ", b" of ")
        self.script.copy(found.end(), attribute.end, b"(", b")) {\n")
        self.script.add(b"".join(b"let %b;\n" % index for index in re.findall(WORD, found[2])))
        return b"}"

    def _attribute(self, attribute: Attribute, component: bytes) -> None:
        name, at, start, end = attribute
        if name.startswith(_EVENTS):
            if start < end:
                self._listener(attribute, component)
        elif name.startswith((b":", b"v-")) and not name.startswith((b"v-for", *_SLOTS)):
            if name.startswith(b"v-") and not _OWN_DIRECTIVES.match(name):
                self._named(b"v" + _identifier(re.split(rb"[:.]", name[2:])[0]), at)
            if start < end:
                self._expression(start, end)
            elif name.startswith(b":") and (word := _identifier(name)):  # `:a` is `:a="a"`
                self._named(word[:1].lower() + word[1:], at + 1)

    def _listener(self, attribute: Attribute, component: bytes) -> None:
        name, _, start, end = attribute
        event = _identifier(name.removeprefix(b"v-on").partition(b".")[0])
        head = b'%b(%b, "%b", ' % (LISTENS.encode(), component, event) if component else b"("
        is_named = _PATH.fullmatch(self.source, start, end)
        if is_named and not component:
            self.script.copy(start, end, b"", b"(...[]);\n")
        elif is_named:
            self.script.copy(start, end, head, b");\n")
        else:
            self.script.copy(start, end, head + b"($event) => {", b"\n});\n")

    def _named(self, name: bytes, at: int) -> None:
        self.script.spell(name, at)
        self.script.add(b";\n")

    def _expression(self, start: int, end: int) -> None:
        if self.source[start:end].strip():
            self.script.copy(start, end, b"(", b"\n);\n")


def _identifier(name: bytes) -> bytes:
    return ".".join(map(pascal_case, name.decode().split("."))).encode()
