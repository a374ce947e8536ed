"""Razor's views, pages and components, each as the class that its compiler would make.

Each stretch of markup is a method of the class.
"""

import re

from ctxd.languages.templates.scanning import STRING, VOID, closing, pascal_case, stem_of
from ctxd.languages.templates.script import Script, Translated

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_PATH = rb"%b(?:\.%b)*+" % (_NAME, _NAME)
_IN_MARKUP = re.compile(
    rb"""(?P<at>(?<![A-Za-z0-9])@|@(?=[(*]))|<(?P<end>/?)(?P<tag>[A-Za-z][\w.:-]*+)|(?P<empty>/>)"""
    rb"""|\sasp-(?:validation-)?for="(?P<model>%b)"|\s(?:On[A-Z]\w*+|[A-Z]\w*+)="(?P<given>%b)\""""
    % (_PATH, _PATH)
)
_IN_CODE = re.compile(
    rb'//[^\n]*+|/\*.*?\*/|""".*?"""|@\$?"(?:[^"]|"")*+"|%b|(?P<brace>[{}])'
    rb"|(?P<markup>@[:*<]|<(?=[A-Za-z!/])|@(?=[\w(]))" % STRING,
    re.DOTALL,
)
_DIRECTIVE = re.compile(
    rb"(using(?![ \t]*+\()|namespace|model|inject|inherits|implements|page|layout|attribute"
    rb"|typeparam|rendermode|addTagHelper|removeTagHelper)(?:[ \t]++([^\n;]*+);?|$)",
    re.MULTILINE,
)
_MEMBERS = re.compile(rb"(?:code|functions)\s*+\{")
_STATEMENT = re.compile(rb"(?:if|for|foreach|while|switch|using|lock|try|do)\b\s*+(?=[({])")
_GOES_ON = re.compile(rb"\s*+(?:else(?:\s++if)?|catch|finally)\b\s*+(?=[({])")
_BRACE = re.compile(rb"\s*+\{")
_BINDING = re.compile(rb"""(?:on\w++|bind[\w-]*+|ref|key|attributes)(?::\w++)?=(?=")""")
_ATTRIBUTE = re.compile(rb"[\w:-]++=|on\w++:")
_START = re.compile(rb"(?:await )?%b" % _NAME)
_STEP = re.compile(rb"[?!]?\.%b|[?!]?(?P<bracket>[(\[])" % _NAME)
_QUOTE = re.compile(rb'%b|(\()|"' % _NAME)


class Razor(Translated):
    HOST = "csharp"

    def translate(self) -> None:
        self._head, self._bases = Script(self.source), Script(self.source)
        self._is_component = self.path.lower().endswith(".razor")
        self._namespace = b"Razor" + pascal_case(self.path.rpartition("/")[0]).encode()
        self._in_method = False
        self._markup(0, len(self.source), is_top=True)
        self._end_method(len(self.source.rstrip()) - 1)
        body, head = self.script, self._head
        name = pascal_case(stem_of(self.path)) + ("" if self._is_component else "_cshtml")
        head.add(b"namespace %b;\n" % self._namespace)
        head.add(b"partial class %b" % (name if name[:1].isalpha() else f"_{name}").encode(), 0)
        head.pieces += self._bases.pieces
        head.add(b" {\n")
        head.pieces += body.pieces
        head.add(b"}\n", max(0, len(self.source) - 1))
        self.script = head

    def _markup(self, at: int, end: int, *, is_top: bool = False, is_element: bool = False) -> int:
        """Read up to `end`, or past the element that begins here."""
        source, outermost, depth, last = self.source, b"", 0, b""
        while found := _IN_MARKUP.search(source, at, end):
            at, tag = found.end(), found["tag"]
            if found["at"]:
                at = self._transition(at, is_top=is_top)
            elif found["model"]:
                self._statement(*found.span("model"), b"Model.")
            elif found["given"] and found[0][1:].startswith(b"On") and self._is_component:
                self._statement(*found.span("given"))
            elif tag and not found["end"] and self._is_component and tag[:1].isupper():
                self._statement(*found.span("tag"), b"new ", b"()")
            if is_element and (tag or found["empty"]):
                outermost, last = outermost or tag, tag or last
                if last == outermost:
                    depth += -1 if found["end"] or found["empty"] else 1
                if outermost in VOID and not depth - 1:
                    return self._markup(at, _tag_end(source, at))
                if depth <= 0:
                    return at if found["empty"] else _tag_end(source, at)
        return max(at, end)

    def _transition(self, at: int, *, is_top: bool = False) -> int:
        """Read what follows an `@`."""
        source = self.source
        if source.startswith(b"*", at):
            return source.find(b"*@", at + 1) % (len(source) + 1) + 2
        if is_top and (directive := _DIRECTIVE.match(source, at)) and _starts_line(source, at - 1):
            self._directive(directive)
            return directive.end()
        if is_top and (members := _MEMBERS.match(source, at)):
            self._end_method(len(source[: at - 1].rstrip()) - 1)
            self._in_method = True  # markup in there belongs to the member around it
            at, self._in_method = self._code(members.end()), False
            return at
        if source.startswith(b"{", at):
            self._begin_method(at)
            return self._code(at + 1)
        if _STATEMENT.match(source, at):
            return self._control(at, _STATEMENT)
        if binding := _BINDING.match(source, at):
            end = _quote_end(source, binding.end() + 1)
            self._statement(binding.end() + 1 + source.startswith(b"@", binding.end() + 1), end)
            return end
        end = at if _ATTRIBUTE.match(source, at) else _expression_end(source, at)
        self._statement(at, end)
        return end + source.startswith(b"@", at)

    def _directive(self, found: re.Match[bytes]) -> None:
        keyword, (start, end) = found[1], found.span(2)
        if keyword == b"using":
            self._head.copy(start, end, b"using ", b";\n")
        elif keyword == b"namespace" and found[2]:
            self._namespace = found[2].strip()
        elif keyword in (b"inherits", b"implements"):
            self._bases.copy(start, end, b", " if self._bases.pieces else b" : ")
        elif keyword in (b"model", b"inject") and found[2]:
            self._end_method(len(self.source[: found.start() - 1].rstrip()) - 1)
            self.script.copy(start, end, b"", b" Model;\n" if keyword == b"model" else b";\n")

    def _control(self, at: int, keyword: re.Pattern[bytes]) -> int:
        """`@if (a) { ... } else { ... }` and the like."""
        source = self.source
        self._begin_method(at)
        while found := keyword.match(source, at):
            end = (
                closing(source, found.end()) + 1 if source[found.end()] == ord("(") else found.end()
            )
            brace = _BRACE.match(source, end) if end > at else None
            if brace is None:
                return found.end()
            self.script.copy(at + len(found[0]) - len(found[0].lstrip()), brace.end())
            at, keyword = self._code(brace.end()), _GOES_ON
            self.script.add(b"}\n", at - 1)
        return at

    def _code(self, at: int) -> int:
        """Copy statements up to the brace that closes them, and read the markup among them."""
        source, copied, depth, is_start = self.source, at, 1, True
        while found := _IN_CODE.search(source, at):
            before = source[at : found.start()].rstrip()
            is_start, at = before.endswith((b";", b":")) if before else is_start, found.end()
            if brace := found["brace"]:
                depth, is_start = depth + (1 if brace == b"{" else -1), True
                if not depth:
                    self.script.copy(copied, found.start(), after=b"\n")
                    return at
            elif (mark := found["markup"]) and (is_start or mark in (b"@*", b"@<")):
                self.script.copy(copied, found.start())
                copied = at = self._among_code(mark, found.start())
            elif not found[0].startswith(b"/"):
                is_start = False
        self.script.copy(copied, len(source), after=b"\n")
        return len(source)

    def _among_code(self, mark: bytes, at: int) -> int:
        source = self.source
        if mark == b"@:":
            return self._markup(at + 2, source.find(b"\n", at) % (len(source) + 1))
        if source.startswith(b"<!", at):
            return source.find(b"-->", at) % (len(source) + 1) + 3
        if not mark.endswith(b"<"):
            return self._transition(at + 1)
        self.script.add(b"() => {\n" if mark == b"@<" else b"\n")
        end = self._markup(at + len(mark) - 1, len(source), is_element=True)
        self.script.add(b"}" if mark == b"@<" else b"")
        return end

    def _statement(self, start: int, end: int, before: bytes = b"", after: bytes = b"") -> None:
        if start < end:
            self._begin_method(start)
            self.script.copy(start, end, b"_ = " + before, after + b";\n")

    def _begin_method(self, at: int) -> None:
        if not self._in_method:
            self._in_method = True
            name = b"BuildRenderTree" if self._is_component else b"ExecuteAsync"
            self.script.add(b"async void %b() { object _;\n" % name, at)

    def _end_method(self, at: int) -> None:
        if self._in_method:
            self._in_method = False
            self.script.add(b"}\n", at)


def _starts_line(source: bytes, at: int) -> bool:
    return not source[source.rfind(b"\n", 0, at) + 1 : at].strip()


def _expression_end(source: bytes, at: int) -> int:
    if source.startswith(b"(", at):
        return max(at, closing(source, at) + 1)
    found = _START.match(source, at)
    while found:
        if found.lastgroup:
            if not (last := closing(source, found.end() - 1)):
                break
            at = last + 1
        else:
            at = found.end()
        found = _STEP.match(source, at)
    return at


def _quote_end(source: bytes, at: int) -> int:
    """Where an attribute's code ends. Inside brackets it may hold quotes of its own."""
    while (found := _QUOTE.search(source, at)) and found[0] != b'"':
        at = (closing(source, found.start()) if found[1] else 0) or found.end()
    return found.start() if found else at


def _tag_end(source: bytes, at: int) -> int:
    found = re.compile(rb"""(?:"[^"]*+"|'[^']*+'|[^<>"'])*+>""").match(source, at)
    return found.end() if found else at
