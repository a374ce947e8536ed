"""Splits the head of a declaration in C or C++ into words, and finds the name among them."""

import re
from typing import NamedTuple


def words(text: bytes) -> frozenset[bytes]:
    return frozenset(text.split())


BASIC = words(b"void char short int long float double signed unsigned bool _Bool auto")
TAGS = words(b"struct union enum class")
OPENERS = words(b"namespace using template static_assert _Static_assert concept")
COMPUTED = words(b"decltype typeof __typeof__ __typeof _Atomic")
KEYWORDS = words(
    b"static extern inline const volatile register typedef virtual explicit friend mutable "
    b"constexpr consteval constinit thread_local typename noexcept override final throw try "
    b"alignas restrict requires"
)
RESERVED = BASIC | TAGS | OPENERS | KEYWORDS | COMPUTED | {b""}
_TAKE_ARGUMENTS = COMPUTED | {b"noexcept", b"throw", b"explicit", b"alignas"}
ARGUMENTS = rb"\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\)"

_LOOKS_LIKE_MACRO = re.compile(rb"_*+[A-Z][A-Z0-9_]+|__(?!\w*_t$)\w+|_[A-Z]\w*_")
_TOKEN = re.compile(
    rb"(?:::\s*+)?(?:operator\b\s*+(?:\(\s*\)|[^(;{]*+)|~?[\w$\x80-\xff]++)|\[\[.*?\]\]|->|\S"
)
_BRACKETS = {
    ord("("): re.compile(rb"[()]"),
    ord("["): re.compile(rb"[][]"),
    ord("{"): re.compile(rb"[{}]"),
}
_ANGLES = re.compile(rb"->|[<>();{]")


class HeadPart(NamedTuple):
    """A word with its qualifiers and template arguments, or a sign; and a bracket after it."""

    text: bytes
    start: int
    end: int
    last: int  # after its parentheses

    @property
    def has_arguments(self) -> bool:
        return self.last > self.end

    @property
    def is_name(self) -> bool:
        first = self.text[:1]
        is_word = first.isalpha() or first in b"_~$" or self.text.startswith(b"::")
        return is_word and self.text not in RESERVED

    @property
    def is_macro(self) -> bool:
        return _LOOKS_LIKE_MACRO.fullmatch(self.text) is not None


class Heads:
    def __init__(self, skeleton: bytes) -> None:
        self._text = skeleton

    def _items(self, at: int, end: int, stops: bytes) -> tuple[list[HeadPart], int]:
        text = self._text
        items: list[HeadPart] = []
        while token := _TOKEN.search(text, at, end):
            (start, at), word = token.span(), token[0]
            if word in stops:
                return items, start
            last = items[-1] if items else None
            if word == b"(":
                at = self._closing(start)
                if (
                    last
                    and not last.has_arguments
                    and (last.is_name or last.text in _TAKE_ARGUMENTS)
                ):
                    items[-1] = last._replace(last=at)
                else:
                    items.append(HeadPart(b"", start, start, at))
            elif last and word == b"<" and (closed := self._closing_angle(start)):
                at = closed
                items[-1] = last._replace(end=at, last=at)
            elif last and word.startswith(b"::") and last.end == start:
                items[-1] = HeadPart(last.text + word, last.start, at, at)
            elif not word.startswith(b"[["):
                at = self._closing(start) if word == b"[" else at
                items.append(HeadPart(word, start, at, at))
        return items, end

    def _closing(self, opening: int) -> int:
        depth, text = 0, self._text
        for bracket in _BRACKETS[text[opening]].finditer(text, opening):
            depth += 1 if text[bracket.start()] == text[opening] else -1
            if not depth:
                return bracket.end()
        return len(text)

    def _closing_angle(self, at: int) -> int:
        depth = 0
        while (sign := _ANGLES.search(self._text, at, at + 2000)) and sign[0] not in b";{)":
            at = self._closing(sign.start()) if sign[0] == b"(" else sign.end()
            depth += (sign[0] == b"<") - (sign[0] == b">")
            if not depth:
                return at
        return 0


def up_to(items: list[HeadPart], signs: tuple[bytes, ...]) -> list[HeadPart]:
    return items[: next((at for at, item in enumerate(items) if item.text in signs), len(items))]


def name_position(head: list[HeadPart], is_typed: bool) -> int | None:
    """Which item is the name that is declared, or the parentheses around it."""
    plain = None
    for at, item in enumerate(head):
        following = head[at + 1] if at + 1 < len(head) else None
        if item.has_arguments and following and following.has_arguments and not following.text:
            return at + 1 if item.text else at  # `T (*name)(int)`
        if item.is_name and not item.is_macro:
            if item.has_arguments:
                return at
            plain = at if is_typed else plain
            is_typed = True
        elif item.text in (b"*", b"&") or item.text in BASIC or item.text in COMPUTED:
            plain, is_typed = None, True
    if plain is not None:
        return plain
    names = [at for at, item in enumerate(head) if item.is_name]
    ordinary = [at for at in names if at and not head[at].is_macro and head[at - 1].is_macro]
    called = [
        at for at in names if head[at].has_arguments and not head[at].text.startswith(b"__attr")
    ]
    return next(reversed(ordinary or called or names), None)
