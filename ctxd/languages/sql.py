"""SQL, by the objects that it creates and the places that name them.

The dialects differ too much for one grammar: tree-sitter's fails on most statements of a
PostgreSQL dump. They do agree on how a definition begins and on the words before a table's name.
"""

import bisect
import re

from ctxd.languages.builder import Builder
from ctxd.languages.facts import Call, Name, caseless, encode
from ctxd.model import Facts, Kind, Symbol

_INERT = re.compile(rb"--[^\n]*+|/\*.*?(?:\*/|\Z)|'[^']*+'?|(?<=FROM stdin;).*?(?:\n\\\.|\Z)", re.S)
_PART = rb'(?:[^\W\d][\w$\x80-\xff]*+|"[^"\n]++"|`[^`\n]++`|\[[^]\n]++\])'
_PATH = rb"(?:%b\.)*+(?P<name>%b)" % (_PART, _PART)
_CREATE = re.compile(
    rb"\bcreate\s++(?:[\w=@`%%]++\s++){0,5}?"
    rb"(?P<kind>table|view|function|proc(?:edure)?|trigger|index|type|domain|sequence|aggregate)"
    rb"\s++(?:concurrently\s++)?(?:if\s++not\s++exists\s++)?(?!on\b)%b" % _PATH,
    re.I,
)
_END = re.compile(rb";|\n(?=go\b|create\b)|\Z", re.I)
_BODY = re.compile(
    rb"(?P<quote>\$\w*+\$)|\b(?:begin|declare|as\s++(?!\$|select\b))|;|\ncreate\b", re.I
)
_END_OF_BODY = re.compile(
    rb"\nend\b[^\n]*+|\n(?=go\b|/\s|delimiter\b|create\b|alter\b|drop\b|grant\b)|\Z", re.I
)
_NAMED = re.compile(
    rb"(?:\b(?P<word>from|join|into|update|table|references|on|call|exec(?:ute)?|function|procedure"
    rb"|view|truncate|using|setof|returns|type|sequence|index|trigger)\s++"
    rb"(?:(?:only|table|setof|function|procedure|if\s++exists)\s++)*+|(?P<cast>::)|(?<![\w.]))"
    rb"%b(?P<call>\s*+\()?" % _PATH,
    re.I,
)
_NEXT_TABLE = re.compile(rb"(?:\s++(?:as\s++)?\w++)?\s*+,\s*+%b" % _PATH, re.I)
_COMPARED = re.compile(rb"\s*+[=<>!]")
_COMMON_TABLE = re.compile(rb"(\w++)\s++as\s++(?:materialized\s++)?\(", re.I)
_KINDS: dict[bytes, Kind] = {b"table": "class", b"type": "type", b"domain": "type"}
_KINDS |= {b"index": "constant", b"sequence": "constant"}


class Sql(Builder):
    text_at = None

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        spaced = source.replace("\N{NO-BREAK SPACE}".encode(), b"  ")  # as pasted from a web page
        self._code = _INERT.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), spaced)
        self._starts = [0, *(found.end() for found in re.finditer(b"\n", source))]
        for comment in re.finditer(rb"(?m)^--", source):
            self.comments[self._line(comment.start())] = self._line(comment.start())

    def facts(self) -> Facts:
        at = 0
        while created := _CREATE.search(self._code, at):
            self._names(at, created.start())
            kind = _KINDS.get(created["kind"].lower(), "function")
            at = self._end(created.end(), kind == "function" and created["kind"].lower() != b"view")
            first, line = self._line(created.start()), self._line(created.start("name"))
            last = self._line(created.start() + len(self._code[created.start() : at].rstrip()) - 1)
            name = _unquoted(created["name"])
            self.mentions.add(caseless(name))
            with self.add_symbol(Symbol(name, kind, line, first, last, line)):
                self._names(created.end(), at)
        self._names(at, len(self._code))
        return Facts("sql", self.symbols, encode(self.file))

    def _line(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def _end(self, at: int, is_routine: bool) -> int:
        ending = _END
        if is_routine and (body := _BODY.search(self._code, at)):
            if body["quote"]:
                at = max(self._code.find(body["quote"], body.end()), at)
            elif body[0][:1].isalpha():
                ending = _END_OF_BODY
        found = ending.search(self._code, at)
        return found.end() if found else at

    def _names(self, start: int, end: int) -> None:
        local = {name.lower() for name in _COMMON_TABLE.findall(self._code, start, end)}
        for found in _NAMED.finditer(self._code, start, end):
            word = (found["word"] or b"").lower()
            is_column = word == b"on" and _COMPARED.match(self._code, found.end("name"))
            if not (word or found["call"] or found["cast"]) or is_column:
                continue
            listed: re.Match[bytes] | None = found
            while listed:
                if listed["name"].lower() not in local:
                    self._mention(listed, is_call=bool(found["call"]) and not word)
                listed = (
                    _NEXT_TABLE.match(self._code, listed.end(), end) if word == b"from" else None
                )

    def _mention(self, found: re.Match[bytes], is_call: bool) -> None:
        name, line = _unquoted(found["name"]), self._line(found.start("name"))
        column = found.start("name") + (found["name"][:1] in b'"`[') - self._starts[line - 1]
        self.mentions |= {name, caseless(name)}
        named = self.emit(Name(name, line, column, self.scope))
        if is_call:
            self.emit(Call(named, [], counted=False))


def _unquoted(name: bytes) -> str:
    return name.strip(b'"`[]').decode(errors="replace")
