"""Reads `#include` and `#define`. A macro need not be valid code, so only its names count."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Call, Function, Member, Name, Ref
from ctxd.languages.grammars.c_heads import RESERVED, words
from ctxd.languages.grammars.c_preprocessor import INERT, Directive, directives
from ctxd.languages.queries import QueryLowering
from ctxd.model import Kind, Symbol

_INCLUDED = re.compile(rb'\s*["<]([^">\n]+)')
_HEAD = re.compile(rb"[ \t]*(\w+)(?:\(([^)]*)\))?")
_MENTION = re.compile(
    INERT.pattern + rb"|\d\w*|(?P<sign>->|\.|::|\#\#)?\s*(?P<name>\w++)(?P<next>\s*(?:\(|\#\#))?"
)
_OPENED = re.compile(rb"(?<!inline )(?<!using )\bnamespace\s+(\w+)[\s\\]*\{")
_KEYWORDS = RESERVED | words(b"if else for while do switch case break return sizeof __VA_ARGS__")


class Directives(QueryLowering):
    """Each macro is added when the walk passes its line, so that symbols stay in order."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._macros: deque[tuple[int, Directive]] = deque()
        line, at = 1, 0
        for found in directives(source):
            line, at = line + source.count(b"\n", at, found.start()), found.start()
            if found["directive"] == b"define":
                self._macros.append((line, found))
            elif found["directive"] in (b"include", b"import") and (
                included := _INCLUDED.match(found["rest"])
            ):
                self.file.includes.append(included[1].decode())
            if not found["directive"].startswith((b"if", b"elif", b"undef")):
                self.read_apart.update(range(line, line + found[0].count(b"\n") + 1))

    def lower(self, root: Node) -> None:
        super().lower(root)
        self._add_macros(len(self.source) + 2)

    @contextmanager
    def add_symbol(self, symbol: Symbol) -> Iterator[Symbol]:
        self._add_macros(symbol.start_line)
        with super().add_symbol(symbol):
            yield symbol
            self._add_macros(symbol.end_line)

    def _add_macros(self, before: int) -> None:
        while self._macros and self._macros[0][0] < before:
            line, found = self._macros.popleft()
            if head := _HEAD.match(self.source, *found.span("rest")):
                self._macro(line, head, found.end())

    def _macro(self, line: int, head: re.Match[bytes], end: int) -> None:
        last = line + self.source.count(b"\n", head.start(), end)
        kind: Kind = "constant" if head[2] is None else "function"
        parameters = re.findall(rb"\w+", head[2] or b"")
        symbol = Symbol(head[1].decode(), kind, line, line, last, line, parent=self.scope)
        with super().add_symbol(symbol):
            self.detail.is_macro = True
            named = self._names(line, head.end(), end, {*parameters, *_KEYWORDS})
            if kind == "function":
                names = [name.decode() for name in parameters]
                unknown = [UNKNOWN] * len(names)
                self.detail.value = self.emit(Function(unknown, variadic=True, names=names))
            elif INERT.sub(b"", self.source[head.end() : end]).decode().strip().isidentifier():
                self.detail.value = named
        for opened in _OPENED.finditer(self.source, head.end(), end):
            # The parser sees no such namespace, so its name stands for the global one.
            alias = Symbol(opened[1].decode(), "type", line, line, last, line, parent=self.scope)
            with super().add_symbol(alias):
                self.detail.is_macro, self.detail.value = True, self.imported("")

    def _names(self, line: int, at: int, end: int, ignored: set[bytes]) -> Ref:
        source, last = self.source, UNKNOWN
        for found in _MENTION.finditer(source, at, end):
            sign, following = found["sign"], found["next"] or b""
            is_pasted = sign == b"##" or following.endswith(b"##")
            if not found["name"] or found["name"] in ignored or is_pasted:
                last = UNKNOWN
                continue
            line, at = line + source.count(b"\n", at, found.start("name")), found.start("name")
            name, column = found["name"].decode(), at - source.rfind(b"\n", 0, at) - 1
            self.mentions.add(name)
            of = last if source[found.start() - 1 : found.start()].isalnum() else UNKNOWN
            last = self.emit(
                Member(of, name, line, column) if sign else Name(name, line, column, self.scope)
            )
            if following:
                self.emit(Call(last, [], counted=False))
        return last
