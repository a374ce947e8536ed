"""The expressions of the template languages that have their own: Jinja's, Angular's and the like.

They differ little in how they reach members, call and filter, and operators do not matter here. So
one forgiving reader serves them all, and what it cannot place costs only itself.
"""

import re
from typing import ClassVar

from ctxd.languages import facts
from ctxd.languages.facts import FILE, PASSED, UNKNOWN, UNWRITTEN, AnyExpression, Ref
from ctxd.languages.prose import Prose
from ctxd.languages.templates.scanning import WORD, Lines, with_plain_spaces
from ctxd.model import Facts

_TOKEN = re.compile(
    rb"""(?s)"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|%b|\d++|[?!]\.|\|\||[=!<>]==?|=>|\S""" % WORD
)
_IS_WORD = re.compile(WORD).match
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}


def words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


class Reader:
    KEYWORDS: ClassVar[frozenset[bytes]] = frozenset()
    PASSING_FILTERS: ClassVar[frozenset[bytes]] = frozenset()  # keep the type of their input

    text_at = None  # all of it is checked for secrets as text

    def __init__(self, path: str, source: bytes, language: str) -> None:
        self.path, self.source, self.language = path, with_plain_spaces(source), language
        self.mentions: set[str] = set()
        self.table: list[AnyExpression] = [facts.Unknown()]
        self.scope = FILE
        self.locals: dict[bytes, Ref] = {}
        self._outer: list[dict[bytes, Ref]] = []
        self.lines = Lines(source)
        self._tokens: list[tuple[bytes, int]] = []  # the next one last

    def scan(self) -> None:
        """Read each expression of the file."""
        raise NotImplementedError

    def facts(self) -> Facts:
        try:
            self.scan()
        except RecursionError:
            return Prose(self.path, self.source).facts()
        return Facts(self.language, [], facts.encode(facts.Detail(FILE, self.table)))

    # What a language may change

    def variable(self, name: bytes, at: int) -> Ref:
        return self.implied(PASSED + name.decode())

    def function(self, name: bytes, at: int) -> Ref:
        """A name that is called."""
        return self.helper(name, at)

    def attribute(self, of: Ref, name: bytes, at: int) -> Ref:
        """A member that is not called."""
        return self.member(of, name, at)

    def filtered(self, value: Ref, name: bytes, result: Ref) -> Ref:
        return value if name in self.PASSING_FILTERS else result

    # Facts

    def emit(self, expression: AnyExpression) -> Ref:
        self.table.append(expression)
        return len(self.table) - 1

    def implied(self, name: str) -> Ref:
        return self.emit(facts.Name(name, UNWRITTEN, 0, self.scope))

    def helper(self, name: bytes, at: int) -> Ref:
        """A tag, a filter or a function, which the caller goes on to call."""
        self.mentions.add(text := name.decode())
        return self.emit(facts.Name(text, *self.lines.place(at), self.scope))

    def member(self, of: Ref, name: bytes, at: int) -> Ref:
        self.mentions.add(text := name.decode())
        return self.emit(facts.Member(of, text, *self.lines.place(at)))

    def through_getters(self, of: Ref, name: bytes, at: int, *prefixes: bytes) -> Ref:
        """A member that is reached through a getter if there is one: `getName()` for `name`."""
        value = self.member(of, name, at)
        for prefix in prefixes:
            getter = prefix + name[:1].upper() + name[1:] if prefix else name
            call = self.emit(facts.Call(self.member(of, getter, at), []))
            value = self.emit(facts.Refined(call, value))
        return value

    def call(self, callee: Ref, closer: bytes = b"", given: Ref | None = None) -> Ref:
        """A call whose arguments come next, up to a closing bracket or the end."""
        call = facts.Call(callee, [], counted=False)
        ref = self.emit(call)
        arguments, keywords = self.sequence(closer)
        call.arguments = arguments if given is None else [given, *arguments]
        call.keywords, call.counted = keywords or None, not arguments
        return ref

    def literal(self, text: bytes, at: int) -> Ref:
        return self.emit(facts.Literal("str", text.decode(), self.lines.place(at)[0]))

    # Scopes

    def enter(self) -> None:
        self._outer.append(self.locals.copy())

    def leave(self) -> None:
        if self._outer:
            self.locals = self._outer.pop()

    def loop(self, names: list[bytes], items: Ref) -> None:
        element = self.emit(facts.Element(items))
        for position, name in enumerate(names):
            self.locals[name] = self.emit(facts.Part(element, position)) if names[1:] else element

    # Reading

    def begin(self, start: int, end: int) -> None:
        found = _TOKEN.finditer(self.source, start, end)
        self._tokens = [(token[0], token.start()) for token in found][::-1]

    def read(self, start: int, end: int) -> Ref:
        """The value of the first term, after reading all."""
        self.begin(start, end)
        return next(iter(self.sequence()[0]), UNKNOWN)

    def sequence(self, closer: bytes = b"") -> tuple[list[Ref], dict[str, Ref]]:
        """The terms up to a closing bracket or the end: those without a name, and those with."""
        values, named = [], {}
        while self._tokens:
            token, at = self._tokens.pop()
            if token == closer:
                break
            if self._takes(b":" if closer == b"}" else b"="):
                key = token.strip(b"'\"").decode()
                named[key] = self._term(*self._tokens.pop()) or UNKNOWN if self._tokens else UNKNOWN
            elif (value := self._term(token, at)) is not None:
                values.append(value)
        return values, named

    def _takes(self, token: bytes) -> bool:
        if is_next := bool(self._tokens) and self._tokens[-1][0] == token:
            self._tokens.pop()
        return is_next

    def _term(self, token: bytes, at: int) -> Ref | None:
        """None for an operator."""
        tokens = self._tokens
        if token == b"|":  # after an argument of another filter
            tokens.append((token, at))
        value = UNKNOWN if token == b"|" else self._primary(token, at)
        while value is not None and tokens:
            mark = tokens[-1][0]
            if mark in (b".", b"?.", b"!.", b"|"):
                tokens.pop()
                value = self._filter(value) if mark == b"|" else self._selected(value)
            elif self._takes(b"["):
                value = self.emit(facts.Index(value, self.sequence(b"]")[0]))
            else:
                break
        return value

    def _primary(self, token: bytes, at: int) -> Ref | None:
        if token in _CLOSERS:
            values, named = self.sequence(_CLOSERS[token])
            if token == b"(":
                return self.emit(facts.Either(values))
            listed = facts.Builtin("list", [self.emit(facts.Either(values))])
            return self.emit(facts.Record(named) if token == b"{" else listed)
        if token[:1] in b"'\"" and token[1:]:
            return self.literal(token[1:-1], at)
        if token in self.KEYWORDS or not _IS_WORD(token):
            return UNKNOWN if token.isdigit() else None
        if self._takes(b"("):
            return self.call(UNKNOWN if token in self.locals else self.function(token, at), b")")
        return self.locals[token] if token in self.locals else self.variable(token, at)

    def _selected(self, of: Ref) -> Ref:
        name, at = self._tokens[-1] if self._tokens else (b"", 0)
        if not _IS_WORD(name):
            return self.emit(facts.Element(of)) if name.isdigit() and self._takes(name) else UNKNOWN
        self._tokens.pop()
        if self._takes(b"("):
            return self.call(self.member(of, name, at), b")")
        return self.attribute(of, name, at)

    def _filter(self, value: Ref) -> Ref:
        if not self._tokens or not _IS_WORD(self._tokens[-1][0]):
            return UNKNOWN
        name, at = self._tokens.pop()
        callee = self.helper(name, at)
        if self._takes(b"("):
            return self.filtered(value, name, self.call(callee, b")", value))
        return self.filtered(value, name, self.emit(facts.Call(callee, [value], counted=False)))
