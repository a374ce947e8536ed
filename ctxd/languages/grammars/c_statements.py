"""What the grammars of C and C++ do not allow within the body of a function."""

import re
from collections.abc import Iterator

from ctxd.languages.blanking import Span
from ctxd.languages.grammars.c_heads import ARGUMENTS, BASIC, KEYWORDS, words

_STARTS = BASIC | KEYWORDS | words(b"return else new case throw sizeof operator co_return do")
_SPACE = re.compile(rb"\s*[ \t]")
# A macro that loops, or that needs no semicolon.
_STATEMENT = re.compile(
    rb"\n[ \t]*+(?!(?:if|for|while|switch|return|else|catch|case|do|sizeof|throw)\b)"
    rb"(?:\w++[ \t]*+%b(?=\s++[\w{])|[A-Z_][A-Z0-9_]++(?=[ \t]*+\n\s*+\w++\s*+[\w(]))" % ARGUMENTS
)
# Of each, the first group is hidden. Most begin with a fixed string, which is found fastest.
_NEEDLESS = [
    re.compile(pattern)
    for pattern in (
        rb"(emit)(?<!\wemit)(?= ++\w)",
        rb"(Q_EMIT)",
        rb"while(_\w++)(?=\([^)])",
        rb"(struct)(?<=[(, ]struct)(?= \w++ ?\**+,)",  # a type as the argument of a macro
        rb"(struct)(?<=, struct)(?= \w++ ?\**+\))",
        rb"([A-Z](?<=[\w*] .)(?<!const .)(?<!struct .)(?<!union .)(?<!enum .)(?<!static .)"
        rb"(?<!\* .)(?<!return .)(?<!new .)(?<!else .)(?<!case .)(?<!volatile .)"
        rb"[A-Z_]++)(?= \*[\w)])",
        rb"const ([A-Z_]++)(?= \*\))",
        rb"if ([A-Z]\w++) ?\(",
        rb"->(\*)",
        rb"\.(\*)(?<![\d.]\.\*)",
        rb"\((\w++::)\*",
        rb"new (const)\b",
        rb"[(\n][ \t]*+(?!(?:%b)\b)(\w++) (?:%b)\b" % (b"|".join(_STARTS), b"|".join(BASIC)),
    )
]


def needless(text: bytes, start: int, end: int) -> list[Span]:
    return [found.span(1) for pattern in _NEEDLESS for found in pattern.finditer(text, start, end)]


def semicolons(text: bytes, start: int, end: int) -> Iterator[int]:
    """The spaces in which one is wanted."""
    for macro in _STATEMENT.finditer(text, start, end):
        if space := _SPACE.match(text, macro.end()):
            yield space.end() - 1
