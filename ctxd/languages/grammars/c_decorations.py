"""Finds the macros that stand where the grammar allows none, without knowing their definitions.

A declaration has one type and one name, so any further word in its head is a macro: `API`,
`Q_OBJECT`, `GUARDED_BY(mutex)`. Left in, each can cost the rest of a file.
"""

import re
from itertools import pairwise

from ctxd.languages.blanking import Span
from ctxd.languages.grammars import c_statements
from ctxd.languages.grammars.c_heads import (
    ARGUMENTS,
    BASIC,
    COMPUTED,
    KEYWORDS,
    OPENERS,
    RESERVED,
    TAGS,
    HeadPart,
    Heads,
    name_position,
    up_to,
    words,
)

_ACCESS = words(b"public private protected")
_QT_SECTIONS = words(b"signals Q_SIGNALS")

_WORD = re.compile(rb"\w+")
_HAS_NO_TYPE = re.compile(rb"~|operator\s++(?!new|delete|co_await)\w")
_MAY_HOLD_MACRO = re.compile(rb"\b(?:[A-Z][A-Z0-9_]++|_[_A-Z]\w++)\b")
_PLAIN_NAMES = re.compile(rb"\s*+\(\s*+(?!\d)\w++(?:\s*+,\s*+(?!\d)\w++)*+\s*+\)")
_CONSTRAINT = re.compile(rb",\s*+[A-Z][A-Z0-9_]++%b(?=\s*+[,>])" % ARGUMENTS)
_CONVENTION = re.compile(rb"\(\s*+(\w++)\s*+\*\s*+\w*+\s*+\)\s*+\(")  # `(CALLBACK *name)(`
_WHOLE_HEAD = re.compile(rb"\s*+\(\s*+(?:\w++[\s*]++)++\w++\s*+\(.*\)\s*+\)", re.DOTALL)


class Decorations(Heads):
    def __init__(self, skeleton: bytes, is_cpp: bool) -> None:
        super().__init__(skeleton)
        self.hidden: list[Span] = []
        self.semicolons: list[int] = []
        self.placeholders: list[int] = []  # where a hidden parameter needs a name in its place
        self._is_cpp = is_cpp
        self._types: list[bytes | None] = []  # the blocks around; None for a namespace
        at, is_typed = 0, False
        while at < len(skeleton):
            items, at = self._items(at, len(skeleton), b";{}")
            at, is_typed = self._statement(items, at, is_typed)

    def _statement(self, items: list[HeadPart], at: int, is_typed: bool) -> tuple[int, bool]:
        """Returns where the next begins, and whether it names variables of a type just closed."""
        ending, items = self._text[at : at + 1], self._past_prefixes(items)
        texts = [item.text for item in items]
        if ending in b"}":
            self._hide(*(item for item in items if item.is_macro))
            return at + 1, bool(self._types) and self._types.pop() is not None
        if ending == b"{" and (b"namespace" in texts or texts[-2:] == [b"extern", b"0"]):
            self._namespace(items)
            return at + 1, False
        if ending == b"{" and (tag := self._type_head(items)):
            if b"enum" in texts:
                return self._closing(at), True
            self._types.append(tag)
            return at + 1, False
        if texts[:1] == [b"class"] and self._is_cpp and b"*" not in texts and items[-1].is_name:
            self._hide(*(item for item in items[1:-1] if item.is_macro))  # `class API Name;`
        elif OPENERS.isdisjoint(texts) and (body := self._declaration(items, is_typed, at)):
            at, ending = body, b"{"
        if ending != b"{":
            return at + 1, False
        end = self._closing(at)
        self.hidden += c_statements.needless(self._text, at, end)
        self.semicolons += c_statements.semicolons(self._text, at, end)
        return end, False

    def _hide(self, *items: HeadPart) -> None:
        self.hidden += [(item.start, item.last) for item in items]

    # Declarations

    def _past_prefixes(self, items: list[HeadPart]) -> list[HeadPart]:
        """Skip access labels and `template <...>`, and hide the macros before them."""
        start = 0
        for position, item in enumerate(items):
            if item.text == b":":
                label = items[start:position]
                if not any(word.text in _ACCESS | _QT_SECTIONS for word in label[-2:]):
                    break
                self._hide(*(word for word in label if word.text not in _ACCESS))
                if not any(word.text in _ACCESS for word in label):
                    self._hide(item)
                start = position + 1
            elif item.text == b"template" and item.last - item.start == len(item.text):
                self._hide(*items[start:])  # an instantiation, which defines nothing
                return []
            elif item.text in OPENERS:
                self._hide(*(word for word in items[start:position] if word.is_name))
                constraints = _CONSTRAINT.finditer(self._text, item.start, item.last)
                self.hidden += [macro.span() for macro in constraints]
                start = position + (item.text == b"template")
            elif self._stands_alone(items[position : position + 4]) and all(
                word.is_macro for word in items[start:position]
            ):
                self._hide(*items[start : position + 1])
                start = position + 1
            elif item.text == b"=":
                break
        return items[start:]

    def _stands_alone(self, items: list[HeadPart]) -> bool:
        """Whether a call of a macro, with no semicolon, fills a line before a declaration."""
        if len(items) < 2 or not (items[0].is_name and items[0].has_arguments):
            return False
        call, following = items[:2]
        if b"\n" not in self._text[call.last : following.start] or self._is_old_style(items):
            return False
        is_constructor = b"::" in call.text or call.text.lstrip(b"~") in self._types[-1:]
        if is_constructor or call.text.startswith(b"operator"):
            return False
        if all(word.is_macro or word.text in KEYWORDS for word in items[1:]):
            return call.is_macro and following.is_macro  # or else these end a function's head
        if len(items) == 2:  # it stands for the type, unless a constructor follows
            return following.text.lstrip(b"~") in self._types[-1:] or b"::" in following.text
        return following.is_name or following.text in RESERVED

    def _is_old_style(self, items: list[HeadPart]) -> bool:
        """Whether a function's parameters are bare names, which the words after it declare."""
        names = _PLAIN_NAMES.fullmatch(self._text, items[0].end, items[0].last)
        if self._is_cpp or not names or items[0].is_macro:
            return False
        declared = re.findall(rb"\w+", self._text[items[0].last : items[-1].last])
        return not set(declared[1:]).isdisjoint(re.findall(rb"\w+", names[0]))

    def _namespace(self, items: list[HeadPart]) -> None:
        self._types.append(None)
        names = [item for item in items if item.is_name]
        self._hide(*(names if items[-1].text == b"0" else names[1:]))

    def _type_head(self, items: list[HeadPart]) -> bytes:
        """The name of the type whose body follows; "?" if it has none, "" if this is no type."""
        head = up_to(items, (b":",))
        tags = [position for position, item in enumerate(head) if item.text in TAGS]
        after = head[tags[-1] + 1 :] if tags else []
        if not tags or any(not item.is_name and item.text != b"final" for item in after):
            return b""
        names = [item for item in after if item.is_name and not item.has_arguments]
        plain = [item for item in names if not item.is_macro]
        if names and after[-1].has_arguments and not (after[-1].is_macro and self._is_cpp):
            return b""  # a function that returns one
        name = next(reversed(plain or names), None)
        self._hide(*(item for item in head if item.is_name and item is not name))
        return name.text.rpartition(b"::")[2] if name else b"?"

    def _declaration(self, items: list[HeadPart], is_typed: bool = False, end: int = 0) -> int:
        """Returns where the body begins, for a function in the old style."""
        head = up_to(items, (b"=", b":", b",", b"->", b"requires"))
        at = name_position(head, is_typed)
        if at is None:
            return 0
        name, before, after = head[at], head[:at], head[at + 1 :]
        if name.has_arguments and after and self._is_old_style(items[at:]):
            body = self._text.find(b"{", end)
            self._hide(*(item for item in before if item.text == b"*"))  # the grammar's own flaw
            self._type(before, is_typed)
            self._parameters(name.last, max(body, end), b";")
            return max(body, 0)
        if name.is_macro and not before and _WHOLE_HEAD.fullmatch(self._text, name.end, name.last):
            self._unwrap(name)  # as in `API(int f(void))`
        elif name.is_macro and not is_typed and not before and self._text[end : end + 1] == b"{":
            self._defining_macro(name)
        elif name.is_macro and not before and self._types[-1:] != [name.text]:
            self._macro_call(name)
        elif name.has_arguments:
            self._parameters(name.end, name.last)
        owner, _, own = name.text.rpartition(b"::")
        is_special = _HAS_NO_TYPE.match(own) is not None or (
            name.is_name
            and name.has_arguments
            and own in (owner.rpartition(b"::")[2], *self._types[-1:])
        )
        is_wrapped = not name.text and bool(before) and before[-1].has_arguments
        convention = _CONVENTION.search(self._text, (before or [name])[-1].start, head[-1].last)
        self.hidden += [convention.span(1)] if convention and not name.text else []
        if is_wrapped:  # the parentheses after the type hold the name
            before[-1] = before[-1]._replace(last=before[-1].end)
        self._type(before, is_typed or (is_special and self._is_cpp))
        for item in after:
            if item.has_arguments and not item.text:
                self._parameters(item.end, item.last)
            elif item.is_name and self._wraps_parameters(item) and not name.has_arguments:
                self._unwrap(item)
            elif item.is_name:
                self._hide(item)
        return 0

    def _unwrap(self, call: HeadPart) -> None:
        opening = self._text.index(b"(", call.end)
        self.hidden += [(call.start, opening + 1), (call.last - 1, call.last)]

    def _wraps_parameters(self, item: HeadPart) -> bool:
        """As in `int f OF((int a))`."""
        arguments = self._text[item.end : item.last].lstrip()
        return arguments.startswith(b"((") and not item.text.startswith(b"__attr")

    def _type(self, items: list[HeadPart], is_typed: bool) -> None:
        """Of the words before a name, keep the one that is the type."""
        names = [item for item in items if item.is_name]
        kept = None
        if names and not is_typed and not any(i.text in BASIC or i.text in COMPUTED for i in items):
            tagged = (b for a, b in pairwise(items) if a.text in TAGS)
            plain = [item for item in names if not item.is_macro]
            bare = [item for item in names if not item.has_arguments] or names
            kept = next(tagged, None) or (plain or sorted(bare, key=_unlike_type)[:1])[-1]
        self._hide(*(item for item in names if item is not kept))
        if kept and kept.has_arguments:
            self.hidden.append((kept.end, kept.last))

    def _parameters(self, start: int, end: int, separator: bytes = b",") -> None:
        if separator == b",":
            start, end = self._text.index(b"(", start) + 1, end - 1
        if _MAY_HOLD_MACRO.search(self._text, start, end):
            while start < end:
                items, stop = self._items(start, end, separator)
                self._declaration(items)
                start = stop + 1

    def _defining_macro(self, call: HeadPart) -> None:
        """Leave of `TEST(Suite, name) {` what the grammar can read as a function."""
        names = _PLAIN_NAMES.fullmatch(self._text, call.end, call.last)
        given = _WORD.findall(names[0]) if names else []
        if not 0 < len(given) <= 1 + self._is_cpp or not RESERVED.isdisjoint(given):
            self._hide_arguments(call)
            first = _WORD.search(self._text, call.end, call.last)
            self.placeholders += [first.start()] if first else []

    def _macro_call(self, call: HeadPart) -> None:
        """One that is given both types and values reads as neither a call nor a prototype."""
        if not BASIC.isdisjoint(_WORD.findall(self._text, call.end, call.last)):
            self._hide_arguments(call)

    def _hide_arguments(self, call: HeadPart) -> None:
        if call.has_arguments:
            self.hidden.append((self._text.index(b"(", call.end) + 1, call.last - 1))


def _unlike_type(item: HeadPart) -> tuple[int, int]:
    return item.text.count(b"_"), len(item.text)
