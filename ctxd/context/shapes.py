"""Which lines of a definition are worth reading, at each size.

Invariants: every shape holds the line of the definition's name. A function is shown with all of
its exits or from its start, since a few of them would read as what it always does.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from ctxd.context.body import Body
from ctxd.context.quotes import Span
from ctxd.model import Symbol
from ctxd.resolve import Definition

LONGEST_SIGNATURE = 12  # lines, like the limits below
LONGEST_DECORATORS = 8
LONGEST_DOC = 8
LINES_BEFORE_SITE = 3
LINES_AFTER_SITE = 5
CONSTRUCTORS = frozenset({"__init__", "constructor", "new", "initialize", "init", "__construct"})

_DOC_MARKS = " \t/*#!-\"'"


class Size(IntEnum):
    LINE = 0  # enough to name it
    OUTLINE = 1  # its signature and the gist of its doc
    BEST = 2  # all that is worth reading
    WHOLE = 3


def definition(lines: Sequence[str], shown: Definition, size: Size, short: int) -> list[Span]:
    """At its best, the code is whole if it has at most `short` lines."""
    symbol = shown.symbol
    if size == Size.LINE:
        return [(symbol.line, symbol.line)]
    if size == Size.OUTLINE:
        return signature(symbol) + gist(lines, symbol)
    if is_short(symbol, short):
        return without_doc(symbol) + doc(lines, symbol)
    code = [(symbol.line, symbol.line + 4)]
    if shown.is_callable:
        body = Body(shown)
        code = _exits(body, short) or _opening(body, short // 2)
    return signature(symbol) + doc(lines, symbol) + code


def _exits(body: Body, most: int) -> list[Span]:
    """Every way in which it ends, with the conditions; nothing if that takes too many lines."""
    if not 0 < len(body.exits) <= most:
        return []
    # In several languages the last statement is the result.
    ends = body.exits + body.steps[-1:]
    spans = [span for line in ends for span in body.statement(line, 4) + body.guards(line)]
    return spans if len(covered(spans)) <= most else []


def _opening(body: Body, most: int) -> list[Span]:
    if not body.statements:
        return []
    first = body.statements[0]
    after = max(line for line in body.statements if line <= first + most)
    return [(first, max(first, after - 1))]


def sites(shown: Definition, at: Sequence[int], size: Size) -> list[Span]:
    """A definition as seen from some of its lines, with the conditions that lead to them."""
    symbol = shown.symbol
    if size == Size.LINE:
        return [(line, line) for line in (symbol.line, *at[:1])]
    body = Body(shown)
    spans = [(symbol.line, min(symbol.head_end, symbol.line + 3))]
    for line in at:
        spans += body.statement(line) + body.guards(line)
    if size == Size.BEST:
        spans += signature(symbol) + _surroundings(body, at[0])
    return spans


def _surroundings(body: Body, line: int) -> list[Span]:
    """What is set up before a line, and what becomes of its result."""
    start = body.start(line)
    end = body.end(start)
    near = range(start - LINES_BEFORE_SITE, end + LINES_AFTER_SITE + 1)
    others = (n for n in body.siblings(line) if n != start)
    return [(n, body.end(n)) for n in others if n in near and body.end(n) in near]


def covered(spans: Iterable[Span]) -> set[int]:
    return {line for first, last in spans for line in range(first, last + 1)}


def is_short(symbol: Symbol, short: int) -> bool:
    doc_lines = symbol.doc_end - symbol.doc_start + 1 if symbol.doc_start else 0
    return symbol.end_line - symbol.start_line - doc_lines < short


def is_constructor(symbol: Symbol) -> bool:
    return symbol.kind == "constructor" or symbol.name in CONSTRUCTORS


def signature(symbol: Symbol) -> list[Span]:
    """With its decorators."""
    below_doc = symbol.doc_end + 1 if 0 < symbol.doc_end < symbol.line else symbol.start_line
    first = max(below_doc, symbol.line - LONGEST_DECORATORS)
    return [(first, min(symbol.head_end, symbol.line + LONGEST_SIGNATURE))]


def without_doc(symbol: Symbol) -> list[Span]:
    if not symbol.doc_start:
        return [(symbol.start_line, symbol.end_line)]
    return [(symbol.line, symbol.line), *around_doc(symbol)]


def around_doc(symbol: Symbol) -> list[Span]:
    around = [(symbol.start_line, symbol.doc_start - 1), (symbol.doc_end + 1, symbol.end_line)]
    return [(first, last) for first, last in around if first <= last]


def doc(lines: Sequence[str], symbol: Symbol) -> list[Span]:
    if symbol.doc_start and symbol.doc_end - symbol.doc_start < LONGEST_DOC:
        return [(symbol.doc_start, symbol.doc_end)]
    return gist(lines, symbol)


def gist(lines: Sequence[str], symbol: Symbol) -> list[Span]:
    """The doc's first paragraph, and its closing mark so that the rest still reads as code."""
    start, end = symbol.doc_start, symbol.doc_end
    if not start:
        return []
    last = start
    for number in range(start, min(end, start + 5) + 1):
        if lines[number - 1].strip(_DOC_MARKS):
            last = number
        elif number > start:
            break
        if number > start + 1 and lines[number - 1].endswith("."):
            break
    return [(start, last)] if lines[end - 1].strip(_DOC_MARKS) else [(start, last), (end, end)]
