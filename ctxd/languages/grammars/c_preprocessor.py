"""Directives are kept from the parser, whose grammar allows them in only a few places.

All arms of an `#if` stay where each is whole, so that every platform's code is known. Where they
are alternatives within one construct, such as two ways to open a block, only one stays.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxd.languages.blanking import Span, without

_COMMENT = rb"//(?:\\\n|[^\n])*+|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = rb"""\"(?:\\[\s\S]|[^"\\\n])*+"|'(?<![\da-fA-F]')(?:\\.|[^'\\\n])++'"""
_RAW_STRING = rb'"(?<=R")(?P<tag>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=tag)"|\Z)'
_REST = rb"(?:[^\n\\/\"']++|\\[ \t]*\n|%b|%b|[^\n])*+" % (_COMMENT, _STRING)
_NOT_CODE = re.compile(
    rb"\#[ \t]*(?P<directive>\w*)(?P<rest>%b)|%b|%b|%b" % (_REST, _COMMENT, _RAW_STRING, _STRING)
)
INERT = re.compile(rb"%b|%b" % (_COMMENT, _STRING))
_TESTED = re.compile(rb"(!?)(?:defined\(?)?(\w+)\)?")

Directive = re.Match[bytes]


@dataclass
class _Arm:
    opening: Directive
    end: int = 0


def directives(source: bytes) -> Iterator[Directive]:
    return (found for found in _NOT_CODE.finditer(source) if found["directive"])


class Preprocessed:
    def __init__(self, source: bytes) -> None:
        self.hidden: list[Span] = []
        self.dropped: list[Span] = []  # the arms that some builds use, and the parser cannot get
        self._assumed: dict[bytes, bool] = {}
        found = list(_NOT_CODE.finditer(source))
        # Only code, with a 0 for each string.
        self.skeleton = bytearray(without(source, (match.span() for match in found)))
        groups: list[list[_Arm]] = []
        for match in found:
            if (directive := match["directive"]) is None:
                if source[match.start()] != ord("/"):
                    self.skeleton[match.start()] = ord("0")
                continue
            self.hidden.append(match.span())
            if directive.startswith(b"if"):
                groups.append([_Arm(match)])
            elif groups and directive.startswith((b"el", b"endif")):
                groups[-1][-1].end = match.start()
                if directive == b"endif":
                    self._choose(groups.pop())
                else:
                    groups[-1].append(_Arm(match))

    def _choose(self, arms: list[_Arm]) -> None:
        live = []
        for arm in arms:
            if _condition(arm.opening) == (b"0", True):
                self._hide(arm)
            else:
                live.append(arm)
        texts = [self.skeleton[arm.opening.end() : arm.end].strip() for arm in live]
        if all(map(_is_balanced, texts)):
            if all(text[-1:] in b";,:" for text in texts) or any(b"}" in text for text in texts):
                return
            chosen = live[0]
        else:  # the brace that one arm opens is closed under the same condition
            chosen = next((arm for arm in live if self._holds(arm.opening)), arms[0])
            chosen = chosen if self._holds(chosen.opening) else _Arm(chosen.opening)
        self.dropped += [self._hide(arm) for arm in live if arm is not chosen and self._code(arm)]

    def _holds(self, opening: Directive) -> bool:
        """Each condition is taken to be true where it is first met."""
        tested, expected = _condition(opening)
        return not tested or self._assumed.setdefault(tested, expected) == expected

    def _code(self, arm: _Arm) -> bool:
        return bool(self.skeleton[arm.opening.end() : arm.end].strip())

    def _hide(self, arm: _Arm) -> Span:
        start, end = arm.opening.end(), arm.end
        self.skeleton[start:end] = without(bytes(self.skeleton[start:end]), [(0, end - start)])
        self.hidden.append((start, end))
        return start, end


def _condition(opening: Directive) -> tuple[bytes, bool]:
    """What is tested, and the answer for which the arm is built."""
    text = b"".join(INERT.sub(b"", opening["rest"]).split())
    simple = _TESTED.fullmatch(text)
    is_negated = opening["directive"].endswith(b"ndef") or bool(simple and simple[1])
    return simple[2] if simple else text, not is_negated


def _is_balanced(text: bytearray) -> bool:
    return text.count(b"{") == text.count(b"}") and text.count(b"(") == text.count(b")")
